"""Following a problem's fix clears it, and the finishes draw none."""

import json
import re
import shutil

import numpy as np
import pytest

from tests.packs.packing import FLAT, GREY, MATTE, codes, painted
from tests.packs.test_validation import BASE, CLEAR, METAL, SILVER, WARNINGS, M, N, X, made, rule
from vsrtx_blender.authoring.recipes.canvas import Canvas
from vsrtx_blender.authoring.recipes.finishes import built_in
from vsrtx_blender.contract.library import Library
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.packs.validation import checked_texture, validate_pack
from vsrtx_blender.packs.validation.fixes import FILE_FIXES, TEXTURE_FIXES, fix_file, fix_label, fixed_canvas
from vsrtx_blender.packs.writing import PackOptions, write_pack
from vsrtx_blender.packs.writing.exports import ExportWork

GLASS = rule(**{"class": "glass"})


def press_fix(mod, pack, problem):
    """As the button in Problems does, and then Export."""
    if problem.code in FILE_FIXES:
        return fix_file(pack, problem)
    assets = open_assets([mod.path, pack])
    canvas = fixed_canvas(Canvas.open(source := Library(assets).material(problem.texture)), problem)
    return export(assets, canvas, source, pack)


def export(assets, canvas, source, pack):
    recipes = {source.name: (canvas.recipe, source)}
    return write_pack(assets, ExportWork(recipes, recipes.get), pack, PackOptions(overwrite=True)).problems


def found(mod, pack, code):
    return [problem for problem in validate_pack(mod.open(), pack) if problem.code == code]


def some(rng, *values, share=None):
    """Texels drawn from these."""
    return np.array(values, np.uint8)[rng.choice(len(values), (16, 16), p=share)]


def anything(rng, low=0):
    return rng.integers(low, 256, (16, 16, 4), np.uint8)


def ribs(rng):
    heights = rng.choice([40, 128, 220], (rng.choice([4, 16]), rng.choice([8, 16])))
    return np.dstack([FLAT[..., :3], np.tile(heights, 16 // np.array(heights.shape))]).astype(np.uint8)


def several_rules(*rules):
    return {
        "materials/r.json": {"contract": "1.17", "Materials": dict(zip(["block/x", "block/*"], rules, strict=False))}
    }


# For each code with a button: the mod's picture and the pack's files.
FAULTS = {
    "steep-normals": lambda rng: (
        GREY,
        {N: some(rng, FLAT[0, 0], [*rng.integers(0, 256, 2), 129, 128], share=[0.97, 0.03])},
    ),
    "labpbr-normals": lambda rng: (GREY, {N: anything(rng, 100)} | rng.choice([{}, {N.replace("_n", "_s"): GREY}])),
    "full-height": lambda rng: (GREY, {N: some(rng, (128, 128, 255, 255), (160, 128, 251, 255))}),
    "stale-bake": lambda rng: (some(rng, GREY[0, 0], (0, 0, 0, 0), share=[0.9, 0.1]), {N: ribs(rng)}),
    "part-metal": lambda rng: (SILVER, {M: np.dstack([MATTE[..., :1], anything(rng)[..., :1], MATTE[..., 2:]])}),
    "stray-scattering": lambda rng: (
        CLEAR,
        {M: some(rng, (0, 0, 0, 255), (0, 0, 0, 250), (0, 0, 0, 99), share=[0.7, 0.27, 0.03])} | GLASS,
    ),
    "dark-metal": lambda rng: (
        anything(rng) // rng.choice([2, 3, 20]).astype(np.uint8) | np.uint8([0, 0, 0, 255]),
        {M: METAL},
    ),
    "holes-in-opaque": lambda rng: (some(rng, GREY[0, 0], (0, 0, 0, 0)), rule(**{"class": "opaque"})),
    "map-beside-art": lambda rng: (GREY, {f"textures/block/{rng.choice(['x_n', 'X_N', 'x_m'])}.png": FLAT}),
    "unknown-field": lambda rng: (
        GREY,
        several_rules({"rougness": 0.5, "roughnes": 0.1}, {"ior": 2, "iorr": 2, "Metalnes": 0}),
    ),
    "no-contract-version": lambda rng: (
        GREY,
        {"materials/r.json": rng.choice(["{materials: {}}", '{"Materials": {},}'])},
    ),
    "flicker-too-fast": lambda rng: (
        GREY,
        several_rules(
            *({key: {"amplitude": 0.1, rng.choice(["hz", "Hz"]): 99}} for key in ("emissiveFlicker", "EmissiveFlicker"))
        ),
    ),
    "wrapped-zip": lambda rng: (GREY, {M: MATTE}),
}


@pytest.mark.parametrize("code", [*TEXTURE_FIXES, *FILE_FIXES])
def test_each_button_clears_its_problem(tmp_path, monkeypatch, code):
    monkeypatch.setattr(checked_texture, "TEXELS_PER_PROBLEM", 2)  # a fix must not lean on the texels that were listed
    for seed in range(6):
        mod, folder = made(tmp_path / str(seed), *FAULTS[code](np.random.default_rng(seed)))
        pack = folder.path
        if code == "wrapped-zip":
            pack = tmp_path / shutil.make_archive(pack, "zip", pack.parent, pack.name)
        press_fix(mod, pack, next(filter(fix_label, found(mod, pack, code))))
        assert not any(map(fix_label, found(mod, pack, code))), seed
        assert code == "unknown-field" or not found(mod, pack, code)


EMITTING = painted(MATTE, 0, (200, 0, 255, 255))
# For each warning without one: the pack's files once its message has been followed. None removes a file.
FOLLOWED = {
    "too-bright": {BASE: painted(GREY, 0, (243, 243, 243, 255))},
    "metal-finishes": {M: METAL},
    "noisy-normals": {N: painted(FLAT, np.s_[::2, ::2], (136, 128, 255, 128))},
    "mask-without-nits": rule(emissiveNits=100),
    "nits-without-mask": {M: EMITTING},
    "orphan-map": {N.replace("x_n", "y_n"): None, N: FLAT},
    "idle-rule": rule("block/*", ior=2),
    "misplaced-file": {
        "materials/block/x_n.png": None,
        M.replace(".png", ".tga"): None,
        "materials/block/r.json": None,
    },
    "newer-contract": rule(),
    "tied-rules": rule(ior=2),
    "unread-on-liquid": rule(**{"class": "liquid"}),
    "undefined-on-scattering": GLASS,
    "planned-override": {"blocktypes/b.json": {"code": "b"}},
}


@pytest.mark.parametrize(("code", "base", "files"), [row[:3] for row in WARNINGS if row[0] not in FAULTS])
def test_following_a_message_leaves_no_problem(tmp_path, code, base, files):
    mod, pack = made(tmp_path, base, {name: one for name, one in (files | FOLLOWED[code]).items() if one is not None})
    assert validate_pack(mod.open(), pack.path) == []


def test_the_advice_on_a_shared_emitter_does_not_go_round_in_a_circle(tmp_path):
    mod, pack = made(tmp_path, GREY, {M: EMITTING} | rule(emissiveNits=100))
    mod.cube("lamp", "block/x", vertexFlags={"glowLevel": 200}, lightHsv=[4, 4, 14])
    mod.cube("bottle", "block/x", vertexFlags={"glowLevel": 20})
    (problem,) = validate_pack(mod.open(), pack.path)
    assert "Remove them and the emissive mask" in problem.message
    for name, content in ({M: MATTE} | rule()).items():
        pack.write(name, content)
    assert validate_pack(mod.open(), pack.path) == []


def test_what_a_message_says_to_put_in_modinfo_clears_it(mod, tmp_path):
    info = {"type": "theme", "name": "HD", "modid": "hd", "textureSize": 64}
    (mod.path / "modinfo.json").write_text(json.dumps(info))
    mod.texture(X, GREY)
    source, pack = Library(assets := mod.open()).material(X), tmp_path / "pack"
    canvas = Canvas.open(source).apply({"roughness": 0.2})
    export(assets, canvas, source, pack)
    info = {"type": "content", "name": "3D"}
    for expected in (["bad-modinfo", "load-order", "texture-size"], []):
        (pack / "modinfo.json").write_text(json.dumps(info))
        problems = export(assets, canvas, source, pack)
        assert codes(problems) == expected
        for key, value in re.findall(r'"(\w+)": ("[^"]*"|\d+)', " ".join(problem.message for problem in problems)):
            info |= {"dependencies": {key: "*"}} if value == '"*"' else {key: json.loads(value)}


@pytest.mark.parametrize("picture", [SILVER, CLEAR, painted(SILVER, 0, 0)], ids=["solid", "glass", "cutout"])
def test_no_finish_draws_a_warning(mod, tmp_path, picture):
    mod.texture(X, picture)
    mod.rules({"block/x": {"solid": True}})
    source = Library(assets := mod.open()).material(X)
    for name in built_in():
        assert export(assets, Canvas.open(source).apply({"finish": name}), source, tmp_path / name) == [], name
