"""A folder of recipes: evaluating a texture from it, and saving a change to it."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from ...contract.maps import MAP_KINDS
from ...contract.material import Material
from ...files import digest, remove_file, write_atomically
from ...game.formats.png import fingerprint
from ...game.mods.watch import Stamp, is_fresh, stamp_of
from ...limits import INHERITANCE_DEPTH
from ...problems import Problem, VsrtxError
from .. import json_values
from ..recipes import documents
from ..recipes.canvas import Canvas
from ..recipes.evaluation import Evaluation, evaluate
from ..recipes.finishes import FINISHES_FILE, Finish, built_in, load_finishes
from ..recipes.pixel_files import is_generated, names_in
from ..recipes.recipe import FIELDS, Recipe, parse_recipe, recipe_text
from .kept import OWN_FOLDER, keep, own_folder
from .recipe_index import SPARE_FOLDER, RecipeFile, RecipeIndex, file_name_for
from .settings import PROJECT_FILE, ProjectSettings, is_path, read_settings, settings_text

SourceOf = Callable[[str, Recipe | None], Material]  # a texture as it is loaded, for this recipe to start from

_SPARE_PIXELS = "kept/pixels"


@dataclass(frozen=True)
class Write:
    """One change to a recipe's file, with all that undoing it needs. None is no file."""

    name: str
    before: bytes | None
    after: bytes | None

    @property
    def reversed(self) -> "Write":
        return Write(self.name, self.after, self.before)


class Project:
    """Takes a folder, or one recipe. Only `refresh`, `reread` and the methods that write look at the disk anew."""

    def __init__(self, place: Path, *, others: Iterable[Path] = ()) -> None:
        """`others` are sources and outputs that the project's own file does not name."""
        if not place.exists():
            message = "does not exist. Give a folder of recipes, or start a project there."
            raise VsrtxError(message, file=str(place), code="no-recipes")
        place = place.resolve()
        place = place.parent if place.name == PROJECT_FILE else place
        self.is_whole = place.is_dir()  # a single file speaks only for its own textures
        self.folder = place if self.is_whole else place.parent
        self.part = ""  # a file or folder in it: a build then leaves alone the textures that this has no say in
        self.settings = ProjectSettings()
        self.finishes: dict[str, Finish] = built_in()
        self.index = RecipeIndex(str(self.folder), "" if self.is_whole else place.name)
        self._others = [path.resolve() for path in others]
        self._top_stamps: dict[str, Any] = {}
        self._finishes_version = ""
        self._pixels_version = 0
        self._head_versions: dict[str, str] = {}  # of what is loaded for the textures that others are like
        self._finishes_fault: VsrtxError | None = None
        # A family's steps are read once for all its members, but not every recipe's are kept.
        self._recipe = lru_cache(maxsize=64)(self._read)
        self._head = lru_cache(maxsize=16)(self._evaluated_head)
        self._exclude()
        self.refresh()

    @property
    def has_project_file(self) -> bool:
        return self._top_stamps.get(PROJECT_FILE) is not None

    @property
    def output(self) -> Path | None:
        return (self.folder / self.settings.output).resolve() if self.settings.output else None

    @property
    def problems(self) -> list[Problem]:
        faults = [file.fault for _, file in sorted(self.index.faulty.items()) if file.fault]
        return [*([self._finishes_fault.as_problem()] if self._finishes_fault else []), *faults]

    @property
    def generation(self) -> tuple[int, str, int]:
        """Differs once any recipe, finish or step's PNG does."""
        return self.index.generation, self._finishes_version, self._pixels_version

    def refresh(self) -> None:
        self._read_top_files()
        self.index.scan()
        stamps = (
            self._pixels_stamp(file.name, name) for file in self.index.files.values() for name in file.pixel_files
        )
        self._pixels_version = hash(frozenset((stamp, is_fresh(stamp)) for stamp in stamps))

    def reread(self, texture: str) -> None:
        """Catches up with all that decides one texture, however large the project is."""
        self._read_top_files()
        self.index.scan(again=False)
        pending, seen = [texture], set()
        while pending:
            seen.add(name := pending.pop())
            for file in [*self.index.covering(name), *self.index.faulty.values()]:
                self.index.look_at(file.name)
            pending += [file.like for file in self.index.covering(name) if file.like and file.like not in seen]

    def reread_heads(self, texture: str, source_of: SourceOf, done: set[str] | None = None) -> None:
        """Catches up with the pictures and loaded maps of the textures that this one is like, but for those `done`."""
        done = set() if done is None else done
        for name, chain in self.lineage(texture)[1:]:
            if name not in done:
                done.add(name)
                source = source_of(name, self.recipe(chain[-1]) if chain else None)
                maps = [None if (pixels := source.map(kind)) is None else fingerprint(pixels) for kind in MAP_KINDS]
                self._head_versions[name] = digest(repr([maps, source.scalars]).encode())

    def lineage(self, texture: str) -> list[tuple[str, tuple[RecipeFile, ...]]]:
        """The texture with its recipes, then the one that it is like, and so on."""
        found = [(texture, chain := self.index.chain(texture))]
        if not self.is_whole and chain and (chain[0].inherit or chain[0].like):
            message = "starts from other recipes, so it cannot be used alone. Give the folder that holds them all."
            raise VsrtxError(message, file=self.index.path(chain[0].name), code="no-recipes")
        while (chain := found[-1][1]) and (head := chain[0].like):
            if len(found) > INHERITANCE_DEPTH or any(head == name for name, _ in found):
                way = " > ".join([*(name for name, _ in found[:8]), head])
                message = f"is like itself, or past {INHERITANCE_DEPTH} others: {way}. Give one its own steps."
                raise VsrtxError(message, file=self.index.path(chain[0].name), code="like-cycle")
            found.append((head, self.index.chain(head)))
        return found

    def is_in_part(self, file: RecipeFile) -> bool:
        return not self.part or f"{file.name}/".startswith(f"{self.part}/")

    def revision(self, texture: str) -> str:
        """Differs whenever anything in the project that decides this texture does. Empty if nothing does."""
        return self.revision_of(self.lineage(texture))

    def revision_of(self, lineage: list[tuple[str, tuple[RecipeFile, ...]]]) -> str:
        versions = [f"{file.name} {self._version(file)}" for _, chain in lineage for file in chain]
        versions += [self._head_versions[name] for name, _ in lineage[1:] if name in self._head_versions]
        return " ".join([*versions, self._finishes_version]) if versions else ""

    def recipes(self, texture: str) -> tuple[Recipe, ...]:
        """Those that it inherits from come first."""
        return tuple(map(self.recipe, self.index.chain(texture)))

    def recipe(self, file: RecipeFile) -> Recipe:
        if self._finishes_fault:
            raise self._finishes_fault
        return self._recipe(file, self._version(file), self._finishes_version)

    def recipe_from(self, name: str, data: bytes) -> Recipe:
        """What a file of the project would mean if it held this."""
        return parse_recipe(data, self.index.path(name), self.finishes, self.pixels_named_in(name, data))

    def pixels_named_in(self, name: str, data: bytes) -> dict[str, bytes]:
        return self._pixels_beside(name, _pixel_names(data))

    def evaluate(self, texture: str, source_of: SourceOf, source: Material | None = None) -> Evaluation:
        """`source` stands in for the texture's own, where the caller has it already."""
        recipes = self.recipes(texture) if self.lineage(texture) else ()
        source = source or source_of(texture, recipes[-1] if recipes else None)
        return evaluate(recipes, source, self.head(recipes[0], source_of) if recipes else None)

    def head(self, recipe: Recipe, source_of: SourceOf) -> Evaluation | None:
        """The evaluation of the texture that a recipe is like."""
        if not recipe.like:
            return None
        head = self.as_head(recipe.like, source_of)
        if not head.source.found:
            message = f"is like {recipe.like}, whose picture is not loaded. Load its mod, or correct the name."
            raise VsrtxError(message, file=recipe.file, code="missing-texture")
        return head

    def as_head(self, texture: str, source_of: SourceOf) -> Evaluation:
        """Shared with those that are like it. It follows its picture only through `reread_heads`."""
        return self._head(texture, f"{self.revision(texture)} {self._head_versions.get(texture)}", source_of)

    def canvas(self, source: Material, source_of: SourceOf, **drawn: Any) -> Canvas:
        """For a member of a family, the first change makes a recipe that runs on top of the family's."""
        result = self.evaluate(source.name, source_of, source)
        if result.recipes and result.recipes[-1].textures == (source.name,):
            return Canvas(result.recipes[-1], result, result.recipes[:-1], **drawn)
        blank = Recipe((source.name,), inherit=bool(result.recipes), shared_finishes=self.finishes)
        return Canvas(blank, result, result.recipes, **drawn)

    def own_file(self, texture: str) -> RecipeFile | None:
        """The recipe for this texture alone, even if it is a draft that a family outranks."""
        own = [file for file in self.index.covering(texture) if file.textures == (texture,)]
        return min(own, key=lambda file: (file.draft, not file.inherit, file.name), default=None)

    def save(self, recipe: Recipe) -> Write:
        """Makes it the recipe of its one texture. The file's comments, order and unknown keys stay."""
        (texture,) = recipe.textures
        self.index.chain(texture)  # raises if its file cannot be read
        if (own := self.own_file(texture)) is None:
            write = Write(self._free_name(texture), None, recipe_text(recipe))
        else:
            data, path = self._bytes_of(own), self.index.path(own.name)
            before = self.recipe(own).as_json() | {"recipe": self.recipe(own).format}
            write = Write(own.name, data, documents.rewritten(data, before, recipe.as_json(), path))
        is_new_draft = own is None and recipe.draft and recipe.drafted is not None and bool(recipe.drafted.digest)
        self.write(write, dict(recipe.files), durable=not is_new_draft)
        return write

    def remove(self, texture: str) -> tuple[Write, Path] | None:
        """Takes a texture's own recipe away. Also returns where its copy is kept."""
        self.index.chain(texture)
        if (own := self.own_file(texture)) is None:
            return None
        write, copy = Write(own.name, self._bytes_of(own), None), self.keep_copy(own.name)
        self.write(write)
        return write, copy

    def keep_copy(self, name: str) -> Path:
        pixels = self._pixels_beside(name, self.index.files[name].pixel_files)
        return keep(self.folder, {name: documents.read_bytes(self.index.path(name)), **pixels})

    def write(self, write: Write, pixel_files: dict[str, bytes] | None = None, *, durable: bool = True) -> None:
        """Replaces a file, if it still holds what the change was made to. Its PNGs come and go with it."""
        path, before = Path(self.index.path(write.name)), self.index.files.get(write.name)
        if _lines(_read(path)) != _lines(write.before):
            self.index.look_at(write.name)
            raise VsrtxError("has changed since, so it was left as it is.", file=str(path), code="changed-outside")
        if write.after is None:
            remove_file(path)
        elif write.after != write.before:
            for name in _pixel_names(write.after) if b".png" in write.after.lower() else ():
                file = self._beside(write.name, name)
                if not file.exists() and (data := (pixel_files or {}).get(name) or self.find_pixels(name)):
                    write_atomically(file, data)
                if is_generated(name) and not self._spare(name).exists() and (data := _read(file)):
                    self._keep_spare(name, data)  # a merge may keep this step, and remove its PNG
            write_atomically(path, write.after, durable=durable)
        self.index.has_written(write.name)
        for name in filter(is_generated, before.pixel_files if before else ()):
            self._put_away(write.name, name)

    def find_pixels(self, name: str) -> bytes | None:
        """A PNG that a step names, from whichever recipe has or had it."""
        spare = _read(self._spare(name))
        holders = (file for file in self.index.files.values() if name in file.pixel_files)
        return spare or next(filter(None, (_read(self._beside(file.name, name)) for file in holders)), None)

    def change_settings(self, **fields: Any) -> None:
        self._read_top_files()
        file = self.folder / PROJECT_FILE
        write_atomically(file, settings_text(file, replace(self.settings, **fields)))
        self.refresh()

    def _put_away(self, recipe: str, name: str) -> None:
        """A PNG of ours that no recipe beside it names any more leaves the project, but undo can still find it."""
        file = self._beside(recipe, name)
        holders = (one for one in self.index.files.values() if name in one.pixel_files)
        if not any(self._beside(one.name, name) == file for one in holders) and (data := _read(file)) is not None:
            self._keep_spare(name, data)
            remove_file(file)

    def _spare(self, name: str) -> Path:
        return self.folder / OWN_FOLDER / _SPARE_PIXELS / name

    def _keep_spare(self, name: str, data: bytes) -> None:
        """It may become the only copy. One that differs, as when the PNG was painted on, is kept too."""
        if (earlier := _read(self._spare(name))) != data:
            keep(self.folder, {name: earlier}) if earlier else own_folder(self.folder)
            write_atomically(self._spare(name), data)

    def _pixels_stamp(self, recipe: str, name: str) -> Stamp:
        """Also brings back a PNG from its spare copy: a merge can keep a colleague's step and yet remove its PNG."""
        path = self.index.path(f"{recipe.rpartition('/')[0]}/{name}")
        if (stamp := stamp_of(path)) is None and is_generated(name):
            with suppress(VsrtxError):
                if data := _read(self._spare(name)):
                    write_atomically(Path(path), data)
        return stamp or stamp_of(path)

    def _free_name(self, texture: str) -> str:
        name = file_name_for(texture)
        stem = (name if self.index.is_read(name) else f"{SPARE_FOLDER}/{name}").removesuffix(".json")
        names = (f"{stem}{f'.{number}' if number > 1 else ''}.json" for number in range(1, 1000))
        while os.path.lexists(path := self.index.path(name := next(names))):
            if name not in self.index.files:
                self.index.look_at(name)
                if self.own_file(texture):
                    raise VsrtxError("arrived just now, so it was left as it is.", file=path, code="changed-outside")
        return name

    def _beside(self, recipe: str, name: str) -> Path:
        return Path(self.index.path(recipe)).with_name(name)

    def _pixels_beside(self, recipe: str, names: Iterable[str]) -> dict[str, bytes]:
        return {name: data for name in names if (data := _read(self._beside(recipe, name))) is not None}

    def _version(self, file: RecipeFile) -> str:
        if not file.pixel_files:
            return file.digest
        return digest(
            repr([file.digest, *(_version_of(self._beside(file.name, one)) for one in file.pixel_files)]).encode()
        )

    def _bytes_of(self, file: RecipeFile) -> bytes:
        if digest(data := documents.read_bytes(self.index.path(file.name))) != file.digest:
            self.index.look_at(file.name)
            message = "changed just now, so it was left as it is. Try again."
            raise VsrtxError(message, file=self.index.path(file.name), code="changed-outside")
        return data

    def _read(self, file: RecipeFile, *_versions: str) -> Recipe:
        pixels = self._pixels_beside(file.name, file.pixel_files)
        return parse_recipe(file.data or self._bytes_of(file), self.index.path(file.name), self.finishes, pixels)

    def _evaluated_head(self, texture: str, _revision: str, source_of: SourceOf) -> Evaluation:
        recipes = self.recipes(texture)
        source = source_of(texture, recipes[-1] if recipes else None)
        return self.evaluate(texture, source_of, source) if source.found else evaluate([], source)

    def _read_top_files(self) -> None:
        if not self.folder.is_dir():  # its recipes are out of reach, not gone
            message = "is the open project, but is not there any more. Put it back, or use Open Project to find it."
            raise VsrtxError(message, file=str(self.folder), code="no-project")
        for name in self._changed_top_files():
            file = self.folder / name
            if name == PROJECT_FILE:
                self.settings = read_settings(file) if file.exists() else ProjectSettings()
                self._exclude()
                continue
            try:
                self.finishes, self._finishes_fault = load_finishes(file) if file.exists() else built_in(), None
                self._finishes_version = digest(repr(self.finishes).encode()) if file.exists() else ""
            except VsrtxError as error:
                self._finishes_fault, self._finishes_version = error, digest(str(error).encode())

    def _changed_top_files(self) -> Iterator[str]:
        for name in (PROJECT_FILE, FINISHES_FILE):
            if (version := _version_of(self.folder / name)) != self._top_stamps.get(name):
                yield name
                self._top_stamps[name] = version  # only once it has been read

    def _exclude(self) -> None:
        named = [source for source in self.settings.sources if is_path(source)] + [self.settings.output or "."]
        paths = [*self._others, *((self.folder / name).resolve() for name in named)]
        inside = [path for path in paths if path != self.folder and path.is_relative_to(self.folder)]
        self.index.excluded = {path.relative_to(self.folder).as_posix() for path in inside}


def _pixel_names(data: bytes) -> list[str]:
    with suppress(VsrtxError):
        return list(names_in(json_values.items("steps", documents.parse(data, "", FIELDS, []).get("steps", []))))
    return []


def _version_of(file: Path) -> Any:
    stamp = stamp_of(str(file))
    return (stamp, digest(_read(file) or b"")) if is_fresh(stamp) else stamp


def _read(file: Path) -> bytes | None:
    return documents.read_bytes(file) if os.path.lexists(file) else None


def _lines(data: bytes | None) -> bytes | None:
    """Git may have changed the line ends."""
    return data and data.replace(b"\r\n", b"\n")
