import json
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from PIL import Image

from tests.mods import Mod, solid
from tests.packs.packing import FLAT, GREY, MATTE, change, codes, export, material, painted
from vsrtx_blender.authoring.recipes.canvas import Canvas
from vsrtx_blender.authoring.texels.bake import BakeSettings
from vsrtx_blender.cli import main
from vsrtx_blender.contract.scalars import FIELDS, read_scalars
from vsrtx_blender.files import SAMPLE_MOD
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.packs.validation import validate_pack
from vsrtx_blender.packs.validation.schema import material_schema

X = "test:block/x"
N, M, BASE = "materials/textures/block/x_n.png", "materials/textures/block/x_m.png", "textures/block/x.png"
SILVER, WHITE, CLEAR = (solid(rgba, 16) for rgba in ((200, 200, 200, 255), (255,) * 4, (200, 200, 200, 90)))
METAL, SMOOTH = solid((80, 255, 0, 255), 16), solid((0, 0, 0, 255), 16)
LEFT = np.s_[:, :8]


def noise():
    xy = np.random.default_rng(0).uniform(-0.45, 0.45, (16, 16, 2))
    unit = np.dstack([xy, np.sqrt(1 - (xy**2).sum(axis=-1))])
    return np.dstack([np.rint(128 + 127 * unit), FLAT[..., 3]]).astype(np.uint8)


def rule(pattern="block/x", **scalars):
    return {"materials/r.json": {"contract": "1.17", "materials": {pattern: scalars}}}


def made(tmp_path, base, files):
    mod, pack = Mod(tmp_path / "mod"), Mod(tmp_path / "pack", modid="pack")
    mod.texture(X, base)
    for location, content in files.items():
        pack.write(location, content)
    return mod, pack


# The code, the mod's picture, the pack's files, and whether --fix mends it.
ERRORS = [
    ("map-size", GREY, {N: FLAT[:8]}, False),
    ("unreadable-png", GREY, {M: b"\x89PNG\r\n\x1a\n cut"}, False),
    ("map-beside-art", GREY, {"textures/block/x_n.png": FLAT}, True),
    ("reserved-name", GREY, {"textures/block/door_n.png": GREY}, False),
    ("steep-normals", GREY, {N: painted(FLAT, (2, 3), (239, 128, 190, 128))}, True),
    ("steep-normals", GREY, {N: painted(FLAT, (2, 3), 128)}, True),
    ("out-of-range", GREY, rule(ior=4), False),
    ("two-emitter-colours", GREY, rule(emissiveKelvin=1900, emissiveColor=[1, 1, 1]), False),
    ("contract-version", GREY, {"materials/r.json": {"contract": "2.0", "materials": {}}}, False),
    ("broken-json", GREY, {"materials/r.json": "{a b}"}, False),
]
WARNINGS = [
    ("part-metal", GREY, {M: painted(MATTE, 0, (200, 90, 0, 255))}, True),
    ("too-bright", GREY, {BASE: painted(GREY, 0, (244, 244, 244, 255))}, False),
    ("dark-metal", GREY, {M: METAL}, False),
    ("metal-finishes", SILVER, {M: painted(METAL, np.s_[4:8, 4:8], (94, 255, 0, 255))}, False),
    ("noisy-normals", GREY, {N: noise()}, False),
    ("stray-scattering", CLEAR, {M: painted(SMOOTH, (2, 3), (0, 0, 0, 254))} | rule(**{"class": "glass"}), True),
    ("mask-without-nits", GREY, {M: painted(MATTE, 0, (200, 0, 255, 255))}, False),
    ("nits-without-mask", GREY, rule(emissiveNits=100), False),
    ("stale-bake", GREY, {N: painted(FLAT, LEFT, (128, 128, 255, 200))}, True),
    ("full-height", GREY, {N: solid((128, 128, 255, 255), 16)}, True),
    ("holes-in-opaque", painted(GREY, 0, 0), rule(**{"class": "opaque"}), True),
    ("labpbr-normals", GREY, {N: painted(solid((127, 127, 255, 255), 16), LEFT, (127, 180, 255, 255))}, True),
    ("labpbr-normals", GREY, {N: solid((127, 127, 255, 255), 16)}, True),
    ("labpbr-normals", GREY, {N: painted(solid((128, 128, 255, 240), 16), LEFT, (128, 180, 255, 240))}, True),
    ("labpbr-normals", GREY, {N: painted(FLAT, LEFT, (128, 128, 200, 128))}, True),
    ("misplaced-file", GREY, {"materials/block/x_n.png": FLAT}, False),
    ("misplaced-file", GREY, {M.replace(".png", ".tga"): MATTE}, False),
    ("misplaced-file", GREY, {"materials/block/r.json": {"contract": "1.17", "materials": {}}}, False),
    ("orphan-map", GREY, {N.replace("x_n", "y_n"): FLAT}, False),
    ("idle-rule", GREY, rule("blocks/*", ior=2), False),
    ("unknown-field", GREY, rule(rougness=0.5), True),
    ("flicker-too-fast", GREY, rule(emissiveFlicker={"amplitude": 0.1, "hz": 60}), True),
    ("newer-contract", GREY, {"materials/r.json": {"contract": "1.20", "materials": {}}}, False),
    ("no-contract-version", GREY, {"materials/r.json": {"materials": {}}}, True),
    ("tied-rules", GREY, {"materials/a.json": rule("block/x*", ior=2)["materials/r.json"]} | rule(ior=3), False),
    ("unread-on-liquid", GREY, rule(ior=1.4, **{"class": "liquid"}), False),
    ("undefined-on-scattering", CLEAR, {M: solid((0, 0, 0, 99), 16)} | rule(solid=True, **{"class": "glass"}), False),
    ("planned-override", GREY, {"blocktypes/b.json": {"code": "b", "attributes": {"vsrtxMaterial": {}}}}, False),
]


@pytest.mark.parametrize(
    ("code", "base", "files", "mendable"), ERRORS + WARNINGS, ids=[row[0] for row in ERRORS + WARNINGS]
)
def test_each_fault_is_found_alone_and_mended_if_that_is_mechanical(tmp_path, capsys, code, base, files, mendable):
    mod, pack = made(tmp_path, base, files)
    command = ["validate", str(pack.path), "-a", str(mod.path), "--json"]
    assert main(command) == any(code == row[0] for row in ERRORS)
    (problem,) = json.loads(capsys.readouterr().out)["problems"]
    assert problem["code"] == code and Path(problem["file"]).is_relative_to(pack.path)
    main([*command, "--fix"])
    assert codes(validate_pack(mod.open(), pack.path)) == ([] if mendable else [code])


CORRECT = {
    "exactly 60 degrees": (GREY, {N: painted(FLAT, LEFT, (238, 128, 192, 128))}),
    "an _n without alpha": (GREY, {N: FLAT[..., :3].copy()}),
    "normals painted without their blue": (GREY, {N: painted(FLAT, LEFT, (128, 180, 255, 128))}),
    "bright art left alone": (WHITE, {M: MATTE}),
    "a white flame": (GREY, {BASE: WHITE, M: solid((200, 0, 255, 255), 16)} | rule(emissiveNits=10)),
    "a trace of part metal": (GREY, {M: painted(MATTE, np.s_[0, :7], (200, 90, 0, 255))}),
    "fine tiers": (SILVER, {M: painted(METAL, LEFT, (93, 255, 0, 255))}),
    "gold beside steel": (painted(SILVER, LEFT, (255, 210, 90, 255)), {M: painted(METAL, LEFT, (30, 255, 0, 255))}),
    "rust on steel": (SILVER, {M: painted(METAL, LEFT, MATTE[0, 0])}),
    "dark metal with no headroom": (painted(GREY, 0, 255), {M: METAL}),
    "ice": (CLEAR, {M: solid((0, 0, 0, 217), 16)} | rule(**{"class": "glass"})),
    "a family rule": (GREY, rule("block/**", roughness=0.5)),
}


@pytest.mark.parametrize(("base", "files"), CORRECT.values(), ids=CORRECT)
def test_a_correct_pack_has_no_problems_with_or_without_its_mod(tmp_path, base, files):
    mod, pack = made(tmp_path, base, files)
    assert validate_pack(mod.open(), pack.path) == validate_pack(open_assets([]), pack.path) == []


def test_bright_art_beside_a_retouch_is_excused_where_the_original_shows_it(tmp_path):
    mod, pack = made(tmp_path, WHITE, {BASE: painted(WHITE, 0, (9, 9, 9, 255))})
    assert validate_pack(mod.open(), pack.path) == []
    assert codes(validate_pack(open_assets([]), pack.path)) == ["too-bright"]


def test_what_is_no_pack_is_one_error(mod, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut.zip").write_bytes(b"PK")
    mod.texture(X, GREY)
    for name, code in (("empty", "no-assets"), ("cut.zip", "bad-origin")):
        assert codes(validate_pack(open_assets([mod.path, tmp_path / name]), tmp_path / name)) == [code]


def test_the_sample_mod_is_a_correct_pack():
    assert validate_pack(open_assets([]), SAMPLE_MOD) == []


def test_dark_metal_is_blamed_on_a_map_but_not_on_a_rule_that_repeats_the_fallback(mod, tmp_path):
    iron = mod.texture("block/metal/iron", solid((187, 187, 187, 255), 16))  # 0.497 in linear light
    assets = mod.open()
    assert export(assets, [change(assets, iron, metalness=1)], tmp_path / "ruled") == []
    (problem,) = export(assets, [change(assets, iron, m=METAL)], tmp_path / "mapped")
    assert "49% on average, where real ones reach 50%" in problem.message


@pytest.mark.parametrize(("code", "base", "files"), [row[:3] for row in ERRORS + WARNINGS])
def test_each_fault_is_found_without_a_mod_where_the_pack_has_the_picture(tmp_path, code, base, files):
    _, pack = made(tmp_path, base, {BASE: base} | files)
    assert codes(validate_pack(open_assets([]), pack.path)) == [code]


def test_without_the_picture_glass_is_still_checked_and_what_was_skipped_is_said(tmp_path, capsys):
    mod, pack = made(tmp_path, CLEAR, {M: painted(SMOOTH, (2, 3), (0, 0, 0, 254))} | rule(**{"class": "glass"}))
    for flags in ([], ["-a", str(mod.path)]):
        main(["validate", str(pack.path), *flags])
        said = capsys.readouterr().err
        assert "stray-scattering" in said and ("Pictures of test are not loaded" in said) == (not flags)


def test_a_step_between_two_islands_is_no_stale_bake(tmp_path):
    n = painted(FLAT, LEFT, (128, 128, 255, 200))
    mod, pack = made(tmp_path, GREY, {N: n})
    assets = mod.open()
    islands = BakeSettings(islands=((0, 0, 8, 16), (8, 0, 8, 16)))
    canvas = Canvas.open(material(X, mod.path)).with_map("n", n).baked(islands)
    assert export(assets, [(canvas.recipe, canvas.source)], tmp_path / "baked") == []
    assert validate_pack(assets, tmp_path / "baked") == []
    mod.write("blocktypes/b.json", {"code": "b", "shape": {"base": "b"}, "textures": {"all": {"base": "block/x"}}})
    faces = {side: {"texture": "#all", "uv": [x, 0, x + 8, 16]} for side, x in (("north", 0), ("south", 8))}
    mod.write("shapes/b.json", {"elements": [{"from": [0, 0, 0], "to": [16, 16, 16], "faces": faces}]})
    assert validate_pack(mod.open(), pack.path) == []


def test_a_problem_lists_its_texels_and_a_bad_file_stops_no_other(tmp_path):
    mod, pack = made(tmp_path, GREY, {M: b"junk", N: painted(FLAT, (2, 3), (255, 128, 128, 128))})
    unreadable, steep = validate_pack(mod.open(), pack.path)
    assert (unreadable.code, steep.texture, steep.texels) == ("unreadable-png", X, ((3, 2),))


def test_holes_count_only_where_an_opaque_face_samples_them(tmp_path):
    mod, pack = made(tmp_path, painted(GREY, np.s_[0, 8:], 0), {M: MATTE})
    mod.write("blocktypes/b.json", {"code": "b", "shape": {"base": "b"}, "textures": {"all": {"base": "block/x"}}})
    for right, expected in ((8, []), (9, [((8, 0),)])):
        face = {"north": {"texture": "#all", "uv": [0, 0, right, 16]}}
        mod.write("shapes/b.json", {"elements": [{"from": [0, 0, 0], "to": [16, 16, 16], "faces": face}]})
        assert [problem.texels for problem in validate_pack(mod.open(), pack.path)] == expected


def test_glow_faces_take_nits_without_a_mask_but_unlit_blocks_should_not_share_them(tmp_path):
    mod, pack = made(tmp_path, GREY, rule(emissiveNits=100))
    mod.cube("lamp", "block/x", vertexFlags={"glowLevel": 200}, lightHsv=[4, 4, 14])
    assert validate_pack(mod.open(), pack.path) == []
    mod.cube("bottle", "block/x", vertexFlags={"glowLevel": 20})
    assert codes(validate_pack(mod.open(), pack.path)) == ["shared-emitter"]


def test_overlays_need_a_map_and_cannot_emit_differently_from_their_base(tmp_path):
    mod, pack = made(tmp_path, GREY, rule("block/ore", roughness=0.2))
    mod.texture("block/ore", painted(GREY, LEFT, 0))
    mod.cube("ore", "", textures={"all": {"base": "block/x", "overlays": ["block/ore"]}})
    assert codes(validate_pack(mod.open(), pack.path)) == ["idle-overlay-rule"]
    pack.rules({"block/x": {"emissiveNits": 1}, "block/ore": {"emissiveNits": 2}}, "materials/r.json")
    for texture in (X, "test:block/ore"):
        pack.texture(texture, m=solid((200, 0, 255, 255), 16))
    assert codes(validate_pack(mod.open(), pack.path)) == ["mixed-emitters"]


def test_a_first_m_says_what_it_does_to_face_labels(mod, tmp_path):
    mod.texture(X, GREY)
    mod.cube("dull", "block/x", vertexFlags={"glowLevel": 20})
    mod.cube("shiny", "block/x", vertexFlags={"reflective": True})
    assets = mod.open()
    found = [codes(export(assets, [change(assets, X, m=MATTE)], tmp_path / "pack")) for _ in range(2)]
    assert found == [["ends-face-gloss", "no-emitter-power"], []]


def test_a_repaint_that_drops_earlier_maps_is_reported(tmp_path):
    mod, pack = made(tmp_path, GREY, {BASE: SILVER})
    mod.texture(X, m=MATTE)
    assert codes(validate_pack(mod.open(), pack.path)) == ["repaint-drops-material"]


def test_records_reveal_a_repainted_picture_and_height_changed_after_the_bake(mod, tmp_path):
    mod.texture(X, GREY)
    assets, pack = mod.open(), tmp_path / "pack"
    export(assets, [change(assets, X, n=painted(FLAT, LEFT, (160, 128, 251, 128)))], pack)
    n = painted(material(X, mod.path, pack).n, (1, 1, 3), 130)
    Image.fromarray(n).save(pack / "assets/test" / N)
    mod.texture(X, SILVER)
    assert codes(validate_pack(mod.open(), pack)) == ["repainted", "stale-bake"]


def test_the_published_schema_is_current_and_agrees_with_the_reader():
    assert (Path(__file__).parents[2] / "docs/material.schema.json").read_text() == material_schema()
    schema = jsonschema.Draft202012Validator(json.loads(material_schema()))
    values = [
        -1,
        0.5,
        2,
        33,
        2000,
        "glass",
        [1, 0.5, 0],
        [2, 2],
        {"amplitude": 1, "hz": 2},
        {"color": [1, 1, 1], "distance": 0},
    ]
    rules = [{name: value} for name in [*FIELDS, "shine"] for value in values]
    for scalars in [*rules, {"solid": True}, {"emissiveKelvin": 1900, "emissiveColor": [1, 1, 1]}]:
        valid = schema.is_valid({"contract": "1.17", "materials": {"a": scalars}})
        assert valid == (not read_scalars(scalars, "", "")[1]), scalars
