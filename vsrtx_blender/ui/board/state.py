"""The open board, with its cards and the work that fills them in. It lives as long as the assets stay the same."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from ...authoring.project.board import Board, Filter, Status
from ...authoring.project.families import find_families, takes_maps
from ...authoring.project.recipe_index import all_textures
from ...authoring.texels.thumbnail import lit, thinned
from ...contract.library import Library
from ...game.formats.png import Pixels
from ...game.mods.assets import Assets
from ...game.survey import Survey
from ...problems import VsrtxError
from .. import background, session
from .grid import Grid

_OPENING, _PICTURES, _FAMILIES, _SURVEY = "Opening", "Lighting", "Finding families", "Counting uses"
_MOST_CARDS = 2000


@dataclass(frozen=True, eq=False)
class Card:
    version: Hashable
    painted: Pixels
    lit: Pixels


class Review:
    def __init__(self, assets: Assets) -> None:
        self.assets = assets
        self.library, self.survey = assets.derived(Library), assets.derived(Survey)
        self.board = Board(filter(takes_maps, all_textures(assets)), self)
        self.grid = Grid((0, 0, 1000, 700), 96, 12, 32)
        self._cards: dict[str, Card] = {}
        self._wanted: list[str] = []
        self._scrolled = 0.0
        self._followed: Hashable = None
        self.is_started = False

    def start(self) -> None:
        self.is_started = True
        background.start(_FAMILIES, self._find_families())
        background.start(_SURVEY, self._survey())

    def status(self, texture: str) -> Status:
        return "todo"

    def has_problems(self, texture: str) -> bool:
        return False

    def uses(self, texture: str) -> int:
        return self.survey.standing(texture).variants

    def certainty(self, texture: str) -> float:
        return 1.0

    def tally(self) -> Counter[str]:
        return Counter(map(self.status, self.board.textures))

    def running(self) -> list[str]:
        return [f"{job} {share:.0%}" for job in (_FAMILIES, _SURVEY) if (share := background.share(job)) is not None]

    def show(self, wanted: Filter) -> None:
        self.board.show(wanted)
        self._followed = None

    def scroll(self, rows: float) -> None:
        self._scrolled = min(max(self._scrolled + rows, 0), self.grid.last_first_row(len(self.board.shown)))

    def lay_out(self, grid: Grid) -> Grid:
        """Follows the cursor when it has moved, and asks for the cards that show, then for the pages around."""
        board, self.grid = self.board, grid
        self.scroll(0)
        if self._followed != (cursor := (board.cursor, grid.columns, grid.rows)):
            self._followed = cursor
            self._scrolled = replace(grid, first_row=round(self._scrolled)).first_row_showing(board.cursor)
        self.grid = replace(grid, first_row=round(self._scrolled))
        page, size = self.grid.places(len(board.shown)), grid.rows * grid.columns
        near = board.shown[page.start : page.stop + size] + board.shown[max(page.start - size, 0) : page.start]
        if (wanted := list(filter(self._is_behind, [board.current, *near] if near else ()))) and (
            wanted != self._wanted or background.share(_PICTURES) is None
        ):
            self._wanted = wanted
            background.start(_PICTURES, self._light(wanted), urgent=True)
        return self.grid

    def card(self, texture: str) -> Card | None:
        """For draw. It may be a moment behind."""
        return self._cards.get(texture)

    def _version(self, texture: str) -> Hashable:
        return self.survey.standing(texture).render_pass

    def _is_behind(self, texture: str) -> bool:
        return texture not in self._cards or self._cards[texture].version != self._version(texture)

    def _light(self, textures: list[str]) -> Iterator[float]:
        for done, texture in enumerate(filter(self._is_behind, textures)):
            material = self.library.material(texture)
            picture = lit(material, self.survey.standing(texture).render_pass)
            self._cards.pop(texture, None)
            self._cards[texture] = Card(self._version(texture), thinned(material.base).copy(), picture)
            if len(self._cards) > _MOST_CARDS:
                del self._cards[next(iter(self._cards))]
            yield done / len(textures)

    def _find_families(self) -> Iterator[float]:
        board = self.board
        board.families = yield from find_families(self.assets, board.textures)
        if board.filter.heads_only or board.filter.family or board.filter.order == "family":
            self.show(board.filter)

    def _survey(self) -> Iterator[float]:
        for share in self.survey.work:  # noqa: UP028 - `yield from` would close it with this job
            yield share
        if self.board.filter.order == "use":
            self.show(self.board.filter)


_faults: list[str] = []


def opened(wanted: Filter) -> Review:
    """Reads the disk: never call it in draw."""
    review = session.assets().derived(Review)
    if not review.is_started:
        review.start()
        review.show(wanted)
    return review


def if_open() -> Review | None:
    assets = session.assets_if_open()
    review = assets and assets.derived_if_made(Review)
    return review if review and review.is_started else None


def current() -> Review:
    if (review := if_open()) is None:
        raise VsrtxError("The board is still opening. Try again.")
    return review


def for_drawing(wanted: Filter) -> Review | None:
    """None while it is on its way."""

    def work() -> Iterator[float]:
        try:
            opened(wanted)
        except VsrtxError as error:
            _faults[:] = [str(error)]
        yield 1.0

    if (review := if_open()) is None and not _faults:
        background.start(_OPENING, work(), urgent=True)
    return review


def fault() -> str:
    return "".join(_faults)
