"""Finds a plain texture's picture, maps and rules across the load order."""

import functools
from collections.abc import Callable

import numpy as np

from ..game.formats.png import Pixels
from ..game.formats.textures import picture_location
from ..game.mods.assets import AssetFile, Assets
from ..problems import Problem, VsrtxError
from .maps import COMPANIONS, MapKind, map_location, map_pixels
from .material import Material
from .rules import Rule, RuleSet, material_files, read_rules
from .scalars import Scalars, merged

_SQUARES = (np.indices((16, 16)) // 4).sum(axis=0) % 2
CHECKER: Pixels = np.array([(200, 40, 200, 255), (40, 40, 40, 255)], np.uint8)[_SQUARES]


class Library:
    """Reads the material files once, and each picture whenever it is asked for."""

    def __init__(self, assets: Assets) -> None:
        self.assets = assets
        read = [read_rules(file) for file in material_files(assets)]
        self.rules = RuleSet(rule for rules, _ in read for rule in rules)
        self.problems = [problem for _, problems in read for problem in problems]

    def material(self, texture: str) -> Material:
        pictures = self.assets.versions(picture_location(texture))
        if not pictures:
            return Material(texture, CHECKER, problems=(self._missing(texture),))
        try:
            base = pictures[-1].png().pixels
        except VsrtxError as error:
            return Material(texture, CHECKER, problems=(error.as_problem(texture=texture),))

        repainted_since = _repaint_test(pictures, base)
        repaint = f"was made for an earlier picture, which {pictures[-1].origin.name} repaints"
        sources = {"base": pictures[-1].path}
        mods = {"base": pictures[-1].origin.mod_id}
        maps: dict[MapKind, Pixels] = {}
        dropped: list[str] = []
        problems: list[Problem] = []
        for kind in COMPANIONS:
            for file in reversed(self.assets.versions(map_location(texture, kind))):
                if repainted_since(file.rank):
                    dropped.append(f"{file.path} {repaint}")
                    continue
                try:
                    maps[kind] = _read_map(file, kind, texture, base)
                    sources[kind], mods[kind] = file.path, file.origin.mod_id
                except VsrtxError as error:
                    problems.append(error.as_problem(texture=texture))
                    dropped.append(f"{file.path} {error.message}")
                break

        scalars: Scalars = {}
        applied: list[Rule] = []
        for rule in self.rules.matching(texture):
            if repainted_since(rule.rank):
                dropped.append(f"{rule} {repaint}")
                continue
            problems += [_tie(texture, earlier, rule) for earlier in applied if _conflicts(earlier, rule)]
            applied.append(rule)
            scalars = merged(scalars, rule.scalars)
            sources = merged(sources, dict.fromkeys(rule.scalars, str(rule)))
            mods = merged(mods, dict.fromkeys(rule.scalars, self.assets.origins[rule.rank].mod_id))
        found = maps.get("n"), maps.get("m"), scalars, sources
        return Material(texture, base, *found, tuple(dropped), tuple(problems), mods)

    def _missing(self, texture: str) -> Problem:
        domain, _, path = picture_location(texture).partition(":")
        searched = ", ".join(origin.name for origin in self.assets.origins)
        fix = "Load the game" if domain == "game" and not self.assets.has_game else "Load the mod that has it"
        message = f"is missing, so a checker stands in. Tried assets/{domain}/{path} in {searched}. {fix}."
        return Problem("warning", "missing-texture", picture_location(texture), message, texture)


def _repaint_test(pictures: list[AssetFile], final: Pixels) -> Callable[[int], bool]:
    """Whether the picture in force when an origin loaded differs from the final one."""
    if len(pictures) == 1:
        return lambda _: False

    @functools.cache
    def differs(place: int) -> bool:
        try:
            return place < len(pictures) - 1 and not np.array_equal(pictures[place].png().pixels, final)
        except VsrtxError:
            return True

    def place_at(rank: int) -> int:
        """Compatibility files come last whatever their rank. What loads before any picture was made for the first."""
        loaded = [(picture.rank, place) for place, picture in enumerate(pictures) if picture.rank <= rank]
        return max(loaded)[1] if loaded else 0

    return lambda rank: differs(place_at(rank))


def _read_map(file: AssetFile, kind: MapKind, texture: str, base: Pixels) -> Pixels:
    if texture.endswith(("_n", "_m")):
        message = "belongs to a texture whose own name ends in _n or _m, which the renderer does not take. Rename it."
        raise VsrtxError(message, file=file.path, code="reserved-name")
    pixels = map_pixels(file.png(), kind)
    if pixels.shape != base.shape:
        sizes = f"is {pixels.shape[1]} x {pixels.shape[0]} but its texture is {base.shape[1]} x {base.shape[0]}"
        raise VsrtxError(f"{sizes}. Make it the texture's size.", file=file.path, code="map-size")
    return pixels


def _conflicts(earlier: Rule, later: Rule) -> bool:
    tied = (earlier.specificity, earlier.rank) == (later.specificity, later.rank)
    return tied and not earlier.scalars.items() <= merged(earlier.scalars, later.scalars).items()


def _tie(texture: str, earlier: Rule, later: Rule) -> Problem:
    message = f"rule {later.pattern!r} ties with {earlier} on {texture}, and they disagree. Make one more specific."
    return Problem("warning", "tied-rules", later.file, message, texture)
