"""Builds all that a release offers: `python -m tools.build_release [-o dist]`.

The folder then holds the extension's zips, the wheel, an extension repository's index, a download page, the manual and
the tutorial's mod. Put it on any static web host as it is.
"""

import html
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import urlencode

from vsrtx_blender import VERSION

from . import build_extension, manual_pages
from .build_extension import PLATFORMS, ROOT
from .practice_mod import write_practice_mod

_SYSTEMS = {"windows-x64": "Windows", "macos-arm64": "macOS (Apple silicon)", "linux-x64": "Linux"}
_BESIDE_THE_PAGE = ("tools/site.css", "LICENSE")


def build_wheel(folder: Path) -> Path:
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


def write_index(folder: Path) -> None:
    build_extension.blender_tool("server-generate", "--repo-dir", folder)


def _link(system: str, package: dict[str, Any]) -> str:
    """With this query, Blender adds the repository when the link is dropped on it."""
    query = {"repository": "./index.json", "blender_version_min": package["blender_version_min"], "platforms": system}
    address = html.escape(f"{package['archive_url']}?{urlencode(query)}")
    return f'<a href="{address}">{_SYSTEMS[system]}<small>{package["archive_size"] / 1e6:.0f} MB</small></a>'


def _write_page(folder: Path, wheel: Path) -> None:
    packages = json.loads((folder / "index.json").read_text(encoding="utf-8"))["data"]
    links = [_link(system, package) for system in _SYSTEMS for package in packages if system in package["platforms"]]
    template = Template(Path(__file__).with_name("download_page.html").read_text(encoding="utf-8"))
    blender = packages[0]["blender_version_min"].removesuffix(".0")
    page = template.substitute(version=VERSION, blender=blender, links="\n".join(links), wheel=wheel.name)
    (folder / "index.html").write_text(page, encoding="utf-8")
    for name in _BESIDE_THE_PAGE:
        shutil.copy(ROOT / name, folder)


def build(output: Path, platforms: Sequence[str] = tuple(PLATFORMS)) -> list[Path]:
    """An earlier release's files may stay in `output`: the index lists only this one's."""
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "site")).mkdir()  # the scratch folder's own mode would keep a web server out
        build_extension.build(folder, platforms)
        write_index(folder)
        write_practice_mod(folder)
        _write_page(folder, build_wheel(folder))
        manual_pages.write(folder / "manual")
        shutil.copytree(folder, output, dirs_exist_ok=True, copy_function=shutil.copy)
        return [output / file.name for file in sorted(folder.iterdir())]


if __name__ == "__main__":
    build_extension.run_command(build, __doc__)
