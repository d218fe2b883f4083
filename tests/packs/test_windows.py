"""What Windows does to a pack's folder. These run everywhere, and tools/wine.py runs them where they can fail."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.packs.packing import contents, material
from tests.packs.test_installing import Desk
from vsrtx_blender.packs.storage.transaction import claimed

ROOT = Path(__file__).parents[2]
ROCK = "game:block/rock"


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path / "José 中文")
    desk.recipe(ROCK, 0.2)
    assert desk.build() == 0
    return desk


def rebuilds(desk, roughness):
    desk.recipe(ROCK, roughness)
    return desk.build() == 0 and material(ROCK, desk.game, desk.pack).m[0, 0, 0] == round(255 * roughness)


def python_inside(folder, code):
    """Returns once it has printed a line."""
    process = subprocess.Popen([sys.executable, "-c", code], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    process.stdout.readline()
    return process


def test_read_only_files_are_replaced_and_removed_and_gits_are_left(desk):
    (blob := desk.pack / ".git/objects/ab/cdef").parent.mkdir(parents=True)
    blob.write_bytes(b"an object")
    desk.mod("extra")
    for roughness in (0.4, 0.6, 0.8):
        for file in desk.pack.rglob("*"):
            file.chmod(0o444 if file.is_file() else 0o755)
        assert rebuilds(desk, roughness)
        (desk.path / "recipes/extra-block-x.json").unlink(missing_ok=True)
    assert blob.read_bytes() == b"an object" and not (desk.pack / "assets/extra").exists()
    assert not [*desk.path.glob(".pack*"), *desk.pack.glob(".vsrtx*")]


@pytest.mark.parametrize("inside", ["", "assets/extra/materials/textures/block"])
def test_a_shell_inside_the_folder_stops_nothing(desk, inside):
    desk.mod("extra")
    desk.build()
    (desk.path / "recipes/extra-block-x.json").unlink()
    with python_inside(desk.pack / inside, "print(flush=True); import sys; sys.stdin.read()"):
        assert rebuilds(desk, 0.4) and not any("extra" in name for name in contents(desk.pack))


def test_a_file_that_is_open_for_a_moment_is_waited_for(desk):
    code = "import time; file = open('vsrtx-pack.json'); print(flush=True); time.sleep(1)"
    with python_inside(desk.pack, code):
        assert rebuilds(desk, 0.4)


@pytest.mark.skipif(os.name != "nt", reason="only Windows keeps an open file from being replaced")
def test_a_file_that_stays_open_is_named_and_the_next_build_finishes(desk, capsys):
    code = "import sys; file = open('vsrtx-pack.json'); print(flush=True); sys.stdin.read()"
    with python_inside(desk.pack, code):
        assert not rebuilds(desk, 0.4) and "close what is using it" in capsys.readouterr().err.lower()
    assert rebuilds(desk, 0.4) and "warning" not in capsys.readouterr().err


@pytest.mark.parametrize("renames", [0, 1, 2])
def test_a_build_that_dies_among_its_renames_leaves_no_lock_and_is_finished(desk, renames):
    desk.recipe(ROCK, 0.4)
    command = ["build", str(desk.path / "recipes"), "-a", str(desk.game), "-o", str(desk.pack)]
    code = (
        "import itertools, os, sys; from vsrtx_blender import cli; seen = itertools.count(); "
        "sys.addaudithook(lambda event, of: event == 'os.rename' and 'vsrtx-work' in str(of) "
        f"and next(seen) == {renames} and os._exit(9)); "
        f"cli.main({command!a})"
    )
    died = subprocess.run([sys.executable, "-c", code], cwd=ROOT, stdin=subprocess.DEVNULL, capture_output=True)
    assert died.returncode == 9 and rebuilds(desk, 0.4) and not [*desk.pack.glob(".vsrtx*")]


def test_a_second_writer_is_kept_out(desk, capsys):
    with claimed(desk.pack):
        assert not rebuilds(desk, 0.4) and "[busy]" in capsys.readouterr().err
    assert rebuilds(desk, 0.4)


def test_another_systems_line_ends_and_png_bytes_are_left_as_they_are(desk, monkeypatch, capsys):
    for file in desk.path.rglob("*.json"):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    for file in desk.pack.rglob("*.png"):
        with Image.open(file) as picture:
            picture.copy().save(file, compress_level=1)
    monkeypatch.setenv("XDG_CACHE_HOME", str(desk.path / "their cache"))
    before = contents(desk.pack)
    assert rebuilds(desk, 0.2) and contents(desk.pack) == before
    desk.mod("extra")
    assert rebuilds(desk, 0.4) and "warning" not in capsys.readouterr().err
    assert b'"extra"' in contents(desk.pack)["modinfo.json"]


def test_names_that_the_code_page_lacks_are_printed_through_a_pipe(desk):
    command = [sys.executable, "-m", "vsrtx_blender", "build", desk.path / "recipes", "-a", desk.game, "-o", "."]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, cwd=desk.pack, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    assert done.returncode == 0 and b"Built" in done.stderr
