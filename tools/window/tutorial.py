"""Follows docs/tutorial.md with mouse and keyboard, and takes its pictures: `python -m tools.window.tutorial`."""

import argparse
import time

import numpy as np
from PIL import Image

from .artist import FLAT, MODEL, Artist
from .driver import CHECKOUT, add_window_flags, opened
from .session import choose_finish, enter_workbench, open_block, prepare, preview

_SAMPLES = 24
_GREY = 40  # bytes between a colour's channels, at most


def picture(artist: Artist, name: str) -> None:
    """Once Cycles has stopped changing it."""
    artist.window.move(artist.ask("box(region('IMAGE_EDITOR'))[0]") + 100, 120)
    preview(artist, _SAMPLES, pixel_size=1)
    recent: list[Image.Image] = []
    while len(recent) < 3 or any(shot != recent[-1] for shot in recent[-3:]):
        time.sleep(4)
        recent = [*recent[-2:], artist.window.screenshot()]
    recent[-1].save(CHECKOUT / "docs" / "images" / f"tutorial-{name}.webp", quality=85, method=6)
    preview(artist, samples=2, pixel_size=4)


def follow(artist: Artist) -> None:
    window = artist.window
    open_block(artist, "sample:brick")
    enter_workbench(artist)
    choose_finish(artist, "Glaze")
    artist.click("Apply to All", FLAT)
    mortar = np.ptp(np.array(artist.ask("canvas().source.base"))[..., :3], axis=-1) <= _GREY
    while len(missed := np.argwhere(mortar & ~np.array(artist.ask("focus.selection(bpy.context)")))):
        row, column = missed[0].tolist()
        window.click(*artist.texel(column, row), holding="shift")
    picture(artist, "select")

    choose_finish(artist, "Ember")
    artist.click("Apply to", FLAT)
    artist.click("Lower", FLAT)
    window.move(*artist.texel(1, 1))
    window.press("alt+a")
    artist.click("Pencil", FLAT)
    window.click(*artist.texel(column, row), holding="ctrl")
    window.drag(artist.texel(20, 9), artist.texel(22, 11), artist.texel(21, 14))
    artist.click("Wall", MODEL)
    picture(artist, "wall")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.window.tutorial", description=__doc__)
    add_window_flags(parser)
    with opened(parser.parse_args()) as (window, _):
        artist = Artist(window)
        prepare(artist, [])
        follow(artist)


if __name__ == "__main__":
    main()
