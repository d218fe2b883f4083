"""Brings a material's tree to a wanted state by changing only what differs, so that an edit restarts little."""

import copy
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from .builder import Graph, Node, Socket, assign, socket_of
from .groups import GROUP_WIDTH, Group
from .layout import arrange

PREFIX = "VSRTX "
RECORD = "vsrtx_wired"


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
    """Name every node that the tree should have, then `finish`.

    The tree records what was asked for last time. What is asked for again stays as it is, so that the artist's own
    nodes, links and values outlast an edit or a second opening.
    """

    def __init__(self, tree: Any) -> None:
        self._graph = Graph(tree)
        self._unclaimed = {node.name: node for node in tree.nodes if _is_ours(node)}
        self._links = {link.to_socket: link for link in tree.links}
        self._before: dict[str, str] = json.loads(tree.get(RECORD, "{}"))
        self._asked: dict[str, str] = {}
        self._added: set[Any] = set()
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
            self._added.add(raw := self._graph.node(kind, name=name).raw)
        for key, value in properties.items():
            if self._is_new(raw, key, value) or getattr(raw, key) is None:
                update(raw, **{key: value})
        for key, value in (inputs or {}).items():
            self._connect(value, socket_of(raw.inputs, key))
        return Node(self._graph, raw)

    def group(self, group: Group, inputs: Mapping[Any, Any] | None = None) -> Node:
        return self.node(group.name, "ShaderNodeGroup", inputs, node_tree=group.tree(), width=GROUP_WIDTH)

    def finish(self) -> None:
        """A node that the artist has wired to stays, for when it is needed again."""
        tree = self._graph.tree
        ends = [(link.from_node, link.to_node) for link in tree.links] if self._unclaimed else []
        kept = {node for pair in ends if not all(map(_is_ours, pair)) for node in pair}
        for node in set(self._unclaimed.values()) - kept:
            tree.nodes.remove(node)
        tree[RECORD] = json.dumps(self._asked)
        if self._added:
            arrange(tree, PREFIX)

    def _is_new(self, node: Any, key: str, value: Any) -> bool:
        place = f"{node.name}/{key}"
        self._asked[place] = _address(value.raw) if isinstance(value, Socket) else str(getattr(value, "name", value))
        is_from_added = isinstance(value, Socket) and value.raw.node in self._added
        return self._asked[place] != self._before.get(place) or node in self._added or is_from_added

    def _connect(self, value: Any, socket: Any) -> None:
        if not self._is_new(socket.node, socket.identifier, value):
            return
        link = self._links.get(socket) if socket.is_linked else None
        if link is not None and not _is_ours(link.from_node):
            self._feed_artists_nodes(value, link.from_node, self._before.get(f"{socket.node.name}/{socket.identifier}"))
        elif isinstance(value, Socket):
            if link is None or link.from_socket != value.raw:
                self._graph.connect(value, socket)
        else:
            if link is not None:
                self._graph.tree.links.remove(link)
            if value is not None and not _same(socket.default_value, value):
                assign(socket, value)

    def _feed_artists_nodes(self, value: Any, last: Any, old_source: str | None) -> None:
        """Nodes that were put into one of our links get the link's new source."""
        chain = [last]
        for node in chain:  # which grows meanwhile
            for link in [link for socket in node.inputs for link in socket.links]:
                if not _is_ours(link.from_node):
                    chain += [link.from_node] * (link.from_node not in chain)
                elif isinstance(value, Socket) and _address(link.from_socket) == old_source:
                    self._graph.connect(value, link.to_socket)


def _is_ours(node: Any) -> bool:
    return bool(node.name.startswith(PREFIX))


def _address(socket: Any) -> str:
    return f"{socket.node.name}/{socket.identifier}"
