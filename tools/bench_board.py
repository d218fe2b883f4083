"""The board and the workbench with 3,000 textures, and idle panels: `python -m tools.bench_board`.

Times are the processor's, without the graphics card's part: drawing the cards, and Cycles' viewport.
"""

import json
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
import numpy as np

import vsrtx_blender
from vsrtx_blender.authoring.project.families import Sibling
from vsrtx_blender.authoring.recipes.recipe import Recipe
from vsrtx_blender.game.builds.layouts import Build
from vsrtx_blender.game.formats import png
from vsrtx_blender.game.schematics import schematic_document
from vsrtx_blender.game.targets import list_targets
from vsrtx_blender.scene.recipe_store import RecipeStore
from vsrtx_blender.ui import background, preferences, session, workspaces
from vsrtx_blender.ui.board import cards, sharing, state
from vsrtx_blender.ui.board.grid import Grid
from vsrtx_blender.ui.workbench import focus

from .bench_drafts import COUNT, picture, write_mod
from .timing import processor_time, report

_MEMBERS = 115
_HEAD = "bench:block/stone/cobble/0"
_PAGE = Grid((0, 0, 1620, 930), 96, 12, 46)  # 14 x 5 cards, as in a window of 1920 x 1080
_OPS: Any = bpy.ops


def write_game(folder: Path) -> None:
    """Each texture is on a cube. Of the large family, half have the head's layout."""
    write_mod(folder, COUNT - _MEMBERS - 1)
    home = folder / "assets/bench"
    (home / "textures/block/stone/cobble").mkdir()
    for number in range(_MEMBERS + 1):
        pixels = picture(6 * COUNT + 6 * number * (number % 2), number)
        (home / f"textures/block/stone/cobble/{number}.png").write_bytes(png.encode(pixels))
    (home / "blocktypes").mkdir()
    for number, file in enumerate(sorted(home.glob("textures/**/*.png"))):
        base = file.relative_to(home / "textures").with_suffix("").as_posix()
        block = {"code": f"block{number}", "drawtype": "cube", "textures": {"all": {"base": base}}}
        (home / f"blocktypes/{number}.json").write_text(json.dumps(block))


def go(mark: str) -> None:
    workspace: Any = bpy.context.workspace
    for other in (workspaces.BOARD, workspaces.WORKBENCH):
        workspace.pop(other, None)
    workspace[mark] = True


def show_page(grid: Grid = _PAGE) -> object:
    review = state.current()
    review.lay_out(grid)
    review.tally()
    background.finish(cards.SEEN)
    return review


def median(work: Callable[[], object], before: Callable[[], object] = lambda: None) -> float:
    return statistics.median((before(), processor_time(work))[1] for _ in range(7))


def bench_board(project: Path) -> None:
    def first_page() -> None:
        _OPS.vsrtx.open_project(directory=str(project))
        _OPS.vsrtx.open_board()
        show_page()

    def turn(pages: int) -> None:
        for _ in range(pages):
            _OPS.vsrtx.board_move(way="PAGE_DOWN")
        show_page()

    go(workspaces.BOARD)
    report(f"Opening a project of {COUNT:,} drafts, to the board's first page", processor_time(first_page), 1, "s")
    report("The next page", median(partial(turn, 1), partial(background.finish, cards.NEAR)), 0.1, "s")
    report("A page far off, in the first seconds", median(partial(turn, 3)), 0.1, "s")
    report("Families", processor_time(partial(background.finish, state.FAMILIES)), 5, "s")
    background.finish()
    report("A page far off, later", median(partial(turn, 2)), 0.1, "s")
    report("Accept, to the next card", median(lambda: (_OPS.vsrtx.accept(), show_page())), 0.1, "s")


def bench_workbench() -> None:
    context: Any = bpy.context
    review = state.current()
    go(workspaces.WORKBENCH)
    _OPS.vsrtx.open_texture(texture=review.board.current)
    _OPS.vsrtx.open_stage()
    context.view_layer.objects.active = next(obj for obj in context.scene.objects if obj.name.startswith("bench:"))
    moving_on = median(lambda: (_OPS.vsrtx.accept("EXEC_DEFAULT", True), context.evaluated_depsgraph_get()))
    report("Accept, to the next texture on the bench", moving_on, 0.3, "s")

    _OPS.vsrtx.open_texture(texture=_HEAD)
    _OPS.vsrtx.select_swatch(swatch=0)
    _OPS.vsrtx.apply_finish(finish="sunken-mortar")
    members = [Sibling(f"{_HEAD[:-1]}{number}", number % 2 == 0, False, "") for number in range(1, _MEMBERS + 1)]
    proposing = processor_time(lambda: sharing.propose(context, review, _HEAD, members, all_ticked=True))
    go(workspaces.BOARD)
    report(f"Apply to Family for {_MEMBERS} members, to their ticks", proposing, 1, "s")
    report("  and applying it", processor_time(_OPS.vsrtx.accept), 1, "s")
    review.board.shown, review.board.cursor = [_HEAD, *(one.texture for one in members)], 0
    whole, before = Grid((0, 0, 4000, 2000), 96, 12, 46), []

    def change() -> None:
        _OPS.vsrtx.shift_height(amount=-0.1)
        show_page(whole)
        before.append([review.cards.get(one.texture) for one in members])

    report(f"A change to their head, to {_MEMBERS} lit cards", median(change), 0.5, "s")
    assert all(one and two and (one.lit != two.lit).any() for one, two in zip(before[0], before[-1], strict=True))


class _NoLayout:
    def __getattr__(self, name: str) -> Any:
        return (lambda *_, **__: (self, self)) if name.startswith("panel") else lambda *_, **__: self

    def __setattr__(self, name: str, value: object) -> None:
        pass


def bench_panels(folder: Path) -> None:
    """Each draw follows a move, and so an update of the dependency graph."""
    context: Any = bpy.context
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    assets = session.assets()
    edited = [name.replace(":textures/", ":") for name in list_targets(assets, "texture") if "bench:" in name][:1000]
    assets.derived(RecipeStore).save(Recipe((name,), ({"finish": "stone"},)) for name in edited)
    cells = np.indices((100, 10, 100), np.int16).reshape(3, -1).T
    codes = dict(enumerate((code for code in list_targets(assets) if code.startswith("sample:")), 1001))
    ids = np.random.default_rng(0).choice(list(codes), len(cells))
    (folder / "build.json").write_text(json.dumps(schematic_document(Build(codes, cells, ids))))
    _OPS.vsrtx.open(target=str(folder / "build.json"))

    assert not focus.obstacle(context)

    def move() -> None:
        context.active_object.location.x += 1
        context.view_layer.update()

    def draw(panel: Any) -> None:
        if getattr(panel, "poll", bool)(context):
            members = {
                name: getattr(panel, name) for kind in panel.__mro__[:-3] for name in vars(kind) if name[:2] != "__"
            }
            type("Panel", (), members | {"layout": _NoLayout()})().draw(context)

    panels = [getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("VSRTX_PT_")]
    seconds = {panel.bl_label: median(partial(draw, panel), move) for panel in panels if "board" not in panel.__name__}
    go(workspaces.WORKBENCH)
    seconds |= {f"{one.bl_label}, in the workbench": median(partial(draw, one), move) for one in panels}
    slowest = max(seconds, key=seconds.__getitem__)
    report(f"With 100,000 blocks and 1,000 edits, the slowest panel ({slowest})", 1000 * seconds[slowest], 5, "ms")


def main() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    vsrtx_blender.register()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_game(folder / "mod")
        preferences.add_mod(folder / "mod")
        _OPS.vsrtx.new_project(directory=str(folder / "project"))
        _OPS.vsrtx.write_drafts()
        _OPS.vsrtx.close_project()
        session.forget()
        time.sleep(3)  # a file that was only just written is read again at every look
        bench_board(folder / "project")
        bench_workbench()
        bench_panels(folder)
    vsrtx_blender.unregister()


if __name__ == "__main__":
    main()
