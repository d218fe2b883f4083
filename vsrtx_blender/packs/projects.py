"""A project with its sources and its output: starting one, opening it and building it."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..authoring.project.kept import own_folder
from ..authoring.project.project import Project, Write
from ..authoring.project.recipe_index import RecipeFile, all_textures
from ..authoring.project.settings import PROJECT_FILE, ProjectSettings, is_path, relative, settings_text
from ..authoring.recipes import documents
from ..contract.rules import material_files
from ..files import SAMPLE_MOD, digest, write_atomically
from ..game.formats.locations import GAME
from ..game.formats.png import fingerprint
from ..game.mods.assets import Assets, open_assets
from ..game.mods.discovery import detected_origins
from ..game.mods.modinfo import ModInfo, id_for
from ..game.mods.origins import Origin, modinfo_in, open_container
from ..long_work import LongWork, Pausable
from ..problems import Problem, VsrtxError
from .sources import Sources, holds_art
from .storage.records import records_or_none
from .storage.transaction import restore_interrupted
from .writing import PackOptions, PackReport, write_pack
from .writing.build_cache import source_versions
from .writing.work import ProjectWork

DEFAULT_OUTPUT = "./pack"


class ProjectAssets(Assets):
    """A project's sources, as they would be without its own output."""

    def __init__(self, project: Project, opened: Assets, output: Path | None, missing: Sequence[Problem] = ()) -> None:
        self.project = project
        self.opened = opened  # with the output, if that is among them
        self.output = output
        self._missing = missing
        self.sources = self._sources()
        super().__init__(self.sources.assets.origins)

    def changed_on_disk(self, *, pictures: bool = True) -> bool:
        return self.opened.changed_on_disk(pictures=pictures) or self.opened.generation != self.sources.generation

    def has_found_more(self) -> bool:
        """Whether a source that was missing is there by now, so that the project should be opened again."""
        named = [(self.project.folder / one).resolve() for one in self.project.settings.sources if is_path(one)]
        return bool(self._missing) and any(path.exists() and path not in self.opened.paths for path in named)

    def source_files(self) -> object:
        """Differs once a source's picture, map or rule does. The project's own output makes no difference."""
        self.refresh()
        rules = [digest(file.read()) for file in material_files(self)]
        return source_versions(self), rules, [origin.info for origin in self.origins]

    def _reopened_origins(self) -> list[Origin]:
        self.opened.refresh()
        self.sources = self._sources()
        return self.sources.assets.origins

    def _start_afresh(self) -> None:
        super()._start_afresh()
        self.problems += self._missing

    def _sources(self) -> Sources:
        info = info_of(self.output) if self.output else None
        return Sources(self.opened, self.output, info.id if info else self.project.settings.modid)


def sources_of(assets: Assets) -> Sources:
    return assets.sources if isinstance(assets, ProjectAssets) else assets.derived(Sources)


def open_project(
    place: Path,
    *,
    sources: Sequence[Path] = (),
    output: Path | None = None,
    installed: Callable[[], list[Path]] = detected_origins,
) -> ProjectAssets:
    """`sources` and `output` win over the project's own. `installed` is the user's load order, for mods named by id."""
    return assets_of(Project(place, others=[*sources, *filter(None, [output])]), sources, output, installed)


def assets_of(
    project: Project,
    sources: Sequence[Path] = (),
    output: Path | None = None,
    installed: Callable[[], list[Path]] = detected_origins,
) -> ProjectAssets:
    missing: list[Problem] = []
    if output := output or project.output:
        restore_interrupted(output)
    if not sources:
        sources = _found(project, installed, missing) if project.settings.sources else installed() or [SAMPLE_MOD]
    try:
        return ProjectAssets(project, open_assets(sources), output, missing)
    except VsrtxError as error:
        if not project.settings.sources or not all(map(os.path.exists, sources)):
            raise
        return ProjectAssets(project, Assets([]), output, [*missing, error.as_problem()])


@Pausable
def build_project(
    assets: ProjectAssets, destination: Path | None = None, options: PackOptions | None = None
) -> LongWork[PackReport]:
    """What the options leave empty comes from the project."""
    project, options = assets.project, options or PackOptions(keep_going=True)
    project.refresh()
    yield None
    if (destination := destination or assets.output) is None:
        raise VsrtxError(
            "names no output. Choose the pack's folder or .zip.", file=str(project.folder), code="no-output"
        )
    settings = project.settings
    options = replace(options, name=options.name or settings.name, mod_id=settings.modid, version=settings.version)
    unread = [problem for problem in assets.problems if problem not in assets.opened.problems]
    try:
        restore_interrupted(destination)
        with assets.opened.unchanging():
            if assets.sources.generation != assets.opened.generation:  # spares a second look at every file
                assets.refresh()
            yield None
            report = yield from write_pack.in_steps(assets.opened, ProjectWork(project), destination, options, assets)
    except VsrtxError as error:
        if error.code != "no-recipes":
            raise
        unmatched = project.index.unmatched((), all_textures(assets))
        report = PackReport([error.as_problem(), *assets.opened.problems, *unmatched])
    return replace(report, problems=sorted([*unread, *report.problems], key=lambda problem: problem.severity))


def init_project(
    folder: Path,
    sources: Sequence[Path],
    *,
    name: str = "",
    output: Path | None = None,
    installed: Sequence[Path] = (),
    replaces: Origin | None = None,
) -> None:
    """Recipes that the folder holds already become the project's. It takes the id of a pack that it `replaces`."""
    folder = folder.resolve()
    if folder.is_file() or (folder / PROJECT_FILE).exists():
        message = "is a file" if folder.is_file() else "is a project already"
        raise VsrtxError(f"{message}. Open it, or choose another folder.", file=str(folder), code="exists")
    known = {path.resolve() for path in installed}
    info, opened = info_of(output) if output else None, open_assets(sources)
    paths = Sources(opened, output).assets.paths
    if replaces and not holds_art(replaces, records_or_none(replaces)):
        paths, info = (
            Sources(opened, replaces.path, replaces.mod_id).assets.paths,
            info or (None if name else replaces.info),
        )
    named = [source_name(path, folder, known) for path in paths]
    name = name or (info.name if info else folder.name)
    taken = {GAME, *map(id_of, paths)}
    mod_id, version = (info.id, info.version or "1.0.0") if info else (id_for(name, taken), "1.0.0")
    settings = ProjectSettings(
        name, mod_id, version, tuple(named), relative(output, folder) if output else DEFAULT_OUTPUT
    )
    own_folder(folder)
    write_atomically(folder / PROJECT_FILE, settings_text(folder / PROJECT_FILE, settings))
    if not output and not (ignore := folder / ".gitignore").exists():
        write_atomically(ignore, b"# The pack can always be built again.\n/pack/\n")


def source_name(path: Path, folder: Path, installed: set[Path]) -> str:
    """By its id if it is installed in the game, else by its path from the project."""
    path = path.resolve()
    by_id = path in installed or path == SAMPLE_MOD.resolve() or id_of(path) == GAME
    return (by_id and id_of(path)) or relative(path, folder)


def accept_repaints(assets: ProjectAssets) -> list[Problem]:
    """Records in each recipe the pictures that it now covers. Its comments and layout stay."""
    project, problems = assets.project, []
    project.refresh()
    found: dict[RecipeFile, dict[str, tuple[str, str, list[int]]]] = {}
    for texture in all_textures(assets):
        try:
            for file in filter(project.is_in_part, project.index.chain(texture)[-1:]):
                edit, source = (result := project.evaluate(texture, assets.sources.material)).edit, result.source
                if edit.picture != result.recipes[-1].results.get(texture):
                    repaint = fingerprint(edit.maps["base"]) if "base" in edit.maps else ""
                    found.setdefault(file, {})[texture] = edit.picture, repaint, list(source.base.shape[1::-1])
        except VsrtxError as error:
            problems.append(error.as_problem())
    for file, now in found.items():
        before = project.recipe(file).as_json()
        results = before.get("results", {}) | {texture: repaint for texture, (_, repaint, _) in now.items()}
        after = before | {"pictures": before.get("pictures", {}) | {name: one[0] for name, one in now.items()}}
        after |= {"results": {texture: repaint for texture, repaint in results.items() if repaint}}
        after |= {"size": next(iter(now.values()))[2]} if "size" in before else {}
        if (after := {key: value for key, value in after.items() if value != {}}) != before:
            data, path = documents.read_bytes(project.index.path(file.name)), project.index.path(file.name)
            project.write(Write(file.name, data, documents.rewritten(data, before, after, path)))
    return problems


def info_of(pack: Path) -> ModInfo | None:
    with suppress(VsrtxError):
        return modinfo_in(open_container(pack), pack)
    return None


def id_of(path: Path) -> str:
    info = info_of(path)
    return info.id if info else GAME if (path / "assets/survival").is_dir() else ""


def _found(project: Project, installed: Callable[[], list[Path]], missing: list[Problem]) -> list[Path]:
    by_id: dict[str, Path] = {}
    if not all(map(is_path, project.settings.sources)):
        by_id = {id_of(path): path for path in [SAMPLE_MOD, *installed()]}
    paths = []
    for source in project.settings.sources:
        path = project.folder / source if is_path(source) or source.lower() not in by_id else by_id[source.lower()]
        if os.path.exists(path) and (is_path(source) or source.lower() in by_id or id_of(path)):  # noqa: PTH110
            paths.append(path)
        else:
            fix = "Put it there" if is_path(source) else "Install and enable it in the game"
            message = f"names the source {source}, which is not there. {fix}, or take it out of the sources."
            missing.append(Problem("warning", "bad-origin", str(project.folder / PROJECT_FILE), message))
    return paths
