"""The Finish panel, and the lit swatches that finishes are picked from."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import EnumProperty

from ...problems import VsrtxError
from .. import session
from ..base import Context, Layout
from . import filling, finish_library, focus, parts, strokes
from .options import options
from .tools import tool


def _read(_: Any) -> int:
    return finish_library.number_of(options(bpy.context).finish)


def _pick(_: Any, number: int) -> None:
    """Unless it is for a pencil or a brush, it is applied at once."""
    context: Context = bpy.context
    options(context).finish = finish_library.name_of(number)
    if not (tool(context).paints or focus.obstacle(context)):
        try:
            filling.apply_finish(context, **_arguments(context))
            strokes.ensure_undo_step(context)
        except VsrtxError as error:
            session.add_problems([error.as_problem()])


def _pick_for_cards(_: Any, number: int) -> None:
    options(bpy.context).finish = name = finish_library.name_of(number)
    operators: Any = bpy.ops
    operators.vsrtx.give_finish(finish=name)


def _arguments(context: Context) -> dict[str, Any]:
    chosen = options(context)
    return {"finish": chosen.finish, "kelvin": chosen.kelvin, "nits": 0 if _matches_light(context) else chosen.nits}


def _matches_light(context: Context) -> bool:
    return bool(options(context).match_light and focus.reading(context).light_level)


class VSRTX_FinishControls(bpy.types.PropertyGroup):
    """They store nothing. They are on the scene so that a pick is an undo step."""

    if not TYPE_CHECKING:
        picked: EnumProperty(name="Finish", items=finish_library.items, get=_read, set=_pick)
        for_cards: EnumProperty(name="Finish", items=finish_library.items, get=_read, set=_pick_for_cards)


VSRTX_FinishControls.__annotations__.update(parts.row_properties())


def draw(context: Context, layout: Layout) -> None:
    chosen, row = options(context), layout.split(factor=0.24)
    finish = finish_library.finishes().get(chosen.finish)
    row.template_icon_view(context.scene.vsrtx.finishes, "picked", show_labels=True, scale=2.2, scale_popup=4)
    column = row.column(align=True)
    name = column.row(align=True)
    name.prop(chosen, "finish", text="")
    name.operator("vsrtx.save_finish", text="", icon="ADD")
    apply = column.row(align=True)
    apply.scale_y = 1.2
    button = apply.operator("vsrtx.apply_finish", text=f"Apply to {focus.scope(context)}")
    for key, value in _arguments(context).items():
        setattr(button, key, value)
    row, values = layout.row(align=True), finish.values if finish else {}
    for key, text, counts in (
        ("kelvin", "K", "kelvin" in values),
        ("nits", "Nits", "nits" in values and not _matches_light(context)),
        ("match_light", "", "nits" in values and bool(focus.reading(context).light_level)),
    ):
        part = row.row(align=True)
        part.active = counts
        part.prop(chosen, key, text=text, icon="NONE" if text else "LIGHT")
