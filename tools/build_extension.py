"""Builds the extension zips with Blender's own builder: `python -m tools.build_extension [-o dist]`."""

import argparse
import importlib.util
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from itertools import product
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

PLATFORMS = {
    "linux-x64": ("manylinux_2_28_x86_64", "manylinux_2_17_x86_64", "manylinux2014_x86_64"),
    "windows-x64": ("win_amd64",),
    "macos-arm64": ("macosx_11_0_arm64",),
}
PYTHONS = ("3.11", "3.13", "3.14")  # Blender 5.0, Blender 5.2, and Linux distributions' own builds
BUNDLED = ("msgspec", "pillow", "pyjson5", "regex")  # Blender brings numpy


def blender_tool(*arguments: str | Path) -> None:
    """Runs the script behind `blender -c extension`, which the bpy wheel carries."""
    spec = importlib.util.find_spec("bpy")
    assert spec and spec.origin
    script = next(Path(spec.origin).parent.glob("*/scripts/addons_core/bl_pkg/cli/blender_ext.py"))
    subprocess.run([sys.executable, script, *arguments], check=True)


def download_wheels(folder: Path, platform: str, python: str) -> None:
    tags = [f"--platform={tag}" for tag in PLATFORMS[platform]]
    options = ["--quiet", "--no-deps", "--only-binary=:all:", f"--python-version={python}", f"--dest={folder}"]
    packages = [f"{name}<={version(name)}" for name in BUNDLED]  # never newer than the tests ran on
    subprocess.run([sys.executable, "-m", "pip", "download", *options, *tags, *packages], check=True)


def build(output: Path, platforms: Sequence[str] = tuple(PLATFORMS)) -> list[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        stage, built = Path(scratch, "stage"), Path(scratch, "built")
        shutil.copytree(ROOT / "vsrtx_blender", stage, ignore=shutil.ignore_patterns("__pycache__"))
        for folder in ("node_groups", "sample_scenes/mod"):
            shutil.copytree(ROOT / folder, stage / folder, ignore=shutil.ignore_patterns("*.blend1"))
        shutil.copy(ROOT / "LICENSE", stage)
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(lambda pair: download_wheels(stage / "wheels", *pair), product(platforms, PYTHONS)))
        wheels = sorted(f"./wheels/{wheel.name}" for wheel in (stage / "wheels").iterdir())
        head = f"platforms = {json.dumps(list(platforms))}\nwheels = {json.dumps(wheels, indent=2)}\n"
        (stage / "blender_manifest.toml").write_text(head + (ROOT / "blender_manifest.toml").read_text())

        built.mkdir()
        blender_tool("build", "--source-dir", stage, "--output-dir", built, "--split-platforms")
        output.mkdir(parents=True, exist_ok=True)
        for archive in built.iterdir():
            blender_tool("validate", archive)
        return [Path(shutil.move(archive, output / archive.name)) for archive in sorted(built.iterdir())]


def run_command(builder: Callable[[Path, Sequence[str]], list[Path]], description: str | None) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "dist")
    parser.add_argument("--platform", action="append", choices=PLATFORMS, help="default: all")
    args = parser.parse_args()
    print(*builder(args.output, args.platform or tuple(PLATFORMS)), sep="\n")


if __name__ == "__main__":
    run_command(build, __doc__)
