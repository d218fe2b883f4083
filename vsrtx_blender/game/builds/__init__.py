"""Many blocks as one model: hidden faces left out, and each block varied by its position as the game varies it."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ...problems import VsrtxError
from ..formats.ragged import distinct
from ..formats.trees import Tree, decode_tree
from ..mods.assets import Assets
from ..shapes.matrices import about, rotation
from ..shapes.model import Model, Quads
from ..shapes.primitives import NORMALS
from ..types.states import Site, State
from ..types.traits import names_of
from ..types.undrawn import undrawn_keys
from .block_table import AIR, BlockTable, Kind
from .cells import OPPOSITE, Cells, Layer, cell_keys, position_hash
from .chiselled import chiselled_quads
from .culling import NEVER_HIDDEN, Culler, facing_sides, flush_sides
from .decors import decor_quads
from .instancing import Prototype, check_face_count, instanced
from .layouts import Build, Decors
from .liquids import levelled
from .variety import TURNS, resized, rooted, scattered, varied

__all__ = ["Build", "build_model"]

_STEP_KEYS = cell_keys(NORMALS)

_Look = tuple[int, State, float]  # a kind, its state and its random turn


def build_model(assets: Assets, build: Build, name: str, file: str = "") -> Model:
    """`file` is what its problems name."""
    try:
        with assets.unchanging():
            table = BlockTable(assets, build.codes, file or name)
            return table.model(name, _Builder(table, build).quads())
    except VsrtxError as error:
        raise VsrtxError(error.message, file=error.file or file or name, code=error.code) from error


class _Builder:
    def __init__(self, table: BlockTable, build: Build) -> None:
        self._table = table
        self._build = build
        self._damaged: list[str] = []
        kinds = table.kinds_of(build.ids)
        fluid = np.array([bool(kind.block and kind.block.is_fluid) for kind in table.kinds])[kinds]
        solid = ~fluid & (kinds != AIR)
        self._solids, self._fluids = (Layer(build.cells[rows], kinds[rows], AIR) for rows in (solid, fluid))
        self._facts = table.cull_facts()
        self._culler = Culler(self._facts)

    def quads(self) -> Quads:
        solids, fluids, decors = self._solids, self._fluids, self._build.decors
        parts = self._layer_quads(solids, self._visible(solids, solids))
        wet = self._layer_quads(fluids, self._visible(fluids, fluids) & self._visible(fluids, solids))
        parts += [levelled(quads, fluids, self._table.kinds) for quads in wet]
        parts.append(decor_quads(self._table, decors, self._uncovered(decors)))
        check_face_count(sum(map(len, parts)))
        if self._damaged:
            message = f"has {len(self._damaged)} damaged block(s), drawn plain. The first is at {self._damaged[0]}."
            self._table.warn("broken-tree", f"{message} Export it from WorldEdit again.")
        return _tiled(Quads.joined(parts), self._table)

    def _visible(self, layer: Layer, beside: Layer) -> NDArray[np.bool_]:
        sides = enumerate(_STEP_KEYS)
        hidden = [self._culler.hidden(layer.blocks, beside.blocks_at(layer.keys + step), side) for side, step in sides]
        return ~np.column_stack(hidden)

    def _uncovered(self, decors: Decors) -> NDArray[np.bool_]:
        beside = self._solids.blocks_at(cell_keys(decors.cells) + _STEP_KEYS[decors.sides])
        covered = np.array([facts.opaque for facts in self._facts])[beside, np.take(OPPOSITE, decors.sides)]
        return np.asarray(~covered)

    def _layer_quads(self, layer: Layer, visible: NDArray[np.bool_]) -> list[Quads]:
        kinds = self._table.kinds
        seen = visible.any(axis=1)
        chiselled = np.array([kind.is_chiselled for kind in kinds])[layer.blocks]
        rows = np.flatnonzero(seen & chiselled)
        trees = self._trees(layer.cells[rows])
        carved = chiselled_quads(self._table, layer.cells[rows], trees, visible[rows])
        whole = seen & ~chiselled
        whole[rows] = [bool(tree.get("beams")) for tree in trees]  # A chiselled block can carry them too.
        rows = np.flatnonzero(whole & ~(chiselled & np.array([kind.block is None for kind in kinds])[layer.blocks]))
        prototypes, which = self._prototypes(layer.cells[rows], layer.blocks[rows])
        quads, types = instanced(prototypes, which, layer.cells[rows], visible[rows]), [kind.block for kind in kinds]
        return [rooted(scattered(resized(quads, types), types), types, self._solids), carved]

    def _prototypes(self, cells: Cells, blocks: NDArray[np.intp]) -> tuple[list[Prototype], NDArray[np.intp]]:
        """Each different look among these blocks, and which one each has."""
        kinds = self._table.kinds
        alternate, turn = varied([kind.block for kind in kinds], blocks, cells)
        sizes = (len(kinds), alternate.max(initial=0) + 1, len(TURNS))
        used, which = distinct(np.ravel_multi_index((blocks, alternate, turn), sizes))
        looks = [
            (kind, State({}, number, Site(self._code_of)), TURNS[turn])
            for kind, number, turn in np.transpose(np.unravel_index(used, sizes)).tolist()
        ]
        self._add_states(looks, which, cells, blocks)
        used, which = distinct(which)
        prototypes = [self._prototype(*looks[number]) for number in used.tolist()]
        for number, count in zip(used.tolist(), np.bincount(which).tolist(), strict=True):
            kind, state, _ = looks[number]
            self._table.incomplete += count * bool(state.left_out)
            self._table.left_out.update({(kinds[kind].code, what): count for what in state.left_out})
        return prototypes, which

    def _add_states(self, looks: list[_Look], which: NDArray[np.intp], cells: Cells, blocks: NDArray[np.intp]) -> None:
        """Gives each block whose class reads its tree or its neighbours the look that those make."""
        kinds = self._table.kinds
        keys = list(map(_tree_keys, kinds))
        read = (kind.block_class.reads_neighbours if kind.block_class else () for kind in kinds)
        asks = np.array([[side in sides for side in range(6)] for sides in read])
        rows = np.flatnonzero((np.array(list(map(bool, keys))) | asks.any(axis=1))[blocks])
        around = np.column_stack([self._solids.blocks_at(cell_keys(cells[rows]) + step) for step in _STEP_KEYS])
        around = np.where(asks[blocks[rows]], around, AIR)
        numbers: dict[tuple[object, ...], int] = {}
        seeds = position_hash(cells[rows]).tolist()
        for row, tree, near, seed in zip(rows.tolist(), self._trees(cells[rows]), around.tolist(), seeds, strict=True):
            kind, _, degrees = looks[which[row]]
            found = kinds[kind].block_class
            assert found
            values = {key: tree[key] for key in keys[kind] if key in tree}
            site = Site(self._code_of, bool(tree), [kinds[other].block for other in near], seed % found.seeds)
            alternate = seed % found.alternates(State(values, 0, site))
            which[row] = numbers.setdefault(
                (kind, degrees, alternate, site.seed, bool(tree), repr(values), *near), len(looks)
            )
            if which[row] == len(looks):
                looks.append((kind, State(values, alternate, site), degrees))

    def _code_of(self, kind: str, number: int) -> str:
        return self._table.code_of(number) if kind == "block" else self._build.item_codes.get(number, f"id {number}")

    def _prototype(self, kind: int, state: State, degrees: float) -> Prototype:
        quads = self._table.quads(kind, state)
        if degrees:
            quads = quads.transformed(about((0.5, 0, 0.5), rotation((0, degrees, 0))))
        if self._table.kinds[kind].is_shaped:
            return quads, flush_sides(quads)
        return quads, np.where(quads.shaded, quads.side, NEVER_HIDDEN).astype(np.intp)

    def _trees(self, cells: Cells) -> list[Tree]:
        trees: list[Tree] = []
        for x, y, z in cells.tolist():
            try:
                trees.append(decode_tree(text) if (text := self._build.trees.get((x, y, z))) else {})
            except VsrtxError as error:
                self._damaged.append(f"{x}, {y}, {z}: {error.message}")
                trees.append({})
        return trees


def _tree_keys(kind: Kind) -> list[str]:
    if (found := kind.block_class) is None:
        return []
    named = [name for look in found.looks() for name in look] if found.only_listed else []
    return list(dict.fromkeys([*found.choices, *named, *found.reads, *undrawn_keys(names_of(found.appearance.fields))]))


def _tiled(quads: Quads, table: BlockTable) -> Quads:
    """Gives each face of a connected texture the tile for its place."""
    tiled = {kind.code: kind.block for kind in table.kinds if kind.block and kind.block.has_tiles}
    numbers = quads.surface.copy()
    for number, surface in enumerate(table.surfaces):
        if block := tiled.get(surface.owner.code):
            rows = np.flatnonzero(quads.surface == number)
            sides = facing_sides(quads[rows])
            for side in np.unique(sides).tolist():
                facing = rows[sides == side]
                if found := block.tiles(surface.code, side, quads.cell[facing]):
                    pictures, which = found
                    options = [table.surface(replace(surface, texture=picture)) for picture in pictures]
                    numbers[facing] = np.take(options, which)
    return replace(quads, surface=numbers)
