"""The board's pictures. Drawing only looks them up; those that are missing or behind are lit between redraws."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile

from ...authoring.project.family_preview import Follower
from ...authoring.texels.thumbnail import lit, thinned
from ...game.formats.png import Pixels
from ...game.survey import Survey
from ...limits import MIB
from ...problems import VsrtxError
from ...scene.recipe_store import RecipeStore
from ...scene.texture_sources import source_of
from .. import background

SEEN, NEAR, ALL = "Lighting", "Lighting ahead", "Lighting the rest"

_MOST_BYTES = 128 * MIB


@dataclass(frozen=True, eq=False)
class Card:
    version: Hashable
    painted: Pixels
    lit: Pixels
    note: str  # a draft's reason, or the texture that it follows


class Cards:
    def __init__(self, recipes: RecipeStore, survey: Survey) -> None:
        self._recipes, self._survey = recipes, survey
        self._cards: dict[str | Follower, Card] = {}
        self._asked: Hashable = None
        self._bytes = 0

    def get(self, subject: str | Follower) -> Card | None:
        """It may be a moment behind."""
        return self._cards.get(subject)

    def ask_for(self, seen: list[str], near: list[str], followers: Mapping[str, Follower]) -> None:
        asked = (*seen, *near, id(followers) * bool(followers), self._recipes.generation, self._survey.is_done)
        if asked != self._asked:
            self._asked = asked
            for subject in () if followers else [one for one in self._cards if isinstance(one, Follower)]:
                self._take(subject)
            background.start(SEEN, self._light(seen, followers), urgent=True)
            background.start(NEAR, self._light(near, followers), urgent=True, quiet=True)

    def light_all(self, textures: list[str]) -> None:
        """As many as leave room for those that are looked at."""
        work = takewhile(lambda _: self._bytes < _MOST_BYTES / 2, self._light(textures, {}))
        background.start(ALL, work, quiet=True)

    def _light(self, textures: list[str], followers: Mapping[str, Follower]) -> Iterator[float]:
        for done, texture in enumerate(textures):
            render_pass = self._survey.standing(texture).render_pass
            version = self._recipes.revision(texture), render_pass
            subjects: list[str | Follower] = [texture, followers[texture]] if texture in followers else [texture]
            for subject in subjects:
                if (card := self._take(subject)) is None or card.version != version:
                    try:
                        result = (self._recipes.canvas(subject) if isinstance(subject, str) else subject.after).result
                    except VsrtxError as error:
                        material, note = source_of(self._recipes.assets, texture), error.message
                    else:
                        material, last = result.material, result.recipes[-1] if result.recipes else None
                        note = last.drafted.reason if last and last.draft and last.drafted else ""
                        note = note or (f"Follows {result.head.source.name}" if result.head else "")
                    card = Card(version, thinned(material.base).copy(), lit(material, render_pass), note)
                self._cards[subject] = card
                self._bytes += 2 * card.lit.nbytes
            while self._bytes > _MOST_BYTES:
                self._take(next(iter(self._cards)))
            yield done / len(textures)

    def _take(self, subject: str | Follower) -> Card | None:
        card = self._cards.pop(subject, None)
        self._bytes -= 2 * card.lit.nbytes if card else 0
        return card
