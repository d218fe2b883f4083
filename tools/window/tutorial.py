"""Follows docs/tutorial.md with mouse and keyboard, and takes the manual's pictures of the window.

    python -m tools.window.tutorial --folder DIR

An empty folder stands in for the game.
"""

import argparse
import shutil
import time
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image

from ..practice_mod import write_practice_mod
from .artist import FLAT, MODEL, Artist
from .driver import CHECKOUT, add_window_flags, opened
from .review import edit, search, wait_for_board
from .session import choose_file, pick_swatch, prepare, preview, roughness_byte

_SAMPLES = 24
_GAME = """
from vsrtx_blender.ui import background, preferences, workspaces
from vsrtx_blender.ui.board import state
preferences.preferences().game_path, preferences.preferences().data_path = {game!r}, {data!r}
"""
_BRICK, _GRANITE = "practice:block/brick", "practice:block/stone/rock/granite1"
_SHIPPED = "assets/practice/materials/textures/block/brick_m.png"


def picture(artist: Artist, name: str) -> None:
    """Once it has stopped changing."""
    artist.window.move(1100, 900)
    recent: list[Image.Image] = []
    while len(recent) < 3 or any(shot != recent[-1] for shot in recent[-3:]):
        time.sleep(3)
        recent = [*recent[-2:], artist.window.screenshot()]
    recent[-1].save(CHECKOUT / "docs" / "images" / f"{name}.webp", quality=85, method=6)


def start(artist: Artist, mod: Path, project: Path) -> None:
    artist.click("Open a Mod...", MODEL)
    choose_file(artist, mod)
    artist.wait_for("workspaces.is_in(bpy.context, workspaces.WORKBENCH) and 'colour' in channel_images.existing()")
    preview(artist, samples=2, pixel_size=4)
    x, y = artist.find("Project", MODEL)
    artist.window.click(x + 30, y + 31)  # New…
    choose_file(artist, project)
    artist.click("Board", MODEL)
    wait_for_board(artist)


def draft_and_review(artist: Artist) -> None:
    assert artist.ask("state.current().board.current") == "practice:block/gem/amber"  # as on the workbench
    artist.click("Draft All Shown", FLAT)
    artist.wait_for("background.share(state.DRAFTING) is None")
    artist.window.move(600, 800)
    artist.window.press("Home", "Right", "space", "space", "s", *["space"] * 7)
    picture(artist, "board")


def make_kiln_wall(artist: Artist) -> None:
    window = artist.window
    edit(artist, _BRICK)
    pick_swatch(artist, "Glaze")
    artist.click("Joints", MODEL)
    artist.click("Select Texels", MODEL)
    row, column = np.argwhere(artist.ask("focus.selection(bpy.context)"))[0].tolist()
    pick_swatch(artist, "Ember")
    window.move(*artist.texel(1, 1))
    window.press("alt+a")
    artist.click("Height", FLAT)
    artist.click("Pencil", FLAT)
    window.click(*artist.texel(column, row), holding="ctrl")
    window.drag(artist.texel(20, 9), artist.texel(22, 11), artist.texel(21, 14))
    artist.click("Wall", MODEL)
    preview(artist, _SAMPLES, pixel_size=1)
    picture(artist, "workbench")
    preview(artist, samples=2, pixel_size=4)
    window.press("e")
    wait_for_board(artist)


def carry_to_family(artist: Artist) -> None:
    search(artist, _GRANITE)
    x, y = artist.find("Give a finish", FLAT)
    artist.window.click(x - 25, y)
    artist.click("Glaze")
    artist.click("Apply to Family...", FLAT)
    artist.wait_for("state.current().proposal is not None")
    artist.window.move(600, 800)
    artist.window.press("space")
    assert artist.ask("state.current().status('practice:block/stone/rock/granite2')") == "accepted"
    search(artist, "practice")
    artist.window.press("a", "space")


def install(artist: Artist, installed: Path) -> bytes:
    """Returns the brick's surface map as the game would find it."""
    before = installed.exists() and installed.read_bytes()
    artist.click("Export to Game", FLAT)
    deadline = time.monotonic() + 60
    while (installed.exists() and installed.read_bytes()) == before:
        assert time.monotonic() < deadline, "Nothing was installed"
        time.sleep(1)
    return zipfile.ZipFile(installed).read(_SHIPPED)


def change_first_step(artist: Artist) -> None:
    edit(artist, _BRICK)
    height, emission = (artist.ask(f"canvas().channel({name!r})") for name in ("height", "emission"))
    artist.click("Glaze", MODEL)
    x, y = artist.find("Select Texels", MODEL)
    artist.window.click(x, y + 46)
    artist.click("Gold")
    artist.wait_for(f"bool((canvas().channel('roughness') == {roughness_byte('Gold')}).any())", 10)
    assert [artist.ask(f"canvas().channel({name!r})") for name in ("height", "emission")] == [height, emission]
    artist.window.move(*artist.texel(1, 1))
    artist.window.press("e")
    wait_for_board(artist)


def follow(artist: Artist, folder: Path) -> None:
    game, mods, project = folder / "game", folder / "data" / "Mods", folder / "kiln"
    for made in (game / "assets" / "game", mods):
        made.mkdir(parents=True)
    mod = write_practice_mod(mods)
    artist.window.python(_GAME.format(game=str(game), data=str(mods.parent)))
    start(artist, mod, project)
    draft_and_review(artist)
    make_kiln_wall(artist)
    carry_to_family(artist)
    artist.click("Pack", FLAT)
    glazed = install(artist, mods / "kiln.zip")
    change_first_step(artist)
    assert install(artist, mods / "kiln.zip") != glazed
    assert "Traceback" not in artist.window.log, artist.window.log


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.window.tutorial", description=__doc__)
    add_window_flags(parser)
    args = parser.parse_args()
    shutil.rmtree(folder := args.folder.resolve() / "tutorial", ignore_errors=True)
    with opened(args) as (window, _):
        artist = Artist(window)
        prepare(artist, [])
        follow(artist, folder)


if __name__ == "__main__":
    main()
