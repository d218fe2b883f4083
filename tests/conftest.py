import os
from pathlib import Path

import pytest

from tests.mods import Mod

SHARED = Path(os.environ.get("VSRTX_TEST_DATA", Path(__file__).parents[2] / "shared"))


def _outside_data(name):
    if not (SHARED / name).is_dir():
        pytest.skip(f"no {name} folder")
    return SHARED / name


def pytest_terminal_summary(terminalreporter):
    if absent := [name for name in ("corpus", "vectors") if not (SHARED / name).is_dir()]:
        said = f"No {' or '.join(absent)} folder, so the tests on outside data were skipped. Set VSRTX_TEST_DATA."
        terminalreporter.write_line(said, yellow=True)


@pytest.fixture(scope="session", autouse=True)
def _own_home(tmp_path_factory):
    """Keeps the tests away from the developer's own game, mods and cache."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "APPDATA", "LOCALAPPDATA"):
            patch.setenv(name, str(tmp_path_factory.mktemp("home")))
        for name in ("VINTAGE_STORY", "VINTAGE_STORY_DATA"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session")
def corpus():
    """Real mods, which their licences keep out of this repository."""
    return _outside_data("corpus")


@pytest.fixture(scope="session")
def vectors():
    """Values from an independent implementation of the game's formats."""
    return _outside_data("vectors")


@pytest.fixture
def mod(tmp_path):
    return Mod(tmp_path / "mod")


@pytest.fixture
def blender():
    """An empty file in real Blender."""
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return bpy


@pytest.fixture
def addon(blender):
    import vsrtx_blender

    vsrtx_blender.register()
    yield blender
    vsrtx_blender.unregister()
