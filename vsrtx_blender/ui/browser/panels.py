"""The Open panel and its sub-panels."""

import re
from contextlib import suppress
from functools import cache, partial
from typing import Any

import bpy
import numpy as np

from ...authoring.texels.model_thumbnail import model_picture
from ...contract.library import Library
from ...game.file_kinds import FOLDERS
from ...game.formats.locations import path_of
from ...game.formats.png import Pixels
from ...game.mods.assets import Assets
from ...game.switching import Switches, switches_of
from ...game.targets import open_target
from ...game.types.looks import split_look
from ...problems import VsrtxError
from ...scene.armature import actions_of
from ...scene.loading import CHOICES, TARGET
from .. import session
from ..base import Context, Layout, Sidebar, paragraph
from ..workbench import focus, icons
from . import listing
from .operators import opened, playing, rig_of

_PICTURE_SLOTS = 64  # more than the rows that show at once
_MOST_CHOICE_BUTTONS = 24  # more become one button that searches
_MOST_BUTTONS = 120  # for one variant group; the search reaches the rest


class VSRTX_UL_targets(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Context, layout: Layout, data: Any, item: Any, icon: int, active: Any, name: str, index: int
    ) -> None:
        text, below = _lines(item.name)
        row = layout.row(align=True)
        icon, slot = 0, f"{self.list_id} {index % _PICTURE_SLOTS}"
        if (picture := listing.answer(_picture, item.name)) is not None:
            icon = icons.icon(slot, (item.name, id(picture)), partial(np.asarray, picture))
        split = row.split(factor=0.2, align=True)
        split.template_icon(icon, scale=2)
        column = split.column(align=True)
        for line, is_name in ((text, True), (below, False)):
            left = column.row()
            left.alignment, left.active = "LEFT", is_name
            button = left.operator("vsrtx.open", text=line, emboss=False, translate=False)
            button.target, button.rig = item.name, context.scene.vsrtx.browser.rig
        if self.list_id == "users":
            row.operator("vsrtx.show_sampled", text="", icon="UV", emboss=False).target = item.name

    def draw_filter(self, context: Context, layout: Layout) -> None:
        layout.label(text="Filter with the search above")


def _lines(name: str) -> tuple[str, str]:
    """What tells a row from its neighbours comes first, since Blender cuts off the end."""
    target, look = split_look(name)
    domain, _, path = target.rpartition(":")
    folder, _, last = (path.partition("/")[2].removeprefix("schematics/") or path).rpartition("/")
    return (_look_text(look), last) if look else (last, f"{domain.rpartition(':')[2]} {folder}".strip())


def _look_text(look: dict[str, str]) -> str:
    """Names a choice where its value says too little."""
    is_lone = len(look) == 1 and "type" not in look
    return ", ".join(
        f"{_words(choice).lower()} {value}" if is_lone or value in ("true", "false") or value.isdecimal() else value
        for choice, value in look.items()
    )


def _words(name: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", name)


def _picture(assets: Assets, target: str) -> Pixels:
    """Empty for a schematic, which may take seconds to open, and for what will not open."""
    with suppress(VsrtxError):
        if not path_of(target).startswith(FOLDERS["schematic"]):
            return model_picture(open_target(assets, target), cache(assets.derived(Library).material))
    return np.zeros((1, 1, 4), np.uint8)


class VSRTX_PT_browser(Sidebar):
    bl_label = "Open"
    bl_order = 10

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        browser = context.window_manager.vsrtx_browser
        column = layout.column(align=True)
        column.prop(browser, "query", text="", icon="VIEWZOOM", placeholder="Search, such as granite")
        row = column.row(align=True)
        row.prop(browser, "kind", text="")
        row.prop(browser, "domain", text="", placeholder="All mods")

        found = listing.results(context)
        if found is None:
            paragraph(context, layout, listing.fault() or "Reading…", "ERROR" if listing.fault() else "TIME")
        elif not found:
            paragraph(context, layout, "Nothing matches. Try fewer words or another kind, or add mods above.", "INFO")
        else:
            layout.template_list("VSRTX_UL_targets", "results", browser, "results", browser, "no_row", rows=5)
            if len(found) > listing.ROWS:
                layout.label(text=f"Only the first {listing.ROWS:,} are listed")
            row = layout.row()
            row.label(text=f"{len(found):,} found")
            row.operator("vsrtx.open_many", icon="IMGDISPLAY")
        layout.prop(context.scene.vsrtx.browser, "rig")
        if (assets := session.assets_if_open()) and not assets.has_game:
            paragraph(context, layout, "No game is loaded, so what mods borrow from it is missing.", "INFO")


class _UnderBrowser(Sidebar):
    bl_parent_id = "VSRTX_PT_browser"


def _switches(context: Context) -> Switches | None:
    body = opened(context)
    return listing.answer(switches_of, body[TARGET]) if body else None


class VSRTX_PT_variants(_UnderBrowser):
    bl_label = "Variant"

    @classmethod
    def poll(cls, context: Context) -> bool:
        switches = _switches(context)
        return switches is not None and bool(switches.variants or switches.choices or switches.alternates > 1)

    def draw(self, context: Context) -> None:
        switches = _switches(context) or Switches()
        chosen = switches.look | dict(opened(context).get(CHOICES, {}))
        for group, targets in switches.variants.items():
            for state, button in self._buttons(group, list(targets), switches.states[group]):
                button.target = targets[state]
        alternates = {"alternate": list(map(str, range(switches.alternates)))} if switches.alternates > 1 else {}
        chosen["alternate"] = str(int(chosen.get("alternate", 0)) % switches.alternates)
        for choice, values in (alternates | switches.choices).items():
            present = chosen.get(choice, "")
            if choice in switches.choices and len(values) > _MOST_CHOICE_BUTTONS:
                self._titled(choice).operator(
                    "vsrtx.pick_look", text=present or "-", icon="VIEWZOOM", translate=False
                ).choice = choice
                continue
            for value, button in self._buttons(choice, values, present):
                button.choice, button.value = choice, value

    def _titled(self, title: str) -> Layout:
        layout: Layout = self.layout
        column = layout.column(align=True)
        column.label(text=_words(title).title(), translate=False)
        return column

    def _buttons(self, title: str, values: list[str], present: str) -> list[tuple[str, Any]]:
        column = self._titled(title)
        longest = max(map(len, values))
        across = min(len(values), 8 if longest < 3 else 4 if longest < 6 else 3 if longest < 9 else 2)
        grid = column.grid_flow(row_major=True, columns=across, even_columns=True, align=True)
        return [
            (value, grid.operator("vsrtx.switch_variant", text=value or "-", depress=value == present, translate=False))
            for value in values[:_MOST_BUTTONS]
        ]


class VSRTX_PT_animations(_UnderBrowser):
    bl_label = "Animation"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return rig_of(context) is not None

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        running = bool(context.screen and context.screen.is_animation_playing)
        row = layout.row(align=True)
        row.menu("VSRTX_MT_animations", text=playing(rig_of(context)) or "Rest Pose", translate=False)
        row.operator("screen.animation_play", text="", icon="PAUSE" if running else "PLAY")


class VSRTX_MT_animations(bpy.types.Menu):
    bl_label = "Animation"
    bl_options = {"SEARCH_ON_KEY_PRESS"}

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        layout.operator("vsrtx.set_animation", text="Rest Pose").code = ""
        layout.separator()
        for code in actions_of(rig) if (rig := rig_of(context)) else ():
            layout.operator("vsrtx.set_animation", text=code, translate=False).code = code


class VSRTX_PT_users(_UnderBrowser):
    bl_label = "Used By"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(_texture_in_hand(context))

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        texture, browser = _texture_in_hand(context), context.window_manager.vsrtx_browser
        layout.label(text=texture, icon="TEXTURE", translate=False)
        found = listing.users(context, texture)
        if not found:
            reading = "Reading…" if (share := listing.users_progress()) is None else f"Reading… {share:.0%}"
            paragraph(context, layout, reading if found is None else "No loaded block, item or entity draws it.")
            return
        layout.template_list("VSRTX_UL_targets", "users", browser, "users", browser, "no_row", rows=4)
        layout.operator("vsrtx.show_sampled", icon="UV")


def _texture_in_hand(context: Context) -> str:
    try:
        texture = focus.active(context)
    except VsrtxError:
        return ""
    return texture.name if texture else ""


CLASSES = (
    VSRTX_UL_targets,
    VSRTX_MT_animations,
    VSRTX_PT_browser,
    VSRTX_PT_variants,
    VSRTX_PT_animations,
    VSRTX_PT_users,
)
