"""Export, with a preview of what will change; export into the game; and opening a pack to go on with it."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import StringProperty

from ...long_work import LongWork
from ...packs.installing import install_pack, needs_notice
from ...packs.splitting import write_parts
from ...packs.storage.transaction import restore_interrupted
from ...packs.writing import PackOptions, PackReport
from ...problems import Problem, VsrtxError, has_errors
from ...scene import editing, exporting, project_link, texture_sources
from ...scene.working_copy import own_recipes
from .. import preferences, session
from ..base import Context, Layout, Result, call, counted, paragraph, redraw
from ..file_dialogs import FolderDialog, ModDialog
from ..waiting import Outcome, WaitingAction
from .settings import pack_path, path_of, set_pack_path, settings

_LISTED = 6
_OWN_PACKS = "VSRTX Packs"  # in the game's data folder

_previews: list[PackReport] = []  # on its way to the dialog


def planned(context: Context, destination: Path, dry_run: bool = False) -> LongWork[PackReport]:
    """In a project, a texture with an error stays as the pack has it and the rest are written, as in a build."""
    assets = yield from session.assets.in_steps()
    chosen = settings(context)
    name = "" if project_link.is_linked() else chosen.pack_name
    game = preferences.game_mod_settings()
    options = PackOptions(name, overwrite=chosen.overwrite, keep_going=True, dry_run=dry_run, game=game)
    yield None
    report = yield from exporting.export.in_steps(assets, destination, options)
    yield None
    yield from session.assets.in_steps()
    session.show_problems(report.problems)
    yield None
    return report


def written(context: Context, destination: Path) -> LongWork[PackReport]:
    report = yield from planned(context, destination)
    if not report.is_written:
        raise VsrtxError(f"Nothing was written. {summary(report.problems)}")
    return report


def export(context: Context, destination: Path) -> LongWork[str]:
    report = yield from written(context, destination)
    partly = ", apart from what has errors" if has_errors(report.problems) else ""
    return f"Exported {destination.name}{partly}. {summary(report.problems)}. {needs_notice(destination)}".rstrip(". ")


def has_work() -> bool:
    return project_link.is_linked() or bool(own_recipes.count() or editing.unexported())


def summary(problems: Iterable[Problem]) -> str:
    severities = [problem.severity for problem in problems]
    counts = [counted(severities.count(severity), severity) for severity in sorted(set(severities))]
    return f"See Problems for {' and '.join(counts)}" if counts else "No problems"


def draw_preview(context: Context, layout: Layout, preview: PackReport) -> None:
    groups = (
        ("New", "ADD", preview.added),
        ("Changed", "FILE_REFRESH", preview.changed),
        ("Removed", "REMOVE", preview.removed),
    )
    if not any(paths for _, _, paths in groups):
        layout.label(text="The pack is up to date", icon="CHECKMARK")
    for title, icon, paths in groups:
        if paths:
            column = layout.box().column(align=True)
            column.label(text=f"{title}: {counted(len(paths), 'file')}", icon=icon)
            for path in paths[:_LISTED]:
                column.label(text=path.removeprefix("assets/"), translate=False)
            if paths[_LISTED:]:
                column.label(text=f"and {len(paths) - _LISTED:,} more")
    if preview.drafts:
        layout.label(text=f"It ships {counted(preview.drafts, 'draft')} that nobody has accepted", icon="INFO")
    if repainted := sum(problem.code == "changes-vanilla" for problem in preview.problems):
        layout.label(text=f"It replaces {counted(repainted, 'picture')}, also without the path tracer", icon="INFO")
    if preview.problems:
        layout.label(text=summary(preview.problems), icon="ERROR")


class VSRTX_OT_export_pack(WaitingAction):
    """Check the recipes, show what will change, and write them as a mod"""

    bl_idname = "vsrtx.export_pack"
    bl_label = "Export Pack"
    bl_options = {"UNDO"}

    if TYPE_CHECKING:
        filepath: str
    else:
        filepath: StringProperty(name="Pack", subtype="FILE_PATH", options={"SKIP_SAVE", "HIDDEN"})

    _preview: PackReport | None = None

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return "" if has_work() else "Edit a texture first"

    def invoke(self, context: Context, event: Any) -> Result:
        try:
            destination = path_of(self.filepath) if self.filepath else pack_path(context)
        except VsrtxError as error:
            return self.refuse(error)
        if destination is None:
            self.filepath = "materials.zip"
            context.window_manager.fileselect_add(self)
            return {"RUNNING_MODAL"}
        if not _previews:
            return self.start(context, self._previewing(bpy.context, destination))
        self._preview, title = _previews[0], f"Export to {destination.name}"
        opened: Result = context.window_manager.invoke_props_dialog(self, width=460, title=title, confirm_text="Export")
        return opened

    def _previewing(self, context: Context, destination: Path) -> LongWork[Outcome]:
        """One that has been modal cannot open a dialog, so it hands the preview to another."""
        preview = yield from planned(context, destination, dry_run=True)
        if has_errors(preview.problems) and not project_link.is_linked():
            redraw(context)
            raise VsrtxError(f"Errors stop the export. {summary(preview.problems)}")
        _previews.append(preview)
        try:
            call("export_pack", "INVOKE_DEFAULT", True, filepath=self.filepath)
        finally:
            _previews.clear()
        return {"CANCELLED"}

    def draw(self, context: Context) -> None:
        if self._preview:
            draw_preview(context, self.layout, self._preview)
        else:
            paragraph(context, self.layout, "A name that ends in .zip gives a zip, and any other a folder.")

    def work(self, context: Context) -> LongWork[str]:
        if self.filepath:
            set_pack_path(context, self.filepath)
            yield None
        if (destination := pack_path(context)) is None:
            raise VsrtxError("Choose the pack's folder or .zip first.")
        outcome = yield from export(context, destination)
        settings(context).overwrite = False
        return outcome


class VSRTX_OT_export_to_game(WaitingAction):
    """Export the pack, and install as much of it as fits the mods that the game has enabled"""

    bl_idname = "vsrtx.export_to_game"
    bl_label = "Export to Game"
    bl_options = {"UNDO"}

    @classmethod
    def obstacle(cls, context: Context) -> str:
        if preferences.detected()[0] is None:
            return "The game was not found. Set its folder under Game and Mods"
        return "" if has_work() or settings(context).destination else "Edit a texture first"

    def work(self, context: Context) -> LongWork[str]:
        if (game := preferences.game_mod_settings()) is None:
            raise VsrtxError("The game was not found. Set its folder under Game and Mods.")
        game.install_folder()  # says so now if there is none
        if (destination := pack_path(context)) is None:
            destination = yield from _first_destination(context, (game.data or game.game) / _OWN_PACKS)
            set_pack_path(context, str(destination))
        report = yield from written(context, destination)
        installed = yield from install_pack.in_steps(destination, game, overwrite=settings(context).overwrite)
        settings(context).overwrite = False
        yield None
        yield from session.assets.in_steps()
        session.show_problems(problems := [*report.problems, *installed.problems])
        partly = " what fits of" * any(problem.code == "not-installed" for problem in installed.problems)
        return f"Installed{partly} {destination.name} in {installed.path.parent}. {summary(problems)}"


def _first_destination(context: Context, folder: Path) -> LongWork[Path]:
    """The whole pack stays outside Mods, where its dependencies can do no harm."""
    with TemporaryDirectory() as scratch:
        report = yield from planned(context, Path(scratch, "pack"), dry_run=True)
    return folder / f"{report.mod_id}.zip"


class VSRTX_OT_export_parts(FolderDialog, WaitingAction):
    """Export the pack, and write one zip for each mod that it covers, for players who have only some of them"""

    bl_idname = "vsrtx.export_parts"
    bl_label = "Export One for Each Mod"
    bl_options = {"UNDO"}

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return "" if project_link.is_linked() or settings(context).destination else "Choose the pack's folder or .zip"

    def work(self, context: Context) -> LongWork[str]:
        if not ((pack := pack_path(context)) and self.directory):
            raise VsrtxError("Choose the pack's folder or .zip, and a folder for its parts.")
        report = yield from written(context, pack)
        settings(context).overwrite = False
        parts = yield from write_parts.in_steps(pack, path_of(self.directory), preferences.game_mod_settings())
        return f"Wrote {counted(len(parts), 'pack')}. {summary(report.problems)}"


class VSRTX_OT_open_pack(ModDialog):
    """Load a pack last and export to it from now on. What it already holds stays"""

    bl_idname = "vsrtx.open_pack"
    bl_label = "Open Pack"

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return "A project's pack is only its output. Add other packs under Sources" if project_link.is_linked() else ""

    def run(self, context: Context) -> str:
        pack = path_of(self.filepath)
        pack = pack.parent if pack.name.lower() == "modinfo.json" else pack
        restore_interrupted(pack)
        preferences.add_mod(pack)
        settings(context).destination = str(pack)
        texture_sources.reload(session.assets())
        return f"Opened {pack.name}"
