"""Starts the window, and works it with mouse, keyboard and Python."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from PIL import Image, ImageGrab

from tools.build_extension import BUNDLED

CHECKOUT = Path(__file__).resolve().parents[2]
PATIENCE = 300  # seconds; software OpenGL compiles shaders slowly
_ENTER_ROOT = """root=$1 shared=$2; shift 2; IFS=:
for path in $shared; do mkdir -p "$root$path" && mount --rbind "$path" "$root$path"; done
libraries=/usr/lib/$(uname -m)-linux-gnu
LD_LIBRARY_PATH=$libraries/blas:$libraries/lapack exec chroot "$root" blender "$@"
"""


class Window:
    """An open window, known by the folder that it was started with. Points count from the top left."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.actions = 0  # clicks, drags and keys so far
        self.display = (folder / "display").read_text()

    @property
    def log(self) -> str:
        return (self.folder / "blender.log").read_text(errors="replace")

    def python(self, code: str) -> str:
        """Runs code in Blender once it has dealt with earlier input, and returns what that printed."""
        reply = self.folder / "reply.json"
        reply.unlink(missing_ok=True)
        (self.folder / "request.part").write_text(code, encoding="utf-8")
        (self.folder / "request.part").replace(self.folder / "request.py")
        deadline = time.monotonic() + PATIENCE
        while not reply.exists():
            if time.monotonic() > deadline or ".crash.txt" in self.log:
                raise RuntimeError(f"Blender does not answer:\n{self.log}")
            time.sleep(0.05)
        printed, error = json.loads(reply.read_text())
        if error:
            raise RuntimeError(printed + error)
        return str(printed)

    def settle(self) -> None:
        """Waits out the input so far, and the redraw that follows it."""
        for _ in range(2):
            self.python("")

    def _input(self, *words: object) -> None:
        subprocess.run(["xdotool", *map(str, words)], env={**os.environ, "DISPLAY": self.display}, check=True)
        self.settle()

    def move(self, x: float, y: float) -> None:
        self._input("mousemove", round(x) - 1, round(y), "sleep", 0.05, "mousemove", round(x), round(y))

    def click(self, x: float, y: float, button: int = 1, holding: str = "") -> None:
        self.actions += 1
        self.move(x, y)
        if holding:
            self._input("keydown", holding, "click", button, "keyup", holding)
        else:
            self._input("click", button)

    def drag(self, *points: tuple[float, float], button: int = 1) -> None:
        self.actions += 1
        self.move(*points[0])
        self._input("mousedown", button)
        for x, y in points[1:]:
            self._input("mousemove", round(x), round(y))
        self._input("mouseup", button)

    def press(self, *keys: str) -> None:
        self.actions += len(keys)
        for key in keys:
            self._input("key", key)

    def type(self, text: str) -> None:
        self.actions += len(text)
        self._input("type", "--", text)

    def screenshot(self) -> Image.Image:
        self.settle()
        return ImageGrab.grab(xdisplay=self.display)


def add_window_flags(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--blender", default="blender", help="the command that starts Blender")
    source.add_argument("--root", type=Path, help="a folder with Debian's Blender unpacked in it, to chroot into")
    parser.add_argument("--share", type=Path, action="append", default=[], help="a folder to show inside --root")
    parser.add_argument("--folder", type=Path, required=True, help="for this window's preferences, packages and log")
    parser.add_argument("--size", default="1500x950", help="WIDTHxHEIGHT")


def blender_command(args: argparse.Namespace) -> list[str]:
    if args.root is None:
        return shlex.split(args.blender)
    shared = ["/dev", "/proc", "/tmp", CHECKOUT, *(path.resolve() for path in [args.folder, *args.share])]
    return ["unshare", "-m", "sh", "-c", _ENTER_ROOT, "sh", str(args.root.resolve()), ":".join(map(str, shared))]


def _install(blender: Sequence[str], scripts: Path) -> None:
    """The packages that the add-on needs, for Blender's own Python."""
    if all(any(scripts.glob(f"modules/{name}-*")) for name in BUNDLED):
        return
    ask = ["-b", "--factory-startup", "--python-expr", "import sys; print('python=%d.%d' % sys.version_info[:2])"]
    version = subprocess.check_output([*blender, *ask], text=True).split("python=")[1].split()[0]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--only-binary=:all:", "--python-version", version]
    subprocess.run([*pip, "--target", str(scripts / "modules"), *BUNDLED], check=True)


@contextmanager
def opened(args: argparse.Namespace) -> Iterator[tuple[Window, subprocess.Popen[bytes]]]:
    folder = args.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    blender = blender_command(args)
    _install(blender, folder / "user" / "scripts")
    with ExitStack() as stack:
        screen = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", f"{args.size}x24"]
        server = stack.enter_context(subprocess.Popen(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        stack.callback(server.terminate)
        assert server.stdout is not None
        display = ":" + server.stdout.readline().decode().strip()
        (folder / "display").write_text(display)
        process = subprocess.Popen(
            [
                *blender,
                "--window-geometry",
                "0",
                "0",
                *args.size.split("x"),
                "--python",
                Path(__file__).with_name("inside.py"),
            ],
            env={
                **os.environ,
                "DISPLAY": display,
                "BLENDER_USER_RESOURCES": str(folder / "user"),
                "MESA_SHADER_CACHE_DIR": os.environ.get("MESA_SHADER_CACHE_DIR", str(folder / "shaders")),
                "PYTHONUNBUFFERED": "1",
                "VSRTX_WINDOW": str(folder),
            },
            stdout=stack.enter_context((folder / "blender.log").open("w")),
            stderr=subprocess.STDOUT,
        )
        stack.enter_context(process)
        stack.callback(process.kill)
        window = Window(folder)
        window.settle()
        yield window, process
