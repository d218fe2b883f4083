"""The board's search and filters. They belong to the window manager, so undo leaves them as they are."""

from dataclasses import fields
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty

from ...authoring.project.board import STATUSES, Filter
from ..base import Context, redraw
from . import state

PROPERTY = "vsrtx_board"

_SHOWN = (
    ("all", "Any Status", "Every texture"),
    ("waiting", "Waiting", "Drafts, and those with nothing yet"),
    *((status, label.title(), "") for status, label in STATUSES.items()),
    ("problems", "With Problems", "Those whose recipe or maps have a problem"),
)
_ORDERS = (
    ("name", "By Name", "By mod, folder and name"),
    ("use", "Most Used", "Those that most blocks, items and entities name come first"),
    ("family", "Largest Family", "Families stand together, the largest first"),
    ("certainty", "Least Certain", "The drafts that most need your eye come first"),
)


def options(context: Context) -> Any:
    return getattr(context.window_manager, PROPERTY)


def wanted(context: Context) -> Filter:
    return Filter(**{field.name: getattr(options(context), field.name) for field in fields(Filter)})


def _filter(_: Any, context: Context) -> None:
    if review := state.if_open():
        review.show(wanted(context))
    redraw(context)


def _heads_first(self: Any, context: Context) -> None:
    if self.heads_only and self.order == "name":
        self.order = "family"
    _filter(self, context)


def _mods(_: Any, context: Context, typed: str) -> list[str]:
    review = state.if_open()
    return sorted({name.partition(":")[0] for name in review.board.textures}) if review else []


def _folders(self: Any, context: Context, typed: str) -> list[str]:
    return review.board.folders(self.mod) if (review := state.if_open()) else []


class VSRTX_BoardOptions(bpy.types.PropertyGroup):
    if not TYPE_CHECKING:
        query: StringProperty(
            name="Search",
            description="Words of the name, in any order. * stands for anything, and -word leaves out",
            options={"TEXTEDIT_UPDATE"},
            update=_filter,
        )
        mod: StringProperty(name="Mod", description="Show this mod's textures alone", search=_mods, update=_filter)
        folder: StringProperty(name="Folder", description="Show this folder alone", search=_folders, update=_filter)
        status: EnumProperty(name="Status", items=_SHOWN, update=_filter)
        family: StringProperty(name="Family", description="Show this texture's family alone", update=_filter)
        heads_only: BoolProperty(
            name="One per Family",
            description="Show one card for each family. Accepting it covers those that follow it; the rest come next",
            update=_heads_first,
        )
        order: EnumProperty(name="Order", items=_ORDERS, update=_filter)
        size: IntProperty(name="Size", description="Of the pictures", default=96, min=48, max=384, subtype="PIXEL")
        lit: BoolProperty(name="Lit", description="Light the maps, or show the pictures as painted", default=True)
