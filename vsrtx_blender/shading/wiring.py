"""Brings a material's tree to a wanted state by changing only what differs, so that an edit restarts little."""

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np

from .builder import Graph, Node, Socket, assign, socket_of
from .groups import GROUP_WIDTH, Group
from .layout import arrange

PREFIX = "VSRTX "


def update(owner: Any, **properties: Any) -> None:
    """Setting a property restarts the viewport's render, even if the value is the same."""
    for name, value in properties.items():
        if not _same(getattr(owner, name), value):
            setattr(owner, name, value)


def _same(held: Any, wanted: Any) -> bool:
    if isinstance(wanted, float):
        return bool(held == np.float32(wanted))
    return all(map(_same, held, wanted)) if isinstance(wanted, tuple) else bool(held == wanted)


class Wiring:
    """Name every node that the tree should have, then `finish`. Nodes that the artist added are left alone."""

    def __init__(self, tree: Any) -> None:
        self._graph = Graph(tree)
        self._unclaimed = {node.name: node for node in tree.nodes if node.name.startswith(PREFIX)}
        if not self._unclaimed:
            tree.nodes.clear()
        self._links = {link.to_socket: link for link in tree.links}
        self._added: list[Any] = []
        self.is_preview = False

    def preview(self) -> "Wiring":
        """Wires a second branch of the same tree, for EEVEE."""
        branch = copy.copy(self)
        branch.is_preview = True
        return branch

    def node(self, name: str, kind: str, inputs: Mapping[Any, Any] | None = None, **properties: Any) -> Node:
        """An input is a Socket to link, a constant, or None for no link."""
        name = PREFIX + "Preview " * self.is_preview + name
        raw = self._unclaimed.pop(name, None)
        if raw is None:
            raw = self._graph.node(kind, name=name).raw
            self._added.append(raw)
        update(raw, **properties)
        for key, value in (inputs or {}).items():
            self._connect(value, socket_of(raw.inputs, key))
        return Node(self._graph, raw)

    def group(self, group: Group, inputs: Mapping[Any, Any] | None = None) -> Node:
        return self.node(group.name, "ShaderNodeGroup", inputs, node_tree=group.tree(), width=GROUP_WIDTH)

    def finish(self) -> None:
        for node in self._unclaimed.values():
            self._graph.tree.nodes.remove(node)
        if self._added:
            arrange(self._graph.tree, PREFIX)

    def _connect(self, value: Any, socket: Any) -> None:
        link = self._links.get(socket) if socket.is_linked else None
        if isinstance(value, Socket):
            if link is None or link.from_socket != value.raw:
                self._graph.connect(value, socket)
            return
        if link is not None:
            self._graph.tree.links.remove(link)
        if value is not None and not _same(socket.default_value, value):
            assign(socket, value)
