"""Coverage in the sidebar."""

from dataclasses import replace
from typing import TYPE_CHECKING

from bpy.props import StringProperty

from ...game.mods.assets import Assets, open_assets
from ...long_work import LongWork
from ...packs.coverage import Entry, coverage, tally
from ...packs.coverage.report import write_report
from ...packs.projects import ProjectAssets
from ...problems import VsrtxError
from ...scene import editing
from ...scene.working_copy import own_recipes
from .. import session
from ..base import Context
from ..file_dialogs import FileDialog
from ..waiting import WaitingAction
from .settings import pack_path, path_of, settings

latest_tally: dict[str, int] = {}  # for draw, which must not read the disk


def with_pack(context: Context) -> Assets:
    """A project's recipes say more than its pack does."""
    assets, pack = session.assets(), pack_path(context)
    if pack and pack.exists() and pack not in assets.paths and not isinstance(assets, ProjectAssets):
        return Assets([*assets.origins, *open_assets([pack]).origins])
    return assets


def _counted(context: Context) -> LongWork[tuple[Assets, list[Entry]]]:
    assets = with_pack(context)
    yield None
    return assets, (yield from coverage.in_steps(assets, settings(context).pattern))


class VSRTX_OT_count_coverage(WaitingAction):
    """Count the textures that are authored, drafts, on the fallback or out of date"""

    bl_idname = "vsrtx.count_coverage"
    bl_label = "Count"
    bl_options = {"INTERNAL"}

    def work(self, context: Context) -> LongWork[None]:
        """Edits count before they are exported."""
        _, found = yield from _counted(context)
        edited, waiting = set(own_recipes.textures()), set(editing.unexported())
        entries = [
            replace(entry, status="authored")
            if entry.texture in edited and (entry.status != "out-of-date" or entry.texture in waiting)
            else entry
            for entry in found
        ]
        latest_tally.update(tally(entries).items())


class VSRTX_OT_coverage_report(FileDialog, WaitingAction):
    """Save a web page of every texture's thumbnails and state, as the pack has them"""

    bl_idname = "vsrtx.coverage_report"
    bl_label = "Save Report"
    bl_options = {"REGISTER"}

    if TYPE_CHECKING:
        filepath: str
    else:
        filepath: StringProperty(name="Report", subtype="FILE_PATH", default="coverage.html")
        filter_glob: StringProperty(default="*.html", options={"HIDDEN"})

    def work(self, context: Context) -> LongWork[str]:
        report = path_of(self.filepath)
        if report.suffix.lower() not in (".html", ".htm"):
            raise VsrtxError("is not a web page's name. End it in .html.", file=str(report))
        assets, entries = yield from _counted(context)
        yield from write_report.in_steps(assets, entries, report)
        return f"Saved {report}"
