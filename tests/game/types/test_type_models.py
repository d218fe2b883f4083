import json

import numpy as np
import pytest

from tests.game.parts import bounds, box, drawn_elements, problem_codes, shape, textures_by_side
from tests.mods import solid
from vsrtx_blender.game.formats.textures import BlendMode, Composite, Overlay
from vsrtx_blender.game.shapes.model import SIDES, Gloss, RenderPass
from vsrtx_blender.game.shapes.primitives import NORMALS
from vsrtx_blender.game.targets import open_target
from vsrtx_blender.game.types.blocks import CullMode, find_block

FOLDERS = {"block": "blocktypes", "item": "itemtypes", "entity": "entities"}


def drawn(mod, kind="block", choices=None, **fields):
    mod.write(f"{FOLDERS[kind]}/x.json", {"code": "x", **fields})
    return open_target(mod.open(), f"{kind}:test:x", **choices or {})


def bases(**paths):
    return {code: {"base": path} for code, path in paths.items()}


def normals(quads):
    crossed = np.cross(quads.positions[:, 1] - quads.positions[:, 0], quads.positions[:, 2] - quads.positions[:, 0])
    return crossed / np.linalg.norm(crossed, axis=1, keepdims=True)


def test_a_cube_has_the_default_shapes_uvs_but_for_a_half_turn_on_top(mod):
    cube, default = (drawn(mod, drawtype=kind, texture={"base": "a"}).quads for kind in ("Cube", "json"))
    assert np.array_equal(normals(cube), NORMALS)
    assert np.array_equal(cube.positions, default.positions)
    assert np.array_equal(cube.uvs[[0, 1, 2, 3, 5]], default.uvs[[0, 1, 2, 3, 5]])
    assert np.array_equal(cube.uvs[4], 1 - cube.positions[4][:, [0, 2]])
    assert np.array_equal(cube.uvs[2], np.abs(cube.positions[2][:, :2] - (0, 1)))


@pytest.mark.parametrize(
    ("fields", "faces", "top"),
    [
        ({"drawtype": "transparent"}, 6, 1),
        ({"drawtype": "BlockLayer_3"}, 6, 3 / 8),
        ({"drawtype": 13, "liquidLevel": 5}, 6, 5 / 8),
        ({"drawtype": "cross"}, 2, 1.41),
        ({"drawtype": "crossandsnowlayer_2"}, 2, 1.41),
        ({"drawtype": "surfacelayer"}, 1, 1 / 512),
        ({"drawtype": "JSONAndWater", "shape": {"base": "game:block/basic/slab/slab-down"}}, 6, 0.5),
    ],
)
def test_draw_types(mod, fields, faces, top):
    model = drawn(mod, texture={"base": "a"}, **fields)
    assert (len(model.quads), bounds(model)[1], model.problems) == (faces, [1, round(top, 5), 1], ())


def test_a_layers_sides_show_the_bottom_of_the_picture(mod):
    uvs = drawn(mod, drawtype="blocklayer_2", texture={"base": "a"}).quads.uvs
    assert set(uvs[:4, :, 1].ravel()) == {0.75, 1}


def test_snow_comes_from_the_games_snow_layer(mod):
    mod.write("game:blocktypes/snow.json", {"code": "snowlayer-1", "texture": {"base": "snow"}})
    model = drawn(mod, drawtype="crossandsnowlayer_2", texture={"base": "a"})
    assert model.quads.positions[2:, :, 1].max() == 0.25
    assert {model.surfaces[index].texture.base for index in model.quads.surface[2:]} == {"game:snow"}


def test_empty_and_meta_blocks_draw_nothing(mod):
    assert len(drawn(mod, drawtype="empty").quads) == len(drawn(mod, renderpass="meta").quads) == 0


def test_texture_code_precedence(mod):
    textures = bases(north="n", horizontals="h", westeast="no", verticals="v", all="no")
    expected = ["test:n", "test:h", "test:h", "test:h", "test:v", "test:v"]
    assert list(textures_by_side(drawn(mod, drawtype="cube", textures=textures)).values()) == expected
    mod.write("other:shapes/s.json", shape())
    for kind, textures, texture in (
        ("block", {}, "other:a"),
        ("block", bases(all="all"), "test:all"),
        ("block", bases(all="all", a="inherit"), "other:a"),
        ("item", bases(all="all"), "other:a"),
        ("item", bases(a="own"), "test:own"),
    ):
        assert drawn(mod, kind, shape={"base": "other:s"}, textures=textures).surfaces[0].texture.base == texture


@pytest.mark.parametrize(
    ("texture", "overlay"),
    [
        ({"base": "a", "overlays": ["b"], "rotation": 90, "alpha": 128}, Overlay("test:b")),
        (
            {"base": "a@90å128", "overlays": ["no"], "blendedOverlays": [{"base": "b", "blendMode": "colordodge"}]},
            Overlay("test:b", BlendMode.COLOR_DODGE),
        ),
        ({"base": "A++3~game:b@90å128"}, Overlay("game:b", BlendMode.MULTIPLY)),
    ],
)
def test_composite_textures(mod, texture, overlay):
    assert drawn(mod, texture=texture).surfaces[0].texture == Composite("test:a", (overlay,), 90, 128)


def test_alternates_pair_shapes_with_textures(mod):
    for name in ("rock2", "rock1", "other"):
        mod.texture(name, solid(255))
    mod.write("shapes/s.json", shape(box(end=(16, 16, 4))))
    fields = {
        "shape": {"base": "s", "rotateY": 180, "alternates": [{"rotateY": 90}]},
        "texture": {"base": "rock*", "overlays": ["moss"], "alternates": [{"base": "other"}]},
    }
    models = [drawn(mod, choices={"alternate": alternate}, **fields) for alternate in range(3)]
    assert [model.surfaces[0].texture.name for model in models] == [
        "test:rock1++0~test:moss",
        "test:rock2",
        "test:other",
    ]
    south, west = ([0, 0, 0.75], [1, 1, 1]), ([0, 0, 0], [0.25, 1, 1])
    assert [bounds(model) for model in models] == [south, west, south]
    assert find_block(mod.open(), "test:x").alternates == 3


def test_tiles_follow_the_position(mod):
    for number in (1, 2, 3, 10):
        mod.texture(f"tile{number}", solid(255))
    drawn(mod, drawtype="cube", texture={"base": "tile*", "tiles": [{"base": "tile*"}], "tilesWidth": 2})
    cells = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 1, 1), (2, 2, 0)])
    tiles, indices = find_block(mod.open(), "test:x").tiles("south", SIDES.index("south"), cells)
    assert [tiles[index].base.removeprefix("test:tile") for index in indices] == ["1", "2", "3", "10", "1"]


def test_overlays_and_the_close_up_shape_are_drawn_too(mod):
    for name in ("main", "lid", "close"):
        mod.write(f"shapes/{name}.json", shape(box(name)))
    composite = {"base": "main", "scale": 0.5, "overlays": [{"base": "lid", "offsetY": 1}]}
    model = drawn(mod, shape=composite, lod0Shape={"base": "close"})
    assert drawn_elements(model) == ["main", "lid", "close"]
    assert bounds(model)[1] == [1, 1.5, 1]
    assert model.skeleton.elements.names == ("main",)


def test_flags_and_light_reach_every_surface(mod):
    mod.write("shapes/s.json", shape(box(faces={"up": {"texture": "#a", "glow": 30}})))
    model = drawn(
        mod,
        shape={"base": "s"},
        renderpass="opaquenocull",
        lightHsvByType={"*": [70, "3", 32]},
        vertexFlags={"glowLevel": 64, "reflective": True, "zOffset": 2, "windMode": "leaves"},
        attributesByType={"*": {"vsrtxMaterial": {"a": {"roughnessByType": {"x": 0.2}}}}},
        seasonColorMap="seasonalGrass",
    )
    (surface,) = model.surfaces
    assert (surface.glow, surface.gloss, surface.render_pass) == (94, Gloss.WEAK, RenderPass.OPAQUE_NO_CULL)
    assert (surface.owner.code, surface.owner.light_hsv, surface.code) == ("test:x", (63, 3, 31), "a")
    assert json.loads(surface.owner.material_overrides) == {"a": {"roughness": 0.2}}
    assert (surface.season.code, model.quads.z_offset[0], model.quads.wind.tolist()) == ("seasonalGrass", 2, [[3] * 4])


def test_top_soil_tints_only_its_grass(mod):
    textures = bases(all="soil", specialSecondTexture="grass")
    model = drawn(mod, drawtype="topsoil", textures=textures, climateColorMap="climatePlantTint")
    *_, west, up, down = (model.surfaces[index] for index in model.quads.surface)
    assert (west.grass.base, west.grass_half, up.grass_half) == ("test:grass", 0, 1)
    assert (up.texture.base, up.climate.code, down.grass, down.climate) == ("test:soil", "climatePlantTint", None, None)


def test_culling_facts(mod):
    sides = {"all": False, "Verticals": True, "down": "false"}
    drawn(mod, sideopaque=sides, faceCullMode="MergeMaterial", blockmaterial="Glass")
    block = find_block(mod.open(), "test:x")
    assert block.side_opaque == (False, False, False, False, True, False)
    assert (all(block.side_solid), block.cull_mode, block.material) == (True, CullMode.MERGE_MATERIAL, "glass")


@pytest.mark.parametrize("kind", ["block", "item", "entity"])
@pytest.mark.parametrize(("content", "code"), [(None, "missing-shape"), ("{elements: [", "broken-json")])
def test_a_lost_shape_is_a_cube_and_one_problem(mod, kind, content, code):
    if content:
        mod.write("shapes/s.json", content)
    fields = {"shape": {"base": "s", "selectiveElements": ["leg"]}}
    model = drawn(mod, kind, **fields, client=fields)
    assert (len(model.quads), problem_codes(model)) == (6, [code])


def test_a_bad_value_is_reported_and_left_at_its_default(mod):
    model = drawn(mod, drawtype="round", shape={"rotateY": "{turn}"}, texture={"base": "a"})
    assert (len(model.quads), problem_codes(model)) == (6, ["bad-field", "bad-field"])


def test_a_flat_item_is_a_closed_upright_slab_of_its_texels(mod):
    picture = np.zeros((8, 8, 4), np.uint8)
    picture[..., 3] = np.random.default_rng(0).choice([0, 5, 6, 255], (8, 8))
    mod.texture("knife", picture)
    quads = drawn(mod, "item", texture={"base": "knife"}).quads
    corners, texel = quads.positions.astype(float), 1.5 / 8
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0])
    assert (areas * corners[:, 0]).sum() / 3 == pytest.approx((picture[..., 3] > 5).sum() * texel**2 / 16)
    np.testing.assert_allclose(areas.sum(axis=0), 0, atol=1e-6)
    columns, rows = (quads.uvs.mean(axis=1) * 8).astype(int).T
    assert (picture[rows, columns, 3] > 5).all()
    front = normals(quads)[:, 2] > 0.9
    np.testing.assert_allclose(corners[front, :, 0], (quads.uvs[front, :, 0] * 8 - 0.5) * texel - 0.125)
    np.testing.assert_allclose(corners[front, :, 1], (7.5 - quads.uvs[front, :, 1] * 8) * texel - 0.125)


def test_an_entity_is_centred_scaled_and_wears_its_overlays(mod):
    mod.write("shapes/body.json", shape(box("Head", (0, 8, 8), (8, 16, 16)), animations=[{"code": "nod"}]))
    hat = box("hat", (0, 8, 0), (8, 12, 8), code="felt", stepParentName="head")
    mod.write("hats:shapes/hat.json", shape(hat, box("loose"), textures={"felt": "felt"}, textureWidth=32))
    client = {"shape": {"base": "body", "overlays": [{"base": "hats:hat"}]}, "size": 2, "glowLevel": 9}
    model = drawn(mod, "entity", client=client)
    assert drawn_elements(model) == ["Head", "hat"]
    assert bounds(model) == ([0, 1, 0], [1, 2.5, 1])
    assert [(surface.texture.base, surface.glow) for surface in model.surfaces] == [("test:a", 9), ("hats:felt", 9)]
    assert model.quads.uvs[6:, :, 0].max() == 0.25
    assert (model.skeleton.elements.parents[1], model.skeleton.animations) == (0, ({"code": "nod"},))


def test_a_lantern_takes_its_metal_lining_and_glass(mod):
    codes = ("material", "material-deco", "material-grid", "lining", "glass", "a")
    mod.write("shapes/s.json", shape(*(box(code=code) for code in codes), textures=dict.fromkeys(codes, "shape")))
    colours = [{"code": "color", "states": ["quartz", "blue"]}]
    mod.write(
        "game:blocktypes/g.json", {"code": "glass", "variantgroups": colours, "textures": bases(material="{color}")}
    )
    names = [prefix + metal for metal in ("copper", "iron", "gold") for prefix in ("", "deco-", "grid-")]
    fields = {"class": "BlockLantern", "shape": {"base": "s"}, "lightHsv": [7, 3, 18]}
    fields["textures"] = {name: {"base": name} for name in names}

    def look(**choices):
        surfaces = drawn(mod, choices=choices, **fields).surfaces
        return " ".join(surface.texture.base.partition(":")[2] for surface in surfaces), surfaces[-1].owner.light_hsv

    assert look() == ("copper deco-copper grid-copper copper quartz shape", (7, 3, 18))
    assert look(metal="iron", lining="gold", glass="blue") == ("iron deco-iron grid-iron gold blue shape", (42, 4, 21))
    assert "copper, iron, gold" in drawn(mod, choices={"metal": "tin"}, **fields).problems[0].message


def test_a_block_with_no_faces_still_has_its_glow_checked(mod):
    mod.write("blocktypes/air.json", {"code": "gas", "drawtype": "empty", "vertexFlags": {"glowLevel": "bright"}})
    assert problem_codes(open_target(mod.open(), "gas")) == ["bad-field"]
