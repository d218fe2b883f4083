"""The accepted work in a project, and what the nearest of it suggests for another texture."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ...contract.material import Material
from ...game.formats.png import Pixels
from ..texels.picture import Mask, Picture
from .features import ColourPatch, Features
from .substances import Substance, substance_of, words_in
from .vocabulary import METALS

_NEAREST = 6
_FOLDER_WEIGHT = 0.6  # of a word in the name
_FINISH_WEIGHT = 1.4
_COLOUR_SPREAD = 45.0  # bytes
_OWN_VOTE = 0.1  # what the name alone counts for, where a twin counts 1
_FEWEST = 0.05  # votes, to say anything


@dataclass(frozen=True)
class _Area:
    colour: tuple[int, int, int]
    share: float
    roughness: float
    metal: bool


@dataclass(frozen=True, eq=False)
class _Example:
    texture: str
    areas: tuple[_Area, ...]  # one for each colour group; none without an _m
    tilt: float | None  # see `mean_tilt`
    finish: str  # that its recipe gives the whole picture
    plain: bool
    named: str  # the finish that its name suggests


@dataclass(frozen=True)
class Advice:
    nearest: str
    weight: float  # up to 1, for a twin
    finish: str  # empty to keep the one that the name suggests
    metal: bool
    roughness: float | None  # None where the finish says it
    metal_patches: list[ColourPatch]
    metal_roughness: float | None
    tilt: float | None


def mean_tilt(n: Pixels, visible: Mask) -> float:
    """The mean sine of the normals' angle."""
    x, y = (n[..., channel][visible] - 128.0 for channel in (0, 1))
    return float(np.sqrt(x * x + y * y).mean()) / 127


class Examples:
    def __init__(self) -> None:
        self._examples: list[_Example] = []
        self._place: dict[str, int] = {}
        self._having: dict[str, dict[int, float]] = defaultdict(dict)  # word -> place -> weight
        self._words: list[dict[str, float]] = []
        self._colours: list[tuple[int, int, int]] = []
        self._index: _Index | None = None

    def __contains__(self, texture: object) -> bool:
        return texture in self._place

    def __len__(self) -> int:
        return len(self._place)

    def add(self, material: Material, finish: str = "", plain: bool = False) -> None:
        """`material` has its finished maps, and `plain` is whether its finish gives its roughness.

        A texture that is added again replaces its earlier self.
        """
        picture, substance = Picture(material.base), substance_of(material.name)
        patches, areas = Features(picture).patches, []
        for patch, texels in [] if material.m is None else [(one, material.m[one.mask]) for one in patches]:
            metal = texels[:, 1] >= 128
            is_metal = 2 * np.count_nonzero(metal) > len(metal)
            roughness = np.sort(texels[metal == is_metal, 0])
            areas.append(_Area(patch.colour, patch.share, int(roughness[len(roughness) // 2]) / 255, bool(is_metal)))
        self.discard(material.name)
        self._place[material.name] = place = len(self._examples)
        tilt = None if material.n is None else mean_tilt(material.n, picture.visible)
        self._examples.append(_Example(material.name, tuple(areas), tilt, finish, plain, substance.finish))
        self._words.append(_weighted_words(material.name, substance))
        self._colours.append(patches[0].colour)
        for word, weight in self._words[place].items():
            self._having[word][place] = weight
        self._index = None

    def discard(self, texture: str) -> None:
        if (place := self._place.pop(texture, None)) is not None:
            for word in self._words[place]:
                del self._having[word][place]
            self._words[place], self._index = {}, None

    def advice(self, texture: str, substance: Substance, finish: str, patches: list[ColourPatch]) -> Advice | None:
        """`finish` is what it would get without any."""
        nearest = self._nearest(texture, substance, patches[0])
        votes = [(weight, one, _match(one, patches[0])) for weight, one in nearest if one.areas]
        if sum(weight for weight, _ in nearest) < _FEWEST:
            return None
        own = _OWN_VOTE * substance.certainty
        metal = sum(w if area.metal else -w for w, _, area in votes) + (own if finish in METALS else -own) > 0
        agreeing = [(w, one, area) for w, one, area in votes if area.metal == metal]
        # A finish carries over by name only between things that are named alike.
        named = next((one for _, one, _ in agreeing[:1] if one.finish and one.named == substance.finish), None)
        outvoted = sum(w for w, _, _ in agreeing) > own or metal != (finish in METALS)
        roughness = _median([(w, area.roughness) for w, _, area in agreeing]) if outvoted else None
        fittings = [patch for patch in patches[1:] if patch.is_coherent and _is_metal(patch, nearest)]
        metals = [(w, area.roughness) for w, one in nearest for area in one.areas if area.metal]
        return Advice(
            nearest[0][1].texture,
            nearest[0][0],
            named.finish if named else "",
            metal,
            roughness if not named else None if named.plain else round(agreeing[0][2].roughness, 2),
            fittings,
            _median(metals),
            _median([(w, one.tilt) for w, one in nearest if one.tilt is not None], 3),
        )

    def _nearest(self, texture: str, substance: Substance, ground: ColourPatch) -> list[tuple[float, _Example]]:
        if not self._place:
            return []
        self._index = index = self._index or _Index(self._having, self._words, self._colours)
        shared, length = np.zeros(len(self._examples)), 0.0
        for word, weight in _weighted_words(texture, substance).items():
            if word in index.columns:
                places, weights, rarity = index.columns[word]
                shared[places] += weights * (weight * rarity)
                length += (weight * rarity) ** 2
            else:
                length += weight**2
        apart = ((index.colours - ground.colour) ** 2).sum(axis=1) / _COLOUR_SPREAD**2
        # Rounded, so that the last bit of a sum chooses no neighbour.
        weights = np.round((shared / (index.lengths * math.sqrt(length))) ** 2 * (0.3 + 0.7 / (1 + apart)), 6)
        if texture in self._place:
            weights[self._place[texture]] = 0
        least = max(float(np.partition(weights, -min(_NEAREST, len(weights)))[-min(_NEAREST, len(weights))]), 1e-6)
        found = [(float(weights[place]), self._examples[place]) for place in np.flatnonzero(weights >= least)]
        return sorted(found, key=lambda pair: (-pair[0], pair[1].texture))[:_NEAREST]


class _Index:
    """Words weighted by their rarity, as arrays."""

    def __init__(
        self, having: dict[str, dict[int, float]], words: list[dict[str, float]], colours: list[tuple[int, int, int]]
    ) -> None:
        count = sum(map(bool, words))
        self.colours = np.array(colours)
        self.columns = {}
        squares = np.zeros(len(words))
        for word, places in having.items():
            if places:
                rarity = 0.5 + math.log(count / len(places)) / 2
                rows, weights = np.array(list(places)), np.array(list(places.values())) * rarity
                self.columns[word] = (rows, weights, rarity)
                squares[rows] += weights**2
        self.lengths = np.sqrt(np.maximum(squares, 1e-9))


def _weighted_words(texture: str, substance: Substance) -> dict[str, float]:
    words = dict.fromkeys(sorted(substance.words), _FOLDER_WEIGHT)
    words |= dict.fromkeys(words_in(texture.rpartition("/")[2]), 1.0)
    return words | {f"finish {substance.finish}": _FINISH_WEIGHT}


def _distance(area: _Area, patch: ColourPatch) -> float:
    return sum((one - two) ** 2 for one, two in zip(area.colour, patch.colour, strict=True)) / _COLOUR_SPREAD**2


def _match(example: _Example, patch: ColourPatch) -> _Area:
    """Its area that is most like this one in colour and size."""
    return min(example.areas, key=lambda area: min(_distance(area, patch), 1) + abs(area.share - patch.share) * 1.5)


def _is_metal(patch: ColourPatch, nearest: list[tuple[float, _Example]]) -> bool:
    areas = ((weight, _match(one, patch)) for weight, one in nearest if one.areas)
    return sum((w if area.metal else -w) / (1 + 4 * _distance(area, patch)) for w, area in areas) > _OWN_VOTE


def _median(votes: list[tuple[float, float]], digits: int = 2) -> float | None:
    """Weighted."""
    left = sum(weight for weight, _ in votes) / 2
    for weight, value in sorted(votes, key=lambda vote: vote[1]):
        if (left := left - weight) <= 0:
            return round(value, digits)
    return None
