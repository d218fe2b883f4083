"""What the tests of packs share."""

import zipfile

import numpy as np

from tests.mods import solid
from vsrtx_blender.contract.library import Library
from vsrtx_blender.contract.material import Edit
from vsrtx_blender.game.formats.png import fingerprint
from vsrtx_blender.game.mods.assets import open_assets

GREY = solid((120, 120, 120, 255), 16)
FLAT = solid((128, 128, 255, 128), 16)
MATTE = solid((200, 0, 0, 255), 16)


def material(texture, *origins):
    return Library(open_assets(origins)).material(texture)


def change(assets, texture, base=None, n=None, m=None, **scalars):
    source = Library(assets).material(texture)
    maps = {kind: pixels for kind, pixels in (("base", base), ("n", n), ("m", m)) if pixels is not None}
    return source, Edit(texture, fingerprint(source.base), maps, scalars)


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
