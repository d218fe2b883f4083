"""Counts the clicks and keys that reviewing takes, in a real window.

    python -m tools.window.review --folder DIR --corpus DIR

It checks what each gesture did, and leaves screenshots in the folder. Python only readies the preferences and the
project, and reads the outcome.
"""

import argparse
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vsrtx_blender.contract.maps import TexelKind, texel_kinds

from ..timing import report
from .artist import FLAT, MODEL, Artist
from .driver import add_window_flags, opened
from .session import pick_swatch, prepare, preview

_START = """
from vsrtx_blender.ui import background, workspaces
from vsrtx_blender.ui.board import state
bpy.ops.vsrtx.new_project(directory={folder!r})
"""
_SEARCH_FIELD = "[box(region('IMAGE_EDITOR', 'TOOL_HEADER'))[place] + by for place, by in ((0, 150), (1, 13))]"


@dataclass(frozen=True)
class Specimens:
    mod: str
    drafts: str  # a search
    brick: str  # each finds itself first
    glass: str


CORPUS = Specimens(
    "vintageengineering",
    "castiron",
    "vinteng:block/stone/concrete-red-path",
    "vinteng:block/lv_machinery/machinery-glass",
)


@contextmanager
def counted(artist: Artist, what: str, most: int) -> Iterator[None]:
    before = artist.window.actions
    yield
    report(what, artist.window.actions - before, most, "")
    artist.window.screenshot().save(artist.window.folder / f"{what.split()[-1]}.png")
    assert artist.window.actions - before <= most


def wait_for_board(artist: Artist) -> None:
    artist.wait_for("[area.type for area in bpy.context.screen.areas] == ['IMAGE_EDITOR']", 40)
    artist.find("Review", FLAT)


def search(artist: Artist, words: str) -> None:
    artist.window.click(*artist.ask(_SEARCH_FIELD))
    artist.window.press("ctrl+a")
    artist.window.type(words)
    artist.window.press("Return")
    artist.window.move(600, 700)


def edit(artist: Artist, texture: str) -> None:
    search(artist, texture)
    artist.window.press("e")
    artist.wait_for(f"'colour' in channel_images.existing() and canvas().source.name == {texture!r}", 60)
    artist.wait_for("workspaces.is_in(bpy.context, workspaces.WORKBENCH)", 30)
    artist.find("Find Parts", FLAT)
    preview(artist, samples=4, pixel_size=4)


def accept_drafts(artist: Artist, words: str) -> None:
    search(artist, words)
    artist.click("Draft All Shown", FLAT)
    artist.wait_for("background.share(state.DRAFTING) is None")
    first, second = artist.ask("state.current().board.shown[:2]")
    assert artist.ask(f"state.current().status({first!r})") == "draft"
    with counted(artist, "Keys to accept and move on from the board", 1):
        artist.window.press("space")
        assert artist.ask(f"[state.current().status({first!r}), state.current().board.current]") == ["accepted", second]


def sink_mortar(artist: Artist, brick: str) -> None:
    edit(artist, brick)
    with counted(artist, "Clicks for a brick with sunken mortar", 6):
        pick_swatch(artist, "Brick")
        artist.click("Find Parts", FLAT)
        artist.wait_for("len(canvas().steps) > 1", 20)
    height, roughness = (np.array(artist.ask(f"canvas().channel({name!r})")) for name in ("height", "roughness"))
    assert 0.05 < (mortar := height == 96).mean() < 0.5 and (height[~mortar] == 128).all()
    assert np.array_equal(roughness, np.where(mortar, 242, 204)) and not artist.ask("canvas().stale")


def carry_to_family(artist: Artist, head: str) -> None:
    with counted(artist, "Clicks to carry it to its family", 4):
        artist.click("Apply to Family...", MODEL)
        wait_for_board(artist)
        ticked = artist.ask("sorted(state.current().proposal.ticked)")
        artist.wait_for("background.share('Lighting') is None")
        artist.window.screenshot().save(artist.window.folder / "ticked.png")
        artist.click(f"Apply to {len(ticked)}", FLAT)
        artist.wait_for("workspaces.is_in(bpy.context, workspaces.WORKBENCH)", 30)
    followed = artist.ask(f"[state.current().recipes.recipe(name).like for name in {ticked}]")
    assert len(ticked) > 1 and set(followed) == {head}
    artist.window.press("e")
    wait_for_board(artist)


def lead_glass(artist: Artist, texture: str) -> None:
    edit(artist, texture)
    lead = np.array(artist.ask("canvas().source.base"))[..., 3] == 255
    with counted(artist, "Clicks for leaded glass", 8):
        pick_swatch(artist, "Lead")
        pick_swatch(artist, "Clear Glass")
        artist.wait_for("canvas().material.scalars.get('class') == 'glass'", 20)
    base, m = (np.array(artist.ask(f"canvas().map({kind!r})"), np.uint8) for kind in ("base", "m"))
    assert np.array_equal(texel_kinds(base, m, "glass"), np.where(lead, TexelKind.OPAQUE, TexelKind.GLASS))
    assert np.array_equal(m[..., 1] == 255, lead) and lead.any() and not lead.all()


def move_on_in_workbench(artist: Artist, words: str) -> None:
    artist.window.press("e")
    wait_for_board(artist)
    search(artist, words)
    artist.window.press("Home", "Right", "e")
    second, third = artist.ask("state.current().board.shown[1:3]")
    artist.wait_for(f"workspaces.is_in(bpy.context, workspaces.WORKBENCH) and canvas().source.name == {second!r}")
    button = artist.find("Apply to Family...", MODEL)
    with counted(artist, "Keys to accept and move on in the workbench", 1):
        artist.window.press("space")
        assert artist.ask(f"[state.current().status({second!r}), canvas().source.name]") == ["accepted", third]
    assert np.allclose(artist.find("Apply to Family...", MODEL), button, atol=2)
    artist.window.press("ctrl+z")
    artist.wait_for(f"(state.current().status({second!r}), canvas().source.name) == ('draft', {second!r})", 20)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.window.review", description=__doc__)
    add_window_flags(parser)
    parser.add_argument("--corpus", type=Path, required=True, help=f"a folder that holds the mod {CORPUS.mod}")
    args = parser.parse_args()
    args.share.append(args.corpus)
    project = args.folder.resolve() / "review"
    shutil.rmtree(project, ignore_errors=True)
    with opened(args) as (window, _):
        artist = Artist(window)
        prepare(artist, [args.corpus.resolve() / CORPUS.mod])
        window.python(_START.format(folder=str(project)))
        artist.click("Board", MODEL)
        wait_for_board(artist)
        accept_drafts(artist, CORPUS.drafts)
        sink_mortar(artist, CORPUS.brick)
        carry_to_family(artist, CORPUS.brick)
        lead_glass(artist, CORPUS.glass)
        move_on_in_workbench(artist, CORPUS.drafts)
        assert "Traceback" not in window.log, window.log


if __name__ == "__main__":
    main()
