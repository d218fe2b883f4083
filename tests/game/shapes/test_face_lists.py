"""The quick routes to a shape's faces must agree with its geometry."""

import json
import random

import numpy as np
import pytest

from tests.game.parts import box, shape
from vsrtx_blender.game.formats.fields import Context
from vsrtx_blender.game.shapes import shape_files
from vsrtx_blender.game.shapes.elements import ElementFilter
from vsrtx_blender.game.shapes.face_lists import face_list_of
from vsrtx_blender.game.types.composite_shapes import CompositeShape, face_list_or_none, filtered_quads
from vsrtx_blender.game.types.outfits import Inset, Outfit

ODDITIES = [{"Glow": 9}, {"enabled": "false"}, {"uv": None}, {"uv": [1, 2, 3]}, {"rotation": "90"}, {"glow": "3"}]
FILTERS = [ElementFilter(), ElementFilter(2), ElementFilter(0, ("a/*", "b")), ElementFilter(3, None, ("b",))]


def element(chance, odd, depth=0):
    made = box(end=[chance.choice([0, 4, 16]) for _ in "xyz"], renderPass=chance.choice([-1, -1, 3]))
    made |= {"name": chance.choice("abC"), "stepParentName": chance.choice(["", "a", "B", "c", "nowhere"])}
    for face in made["faces"].values():
        face |= {"texture": chance.choice(["#a", "#b"]), "uv": [chance.choice([0, 2, 5.5, 40]) for _ in range(4)]}
        face |= chance.choice([{}, {"enabled": False}, {"glow": 300}, {"rotation": 270}, {"reflectiveMode": 2}])
        face |= chance.choice(ODDITIES) if odd and chance.random() < 0.1 else {}
    return made | {"children": [element(chance, odd, depth + 1) for _ in range(chance.randrange(3 - depth))]}


def write_shapes(mod, chance):
    for number in range(60):
        roots = [element(chance, odd=number >= 30) for _ in range(2)]
        mod.write(f"shapes/{number}.json", shape(*roots, textureSizes={"b": [32, 8]}, textures={"a": f"t{number}"}))
    return mod.open()


def assert_same(quick, whole, quads):
    expected = face_list_of(whole, quads)
    assert (set(quick.labels), quick.textures) == (set(expected.labels), expected.textures)
    for label in quick.labels:
        np.testing.assert_array_equal(*(sorted(each.uvs(label).tolist()) for each in (quick, expected)))


def test_a_file_under_any_filter(mod, monkeypatch):
    assets = write_shapes(mod, random.Random(0))
    with monkeypatch.context() as patch:
        patch.setattr(shape_files, "read_shape", None)  # An editor's file needs no geometry.
        for number in range(30):
            face_list_or_none(assets, CompositeShape(f"test:{number}", filter=FILTERS[1]))
    for composite in (CompositeShape(f"test:{number}", filter=each) for number in range(60) for each in FILTERS):
        whole = shape_files.load_shape(assets, composite.location)
        assert_same(face_list_or_none(assets, composite), whole, filtered_quads(whole, composite.filter))


@pytest.mark.parametrize("repeated", ['"textures": {"b": "other"}', '"textureSizes": {"b": [64, 64]}'])
@pytest.mark.parametrize("order", ["{{{own}, {repeated}, {elements}}}", "{{{own}, {elements}, {repeated}}}"])
def test_a_repeated_table_adds_to_the_earlier_one(mod, repeated, order):
    own = '"textures": {"a": "first"}, "textureSizes": {"a": [32, 32]}'
    cube = box(faces={"up": {"texture": "#a", "uv": [0, 0, 8, 8]}})
    mod.write("shapes/s.json", order.format(own=own, repeated=repeated, elements=f'"elements": {json.dumps([cube])}'))
    faces = face_list_or_none(mod.open(), CompositeShape("test:s"))
    assert (faces.textures["a"], faces.uvs(faces.labels[0]).max()) == ("first", 8 / 32)


def test_a_patched_file(mod):
    mod.write("shapes/s.json", shape(element(random.Random(1), odd=False), textures={"a": "old"}))
    mod.write("patches/p.json", [{"file": "shapes/s", "op": "replace", "path": "/textures/a", "value": "new"}])
    assert face_list_or_none(mod.open(), CompositeShape("test:s")).textures == {"a": "new"}


def test_an_outfit(mod):
    chance = random.Random(2)
    assets = write_shapes(mod, chance)
    insets = (Inset("eye", "a", np.array([(0, 0), (0.5, 0.5)])), Inset("lip", "a", np.array([(0, 0), (1, 0.5)])))
    for _ in range(80):
        body, *guests = (CompositeShape(f"test:{chance.randrange(62)}", filter=chance.choice(FILTERS)) for _ in "123")
        shows = chance.choice([None, "a".__eq__])
        outfit = Outfit(chance.choice([body, body.unfiltered]), tuple(guests), shows, insets[: chance.randrange(3)])
        if whole := outfit.shape(assets, Context()):
            assert_same(outfit.face_list(assets), whole, whole.quads)
        else:
            assert outfit.face_list(assets) is None
