import io
import json

import pytest

from tests.mods import solid
from vsrtx_blender.cli import main


@pytest.fixture
def vsrtx(mod, capsys):
    mod.cube("iron", mod.texture("block/metal/iron", solid((90, 90, 90, 255))))
    mod.cube("rock", mod.texture("block/rock", solid((90, 90, 90, 255))))
    mod.rules({"block/metal/*": {"roughness": 0.3}})

    def run(*arguments):
        return main([*arguments, "-a", str(mod.path)]), *capsys.readouterr()

    return run


@pytest.mark.parametrize("pattern", ["IRO", "test:i*", "i*n"])
def test_list_filters(vsrtx, pattern):
    assert vsrtx("list", pattern)[:2] == (0, "test:iron\n")


def test_inspect_says_where_each_value_came_from(vsrtx):
    code, out, _ = vsrtx("inspect", "test:iron", "--json")
    values = json.loads(out)["materials"][0]["values"]
    assert (code, values["roughness"]["value"], values["metalness"]["value"]) == (0, 0.3, 1)
    assert "rules.json" in values["roughness"]["source"]
    assert values["metalness"]["source"] == "fallback: metal folder"


def test_an_unknown_code_suggests_near_ones(vsrtx):
    code, _, err = vsrtx("inspect", "test:irn")
    assert (code, "test:iron" in err) == (1, True)


def test_a_wrong_call_exits_with_2(vsrtx):
    assert vsrtx("list", "--kind", "song")[0] == 2


def test_list_says_why_it_may_be_short(vsrtx, mod):
    mod.write("blocktypes/slate.json", "{code: ")
    code, out, err = vsrtx("list", "slate")
    assert (code, out) == (0, "")
    assert "No block matches 'slate'" in err
    assert "slate.json: is not valid JSON" in err


def test_a_name_that_the_pipe_cannot_take_is_escaped(vsrtx, mod, monkeypatch):
    mod.cube("石", "block/rock")
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr("sys.stdout", pipe)
    assert vsrtx("list", "石")[0] == 0
    assert pipe.buffer.getvalue().strip() == rb"test:\u77f3"


def test_inspect_shows_a_colour_that_comes_from_the_block_s_light(vsrtx, mod):
    mod.cube("lamp", "block/rock", lightHsv=[0, 0, 14], vertexFlags={"glowLevel": 255})
    colour = json.loads(vsrtx("inspect", "test:lamp", "--json")[1])["materials"][0]["values"]["emissiveColor"]
    assert (colour["value"], "light level of 14" in colour["source"]) == ([1, 1, 1], True)
