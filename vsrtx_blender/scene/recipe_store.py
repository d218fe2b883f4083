"""Every texture's recipe, wherever this file keeps them: in its project, or in itself. For work on many at once."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from ..authoring.project import skips
from ..authoring.project.board import Status
from ..authoring.project.project import Write
from ..authoring.project.recipe_index import RecipeIndex
from ..authoring.recipes.canvas import Canvas
from ..authoring.recipes.recipe import Recipe
from ..contract.maps import COMPANIONS, map_location
from ..game.mods.assets import Assets
from ..problems import Problem, VsrtxError
from . import bindings, project_link
from .texture_sources import source_of
from .working_copy import own_recipes, store


class RecipeStore:
    """Get one with `assets.derived(RecipeStore)`. `generation`, `status` and `revision` answer from memory."""

    def __init__(self, assets: Assets) -> None:
        self.assets = assets
        self._skipped: frozenset[str] = frozenset()
        self._statuses: dict[str, Status] = {}
        self._as_of: Hashable = None
        self._index: RecipeIndex | None = None
        self._own: dict[str, bool] = {}
        self.read_skips()

    @property
    def generation(self) -> Hashable:
        """Differs once any recipe does."""
        link = project_link.opened()
        return (id(link.project), link.project.generation) if link else store.generation()

    def read_skips(self) -> bool:
        """Returns whether they had changed, as by undo or a pull."""
        link, before = project_link.opened(), self._skipped
        self._skipped = skips.read_skips(link.project.folder) if link else frozenset(own_recipes.skipped())
        self._as_of = self._as_of if before == self._skipped else None
        return before != self._skipped

    def sync(self) -> object:
        """Brings `status` up to date, which is asked too often to look each time. The result is new on a change."""
        if self._as_of != (generation := self.generation):
            link = project_link.opened()
            self._as_of, self._statuses = generation, {}
            self._index, self._own = (link.project.index, {}) if link else (None, own_recipes.drafts())
        return self._statuses

    def status(self, texture: str) -> Status:
        if texture not in self._statuses:
            status = self._own_status(texture)
            self._statuses[texture] = "skipped" if status != "accepted" and texture in self._skipped else status
        return self._statuses[texture]

    def revision(self, texture: str) -> str:
        """Differs whenever what the texture evaluates to may. Empty if it has no recipe."""
        try:
            return link.project.revision(texture) if (link := project_link.opened()) else store.edit_version(texture)
        except VsrtxError as error:
            return str(error)

    def recipe(self, texture: str) -> Recipe | None:
        """The last of those in force, if they can be read."""
        with suppress(VsrtxError):
            if link := project_link.opened():
                return next(reversed(link.project.recipes(texture)), None)
            return (own_recipes.recipe_of(texture) or (None,))[0]
        return None

    def canvas(self, texture: str) -> Canvas:
        source = source_of(self.assets, texture)
        if link := project_link.opened():
            return link.project.canvas(source, link.source_of)
        return Canvas.open(source, (own_recipes.recipe_of(texture) or (None,))[0])

    def catch_up(self, textures: Collection[str]) -> None:
        """With the files, before these are changed."""
        if (link := project_link.current()) and len(textures) == 1:
            link.reread(*textures)
        elif link:
            link.follow()

    def save(
        self, recipes: Iterable[Recipe], *, keep_copies: bool = False, even_of_drafts: bool = False
    ) -> list[Problem]:
        """As one action for undo. With `keep_copies`, a project keeps the accepted work that they replace."""
        link, writes, problems, names = project_link.current(), [], [], []
        try:
            for recipe in recipes:
                names.append(texture := recipe.textures[0])
                try:
                    if link is None:
                        source = source_of(self.assets, texture)
                        own_recipes.write(Canvas.open(source, recipe), store.keep_source(source))
                        continue
                    if keep_copies and (own := link.project.own_file(texture)) and (even_of_drafts or not own.draft):
                        message = f"is the recipe that {texture} had before it took another's."
                        problems.append(Problem("warning", "kept", str(link.project.keep_copy(own.name)), message))
                    writes.append(link.project.save(recipe))
                except VsrtxError as error:
                    problems.append(error.as_problem(texture=texture))
        finally:
            self._done(writes)
            if link is None:
                bindings.refresh(names)
        return problems

    def change(self, textures: Iterable[str], change: Callable[[Canvas], Canvas]) -> list[Problem]:
        """As one action for undo. A texture that cannot be read or changed is a problem."""
        problems = []

        def changed() -> Iterator[Recipe]:
            for texture in textures:
                try:
                    yield change(self.canvas(texture)).recipe
                except VsrtxError as error:
                    problems.append(error.as_problem(texture=texture))

        return self.save(changed()) + problems

    def heads(self, texture: str) -> list[str]:
        """The texture that it is like, the one that that is like, and so on."""
        return [name for name, _ in link.project.lineage(texture)[1:]] if (link := project_link.opened()) else []

    def accept(self, textures: Collection[str]) -> list[Problem]:
        """With the drafts that they are like, which could otherwise be made again and change them."""
        self.catch_up(textures)
        self.sync()
        pending = dict.fromkeys(textures)
        for texture in textures:
            pending |= dict.fromkeys(name for name in self.heads(texture) if self._own_status(name) == "draft")
        waiting = [texture for texture in pending if self._own_status(texture) in ("todo", "draft")]
        problems = self.save(map(self._accepted, waiting))
        self.skip(pending, skipped=False)
        return problems

    def skip(self, textures: Iterable[str], skipped: bool = True) -> None:
        if link := project_link.current():
            writes = skips.skip_writes(link.project.folder, textures, skipped)
            for write in writes:
                link.project.write(write)
            link.record(writes)
        else:
            before = set(own_recipes.skipped())
            own_recipes.write_skipped(before.union(textures) if skipped else before.difference(textures))
        self.read_skips()

    def _accepted(self, texture: str) -> Recipe:
        """One with no recipe of its own gets an empty one, which says that it is right as it is."""
        link = project_link.opened()
        recipe = next(reversed(link.project.recipes(texture)), None) if link else self.recipe(texture)
        if recipe and recipe.textures == (texture,):
            return replace(recipe, draft=False)
        return Recipe((texture,), inherit=recipe is not None)

    def _done(self, writes: list[Write]) -> None:
        store.note_for_undo()
        if link := project_link.opened():
            link.record(writes)
            link.follow(scan=False)

    def _own_status(self, texture: str) -> Status:
        try:
            chain = self._index.chain(texture) if self._index else ()
        except VsrtxError:
            return "todo"
        if (is_draft := chain[-1].draft if chain else self._own.get(texture)) is not None:
            return "draft" if is_draft else "accepted"
        return "mapped" if any(self.assets.get(map_location(texture, kind)) for kind in COMPANIONS) else "todo"
