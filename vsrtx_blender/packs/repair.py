"""Applies the mechanical fixes to a pack's own files, for the command line."""

from pathlib import Path

from ..authoring.recipes.canvas import Canvas
from ..game.mods.assets import Assets
from ..problems import Problem
from .sources import Sources
from .validation.fixes import FILE_FIXES, REPAINTING_FIXES, fix_file, fix_label, fixed_canvas
from .writing import PackOptions, write_pack
from .writing.exports import ExportWork


def repair_pack(assets: Assets, pack: Path, problems: list[Problem]) -> list[Problem]:
    """Returns the problems that it acted on. `assets` must have the pack last. What it replaces is kept."""
    fixable = [problem for problem in problems if fix_label(problem) and problem.code not in REPAINTING_FIXES]
    fixed = [problem for problem in fixable if problem.code in FILE_FIXES]
    for problem in {(problem.file, problem.code): problem for problem in fixed}.values():
        fix_file(pack, problem)
    assets.refresh()
    by_texture: dict[str, list[Problem]] = {}
    for problem in fixable:
        if problem.code not in FILE_FIXES:
            by_texture.setdefault(problem.texture, []).append(problem)
    sources, recipes = Sources(assets), {}
    for texture, found in by_texture.items():
        if (source := sources.material(texture)).found:
            canvas = Canvas.open(source)
            for problem in [problem for problem in found if problem.code == "labpbr-normals"][:1] or found:
                canvas = fixed_canvas(canvas, problem)
                fixed.append(problem)
            recipes[texture] = canvas.recipe, source
    options = PackOptions(overwrite=recipes.keys(), keep_going=True)
    refused = write_pack(assets, ExportWork(recipes, recipes.get), pack, options).problems if recipes else []
    failed = {problem.texture for problem in refused if problem.severity == "error"}
    return [problem for problem in fixed if problem.code in FILE_FIXES or problem.texture not in failed]
