"""Decides what a pack must hold for one texture, and what becomes of what it holds now."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...authoring.recipes.evaluation import Evaluation
from ...contract.maps import COMPANIONS, MAP_KINDS, MapKind
from ...contract.material import Material
from ...contract.scalars import EMITTER_COLOURS, FIELDS, Scalars
from ...game.formats import png
from ...game.formats.png import Pixels
from ...problems import Problem
from ..storage.files import PackFiles
from ..storage.records import ORIGINALS, Record, location_of, path_in_pack
from ..storage.versions import decoded, matches_record, version_of
from .ownership import Claim, FileAction, Held, action_for
from .rules import material_file_bytes
from .work import Work


@dataclass
class TexturePlan:
    texture: str
    maps: dict[MapKind, Pixels] = field(default_factory=dict)  # all that the pack will hold and that can be read
    scalars: Scalars = field(default_factory=dict)  # all that our rules will say
    by: dict[str, str] = field(default_factory=dict)  # the writer of each of those that has a record
    made: dict[str, str] = field(default_factory=dict)  # the version of each that this work answers for
    files: dict[str, bytes | None] = field(default_factory=dict)  # to write, or to remove
    kept: dict[str, bytes] = field(default_factory=dict)  # what is replaced and cannot be made again
    left: list[str] = field(default_factory=list)  # other writers' maps and fields, which stay and apply
    conflicts: list[str] = field(default_factory=list)
    is_passed_over: bool = False
    problems: list[Problem] = field(default_factory=list)


def file_name(texture: str, kind: MapKind) -> str:
    return path_in_pack(location_of(texture, kind))


@dataclass
class Wanted:
    """What a result puts in a pack."""

    values: dict[Any, Any] = field(default_factory=dict)  # by map kind or field
    along: set[str] = field(default_factory=set)  # those of them that only come along with a repaint
    as_loaded: dict[Any, Pixels] = field(default_factory=dict)  # needed only in place of someone else's
    problems: list[Problem] = field(default_factory=list)
    is_built_already: bool = False


def wanted_by(result: Evaluation, own_ids: Collection[str]) -> Wanted:
    source, edit = result.source, result.edit
    recipe = result.recipes[-1] if result.recipes else None
    file = (recipe and recipe.file) or source.name
    is_result = recipe and recipe.results.get(source.name) == edit.picture != recipe.pictures.get(source.name)
    if is_result and "base" not in result.layers.borrowed:
        message = f"{source.name} is already this recipe's result, so its maps are kept and no step was run. "
        problem = Problem("warning", "already-built", file, message + "Load the original picture.", source.name)
        return Wanted({**_maps_of(source), **source.scalars}, problems=[problem], is_built_already=True)
    values: dict[Any, Any] = {**edit.maps, **{name: value for name, value in edit.scalars.items() if value is not None}}
    theirs = [name for name, mod in result.unchanged.items() if mod not in own_ids]
    if "base" in values and "base" not in theirs:
        everything = {**_maps_of(result.material), **result.material.scalars}
        return Wanted(everything, everything.keys() - (values.keys() - theirs))
    made = {kind: pixels for kind, pixels in result.layers.maps.items() if kind not in theirs}
    as_loaded = {
        kind: pixels for kind, pixels in made.items() if np.array_equal(pixels, _maps_of(source).get(kind, ()))
    }
    wanted = Wanted({k: value for k, value in values.items() if k not in (*theirs, *as_loaded)}, as_loaded=as_loaded)
    if differing := [name for name in theirs if name in values]:
        message = f"holds a copy of {result.unchanged[differing[0]]}'s {listed(differing)} for {source.name}, which is "
        message += "not what is loaded now. The copy does not ship, so the game will differ. Load that mod as it was."
        wanted.problems.append(Problem("warning", "copied-maps-differ", file, message, source.name))
    return wanted


def borrowed_problems(result: Evaluation, plan: TexturePlan, own_ids: Collection[str]) -> list[Problem]:
    copied = {kind: mod for kind, (mod, _) in result.layers.borrowed.items()}
    copied = {kind: mod for kind, mod in result.source.mods.items() if kind not in result.layers.maps} | copied
    mods = sorted({copied[kind] for kind in COMPANIONS if kind in plan.made and kind in copied}.difference(own_ids))
    message = (
        f"ships maps for {plan.texture} that began as those of {' and '.join(mods)}. Check that its licence allows it."
    )
    file = result.recipes[-1].file if result.recipes else ""
    return [Problem("warning", "other-mods-pixels", file or plan.texture, message, plan.texture)] if mods else []


@dataclass
class TexturePlanner:
    files: PackFiles
    work: Work
    texture: str
    old: Record
    claim: Claim  # all but what differs from map to map
    wanted: Wanted
    seen: Collection[str]  # the versions that the work started from
    holds_art: bool

    def plan(self) -> TexturePlan:
        plan = TexturePlan(self.texture)
        for kind in MAP_KINDS:
            self._plan_map(plan, kind)
        held = self.old.scalars | self.old.amended
        for name in FIELDS:
            if name in self.wanted.values or name in held:
                self._plan_field(plan, name, held)
        return plan

    def _action(self, plan: TexturePlan, name: str, held: Held | None, new: Any) -> FileAction:
        gives_way = name in self.wanted.along and held is not None and not held.is_ours
        version = None if new is None or gives_way else version_of(name, new)
        is_seen = held is not None and held.version in self.seen
        action = action_for(held, self.claim._replace(version=version, seen=is_seen))
        plan.is_passed_over |= action is FileAction.PASS_OVER
        if action is FileAction.CONFLICT:
            plan.conflicts.append(name)
        elif action is not FileAction.LEAVE and version:
            plan.by[name], plan.made[name] = self.work.writer, version
        elif action is FileAction.LEAVE and held:
            plan.by |= {} if held.writer is None else {name: held.writer}
            plan.left += [name] if version is None and not is_seen and not held.is_mods_own else []
        return action

    def _held(self, name: str, version: str, is_recorded: bool, is_mods_own: bool = False) -> Held:
        writer = self.old.by.get(name, "") if is_recorded else None
        is_ours = writer is not None and self.work.wrote(self.texture, writer, version)
        return Held(version, writer, is_ours, is_recorded and self.old.draft, is_mods_own)

    def _plan_map(self, plan: TexturePlan, kind: MapKind) -> None:
        new = self.wanted.values.get(kind)
        name = file_name(self.texture, kind)
        data, original = self.files.read(name), self.files.read(f"{ORIGINALS}/{name}") if self.holds_art else None
        pixels, held = None if data is None else decoded(data, kind), None
        if data is not None:
            is_recorded = matches_record(self.old, kind, data, pixels)
            is_only_copy = kind == "base" and not self.old.repaints and original is None
            is_mods_own = self.holds_art and (is_only_copy or not is_recorded)
            version = "" if pixels is None else png.fingerprint(pixels)
            held = self._held(kind, version, is_recorded and not is_mods_own, is_mods_own)
            held = None if is_recorded and pixels is None else held
        if kind in self.wanted.along and original is not None and held and held.is_ours:
            new = None  # the mod's own map goes back to where it was
        elif new is None and held and not held.is_ours:
            new = self.wanted.as_loaded.get(kind)
        is_beside_art = held is not None and held.is_mods_own and new is None
        action = FileAction.LEAVE if is_beside_art else self._action(plan, kind, held, new)
        if action in (FileAction.CHANGE, FileAction.KEEP_AND_CHANGE):
            if held and held.is_mods_own and data is not None:
                plan.files[f"{ORIGINALS}/{name}"] = data
                plan.kept |= {name: original} if original is not None else {}
            elif action is FileAction.KEEP_AND_CHANGE and data is not None:
                plan.kept[name] = data
            restored = new is None and original is not None
            plan.files[name] = original if new is None else png.encode(new)
            plan.files |= {f"{ORIGINALS}/{name}": None} if restored else {}
            pixels = decoded(original, kind) if original and restored else new
        elif data is not None and pixels is None and action is FileAction.LEAVE:
            message = "is a damaged or cut-off PNG. Save it again, or delete it."
            plan.problems.append(Problem("error", "unreadable-png", self.files.shown(name), message, self.texture))
        if pixels is not None:
            plan.maps[kind] = pixels

    def _plan_field(self, plan: TexturePlan, name: str, old: Scalars) -> None:
        """The two emitter colours share one place, so either replaces the other."""
        wanted = self.wanted.values
        slot = EMITTER_COLOURS if name in EMITTER_COLOURS else (name,)
        if name not in wanted and any(other in wanted for other in slot):
            return
        before = next((other for other in slot if other in old), "")
        held = self._held(before, version_of(before, old[before]), True) if before else None
        action = self._action(plan, name, held, wanted.get(name))
        if action is FileAction.KEEP_AND_CHANGE:
            plan.kept[f"{self.texture.rpartition('/')[2].rpartition(':')[2]}.json"] = kept_rule(self.texture, old)
        if action is FileAction.LEAVE and before:
            plan.scalars[before] = old[before]
            plan.by |= {before: plan.by.pop(name)} if name in plan.by else {}
        elif name in wanted:
            plan.scalars[name] = wanted[name]


def kept_rule(texture: str, scalars: Scalars) -> bytes:
    return material_file_bytes({texture.partition(":")[2]: scalars})


def _maps_of(material: Material) -> dict[Any, Pixels]:
    return {kind: pixels for kind in MAP_KINDS if (pixels := material.map(kind)) is not None}


def listed(names: Collection[str]) -> str:
    return ", ".join("picture" if name == "base" else f"_{name} map" if name in COMPANIONS else name for name in names)
