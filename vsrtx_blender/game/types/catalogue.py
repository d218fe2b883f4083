"""Every block, item and entity that the loaded type files define."""

from collections import deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ... import limits
from ...problems import Problem, VsrtxError, unique
from ..formats.fields import Context, Fields
from ..formats.locations import domain_of, json_location, path_of, qualified
from ..mods.assets import Assets
from ..mods.patches import PatchIndex, read_document
from .variants import Parts, expand_variants

TYPE_FOLDERS = {"block": "blocktypes/", "item": "itemtypes/", "entity": "entities/"}


@dataclass(eq=False, slots=True)
class Variant:
    type: "ObjectType" = field(repr=False)
    kind: str
    code: str
    states: Parts

    @property
    def parts(self) -> dict[str, str]:
        return dict(self.states)

    @property
    def fields(self) -> Fields:
        """Each reading starts without the problems that earlier ones met."""
        context = Context(self.type.file, path_of(self.code), self.parts, list(self.type.problems), self.type.shared)
        return Fields([self.type.document], context)


@dataclass(eq=False)
class ObjectType:
    """One type file, patched and merged over its parents."""

    assets: Assets = field(repr=False)
    kind: str
    code: str
    file: str
    document: dict[str, Any] = field(repr=False)
    problems: list[Problem] = field(repr=False)
    shared: dict[Hashable, Any] = field(default_factory=dict, repr=False)  # see Context

    @cached_property
    def variants(self) -> dict[str, Variant]:
        fields = Fields([self.document], Context(self.file, problems=self.problems))
        catalogue = self.assets.derived(Catalogue)
        try:
            expanded = expand_variants(self.code, fields, self._read_property, catalogue.variants_made)
        except VsrtxError as error:
            self.problems.append(error.as_problem())
            return {}
        catalogue.variants_made += len(expanded)
        return {code: Variant(self, self.kind, code, states) for code, states in expanded.items()}

    @property
    def failure(self) -> VsrtxError:
        """Why it has no variants."""
        return VsrtxError(self.problems[-1].message, file=self.file, code=self.problems[-1].code)

    def _read_property(self, location: str) -> Fields:
        try:
            return self.assets.derived(Catalogue).world_property(location)
        except VsrtxError as error:
            message = f"takes variants from {location}, which {error.message} Those variants are left out."
            self.problems.append(Problem("warning", "missing-property", self.file, message))
            return Fields([])


class Catalogue:
    """Get one with `assets.derived(Catalogue)`. A kind's files are read when it is first asked for."""

    def __init__(self, assets: Assets) -> None:
        self.variants_made = 0
        self._assets = assets
        self._types: dict[str, dict[str, list[ObjectType]]] = {}
        self._unread: dict[str, deque[str]] = {}
        self._unreadable: dict[str, list[Problem]] = {}
        self._variants: dict[str, dict[str, Variant]] = {}
        self._properties: dict[str, Fields] = {}

    def types(self, kind: str) -> list[ObjectType]:
        return [found for sharing in self._types_by_code(kind).values() for found in sharing]

    def variants(self, kind: str) -> dict[str, Variant]:
        if kind not in self._variants:
            codes = sorted({code for found in self.types(kind) for code in found.variants})
            self._variants[kind] = {code: variant for code in codes if (variant := self.find(kind, code))}
        return self._variants[kind]

    def codes(self, kind: str) -> list[str]:
        return list(self.variants(kind))

    def find(self, kind: str, code: str) -> Variant | None:
        return next((found.variants[code] for found in self.types_for(kind, code) if code in found.variants), None)

    def types_for(self, kind: str, code: str) -> list[ObjectType]:
        """The types that a code could be a variant of, the most particular first."""
        by_code = self._types_by_code(kind)
        types: list[ObjectType] = []
        while code:
            types += by_code.get(code, ())
            code = code.rpartition("-")[0]
        return types

    def unreadable(self, kind: str) -> list[Problem]:
        """One problem for each type file that defines nothing because it is broken."""
        self._types_by_code(kind)
        return self._unreadable[kind]

    def problems(self, kind: str) -> list[Problem]:
        """Why something may be missing from `codes`."""
        self.variants(kind)
        of_types = [problem for found in self.types(kind) for problem in found.problems]
        lost_variants = [problem for problem in of_types if problem.code != "patch-failed"]
        return unique(self.unreadable(kind) + lost_variants + self._assets.derived(PatchIndex).problems)

    def world_property(self, location: str) -> Fields:
        if location not in self._properties:
            self._properties[location] = Fields([read_document(self._assets, location)[0]])
        return self._properties[location]

    def read_in_steps(self, kind: str) -> Iterator[None]:
        """Pauses after each file. It can be left at any pause, and the next reader goes on from there."""
        if kind not in self._unread:
            self._unread[kind] = deque(self._assets.under(TYPE_FOLDERS[kind]))
            self._types[kind], self._unreadable[kind] = {}, []
        while self._unread[kind]:
            location = self._unread[kind].popleft()
            try:
                if location.endswith(".json") and (found := read_type(self._assets, kind, location)):
                    self._types[kind].setdefault(found.code, []).append(found)
            except VsrtxError as error:
                self._unreadable[kind] = unique([*self._unreadable[kind], error.as_problem()])
            yield

    def _types_by_code(self, kind: str) -> dict[str, list[ObjectType]]:
        if self._unread.get(kind, True):
            deque(self.read_in_steps(kind), 0)
        return self._types[kind]


def read_type(assets: Assets, kind: str, location: str) -> ObjectType | None:
    """None for a file that is switched off or commented out."""
    problems: list[Problem] = []
    document = _inherited(assets, [location], _domain(assets, location), problems)
    file = _path(assets, location)
    fields = Fields([document], Context(file, problems=problems))
    if not document or not fields.flag("enabled", True):
        return None
    if not fields.text("code"):
        folder = TYPE_FOLDERS[kind]
        message = f"is in {folder} but has no code. Give it one, or move it if it is not a type."
        raise VsrtxError(message, file=file, code="bad-type")
    return ObjectType(assets, kind, qualified(fields.text("code"), _domain(assets, location)), file, document, problems)


def _inherited(assets: Assets, chain: list[str], domain: str, problems: list[Problem]) -> dict[str, Any]:
    location = chain[-1]
    document, failed_patches = read_document(assets, location)
    problems += failed_patches
    if not isinstance(document, dict | None):
        raise VsrtxError("should hold one type, in { }.", file=_path(assets, location), code="bad-type")
    reference = Fields([document]).text("inheritFrom")
    if document is None or not reference:
        return document or {}
    parent = json_location(qualified(reference, domain))
    if parent in chain:
        fault = f"inherits in a circle ({' → '.join([*chain, parent])}). Remove one inheritFrom."
    elif len(chain) > limits.INHERITANCE_DEPTH:
        fault = f"inherits through more than {limits.INHERITANCE_DEPTH} files. Shorten the chain."
    elif assets.get(parent) is None:
        message = (
            f"inherits from {parent}, which is not loaded, so it has only its own fields. Add the mod that has it."
        )
        problems.append(Problem("warning", "bad-inheritance", _path(assets, location), message))
        return document
    else:
        return _overridden(_inherited(assets, [*chain, parent], domain, problems), document)
    raise VsrtxError(fault, file=_path(assets, chain[0]), code="bad-inheritance")


def _overridden(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    result = dict(parent)
    spellings = {key.lower(): key for key in parent}
    for key, value in child.items():
        key = key if key in parent else spellings.get(key.lower(), key)
        if isinstance(value, dict) and isinstance(result.get(key), dict):
            result[key] = _overridden(result[key], value)
        elif value is not None or key not in result:
            result[key] = value
    return result


def _path(assets: Assets, location: str) -> str:
    file = assets.get(location)
    return file.path if file else location


def _domain(assets: Assets, location: str) -> str:
    file = assets.get(location)
    return file.domain if file else domain_of(location)
