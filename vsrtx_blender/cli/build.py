"""`vsrtx build`: a project's recipes to its pack."""

import argparse
import time
from pathlib import Path

from ..authoring.project.settings import PROJECT_FILE, project_around
from ..game.mods.discovery import ModSettings, find_game, mod_settings
from ..packs.installing import install_pack, needs_notice
from ..packs.projects import ProjectAssets, accept_repaints, build_project
from ..packs.splitting import write_parts
from ..packs.writing import PackOptions
from ..problems import Problem, VsrtxError, has_errors
from .common import Commands, WrongCall, add_common_flags, note, open_project_from, report, with_progress

_WATCH_INTERVAL = 0.05  # seconds


def add_commands(commands: Commands) -> None:
    build = commands.add_parser("build", help="compile a project, or any folder of recipes, to a pack")
    folder = "a folder of recipes, or one recipe (default: the project that you are in)"
    build.add_argument("recipes", type=Path, nargs="?", metavar="FOLDER", help=folder)
    build.add_argument("-o", "--output", type=Path, metavar="PACK", help="a folder or .zip (default: the project's)")
    build.add_argument("--name", default="", help="the pack's name in the game's mod list")
    build.add_argument("--overwrite", action="store_true", help="replace what someone else wrote, keeping a copy")
    build.add_argument("--remember", action="store_true", help="first record in each recipe the pictures it is now for")
    build.add_argument("--watch", action="store_true", help="build again whenever a recipe or a source changes")
    build.add_argument("--install", action="store_true", help="then put what fits the enabled mods in the game")
    build.add_argument("--per-mod", type=Path, metavar="FOLDER", help="then write there one zip for each mod covered")
    add_common_flags(build, _run)


def _run(args: argparse.Namespace) -> int:
    assets = _opened(args)
    if assets.output is None:
        raise WrongCall("This folder names no output. Add -o PACK, or make it a project with `vsrtx init`.")
    problems = accept_repaints(assets) if args.remember else []
    state = _state(assets) if args.watch else None
    code = _build(args, assets, problems, args.overwrite)
    if args.watch:
        note("Watching. Ctrl+C stops.")
        _watch(args, assets, state)
    return code


def _opened(args: argparse.Namespace) -> ProjectAssets:
    """A file or folder inside a project is built as that project has it, with its families and finishes."""
    place = args.recipes and args.recipes.resolve()
    home = place and place.name != PROJECT_FILE and place.exists() and project_around(place)
    parts = place.relative_to(home).parts if home else ()
    if not parts or any(part.startswith(".") for part in parts):
        return open_project_from(args, args.recipes, args.output)
    assets = open_project_from(args, home, args.output)
    assets.project.part = "/".join(parts)
    return assets


def _build(args: argparse.Namespace, assets: ProjectAssets, problems: list[Problem], overwrite: bool = False) -> int:
    options = PackOptions(args.name, overwrite=overwrite, keep_going=True)
    built = with_progress(build_project.in_steps(assets, options=options))
    problems, done = [*problems, *built.problems], []
    if built.is_written and assets.output:
        done.append(f"Built {assets.output}" + ", apart from what has errors" * has_errors(built.problems))
        done += filter(None, [needs_notice(assets.output)])
        try:
            if args.per_mod:
                done += (f"Wrote {part}" for part in write_parts(assets.output, args.per_mod))
            if args.install:
                installed = install_pack(assets.output, _game(), overwrite=overwrite)
                problems += installed.problems
                done.append(f"Installed {installed.path}")
        except VsrtxError as error:
            problems.append(error.as_problem())
    code = report(problems, args)
    for line in done:
        note(line)
    return code


def _game() -> ModSettings:
    if game := find_game():
        return mod_settings(game)
    raise VsrtxError("The game was not found. Set VINTAGE_STORY to its folder.", code="no-game")


def _state(assets: ProjectAssets) -> object:
    return assets.project.settings, assets.project.generation, assets.source_files()


def _watch(args: argparse.Namespace, assets: ProjectAssets, built: object) -> None:
    """Only the first build overwrites, since nobody has seen what others write later."""
    settings, fault = assets.project.settings, ""
    while True:
        began = time.monotonic()
        try:
            assets.project.refresh()
            if assets.project.settings != settings or assets.has_found_more():
                assets = _opened(args)
                settings = assets.project.settings
            state = _state(assets)
            pause, fault = time.monotonic() - began, ""
            if state != built:
                built = state  # from before the build, so that a change during it is not missed
                _build(args, assets, [])
        except VsrtxError as error:
            if str(error) != fault:
                report([error.as_problem()], args)
            pause, fault = 1.0, str(error)
        time.sleep(max(_WATCH_INTERVAL, pause))
