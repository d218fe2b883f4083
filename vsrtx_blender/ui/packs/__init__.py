"""Packs in the sidebar: export, coverage, conversion and the list of problems."""

from . import converting, exporting, panels, problems, progress
from .settings import VSRTX_PackSettings as SceneSettings

CLASSES = (
    SceneSettings,
    exporting.VSRTX_OT_export_pack,
    exporting.VSRTX_OT_export_to_game,
    exporting.VSRTX_OT_export_parts,
    exporting.VSRTX_OT_open_pack,
    progress.VSRTX_OT_count_coverage,
    progress.VSRTX_OT_coverage_report,
    problems.VSRTX_OT_validate,
    problems.VSRTX_OT_show_problem,
    problems.VSRTX_OT_fix_problem,
    problems.VSRTX_OT_fix_problems,
    problems.VSRTX_OT_page_problems,
    converting.VSRTX_OT_convert,
    panels.VSRTX_PT_pack,
    panels.VSRTX_PT_coverage,
    problems.VSRTX_PT_problems,
    problems.VSRTX_PT_texture_problems,
)

__all__ = ["CLASSES", "SceneSettings", "register", "unregister"]


def register() -> None:
    for menu, draw in converting.MENUS:
        menu.append(draw)


def unregister() -> None:
    for menu, draw in converting.MENUS:
        menu.remove(draw)
    progress.latest_tally.clear()
