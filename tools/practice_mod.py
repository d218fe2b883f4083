"""The tutorial's mod: the sample's blocks without their materials, under a name of their own."""

import json
import zipfile
from pathlib import Path

from vsrtx_blender.files import SAMPLE_MOD

_MODINFO = {
    "type": "content",
    "modid": "practice",
    "name": "VSRTX Practice",
    "version": "1.0.0",
    "description": "Blocks with no materials yet, for the tutorial. CC0.",
    "authors": ["VSRTX contributors"],
    "dependencies": {"game": ""},
}


def write_practice_mod(folder: Path) -> Path:
    assets = SAMPLE_MOD / "assets" / "sample"
    with zipfile.ZipFile(path := folder / "practice.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("modinfo.json", json.dumps(_MODINFO, indent=2))
        archive.write(SAMPLE_MOD / "LICENSE.txt", "LICENSE.txt")
        for file in sorted(assets.rglob("*.*")):
            if (inside := file.relative_to(assets)).parts[0] != "materials":
                archive.write(file, f"assets/practice/{inside.as_posix()}")
    return path
