"""From a pack's maps and rules back into a project, as steps that hold them byte for byte."""

from dataclasses import replace
from pathlib import Path

from ..authoring.project.project import Project
from ..authoring.recipes.pixel_steps import OWN_WORK, maps_step
from ..authoring.recipes.recipe import Recipe
from ..authoring.texels.bake_checks import infer_bake
from ..contract.maps import MAP_KINDS
from ..contract.material import Material
from ..game.formats.png import fingerprint
from ..game.mods.origins import open_origin
from ..problems import Problem, VsrtxError
from .sources import Sources
from .storage.identity import without
from .storage.records import EXPORT, RECORDS_FILE, records_in, records_or_none
from .storage.transaction import opened_for_update, update
from .storage.versions import version_of
from .validation.pack_check import PackCheck
from .writing.exports import ANY_PACK, ExportHistory
from .writing.work import ProjectWork


class PackContents:
    """What one pack gives each texture, over these sources."""

    def __init__(self, sources: Sources, pack: Path) -> None:
        self._sources, self._origin = sources, open_origin(pack.resolve())
        self._records = records_or_none(self._origin)
        self._check = PackCheck(sources.assets, without(sources.assets, pack), self._origin, self._records)

    def textures(self) -> list[str]:
        return self._check.textures()

    def material(self, texture: str, problems: list[Problem]) -> Material:
        """As the game would have it. Without its picture, the maps lie over a plain stand-in."""
        return self._check.material(texture, problems)

    def recipe(self, texture: str, problems: list[Problem]) -> Recipe | None:
        material, source = self.material(texture, problems), self._sources.material(texture)
        own = {name for name, mod in material.mods.items() if mod == self._origin.mod_id}
        own = own if material.found else {"n", "m", *material.scalars}
        if source.found and fingerprint(source.base) == fingerprint(material.base):
            own.discard("base")
        maps = {kind: pixels for kind in MAP_KINDS if kind in own and (pixels := material.map(kind)) is not None}
        scalars = {name: value for name, value in material.scalars.items() if name in own}
        if not (maps or scalars):
            return None
        bake, hand_set = infer_bake(maps["n"], material.base) if "n" in maps else (None, None)
        mods = dict.fromkeys([*maps, *scalars], self._origin.mod_id) if not self._origin.is_game else {}
        step, files = maps_step(texture, maps, hand_set, scalars, mods) if maps else ({"scalars": scalars}, {})
        record = self._records.textures.get(texture)
        recipe = Recipe(
            (texture,), (step,), bake, 0 if bake else None, files=files, draft=bool(record and record.draft)
        )
        if source.found:
            recipe = replace(recipe, pictures={texture: fingerprint(source.base)}, size=source.base.shape[1::-1])
        return recipe


def import_pack(project: Project, sources: Sources, pack: Path) -> tuple[list[str], list[Problem]]:
    """Returns the textures that got a recipe. One that has a recipe already keeps it."""
    contents, imported, problems = PackContents(sources, pack), [], list[Problem]()
    for texture in contents.textures():
        try:
            if project.index.chain(texture):
                message = f"has a recipe for {texture} already, so the pack's maps were not imported."
                problems.append(Problem("warning", "other-work-stays", str(project.folder), message, texture))
            elif recipe := contents.recipe(texture, problems):
                project.save(as_own(recipe))
                imported.append(texture)
        except VsrtxError as error:
            problems.append(error.as_problem(texture=texture))
    return imported, problems


def as_own(recipe: Recipe) -> Recipe:
    """Its copied maps become the artist's own, so they ship wherever the project builds."""
    return replace(recipe, steps=tuple(step | {"from": OWN_WORK} if "from" in step else step for step in recipe.steps))


def hand_over(pack: Path, project: Project, history: ExportHistory, pack_id: str) -> None:
    """What a .blend exported is the project's once its recipes have moved there."""
    exported = history.get(ANY_PACK, {}) | history.get(pack_id, {})
    with opened_for_update(pack.resolve()) as (files, updates):
        records, writer = records_in(files), ProjectWork(project).writer
        for texture, record in records.textures.items():
            wrote = exported.get(texture, {}).get("wrote", ())
            versions = record.files | {
                name: version_of(name, one) for name, one in (record.scalars | record.amended).items()
            }
            ours = [name for name, version in versions.items() if record.by.get(name) == EXPORT and version in wrote]
            records.textures[texture] = replace(record, by=record.by | dict.fromkeys(ours, writer))
        if RECORDS_FILE in files:
            updates.put(RECORDS_FILE, records.as_bytes(), files.read(RECORDS_FILE))
        update(files, updates)
