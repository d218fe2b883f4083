"""Small pictures and canvases for the tests of editing."""

import numpy as np

from vsrtx_blender.authoring.recipes.canvas import Canvas
from vsrtx_blender.contract.material import Material

INKS = {
    ".": (0, 0, 0, 0),
    "k": (30, 30, 30, 255),
    "g": (128, 128, 128, 255),
    "G": (132, 132, 132, 255),
    "w": (220, 220, 220, 255),
    "r": (200, 40, 40, 255),
    "b": (40, 60, 200, 255),
    "o": (200, 220, 255, 60),
}


def drawn(*rows):
    return np.array([[INKS[symbol] for symbol in row] for row in rows], np.uint8)


def marked(*rows):
    return np.array([[symbol == "#" for symbol in row] for row in rows])


def material(base, name="test:block/wall", **fields):
    return Material(name, base, sources={"base": "wall.png"}, **fields)


def canvas_of(*rows, **fields):
    return Canvas.open(material(drawn(*rows), **fields))


def assert_same_edit(one, other):
    assert (one.texture, one.picture, one.scalars) == (other.texture, other.picture, other.scalars)
    assert one.maps.keys() == other.maps.keys()
    for kind, pixels in one.maps.items():
        np.testing.assert_array_equal(pixels, other.maps[kind], kind)
