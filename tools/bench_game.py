"""Commands on a whole game, each from a cold start and against `list`. Run as `python -m tools.bench_game [GAME]`.

Without GAME it writes one of the real game's proportions. Times are processor time.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tools.timing import report
from tools.whole_game import write_whole_game
from vsrtx_blender.contract.library import Library
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.game.usage import TICK, usage_of


def _seconds(game: Path, *words: str | Path) -> float:
    command = [sys.executable, "-m", "vsrtx_blender", *words, "-a", game]
    before = os.times()
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    after = os.times()
    if done.returncode > 1 or "Traceback" in done.stderr:
        raise SystemExit(done.stderr)
    return after.children_user + after.children_system - before.children_user - before.children_system


def _longest_step(game: Path) -> float:
    usage, longest, done = usage_of(open_assets([game])), 0.0, False
    while not done:
        start = time.process_time()
        done = usage.advance(TICK)
        longest = max(longest, time.process_time() - start)
    return longest


def _change_a_cutout(game: Path, recipes: Path) -> None:
    """Without a class, its users decide whether its holes are a fault."""
    library = Library(open_assets([game]))
    for file in sorted(recipes.rglob("*.json")):
        recipe = json.loads(file.read_bytes())
        if not library.material(recipe["texture"]).base[..., 3].all():
            file.write_text(json.dumps({"recipe": 2, "texture": recipe["texture"], "steps": [{"roughness": 0.33}]}))
            return
    raise SystemExit("No texture has holes.")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        game = Path(sys.argv[1]) if len(sys.argv) > 1 else write_whole_game(folder / "game")
        recipes, pack = folder / "recipes", folder / "pack"
        commands: list[tuple[list[str | Path], int]] = [
            (["coverage"], 6),
            (["draft", "-o", recipes], 14),
            (["build", recipes, "-o", pack], 10),
            (["validate", pack], 7),
        ]
        for words, target in commands:
            os.environ["XDG_CACHE_HOME"] = str(folder / f"cache-{words[0]}")
            listing = _seconds(game, "list")
            seconds = _seconds(game, *words)
            report(f"{words[0]} ({seconds:.1f} s) over list ({listing:.2f} s)", seconds / listing, target, "x")
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache-build")
        _change_a_cutout(game, recipes)
        seconds = _seconds(game, "build", recipes, "-o", pack)
        report(f"build after one change of a texture with holes ({seconds:.1f} s)", seconds / listing, 3, "x")
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache-window")
        report("Longest step of finding users, as a window takes them", _longest_step(game), 0.1, "s")


if __name__ == "__main__":
    main()
