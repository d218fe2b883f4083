from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from tests.mods import solid
from tests.rigs import box
from tests.trees import cuboid, encoded
from vsrtx_blender.game.builds import Build, build_model, instancing
from vsrtx_blender.game.builds.cells import position_hash
from vsrtx_blender.game.builds.layouts import Decors
from vsrtx_blender.game.builds.voxels import visible_rectangles
from vsrtx_blender.game.shapes.model import SIDES
from vsrtx_blender.problems import VsrtxError

CLEAR = {"sideopaque": {"all": False}, "renderpass": "Transparent"}
LIQUID = {"drawtype": "liquid", "faceCullMode": "Liquid", "blockmaterial": "Liquid", "sidesolid": {"all": False}}
NORMALS = np.array([(0, 0, -1), (1, 0, 0), (0, 0, 1), (-1, 0, 0), (0, 1, 0), (0, -1, 0)])


@pytest.fixture
def world(mod):
    mod.cube("stone", "stone")
    for colour in ("red", "blue"):
        mod.cube(colour, colour, faceCullMode="MergeMaterial", blockmaterial="Glass", **CLEAR)
    mod.cube("ice", "ice", faceCullMode="Callback", blockmaterial="Ice", **CLEAR, **{"class": "BlockLakeIce"})
    mod.cube("water", "water", liquidLevel=7, **LIQUID, **CLEAR)
    mod.cube("trickle", "water", liquidLevel=2, **LIQUID, **CLEAR)
    mod.cube("moss", "moss", drawtype="surfacelayer")
    mod.write("shapes/slab.json", {"elements": [box("slab", [0, 0, 0], [16, 8, 16])]})
    mod.cube("slab", "slab", drawtype="json", shape={"base": "slab"}, sideopaque={"all": False, "down": True})
    return mod


def row(*codes):
    return Build.from_blocks({(x, 0, 0): f"test:{code}" for x, code in enumerate(codes)})


def model_of(mod, build):
    return build_model(mod.open(), build, "build")


def pictures(model):
    return np.array([model.surfaces[index].texture.base.partition(":")[2] for index in model.quads.surface])


def sides(model, picture):
    return Counter(SIDES[side] for side in model.quads.side[pictures(model) == picture])


def vector_areas(quads):
    corners = quads.positions
    return np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]) / 2


def test_layers_grids_and_dictionaries_agree(world):
    builds = [
        Build.from_layers(["s.\n.s", "..\n.s"], {"s": "test:stone"}),
        Build.from_grid([[["test:stone", ""], [None, ""]], [["", "test:stone"], ["", "test:stone"]]]),
        Build.from_blocks(dict.fromkeys([(0, 0, 0), (1, 0, 1), (1, 1, 1)], "test:stone")),
    ]
    for build in builds:
        quads = model_of(world, build).quads
        assert Counter(map(tuple, quads.cell.tolist())) == {(0, 0, 0): 6, (1, 0, 1): 5, (1, 1, 1): 5}
        assert np.abs(quads.positions - quads.cell[:, None] - 0.5).max() == 0.5
    with pytest.raises(VsrtxError, match="no block for 'x'"):
        Build.from_layers(["x"], {})


def test_a_random_heap_shows_exactly_the_faces_that_touch_air(world):
    filled = np.random.default_rng(0).random((7, 6, 5)) < 0.6
    expected = sum(np.count_nonzero(np.diff(np.pad(filled, 1), axis=axis)) for axis in range(3))
    assert len(model_of(world, Build.from_grid(np.where(filled, "test:stone", ""))).quads) == expected


def test_glass_merges_with_glass_and_hides_no_stone(world):
    model = model_of(world, row("red", "blue", "stone"))
    assert "east" not in sides(model, "red")
    assert "west" not in sides(model, "blue")
    assert sides(model, "blue")["east"] == sides(model, "stone")["west"] == 1


def test_ice_merges_with_ice_and_keeps_its_underside_over_water(world):
    model = model_of(world, Build.from_layers(["ww", "ii"], {"w": "test:water", "i": "test:ice"}))
    assert sides(model, "ice") == {"north": 2, "south": 2, "up": 2, "down": 2, "east": 1, "west": 1}


@pytest.mark.parametrize(
    ("mode", "gone"),
    [
        ("Default", set()),
        ("NeverCull", set()),
        ("Merge", set(SIDES)),
        ("Collapse", {"east", "south", "down"}),
        ("MergeMaterial", set(SIDES)),
        ("CollapseMaterial", {"east", "south", "up", "down"}),
        ("Liquid", set(SIDES)),
        ("Callback", set()),
        ("MergeSnowLayer", set(SIDES[:4])),
        ("FlushExceptTop", set(SIDES[:4])),
        ("Stairs", set(SIDES) - {"up"}),
    ],
)
def test_what_each_mode_hides_of_a_clear_block_among_its_like(mod, mode, gone):
    code = mod.cube("b", "b", faceCullMode=mode, blockmaterial="Snow", **CLEAR)
    quads = model_of(mod, Build.from_grid(np.full((3, 3, 3), code))).quads
    assert {SIDES[side] for side in quads.side[(quads.cell == 1).all(axis=1)]} == set(SIDES) - gone


def test_a_shape_loses_only_the_faces_that_lie_against_a_hidden_side(world):
    model = model_of(world, Build.from_layers(["s", "hs", "s"], {"s": "test:stone", "h": "test:slab"}))
    assert set(sides(model, "slab")) == {"north", "south", "west", "up"}
    assert sides(model, "stone")["west"] == 3


def test_water_shares_a_cell_slopes_and_fills_up_under_more_water(world):
    legend = {"w": "test:water", "t": "test:trickle", "b": ("test:slab", "test:water")}
    model = model_of(world, Build.from_layers(["wbt", "w"], legend))
    tops = model.quads[(pictures(model) == "water") & (model.quads.side == 4)]
    heights = {(x, y) for x, y, _ in tops.positions.reshape(-1, 3).tolist()}
    assert heights == {(1, 1), (2, 0.875), (3, 0.25), (0, 1.875), (1, 1.875)}
    assert len(sides(model, "slab")) == 6


def test_the_position_hash_is_murmur3():
    def murmur(*words):
        def rolled(word, bits):
            return (word << bits | word >> 32 - bits) % 2**32

        mixed = 144
        for word in words:
            mixed ^= rolled(word * 0xCC9E2D51 % 2**32, 15) * 0x1B873593 % 2**32
            mixed = (rolled(mixed, 13) * 5 + 0xE6546B64) % 2**32
        mixed ^= 3
        mixed = (mixed ^ mixed >> 16) * 0x85EBCA6B % 2**32
        mixed = (mixed ^ mixed >> 13) * 0xC2B2AE35 % 2**32
        return mixed ^ mixed >> 16

    cells = [(0, 0, 0), (1, 2, 3), (-5, 1023, 77)]
    assert (position_hash(np.array(cells, np.int16)).astype(np.int64) % 2**32).tolist() == [murmur(*c) for c in cells]


def test_alternates_vary_by_position_and_a_block_keeps_to_one(mod):
    mod.cube("rock", "", textures={"all": {"base": "a", "alternates": [{"base": "b"}, {"base": "c"}]}})
    model = model_of(mod, row(*["rock"] * 30))
    assert pictures(model).tolist() == ["abc"[pick] for pick in position_hash(model.quads.cell) % 3]
    assert set(pictures(model)) == set("abc")


def test_tiles_continue_across_a_wall(mod):
    for number in range(1, 5):
        mod.texture(f"t/{number}", solid((0, 0, 0, 255)))
    mod.cube("wall", "", textures={"all": {"base": "t/1", "tiles": [{"base": "t/*"}], "tilesWidth": 2}})
    model = model_of(mod, Build.from_layers(["ww", "ww"], {"w": "test:wall"}))
    south = model.quads.side == 2
    shown = dict(zip(map(tuple, model.quads.cell[south, :2].tolist()), pictures(model)[south], strict=True))
    assert shown == {(0, 0): "t/1", (1, 0): "t/2", (0, 1): "t/3", (1, 1): "t/4"}


def test_plants_are_turned_and_scattered(world):
    world.cube("fern", "fern", drawtype="json", shape={"base": "slab"}, randomizeRotations=True, randomDrawOffset=True)
    quads = model_of(world, Build.from_layers(["f." * 12], {"f": "test:fern"})).quads
    tops = quads[quads.side == 4]
    off_centre = tops.positions.mean(axis=1)[:, ::2] - tops.cell[:, ::2] - 0.5
    assert 0.1 < np.abs(off_centre).max() < 1 / 3
    edges = tops.positions[:, 1] - tops.positions[:, 0]
    assert np.degrees(np.arctan2(edges[:, 0], edges[:, 2])) % 45 == pytest.approx(22.5, abs=0.01)


def test_unknown_blocks_are_placeholders_listed_once_and_markers_vanish(world):
    model = model_of(world, row("ghost", "ghost", "spook", "meta-filler", "air"))
    assert set(pictures(model)) == {"unknown"}
    (problem,) = model.problems
    assert problem.message.endswith(": test:air, test:ghost, test:spook.")
    assert {model.element_names[element] for element in model.quads.element[model.quads.cell[:, 0] < 2]} == {
        "test:ghost"
    }


def decorated(code, side, spot=0, turns=0, hosts=("stone",)):
    build = row(*hosts)
    decors = Decors(np.zeros((1, 3), np.int16), *(np.array([value]) for value in (9, side, spot, turns)))
    return replace(build, codes={**build.codes, 9: code}, decors=decors)


@pytest.mark.parametrize("side", range(6))
def test_decors_stand_off_their_side_facing_out(world, side):
    model = model_of(world, decorated("test:moss", side))
    moss = model.quads[pictures(model) == "moss"]
    assert moss.positions.mean(axis=1)[0] == pytest.approx(0.5 + NORMALS[side] * (0.5 + 1 / 512))
    assert vector_areas(moss)[0] == pytest.approx(NORMALS[side])

    model = model_of(world, decorated("test:slab", side, turns=1))
    slab = model.quads[pictures(model) == "slab"]
    assert slab.positions.mean(axis=(0, 1)) == pytest.approx(0.5 + NORMALS[side] * 0.75)


def test_a_buried_decor_is_left_out(world):
    assert "moss" not in pictures(model_of(world, decorated("test:moss", 1, hosts=("stone", "stone"))))


def test_cave_art_takes_its_square_and_its_spot(world):
    model = model_of(world, decorated(world.cube("art-2-3", "art", drawtype="surfacelayer"), 2, spot=1 + 4 + 16 * 7))
    art = model.quads[pictures(model) == "art"]
    assert art.positions.mean(axis=1)[0, :2] == pytest.approx((4 / 16, 8 / 16))
    assert (art.uvs[0].min(axis=0) * 6).tolist() == pytest.approx([1, 2])


def chiselled(mod, tree, beside=()):
    build = Build.from_blocks({(0, 0, 0): "chiseledblock", **dict(beside)})
    codes = {**build.codes, 7: "test:stone", 8: "test:red", 9: "test:moss"}
    return model_of(
        mod, replace(build, codes=codes, trees={(0, 0, 0): tree if isinstance(tree, str) else encoded(tree)})
    )


def test_a_chiselled_stair_is_closed_and_shows_its_place_in_the_picture(world):
    model = chiselled(world, {"materials": [7], "cuboids": [cuboid(0, 0, 0, 16, 8, 16), cuboid(0, 8, 8, 16, 16, 16)]})
    quads = model.quads
    assert not model.problems
    assert np.abs(vector_areas(quads)).sum() == pytest.approx(5.5)
    assert (vector_areas(quads) * quads.positions[:, 0]).sum() / 3 == pytest.approx(0.75)
    assert len(quads) == 10
    south = quads[quads.side == 2]
    assert south.uvs == pytest.approx(south.positions[..., :2] * (1, -1) + (0, 1))


def test_chiselled_glass_shows_the_stone_behind_it_and_neighbours_hide_both(world):
    tree = {"materials": [7, 8], "cuboids": [cuboid(0, 0, 0, 8, 16, 16), cuboid(8, 0, 0, 16, 16, 16, 1)]}
    model = chiselled(world, tree, beside={(0, 1, 0): "test:ghost"})
    assert set(sides(model, "stone")) == set(SIDES) - {"up"}
    assert set(sides(model, "red")) == set(SIDES) - {"up", "west"}


def test_cut_faces_turned_materials_and_decors_of_a_chiselled_block(world):
    for axis in ("ns", "we"):
        world.cube(f"log-{axis}", "", textures={"all": {"base": axis}, "inside-up": {"base": "rings"}})
    tree = {"materials": ["test:log-ns"], "cuboids": [cuboid(0, 0, 0, 16, 8, 16)], "rotation": 450 << 10}
    model = chiselled(world, tree | {"decorIds": [0, 9, 0, 0, 0, 0]})
    assert Counter(pictures(model)) == {"we": 5, "rings": 1, "moss": 1}
    assert model.quads[pictures(model) == "moss"].positions[..., 2] == pytest.approx(-1 / 512)


@pytest.mark.parametrize(
    "tree",
    [
        {"materials": "x", "cuboids": 3, "rotation": "y", "decorIds": [9]},
        {"materials": [-4, 0], "cuboids": [-1, cuboid(0, 0, 0, 4, 4, 4), cuboid(9, 9, 9, 2, 2, 2)], "decorRot": -1},
    ],
)
def test_odd_chiselled_trees_still_draw(world, tree):
    assert len(chiselled(world, tree).quads) >= 6


def test_a_damaged_tree_is_reported_and_drawn_whole(world):
    model = chiselled(world, encoded({"materials": [7]})[:-4])
    assert len(model.quads) == 6
    assert "0, 0, 0: its data is cut off" in model.problems[0].message


def test_merged_rectangles_cover_each_visible_voxel_face_once():
    voxels = np.random.default_rng(0).choice(np.array([0, 0, 1, 1, 1, 2, -3], np.int16), (3, 8, 8, 8))
    voxels = voxels.repeat(2, 1).repeat(2, 2).repeat(2, 3)
    faces = visible_rectangles(voxels)
    for side, normal in enumerate(NORMALS):
        beyond = np.roll(np.pad(voxels, [(0, 0)] + [(1, 1)] * 3), -normal, (1, 2, 3))[:, 1:-1, 1:-1, 1:-1]
        painted = np.zeros_like(voxels)
        for at in np.flatnonzero(faces.side == side):
            low, high = faces.low[at] - (normal > 0), faces.high[at] + (normal < 0)
            painted[faces.block[at]][tuple(map(slice, low, high))] += faces.value[at]
        assert (painted == voxels * ((beyond <= 0) & (beyond != voxels))).all()


def test_a_lantern_takes_its_metal_and_angle_from_its_tree(world):
    world.write(
        "shapes/lamp.json", {"elements": [box("e", [0, 0, 0], [4, 4, 4], faces={"up": {"texture": "#material"}})]}
    )
    textures = {metal: {"base": metal} for metal in ("copper", "gold")}
    world.cube("lamp", "", drawtype="json", shape={"base": "lamp"}, textures=textures, **{"class": "BlockLantern"})
    build = replace(row("lamp", "lamp"), trees={(0, 0, 0): encoded({"material": "gold", "meshAngle": np.pi})})
    model = model_of(world, build)
    centres = dict(zip(pictures(model), model.quads.positions.mean(axis=1).round(4).tolist(), strict=True))
    assert centres == {"gold": [0.875, 0.25, 0.875], "copper": [1.125, 0.25, 0.125]}


def test_too_many_faces_are_refused_by_name(world, monkeypatch):
    monkeypatch.setattr(instancing, "BUILD_FACES", 9)
    with pytest.raises(VsrtxError, match="build: has more than the limit of 9 visible faces"):
        model_of(world, row("stone", "stone"))


@pytest.mark.parametrize(("given", "taller"), [(0.25, 1), (-0.25, 0)])
def test_random_sizes_grow_from_the_middle_of_the_floor(world, given, taller):
    world.cube("bush", "a", drawtype="json", shape={"base": "slab"}, randomSizeAdjust=given, **CLEAR)
    corners = model_of(world, row(*["bush"] * 40)).quads.positions.reshape(40, -1, 3)
    sizes = np.ptp(corners, axis=1)
    assert 0.75 <= sizes[:, 0].min() < 0.85 < 1.15 < sizes[:, 0].max() <= 1.25
    np.testing.assert_allclose(sizes[:, 1], 0.5 * sizes[:, 0] ** taller, atol=1e-4)
    np.testing.assert_allclose(corners[..., 2].mean(axis=1), 0.5, atol=1e-4)
    assert corners[..., 1].min() == 0
