"""`scene.vsrtx.shots`. Stored enums keep their numbers, so items are only ever added at the end."""

from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntVectorProperty, StringProperty

from ...contract.settings import LOOKS
from ...shots.job import LAYOUTS, LOOK_NOTES
from ...stage.options import MAX_PICTURE_SIDE, MIN_PICTURE_SIDE, STAGES

_SUBJECTS = (
    ("together", "Selection", "The selected objects in one picture; with none selected, all that is open"),
    ("each", "Each Selected", "Every selected object in a picture of its own"),
    ("pattern", "Pattern", "Every block that a pattern matches, with your edits"),
)
_SIDES = (
    ("looks", "Looks", "Vanilla, Fallback and Authored"),
    ("packs", "Packs", "No pack, each pack on its own, and your edits"),
    ("stages", "Stages", "One material under different lights"),
    ("screenshot", "Screenshot", "Against your own picture from the game"),
    ("nothing", "Nothing", "One picture of each subject: a plain render, or a contact sheet"),
)
_RESULTS = (
    ("picture", "Picture", "A PNG"),
    ("page", "Web Page", "One HTML file, with a slider between the sides"),
    ("turntable", "Turntable", "A video in which the subject turns once"),
    ("sweep", "Torch Sweep", "A video in which the held light crosses the subject"),
)
_PATH: dict[str, Any] = {"options": {"PATH_SUPPORTS_BLEND_RELATIVE"}}
_FIXED: dict[str, Any] = {"options": set()}


def _items(texts: dict[Any, str]) -> list[tuple[str, str, str]]:
    return [(name, name.title(), text) for name, text in texts.items()]


class VSRTX_ShotPack(bpy.types.PropertyGroup):
    __annotations__ = {
        "path": StringProperty(name="Pack", description="A pack's zip, or its folder", subtype="FILE_PATH", **_PATH)
    }


class ShotSettings(bpy.types.PropertyGroup):
    __annotations__ = {
        "subjects": EnumProperty(name="Shoot", items=_SUBJECTS, **_FIXED),
        "pattern": StringProperty(name="Pattern", description="Codes with *, such as mymod:* or item:mymod:knife-*"),
        "sides": EnumProperty(name="Compare", items=_SIDES, **_FIXED),
        "looks": EnumProperty(name="Looks", items=_items(LOOK_NOTES), default=set(LOOKS), options={"ENUM_FLAG"}),
        "stages": EnumProperty(
            name="Stages", items=_items(STAGES), default={"noon", "sunset", "cave"}, options={"ENUM_FLAG"}
        ),
        "one_exposure": BoolProperty(
            name="One Exposure", description="Expose every stage as the last is, instead of metering each", **_FIXED
        ),
        "packs": CollectionProperty(type=VSRTX_ShotPack),
        "screenshot": StringProperty(
            name="Screenshot", description="A picture from the game", subtype="FILE_PATH", **_PATH
        ),
        "layout": EnumProperty(name="Layout", items=_items(LAYOUTS), **_FIXED),
        "result": EnumProperty(name="Make", items=_RESULTS, **_FIXED),
        "tile_size": IntVectorProperty(
            name="Tile Size",
            description="Of each shot, where there are several subjects. One subject takes the stage's size",
            size=2,
            default=(240, 240),
            min=MIN_PICTURE_SIDE,
            max=MAX_PICTURE_SIDE,
            **_FIXED,
        ),
        "minification": BoolProperty(
            name="Minification",
            description="Filter texels that are smaller than a pixel, as the game's renderer does",
            default=True,
            **_FIXED,
        ),
        "title": StringProperty(
            name="Title", description="The heading, and the file's name. Empty takes the subject's"
        ),
        "folder": StringProperty(
            name="Folder",
            description="Empty means shots beside the .blend, or the temporary folder while the file is unsaved",
            subtype="DIR_PATH",
            **_PATH,
        ),
        "keep_shots": BoolProperty(
            name="Keep Shots",
            description="Keep the single shots in the folder, so that another layout needs no new render",
            **_FIXED,
        ),
    }
