"""What the types that draw a texture say of its material."""

from collections.abc import Sequence

from ...game.mods.assets import Assets
from ...game.targets import variant_of
from ...game.types.appearance import Appearance
from ...game.usage import Use
from .substances import commonest, substance_of, words_in
from .vocabulary import MEANINGS, TYPE_WORDS, Rank

_MOST_TARGETS = 4  # a type's variants mostly agree
_SOUNDS = ("place", "break", "hit", "walk")
_WORD_OF_FINISH = {one.finish: word for word, one in reversed(MEANINGS.items()) if one.rank == Rank.SUBSTANCE}


def type_hints(assets: Assets, texture: str, uses: Sequence[Use]) -> list[str]:
    """Words, best first: the variant that it is named after, its texture code, the block, its sounds and textures."""
    own = set(words_in(texture.rpartition("/")[2]))
    targets = list(dict.fromkeys(use.target for use in uses))
    groups: list[str] = []
    materials: list[str] = []
    sounds: list[str] = []
    neighbours: list[str] = []
    for target in targets[:: max(len(targets) // _MOST_TARGETS, 1)][:_MOST_TARGETS]:
        if variant := variant_of(assets, target):
            appearance = Appearance(assets, variant)
            for group, state in variant.states:
                groups += _substances(group) if own.issuperset(words_in(state.lower()) or [""]) else []
            materials += _substances(appearance.type_fields.text("blockmaterial"))
            heard = appearance.type_fields.child("sounds")
            sounds += [word for kind in _SOUNDS for word in _substances(str(heard.value(kind)).rpartition("/")[2])]
            codes = appearance.textures
            others = {textures.alternates[0].base for textures in filter(None, map(codes.own, codes.codes))} - {texture}
            neighbours += [_WORD_OF_FINISH.get(substance_of(other).finish, "") for other in sorted(others)]
    named = [word for code in sorted({use.surface.code for use in uses}) for word in _substances(code)]
    named = [word for word in named if MEANINGS[word].rank > Rank.OBJECT]
    return [word for words in (groups, named, materials, sounds, neighbours) for word in commonest(words)]


def _substances(name: str) -> list[str]:
    words = (TYPE_WORDS.get(word, word) for word in words_in(name.lower()))
    return [word for word in words if word in MEANINGS]
