"""Places a tree's nodes in columns, so that every link runs left to right."""

from collections import defaultdict
from graphlib import TopologicalSorter
from statistics import fmean
from typing import Any

_COLUMN_GAP = 60
_ROW = 23  # the height of one socket or button
# Nodes with many buttons, or with sockets that their mode hides.
_ROWS = {"ShaderNodeTexImage": 13, "ShaderNodeMath": 8, "ShaderNodeVectorMath": 11, "ShaderNodeMix": 12}


def _height(node: Any) -> int:
    """An estimate: Blender measures a node only when it draws it."""
    return _ROW * (_ROWS.get(node.bl_idname) or 3 + len(node.inputs) + len(node.outputs))


def arrange(tree: Any, prefix: str = "") -> None:
    """Each node goes just left of its leftmost reader, and as near as it can to its readers' level.

    Only nodes whose names start with `prefix` move.
    """
    readers: dict[Any, list[Any]] = {node: [] for node in tree.nodes}
    for link in tree.links:
        readers[link.from_node].append(link.to_node)

    depth: dict[Any, int] = {}
    columns = defaultdict(list)
    for node in TopologicalSorter(readers).static_order():
        depth[node] = max((depth[reader] + 1 for reader in readers[node]), default=0)
        columns[depth[node]].append(node)

    x = 0.0
    lefts: dict[Any, float] = {}
    tops: dict[Any, float] = {}
    for column in (columns[index] for index in range(len(columns))):
        x -= max(node.width for node in column) + _COLUMN_GAP
        wanted = {node: fmean([tops[reader] for reader in readers[node]] or [0]) for node in column}
        free = float("inf")
        for node in sorted(column, key=lambda node: -wanted[node]):
            tops[node] = min(wanted[node], free)
            free = tops[node] - _height(node)
        lift = fmean(wanted[node] - tops[node] for node in column)
        for node in column:
            tops[node] += lift
            lefts[node] = x
    places = [(lefts[node], tops[node]) if node.name.startswith(prefix) else node.location for node in readers]
    tree.nodes.foreach_set("select", [False] * len(readers))
    tree.nodes.foreach_set("location", [coordinate for place in places for coordinate in place])
