"""Runs tests on Windows' own Python and bpy, under Wine: `python3 -m tools.wine [pytest's arguments]`.

With no arguments it runs the tests that handle files. `--python ARGUMENTS` runs that Python instead of pytest, and
`--set-up` only prepares. It needs Linux on x86-64 and micromamba, and fetches the rest into .venv-wine.
"""

import os
import select
import shutil
import subprocess
import sys
from pathlib import Path

from run import ROOT, find_uv, install_debian_packages, say

FILE_TESTS = (
    "tests/packs/test_windows.py",
    "tests/packs/test_installing.py",
    "tests/packs/test_export.py",
    "tests/packs/test_projects.py",
    "tests/ui/test_packs.py",
    "tests/released",
    "tests/game/mods",
    "tests/test_run.py",
)

_HOME = ROOT / ".venv-wine"
_PYTHON = _HOME / "python"
_PACKAGES = _PYTHON / "Lib" / "site-packages"
_VERSION = "3.13"
# Later versions of jsonschema need rpds, which Wine 8 cannot load.
_FOR_TESTS = ("markdown-it-py", "pytest", "pytest-xdist", "jsonschema==4.17.3")


def _windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def _environment() -> dict[str, str]:
    return os.environ | {
        "WINEPREFIX": str(_HOME / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "winedbg.exe,mscoree,mshtml=d;ucrtbase=n,b",  # numpy needs the real ucrtbase
        "WINEPATH": _windows_path(_PYTHON / "Library" / "bin"),
        "PYTHONPATH": _windows_path(ROOT),
        "LC_ALL": "C.UTF-8",
        "OPENBLAS_NUM_THREADS": "1",
    }


def _install_python() -> None:
    if not shutil.which("micromamba"):
        sys.exit("Windows' Python comes from conda-forge. Install micromamba, and try again.")
    say("Fetching Python for Windows.")
    shutil.rmtree(_PYTHON, ignore_errors=True)
    create = ["micromamba", "create", "-qy", "-r", str(_HOME / "conda"), "-p", str(_PYTHON), "--platform", "win-64"]
    environment = os.environ | {"CONDA_OVERRIDE_WIN": "10"}
    subprocess.run([*create, "-c", "conda-forge", f"python={_VERSION}"], env=environment, check=True)
    # Python manages without these two, which call what Wine 8 lacks.
    (_PYTHON / "DLLs" / "_wmi.pyd").unlink()
    _PACKAGES.mkdir(parents=True, exist_ok=True)
    (_PACKAGES / "sitecustomize.py").write_text("import _winapi\n\ndel _winapi.CopyFile2\n", encoding="utf-8")


def _install_packages() -> None:
    """At the versions of uv.lock. It takes a moment when they are there."""
    uv = find_uv()
    export = [uv, "export", "--quiet", "--frozen", "--no-dev", "--no-emit-project", "--no-hashes"]
    locked = subprocess.check_output(export, cwd=ROOT)
    install = [uv, "pip", "install", "--quiet", "--python", sys.executable, "--target", str(_PACKAGES)]
    platform = ["--python-platform", "windows", "--python-version", _VERSION, "--only-binary", ":all:"]
    subprocess.run([*install, *platform, "-r", "-", *_FOR_TESTS], input=locked, check=True)


def set_up() -> None:
    if not shutil.which("wine") and not install_debian_packages(["wine", "wine64"]):
        sys.exit("Wine is needed. On Debian or Ubuntu: sudo apt-get install wine wine64")
    if not (_PACKAGES / "sitecustomize.py").exists():
        _install_python()
    _install_packages()
    if not (ready := _HOME / "prefix" / "ready").exists():
        say("Starting Wine for the first time.")
        environment = _environment() | {"WINEDLLOVERRIDES": "mscoree,mshtml=d"}
        subprocess.run(["wine", "winecfg", "-v", "win10"], env=environment, capture_output=True, check=True)
        ready.touch()


def run_python(arguments: list[str]) -> int:
    """Through pipes, as Windows' Python does not start on Wine's view of a Linux terminal or file."""
    command = ["wine", str(_PYTHON / "python.exe"), *arguments]
    with subprocess.Popen(
        command, env=_environment(), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        assert process.stdout
        # Wine's services inherit the pipe and may outlive Python, so its end is no sign.
        while True:
            has_ended = process.poll() is not None
            is_ready = select.select([process.stdout], [], [], 0.2)[0]
            text = os.read(process.stdout.fileno(), 4096) if is_ready else b""
            if has_ended and not text:
                break
            sys.stdout.buffer.write(text)
            sys.stdout.flush()
    return process.returncode


def main(arguments: list[str]) -> int:
    try:
        set_up()
    except subprocess.CalledProcessError as error:
        sys.exit(f"Set-up stopped, because this failed: {' '.join(error.cmd)}")
    if arguments == ["--set-up"]:
        return 0
    if arguments[:1] == ["--python"]:
        return run_python(arguments[1:])
    return run_python(["-m", "pytest", "-p", "no:cacheprovider", *(arguments or ["-n", "2", *FILE_TESTS])])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
