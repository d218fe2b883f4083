import json

import numpy as np
import pytest

from tests.game.parts import bounds, box, drawn_elements, problem_codes, shape
from vsrtx_blender.game.shapes.model import SIDES, Gloss, RenderPass
from vsrtx_blender.game.targets import open_target
from vsrtx_blender.problems import VsrtxError


def opened(mod, document):
    mod.write("shapes/s.json", document)
    return open_target(mod.open(), "test:shapes/s")


def as_block(mod, document, **composite):
    mod.write("shapes/s.json", document)
    mod.write("blocktypes/b.json", {"code": "b", "shape": {"base": "s", **composite}})
    return open_target(mod.open(), "test:b")


def test_every_face_matches_the_independent_vectors(mod, vectors):
    cases = json.loads((vectors / "shape-geometry.json").read_text())["cases"]
    assert len(cases) >= 14
    for case in cases:
        model = as_block(mod, case["shape"], **case.get("composite", {}))
        faces = [face for face in case["faces"] if not face.get("zeroArea")]
        quads = model.quads
        assert [SIDES[side] for side in quads.side] == [face["face"] for face in faces], case["name"]
        assert [model.element_names[index] for index in quads.element] == [f["element"].split("/")[-1] for f in faces]
        assert [model.surfaces[index].code for index in quads.surface] == [face["texture"] for face in faces]
        np.testing.assert_allclose(quads.positions, [face["positions"] for face in faces], atol=1e-5)
        np.testing.assert_allclose(quads.uvs, [face["uvs"] for face in faces], atol=1e-5)


def test_a_child_starts_at_its_parents_corner_and_turns_with_it(mod):
    child = box("child", (0, 4, 0), (8, 8, 4))
    parent = box("parent", (8, 0, 8), (9, 1, 9), sides=(), rotationOrigin=[8, 0, 8], rotationY=90, children=[child])
    assert bounds(opened(mod, shape(parent))) == ([0.5, 0.25, 0], [0.75, 0.5, 0.5])


def test_a_long_chain_of_children_adds_up(mod):
    element = box("last", (1, 0, 0), (2, 1, 1))
    for _ in range(99):
        element = box("link", (1, 0, 0), (1, 0, 0), children=[element])
    assert bounds(opened(mod, shape(element))) == ([6.25, 0, 0], [6.3125, 0.0625, 0.0625])


def test_a_loosely_written_shape_equals_the_clean_one(mod):
    face = {"texture": "#a", "uv": [0, 1, 8, 9], "rotation": 90, "glow": 20, "reflectiveMode": 3}
    clean = opened(mod, shape(box("7", rotationX=22.5, faces={"north": face}, children=[box()]), textureWidth=32))
    loose = opened(
        mod,
        """{ Textures: {a: 'A'}, TEXTUREWIDTH: "32", Elements: [{
            Name: 7, FROM: ["0", 00, .0], to: [16, 0x10, 020], rotationx: "22.5", Children: [CHILD],
            faces: {N: {Texture: "#a", UV: ["0", 1, 8, 9.], Rotation: "90", Glow: "20", reflectivemode: "strong"}},
            faces: {south: {texture: "#a", enabled: "False"}, up: null, west: {texture: "#a", uv: [1, 2]}},
        }]}""".replace("CHILD", json.dumps(box())),
    )
    assert np.array_equal(loose.quads.positions, clean.quads.positions)
    assert np.array_equal(loose.quads.uvs, clean.quads.uvs)
    assert (loose.surfaces, loose.element_names) == (clean.surfaces, clean.element_names)


def test_labels_reach_the_surface_and_meta_faces_are_left_out(mod):
    face = {"texture": "#a", "glow": 999, "reflectiveMode": 4, "windMode": [-1, 3, 3, 0]}
    lit = box("lit", faces={"up": face}, renderPass=3, climateColorMap="climatePlantTint", shade=False, zOffset=2)
    model = opened(mod, shape(lit, box("marker", renderPass=6), box("plain", sides=["up"], renderPass=-1)))
    first, second = (model.surfaces[index] for index in model.quads.surface)
    assert (first.glow, first.gloss, first.render_pass) == (255, Gloss.SPARKLY, RenderPass.TRANSPARENT)
    assert (first.climate.code, second.climate, second.render_pass) == ("climatePlantTint", None, None)
    assert model.quads.wind.tolist() == [[0, 3, 3, 0], [0] * 4]
    assert (model.quads.shaded.tolist(), model.quads.z_offset.tolist()) == ([False, True], [2, 0])
    assert drawn_elements(model) == ["lit", "plain"]


@pytest.mark.parametrize(
    ("element", "words"),
    [
        ({"name": "leg", "to": [1, 1, 1]}, "\"from\" of element 'leg' is missing"),
        (box("leg", end=[1, 1]), "\"to\" of element 'leg' is [1, 1]"),
        (box("leg", end=[1, "tall", 1]), "list of 3 numbers"),
        (box("leg", end=[1, None, 1]), "list of 3 numbers"),
        (box("leg", rotationX="NaN"), '"rotationX"'),
        (box("leg", rotationX=[1]), '"rotationX"'),
        (box("leg", faces={"up": 3}), "face 'up' of element 'leg' is 3"),
        (box("leg", faces={"up": {"uv": [0, 0, {}, 1]}}), "\"uv\" of face 'up' of element 'leg'"),
        (box("leg", children={"a": 1}), "children of element 'leg'"),
        (box("leg", scaleX=1e9, children=[box(scaleX=1e9)]), "1,000 km"),
    ],
)
def test_a_bad_element_is_named(mod, element, words):
    with pytest.raises(VsrtxError) as error:
        opened(mod, shape(box(), element))
    assert words in error.value.message
    assert error.value.file.endswith("s.json")


@pytest.mark.parametrize("document", [{}, {"elements": []}, shape(box(sides=()))])
def test_a_shape_may_draw_nothing(mod, document):
    assert len(opened(mod, document).quads) == 0


@pytest.mark.parametrize(
    ("composite", "names"),
    [
        ({"quantityElements": 3}, "a a1 a11"),
        ({"selectiveElements": ["a"]}, "a"),
        ({"selectiveElements": ["A"]}, ""),
        ({"selectiveElements": ["a/*"]}, "a a1 a11 a2"),
        ({"selectiveElements": ["a/a2", "b*"]}, "a a2 bb b1"),
        ({"selectiveElements": ["a/a1", "a/a2"]}, "a a1 a2"),
        ({"selectiveElements": ["a", "a/*"]}, "a"),
        ({"ignoreElements": ["a1"]}, "a a2 bb b1"),
        ({"ignoreElements": ["a/a1"]}, "bb b1"),
        ({"selectiveElements": ["*"], "ignoreElements": ["a1", "bb"]}, "a a1 a11 a2"),
    ],
)
def test_element_filters(mod, composite, names):
    tree = shape(box("a", children=[box("a1", children=[box("a11")]), box("a2")]), box("bb", children=[box("b1")]))
    assert drawn_elements(as_block(mod, tree, **composite)) == names.split()


def test_a_bare_shape_borrows_what_it_leaves_to_its_type(mod):
    for name in ("own", "lent", "oak"):
        mod.write(f"textures/{name}.png", b"")
    elements = [box(code=code) for code in ("own", "disk", "open", "nobody")]
    mod.write("shapes/chair-tall.json", shape(*elements, textures={"own": "own", "disk": "C:/art/wood"}))
    textures = {"own": {"base": "lent"}, "disk": {"base": "lent"}, "open": {"base": "{wood}"}}
    groups = [{"code": "wood", "states": ["oak"]}, {"code": "size", "states": ["low", "tall"]}]
    chair = {"code": "chair", "variantgroups": groups, "shape": {"base": "chair-{size}"}, "textures": textures}
    mod.write("blocktypes/chair.json", chair)
    model = open_target(mod.open(), "test:shapes/chair-tall")
    assert [surface.texture.base for surface in model.surfaces] == ["test:own", "test:lent", "test:oak", "game:unknown"]
    assert problem_codes(model) == ["unbound-texture"]
    assert "#nobody" in model.problems[0].message
