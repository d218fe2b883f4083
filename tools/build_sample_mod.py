"""Makes the sample mod's pictures from the grids in sample_scenes/art."""

from pathlib import Path

import numpy as np
from PIL import ImageColor

from vsrtx_blender.files import SAMPLE_MOD, write_atomically
from vsrtx_blender.game import png

ART = SAMPLE_MOD.parent / "art"


def read_grid(path: Path) -> png.Pixels:
    """A grid file is three paragraphs: what it shows, a `symbol #colour name` legend, and the rows."""
    _, legend, rows = path.read_text(encoding="utf-8").strip().split("\n\n")
    palette = {line[0]: ImageColor.getcolor(line.split()[1], "RGBA") for line in legend.splitlines()}
    try:
        return np.array([[palette[symbol] for symbol in row] for row in rows.splitlines()], dtype=np.uint8)
    except KeyError as error:
        raise SystemExit(f"{path}: {error} is not in the legend.") from error
    except ValueError as error:
        raise SystemExit(f"{path}: the rows differ in length.") from error


def build(mod: Path) -> None:
    for grid in sorted(ART.rglob("*.txt")):
        picture = mod / "assets/sample/textures" / grid.relative_to(ART).with_suffix(".png")
        write_atomically(picture, png.encode(read_grid(grid)))


if __name__ == "__main__":
    build(SAMPLE_MOD)
