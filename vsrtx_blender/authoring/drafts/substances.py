"""What a texture is made of, by the words of its path and of the types that draw it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ...contract.fallback import in_metal_family
from .vocabulary import (
    FALSE_FRIENDS,
    GROWN,
    MEANINGS,
    METAL_COLOURS,
    METALS,
    REALMS,
    WOODS,
    WORDS,
    Meaning,
    Rank,
    Relief,
)

_LONGEST_WORD = max(map(len, WORDS))
_SHORTEST_FRAGMENT = 5  # letters of a known word that begins or ends an unknown one; "marigold" is no gold
_DYED = ("cloth", "fur")  # finishes
_POLISHED = {"wood": "varnished-wood", "gem": "gem", "clay": "glaze"} | {metal: metal for metal in METALS}


@dataclass(frozen=True)
class Substance:
    finish: str = ""  # empty where nothing is known
    relief: Relief = "rough"
    certainty: float = 0.3
    reason: str = "nothing says what it is"
    words: frozenset[str] = frozenset()  # all that its path has
    others: tuple[str, ...] = ()  # finishes that were named too, likeliest first


@lru_cache(maxsize=8192)
def words_in(name: str) -> tuple[str, ...]:
    """Whole words in the singular. Run-together ones are parted, as "wornsteelplate" is."""
    return tuple(word for letters in re.findall("[a-z]+", name) for word in _parted(letters))


def substance_of(texture: str, hints: Sequence[str] = ()) -> Substance:
    """`hints` are words from its types, best first. They decide where the path does not."""
    *folders, name = map(words_in, texture.partition(":")[2].split("/"))
    words = frozenset(word for part in (name, *folders) for word in part)
    metal_folder = in_metal_family(texture)
    # A realm is a folder's last word: "flowerpot" and "fruitpress" are none.
    for word in () if metal_folder else (part[-1] for part in folders if part and part[-1] in REALMS):
        return Substance(REALMS[word].finish, REALMS[word].relief, 0.8, f'it is in "{word}"', words)
    named = [pair for part in (name, *reversed(folders)) for pair in _meanings(part)]
    if not metal_folder and any(one.finish in _DYED for part in folders for _, one in _meanings(part)):
        named = [pair for pair in named if pair[0] not in METAL_COLOURS]
    hinted = [(word, MEANINGS[word]) for word in hints if word in MEANINGS]
    decisive = [pair for pair in named if pair[1].rank > Rank.OBJECT]
    ranked = (
        sorted(decisive, key=lambda pair: -pair[1].rank) + hinted + [pair for pair in named if pair not in decisive]
    )
    ranked = [pair for pair in ranked if pair[1].finish]
    if not ranked:
        return Substance(relief=named[0][1].relief if named else "rough", words=words)
    word, meaning = ranked[0]
    finishes = list(dict.fromkeys(one.finish for _, one in ranked))
    finish, reason = meaning.finish, f'its {"name" if decisive or not hinted else "block"} says "{word}"'
    if word == "polished":
        finish = next((_POLISHED[one] for one in finishes if one in _POLISHED), finish)
    elif (word == "log" and words & {"top", "end"}) or (word == "shingle" and finishes[1:2] == ["wood"]):
        finish = "wood"
    elif meaning.relief == "masonry" or word == "nugget":
        finish = next((one for one in finishes if one in METALS), finish)
    certainty = 0.85 if decisive else 0.7 if hinted else 0.5
    if decisive and hinted:
        certainty += 0.1 if (hinted[0][1].finish in METALS) == (finish in METALS) else -0.15
    others = tuple(one for one in finishes if one != finish)
    # What it is made into shapes it: clay tiles have joints, and a stone door has panels.
    shapes = [one.relief for _, one in named if one.rank == Rank.OBJECT and one.relief in ("built", "masonry")]
    relief = shapes[0] if shapes and meaning.relief in ("rough", "built") else meaning.relief
    if relief == "masonry" and finish in WOODS:  # a wooden path or roof has no mortar
        relief = "built"
    return Substance(finish, relief, certainty, reason, words, others)


def commonest(words: Sequence[str]) -> list[str]:
    return [word for word, _ in Counter(words).most_common() if word]


def _meanings(words: tuple[str, ...]) -> list[tuple[str, Meaning]]:
    """Last word first, as it is the head of a name: ironwood is wood, and a flower pot is no flower."""
    found: list[tuple[str, Meaning]] = []
    for word in reversed(words):
        meaning = MEANINGS.get(word)
        if meaning and not (meaning.finish in GROWN and any(one.rank == Rank.OBJECT for _, one in found)):
            found.append((word, meaning))
    return found


def _known(letters: str) -> str:
    """Its singular, if that is a word we know."""
    forms = (letters, letters.removesuffix("s"), letters.removesuffix("es"), letters.removesuffix("ies") + "y")
    return next((form for form in forms[: 3 + letters.endswith("ies")] if form in WORDS), "")


@lru_cache(maxsize=8192)
def _parted(letters: str) -> tuple[str, ...]:
    if letters in FALSE_FRIENDS or len(letters) > 4 * _LONGEST_WORD:
        return (letters,)
    ways: dict[int, tuple[str, ...]] = {len(letters): ()}  # the fewest known words from each place to the end
    for start in range(len(letters) - 3, -1, -1):
        ends = (end for end in ways if end - start <= _LONGEST_WORD + 2)
        options = [(word, *ways[end]) for end in ends if (word := _known(letters[start:end]))]
        if options:
            ways[start] = min(options, key=len)
    if 0 in ways:
        return ways[0]
    start = min(ways)
    if start >= 3 and len("".join(ways[start])) >= _SHORTEST_FRAGMENT:
        return (letters[:start], *ways[start])
    for end in range(min(len(letters) - 4, _LONGEST_WORD), _SHORTEST_FRAGMENT - 1, -1):
        if letters[:end] in MEANINGS:
            return (letters[:end], letters[end:])
    return (letters,)
