import pytest

from tests.mods import Mod
from vsrtx_blender.game.mods.patches import read_document
from vsrtx_blender.game.types.catalogue import Catalogue

ORIGINAL = {"list": [1, 2], "object": {"a": [1], "b": 1}, "a/b~ c": 0}


def patched(mod, *patches, file="blocktypes/x"):
    mod.write(f"{file}.json", ORIGINAL)
    mod.write("patches/p.json", [{"file": file, **patch} for patch in patches])
    return read_document(mod.open(), f"test:{file}.json")


@pytest.mark.parametrize(
    ("patch", "changes"),
    [
        ({"op": "add", "path": "/list/-", "value": [3]}, {"list": [1, 2, [3]]}),
        ({"op": "add", "path": "/list/0", "value": 3}, {"list": [3, 1, 2]}),
        ({"op": "add", "path": "/object", "value": {"c": 1}}, {"object": {"c": 1}}),
        ({"Op": "AddMerge", "Path": "/list", "Value": [3]}, {"list": [1, 2, 3]}),
        ({"op": "addmerge", "path": "/object", "value": {"a": [2], "b": None}}, {"object": {"a": [1, 2], "b": 1}}),
        ({"op": "addmerge", "path": "/new", "value": {"xByType": {"*": 1}}}, {"new": {"xByType": {"*": 1}}}),
        ({"op": "addeach", "path": "/list/1", "value": [3, 4]}, {"list": [1, 3, 4, 2]}),
        ({"op": "replace", "path": "/a~1b~0%20c", "value": 5}, {"a/b~ c": 5}),
        ({"op": "remove", "path": "/list/0"}, {"list": [2]}),
        ({"op": "copy", "fromPath": "/object/a", "path": "/list"}, {"list": [1, 2, 1]}),
        ({"op": "move", "fromPath": "/object/b", "path": "/c"}, {"object": {"a": [1]}, "c": 1}),
        ({"op": "move", "fromPath": "/list/1", "path": "/list/0"}, {"list": [2, 1]}),
    ],
)
def test_each_operation(mod, patch, changes):
    assert patched(mod, patch) == (ORIGINAL | changes, [])


@pytest.mark.parametrize(
    "patch",
    [
        {"op": "replace", "path": "/List", "value": 1},
        {"op": "add", "path": "/no/parent", "value": 1},
        {"op": "add", "path": "/list/3", "value": 1},
        {"op": "add", "path": "/list/²", "value": 1},
        {"op": "add", "path": "/list/0/x", "value": 1},
        {"op": "add", "path": "/new"},
        {"op": "addmerge", "path": "/list", "value": 1},
        {"op": "addeach", "path": "/list", "value": [1]},
        {"op": "remove", "path": "/list/-"},
        {"op": "remove", "path": ""},
        {"op": "move", "fromPath": "/none", "path": "/list"},
        {"op": "test", "path": "/list"},
    ],
)
def test_a_failing_patch_is_reported_and_the_next_one_runs(mod, patch):
    document, (problem,) = patched(mod, patch, {"op": "add", "path": "/next", "value": 1})
    assert document == ORIGINAL | {"next": 1}
    assert problem.file.endswith("p.json")
    assert "patch 1 " in problem.message


@pytest.mark.parametrize(
    ("file", "fields", "applies"),
    [
        ("blocktypes/x", {"enabled": False}, False),
        ("blocktypes/x", {"side": "Server"}, True),
        ("blocktypes/x", {"sideType": "client"}, False),
        ("shapes/x", {"side": "client"}, True),
        ("shapes/x", {"side": "server"}, False),
        ("blocktypes/x", {"condition": {"when": "hard", "isValue": "true"}}, False),
        ("blocktypes/x", {"dependsOn": [{"modid": "test"}, {"modid": "survival"}]}, True),
        ("blocktypes/x", {"dependsOn": [{"modid": "test"}, {"modid": "other"}]}, False),
        ("blocktypes/x", {"dependsOn": [{"modid": "other", "invert": True}]}, True),
        ("blocktypes/x", {"file": "test:BlockTypes/*"}, True),
        ("blocktypes/x", {"file": "game:blocktypes/x.json"}, False),
    ],
)
def test_when_a_patch_applies(mod, file, fields, applies):
    document, _ = patched(mod, {"op": "add", "path": "/new", "value": 1, **fields}, file=file)
    assert ("new" in document) == applies


def test_patches_run_in_load_order_before_variants_are_made(mod, tmp_path):
    mod.write("blocktypes/b.json", {"code": "b", "variantgroups": [{"code": "n", "states": ["own"]}]})
    later = Mod(tmp_path / "later", "a")
    for patcher in (mod, later):
        patch = {"file": "test:blocktypes/b", "op": "add", "path": "/variantgroups/0/states/-", "value": patcher.domain}
        patcher.write("patches/p.json", [patch])
    later.write("patches/broken.json", "[{")
    catalogue = mod.open(later).derived(Catalogue)
    assert list(catalogue.types("block")[0].variants) == ["test:b-own", "test:b-test", "test:b-a"]
    assert [problem.code for problem in catalogue.problems("block")] == ["broken-json"]


def test_repeated_copies_cannot_blow_a_file_up(mod, monkeypatch):
    monkeypatch.setattr("vsrtx_blender.limits.PATCHED_VALUES", 1000)
    document, problems = patched(mod, *[{"op": "copy", "fromPath": "/list", "path": "/list"}] * 200)
    assert len(document["list"]) <= 1000
    assert "too large" in problems[-1].message
