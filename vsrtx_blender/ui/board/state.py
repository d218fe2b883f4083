"""The open board, with the work that fills it in. It lives as long as the assets stay the same."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...authoring.drafts.drafter import Drafter
from ...authoring.project.board import Board, Filter, Status
from ...authoring.project.families import find_families, takes_maps
from ...authoring.project.family_preview import Follower
from ...authoring.project.recipe_index import all_textures
from ...authoring.recipes.recipe import DraftNote, Recipe
from ...game.mods.assets import Assets
from ...game.survey import Survey
from ...problems import VsrtxError
from ...scene import project_link
from ...scene.recipe_store import RecipeStore
from ...scene.texture_sources import source_of
from .. import background, live_problems, session
from .cards import Cards
from .grid import Grid

OPENING, FAMILIES, SURVEY, DRAFTING = "Opening", "Finding families", "Counting uses", "Drafting"


@dataclass
class Proposal:
    """Textures that would follow a head, shown before and after in place of the board."""

    head: str
    followers: dict[str, Follower]
    board: Board
    ticked: set[str]
    from_bench: bool
    heads_recipe: Recipe | None  # if it must first stop following one of them


class Review:
    def __init__(self, assets: Assets) -> None:
        self.assets, self.survey, self.recipes = assets, assets.derived(Survey), assets.derived(RecipeStore)
        self.board = Board(filter(takes_maps, all_textures(assets)), self)
        self.cards = Cards(self.recipes, self.survey)
        self.grid = Grid((0, 0, 1000, 700), 96, 12, 46)
        self.proposal: Proposal | None = None
        self.candidates: list[Recipe] = []  # of the texture that was last asked about
        self.is_started = False
        self.looks_ahead = False  # until the next redraw. After a click it would move the card from under the pointer
        self._notes: dict[str, tuple[str, DraftNote | None]] = {}
        self._tally: tuple[object, Counter[str]] = None, Counter()
        self._scrolled = 0.0
        self._followed: Hashable = None

    @property
    def showing(self) -> Board:
        return self.proposal.board if self.proposal else self.board

    @cached_property
    def drafter(self) -> Drafter:
        if link := project_link.opened():
            return Drafter(self.assets, link.project, link.source_of)
        return Drafter(self.assets, source_of=lambda texture, _: source_of(self.assets, texture))

    def start(self) -> None:
        self.is_started = True
        background.stop(DRAFTING)
        background.start(FAMILIES, self._find_families())
        background.start(SURVEY, self._survey())

    def status(self, texture: str) -> Status:
        return self.recipes.status(texture)

    def has_problems(self, texture: str) -> bool:
        return texture in session.problems_by_texture()

    def uses(self, texture: str) -> int:
        return self.survey.standing(texture).variants

    def certainty(self, texture: str) -> float:
        """What is no draft comes after all that are."""
        return (self.note(texture) or DraftNote()).certainty if self.status(texture) == "draft" else 2.0

    def note(self, texture: str) -> DraftNote | None:
        """Reads its recipe, unless that is as it was the last time."""
        if self._notes.get(texture, (None,))[0] != (revision := self.recipes.revision(texture)):
            recipe = self.recipes.recipe(texture)
            self._notes[texture] = revision, recipe.drafted if recipe and recipe.draft else None
        return self._notes[texture][1]

    def tally(self) -> Counter[str]:
        if self._tally[0] is not (known := self.recipes.sync()):
            self._tally = known, Counter(map(self.status, self.board.textures))
        return self._tally[1]

    def running(self) -> list[str]:
        jobs = (DRAFTING, FAMILIES, SURVEY)
        return [f"{job} {share:.0%}" for job in jobs if (share := background.share(job)) is not None]

    def show(self, wanted: Filter) -> None:
        self.recipes.sync()
        self.board.show(wanted)
        self._followed = None

    def scroll(self, rows: float) -> None:
        self._scrolled = min(max(self._scrolled + rows, 0), self.grid.last_first_row(len(self.showing.shown)))

    def lay_out(self, grid: Grid) -> Grid:
        """For draw. Follows the cursor when it has moved, and asks for the cards that show and the pages around."""
        board, self.grid = self.showing, grid
        self.recipes.sync()
        self.scroll(0)
        if self._followed != (cursor := (id(board), board.cursor, grid.columns, grid.rows)):
            self._followed = cursor
            ahead = min(board.cursor + grid.columns * self.looks_ahead, max(len(board.shown) - 1, 0))
            for place in (ahead, board.cursor):
                self._scrolled = replace(grid, first_row=round(self._scrolled)).first_row_showing(place)
        self.looks_ahead = False
        self.grid = replace(grid, first_row=round(self._scrolled))
        page, size = self.grid.places(len(board.shown)), grid.rows * grid.columns
        seen = [board.current, *board.shown[page.start : page.stop]] if board.shown else []
        near = board.shown[page.stop : page.stop + size] + board.shown[max(page.start - size, 0) : page.start]
        seen += [self.proposal.head] if self.proposal else []
        self.cards.ask_for(seen, near, self.proposal.followers if self.proposal else {})
        live_problems.keep_up(self.board.current)
        _state.cursor = self.board.current
        return self.grid

    def _find_families(self) -> Iterator[float]:
        board = self.board
        self.recipes.sync()
        authored = {texture for texture in board.textures if self.status(texture) in ("accepted", "mapped")}
        board.families = yield from find_families(self.assets, board.textures, authored)
        self.drafter.families = board.families
        if board.filter.heads_only or board.filter.family or board.filter.order == "family":
            self.show(board.filter)

    def _survey(self) -> Iterator[float]:
        for share in self.survey.work:  # noqa: UP028 - `yield from` would close it with this job
            yield share
        if self.board.filter.order == "use":
            self.show(self.board.filter)
        self.cards.light_all(self.board.textures)


@dataclass
class _State:
    cursor: str = ""  # outlasts a repaint, which makes a new board
    copied: str = ""  # the texture whose recipe is to be pasted
    faults: dict[Hashable, str] = field(default_factory=dict)  # why a load order would not open


_state = _State()


def opened(wanted: Filter) -> Review:
    """Looks at the disk: never call it in draw."""
    review = session.assets().derived(Review)
    review.recipes.read_skips()
    if not review.is_started:
        review.start()
        review.show(wanted)
        review.board.go_to(_state.cursor)
    review.recipes.sync()
    return review


def if_open() -> Review | None:
    assets = session.assets_if_open()
    review = assets and assets.derived_if_made(Review)
    return review if review and review.is_started else None


def current() -> Review:
    if (review := if_open()) is None:
        raise VsrtxError("The board is still opening. Try again.")
    review.recipes.sync()
    return review


def for_drawing(wanted: Filter) -> Review | str:
    """Or what to say while there is none."""

    def work() -> Iterator[float]:
        try:
            opened(wanted)
        except VsrtxError as error:
            _state.faults = {session.what_to_open(): str(error)}
        yield 1.0

    if not (found := if_open() or _state.faults.get(session.what_to_open())):
        background.start(OPENING, work(), urgent=True)
    return found or "Reading…"


def copied(texture: str | None = None) -> str:
    _state.copied = _state.copied if texture is None else texture
    return _state.copied


def forget() -> None:
    vars(_state).update(vars(_State()))
