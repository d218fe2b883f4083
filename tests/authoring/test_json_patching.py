import json
import random
import re

import pyjson5
import pytest

from vsrtx_blender.authoring.json_patching import Patch, Renamed, difference, patched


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


@pytest.mark.parametrize("relaxed", [False, True])
def test_any_change_to_a_list_keeps_every_comment_and_means_the_new_list(relaxed):
    rng = random.Random(2)

    def item():
        return {
            key: rng.choice([1, "]//", ["a", "b"], {"c": rng.random()}]) for key in rng.sample("abc", rng.randint(1, 3))
        }

    for _ in range(600):
        before = [item() for _ in range(rng.randrange(5))]
        after = [one | item() if rng.random() < 0.3 else one for one in rng.sample(before, rng.randint(0, len(before)))]
        for _ in range(rng.randrange(3)):
            after.insert(rng.randint(0, len(after)), item())
        notes = iter(range(100))

        def gap(notes=notes):
            return rng.choice(["", " ", "\n  ", *[f" // n{next(notes)}.\n", f"/* n{next(notes)}. */"] * relaxed])

        text = ",".join(gap() + "{" + gap() + json.dumps(one)[1:].replace("[", "[" + gap()) + gap() for one in before)
        text = f'{{"steps": [{text}{rng.choice(["", ","]) * (relaxed and bool(before))}{gap()}], "z": 0}}'
        result = patched(text.encode(), difference({"steps": before}, {"steps": after}), "").decode()
        assert (pyjson5.decode if relaxed else json.loads)(result) == {"steps": after, "z": 0}
        assert sorted(re.findall(r"n\d+\.", result)) == sorted(re.findall(r"n\d+\.", text))
