"""The `vsrtx` command. Each module adds its own commands, and imports bpy only to run one that needs it."""

import argparse
import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from .. import VERSION
from ..blender_module import require_bpy
from ..problems import Problem, VsrtxError
from .common import WrongCall, note, report

# A command that is named after its module starts without importing the others.
_MODULES = (
    "demo",
    "listing",
    "inspection",
    "render",
    "compare",
    "bake",
    "init",
    "draft",
    "build",
    "validate",
    "coverage",
    "convert",
)


def build_parser(command: str = "") -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="vsrtx", description="Author Vintage Story materials for path tracing.")
    parser.add_argument("--version", action="version", version=f"vsrtx {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in [command] if command in _MODULES else _MODULES:
        importlib.import_module(f".{name}", __name__).add_commands(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns 0 for success, 1 for errors found and 2 for a wrong call."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows cannot take every mod's names
    if arguments is None:  # The process is ours. Searching a whole game's objects for cycles took a tenth of its time.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    try:
        words = list(sys.argv[1:] if arguments is None else arguments)
        args = build_parser(*words[:1]).parse_args(words)
    except SystemExit as stop:
        return int(stop.code or 0)
    try:
        return _run(args)
    except VsrtxError as error:
        return report([error.as_problem()], args)
    except WrongCall as error:
        note(f"vsrtx: error: {error}")
        return 2
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        message = f"cannot be used ({error.strerror or error}). Check the path, and that you may use it."
        return report([Problem("error", "unreadable", str(error.filename or ""), message)], args)
    except KeyboardInterrupt:
        note("Stopped.")
        return 130


def _run(args: argparse.Namespace) -> int:
    try:
        return int(args.run(args))
    except ImportError:
        require_bpy()  # explains, if that is what failed
        raise
