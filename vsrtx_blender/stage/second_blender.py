"""How to start a background Blender that runs one of our functions."""

import os
import sys
from pathlib import Path

import bpy

_FOLDER = "VSRTX_SHARED_FOLDER"
_PACKAGE = Path(__file__).parents[1]


def command(module: str) -> list[str]:
    """Runs the module's `main`. The package goes by its folder's name there, where no add-on is enabled."""
    code = f"import importlib; importlib.import_module({f'{_PACKAGE.name}.{module}'!r}).main()"
    if not bpy.app.binary_path:  # Blender as a Python module
        return [sys.executable, "-c", code]
    return [bpy.app.binary_path, "--background", "--factory-startup", "--python-use-system-env", "--python-expr", code]


def environment(folder: Path) -> dict[str, str]:
    """It imports what this Blender imports, and keeps its own files where they are cleared away with the rest."""
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONHOME"}
    own = dict.fromkeys((_FOLDER, "TMPDIR", "TEMP", "BLENDER_USER_RESOURCES", "BLENDER_USER_EXTENSIONS"), str(folder))
    scripts = Path(bpy.utils.__file__).parents[3]  # Blender adds these itself; any sooner, they hide the bpy wheel
    paths = [path for path in sys.path if not Path(path).is_relative_to(scripts)]
    return inherited | own | {"PYTHONPATH": os.pathsep.join([*paths, str(_PACKAGE.parent)])}


def shared_folder() -> Path:
    """In the second Blender: the folder that was given to `environment`."""
    return Path(os.environ[_FOLDER])
