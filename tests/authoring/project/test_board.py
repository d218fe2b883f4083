import pytest

from tests.authoring.walls import DARK, GREY, RED, picture, wall
from vsrtx_blender.authoring.project.board import Board, Filter
from vsrtx_blender.authoring.project.families import Families
from vsrtx_blender.long_work import finished

PICTURES = {
    "a:block/brick/wall10": wall(GREY, DARK),
    "a:block/brick/wall2": wall(RED, DARK),
    "a:block/bricks": picture(GREY, grain=30),
    "b:item/zinc": wall(),
    "b:item/axe": picture(RED, grain=30, seed=3),
}


class Facts(dict):
    def status(self, texture):
        return self.get(short(texture), "todo")

    def has_problems(self, texture):
        return short(texture) == "axe"

    def uses(self, texture):
        return {"bricks": 5, "zinc": 3, "wall2": 3}.get(short(texture), 0)

    def certainty(self, texture):
        return {"zinc": 0.1, "wall10": 0.4}.get(short(texture), 1)


def short(texture):
    return texture.rpartition("/")[2]


@pytest.fixture
def board():
    board, families = Board(PICTURES, Facts(wall2="accepted", zinc="draft")), Families()
    for texture, pixels in PICTURES.items():
        families.add(texture, pixels)
    finished(families.group({"a:block/brick/wall2"}))
    board.families = families
    return board


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        ({}, "wall2 wall10 bricks axe zinc"),
        ({"query": "brick -10"}, "wall2 bricks"),
        ({"mod": " B"}, "axe zinc"),
        ({"folder": "block\\brick"}, "wall2 wall10"),
        ({"status": "waiting"}, "wall10 bricks axe zinc"),
        ({"status": "draft"}, "zinc"),
        ({"status": "problems"}, "axe"),
        ({"family": "b:item/zinc", "mod": "b"}, "wall2 wall10 zinc"),
        ({"order": "use"}, "bricks wall2 zinc wall10 axe"),
        ({"order": "certainty"}, "zinc wall10 wall2 bricks axe"),
        ({"order": "family"}, "wall2 wall10 zinc bricks axe"),
        ({"heads_only": True, "order": "use"}, "wall2 bricks axe"),
        ({"heads_only": True, "mod": "b"}, "axe zinc"),
    ],
)
def test_filters_and_orders(board, wanted, expected):
    board.show(Filter(**wanted))
    assert " ".join(map(short, board.shown)) == expected


def test_a_head_stands_for_its_family_and_waits_while_a_member_does(board):
    board.show(Filter(heads_only=True))
    assert list(map(short, board.targets())) == ["wall2", "wall10", "zinc"]
    assert board.status(board.current) == "todo"


def test_advancing_passes_what_is_settled_goes_round_and_can_be_retraced(board):
    board.facts.update(bricks="skipped")
    visited = []
    for _ in range(4):
        assert board.advance()
        visited.append(short(board.current))
    assert visited == ["wall10", "axe", "zinc", "wall10"]
    board.back()
    board.back()
    assert short(board.current) == "axe"
    board.facts.update(wall10="accepted", zinc="accepted")
    assert not board.advance() and short(board.current) == "axe"


def test_cards_keep_their_places_until_the_filter_is_set_again(board):
    board.show(Filter(status="draft"))
    board.facts["zinc"] = "accepted"
    assert len(board.shown) == 1
    board.show(board.filter)
    board.go(3)
    board.back()
    assert (board.current, board.targets(), board.advance()) == ("", [], False)


def test_selecting_runs_and_single_cards(board):
    board.go(1)
    board.go(3, extend=True)
    board.go(2, toggle=True)
    assert list(map(short, board.targets())) == ["wall10", "axe"]
    board.show(Filter(mod="b"))
    assert list(map(short, board.targets())) == ["axe"]
    board.go(0)
    board.go(1, toggle=True)
    assert list(map(short, board.targets())) == ["axe", "zinc"]
