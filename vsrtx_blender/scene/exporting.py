"""Hands the open file's work to the writer: its project's recipes, or else its own."""

from dataclasses import replace
from pathlib import Path

from ..authoring.project.skips import skip_writes
from ..game.mods.assets import Assets
from ..long_work import LongWork, Pausable
from ..packs.importing import hand_over
from ..packs.projects import ProjectAssets, build_project, info_of
from ..packs.writing import PackOptions, PackReport, write_pack
from ..packs.writing.exports import ExportWork
from . import project_link
from .working_copy import own_recipes, store


@Pausable
def export(assets: Assets, destination: Path, options: PackOptions) -> LongWork[PackReport]:
    if link := project_link.link_for(assets) or project_link.current():
        link.follow()
        yield None
        return (yield from build_project.in_steps(link.assets_among(assets), destination, options))
    work = ExportWork(own_recipes.textures(), own_recipes.recipe_of, own_recipes.exports())
    report = yield from write_pack.in_steps(assets, work, destination, replace(options, keep_going=False))
    if report.is_written:
        own_recipes.write_exports(work.history_after(report))
    return report


def save_as_project(assets: ProjectAssets) -> project_link.Link:
    """Moves the file's recipes out. The project then answers for what the file exported to its pack."""
    history = own_recipes.exports()
    link = project_link.attach(assets, move_in=True)
    for write in skip_writes(assets.project.folder, own_recipes.skipped(), skipped=True):
        assets.project.write(write)
    if assets.output and (info := info_of(assets.output)) and not store.edited_textures(store.SET_ASIDE):
        hand_over(assets.output, assets.project, history, info.id)
    return link
