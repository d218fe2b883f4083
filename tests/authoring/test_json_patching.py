import json
import random

import pyjson5
import pytest

from vsrtx_blender.authoring.json_patching import Patch, Renamed, patched


@pytest.mark.parametrize(
    ("before", "patch", "after"),
    [
        ("{a: 1, /* } */ B: [{}, '}']}", Patch(b=2), "{a: 1, /* } */ B: 2}"),
        ("{\r\n\ta: 1 // one\r\n}", Patch(b=2), '{\r\n\ta: 1, // one\r\n\t"b": 2\r\n}'),
        ('{\n "a": 1,\n "b": 2\n}', Patch(b=None), '{\n "a": 1\n}'),
        ("{rough: 1} // é", Patch(rough=Renamed("roughness")), '{"roughness": 1} // é'),
    ],
)
def test_only_the_patched_part_changes(before, patch, after):
    assert patched(before.encode(), patch, "").decode() == after


@pytest.mark.parametrize("relaxed", [False, True])
def test_any_patch_gives_the_merged_document(relaxed):
    rng = random.Random(1)
    for _ in range(400):
        inner = {key: rng.choice([1, "}\",'//", [1, {"a": 2}]]) for key in rng.sample("abcd", rng.randrange(4))}
        patch = {key: rng.choice([None, 7]) for key in rng.sample("abcd", rng.randrange(5))}
        text = json.dumps({"x": inner, "y": 0}, indent=rng.choice([None, 2]))
        text = text.replace("\n", " // c, }\n").replace('"y": 0', "y: 0,") if relaxed else text
        result = (pyjson5.decode if relaxed else json.loads)(patched(text.encode(), Patch(x=Patch(patch)), "").decode())
        assert result == {"x": {key: value for key, value in (inner | patch).items() if value is not None}, "y": 0}
