"""Writing to a folder of recipes."""

from collections import defaultdict
from pathlib import Path

from ..authoring.json_patching import Patch, patched
from ..authoring.project.recipe_index import Entry, RecipeIndex, all_textures
from ..authoring.recipes.canvas import Canvas
from ..authoring.recipes.capture import capture
from ..authoring.recipes.documents import read_bytes
from ..authoring.recipes.recipe import compile_recipe, recipe_path, recipe_text
from ..files import write_atomically
from ..game.formats.png import fingerprint
from ..game.mods.assets import Assets
from ..problems import Problem, VsrtxError
from .building import Sources


def save_recipe(canvas: Canvas, folder: Path, cookbook: RecipeIndex | None = None) -> Path:
    """Replaces the texture's own recipe, wherever in the folder that is. Pass the folder's cookbook to save many."""
    texture = canvas.edit.texture
    cookbook = cookbook or (RecipeIndex(folder) if folder.exists() else None)
    own = [entry for entry in cookbook.contenders(texture) if entry.outline.textures == (texture,)] if cookbook else []
    file = Path(own[0].outline.file) if own else recipe_path(folder, texture)
    if not own and file.exists():
        message = f"is not a recipe for {texture} alone, so it was left as it is. Rename it and save again."
        raise VsrtxError(message, file=str(file), code="changed-outside")
    write_atomically(file, recipe_text(capture(canvas)).encode())
    return file


def remember_pictures(assets: Assets, recipes: Path, pack: Path | None = None) -> list[Problem]:
    """Records in each recipe the pictures that it now covers. Its comments and layout stay."""
    cookbook, sources = RecipeIndex(recipes), Sources(assets, pack)
    members: dict[Entry, list[str]] = defaultdict(list)
    for texture in all_textures(sources.assets):
        for entry in cookbook.contenders(texture)[:1]:
            members[entry].append(texture)
    problems = []
    for entry, textures in members.items():
        try:
            recipe = cookbook.recipe(entry)
            pictures, results = dict(recipe.pictures), dict(recipe.results)
            for texture in textures:
                edit = compile_recipe(recipe, sources.material(texture, recipe)).edit
                if edit.picture != results.get(texture):
                    pictures[texture] = edit.picture
                    results.pop(texture, None)
                    results |= {texture: fingerprint(edit.maps["base"])} if "base" in edit.maps else {}
            if (pictures, results) != (recipe.pictures, recipe.results):
                file = Path(recipe.file)
                patch = Patch(pictures=pictures, results=results or None)
                write_atomically(file, patched(read_bytes(file), patch, recipe.file))
        except VsrtxError as error:
            problems.append(error.as_problem())
    return problems
