"""The Linux libraries that the bpy wheel needs but does not bring. run.py uses this too, on any Python 3."""

from __future__ import annotations

import ctypes
import sys

DEBIAN_PACKAGES = {
    "libGL.so.1": "libgl1",
    "libSM.so.6": "libsm6",
    "libICE.so.6": "libice6",
    "libX11.so.6": "libx11-6",
    "libXext.so.6": "libxext6",
    "libXfixes.so.3": "libxfixes3",
    "libXi.so.6": "libxi6",
    "libXrender.so.1": "libxrender1",
    "libxkbcommon.so.0": "libxkbcommon0",
}


def missing() -> dict[str, str]:
    return {name: package for name, package in DEBIAN_PACKAGES.items() if sys.platform == "linux" and not _loads(name)}


def _loads(name: str) -> bool:
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True


def advice(lacking: dict[str, str]) -> str:
    return (
        f"Blender's Python module needs {', '.join(lacking)}. "
        f"On Debian or Ubuntu: sudo apt-get install {' '.join(lacking.values())}"
    )
