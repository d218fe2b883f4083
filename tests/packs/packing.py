"""What the tests of packs share."""

import zipfile
from dataclasses import replace

import numpy as np

from tests.mods import solid
from vsrtx_blender.authoring.recipes.canvas import Canvas
from vsrtx_blender.authoring.recipes.evaluation import evaluate
from vsrtx_blender.contract.library import Library
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.packs.projects import build_project, open_project
from vsrtx_blender.packs.sources import Sources
from vsrtx_blender.packs.writing import PackOptions, write_pack
from vsrtx_blender.packs.writing.exports import ExportWork

GREY = solid((120, 120, 120, 255), 16)
FLAT = solid((128, 128, 255, 128), 16)
MATTE = solid((200, 0, 0, 255), 16)


def material(texture, *origins):
    return Library(open_assets(origins)).material(texture)


def change(assets, texture, base=None, n=None, m=None, draft=False, **scalars):
    """A recipe that sets these, with the source that it was made on."""
    canvas = Canvas.open(Sources(assets).material(texture))
    for kind, pixels in (("base", base), ("n", n), ("m", m)):
        canvas = canvas if pixels is None else canvas.with_map(kind, pixels)
    canvas = canvas.with_scalars(scalars)
    return replace(canvas.recipe, draft=draft), canvas.source


class Artist:
    """Stands for one .blend: it remembers what it has exported."""

    def __init__(self):
        self.history, self.recipes = {}, {}

    def report(self, assets, changes, pack, **options):
        self.recipes |= {source.name: (recipe, source) for recipe, source in changes}
        work = ExportWork(self.recipes, self.recipes.get, self.history)
        report = write_pack(assets, work, pack, PackOptions(**options))
        self.history = work.history_after(report) if report.is_written else self.history
        return report

    def export(self, assets, changes, pack, **options):
        return self.report(assets, changes, pack, **options).problems


def export(assets, changes, pack, **options):
    """From a new .blend."""
    return Artist().export(assets, changes, pack, **options)


def build(recipes, *sources, to, **options):
    return build_project(
        open_project(recipes, sources=sources, output=to), None, PackOptions(keep_going=True, **options)
    ).problems


def shown(edit):
    recipe, source = edit
    return evaluate([recipe], source).material


def contents(pack):
    if pack.is_file():
        with zipfile.ZipFile(pack) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    return {file.relative_to(pack).as_posix(): file.read_bytes() for file in pack.rglob("*") if file.is_file()}


def codes(problems):
    return sorted({problem.code for problem in problems})


def painted(pixels, where, value):
    result = pixels.copy()
    result[where] = value
    return result


def assert_same(one, other):
    assert one.scalars == other.scalars
    for kind in ("base", "n", "m"):
        np.testing.assert_array_equal(one.map(kind), other.map(kind))
