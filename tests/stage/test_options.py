import json
import subprocess
import sys

import pytest

from vsrtx_blender.problems import VsrtxError
from vsrtx_blender.stage.options import OPTIONS, Options


def test_text_reads_as_the_value_and_json_round_trips():
    options = Options(stage="Noon", size="320x200", samples="8", held_position="1,-2,3.5", water="true")
    assert options == Options(stage="noon", size=(320, 200), samples=8, held_position=(1, -2, 3.5), water=True)
    assert Options.from_json(json.loads(json.dumps(options.as_json()))) == options


@pytest.mark.parametrize(
    ("given", "says"),
    [
        ({"stage": "sunet"}, "Did you mean sunset"),
        ({"size": "100000x5"}, "from 4 to 16384"),
        ({"size": 512}, "960x720"),
        ({"samples": 2.5}, "whole number"),
        ({"hour": float("nan")}, "from 0 to 24"),
        ({"zoom": None}, "zoom is None"),
        ({"wether": 1}, "Did you mean weather"),
        ({"camera_position": (1, 1, 1), "camera_target": "1,1,1"}, "own target"),
    ],
)
def test_a_bad_value_says_what_would_do(given, says):
    with pytest.raises(VsrtxError, match=says):
        Options.from_json(given)


def test_an_option_outranks_the_stage():
    assert Options(stage="cave").chosen("held_light") == "torch"
    assert Options(stage="cave", held_light="none").chosen("held_light") == "none"
    assert Options(motion="sweep").chosen("held_light") == "torch"
    assert Options(quality="final", samples=3).chosen("samples") == 3


def test_the_manual_names_every_option(request):
    manual = (request.config.rootpath / "docs" / "stages.md").read_text(encoding="utf-8")
    assert [name for name in OPTIONS if f"`{name}`" not in manual] == []


def test_options_need_no_blender(request):
    code = "import sys, vsrtx_blender.stage.options; sys.exit('bpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=request.config.rootpath)
