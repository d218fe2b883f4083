"""Works out, a texture at a time, what a pack must become."""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ... import VERSION
from ...contract.library import Library
from ...contract.maps import MAP_KINDS, MapKind
from ...contract.material import Edit, Material, edited
from ...contract.rules import material_files
from ...contract.scalars import read_scalars
from ...game.formats.png import Pixels, fingerprint
from ...game.mods.assets import Assets
from ...game.mods.modinfo import ModType, read_modinfo
from ...game.mods.origins import Origin, open_origin
from ...game.usage import usage_of
from ...problems import Problem, VsrtxError, has_errors
from ..storage.files import PackFiles, Updates
from ..storage.identity import MODINFO, default_id, id_for, load_order_problems, modinfo_bytes, needed_info, without
from ..storage.records import (
    RECORDS_FILE,
    Record,
    Records,
    bake_digests,
    check_name,
    digest,
    location_of,
    path_in_pack,
    records_in,
)
from ..validation.checks import texture_problems
from ..validation.drawing import export_notices
from ..validation.pack_check import PackCheck
from ..validation.subject import CheckedTexture, TexelBudget
from .maps import MapPlan, MapPlanner
from .memory import PackMemory
from .rules import PackRules, Placement


class Change(NamedTuple):
    source: Material
    edit: Edit
    draft: bool = False
    stale_bake: bool | None = None  # None where only the map itself can tell
    problems: tuple[Problem, ...] = ()  # from making the edit


@dataclass(frozen=True)
class Deferred:
    """A change that is made only if `inputs`, the texture's files or the rules differ from the last export's."""

    texture: str
    inputs: str
    make: Callable[[], Change]


class PackPlan:
    def __init__(self, assets: Assets, files: PackFiles, updates: Updates, name: str, overwrite: bool) -> None:
        self.problems: list[Problem] = []
        self.memory = PackMemory(files.path)
        self._assets = assets
        self._files = files
        self._updates = updates
        self._overwrite = overwrite
        self._old = _still_there(records_in(files), files)
        self._new = Records(name or self._old.name, {}, dict(self._old.textures))
        self._visited: set[str] = set()
        self._budget = TexelBudget()

        info = files.read(MODINFO)
        self._info = None if info is None else read_modinfo(info, files.shown(MODINFO))
        self._own_id = self._info.id if self._info else name and id_for(name)
        self._itself = [origin for origin in assets.origins if self._is_this_pack(origin)]
        self._below = without(assets, *(origin.path for origin in self._itself))
        self._check = PackCheck(assets, self._below, self._origin(), self._old) if files.has_assets else None
        self._library_below = Library(self._below)
        library = self._check.library if self._check else self._library_below
        self._rules = PackRules(library, len(self._below.origins), files, self._old, overwrite)
        self._surroundings = self._digest_of_rules(library.assets)

    def add(self, change: tuple[Material, Edit] | Change | Deferred) -> None:
        """A texture with an error stays as the pack has it."""
        texture = change.texture if isinstance(change, Deferred) else change[1].texture
        try:
            check_name(texture)
            self._visited.add(texture)
            present = self._present(texture)
            if isinstance(change, Deferred):
                self._add_deferred(change, present)
            elif self._add(Change(*change), present, is_recipe=False):
                self.memory.remember_by_hand(texture)
        except VsrtxError as error:
            self.problems.append(error.as_problem(texture=texture))

    def finish(self, prune: bool) -> None:
        for texture in self._old.textures.keys() - self._visited if prune else ():
            if not self.memory.came_by_hand(texture):  # no recipe could make it again
                self._withdraw(texture)
        if self._check:
            self._check_the_rest(self._check)
        if not (self._new.textures or self._files.has_assets or has_errors(self.problems)):
            message = "holds no maps or rules, as nothing differs from what is loaded. Edit a texture first."
            self.problems.append(Problem("warning", "empty-pack", str(self._files.path), message))
        contents = self._rules.contents(self._new, self._settle_modinfo())
        for name, data in (contents | {RECORDS_FILE: self._new.as_bytes()}).items():
            self._updates.put(name, data, self._files.read(name))

    def _add_deferred(self, deferred: Deferred, present: dict[MapKind, bytes]) -> None:
        texture = deferred.texture
        earlier = (file for kind in MAP_KINDS for file in self._below.versions(location_of(texture, kind)))
        inputs = [self._surroundings, deferred.inputs, *(f"{file.rank} {digest(file.read())}" for file in earlier)]

        def stamp(held: dict[MapKind, bytes]) -> str:
            versions = [f"{kind} {digest(held[kind])}" for kind in MAP_KINDS if kind in held]
            return digest(repr([inputs, versions, self._new.textures.get(texture)]).encode(errors="replace"))

        if (problems := self.memory.recall(texture, stamp(present))) is not None:
            self.problems += self._budget.spend(problems)
        elif outcome := self._add(deferred.make(), present, is_recipe=True):
            self.memory.remember(texture, stamp(outcome[0]), outcome[1])

    def _add(
        self, change: Change, present: dict[MapKind, bytes], is_recipe: bool
    ) -> tuple[dict[MapKind, bytes], list[Problem]] | None:
        """Returns the texture's files as they will be and its lasting problems, or None after an error."""
        source, edit, texture = change.source, change.edit, change.edit.texture
        target = _target(source, edit)
        given = {name: value for name, value in edit.scalars.items() if value is not None}
        problems = [*change.problems, *target.problems[len(source.problems) :]]
        problems += read_scalars(given, texture, "your edit")[1]
        if has_errors(problems):
            self.problems += problems
            return None

        def is_familiar(kind: MapKind, version: str) -> bool:
            watched = self.memory.exported_before or self._is_from_pack(source, kind)
            return is_recipe or not watched or self.memory.knows(f"{texture} {kind}", version)

        old = self._old.textures.get(texture) or Record()
        inherited = functools.partial(self._inherited, source, present)
        maps = MapPlanner(
            self._files, source, edit, target, old, present, inherited, is_familiar, self._overwrite
        ).plan()
        placement = self._rules.place(source, edit, target, maps.repaints, pack_is_open=bool(self._itself))
        subject = self._subject(change, target, maps, placement, old)
        problems = list(self._budget.spend([*problems, *maps.problems, *texture_problems(subject)]))
        self.problems += problems
        if has_errors(problems):
            return None
        if not change.draft:
            new_m = "m" in maps.ours and "m" not in present and source.m is None
            self.problems += export_notices(subject, maps.repaints and "base" not in present, new_m)

        for kind in MAP_KINDS:
            if kind not in maps.foreign:
                self._updates.put(_name(texture, kind), maps.ours.get(kind), present.get(kind))
            for data in () if is_recipe else filter(None, (present.get(kind), maps.ours.get(kind))):
                self.memory.learn(f"{texture} {kind}", digest(data))
        self._rules.accept(texture, placement)
        self._new.textures.pop(texture, None)
        if maps.ours or placement.scalars or placement.amended:
            stale = any(problem.code == "stale-bake" for problem in problems)
            self._new.textures[texture] = self._record(change, target, maps, placement, old, stale)
        return maps.ours | maps.foreign, problems

    def _subject(
        self, change: Change, target: Material, maps: MapPlan, placement: Placement, old: Record
    ) -> CheckedTexture:
        texture, stale = target.name, change.stale_bake
        if target.n is not None and "n" not in change.edit.maps and bake_digests(target.n)[0] == old.baked_normals:
            stale = old.bake_is_stale(target.n)
        return CheckedTexture(
            target,
            {kind: self._files.shown(_name(texture, kind)) for kind in (*maps.ours, *maps.foreign)},
            placement.scalars | placement.amended,
            str(self._files.path),
            lambda: usage_of(self._assets).uses(texture),
            original=maps.original,
            owns_colour="base" in maps.ours,
            stale_bake=stale,
            draft=change.draft,
        )

    def _record(
        self, change: Change, target: Material, maps: MapPlan, placement: Placement, old: Record, stale: bool
    ) -> Record:
        if change.edit.picture != fingerprint(change.source.base):
            picture = change.edit.picture
        elif maps.repaints:
            picture = old.picture if maps.original is None else fingerprint(maps.original)
        else:
            picture = fingerprint(target.base)
        normals, height = ("", "") if target.n is None or "n" not in maps.ours else bake_digests(target.n)
        covered = [origin.info for origin in self._covered(target.name) if origin.info]
        after = {mod.id for mod in covered if mod.id and self._own_id not in mod.dependencies}
        own = placement.scalars | placement.amended
        return Record(
            picture=picture,
            size=[target.base.shape[1], target.base.shape[0]],
            holes=bool(target.base[..., 3].min() < 255),
            repaints=maps.repaints,
            draft=change.draft or (old.draft and not (change.edit.maps or change.edit.scalars)),
            baked_normals=normals,
            baked_height="" if stale else height,
            files={kind: digest(maps.ours[kind]) for kind in MAP_KINDS if kind in maps.ours},
            pattern=placement.pattern,
            scalars=placement.scalars,
            amended=placement.amended,
            inherited={name: target.scalars[name] for name in sorted(target.scalars.keys() - own.keys())},
            after=sorted(after) if covered else old.after,
            after_theme=any(mod.type is ModType.THEME for mod in covered) if covered else old.after_theme,
        )

    def _covered(self, texture: str) -> set[Origin]:
        origins = {file.origin for kind in MAP_KINDS for file in self._below.versions(location_of(texture, kind))}
        return origins | {self._below.origins[rule.rank] for rule in self._library_below.rules.matching(texture)}

    def _inherited(self, source: Material, present: dict[MapKind, bytes], kind: MapKind) -> Pixels | None:
        """The source tells, unless it may have been read from this very pack."""
        location, picture = location_of(source.name, kind), location_of(source.name, "base")
        opened = any(location in origin.members or picture in origin.members for origin in self._itself)
        if not (opened or kind in present or "base" in present or self._is_from_pack(source, kind)):
            return source.map(kind)
        if not self._below.get(location):
            return None
        earlier = self._library_below.material(source.name)
        return earlier.map(kind) if earlier.found else None

    def _is_from_pack(self, source: Material, kind: MapKind) -> bool:
        return source.sources.get(kind, "").startswith(f"{self._files.path}{os.sep}")

    def _present(self, texture: str) -> dict[MapKind, bytes]:
        return {kind: data for kind in MAP_KINDS if (data := self._files.read(_name(texture, kind))) is not None}

    def _withdraw(self, texture: str) -> None:
        """A picture that is the only copy stays, and so does anything changed by hand."""
        record = self._new.textures.pop(texture)
        for kind, data in self._present(texture).items():
            if record.files.get(kind) == digest(data) and (kind != "base" or record.repaints):
                self._updates.put(_name(texture, kind), None, data)
        self._rules.accept(texture, Placement())

    def _check_the_rest(self, check: PackCheck) -> None:
        """What we wrote and nobody has touched was checked when we wrote it."""
        pristine = {self._files.shown(name) for name in self._rules.pristine}
        self.problems += [problem for problem in check.file_problems() if problem.file not in pristine]
        for texture in check.textures():
            if texture not in self._visited:
                record = self._old.textures.get(texture)
                if not record or record.files != {kind: digest(data) for kind, data in self._present(texture).items()}:
                    self.problems += self._budget.spend(check.texture_problems(texture))

    def _settle_modinfo(self) -> str:
        """Returns the pack's mod id. A modinfo.json that someone wrote or changed is never touched."""
        present = self._files.read(MODINFO)
        if self._info and self._old.files.get(MODINFO) != digest(present or b""):
            needed = needed_info(self._new, self._info.id)
            self.problems += load_order_problems(self._info, needed, self._files.shown(MODINFO))
            return id_for(self._info.id)
        mod_id = id_for(default_id(self._new), self._below.mod_ids)
        self.memory.learn_id(mod_id)
        data = modinfo_bytes(needed_info(self._new, mod_id))
        self._new.files[MODINFO] = digest(data)
        self._updates.put(MODINFO, data, present)
        return mod_id

    def _origin(self) -> Origin:
        opened = (origin for origin in self._itself if origin.path == self._files.path and not origin.is_loose)
        return next(opened, None) or open_origin(self._files.path)

    def _is_this_pack(self, origin: Origin) -> bool:
        """A copy of it that is installed in the game counts, or each would seem to build on the other."""
        same_id = origin.info is not None and (origin.info.id == self._own_id or self.memory.had_id(origin.info.id))
        return origin.path == self._files.path or (same_id and not any(map(_draws, origin.members)))

    def _digest_of_rules(self, assets: Assets) -> str:
        ours = {self._files.shown(name) for name in self._rules.pristine}
        versions = [(file.rank, digest(file.read())) for file in material_files(assets) if file.path not in ours]
        return digest(repr([VERSION, versions, [origin.info for origin in self._below.origins]]).encode())


def _name(texture: str, kind: MapKind) -> str:
    return path_in_pack(location_of(texture, kind))


def _draws(location: str) -> bool:
    return not location.partition(":")[2].startswith(("materials/", "textures/"))


def _target(source: Material, edit: Edit) -> Material:
    if not source.found:
        message = "has no picture that can be read, so nothing can be made for it. Load the mod that has it."
        raise VsrtxError(message, file=edit.texture, code="missing-texture")
    if edit.texture.endswith(("_n", "_m")) and edit.maps:
        message = "has a name that ends in _n or _m, so the renderer takes no maps for it. Rename the texture."
        raise VsrtxError(message, file=edit.texture, code="reserved-name")
    return edited(source, edit)


def _still_there(records: Records, files: PackFiles) -> Records:
    """A material file of ours that someone deleted took its rules with it."""
    for domain in {name.split("/")[1] for name in records.files if "/" in name and name not in files}:
        for texture, record in records.textures.items():
            if texture.startswith(f"{domain}:"):
                record.scalars = {}
    return records
