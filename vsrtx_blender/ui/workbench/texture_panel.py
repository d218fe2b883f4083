"""The Texture panel. In the workbench it has the same rows whatever the texture, so that its buttons hold still."""

import functools

from ...authoring.project.board import STATUSES
from ...game.formats.png import Pixels
from ...scene import bindings, editing
from ...scene.recipe_store import RecipeStore
from ...scene.working_copy import store
from .. import labels, session
from ..base import Context, Layout, counted, letters_across, paragraph
from . import focus, icons, surroundings, workspace

_BUTTONS = 7  # for textures, in one row


def draw(context: Context, layout: Layout) -> None:
    in_workbench, held, obstacle = workspace.is_open(context), focus.active(context), focus.obstacle(context)
    if in_workbench:
        _draw_review(layout)
    if held:
        _draw_textures(context, layout, held.name, held.source_key)
        _draw_state(context, layout, held.name, is_editable=not obstacle)
    if in_workbench:
        surroundings.draw(context, layout)
    elif not obstacle:
        layout.operator("vsrtx.bake", icon="NORMALS_FACE")
    if obstacle:
        paragraph(context, layout, f"{obstacle.rstrip('.')}.", "INFO")
    elif (look := bindings.current_settings().look) != "authored":
        paragraph(context, layout, f"The {look.title()} look hides your edits. Choose Authored under View.", "INFO")


def _draw_review(layout: Layout) -> None:
    column = layout.column(align=True)
    row = column.row(align=True)
    row.scale_y = 1.4
    row.operator("vsrtx.back")
    row.operator("vsrtx.skip")
    row.operator("vsrtx.accept", icon="CHECKMARK")
    row = column.split(factor=1 / 3, align=True)
    row.operator("vsrtx.switch_view", text="Board")
    row.operator("vsrtx.apply_to_family", text="Apply to Family…")


def _draw_textures(context: Context, layout: Layout, held: str, held_key: str) -> None:
    """The object's own, as pictures, under the name of the one in hand."""
    own = focus.textures(context) | {held: held_key}
    listed = dict(list(own.items())[:_BUTTONS])
    listed = listed if held in listed else dict(list(listed.items())[:-1]) | {held: held_key}
    layout.label(text=_short_name(tuple(own), held, letters_across(context)), translate=False)
    row = layout.split(factor=0.76, align=True)
    grid = row.grid_flow(row_major=True, columns=_BUTTONS, even_columns=True, align=True)
    for place, (name, key) in enumerate(listed.items()):
        icon = icons.icon(f"texture {place}", key, functools.partial(_picture, key))
        grid.operator("vsrtx.choose_texture", text="", icon_value=icon, depress=name == held).texture = name
    for _ in range(len(listed), _BUTTONS):
        grid.label(text="")
    more = len(own) - len(listed)
    row.operator("vsrtx.choose_texture", text=f"+{more}" if more else "", icon="VIEWZOOM")


def _draw_state(context: Context, layout: Layout, name: str, is_editable: bool) -> None:
    row = layout.row(align=True)
    row.enabled = is_editable
    found = session.problems_by_texture().get(name, ())
    if is_editable and focus.in_hand(context).canvas.stale:
        warning = row.row(align=True)
        warning.alert = True
        warning.operator("vsrtx.bake", icon="ERROR")
    elif found:
        warning = row.row(align=True)
        warning.alert = any(problem.severity == "error" for problem in found)
        warning.popover("VSRTX_PT_texture_problems", text=counted(len(found), "problem"), icon="ERROR")
    else:
        row.label(text=_status(name))
    buttons = row.row(align=True)
    buttons.ui_units_x = 4.6
    buttons.operator("vsrtx.export_pack", text="Export…")
    revert = buttons.row(align=True)
    revert.enabled = editing.is_edited(name)
    revert.operator("vsrtx.revert_texture", text="", icon="LOOP_BACK")


def _status(name: str) -> str:
    if name in editing.unexported():
        return "Not exported"
    if (assets := session.assets_if_open()) is None:
        return ""
    (recipes := assets.derived(RecipeStore)).sync()
    return STATUSES[recipes.status(name)]


@functools.lru_cache(maxsize=2)
def _short_name(names: tuple[str, ...], held: str, letters: int) -> str:
    short = {
        name: max(label, "/".join(name.split("/")[-2:]), key=len) for name, label in labels.short_names(names).items()
    }
    return labels.clipped(short.values(), lambda text: len(text) <= letters)[short[held]]


def _picture(source_key: str) -> Pixels:
    return store.source(source_key).base
