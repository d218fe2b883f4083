"""Places a tree's nodes in columns, so that every link runs left to right."""

from collections import defaultdict
from graphlib import TopologicalSorter
from statistics import fmean
from typing import Any

_COLUMN_GAP = 60
_ROW = 23  # the height of one socket or button
_BUTTON_ROWS = {"ShaderNodeTexImage": 7, "ShaderNodeValToRGB": 6, "ShaderNodeAttribute": 2, "ShaderNodeMix": 3}


def _height(node: Any) -> int:
    """An estimate: Blender measures a node only when it draws it."""
    inputs = [socket for socket in node.inputs if socket.enabled and not socket.hide]
    fields = sum(socket.type == "VECTOR" and not (socket.is_linked or socket.hide_value) for socket in inputs)
    outputs = sum(socket.enabled and not socket.hide for socket in node.outputs)
    return _ROW * int(2 + _BUTTON_ROWS.get(node.bl_idname, 2) + len(inputs) + 3 * fields + outputs)


def arrange(tree: Any) -> None:
    """Each node goes just left of its leftmost reader, and as near as it can to its readers' level."""
    readers: dict[Any, list[Any]] = {node: [] for node in tree.nodes}
    for link in tree.links:
        readers[link.from_node].append(link.to_node)

    depth: dict[Any, int] = {}
    columns = defaultdict(list)
    for node in TopologicalSorter(readers).static_order():
        depth[node] = max((depth[reader] + 1 for reader in readers[node]), default=0)
        columns[depth[node]].append(node)

    x = 0.0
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
            node.location = (x, tops[node])
