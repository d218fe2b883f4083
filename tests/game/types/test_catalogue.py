import pytest

from tests.game.parts import problem_codes
from vsrtx_blender.game.formats.fields import Context, Fields
from vsrtx_blender.game.targets import list_targets, open_target
from vsrtx_blender.game.types.catalogue import Catalogue
from vsrtx_blender.problems import VsrtxError


def group(code, *states, **fields):
    return {"code": code, "states": list(states), **fields}


def variants(mod, *groups, **fields):
    mod.write("blocktypes/b.json", {"code": "b", "variantgroups": list(groups), **fields})
    (found,) = mod.open().derived(Catalogue).types("block")
    return {code.removeprefix("test:"): variant.parts for code, variant in found.variants.items()}


def test_the_first_group_varies_fastest(mod):
    found = variants(mod, group("x", "a", "B-c"), group("y", 1, ""))
    assert list(found) == ["b-a-1", "b-b-c-1", "b-a", "b-b-c"]
    assert found["b-b-c-1"] == {"x": "B-c", "y": "1"}


def test_added_pooled_and_selective_groups(mod):
    selective = group("log", "ns", "we", combine="SelectiveMultiply", onVariant="x")
    found = variants(mod, group("x", "log"), group("odd", "z", combine="add"), selective, group("x", "leaf"))
    assert found == {
        "b-z": {"odd": "z"},
        "b-log-ns": {"x": "log", "log": "ns"},
        "b-log-we": {"x": "log", "log": "we"},
        "b-leaf": {"x": "leaf"},
    }


def test_world_properties_default_to_the_games_domain(mod):
    for domain, state in (("game", "g"), ("test", "t")):
        mod.write(f"{domain}:worldproperties/p.json", {"Code": "kind", "Variants": [{"Code": state}]})
    assert variants(mod, {"states": ["s"], "loadFromProperties": "p"}) == {"b-s": {"kind": "s"}, "b-g": {"kind": "g"}}
    assert list(variants(mod, {"code": "k", "loadFromPropertiesCombine": ["test:p", "p"]})) == ["b-t", "b-g"]


def test_a_missing_property_loses_only_its_own_variants(mod):
    assert list(variants(mod, group("x", "a", loadFromProperties="none"))) == ["b-a"]
    assert "missing-property" in problem_codes(open_target(mod.open(), "test:b-a"))


@pytest.mark.parametrize(
    ("fields", "codes"),
    [
        ({"skipVariants": ["*-a", "test:b-b"]}, ["b-c"]),
        ({"skipVariants": ["game:b-a"]}, ["b-a", "b-b", "b-c"]),
        ({"allowedVariants": ["@b-(?:a|b)"], "skipVariants": ["B-A"]}, ["b-b"]),
        ({"allowedVariants": ["none"]}, ["b"]),
    ],
)
def test_skipped_and_allowed_variants(mod, fields, codes):
    assert list(variants(mod, group("x", "a", "b", "c"), **fields)) == codes


def test_too_many_variants_are_refused_and_the_rest_loads(mod):
    assert variants(mod, *(group(f"g{index}", *range(10)) for index in range(30))) == {}
    good = mod.cube("good", "a")
    assert list_targets(mod.open()) == [good]
    with pytest.raises(VsrtxError, match="past the limit of 100,000"):
        open_target(mod.open(), "test:b-1-1")


def test_the_work_of_making_variants_is_limited(mod, monkeypatch):
    groups = [group(name, *range(100)) for name in "xy"]
    assert variants(mod, *groups, skipVariants=[f"*-{index}-*" for index in range(1001)]) == {}
    monkeypatch.setattr("vsrtx_blender.limits.VARIANTS", 150)
    for name in "bc":
        mod.write(f"blocktypes/{name}.json", {"code": name, "variantgroups": groups[:1]})
    catalogue = mod.open().derived(Catalogue)
    assert len(catalogue.codes("block")) == 100
    assert [problem.code for problem in catalogue.problems("block")] == ["too-many-variants"]


def test_by_type_takes_the_first_match_and_merges_under_the_same_spelling():
    document = {
        "shape": {"base": "{wood}/{none|side}/{none}", "list": [1], "keep": 1},
        "shapeByType": {"*-pine-*": {"base": "no"}, "*-oak-*": {"list": [2], "keep": None}, "*": {"base": "no"}},
        "nested": [{"valuebytype": {"@.*-up": "{side}"}, "goneByType": {"other": 1}, "{wood}": 1}],
        "sizeByType": {"*": "2.5"},
        "size": 1,
    }
    fields = Fields([document], Context("f", "log-oak-up", {"wood": "oak", "side": "up"}))
    assert fields.value("Shape") == {"base": "oak/up/{none}", "list": [1, 2], "keep": 1}
    assert fields.value("nested") == [{"value": "up", "{wood}": 1}]
    assert fields.integer("size") == 2


def test_two_spellings_bind_in_turn():
    fields = Fields([{"textures": {"a": 1, "b": 1}, "TexturesByType": {"*": {"b": 2, "B": 3}}}], Context(code="x"))
    assert fields.entries("textures") == {"a": 1, "b": 2, "B": 3}


def test_inheritance_chains_and_ignores_case(mod):
    mod.write("game:blocktypes/root.json", {"enabled": False, "Shape": {"base": "s", "scale": 2}, "list": [1], "n": 1})
    mod.write("blocktypes/middle.json", {"inheritFrom": "game:blocktypes/root", "shape": {"Scale": 3}, "n": None})
    mod.write("blocktypes/b.json", {"code": "b", "enabled": True, "inheritFrom": "blocktypes/middle.json", "list": [2]})
    catalogue = mod.open().derived(Catalogue)
    assert catalogue.codes("block") == ["test:b"]
    fields = catalogue.find("block", "test:b").fields
    assert [fields.value(name) for name in ("shape", "list", "n")] == [{"base": "s", "scale": 3}, [2], 1]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ({"code": "bad", "inheritFrom": "blocktypes/bad"}, "in a circle"),
        ('{code: "bad",\n a: 1\n b: 2}', "line 3"),
        ({"drawtype": "cube"}, "no code"),
        ([1], "one type"),
    ],
)
def test_a_broken_type_gives_one_problem_and_the_rest_loads(mod, content, words):
    mod.write("blocktypes/bad.json", content)
    mod.write("blocktypes/commented.json", "// {code: 'old'}")
    good = mod.cube("good", "a")
    assets = mod.open()
    assert list_targets(assets) == [good]
    (problem,) = assets.derived(Catalogue).problems("block")
    assert problem.file.endswith("bad.json")
    assert words in problem.message
    with pytest.raises(VsrtxError, match=words):
        open_target(assets, "test:bad")


def test_a_runaway_pattern_is_reported_and_the_next_case_is_taken(mod):
    cases = {"@(x|x)*[yz]": {"all": {"base": "no"}}, "*": {"all": {"base": "yes"}}}
    code = mod.cube("x" * 40, "a", texturesByType=cases)
    model = open_target(mod.open(), code)
    assert model.surfaces[0].texture.base == "test:yes"
    assert problem_codes(model) == ["runaway-pattern"]


def test_a_missing_parent_leaves_a_types_own_fields(mod):
    code = mod.cube("b", "a", inheritFrom="blocktypes/none")
    model = open_target(mod.open(), code)
    assert (model.surfaces[0].texture.base, problem_codes(model)) == ("test:a", ["bad-inheritance"])


def test_a_grandparent_is_looked_for_in_the_childs_domain(mod):
    for domain in ("test", "other"):
        mod.write(f"{domain}:config/top.json", {"textures": {"all": {"base": domain}}})
    mod.write("other:config/middle.json", {"inheritFrom": "config/top", "drawtype": "cube"})
    mod.write("blocktypes/b.json", {"code": "b", "inheritFrom": "other:config/middle"})
    assert open_target(mod.open(), "test:b").surfaces[0].texture.base == "test:test"


def test_a_compatibility_file_keeps_its_own_domain_and_patches_last(mod):
    mod.write("compatibility/game/blocktypes/b.json", {"code": "b", "drawtype": "cube", "texture": {"base": "a"}})
    patch = {"op": "replace", "file": "game:blocktypes/b", "path": "/texture/base"}
    mod.write("compatibility/game/patches/p.json", [patch | {"value": "last"}])
    mod.write("patches/p.json", [patch | {"value": "first"}])
    assert open_target(mod.open(), "test:b").surfaces[0].texture.base == "test:last"
