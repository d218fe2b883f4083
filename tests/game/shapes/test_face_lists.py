import random

import numpy as np

from tests.game.parts import box, shape
from vsrtx_blender.game.shapes import shape_files
from vsrtx_blender.game.shapes.face_lists import face_list_of, load_face_list

ODDITIES = [{"Glow": 9}, {"enabled": "false"}, {"uv": None}, {"uv": [1, 2, 3]}, {"rotation": "90"}, {"glow": "3"}]


def element(chance, odd, depth=0):
    made = box(end=[chance.choice([0, 4, 16]) for _ in "xyz"], renderPass=chance.choice([-1, -1, 3]))
    for face in made["faces"].values():
        face |= {"texture": chance.choice(["#a", "#b"]), "uv": [chance.choice([0, 2, 5.5, 40]) for _ in range(4)]}
        face |= chance.choice([{}, {"enabled": False}, {"glow": 300}, {"rotation": 270}, {"reflectiveMode": 2}])
        face |= chance.choice(ODDITIES) if odd and chance.random() < 0.1 else {}
    return made | {"children": [element(chance, odd, depth + 1) for _ in range(chance.randrange(3 - depth))]}


def test_the_quick_reading_agrees_with_the_whole_one(mod, monkeypatch):
    chance = random.Random(0)
    for number in range(60):
        mod.write(f"shapes/{number}.json", shape(element(chance, odd=number >= 30), textureSizes={"b": [32, 8]}))
    assets = mod.open()
    with monkeypatch.context() as patch:
        patch.setattr(shape_files, "read_shape", None)  # An editor's file needs no geometry.
        for number in range(30):
            load_face_list(assets, f"test:shapes/{number}.json")
    for location in assets.under("shapes/"):
        whole = shape_files.load_shape(assets, location)
        quick, expected = load_face_list(assets, location), face_list_of(whole, whole.quads)
        assert set(quick.labels) == set(expected.labels)
        for label in quick.labels:
            np.testing.assert_array_equal(*(sorted(each.uvs(label).tolist()) for each in (quick, expected)))
