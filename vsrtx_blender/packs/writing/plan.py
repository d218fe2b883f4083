"""Works out, a texture at a time, what a pack must become."""

import json
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from ... import VERSION
from ...authoring.project.kept import kept_path
from ...authoring.recipes.evaluation import Evaluation
from ...authoring.recipes.pixel_steps import OWN_WORK
from ...contract.library import Library
from ...contract.maps import COMPANIONS, MAP_KINDS
from ...contract.material import Material
from ...contract.rules import material_files
from ...contract.scalars import merged
from ...files import digest
from ...game.formats.png import fingerprint
from ...game.mods.acceptance import reserved_in
from ...game.mods.assets import Assets
from ...game.mods.discovery import ModSettings
from ...game.mods.modinfo import BUILT_IN_MODS, MODINFO, id_for, read_modinfo
from ...game.mods.origins import Origin
from ...game.survey import finding_users
from ...game.usage import usage_of
from ...long_work import LongWork, Progress
from ...problems import Problem, VsrtxError, has_errors
from ..sources import Sources, holds_art
from ..storage.files import PackFiles, Updates
from ..storage.identity import (
    default_id,
    file_name_problems,
    load_order_problems,
    modinfo_bytes,
    needed_info,
    unusual_mods,
    without,
)
from ..storage.records import (
    RECIPES,
    RECORDS_FILE,
    Record,
    Records,
    bake_digests,
    check_name,
    check_paths,
    location_of,
    plain_text,
    records_or_none,
    text_digest,
)
from ..storage.versions import version_of
from ..validation.checked_texture import CheckedTexture, TexelBudget
from ..validation.checks import texture_problems
from ..validation.pack_check import PackCheck
from ..validation.scalar_checks import export_notices
from .build_cache import BuildCache, pack_version, source_versions
from .ownership import Claim
from .planned_load_checks import loading_problems
from .rules import PackRules, Placement
from .texture_plan import TexturePlan, TexturePlanner, Wanted, borrowed_problems, file_name, listed, wanted_by
from .work import Work


@dataclass(frozen=True)
class PackOptions:
    name: str = ""
    mod_id: str = ""  # empty for the one that the pack has, else one from its name
    version: str = ""
    overwrite: bool | Collection[str] = False  # replace what others wrote: everywhere, or for these textures
    keep_going: bool = False  # an error leaves out only the texture at fault
    dry_run: bool = False  # only tell what would change
    game: ModSettings | None = None  # for a pack that is written where the game loads it; None detects the game

    def overwrites(self, texture: str) -> bool:
        return self.overwrite if isinstance(self.overwrite, bool) else texture in self.overwrite


class PackPlan:
    """A texture with an error stays as the pack has it."""

    def __init__(
        self,
        assets: Assets,
        drawn_in: Assets,
        work: Work,
        files: PackFiles,
        records: Records,
        updates: Updates,
        options: PackOptions,
    ) -> None:
        self.problems: list[Problem] = []
        self.kept: list[dict[str, bytes]] = []
        self.made: dict[str, dict[str, str]] = {}  # by texture: the version of each map and field that was accepted
        self.home: Path = work.home or files.path.parent
        self._work, self._files, self._updates, self._options = work, files, updates, options
        self._assets, self._drawn_in = assets, drawn_in
        self._old = work.recognised(_still_there(records, files), files.path)
        self._new = Records(options.name or self._old.name, {}, dict(self._old.textures))
        self._budget = TexelBudget()
        self._cache = BuildCache(files.path)
        self._to_remember: dict[str, tuple[str, list[Problem]]] = {}

        info = files.read(MODINFO)
        self._info = None if info is None else read_modinfo(info, files.shown(MODINFO))
        self._info_is_ours = info is None or self._old.files.get(MODINFO) == text_digest(info)
        self.mod_id = (self._info_is_ours and options.mod_id.lower()) or (self._info.id if self._info else "")
        self._own_id = self.mod_id or (options.name and id_for(options.name))
        self._own_ids = {self._own_id, self._info.id if self._info else "", files.path.name, OWN_WORK} - {""}
        self._origin = self._opened_pack() if files.has_assets else None
        self._holds_art = bool(self._origin and holds_art(self._origin, self._old))
        if self._origin and self._holds_art and self._origin not in assets.origins:
            assets = Assets([*assets.origins, self._origin])
        self._sources = Sources(assets, files.path, self._own_id)
        self._below = without(self._sources.assets, files.path)
        self._check = self._origin and PackCheck(drawn_in, self._below, self._origin, self._old)
        library = self._check.library if self._check else Library(self._below)
        self._rules = PackRules(library, len(self._below.origins), files, self._old)

    def make(self) -> LongWork[None]:
        yield None
        textures = list(self._work.textures(self._sources, self.mod_id, self.problems))
        yield None
        for done, texture in enumerate(textures):
            yield Progress("Building", done, len(textures))
            try:
                yield from self._add(texture)
            except VsrtxError as error:
                self.problems.append(error.as_problem(texture=texture))
        yield None
        rest = sorted({*self._old.textures, *(self._check.textures() if self._check else ())}.difference(textures))
        yield from self._leave_or_withdraw(rest)
        yield None
        if self._check:
            pristine = {self._files.shown(name) for name in self._rules.pristine}
            self.problems += [problem for problem in self._check.file_problems() if problem.file not in pristine]
        if not (self._new.textures or self._files.has_assets or has_errors(self.problems)):
            message = "holds no maps or rules, as nothing differs from what is loaded. Edit a texture first."
            self.problems.append(Problem("warning", "empty-pack", str(self._files.path), message))
        yield None
        modinfo = self._settle_modinfo()
        rules = self._rules.contents(self._new, id_for(self.mod_id))
        for name, data in (rules | {RECORDS_FILE: self._new.as_bytes()}).items():
            yield None
            self._put_text(name, data)
        self.problems += loading_problems(self._files, self._updates, modinfo, self._options.game)

    @property
    def drafts(self) -> int:
        return sum(record.draft for record in self._new.textures.values())

    def remember(self) -> LongWork[None]:
        """Once the pack is written."""
        if self._to_remember:
            files = PackFiles(self._files.path) if self._files.is_zip and self._updates else self._files
            with closing(files):
                files.include(self._updates)
                for done, (texture, (inputs, problems)) in enumerate(self._to_remember.items()):
                    yield Progress("Finishing", done, len(self._to_remember))
                    self._cache.remember(texture, self._stamp(texture, inputs, files), problems)
            self._cache.save()

    def _add(self, texture: str) -> LongWork[None]:
        old = self._old.textures.get(texture)
        given = self._work.inputs(texture, old)
        inputs = f"{given[0]} {[self._source_versions.get(name) for name in given[1]]}" if given else None
        if inputs and not self._options.overwrites(texture) and self._recalled(texture, inputs):
            return
        check_name(texture)
        absent = set(old.after if old else ()) - self._sources.assets.mod_ids - self._own_ids
        if absent and self._work.writer.startswith(RECIPES) and not self._options.overwrites(texture):
            self._say_absent(absent)
            return
        yield from self._finding_users()
        problems = self._write(texture, self._work.evaluate(texture, self._sources), old or Record())
        if inputs and problems is not None:
            self._to_remember[texture] = inputs, problems

    def _write(self, texture: str, result: Evaluation | None, old: Record) -> list[Problem] | None:
        """Returns the problems that last while nothing changes, or None after an error."""
        problems = [*result.problems, *_naming_problems(result)] if result else []
        if result and result.source.found:
            problems += [problem for problem in result.material.problems if problem.code == "resized"]
        wanted = wanted_by(result, self._own_ids) if result else Wanted()
        problems = [] if wanted.is_built_already else problems
        if wanted.is_built_already and self._holds_art and file_name(texture, "base") in self._files:
            self.problems += wanted.problems  # version 0.1 kept no original, so these maps cannot be made again
            return wanted.problems
        if has_errors(problems):
            self.problems += problems
            return None
        plan = self._plan(texture, result, old, wanted)
        if plan.is_passed_over or (result and self._work.is_exported(result) and (plan.kept or plan.conflicts)):
            why = (
                "a draft never replaces it" if plan.is_passed_over else "this file has not changed it since its export"
            )
            message = f"holds other work on {texture}. It stays, as {why}."
            problems = [Problem("warning", "other-work-stays", str(self._files.path), message, texture)]
            self.problems += (problems := problems + self._checked(texture))
            return problems
        if plan.conflicts:
            raise self._conflict(plan)
        check_paths(texture, (name for name, data in plan.files.items() if data))
        overwrite = self._options.overwrites(texture)
        seen = merged(result.layers.inherited if result else {}, self._work.fields_seen(texture))
        repaints = "base" in plan.maps and not (result and fingerprint(plan.maps["base"]) == result.edit.picture)
        placement = self._rules.place(texture, plan.scalars, wanted.along, seen, repaints, overwrite)
        problems += [*wanted.problems, *plan.problems]
        subject = self._subject(result, plan, placement, old, problems) if result else None
        if result and subject:
            problems += [*borrowed_problems(result, plan, self._own_ids), *self._left_problems(plan)]
            problems += [] if has_errors(problems) else texture_problems(subject)
        problems = list(self._budget.spend(problems))
        self.problems += problems
        if has_errors(problems):
            return None
        if result and subject:
            written = {kind for kind in MAP_KINDS if plan.files.get(file_name(texture, kind))}
            is_new = set() if subject.draft else written - old.files.keys()
            new_base = "base" in is_new and not self._holds_art
            new_m = "m" in is_new and result.source.m is None
            self.problems += export_notices(subject, new_base, new_m, result.layers.clipped * ("base" in written))
        self._accept(plan, placement, self._record(result, subject, plan, placement, old))
        return problems

    def _plan(self, texture: str, result: Evaluation | None, old: Record, wanted: Wanted) -> TexturePlan:
        is_draft = bool(result and result.recipes and result.recipes[-1].draft)
        is_gone = not (result and result.recipes)
        claim = Claim(self._work.writer, None, False, is_draft, is_gone, self._options.overwrites(texture))
        copies = result.layers.borrowed.items() if result else ()
        seen = {version_of(name, value) for name, (mod, value) in copies if mod in self._own_ids and value is not None}
        seen |= {version_of(name, value) for name, value in self._work.fields_seen(texture).items()}
        return TexturePlanner(self._files, self._work, texture, old, claim, wanted, seen, self._holds_art).plan()

    def _conflict(self, plan: TexturePlan) -> VsrtxError:
        kinds = [kind for kind in MAP_KINDS if kind in plan.conflicts]
        file = self._files.shown(file_name(plan.texture, kinds[0])) if kinds else str(self._files.path)
        message = f"holds someone else's {listed(plan.conflicts)} for {plan.texture}. Choose a side under Conflicts, "
        return VsrtxError(
            message + "or Overwrite (--overwrite), which keeps a copy.", file=file, code="changed-outside"
        )

    def _left_problems(self, plan: TexturePlan) -> list[Problem]:
        message = f"also holds someone else's {listed(plan.left)} for {plan.texture}, which stays and applies."
        return [Problem("warning", "unseen-file", str(self._files.path), message, plan.texture)] if plan.left else []

    def _accept(self, plan: TexturePlan, placement: Placement, record: Record | None) -> None:
        for name, data in plan.files.items():
            self._updates.put(name, data, self._files.read(name))
        self._rules.accept(plan.texture, placement)
        self._new.textures.pop(plan.texture, None)
        self._new.textures |= {plan.texture: record} if record else {}
        self.made[plan.texture] = plan.made
        if kept := {name: data for name, data in (plan.kept | placement.kept).items() if data}:
            self.kept.append(kept)
            message = f"holds what the pack had for {plan.texture}, which is now replaced or removed."
            self.problems.append(Problem("warning", "kept", str(kept_path(self.home, kept)), message, plan.texture))

    def _subject(
        self, result: Evaluation, plan: TexturePlan, placement: Placement, old: Record, problems: list[Problem]
    ) -> CheckedTexture:
        """The texture as the game will have it."""
        source, texture = result.source, plan.texture
        base = plan.maps.get("base", source.base)
        is_repainted = base is not source.base and fingerprint(base) != result.edit.picture
        maps = {kind: plan.maps.get(kind, None if is_repainted else source.map(kind)) for kind in COMPANIONS}
        for kind, pixels in maps.items():
            if pixels is not None and pixels.shape != base.shape:
                message = "is {1} x {0}".format(*pixels.shape) + " but its texture is {1} x {0}. ".format(*base.shape)
                file = self._files.shown(file_name(texture, kind))
                problems.append(Problem("error", "map-size", file, message + "Make it the texture's size.", texture))
        scalars = merged(merged({} if is_repainted else source.scalars, placement.otherwise), plan.scalars)
        n, stale = maps["n"], result.stale if "n" in plan.made and "n" not in result.unchanged else None
        if stale is None and n is not None and bake_digests(n)[0] == old.baked_normals:
            stale = old.bake_is_stale(n)
        return CheckedTexture(
            Material(texture, base, n, maps["m"], scalars, source.sources),
            {kind: self._files.shown(file_name(texture, kind)) for kind in plan.maps},
            plan.scalars,
            str(self._files.path),
            lambda: usage_of(self._drawn_in).uses(texture),
            original=source.base if is_repainted else None,
            owns_colour="base" in plan.by,
            stale_bake=stale,
            draft=bool(result.recipes and result.recipes[-1].draft),
        )

    def _record(
        self,
        result: Evaluation | None,
        subject: CheckedTexture | None,
        plan: TexturePlan,
        placement: Placement,
        old: Record,
    ) -> Record | None:
        own = placement.scalars | placement.amended
        files = {
            str(kind): plan.made.get(kind) or fingerprint(plan.maps[kind]) for kind in MAP_KINDS if kind in plan.by
        }
        if not (files or own):
            return None
        record = partial(
            replace,
            old,
            files=files,
            pattern=placement.pattern,
            scalars=placement.scalars,
            amended=placement.amended,
            unamended=placement.unamended,
            by={name: writer for name, writer in plan.by.items() if writer and (name in files or name in own)},
            repaints=old.repaints and "base" in files,
            recipes=self._work.recipe_names(plan.texture) if result else [],
        )
        if not (result and subject):
            return record()
        material, source = subject.material, result.source
        normals, height = bake_digests(plan.maps["n"]) if "n" in files else ("", "")
        origins = self._covered(plan.texture)
        covered = [origin.info for origin in origins if origin.info]
        after = {mod.id for mod in covered if mod.id and self._own_id not in mod.dependencies}
        is_loaded = self._sources.assets.get(location_of(plan.texture, "base")) is not None
        if is_loaded:
            record = partial(record, after=sorted(after), after_theme=any(one.loads_late for one in origins))
        if not plan.made:
            return record()
        made_for = result.recipes[-1].pictures.get(plan.texture) if "base" not in result.unchanged else None
        if "base" in result.edit.maps and "base" not in files:  # the repaint is the mod's own picture by now
            made_for = fingerprint(material.base)
        return record(
            picture=made_for or result.edit.picture,
            size=[material.base.shape[1], material.base.shape[0]],
            holes=bool(material.base[..., 3].min() < 255),
            repaints="base" in files and not (self._holds_art and source.mods.get("base") in self._own_ids),
            draft=subject.draft,
            baked_normals=normals,
            baked_height="" if subject.stale_bake else height,
            inherited={name: material.scalars[name] for name in sorted(material.scalars.keys() - own.keys())},
        )

    def _covered(self, texture: str) -> set[Origin]:
        below, library = self._below, self._sources.library
        origins = {file.origin for kind in MAP_KINDS for file in below.versions(location_of(texture, kind))}
        ruling = {library.assets.origins[rule.rank] for rule in library.rules.matching(texture)}
        return origins | {origin for origin in ruling if origin.path != self._files.path}

    def _leave_or_withdraw(self, textures: list[str]) -> LongWork[None]:
        """For those that the work says nothing about."""
        strays = []
        for done, texture in enumerate(textures):
            yield Progress("Checking", done, len(textures))
            old = self._old.textures.get(texture)
            if old and self._work.writer.startswith(RECIPES):
                writers = {old.by.get(name, "") for name in (*old.files, *old.scalars, *old.amended)}
                if self._work.has_dropped(texture):
                    strays += [] if all(self._work.wrote(texture, one, "") for one in writers) else [texture]
                    try:
                        check_name(texture)
                        if any(self._work.wrote(texture, writer, "") for writer in writers):
                            self._write(texture, None, old)
                            continue
                    except VsrtxError as error:
                        self.problems.append(error.as_problem(texture=texture))
                self._say_absent(set(old.after) - self._sources.assets.mod_ids)
            inputs = str(self._source_versions.get(texture))
            if not self._recalled(texture, inputs):
                yield from self._finding_users()
                self._to_remember[texture] = inputs, (problems := self._checked(texture))
                self.problems += problems
        for texture in strays:
            message = f"holds work on {texture} that no recipe makes. It stays. Take it in under Conflicts."
            self.problems.append(Problem("warning", "no-recipe", str(self._files.path), message, texture))

    def _finding_users(self) -> LongWork[None]:
        yield finding_users(self._drawn_in)
        if self._check:
            yield finding_users(self._check.drawn_in)

    def _checked(self, texture: str) -> list[Problem]:
        return list(self._budget.spend(self._check.texture_problems(texture))) if self._check else []

    def _say_absent(self, mods: Collection[str]) -> None:
        for mod in sorted(mods):
            message = f"was made with {mod}, which is not loaded, so those textures stay as they are. Load it; "
            message += "if it is gone for good, Overwrite (--overwrite)."
            self.problems.append(Problem("warning", "mod-not-loaded", str(self._files.path), message))

    def _recalled(self, texture: str, inputs: str) -> bool:
        problems = self._cache.recall(texture, self._stamp(texture, inputs, self._files))
        if problems:
            self.problems += self._budget.spend(problems)
        return problems is not None

    def _stamp(self, texture: str, inputs: str, files: PackFiles) -> str:
        record = self._new.textures.get(texture)
        parts = f"{self._surroundings} {inputs} {pack_version(files, texture)} {record and record.text}"
        return digest(parts.encode(errors="replace"))

    @cached_property
    def _source_versions(self) -> dict[str, int]:
        return source_versions(self._sources.assets)

    @cached_property
    def _surroundings(self) -> str:
        """All else that decides a texture: the rules that are not ours, and the load order."""
        ours = {self._files.shown(name) for name in self._rules.pristine}
        assets = self._check.assets if self._check else self._below
        rules = [(file.rank, digest(file.read())) for file in material_files(assets) if file.path not in ours]
        mods = [origin.info for origin in self._below.origins]
        return digest(json.dumps([VERSION, self._work.writer, rules, repr(mods), self._holds_art]).encode())

    def _put_text(self, name: str, data: bytes | None) -> None:
        present = self._files.read(name)
        if data is None or present is None or plain_text(present) != plain_text(data):
            self._updates.put(name, data, present)

    def _settle_modinfo(self) -> bytes:
        """Also fixes the pack's id. A modinfo.json that someone wrote or changed is never touched."""
        self._new.mods = unusual_mods(replace(self._new, mods=self._old.mods), self._below)
        self.problems += file_name_problems(self._new, self._below, self._files.path)
        if self._info and not self._info_is_ours:
            needed = needed_info(self._new, self._info.id)
            self.problems += load_order_problems(self._info, needed, self._files.shown(MODINFO))
            self.mod_id = id_for(self._info.id)
            return self._files.read(MODINFO) or b""
        namesakes = [origin for origin in self._below.origins if origin.info and origin.info.id == self.mod_id]
        if self.mod_id in BUILT_IN_MODS or any(not records_or_none(origin).files for origin in namesakes):
            message = f"would have the id {self.mod_id}, and displace the mod that has it. Give the pack another modid."
            raise VsrtxError(message, file=str(self._files.path), code="same-id")
        self.mod_id = self.mod_id or id_for(default_id(self._new), self._below.mod_ids)
        version = self._options.version or (self._info.version if self._info else "")
        data = modinfo_bytes(needed_info(self._new, self.mod_id, version))
        self._new.files[MODINFO] = text_digest(data)
        self._put_text(MODINFO, data)
        return data

    def _opened_pack(self) -> Origin:
        opened = (origin for origin in self._assets.origins if origin.path == self._files.path and not origin.is_loose)
        return next(opened, None) or self._files.as_origin()


def _naming_problems(result: Evaluation) -> list[Problem]:
    texture = result.source.name
    if "base" in result.edit.maps and (sequence := reserved_in(texture.partition(":")[2])):
        message = f"has {sequence} in its name, so a repaint would stop the game as it joins a world. Rename it."
        return [Problem("error", "reserved-characters", texture, message, texture)]
    message = "has a name that ends in _n or _m, so the renderer takes no maps for it. Rename the texture."
    reserved = texture.endswith(("_n", "_m")) and result.edit.maps
    return [Problem("error", "reserved-name", texture, message, texture)] if reserved else []


def _still_there(records: Records, files: PackFiles) -> Records:
    """A material file of ours that someone deleted took its rules with it."""
    for domain in {name.split("/")[1] for name in records.files if "/" in name and name not in files}:
        for texture, record in records.textures.items():
            if texture.startswith(f"{domain}:"):
                records.textures[texture] = replace(record, scalars={})
    return records
