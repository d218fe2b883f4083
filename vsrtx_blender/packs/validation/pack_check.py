"""Checks a pack's files, loaded after whatever else is open."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, reduce
from pathlib import Path

import numpy as np

from ...contract.library import Library
from ...contract.maps import COMPANIONS, MAP_KINDS, MapKind, map_location, map_pixels
from ...contract.material import Material
from ...contract.rules import Rule, material_files, read_rules
from ...contract.scalars import Scalars, merged
from ...game.formats.png import Pixels, fingerprint
from ...game.formats.textures import picture_location, texture_at
from ...game.mods.assets import AssetFile, Assets
from ...game.mods.modinfo import BUILT_IN_MODS
from ...game.mods.origins import Origin, open_origin
from ...game.usage import usage_of
from ...problems import Problem, VsrtxError, did_you_mean
from ..storage.identity import without
from ..storage.records import Record, Records, bake_digests, location_of, read_records
from ..storage.transaction import restore_interrupted
from .checked_texture import CheckedTexture
from .checks import texture_problems
from .normal_checks import labpbr_problem
from .scalar_checks import idle_overlay_scalars, mixed_emitters

_MAPS = "materials/textures/"
_MAP_ENDINGS = ("_n.png", "_m.png")
_TYPES = ("blocktypes/", "itemtypes/", "entities/", "patches/")
_UNLOADABLE = ("broken-json", "bad-modinfo", "no-assets")  # we get round these, but the game skips the mod
_DRAWN = (*_TYPES, "shapes/")
_HINTS = 50  # finding a near name is slow among thousands


class PackCheck:
    """`below` is `opened` without the pack."""

    def __init__(self, opened: Assets, below: Assets, pack: Origin, records: Records) -> None:
        self._opened = opened
        self.below = below
        self.assets = Assets([*below.origins, pack])
        self.library = Library(self.assets)
        self.pack = pack
        self._rank = len(below.origins)
        self.records = records
        self._rules = [rule for rule in self.library.rules.all if rule.rank == self._rank]
        self._paths = {location: location.partition(":")[2] for location in sorted(pack.members)}
        self._draws = any(path.startswith(_DRAWN) for path in self._paths.values())
        self._hints_left = _HINTS

    def textures(self) -> list[str]:
        """Those that the pack has a map or a rule for, or repaints."""
        found = set()
        for location, path in self._paths.items():
            if path.startswith(_MAPS) and path.endswith(_MAP_ENDINGS):
                found.add(location.replace(_MAPS, "", 1)[: -len("_n.png")])
            elif (
                _is_picture(path) and not path.endswith(_MAP_ENDINGS) and (self.below.get(location) or not self._draws)
            ):
                found.add(texture_at(location))
        return sorted(found.union(*self._matches.values()))

    def file_problems(self) -> Iterator[Problem]:
        """All that concerns no one texture."""
        for file in material_files(self.assets):
            if file.origin is self.pack:
                yield from read_rules(file)[1]
        for rule in self._rules:
            if not self._matches[rule]:
                yield from self._idle(rule)
        for location, path in self._paths.items():
            if path.startswith(_MAPS) and path.endswith(_MAP_ENDINGS):
                continue
            if _is_picture(path) and path.endswith(_MAP_ENDINGS):
                yield self._beside_art(location)
            elif path.startswith(_MAPS) and path.endswith(".png") and not path.endswith(_MAP_ENDINGS):
                message = "is no map, since its name does not end in _n.png or _m.png. Rename or remove it."
                yield Problem("warning", "orphan-map", self._file(location).path, message)
            elif path.startswith("materials/") and (fix := _misplaced(path)):
                message = f"is not read by the renderer. {fix}"
                yield Problem("warning", "misplaced-file", self._file(location).path, message)
            elif path.startswith(_TYPES) and path.endswith(".json"):
                yield from _planned_override(self._file(location))

    def absent_domains(self) -> list[str]:
        """Those of the pictures that are not loaded, without which some checks cannot be made."""
        unmatched = (f"{rule.domain}:{rule.pattern}" for rule in self._rules if not self._matches[rule])
        absent = {*self.textures(), *unmatched} - self._pictures
        return sorted({name.partition(":")[0] for name in absent if not self._has_all_pictures(name)})

    def material(self, texture: str, problems: list[Problem]) -> Material:
        """As it resolves, adding to `problems` what is wrong with its files."""
        material = self.library.material(texture)
        problems += [problem for problem in material.problems if self._concerns_pack(problem, material)]
        if material.found:
            return material
        files = self._files_of(texture)
        if not self.assets.get(picture_location(texture)) and self._has_all_pictures(texture):
            problems += [self._orphan(texture, file) for file in files.values()]
        scalars: Scalars = reduce(merged, (rule.scalars for rule in self.library.rules.matching(texture)), {})
        return _without_picture(texture, files, scalars, self.records.textures.get(texture), problems)

    def texture_problems(self, texture: str) -> list[Problem]:
        problems: list[Problem] = []
        material, files = self.material(texture, problems), self._files_of(texture)
        record = self.records.textures.get(texture)
        rules = [rule for rule in self.library.rules.matching(texture) if rule.rank == self._rank]
        scalars: Scalars = reduce(merged, (rule.scalars for rule in rules), {})
        paths = {kind: material.sources.get(kind) or file.path for kind, file in files.items()}
        rule_file = rules[-1].file if rules else next(iter(paths.values()), "")
        subject = CheckedTexture(material, paths, scalars, rule_file, lambda: usage_of(self.drawn_in).uses(texture))
        earlier = None
        if "base" in files and material.found and self.below.get(picture_location(texture)):
            earlier = self._library_below.material(texture)
            subject.original = earlier.base if earlier.found else None
        subject.owns_colour = "base" in files and _owns_colour(subject, record, self._draws)
        if record:
            subject.draft = record.draft
            subject.holes_unseen = record.holes and not material.found
            if material.n is not None and (baked := bake_digests(material.n))[0] == record.baked_normals:
                subject.stale_bake = baked[1] != record.baked_height
            if material.found and is_out_of_date(record, subject.original, material.base):
                message = f"was made for an earlier picture of {texture}. Check that it still fits, and export again."
                problems.append(subject.problem("repainted", next(iter(files), None), message))
        elif earlier and material.dropped:
            problems += _dropped(subject, earlier)
        has_s = "n" in files and files["n"].location.removesuffix("n.png") + "s.png" in self._paths
        if has_s and not (record and "n" in record.files):  # one that we wrote has been converted
            problems.append(labpbr_problem(subject))
        if not files and any("*" not in rule.pattern for rule in rules):
            problems += idle_overlay_scalars(subject)
        if "m" in files and "emissiveNits" in material.scalars:
            problems += mixed_emitters(subject, self.library.material)
        return problems + texture_problems(subject)

    def _files_of(self, texture: str) -> dict[MapKind, AssetFile]:
        return {kind: self._file(at) for kind in MAP_KINDS if (at := location_of(texture, kind)) in self._paths}

    def _file(self, location: str) -> AssetFile:
        return AssetFile(location, self.pack, self._rank)

    def _concerns_pack(self, problem: Problem, material: Material) -> bool:
        unreadable_picture = not material.found and problem.severity == "error"
        return unreadable_picture or problem.file.startswith(f"{self.pack.path}{os.sep}")

    @cached_property
    def _library_below(self) -> Library:
        return Library(self.below)

    @cached_property
    def drawn_in(self) -> Assets:
        """Usage is worked out once for each set of assets, so a pack of maps shares what is known without it."""
        return self.assets if self._draws and self.pack.path not in self._opened.paths else self._opened

    @cached_property
    def _pictures(self) -> set[str]:
        return {texture_at(location) for location in self.assets.under("textures/") if location.endswith(".png")}

    @cached_property
    def _matches(self) -> dict[Rule, list[str]]:
        known = self._pictures if self._rules else set()
        matches = {rule: [name] if (name := f"{rule.domain}:{rule.pattern}") in known else [] for rule in self._rules}
        for rule in self._rules:
            if "*" in rule.pattern:
                start = f"{rule.domain}:{rule.pattern.partition('*')[0]}"
                matches[rule] = [name for name in known if name.startswith(start) and rule.matches(name)]
        return matches

    @cached_property
    def _complete_domains(self) -> set[str]:
        """Those whose pictures are all here, so that a name which matches none is a mistake."""
        domains = {location.partition(":")[0] for location in self.below.under("textures/")}
        if not (self.pack.info and self.pack.info.dependencies.keys() - self.below.mod_ids):
            repaints = {name for name, record in self.records.textures.items() if record.repaints}
            own = {texture_at(location) for location, path in self._paths.items() if _is_picture(path)}
            domains |= {name.partition(":")[0] for name in own - repaints if not name.endswith(("_n", "_m"))}
        return (domains - {"game"}) | (BUILT_IN_MODS if self.below.has_game else BUILT_IN_MODS - {"game"})

    def _has_all_pictures(self, texture: str) -> bool:
        record = self.records.textures.get(texture)
        if record and set(record.after) - self.below.mod_ids:
            return False
        return texture.partition(":")[0] in self._complete_domains

    def _hint(self, texture: str) -> str:
        domain, _, path = texture.partition(":")
        if domain in BUILT_IN_MODS - {"game"}:
            return f" The game's {domain} folder is the domain game."
        self._hints_left -= 1
        paths = (name.partition(":")[2] for name in sorted(self._pictures) if name.startswith(f"{domain}:"))
        return did_you_mean(path, paths, most=1) if self._hints_left >= 0 else ""

    def _idle(self, rule: Rule) -> Iterator[Problem]:
        name = f"{rule.domain}:{rule.pattern}"
        if rule.pattern.endswith(".png") or rule.pattern.startswith(("textures/", "/")) or set(rule.pattern) & {*":\\"}:
            fix = "Write the path under textures/ with forward slashes, without domain or extension."
        elif self._has_all_pictures(name):
            fix = f"Correct or remove it.{self._hint(name)}"
        else:
            return
        yield Problem("warning", "idle-rule", rule.file, f"rule {rule.pattern!r} matches no texture. {fix}")

    def _orphan(self, texture: str, file: AssetFile) -> Problem:
        message = f"has no texture at {picture_location(texture)}. Rename or remove it.{self._hint(texture)}"
        return Problem("warning", "orphan-map", file.path, message, texture)

    def _beside_art(self, location: str) -> Problem:
        texture, kind = texture_at(location)[:-2], COMPANIONS[location.endswith("_m.png")]
        file = self._file(location).path
        if texture not in self._pictures and self._has_all_pictures(texture):
            message = "ends in _n or _m, which the renderer keeps for maps. Rename it; a map goes under " + _MAPS
            return Problem("error", "reserved-name", file, message)
        place = map_location(texture, kind).partition(":")[2]
        message = f"is a map among the textures, where the game can draw it as a block's variant. Move it to {place}."
        return Problem("error", "map-beside-art", file, message, texture)


def check_of(assets: Assets, pack: Path, problems: list[Problem]) -> PackCheck:
    """Opens the pack, unless `assets` has it already, and adds to `problems` what is wrong with it as a mod."""
    pack = pack.resolve()
    restore_interrupted(pack)
    assets.refresh()
    origin = next((origin for origin in assets.origins if origin.path == pack), None) or open_origin(pack)
    problems += [replace(found, severity="error") if found.code in _UNLOADABLE else found for found in origin.problems]
    if not (origin.members or origin.info or origin.problems):
        problems.append(
            Problem("error", "no-assets", str(pack), "is empty. Name the folder or zip that holds the pack.")
        )
    try:
        records = read_records(origin) if origin.members else Records()
    except VsrtxError as error:
        records = Records()
        problems.append(error.as_problem("warning"))
    return PackCheck(assets, without(assets, pack), origin, records)


def is_out_of_date(record: Record, original: Pixels | None, base: Pixels) -> bool:
    """`original` is the picture under the pack's own, if there is one."""
    if original is None and record.repaints:
        return False
    return fingerprint(base if original is None else original) != record.picture


def _is_picture(path: str) -> bool:
    return path.startswith("textures/") and path.endswith(".png")


def _misplaced(path: str) -> str:
    """How to mend a file under materials/ that looks meant for the renderer, if it does."""
    stem, _, suffix = path.rpartition(".")
    if stem.endswith(("_n", "_m")) and suffix in ("tga", "jpg", "jpeg", "bmp", "tif", "tiff", "webp", "dds"):
        return "Save it as PNG."
    if stem.endswith(("_n", "_m")) and suffix == "png" and not path.startswith(_MAPS):
        return f"Move it under {_MAPS}, to the same path as its texture has under textures/."
    if suffix == "json5" or (suffix == "json" and path.count("/") > 1):
        return "A material file ends in .json and lies directly in materials/."
    return ""


def _owns_colour(subject: CheckedTexture, record: Record | None, is_content: bool) -> bool:
    """A mod's own art is its painter's business until someone gives it maps by hand, or changes it."""
    if subject.original is not None:
        return not np.array_equal(subject.original, subject.material.base)
    if record:
        return not record.repaints and ("base" in record.files or fingerprint(subject.material.base) != record.picture)
    return not is_content or len(subject.files) > 1 or "metalness" in subject.scalars


def _without_picture(
    texture: str, files: dict[MapKind, AssetFile], scalars: Scalars, record: Record | None, problems: list[Problem]
) -> Material:
    """The maps over a plain stand-in, so that what can be checked without the picture still is."""
    maps: dict[MapKind, Pixels] = {}
    size = record.size if record else None
    for kind in filter(files.__contains__, COMPANIONS):
        try:
            pixels = map_pixels(files[kind].png(), kind)
        except VsrtxError as error:
            problems.append(error.as_problem(texture=texture))
            continue
        height, width = pixels.shape[:2]
        size = size or [width, height]
        if size == [width, height]:
            maps[kind] = pixels
        else:
            message = f"is {width} x {height} but its {'texture' if record else '_n'} is {size[0]} x {size[1]}. "
            problems.append(Problem("error", "map-size", files[kind].path, message + "Make them alike.", texture))
    base = np.full_like(next(iter(maps.values()), np.empty((1, 1, 4), np.uint8)), 255)
    return Material(texture, base, maps.get("n"), maps.get("m"), merged(record.inherited if record else {}, scalars))


def _dropped(subject: CheckedTexture, earlier: Material) -> Iterator[Problem]:
    now = subject.material
    lost = [f"_{kind} map" for kind in COMPANIONS if earlier.map(kind) is not None and now.map(kind) is None]
    lost += sorted(merged(earlier.scalars, now.scalars).keys() - now.scalars.keys())
    if lost:
        message = f"repaints the texture, so the {', '.join(lost)} from earlier mods no longer apply. Ship them too."
        yield subject.problem("repaint-drops-material", "base", message)


def _planned_override(file: AssetFile) -> Iterator[Problem]:
    try:
        if b"vsrtxmaterial" in file.read().lower():
            message = "sets vsrtxMaterial, which the renderer does not read yet. Use a material file for now."
            yield Problem("warning", "planned-override", file.path, message)
    except VsrtxError as error:
        yield replace(error.as_problem(), severity="warning")
