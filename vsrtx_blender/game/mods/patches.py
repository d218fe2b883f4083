"""Mods' JSON patches, applied to a file as it is read."""

import copy
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from ... import limits
from ...problems import Problem, VsrtxError
from ..formats import relaxed_json
from ..formats.fields import Context, Fields, merged
from ..formats.locations import json_location, path_of, qualified
from .assets import Assets

_CLIENT_CATEGORIES = ("shapes/", "config/colormaps")
_SIDES = {"1": "server", "2": "client"}


@dataclass(frozen=True)
class _Patch:
    order: int
    file: str
    number: int  # its place in that file, from 1
    fields: Fields


class _Failure(Exception):
    pass


class PatchIndex:
    def __init__(self, assets: Assets) -> None:
        self.problems: list[Problem] = []
        self._by_file: dict[str, list[_Patch]] = {}
        self._by_prefix: list[tuple[str, _Patch]] = []
        self._count = 0
        self._mods = assets.mod_ids
        files = [file for location in assets.under("patches/") if (file := assets.get(location))]
        for file in sorted(files, key=lambda file: (bool(file.moved_from), file.rank)):
            if file.location.endswith(".json"):
                try:
                    self._add(file.json(), file.path, file.domain)
                except VsrtxError as error:
                    self.problems.append(error.as_problem("warning"))

    def patches_of(self, location: str) -> list[_Patch]:
        by_prefix = [patch for prefix, patch in self._by_prefix if location.startswith(prefix)]
        other_side = "server" if path_of(location).startswith(_CLIENT_CATEGORIES) else "client"
        patches = sorted(self._by_file.get(location, []) + by_prefix, key=lambda patch: patch.order)
        return [patch for patch in patches if _side(patch.fields) != other_side and self._is_active(patch.fields)]

    def _is_active(self, patch: Fields) -> bool:
        """A condition asks about a world's settings, and there is no world."""
        needs = patch.children("dependsOn")
        is_met = all((need.text("modid").lower() in self._mods) != need.flag("invert") for need in needs)
        return is_met and patch.flag("enabled", True) and not patch.has("condition")

    def _add(self, entries: Any, file: str, domain: str) -> None:
        if not isinstance(entries, list | None):
            raise VsrtxError("should hold a list of patches. Put [ ] around it.", file=file, code="bad-patch")
        context = Context(file)
        for number, entry in enumerate(entries or (), 1):
            self._count += 1
            patch = _Patch(self._count, file, number, Fields([entry], context))
            target = qualified(patch.fields.text("file"), domain)
            if target.endswith("*"):
                self._by_prefix.append((target[:-1], patch))
            else:
                self._by_file.setdefault(json_location(target), []).append(patch)


def read_document(assets: Assets, location: str) -> tuple[Any, list[Problem]]:
    """A JSON file as the game sees it, and the patches that failed on it."""
    file = assets.get(location)
    if file is None:
        raise VsrtxError("is in none of the loaded mods.", file=location, code="missing-file")
    document = relaxed_json.loads(file.read(), file.path, accumulate=path_of(location).startswith("shapes/"))
    problems = []
    patcher = _Patcher(document)
    for patch in assets.derived(PatchIndex).patches_of(location):
        try:
            patcher.apply(patch.fields)
        except _Failure as failure:
            # A stand-in is not the file that the patch was written for.
            if not file.is_stand_in:
                message = f"patch {patch.number} is skipped on {location}: {failure}."
                problems.append(Problem("warning", "patch-failed", patch.file, message))
    return patcher.root[0], problems


def _side(patch: Fields) -> str:
    side = (patch.text("side") or patch.text("sideType")).lower()
    return _SIDES.get(side, side)


class _Patcher:
    def __init__(self, document: Any) -> None:
        self.root = [document]
        self._values_added = 0

    def apply(self, patch: Fields) -> None:
        operation, path = patch.text("op", "add").lower(), patch.text("path")
        if operation in ("copy", "move"):
            source, key = self._existing(patch.text("fromPath"))
            value = source[key]
            self._add(path, self._admitted(value, path), merge=True)
            if operation == "move":
                self._remove(source, key, value)
        elif operation == "remove":
            parent, key = self._existing(path)
            self._remove(parent, key, parent[key])
        elif operation not in ("add", "addmerge", "addeach", "replace"):
            raise _Failure(f"there is no op called {operation!r:.40}")
        elif not patch.sets("value"):
            raise _Failure("it has no value")
        else:
            self._write(operation, path, self._admitted(patch.raw("value"), path))

    def _write(self, operation: str, path: str, value: Any) -> None:
        if operation == "replace":
            parent, key = self._existing(path)
            parent[key] = value
        elif operation == "addeach":
            parent, token = self._parent(path)
            if not isinstance(parent, list) or not isinstance(value, list):
                raise _Failure("addeach needs a list as its value, and a path that ends in an index or -")
            index = _index(parent, token, path, inserting=True)
            parent[index:index] = value
        else:
            self._add(path, value, merge=operation == "addmerge")

    def _add(self, path: str, value: Any, *, merge: bool) -> None:
        parent, token = self._parent(path)
        if isinstance(parent, list):
            parent.insert(_index(parent, token, path, inserting=True), value)
        elif merge and isinstance(parent.get(token), list) and not isinstance(value, list):
            raise _Failure(f"{path} is a list, so the value must be one too")
        else:
            parent[token] = merged(parent.get(token), value) if merge else value

    def _remove(self, parent: Any, key: Any, value: Any) -> None:
        if parent is self.root:
            raise _Failure("the whole file cannot be removed")
        if isinstance(parent, list) and parent[key] is not value:
            key += 1  # A move within one list has just pushed it along.
        del parent[key]

    def _admitted(self, value: Any, path: str) -> Any:
        """A copy of the value. Repeated copies could otherwise double a file's size or depth each time."""
        level, depth = [value], path.count("/")
        while level:
            self._values_added += len(level)
            depth += 1
            if self._values_added > limits.PATCHED_VALUES or depth > limits.JSON_DEPTH:
                raise _Failure("it makes the file too large or too deep")
            level = [item for holder in level for item in _items(holder)]
        return copy.deepcopy(value)

    def _existing(self, path: str) -> tuple[Any, Any]:
        if not path:
            return self.root, 0
        parent, token = self._parent(path)
        return parent, _key(parent, token, path)

    def _parent(self, path: str) -> tuple[Any, str]:
        tokens = [unquote(token).replace("~1", "/").replace("~0", "~") for token in path.split("/")[1:]]
        if not tokens:
            raise _Failure(f"its path {path!r:.60} should start with /")
        node = self.root[0]
        for token in tokens[:-1]:
            node = node[_key(node, token, path)]
        if not isinstance(node, dict | list):
            raise _Failure(f"{path} leads into a plain value")
        return node, tokens[-1]


def _items(value: Any) -> Any:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def _key(node: Any, token: str, path: str) -> Any:
    if isinstance(node, list):
        return _index(node, token, path, inserting=False)
    if not isinstance(node, dict) or token not in node:
        raise _Failure(f"there is no {token!r:.40} on the way to {path}. Paths must match the file's own case")
    return token


def _index(items: list[Any], token: str, path: str, *, inserting: bool) -> int:
    if inserting and token == "-":
        return len(items)
    if not (token.isdecimal() and len(token) < 10 and int(token) < len(items) + inserting):
        raise _Failure(f"{path} names item {token!r:.20} of a list of {len(items)}")
    return int(token)
