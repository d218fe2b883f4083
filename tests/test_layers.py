import ast
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import vsrtx_blender
from vsrtx_blender import system_libraries
from vsrtx_blender.blender_module import require_bpy
from vsrtx_blender.problems import VsrtxError

ROOT = Path(__file__).parents[1]
LAYERS = ["game", "contract", "authoring", "packs", "shading", "scene", "stage", "shots", "api", "cli", "ui"]
GAME_ROOMS = ["formats", "mods", "shapes", "types", "builds"]
BLENDER_MODULES = {"bpy", "bmesh", "mathutils", "gpu", "gpu_extras", "bpy_extras", "blf", "addon_utils"}


def imports():
    """(file, its layer, level, absolute name) for every import in the package."""
    for file in sorted((ROOT / "vsrtx_blender").rglob("*.py")):
        parts = file.relative_to(ROOT).with_suffix("").parts
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((file, parts[1], 0, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))
                yield from ((file, parts[1], node.level, f"{module}.{alias.name}") for alias in node.names)


def rank(layer):
    return len(LAYERS) if layer in ("__init__", "__main__") else LAYERS.index(layer) if layer in LAYERS else -1


def test_each_layer_imports_only_earlier_ones_and_relatively():
    ours = [entry for entry in imports() if entry[3].startswith("vsrtx_blender")]
    assert [
        (file, name) for file, layer, level, name in ours if not level or rank(name.split(".")[1]) > rank(layer)
    ] == []


def test_imports_inside_game_flow_one_way():
    def room(name):
        return GAME_ROOMS.index(name) if name in GAME_ROOMS else len(GAME_ROOMS)

    inside = [(file, name) for file, layer, _, name in imports() if layer == "game" and ".game." in name]
    homes = [(file, file.relative_to(ROOT).parts[2], name) for file, name in inside]
    assert [(file, name) for file, home, name in homes if room(name.split(".")[2]) > room(home)] == []


def test_there_are_no_import_cycles():
    def module(file):
        return ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")

    graph = {module(file): set() for file, *_ in imports()}
    for file, _, _, name in imports():
        imported = name if name in graph else name.rpartition(".")[0]
        graph[module(file)].add(imported)
    del graph["vsrtx_blender"]  # It holds VERSION for all, and reaches the rest only when Blender calls `register`.
    TopologicalSorter(graph).prepare()


def test_the_core_is_free_of_blender():
    core = [(file, name) for file, layer, _, name in imports() if rank(layer) < LAYERS.index("shading")]
    assert [(file, name) for file, name in core if name.split(".")[0] in BLENDER_MODULES] == []


def test_only_declared_packages_are_imported():
    allowed = {
        *sys.stdlib_module_names,
        *BLENDER_MODULES,
        "vsrtx_blender",
        "msgspec",
        "numpy",
        "PIL",
        "pyjson5",
        "regex",
    }
    assert {name.split(".")[0] for *_, name in imports()} <= allowed


@pytest.mark.parametrize("arguments", [["list"], ["inspect", "sample:torch"], ["--help"]])
def test_commands_that_need_no_blender_do_not_import_it(arguments):
    code = f"import sys; from vsrtx_blender import api, cli; sys.exit(cli.main({arguments}) or 'bpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True).returncode == 0


def test_the_version_is_the_same_everywhere():
    manifest, project = (
        tomllib.loads((ROOT / name).read_text()) for name in ("blender_manifest.toml", "pyproject.toml")
    )
    assert manifest["version"] == project["project"]["version"] == vsrtx_blender.VERSION


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux wheels lean on system libraries")
def test_a_missing_system_library_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "bpy", None)
    monkeypatch.setitem(system_libraries.DEBIAN_PACKAGES, "libabsent.so.1", "libabsent1")
    with pytest.raises(VsrtxError, match=r"needs libabsent\.so\.1\..*install libabsent1$"):
        require_bpy()
