"""The search and its rows. They belong to the window manager, so they follow the artist from scene to scene."""

from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from .. import session
from ..base import Context
from . import listing

KIND_ITEMS = [
    ("block", "Blocks", "Blocks", "MESH_CUBE", 0),
    ("item", "Items", "Items", "TOOL_SETTINGS", 1),
    ("entity", "Entities", "Creatures and other entities", "MONKEY", 2),
    ("shape", "Shapes", "Shape files by themselves", "MESH_DATA", 3),
    ("texture", "Textures", "Textures, each on a cube", "TEXTURE", 4),
    ("schematic", "Schematics", "WorldEdit builds", "HOME", 5),
]


def _search(_: Any, context: Context) -> None:
    listing.searched(context)


def _domains(_: Any, context: Context, typed: str) -> list[str]:
    assets = session.assets_if_open()
    return assets.domains if assets else []


class VSRTX_BrowserRow(bpy.types.PropertyGroup):
    """Its name is a target."""


class VSRTX_Browser(bpy.types.PropertyGroup):
    query: StringProperty(  # type: ignore[valid-type]
        name="Search",
        description="Words of the code, in any order. * stands for anything, and -word leaves out",
        options={"TEXTEDIT_UPDATE"},
        update=_search,
    )
    kind: EnumProperty(name="Kind", items=KIND_ITEMS, update=_search)  # type: ignore[valid-type]
    domain: StringProperty(  # type: ignore[valid-type]
        name="Mod", description="List this mod's domain alone", search=_domains, update=_search
    )
    results: CollectionProperty(type=VSRTX_BrowserRow)  # type: ignore[valid-type]
    results_key: StringProperty()  # type: ignore[valid-type]
    users: CollectionProperty(type=VSRTX_BrowserRow)  # type: ignore[valid-type]
    users_key: StringProperty()  # type: ignore[valid-type]
    no_row: IntProperty(name="Target", get=lambda _: -1, set=lambda _, row: None)  # type: ignore[valid-type]


class VSRTX_BrowserSettings(bpy.types.PropertyGroup):
    rig: BoolProperty(  # type: ignore[valid-type]
        name="With Animations", description="Give what is animated an armature, with an action for each animation"
    )


def mount() -> None:
    bpy.types.WindowManager.vsrtx_browser = PointerProperty(type=VSRTX_Browser)  # type: ignore[attr-defined]


def unmount() -> None:
    del bpy.types.WindowManager.vsrtx_browser  # type: ignore[attr-defined]
