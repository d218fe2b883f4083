"""The three ways to install, each run from outside the checkout. They download wheels, but borrow this bpy."""

import os
import platform
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from tools import build_extension

ROOT = Path(__file__).parents[2]
QUICK_DEMO = ["demo", "-o", "demo", "--size", "24x24", "--samples", "1"]

pytestmark = pytest.mark.skipif((sys.platform, platform.machine()) != ("linux", "x86_64"), reason="installs for Linux")

INSTALL_AND_RUN = f"""
import importlib, importlib.util, sys
import bpy

assert not any(map(importlib.util.find_spec, ["PIL", "pyjson5", "vsrtx_blender"]))
bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
assert bpy.context.preferences.addons["bl_ext.user_default.vsrtx"].preferences.use_sample_mod
assert bpy.ops.vsrtx.open(target="sample:brick") == {{"FINISHED"}}
code = importlib.import_module("bl_ext.user_default.vsrtx.cli").main({QUICK_DEMO})
bpy.ops.preferences.addon_disable(module="bl_ext.user_default.vsrtx")
sys.exit(code)
"""


def run(*command, cwd, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    result = subprocess.run(command, cwd=cwd, env=inherited | environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Traceback" not in result.stdout + result.stderr


def environment_without(folder, *left_out):
    """A new Python environment with this one's packages, less VSRTX and those named."""
    venv.create(folder, symlinks=True)
    packages = next(folder.glob("lib/*/site-packages"))
    for entry in Path(sysconfig.get_path("platlib")).iterdir():
        if "vsrtx" not in entry.name and not entry.name.lower().startswith(left_out):
            (packages / entry.name).symlink_to(entry)
    return folder / "bin" / "python"


def assert_demo_ran(folder):
    assert len(Image.open(folder / "demo" / "sheet.png").convert("RGB").getcolors(1 << 24)) > 100
    assert list((folder / "demo" / "pack").glob("assets/sample/materials/textures/**/*_n.png"))


def test_the_extension_installs_and_runs_the_demo_on_its_own_wheels(tmp_path):
    (archive,) = build_extension.build(tmp_path, ["linux-x64"])  # which runs Blender's validator
    assert not [name for name in zipfile.ZipFile(archive).namelist() if name.endswith(".pyc") or "numpy" in name]
    python = environment_without(tmp_path / "python", "pil", "pyjson5")
    (tmp_path / "blender").mkdir()
    run(python, "-c", INSTALL_AND_RUN, archive, cwd=tmp_path, BLENDER_USER_RESOURCES=str(tmp_path / "blender"))
    assert_demo_ran(tmp_path)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_installs_the_demo(tmp_path, source):
    python = environment_without(tmp_path / "python")
    if source == "wheel":
        run(python, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", ROOT, cwd=tmp_path)
        (package,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("not a git checkout")
    run(python, "-m", "pip", "install", "--no-deps", "--no-build-isolation", package, cwd=tmp_path)
    run(python.with_name("vsrtx"), *QUICK_DEMO, "--stage", "studio", cwd=tmp_path)
    assert_demo_ran(tmp_path)
