"""Operators on all of a project's recipes."""

from collections.abc import Iterator

from ...authoring.drafts.drafting import write_drafts
from ...authoring.project.recipe_index import RecipeIndex
from ...long_work import LongWork, Preparation
from ...packs.projects import accept_repaints
from ...scene import editing, project_link
from ...scene.working_copy import own_recipes
from .. import session
from ..base import Context, counted
from ..packs.settings import settings
from ..waiting import WaitingAction
from . import watcher
from .operators import ProjectAction


def _reading(index: RecipeIndex) -> Iterator[float]:
    """A file that was only just written is read once more."""
    names = list(index.files)
    for done, name in enumerate(names):
        index.look_at(name)
        yield done / len(names)


class VSRTX_OT_write_drafts(WaitingAction, ProjectAction):
    """Propose a recipe for each texture that has none. Coverage's filter chooses the textures"""

    bl_idname = "vsrtx.write_drafts"
    bl_label = "Write Drafts"
    what_stays = "The drafts that it has written stay. Run it again for the rest"

    def work(self, context: Context) -> LongWork[str]:
        chosen, assets = settings(context), self.assets()
        options = {"over_maps": chosen.over_maps, "metal_gain": chosen.metal_gain, "redo": chosen.redo_drafts}
        pattern = chosen.pattern
        yield None
        drafts = yield from write_drafts.in_steps(assets, assets.project, pattern, **options)
        yield Preparation("Reading drafts", _reading(assets.project.index))
        watcher.follow()
        passed_over = f", and none for {drafts.with_maps} with maps" if drafts.with_maps else ""
        return session.outcome(f"Wrote {counted(len(drafts.textures), 'draft')}{passed_over}", drafts.problems)


class VSRTX_OT_remember_pictures(ProjectAction):
    """Record in each recipe the pictures that it now covers, once you have checked that it still fits them"""

    bl_idname = "vsrtx.remember_pictures"
    bl_label = "Accept Repaints"

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return "" if project_link.opened() or own_recipes.textures() else "There is no recipe yet"

    def run(self, context: Context) -> str:
        if project_link.is_linked():
            problems = accept_repaints(self.assets())
            watcher.follow()
            return session.outcome("The recipes now name the present pictures", problems)
        for name in own_recipes.textures():
            texture = editing.edit(session.assets(), name)
            texture.commit(texture.reread(seeding=False).with_picture_accepted())
        return "The recipes now name the present pictures"


CLASSES = (VSRTX_OT_write_drafts, VSRTX_OT_remember_pictures)
