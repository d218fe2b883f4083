"""WorldEdit schematics: the game's JSON for a piece of world."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..problems import VsrtxError
from .builds import build_model
from .builds.cells import Cells
from .builds.layouts import Build, Decors
from .formats.fields import Fields
from .formats.locations import GAME, qualified
from .mods.assets import Assets
from .mods.remaps import Remaps
from .shapes.model import Model
from .types.catalogue import Catalogue

_SHIFTS = np.array([0, 20, 10])  # x, y and z in a packed position
_ID_BITS = 24
_SPOT_BITS = 12
_WRITTEN_VERSION = "1.22.0"
_WHOLE_NUMBER = re.compile(r"\s*[0-9]{1,10}\s*")


def schematic_model(assets: Assets, document: Any, name: str, file: str = "") -> Model:
    build = read_schematic(document, file or name)
    remaps, saved_by = assets.derived(Remaps), Fields([document]).text("GameVersion")

    def renamed(kind: str, codes: Mapping[int, str]) -> dict[int, str]:
        """A file can be older than it says, so a code that is not loaded gets every rename."""
        found = {number: remaps.renamed(kind, code, saved_by) for number, code in codes.items()}
        lost = (number for number, code in found.items() if remaps.renamed(kind, code) != code)
        find = assets.derived(Catalogue).find
        return found | {number: remaps.renamed(kind, found[number]) for number in lost if not find(kind, found[number])}

    build = replace(build, codes=renamed("block", build.codes), item_codes=renamed("item", build.item_codes))
    model = build_model(assets, build, name, file)
    return replace(model, problems=(*remaps.problems, *model.problems))


def read_schematic(document: Any, file: str) -> Build:
    fields = Fields([document])
    codes = {number: qualified(code, GAME) for number, code in _by_number(fields, "BlockCodes", file).items()}
    cells, ids = _placed(fields, "Indices", "BlockIds", file)
    hosts, packed = _placed(fields, "DecorIndices", "DecorIds", file)
    detail, sides = np.divmod(packed >> _ID_BITS, 6)
    turns, spots = np.divmod(detail, 1 << _SPOT_BITS)
    decors = Decors(hosts, packed % (1 << _ID_BITS), sides, spots, turns % 8)
    trees = _by_number(fields, "BlockEntities", file)
    places = _unpacked(np.array(list(trees), np.int64)).tolist()
    items = {number: qualified(code, GAME) for number, code in _by_number(fields, "ItemCodes", file).items()}
    return Build(codes, cells, ids, decors, dict(zip(map(tuple, places), trees.values(), strict=True)), items)


def schematic_document(build: Build) -> dict[str, Any]:
    """A build as WorldEdit saves it, moved so that its lowest corner is the origin."""
    corner = build.cells.min(axis=0) if len(build.cells) else np.zeros(3, np.int16)
    size = (build.cells - corner).max(axis=0, initial=0) + 1
    decors = build.decors

    def packed(cells: Any) -> Any:
        return ((np.asarray(cells, np.int64).reshape(-1, 3) - corner) << _SHIFTS).sum(axis=1).tolist()

    detail = ((decors.turns << _SPOT_BITS) + decors.spots) * 6 + decors.sides
    return {
        "GameVersion": _WRITTEN_VERSION,
        **{f"Size{axis}": int(length) for axis, length in zip("XYZ", size, strict=True)},
        "BlockCodes": {str(number): code for number, code in build.codes.items()},
        "ItemCodes": {str(number): code for number, code in build.item_codes.items()},
        "Indices": packed(build.cells),
        "BlockIds": build.ids.tolist(),
        "DecorIndices": packed(decors.cells),
        "DecorIds": ((detail << _ID_BITS) + decors.ids).tolist(),
        "BlockEntities": dict(zip(map(str, packed(list(build.trees))), build.trees.values(), strict=True)),
        "Entities": [],
    }


def _unpacked(positions: NDArray[np.int64]) -> Cells:
    return np.stack([(positions >> shift & 1023).astype(np.int16) for shift in _SHIFTS], axis=1)


def _placed(fields: Fields, positions_name: str, ids_name: str, file: str) -> tuple[Cells, NDArray[np.intp]]:
    positions, ids = (_whole_numbers(fields, name, file) for name in (positions_name, ids_name))
    if len(positions) != len(ids):
        raise _broken(f"has {len(positions):,} {positions_name} but {len(ids):,} {ids_name}", file)
    return _unpacked(positions), ids


def _whole_numbers(fields: Fields, name: str, file: str) -> NDArray[np.int64]:
    given = fields.raw(name)
    if isinstance(given, list | None):
        with suppress(TypeError, ValueError, OverflowError):
            if not ((numbers := np.fromiter(given or (), np.int64)) < 0).any():
                return numbers
    raise _broken(f"has {name} that are not a list of whole numbers from 0 up", file)


def _by_number(fields: Fields, name: str, file: str) -> dict[int, str]:
    given = fields.raw(name) or {}
    if isinstance(given, dict):
        entries = {key: text for key, text in given.items() if text is not None}
        if all(_WHOLE_NUMBER.fullmatch(key) and isinstance(text, str) for key, text in entries.items()):
            return {int(key): text for key, text in entries.items()}
    raise _broken(f'has {name} that are not pairs such as "12": "text"', file)


def _broken(cause: str, file: str) -> VsrtxError:
    return VsrtxError(f"{cause}. Export it from WorldEdit again.", file=file, code="broken-schematic")
