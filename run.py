"""Runs a command in the project's own environment, and sets that up first: `python3 run.py vsrtx demo`.

Any Python from 3.8 will do to start it. It fetches uv if need be, and uv fetches the rest into .venv-* folders here.
VSRTX_PYTHON=3.11 chooses Blender 5.0 rather than 5.2.
"""

from __future__ import annotations

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

from vsrtx_blender import system_libraries

ROOT = Path(__file__).resolve().parent
PYTHONS = ("3.13", "3.11")  # those that bpy 5.2 and 5.0 are built for


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def install_debian_packages(packages: list[str]) -> bool:
    """False where that is not ours to do."""
    if not shutil.which("apt-get") or os.geteuid() != 0:
        return False
    say(f"Installing {', '.join(packages)}.")
    subprocess.run(["apt-get", "update", "-qq"], check=False)
    subprocess.run(["apt-get", "install", "-qqy", "--no-install-recommends", *packages], check=True)
    return True


def install_system_libraries() -> None:
    lacking = system_libraries.missing()
    if lacking and not install_debian_packages(list(lacking.values())):
        sys.exit(system_libraries.advice(lacking))


def find_uv() -> str:
    home = ROOT / ".venv-uv"
    folders = os.pathsep.join([str(home / "bin"), str(home / "Scripts"), os.environ.get("PATH", "")])
    if not shutil.which("uv", path=folders):
        say("Fetching uv.")
        if importlib.util.find_spec("pip"):
            pip = [sys.executable, "-m", "pip", "install", "--target", str(home)]
        else:
            subprocess.run([sys.executable, "-m", "venv", str(home)], check=True)
            pip = [shutil.which("pip", path=folders) or "pip", "install"]
        subprocess.run([*pip, "--quiet", "uv"], check=True)
    return shutil.which("uv", path=folders) or sys.exit("uv did not install. See https://docs.astral.sh/uv/.")


def installed_python(uv: str, version: str) -> str:
    """uv sees only the version that pyenv has active, so look among pyenv's others too."""
    find = [uv, "python", "find", "--no-project", "--system", version]
    found = subprocess.run(find, capture_output=True, encoding="utf-8")  # whatever Windows' code page is
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    return found.stdout.strip() or str(next(pyenv.glob(f"versions/{version}.*[0-9]/bin/python"), ""))


def find_python(uv: str) -> tuple[str, str]:
    wanted = [os.environ["VSRTX_PYTHON"]] if os.environ.get("VSRTX_PYTHON") else list(PYTHONS)
    for version in wanted:
        if (ROOT / f".venv-{version}" / "pyvenv.cfg").exists():
            return version, version
    for version in wanted:
        if not installed_python(uv, version):
            say(f"Fetching Python {version}.")
            subprocess.run([uv, "python", "install", "--quiet", "--no-bin", version], check=False)
        if python := installed_python(uv, version):
            return version, python
    sys.exit(f"Python {' or '.join(wanted)} is needed and could not be fetched. Install it and try again.")


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    try:
        install_system_libraries()
        uv = find_uv()
    except subprocess.CalledProcessError as error:
        sys.exit(f"Set-up stopped, because this failed: {' '.join(error.cmd)}")
    version, python = find_python(uv)
    environment = {**os.environ, "UV_PROJECT_ENVIRONMENT": str(ROOT / f".venv-{version}")}
    environment.pop("VIRTUAL_ENV", None)
    command = [uv, "run", "--frozen", "--project", str(ROOT), "--python", python, "--", *sys.argv[1:]]
    return subprocess.run(command, env=environment, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
