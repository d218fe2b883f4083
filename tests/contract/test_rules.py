import random
import re

import pytest

from tests.mods import Mod, solid
from vsrtx_blender.contract.library import Library
from vsrtx_blender.contract.rules import pattern_matches
from vsrtx_blender.contract.scalars import read_scalars

GREY, RED = solid((90, 90, 90, 255)), solid((200, 0, 0, 255))


def codes(problems):
    return [problem.code for problem in problems]


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("block/*", "block/a", True),
        ("block/*", "block/a/b", False),
        ("block/**", "block/a/b", True),
        ("block/**/a", "block/a", True),
        ("**/a", "a", True),
        ("**/a", "ba", False),
        ("a.c", "abc", False),
        ("granite1*", "granite1", True),
        ("block", "block/a", False),
        ("*a" * 40 + "b", "a" * 200, False),
    ],
)
def test_patterns(pattern, path, expected):
    assert pattern_matches(pattern, path) is expected


def test_patterns_agree_with_regular_expressions():
    rng = random.Random(3)
    meaning = {"a": "a", "b": "b", "a/": "a/", "*b": "[^/]*b", "a**b": "a.*b", "b/**/a": "b/(.*/)?a"}
    for _ in range(3000):
        parts, path = rng.choices(list(meaning), k=rng.randint(1, 3)), "".join(rng.choices("ab/", k=rng.randint(1, 7)))
        assert pattern_matches("".join(parts), path) == bool(re.fullmatch("".join(map(meaning.get, parts)), path))


def test_rules_merge_by_specificity_then_load_order_then_file_name(mod, tmp_path):
    texture = mod.texture("block/metal/iron", GREY)
    mod.rules({"block/metal/iron": {"roughness": 0.1}, "block/**": {"ior": 1.1, "metalness": 0}}, "materials/z.json")
    pack = Mod(tmp_path / "pack")
    pack.rules({"BLOCK/metal/*": {"roughness": 0.9}, "block/**": {"ior": 1.2}}, "materials/a.json")
    pack.rules({"**": {"solid": True}}, "other:materials/a.json")
    material = Library(mod.open(pack)).material(texture)
    assert material.scalars == {"roughness": 0.1, "ior": 1.2, "metalness": 0}
    assert "z.json" in material.sources["roughness"]
    assert "a.json" in material.sources["ior"]
    assert not material.problems


def test_a_tie_in_one_origin_goes_to_the_later_file_and_warns(mod):
    texture = mod.texture("a1", GREY)
    mod.rules({"a1": {"emissiveKelvin": 1900}}, "materials/a.json")
    mod.rules({"a1*": {"emissiveColor": [1, 0, 0]}}, "materials/b.json")
    material = Library(mod.open()).material(texture)
    assert material.scalars == {"emissiveColor": [1, 0, 0]}
    assert codes(material.problems) == ["tied-rules"]


@pytest.mark.parametrize(("repaint", "kept"), [(RED, False), (GREY, True), (GREY[..., :3], True)])
def test_a_repaint_drops_earlier_maps_and_rules_but_a_copy_does_not(mod, tmp_path, repaint, kept):
    texture = mod.texture("a", GREY, n=solid((130, 128, 255, 9)))
    mod.rules({"a": {"roughness": 0.2}})
    theme = Mod(tmp_path / "theme")
    theme.texture("a", repaint.copy(), m=solid((1, 0, 0, 255)))
    material = Library(mod.open(theme)).material(texture)
    assert (material.n is not None, "roughness" in material.scalars, not material.dropped) == (kept,) * 3
    assert material.m is not None


def test_a_normal_map_without_alpha_has_no_relief(mod):
    texture = mod.texture("a", GREY, n=solid((128, 128, 255, 0))[..., :3].copy(), m=GREY[..., :3].copy())
    material = Library(mod.open()).material(texture)
    assert (material.n[0, 0, 3], material.m[0, 0, 3]) == (128, 255)


def test_unusable_maps_and_pictures_are_reported_and_fall_back(mod):
    mod.texture("a", GREY, n=solid((128, 128, 255, 128), 8))
    mod.write("materials/textures/a_m.png", b"not a picture")
    library = Library(mod.open())
    material, missing = library.material("test:a"), library.material("test:gone")
    assert (material.n, material.m, codes(material.problems)) == (None, None, ["map-size", "unreadable-png"])
    assert not missing.found
    assert "assets/test/textures/gone.png" in missing.problems[0].message


@pytest.mark.parametrize(
    ("version", "applies", "problems"),
    [
        ("1.1", True, []),
        (1.17, True, []),
        ("1.2", True, []),
        ("1.18", True, ["newer-contract"]),
        ("2.0", False, ["contract-version"]),
    ],
)
def test_contract_versions(mod, version, applies, problems):
    texture = mod.texture("a", GREY)
    mod.write("materials/a.json", {"Contract": version, "Materials": {"a": {"Roughness": "0.5"}}})
    library = Library(mod.open())
    assert (library.material(texture).scalars == {"roughness": 0.5}, codes(library.problems)) == (applies, problems)


@pytest.mark.parametrize(
    "given",
    [
        {"roughness": 1.01},
        {"roughness": True},
        {"roughness": None},
        {"emissiveNits": float("nan")},
        {"emissiveNits": 10**400},
        {"ior": 0.9},
        {"class": "metal"},
        {"emissiveColor": [0, 0, 0]},
        {"emissiveColor": "red"},
        {"absorption": {"color": [1, 1, 1], "distance": 0}},
        {"emissiveFlicker": {"hz": 3}},
    ],
)
def test_values_out_of_range_are_errors_and_ignored(given):
    scalars, problems = read_scalars(given, "f", "rule")
    assert (scalars, codes(problems)) == ({}, ["out-of-range"])


def test_a_misspelt_field_suggests_the_likely_one():
    assert "emissiveNits" in read_scalars({"emisiveNits": 1}, "f", "rule")[1][0].message


def test_a_mod_s_maps_stay_with_its_compatibility_picture_whatever_loads_later(mod, tmp_path):
    texture = mod.texture("rock", GREY)
    bridge, pack = Mod(tmp_path / "bridge", "bridge"), Mod(tmp_path / "pack")
    bridge.write("compatibility/test/textures/rock.png", RED)
    bridge.texture(texture, n=GREY)
    pack.texture(texture, solid((0, 0, 200, 255)), m=GREY)
    material = Library(mod.open(bridge, pack)).material(texture)
    assert (material.base[0, 0, 0], material.n is None, material.m is None) == (200, False, True)
