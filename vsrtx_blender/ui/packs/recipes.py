"""Saving edits as recipes, taking one back in hand, drafting and building."""

from pathlib import Path

from ...authoring.drafts.drafting import write_drafts
from ...authoring.project.recipe_index import RecipeIndex
from ...authoring.recipes.recipe import compile_recipe
from ...packs.building import build_pack
from ...packs.saving import remember_pictures, save_recipe
from ...problems import VsrtxError, has_errors
from ...scene import editing
from ...scene.working_copy import store
from .. import session
from ..base import Action, Context
from ..workbench import focus
from .exporting import counted, summary
from .settings import path_of, settings


def _folder(context: Context) -> Path:
    return path_of(settings(context).recipes)


class _RecipeAction(Action):
    bl_options = {"REGISTER"}  # files are outside undo

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return "" if settings(context).recipes else "Choose a folder for recipes"


class VSRTX_OT_save_recipes(_RecipeAction):
    """Write each edited texture's recipe, a small text file, into the folder"""

    bl_idname = "vsrtx.save_recipes"
    bl_label = "Save Recipes"

    def run(self, context: Context) -> str:
        folder = _folder(context)
        cookbook = RecipeIndex(folder) if folder.exists() else None
        changes = [change.edit for change in editing.changes() if not change.draft]
        textures = [edit.texture for edit in changes if edit.maps or edit.scalars]
        for texture in textures:
            save_recipe(editing.stored(store.edit_origin(texture)[0]).canvas, folder, cookbook)
        return f"Saved {counted(len(textures), 'recipe')}"


class VSRTX_OT_open_recipe(_RecipeAction):
    """Replace the edits on the texture in hand with its recipe from the folder"""

    bl_idname = "vsrtx.open_recipe"
    bl_label = "Open Recipe"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return super().obstacle(context) or focus.obstacle(context)

    def run(self, context: Context) -> str:
        name = focus.in_hand(context).name
        recipe = RecipeIndex(_folder(context)).recipe_for(name)
        if recipe is None:
            raise VsrtxError(f"has no recipe for {name}. Write drafts, or save one.", file=str(_folder(context)))
        texture = focus.in_hand(context)
        texture.commit(compile_recipe(recipe, texture.canvas.source), draft=recipe.draft)
        return f"Opened {Path(recipe.file).name}"


class VSRTX_OT_write_drafts(_RecipeAction):
    """Propose a cautious recipe for each texture that has none. Coverage's filter chooses the textures"""

    bl_idname = "vsrtx.write_drafts"
    bl_label = "Write Drafts"

    def run(self, context: Context) -> str:
        chosen = settings(context)
        drafts = write_drafts(
            session.assets(), _folder(context), chosen.pattern, over_maps=chosen.over_maps, metal_gain=chosen.metal_gain
        )
        session.show_problems(drafts.problems)
        passed_over = f", and none for {drafts.with_maps} with maps" if drafts.with_maps else ""
        return f"Wrote {counted(len(drafts.textures), 'draft')}{passed_over}. {summary(drafts.problems)}"


class VSRTX_OT_remember_pictures(_RecipeAction):
    """Record in each recipe the pictures that it now covers, once you have checked that it still fits them"""

    bl_idname = "vsrtx.remember_pictures"
    bl_label = "Accept Repaints"

    def run(self, context: Context) -> str:
        pack = path_of(chosen) if (chosen := settings(context).destination) else None
        problems = remember_pictures(session.assets(), _folder(context), pack)
        return session.outcome("The recipes now name the present pictures", problems)


class VSRTX_OT_build_recipes(_RecipeAction):
    """Write the folder's recipes into the pack, and take out what recipes that are gone once built"""

    bl_idname = "vsrtx.build_recipes"
    bl_label = "Build Pack"

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return super().obstacle(context) or ("" if settings(context).destination else "Choose the pack first")

    def run(self, context: Context) -> str:
        chosen = settings(context)
        pack = path_of(chosen.destination)
        problems = build_pack(
            session.assets(), _folder(context), pack, name=chosen.pack_name, overwrite=chosen.overwrite
        )
        session.show_problems(problems)
        chosen.overwrite = False
        built = "Built only what has no errors" if has_errors(problems) else f"Built {pack.name}"
        return f"{built}. {summary(problems)}"
