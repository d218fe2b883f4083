"""Each way to install and update, run from outside the checkout. They download wheels, but borrow this bpy."""

import functools
import http.server
import io
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import threading
import venv
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from tools import build_release
from vsrtx_blender import VERSION

ROOT = Path(__file__).parents[2]
FIRST_RELEASE = "a8c1827"
QUICK_DEMO = ["demo", "-o", "demo", "--size", "24x24", "--samples", "1"]

pytestmark = pytest.mark.skipif((sys.platform, platform.machine()) != ("linux", "x86_64"), reason="installs for Linux")

INSTALL_AND_RUN = f"""
import importlib, importlib.util, sys
import bpy

assert not any(map(importlib.util.find_spec, ["msgspec", "PIL", "pyjson5", "regex", "vsrtx_blender"]))
bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
assert bpy.context.preferences.addons["bl_ext.user_default.vsrtx"].preferences.use_sample_mod
assert bpy.ops.vsrtx.open(target="sample:brick") == {{"FINISHED"}}
code = importlib.import_module("bl_ext.user_default.vsrtx.cli").main({QUICK_DEMO})
bpy.ops.preferences.addon_disable(module="bl_ext.user_default.vsrtx")
sys.exit(code)
"""

UPDATE = """
import shutil, sys
import bpy

address, first_zip, release, route = sys.argv[1:]
blender = bpy.context.preferences
for other in [repo for repo in blender.extensions.repos if repo.use_remote_url]:
    blender.extensions.repos.remove(other)
blender.system.use_online_access = True
blender.extensions.repos.new(name="Site", module="site", remote_url=address)
site = [repo.module for repo in blender.extensions.repos if repo.enabled].index("site")

def enabled():
    (addon,) = [addon for addon in blender.addons if addon.module.endswith(".vsrtx")]
    return addon

if route == "repository":
    bpy.ops.extensions.repo_sync(repo_index=site)
    bpy.ops.extensions.package_install(repo_index=site, pkg_id="vsrtx", enable_on_install=True)
else:
    bpy.ops.extensions.package_install_files(filepath=first_zip, repo="user_default", enable_on_install=True)
assert sys.modules[enabled().module].VERSION == "0.1.0"
bpy.ops.vsrtx.open(target="sample:brick")
bpy.ops.vsrtx.save_finish(name="Wet Slate", roughness=0.25)
settings = enabled().preferences
settings.game_path, settings.use_game_mods = "/games/story", False
mod = settings.mods.add()
mod.path, mod.enabled = "/mods/mine.zip", False

shutil.copytree(release, "site", dirs_exist_ok=True)
bpy.ops.extensions.repo_sync(repo_index=site)
if route == "repository":
    bpy.ops.extensions.package_upgrade_all()
else:
    bpy.ops.extensions.package_install(repo_index=site, pkg_id="vsrtx", enable_on_install=True)
    bpy.ops.extensions.package_uninstall(repo_index=0, pkg_id="vsrtx")

assert enabled().module == "bl_ext.site.vsrtx"
settings = enabled().preferences
assert (settings.game_path, settings.use_game_mods) == ("/games/story", False)
assert [(mod.path, mod.enabled) for mod in settings.mods] == [("/mods/mine.zip", False)]
bpy.context.window_manager.vsrtx_workbench.finish = "wet-slate"
assert bpy.ops.vsrtx.open(target="sample:planks") == {"FINISHED"}
print("Now", sys.modules[enabled().module].VERSION)
bpy.ops.preferences.addon_disable(module=enabled().module)
"""


def run(*command, cwd, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    result = subprocess.run(command, cwd=cwd, env=inherited | environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Traceback" not in result.stdout + result.stderr
    return result.stdout


def environment_without(folder, *left_out):
    """A new Python environment with this one's packages, less VSRTX and those named."""
    venv.create(folder, symlinks=True)
    packages = next(folder.glob("lib/*/site-packages"))
    for entry in Path(sysconfig.get_path("platlib")).iterdir():
        if "vsrtx" not in entry.name and not entry.name.lower().startswith(left_out):
            (packages / entry.name).symlink_to(entry)
    return folder / "bin" / "python"


def in_a_fresh_blender(folder, script, *arguments):
    python = environment_without(folder / "python", "msgspec", "pil", "pyjson5", "regex")
    (folder / "blender").mkdir()
    environment = {"BLENDER_USER_RESOURCES": str(folder / "blender"), "no_proxy": "127.0.0.1"}
    return run(python, "-c", script, *arguments, cwd=folder, **environment)


def assert_demo_ran(folder):
    assert len(Image.open(folder / "demo" / "sheet.png").convert("RGB").getcolors(1 << 24)) > 100
    assert list((folder / "demo" / "pack").glob("assets/sample/materials/textures/**/*_n.png"))


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    build_release.build(folder := tmp_path_factory.mktemp("release"), ["linux-x64"])  # which runs Blender's validator
    return folder


@pytest.fixture(scope="module")
def first_release(tmp_path_factory):
    """A repository that holds version 0.1.0."""
    exported = subprocess.run(["git", "archive", "--format=zip", FIRST_RELEASE], cwd=ROOT, capture_output=True)
    if exported.returncode:
        pytest.skip("the checkout does not hold the first release")
    source = tmp_path_factory.mktemp("first")
    zipfile.ZipFile(io.BytesIO(exported.stdout)).extractall(source)
    run(sys.executable, "-m", "tools.build_extension", "--platform", "linux-x64", cwd=source)
    build_release.write_index(source / "dist")
    return source / "dist"


def test_the_download_page_and_the_manual_link_to_what_is_there(release):
    pages = {page: page.read_text(encoding="utf-8") for page in release.rglob("*.html")}
    assert f'"./vsrtx-{VERSION}-linux_x64.zip?repository=.%2Findex.json' in pages[release / "index.html"]
    links = [
        (page, (page.parent / name).resolve(), anchor)
        for page, text in pages.items()
        for name, anchor in re.findall(r'(?:href|src)="(?!https?:)([^"?#]+)[^"#]*#?([^"]*)"', text)
    ]
    assert [(page.name, file.name) for page, file, _ in links if not file.is_file()] == []
    assert [(page.name, anchor) for page, file, anchor in links if anchor and f'id="{anchor}"' not in pages[file]] == []


def test_the_extension_installs_and_runs_the_demo_on_its_own_wheels(tmp_path, release):
    (archive,) = release.glob("vsrtx-*.zip")
    assert not [name for name in zipfile.ZipFile(archive).namelist() if name.endswith(".pyc") or "numpy" in name]
    in_a_fresh_blender(tmp_path, INSTALL_AND_RUN, archive)
    assert_demo_ran(tmp_path)


@pytest.mark.parametrize("route", ["repository", "zip"])
def test_an_update_keeps_settings_and_finishes(tmp_path, release, first_release, route):
    """The first release came from the same repository, or from a zip, which Blender installs into another."""
    shutil.copytree(first_release, tmp_path / "site")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/index.json"
        try:
            said = in_a_fresh_blender(tmp_path, UPDATE, address, next(first_release.glob("*.zip")), release, route)
        finally:
            server.shutdown()
    assert f"Now {VERSION}" in said


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_installs_the_demo(tmp_path, source):
    python = environment_without(tmp_path / "python")
    if source == "wheel":
        package = build_release.build_wheel(tmp_path)
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("not a git checkout")
    run(python, "-m", "pip", "install", "--no-deps", "--no-build-isolation", package, cwd=tmp_path)
    run(python.with_name("vsrtx"), *QUICK_DEMO, "--stage", "studio", cwd=tmp_path)
    assert_demo_ran(tmp_path)
