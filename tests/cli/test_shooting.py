import json
import math
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.mods import solid
from vsrtx_blender.cli import build_parser, main
from vsrtx_blender.cli.shooting import options_from
from vsrtx_blender.stage.options import OPTIONS

TINY = ["--size", "16x12", "--samples", "1", "--no-denoise"]


@pytest.fixture
def vsrtx(blender, mod, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mod.cube("red", mod.texture("red", solid((200, 20, 20, 255))))
    return lambda *words: main([*words[:2], "-a", str(mod.path), *TINY, *words[2:]])


def test_every_stage_option_is_a_flag():
    words = ["render", "x", "-o", "x.png", "--camera-position", "-1,-2.5,3", "--no-ground", "--compensation", "-1"]
    args = build_parser().parse_args(words)
    assert set(OPTIONS) <= set(vars(args))
    options = options_from(args)
    assert (options.camera_position, options.ground, options.compensation) == ((-1, -2.5, 3), False, -1)
    assert args.minification


@pytest.mark.parametrize("command", ["render", "compare", "demo"])
def test_help(command, capsys):
    assert main([command, "--help"]) == 0
    assert "--samples" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--size", "big"], "such as 960x720"),
        (["--stage", "non"], "Did you mean noon"),
        (["--looks", "vanila"], "Did you mean vanilla"),
        (["--each-pack"], "--pack"),
        (["--game-camera", "1,2"], "five numbers"),
        (["--game-camera", "512000,110,512000,0,0"], "not from the world's"),
        (["--game-camera", "0,0,0,nan,0"], "within 100,000"),
        (["-o", "x.jpg"], ".html"),
    ],
)
def test_a_wrong_call(vsrtx, capsys, words, said):
    assert vsrtx("compare", "test:red", "-o", "x.png", *words) == 2
    assert said in capsys.readouterr().err


def test_render_writes_a_bare_picture(vsrtx):
    assert vsrtx("render", "test:red", "-o", "new/x.PNG") == 0
    red, green, _ = (picture := Image.open("new/x.PNG")).getpixel((8, 6))
    assert (picture.size, red > 2 * green) == ((16, 12), True)
    assert [file.name for file in Path("new").iterdir()] == ["x.PNG"]


def test_render_writes_a_blend_for_a_farm(vsrtx, blender):
    assert vsrtx("render", "test:red", "-o", "x.blend") == 0
    blender.ops.wm.open_mainfile(filepath=str(Path("x.blend").resolve()))
    blender.ops.render.render()
    blender.data.images["Render Result"].save_render(str(Path("x.png").resolve()))
    red, green, _ = Image.open("x.png").getpixel((8, 6))
    assert red > 2 * green


def test_an_unknown_code_suggests_another(vsrtx, capsys):
    assert vsrtx("render", "test:redd", "-o", "x.png") == 1
    assert "Did you mean test:red" in capsys.readouterr().err


def test_compare_prints_its_number_as_json(vsrtx, capfd):
    words = "-o", "x.html", "--looks", "vanilla,authored", "--layout", "difference", "--json"
    assert vsrtx("compare", "test:r*", *words) == 0
    (difference,) = json.loads(capfd.readouterr().out)["differences"]
    assert (difference["subject"], difference["side"], difference["against"]) == ("test:red", "Authored", "Vanilla")
    assert f"Mean ΔE {difference['mean_delta_e']:.1f}" in Path("x.html").read_text(encoding="utf-8")


def test_a_video_leaves_stdout_to_the_json(vsrtx, capfd):
    assert vsrtx("render", "test:red", "-o", "x.mp4", "--seconds", "1", "--fps", "1", "--lux", "1000", "--json") == 0
    assert json.loads(capfd.readouterr().out)["output"] == "x.mp4"


@pytest.mark.parametrize(
    ("words", "bearings"),
    [
        (["render", "FILE"], [215]),
        (["render", "test:cat", "--azimuth", "10"], [10]),
        (["render", "test:cat", "test:red"], [215, 325]),
        (["compare", "test:cat", "--layout", "wipe"], [215, 215]),
    ],
)
def test_an_entity_is_seen_from_the_front(blender, mod, tmp_path, words, bearings):
    mod.cube("red", mod.texture("red", solid((200, 20, 20, 255))))
    element = {"from": [0, 0, 0], "to": [8, 8, 8], "faces": {"south": {"texture": "#all", "uv": [0, 0, 16, 16]}}}
    mod.write("shapes/cat.json", {"textures": {"all": "red"}, "elements": [element]})
    file = mod.write("entities/cat.json", {"code": "cat", "client": {"shape": {"base": "cat"}}})
    seen = []

    def note_bearing(scene, *_):
        x, y, _ = scene.camera.rotation_euler.to_matrix().col[2]
        seen.append(round(math.degrees(math.atan2(x, y)) % 360))

    words = [str(file) if word == "FILE" else word for word in words]
    blender.app.handlers.render_pre.append(blender.app.handlers.persistent(note_bearing))
    try:
        assert main([*words, "-a", str(mod.path), "-o", str(tmp_path / "x.png"), "--lux", "1000", *TINY]) == 0
    finally:
        blender.app.handlers.render_pre.remove(note_bearing)
    assert seen == bearings


def test_the_demo_runs_twice_into_one_folder(blender, tmp_path):
    words = ["demo", "-o", str(tmp_path), "--stage", "studio", "--size", "8x8", "--samples", "1"]
    contents = []
    for _ in range(2):
        assert main(words) == 0
        contents.append({file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()})
    assert contents[0] == contents[1]
    ours, theirs = (
        np.asarray(Image.open(root / "assets/sample/materials/textures/block/brick_n.png"))[..., :3]
        for root in (tmp_path / "pack", Path(__file__).parents[2] / "sample_scenes" / "mod")
    )
    assert (ours != theirs).any()


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_stops_in_the_middle_of_a_shot(tmp_path):
    command = [sys.executable, "-m", "vsrtx_blender", "render", "sample:glass", "-o", tmp_path / "x.png"]
    endless = ["-a", "sample_scenes/mod", "--size", "400x400", "--samples", "65536", "--quality", "final"]
    with subprocess.Popen(
        [*command, *endless], cwd=Path(__file__).parents[2], stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            assert any(" shots " in line for line in run.stderr)
            run.send_signal(signal.SIGINT)
            assert run.wait(30) == -signal.SIGINT  # which a shell reports as 130
        finally:
            run.kill()
    assert not list(tmp_path.iterdir())
