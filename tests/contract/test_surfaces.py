import json
import math

import numpy as np
import pytest

from tests.mods import solid
from vsrtx_blender.contract.face_groups import drawing_of
from vsrtx_blender.contract.material import Edit, Material, edited
from vsrtx_blender.contract.sampling import face_areas
from vsrtx_blender.contract.settings import Settings
from vsrtx_blender.contract.surfaces import shade_of
from vsrtx_blender.game.formats.png import fingerprint
from vsrtx_blender.game.formats.textures import Composite
from vsrtx_blender.game.shapes.model import Gloss, Model, Owner, Quads, RenderPass, Surface

SQUARE = np.array([(0, 0, 0), (0, 1, 0), (1, 1, 0), (1, 0, 0)])
WHOLE = [(1, 1), (1, 0), (0, 0), (0, 1)]
DARK, LIT = solid((9, 0, 0, 255)), solid((9, 0, 40, 255))
TORCH = Owner("t:torch", (4, 4, 14))


def drawn(surfaces, m=None, scalars=None, uvs=WHOLE, **settings):
    """A square metre of each surface."""

    def material_of(name):
        return Material(name, solid((200, 200, 200, 255)), None, m, scalars or {}, {"base": "a.png", "m": "a_m.png"})

    rows = range(len(surfaces))
    model = Model("t", Quads.of([SQUARE for _ in rows], [uvs for _ in rows], surface=rows), tuple(surfaces), ("e",))
    drawing = drawing_of(model, material_of, Settings(**settings))
    return drawing.quads, [shade_of(draw, material_of, Settings(**settings)) for draw in drawing.draws]


def shade(texture="t:a", m=None, scalars=None, settings=None, **labels):
    return drawn([Surface(Composite(texture), **labels)], m, scalars, **settings or {})[1][0]


@pytest.mark.parametrize(
    ("texture", "gloss", "scalars", "expected"),
    [
        ("t:block/stone", Gloss.NONE, {}, (0.85, 0)),
        ("t:block/metal/iron", Gloss.NONE, {}, (0.55, 1)),
        ("t:block/metal/iron", Gloss.MILD, {}, (0.6, 1)),
        ("t:block/metal", Gloss.SPARKLY, {}, (0.15, 0)),
        ("t:sheetmetal/iron", Gloss.STRONG, {}, (0.25, 0)),
        ("t:metal/iron", Gloss.STRONG, {"roughness": 0.7}, (0.7, 1)),
        ("t:metal/iron", Gloss.NONE, {"metalness": 0}, (0.55, 0)),
    ],
)
def test_each_field_falls_back_on_its_own(texture, gloss, scalars, expected):
    result = shade(texture, scalars=scalars, gloss=gloss)
    assert (result.roughness, result.metalness) == expected


def test_classes_follow_the_render_pass_unless_a_rule_says():
    classes = [shade(render_pass=value).material_class for value in (*map(RenderPass, (0, 1, 2, 3, 4, 5, 7, 8)), None)]
    assert classes == ["opaque", "cutout", "thin", "glass", "liquid", "opaque", "cutout", "cutout", "cutout"]
    assert shade(render_pass=RenderPass.TRANSPARENT, scalars={"class": "opaque"}).material_class == "opaque"


@pytest.mark.parametrize(
    ("texture", "m", "expected"),
    [
        ("t:a", None, (0.5, False)),
        ("t:a", LIT, (0.5, True)),
        ("t:a", DARK, (0, False)),
        ("game:block/candle", LIT, (0, True)),
    ],
)
def test_glow_under_authored_nits(texture, m, expected):
    emission = shade(texture, m, {"emissiveNits": 10}, glow=64).emission
    assert (emission.glow, emission.uses_mask) == pytest.approx(expected, abs=0.001)


def test_flux_is_shared_between_a_block_s_glow_faces():
    owner = Owner("t:lamp", (4, 4, 7))
    _, shades = drawn([Surface(Composite("t:a"), owner=owner, glow=glow) for glow in (255, 51, 0)])
    lumens = [math.pi * shade.emission.nits * shade.emission.glow**2 for shade in shades]
    assert lumens == pytest.approx([25 / 1.2, 25 * 0.2 / 1.2, 0])


def test_glow_without_any_power_is_a_labelled_placeholder():
    result = shade(glow=255)
    assert result.sources["emissiveNits"].startswith("placeholder")
    assert [problem.code for problem in result.problems] == ["no-emitter-power"]
    assert not shade(glow=255, owner=Owner("t:off", (0, 0, 0))).emission.lit


@pytest.mark.parametrize(("planned", "nits", "roughness"), [(False, 10, 0.85), (True, 40, 0.3)])
def test_planned_rules(planned, nits, roughness):
    owner = Owner("t:lamp", (0, 0, 14), json.dumps({"all": {"roughness": 0.2}, "north": {"roughness": 0.3}}))
    scalars = {"emissiveNits": 10, "emissiveRefLevel": 7}
    result = shade(scalars=scalars, settings={"planned_rules": planned}, owner=owner, code="north", glow=255)
    assert (result.emission.nits, result.roughness) == (nits, roughness)


def test_a_lantern_s_flame_grows_and_its_glass_goes_dark():
    lantern = Owner("game:lantern-up", (7, 3, 18))
    flame = Surface(Composite("game:block/candle"), owner=lantern, glow=255)
    pane = Surface(Composite("game:block/glass/quartz"), owner=lantern, glow=255, render_pass=RenderPass.TRANSPARENT)
    quads, (flame, pane) = drawn([flame, pane])
    assert face_areas(quads.positions) == pytest.approx([2.4**2, 1])
    assert (quads.uvs[0] * 4).tolist() == [[1.5, 1.5]] * 4
    assert (flame.emission.nits, pane.emission.lit) == (530_000, False)


@pytest.mark.parametrize(("u", "column"), [(0, 0), (0.5, 2), (1, 3)])
def test_a_zero_width_uv_reads_the_texel_to_its_right_and_never_wraps(u, column):
    quads, _ = drawn([Surface(Composite("t:a"))], uvs=[(u, 0.25), (u, 0), (u, 0), (u, 0.25)])
    assert (quads.uvs[0, :, 0] * 4).tolist() == [column + 0.5] * 4


def test_the_fallback_look_has_no_maps_or_rules():
    result = shade(m=LIT, scalars={"emissiveNits": 5, "class": "glass"}, settings={"look": "fallback"})
    assert (result.m, result.material_class, result.emission.lit) == (None, "cutout", False)


def test_an_edit_outlives_a_repaint_and_waits_out_a_resize():
    edit = Edit("t:a", fingerprint(DARK), {"m": LIT}, {"ior": 2})
    repainted, resized = edited(Material("t:a", LIT), edit), edited(Material("t:a", solid(0, 8)), edit)
    assert (repainted.m is LIT, [problem.code for problem in repainted.problems]) == (True, ["repainted"])
    assert (resized.m, [problem.code for problem in resized.problems]) == (None, ["resized"])
