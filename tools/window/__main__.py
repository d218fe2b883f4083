"""Opens the window, runs a script in it, and either takes a screenshot or stays open until Blender quits."""

import argparse
import time
from pathlib import Path

from .driver import add_window_flags, opened


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.window", description=__doc__)
    add_window_flags(parser)
    parser.add_argument("--script", type=Path, help="Python to run in Blender first")
    parser.add_argument("--screenshot", type=Path, help="save a picture with the sidebar open, then close")
    args = parser.parse_args()
    with opened(args) as (window, process):
        if args.script:
            print(window.python(args.script.read_text(encoding="utf-8")), end="")
        if args.screenshot:
            window.python("show_sidebar()")
            time.sleep(2)
            window.screenshot().save(args.screenshot)
        else:
            print(f"Open on display {window.display}", flush=True)
            process.wait()
        print(window.log, end="")


main()
