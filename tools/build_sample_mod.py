"""Makes the sample mod's textures from the grids in sample_scenes/art, and its materials from sample_scenes/recipes."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import ImageColor

from vsrtx_blender.files import SAMPLE_MOD, write_atomically
from vsrtx_blender.game.formats import png
from vsrtx_blender.packs.projects import build_project, open_project

ART = SAMPLE_MOD.parent / "art"
RECIPES = SAMPLE_MOD.parent / "recipes"
DOMAIN = Path("assets/sample")
GENERATED = ("textures", "materials")


def read_grid(path: Path) -> png.Pixels:
    """A grid file is three paragraphs: what it shows, a `symbol #colour name` legend, and the rows."""
    try:
        _, legend, rows = path.read_text(encoding="utf-8").strip().split("\n\n")
        palette = {line[0]: ImageColor.getcolor(line.split()[1], "RGBA") for line in legend.splitlines()}
        return np.array([[palette[symbol] for symbol in row] for row in rows.splitlines()], dtype=np.uint8)
    except KeyError as error:
        raise SystemExit(f"{path}: {error} is not in the legend.") from error
    except (ValueError, IndexError) as error:
        raise SystemExit(f"{path}: expected a title, a legend and rows of one length ({error}).") from error


def build(scratch: Path) -> dict[Path, bytes]:
    """Every generated file, by its path within the mod's domain."""
    mod, pack = scratch / "mod", scratch / "pack"
    shutil.copytree(SAMPLE_MOD, mod, ignore=shutil.ignore_patterns(*GENERATED))
    for grid in ART.rglob("*.txt"):
        picture = mod / DOMAIN / "textures" / grid.relative_to(ART).with_suffix(".png")
        write_atomically(picture, png.encode(read_grid(grid)))
    if problems := build_project(open_project(RECIPES, sources=[mod], output=pack)).problems:
        raise SystemExit("\n".join(map(str, problems)))
    # A pack made for this mod is given that same file name, and would replace these rules whole.
    (rules,) = (pack / DOMAIN / "materials").glob("*.json")
    rules.rename(rules.with_stem("sample"))
    return generated_files(mod) | generated_files(pack)


def generated_files(mod: Path) -> dict[Path, bytes]:
    paths = (path for folder in GENERATED for path in (mod / DOMAIN / folder).rglob("*"))
    return {path.relative_to(mod / DOMAIN): path.read_bytes() for path in paths if path.suffix in (".png", ".json")}


def main() -> None:
    with TemporaryDirectory() as scratch:
        files = build(Path(scratch))
    for path, data in files.items():
        write_atomically(SAMPLE_MOD / DOMAIN / path, data)
    for path in generated_files(SAMPLE_MOD).keys() - files.keys():
        (SAMPLE_MOD / DOMAIN / path).unlink()


if __name__ == "__main__":
    main()
