"""What the writer is given: a project's recipes, or those of a .blend."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from ...authoring.project.project import Project
from ...authoring.project.recipe_index import RecipeFile, all_textures
from ...authoring.recipes.evaluation import Evaluation
from ...contract.scalars import Scalars
from ...problems import Problem, VsrtxError
from ..sources import Sources
from ..storage.records import RECIPES, Record, Records


class Work(Protocol):
    @property
    def writer(self) -> str:
        """What the pack's records call it."""

    @property
    def home(self) -> Path | None:
        """Where what it replaces is kept. None is beside the pack."""

    def textures(self, sources: Sources, pack_id: str, problems: list[Problem]) -> Iterable[str]:
        """Those that it has something to say about."""

    def inputs(self, texture: str, record: Record | None) -> tuple[str, list[str]] | None:
        """A text that changes with its recipes, and the textures whose files count. None if it must be made anew."""

    def evaluate(self, texture: str, sources: Sources) -> Evaluation: ...

    def recipe_names(self, texture: str) -> list[str]: ...

    def fields_seen(self, texture: str) -> Scalars:
        """Those that the artist had before their eyes, beside what the sources give today."""

    def recognised(self, records: Records, pack: Path) -> Records:
        """With what it wrote under an earlier name credited to its present one."""

    def wrote(self, texture: str, writer: str, version: str) -> bool:
        """Whether a map or field that the pack's records credit to `writer` is its own."""

    def is_exported(self, result: Evaluation) -> bool:
        """Whether it has nothing new to say to this pack, whatever others have written since."""

    def has_dropped(self, texture: str) -> bool:
        """Whether the recipe of a texture that it does not list is really gone."""


class ProjectWork:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.writer = f"{RECIPES} of {project.settings.modid.lower()}" if project.settings.modid else RECIPES
        self.home: Path | None = project.folder

    def textures(self, sources: Sources, pack_id: str, problems: list[Problem]) -> list[str]:
        index, textures = self.project.index, all_textures(sources.assets)
        covering = {texture: files for texture in textures if (files := index.covering(texture))}
        used: set[RecipeFile] = set().union(*covering.values())
        problems += [*self.project.problems, *index.unmatched(used, textures)]
        # An empty folder that was never a project is more likely the wrong one than the end of all its maps.
        is_project = self.project.has_project_file or (self.project.folder / ".vsrtx").exists()
        if not covering and not self.project.problems and (index.files or not is_project):
            message = "has no recipe for any loaded texture, so nothing was built. Load the mods that it is for."
            raise VsrtxError(message, file=str(self.project.folder), code="no-recipes")
        if self.project.part:
            return [texture for texture, files in covering.items() if any(map(self.project.is_in_part, files))]
        return list(covering)

    def inputs(self, texture: str, record: Record | None) -> tuple[str, list[str]]:
        faulty = self.project.index.faulty
        for name in record.recipes if record and faulty else ():
            if name in faulty and (fault := faulty[name].fault):
                raise fault.as_error()
        lineage = self.project.lineage(texture)
        return self.project.revision_of(lineage), [name for name, _ in lineage]

    def evaluate(self, texture: str, sources: Sources) -> Evaluation:
        head = self.project.as_head(texture, sources.material) if self.project.index.is_liked(texture) else None
        return head if head and head.source.found else self.project.evaluate(texture, sources.material)

    def recipe_names(self, texture: str) -> list[str]:
        return [file.name for _, chain in self.project.lineage(texture) for file in chain]

    def fields_seen(self, texture: str) -> Scalars:
        return {}

    def recognised(self, records: Records, pack: Path) -> Records:
        """The one project that has built this one's own output is this one, before its id was changed."""
        project, writers = self.project, {writer for one in records.textures.values() for writer in one.by.values()}
        builders = [writer for writer in writers if writer.startswith(RECIPES)]
        is_inside_or_namesake = pack.is_relative_to(project.folder) or records.name == project.settings.name != ""
        if pack != project.output or not is_inside_or_namesake or len(builders) != 1 or self.writer in builders:
            return records
        for texture, record in records.textures.items():
            by = {name: self.writer if writer in builders else writer for name, writer in record.by.items()}
            records.textures[texture] = replace(record, by=by)
        return records

    def wrote(self, texture: str, writer: str, version: str) -> bool:
        return writer == self.writer or (writer.startswith(RECIPES) and RECIPES in (writer, self.writer))

    def is_exported(self, result: Evaluation) -> bool:
        return False

    def has_dropped(self, texture: str) -> bool:
        """An unreadable recipe may be the one for it."""
        project = self.project
        return project.is_whole and not (project.part or project.index.faulty or project.index.covering(texture))
