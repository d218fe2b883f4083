"""How fast families are found and drafts are made, and how the analysis of a picture grows with its size."""

import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from vsrtx_blender.authoring.drafts.drafter import Drafter
from vsrtx_blender.authoring.project.families import find_families
from vsrtx_blender.authoring.project.project import Project
from vsrtx_blender.authoring.project.recipe_index import all_textures
from vsrtx_blender.authoring.recipes.recipe import Recipe
from vsrtx_blender.authoring.texels.parts import split_picture
from vsrtx_blender.contract.library import Library
from vsrtx_blender.game.formats import png
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.long_work import finished

from .timing import processor_time, report

COUNT = 3000

_KINDS = ("stone/brick", "wood/planks", "metal/plate", "stone/rock", "plant/leaves", "soil")
_ALONE = 0.6  # of the textures have no sibling


def picture(layout: int, palette: int, side: int = 32) -> png.Pixels:
    """Clumps of eight shades. By turns with light joints, dark joints, a frame, nothing, holes, and nothing."""
    chance, kind = np.random.default_rng(layout), layout % len(_KINDS)
    shades = np.full((10, 4), 255, np.uint8)
    shades[:8, :3] = np.outer(np.linspace(0.6, 1, 8), np.random.default_rng(palette).integers(90, 230, 3))
    shades[8:] = (30, 28, 26, 255), (220, 220, 210, 255 * (kind != 4))
    index = np.kron(chance.integers(0, 5, (side // 2, side // 2)), np.ones((2, 2), int))
    index += chance.integers(0, 4, (side, side))
    y, x = np.indices((side, side)) + chance.integers(0, 32, (2, 1, 1))
    if kind in (0, 1):
        index[(y % 8 == 0) | ((x + y // 8 * chance.integers(3, 12)) % 16 == 0)] = 9 - kind
    elif kind == 2:
        index[[0, -1]] = index[:, [0, -1]] = 8
    elif kind == 4:
        index[index < 3] = 9
    pixels: png.Pixels = shades[index]
    return pixels


def write_mod(folder: Path, count: int) -> None:
    for number in range(count):
        layout = number if number < _ALONE * count else number % (count // 10)
        name = "".join(chr(ord("a") + int(digit)) for digit in str(number))
        file = folder / f"assets/bench/textures/block/{_KINDS[layout % len(_KINDS)]}/{name}1.png"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(png.encode(picture(layout, number)))
    (folder / "modinfo.json").write_text('{"type": "content", "name": "Bench", "modid": "bench"}')


def families(folder: Path) -> None:
    assets, marks = open_assets([folder]), [time.process_time()]
    finished(find_families(assets), lambda _: marks.append(time.process_time()))
    marks.append(time.process_time())
    report(f"Families among {COUNT} textures", marks[-1] - marks[0], 5, "s")
    report("Its longest slice", float(np.diff(marks).max()), 0.1, "s")


def drafts(folder: Path, recipes: Path) -> None:
    """Half are accepted first, so that the rest have siblings and examples to look through."""
    assets, project = open_assets([folder]), Project(recipes)
    textures, library = all_textures(assets), Library(assets)
    materials = {texture: library.material(texture) for texture in textures}

    def each(names: list[str]) -> tuple[float, list[Recipe]]:
        drafter = Drafter(assets, project, lambda texture, _: materials[texture])
        finished(drafter.study())
        start = time.process_time()
        made = [drafter.draft(drafter.subject(texture)) for texture in drafter.in_order(names)]
        return 1000 * (time.process_time() - start) / len(names), made

    alone, made = each(textures[::2])
    report("A 32 px draft in an empty project, beyond reading it", alone, 3, "ms")
    for recipe in made:
        project.save(replace(recipe, draft=False))
    report(f"The same beside {len(made)} accepted textures", each(textures[1::2])[0], 3, "ms")


def growth() -> None:
    def per_texel(side: int) -> float:
        pictures = [picture(6 * turn, turn, side) for turn in range(3)]
        return processor_time(lambda: [split_picture(pixels) for pixels in pictures]) / side**2

    report("Parts of a 1,024 px picture, a texel, against 256 px", per_texel(1024) / per_texel(256), 1.5, "x")


def main() -> None:
    with TemporaryDirectory() as temporary:
        write_mod(mod := Path(temporary, "mod"), COUNT)
        families(mod)
        (recipes := Path(temporary, "recipes")).mkdir()
        drafts(mod, recipes)
    growth()


if __name__ == "__main__":
    main()
