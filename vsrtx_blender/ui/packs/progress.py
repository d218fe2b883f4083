"""Coverage in the sidebar."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from bpy.props import StringProperty

from ...game.mods.assets import Assets, open_assets
from ...game.usage import usage_of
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


def _entries(context: Context, assets: Assets) -> list[Entry]:
    """Edits count before they are exported."""
    edited, waiting = set(own_recipes.textures()), set(editing.unexported())
    entries = [
        replace(entry, status="authored")
        if entry.texture in edited and (entry.status != "out-of-date" or entry.texture in waiting)
        else entry
        for entry in coverage(assets, settings(context).pattern)
    ]
    latest_tally.update(tally(entries).items())
    return entries


class VSRTX_OT_count_coverage(WaitingAction):
    """Count the textures that are authored, drafts, on the fallback or out of date"""

    bl_idname = "vsrtx.count_coverage"
    bl_label = "Count"
    bl_options = {"INTERNAL"}

    _assets: Assets | None = None

    def preparation(self, context: Context) -> Iterator[float]:
        self._assets = with_pack(context)
        return usage_of(self._assets).in_steps()

    def run(self, context: Context) -> None:
        _entries(context, self._assets or with_pack(context))


class VSRTX_OT_coverage_report(FileDialog):
    """Save a web page of every texture's thumbnails and state, as the pack has them"""

    bl_idname = "vsrtx.coverage_report"
    bl_label = "Save Report"
    bl_options = {"REGISTER"}

    if TYPE_CHECKING:
        filepath: str
    else:
        filepath: StringProperty(name="Report", subtype="FILE_PATH", default="coverage.html")
        filter_glob: StringProperty(default="*.html", options={"HIDDEN"})

    def run(self, context: Context) -> str:
        assets, report = with_pack(context), path_of(self.filepath)
        if report.suffix.lower() not in (".html", ".htm"):
            raise VsrtxError("is not a web page's name. End it in .html.", file=str(report))
        write_report(assets, coverage(assets, settings(context).pattern), report)
        return f"Saved {report}"
