"""The recipe files in a folder, and which of them each texture gets."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from urllib.parse import unquote

from ...contract.pattern_index import PatternIndex
from ...contract.rules import pattern_matches
from ...files import digest
from ...game.formats.textures import texture_at
from ...game.mods.assets import Assets
from ...game.mods.watch import Stamp, is_fresh, stamp_of
from ...problems import Problem, VsrtxError, did_you_mean
from .. import json_values
from ..recipes import documents
from ..recipes.finishes import FINISHES_FILE
from ..recipes.pixel_files import names_in
from ..recipes.recipe import FIELDS, DraftNote, texture_name, texture_names
from .settings import PROJECT_FILE

SPARE_FOLDER = "recipes"  # for a domain whose own name is taken by a source or the output

_SUFFIXES = (".json", ".json5")
_MOD_FILES = ("modinfo.json", "vsrtx-pack.json")
_NOT_RECIPES = (PROJECT_FILE, FINISHES_FILE, *_MOD_FILES)
_MOD_FOLDERS = ("assets", "vsrtx-originals")
_LARGE_FOLDER = 100  # entries
_KEPT_BYTES = 2048
_MOST_HINTS = 20  # each one searches every texture's name
_NAMED_TEXTURE = re.compile(rb"""texture["']?\s*:\s*(\[[^\]]*|["'][^"'\n]*["'])""", re.IGNORECASE)
_UNSAFE_IN_NAME = re.compile(r'[\x00-\x1f<>:"\\|?*%]|^\.|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).')


@dataclass(frozen=True, eq=False, slots=True)
class RecipeFile:
    """What choosing a recipe needs to know. The rest is read when it is evaluated."""

    name: str  # its path in the folder
    digest: str
    textures: tuple[str, ...]  # for a file with a fault, those that it seems to be for
    draft: bool = False
    inherit: bool = False
    like: str = ""
    pixel_files: tuple[str, ...] = ()
    certainty: float = DraftNote.certainty  # of a draft
    fault: Problem | None = None
    data: bytes = field(default=b"", repr=False)  # of a small one, which then need not be read again

    def specificity(self, texture: str) -> int | None:
        """How closely it names a texture, counted as for a material rule. None if it does not cover it."""
        matching = [pattern for pattern in self.textures if pattern == texture or covers(pattern, texture)]
        return max((2 * len(pattern.replace("*", "")) + ("*" not in pattern) for pattern in matching), default=None)


def covers(pattern: str, texture: str) -> bool:
    (domains, _, paths), (domain, _, path) = pattern.partition(":"), texture.partition(":")
    return "*" in pattern and pattern_matches(domains, domain) and pattern_matches(paths, path)


def all_textures(assets: Assets, pattern: str = "") -> list[str]:
    """`pattern` is part of a texture's name, or a whole one with `*`."""
    textures = [texture_at(location) for location in assets.under("textures/") if location.endswith(".png")]
    wanted = texture_at(pattern.lower()).removeprefix("textures/")
    if "*" not in wanted:
        return [name for name in textures if wanted in name]
    return [name for name in textures if fnmatchcase(name, wanted) or fnmatchcase(name, f"*:{wanted}")]


def file_name_for(texture: str) -> str:
    """Always inside the folder, and a name that every system takes."""
    parts = [part or "%" for part in texture.replace(":", "/", 1).split("/")]
    parts[-1] += ".json"
    return "/".join(_UNSAFE_IN_NAME.sub(lambda found: f"%{ord(found[0]):02x}", part) for part in parts)


class RecipeIndex:
    """A file that cannot be read is a problem, and the rest still count."""

    def __init__(self, folder: str, only: str = "") -> None:
        self.files: dict[str, RecipeFile] = {}
        self.faulty: dict[str, RecipeFile] = {}
        self.generation = 0  # goes up with every change
        self.excluded: Collection[str] = ()  # folders in it that hold a source or the output
        self._folder, self._only = folder, only
        self._stamps: dict[str, Stamp] = {}  # None for a file that may change again without a new stamp
        self._folders: dict[str, tuple[Stamp, set[str]]] = {}
        self._named: dict[str, list[RecipeFile]] = defaultdict(list)
        self._families: PatternIndex[RecipeFile] | None = None
        self._liked: Counter[str] = Counter()
        self._chains: dict[str, tuple[RecipeFile, ...]] = {}

    def path(self, name: str) -> str:
        return f"{self._folder}{os.sep}{name.replace('/', os.sep)}"

    def scan(self, again: bool = True) -> None:
        """Catches up with the disk. Without `again`, only with files that came or went, which is far quicker."""
        if self._only:
            self.look_at(self._only)
            return
        pending, seen = [""], set()
        while pending:
            seen.add(folder := pending.pop())
            stamp, (before, names) = stamp_of(self.path(folder)), self._folders.get(folder, (None, set()))
            if again or before is None or stamp != before:
                now = self._listed(folder)
                self._folders[folder] = None if is_fresh(stamp) else stamp, now
                for name in now | names if again else now ^ names:
                    if not name.endswith("/"):
                        self.look_at(folder + name, gone=name not in now)
                names = now
            pending += [folder + name for name in names if name[-1] == "/"]
        for folder in self._folders.keys() - seen:
            for name in self._folders.pop(folder)[1]:
                self.look_at(folder + name, gone=True)

    def has_written(self, name: str) -> None:
        """Our own change to a large folder, which was listed just before, is no reason to list it again."""
        folder, slash, file = name.rpartition("/")
        _, names = self._folders.setdefault(folder + slash, (None, set()))
        self.look_at(name)
        (names.add if name in self.files else names.discard)(file)  # or a scan would not miss it, if it went at once
        if len(names) > _LARGE_FOLDER:
            self._folders[folder + slash] = stamp_of(self.path(folder)), names

    def look_at(self, name: str, gone: bool = False) -> None:
        stamp = None if gone or name.startswith(".skipped/") else stamp_of(self.path(name))
        if stamp is None:
            self._stamps.pop(name, None)
            self._replace(name, None)
        elif stamp != self._stamps.get(name):
            self._stamps[name] = None if is_fresh(stamp) else stamp
            self._replace(name, self._read(name))

    def covering(self, texture: str) -> list[RecipeFile]:
        if self._families is None:
            patterns = ((one, file) for file in self.files.values() for one in file.textures if "*" in one)
            self._families = PatternIndex(patterns)
        if not (likely := self._families.candidates(texture)):
            return list(self._named.get(texture, ()))
        wild = [file for file in likely if any(covers(pattern, texture) for pattern in file.textures)]
        return list(dict.fromkeys([*self._named.get(texture, ()), *wild]))

    def chain(self, texture: str) -> tuple[RecipeFile, ...]:
        """The recipe that a texture gets, after those that it inherits from. Drafts count where no other does."""
        if (chain := self._chains.get(texture)) is None:
            chain = self._chains[texture] = self.chain_among(self.covering(texture), texture)
        return chain

    def chain_among(self, files: list[RecipeFile], texture: str) -> tuple[RecipeFile, ...]:
        ranks = {}
        if len(files) > 1:
            ranks = {
                file: (not file.draft, file.specificity(texture) or 0, file.textures == (texture,), file.inherit)
                for file in files
            }
            files = sorted(files, key=lambda file: (ranks[file], file.name), reverse=True)
        for place, file in enumerate(files):
            rival = next((other for other in files[place + 1 : place + 2] if ranks[other] == ranks[file]), None)
            if fault := file.fault or (rival and rival.fault):
                raise fault.as_error()
            if rival:
                message = f"ties with {self.path(file.name)} for {texture}. Make one more specific, or remove it."
                raise VsrtxError(message, file=self.path(rival.name), code="tied-recipes")
            if not file.inherit:
                return tuple(files[place::-1])
        return tuple(reversed(files))

    def unmatched(self, used: Collection[RecipeFile], textures: list[str]) -> list[Problem]:
        """A warning for each recipe that is not among those that cover one of these."""
        lost = sorted((file for file in self.files.values() if file not in used and not file.fault), key=_name)
        problems = []
        for place, file in enumerate(lost):
            hint = did_you_mean(file.textures[0], textures, 1) if len(lost) - place <= _MOST_HINTS else ""
            message = f"no loaded texture matches {', '.join(file.textures)}.{hint or ' Load its mod.'}"
            problems.append(Problem("warning", "recipe-matches-nothing", self.path(file.name), message))
        return problems

    def is_liked(self, texture: str) -> bool:
        return self._liked[texture] > 0

    def is_read(self, name: str) -> bool:
        """Whether a recipe of this name would count."""
        top = name.partition("/")[0]
        is_mod = any(os.path.exists(self.path(f"{top}/{mark}")) for mark in _MOD_FILES)  # noqa: PTH110
        return not (is_mod or top in _MOD_FOLDERS or name.startswith(tuple(f"{one}/" for one in self.excluded)))

    def _listed(self, folder: str) -> set[str]:
        """Recipes, and folders with a slash at the end."""
        try:
            with os.scandir(self.path(folder)) as listing:
                entries = [entry for entry in listing if entry.name[0] != "."]
        except (FileNotFoundError, NotADirectoryError):
            return set()
        except OSError as error:  # what it holds is unknown, not gone
            message = f"cannot be read ({error.strerror}). Check its permissions."
            raise VsrtxError(message, file=self.path(folder), code="unreadable") from error
        names = {entry.name for entry in entries if entry.name.lower().endswith(_SUFFIXES)}
        folders = {f"{entry.name}/" for entry in entries if entry.is_dir(follow_symlinks=False)}
        names.difference_update(name[:-1] for name in folders)
        if not names.isdisjoint(_MOD_FILES):
            if folder:
                return set()
            folders.difference_update(f"{name}/" for name in _MOD_FOLDERS)
        names.difference_update(() if folder else _NOT_RECIPES)
        return names | {name for name in folders if folder + name[:-1] not in self.excluded}

    def _read(self, name: str) -> RecipeFile:
        data, path = b"", self.path(name)
        try:
            data = documents.read_bytes(path)
            if (known := self.files.get(name)) and known.digest == digest(data):
                return known
            given = documents.parse(data, path, FIELDS, [])
            return RecipeFile(
                name,
                digest(data),
                texture_names(given),
                "draft" in given and json_values.flag("draft", given["draft"]),
                "inherit" in given and json_values.flag("inherit", given["inherit"]),
                texture_name(given["like"], "like") if given.get("like") else "",
                tuple(names_in(json_values.items("steps", given.get("steps", [])))),
                DraftNote.from_json(given.get("drafted", {})).certainty,
                data=data if len(data) <= _KEPT_BYTES else b"",
            )
        except VsrtxError as error:
            fault = Problem("error", error.code, path, error.message)
            claimed = tuple(
                dict.fromkeys([*_claims(name, data), *(known.textures if (known := self.files.get(name)) else ())])
            )
            return RecipeFile(name, digest(data), claimed, fault=fault)

    def _replace(self, name: str, new: RecipeFile | None) -> None:
        if (old := self.files.get(name)) is new:
            return
        self.generation += 1
        self.files.pop(name, None)
        self.faulty.pop(name, None)
        for file in filter(None, (old, new)):
            self._liked[file.like] += -1 if file is old else 1
            for texture in set(file.textures):
                if "*" in texture:
                    self._families, self._chains = None, {}
                elif file is old:
                    self._named[texture].remove(file)
                else:
                    self._named[texture].append(file)
                self._chains.pop(texture, None)
        if new:
            self.files[name] = new
            self.faulty |= {name: new} if new.fault else {}


def _name(file: RecipeFile) -> str:
    return file.name


def _claims(name: str, data: bytes) -> Iterable[str]:
    """The textures that an unreadable file still names, and the one whose place it has."""
    for listed in _NAMED_TEXTURE.findall(data):
        for text in re.findall(r"""["']([^"'\n:]+:[^"'\n]+)["']""", listed.decode(errors="replace")):
            yield texture_at(text.strip().lower())
    yield unquote(name.removeprefix(f"{SPARE_FOLDER}/").rpartition(".")[0].replace("/", ":", 1)).lower()
