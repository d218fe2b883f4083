"""Writes any node tree as arithmetic, so that the code reads like the formula it builds."""

from collections.abc import Mapping, Sequence
from typing import Any, Union

import bpy

from .layout import arrange

Operand = Union["Socket", float, Sequence[float]]
Inputs = Mapping[Any, Any]  # a socket's name or position -> a Socket to link, a constant, or None to leave it


def socket_of(sockets: Any, key: str | int) -> Any:
    """By position, identifier or name, among the sockets that the node's present mode offers."""
    offered = [socket for socket in sockets if socket.enabled]
    if isinstance(key, int):
        return offered[key]
    for attribute in ("identifier", "name"):
        for socket in offered:
            if getattr(socket, attribute) == key:
                return socket
    raise KeyError(f"no socket {key!r} among {[socket.name for socket in offered]}")


def assign(socket: Any, value: Any) -> None:
    """Sets an unlinked socket. One number fills a vector or a colour, and a colour's alpha may be left out."""
    if socket.type in ("VECTOR", "RGBA"):
        value = (value,) * 3 if isinstance(value, int | float) else tuple(value)
        value = (*value, 1.0)[: len(socket.default_value)]
    socket.default_value = value


def _is_triple(operand: Operand) -> bool:
    return operand.raw.type in ("VECTOR", "RGBA") if isinstance(operand, Socket) else isinstance(operand, Sequence)


class Socket:
    """A node's output. Arithmetic on it adds nodes, per component for vectors and colours; + also adds shaders."""

    def __init__(self, graph: "Graph", raw: Any) -> None:
        self.graph = graph
        self.raw = raw

    def _with(self, operation: str, left: Operand, right: Operand) -> "Socket":
        if not (_is_triple(left) or _is_triple(right)):
            return self.graph.math(operation, left, right)
        if operation == "MULTIPLY" and _is_triple(left) != _is_triple(right):
            return self.graph.vector_math("SCALE", *((left, right) if _is_triple(left) else (right, left)))
        return self.graph.vector_math(operation, left, right)

    def __add__(self, other: Operand) -> "Socket":
        if self.raw.type == "SHADER":
            return self.graph.node("ShaderNodeAddShader", {0: self, 1: other})[0]
        return self._with("ADD", self, other)

    def __radd__(self, other: Operand) -> "Socket":
        return self._with("ADD", other, self)

    def __sub__(self, other: Operand) -> "Socket":
        return self._with("SUBTRACT", self, other)

    def __rsub__(self, other: Operand) -> "Socket":
        return self._with("SUBTRACT", other, self)

    def __mul__(self, other: Operand) -> "Socket":
        return self._with("MULTIPLY", self, other)

    def __rmul__(self, other: Operand) -> "Socket":
        return self._with("MULTIPLY", other, self)

    def __truediv__(self, other: Operand) -> "Socket":
        """Dividing by zero gives zero."""
        return self._with("DIVIDE", self, other)

    def __rtruediv__(self, other: Operand) -> "Socket":
        return self._with("DIVIDE", other, self)

    def __pow__(self, other: Operand) -> "Socket":
        return self._with("POWER", self, other)

    def __rpow__(self, other: Operand) -> "Socket":
        return self._with("POWER", other, self)

    def __neg__(self) -> "Socket":
        return self * -1.0

    def __lt__(self, other: Operand) -> "Socket":
        return self.graph.math("LESS_THAN", self, other)

    def __gt__(self, other: Operand) -> "Socket":
        return self.graph.math("GREATER_THAN", self, other)

    def at_least(self, other: Operand) -> "Socket":
        return self._with("MAXIMUM", self, other)

    def at_most(self, other: Operand) -> "Socket":
        return self._with("MINIMUM", self, other)

    def apply(self, operation: str) -> "Socket":
        """A Math or Vector Math operation of one argument, such as SQRT, FLOOR, SINE, LENGTH or NORMALIZE."""
        return (self.graph.vector_math if _is_triple(self) else self.graph.math)(operation, self)

    def dot(self, other: Operand) -> "Socket":
        return self.graph.vector_math("DOT_PRODUCT", self, other)

    def split(self) -> tuple["Socket", "Socket", "Socket"]:
        parts = self.graph.node("ShaderNodeSeparateXYZ", {0: self})
        return parts[0], parts[1], parts[2]

    def named(self, label: str) -> "Socket":
        """Labels the node, for whoever reads the tree."""
        self.raw.node.label = label
        return self


class Node:
    """Indexing gives an output, by name or position."""

    def __init__(self, graph: "Graph", raw: Any) -> None:
        self.graph = graph
        self.raw = raw

    def __getitem__(self, key: str | int) -> Socket:
        return Socket(self.graph, socket_of(self.raw.outputs, key))

    def feed(self, inputs: Inputs) -> None:
        for key, value in inputs.items():
            if value is not None:
                self.graph.connect(value, socket_of(self.raw.inputs, key))


class Graph:
    """Adds to a shader, geometry or compositor tree. As a context manager, it lays the tree out at the end."""

    def __init__(self, tree: Any) -> None:
        self.tree = tree
        self._ends: dict[str, Any] = {}

    def __enter__(self) -> "Graph":
        return self

    def __exit__(self, *_: object) -> None:
        arrange(self.tree)

    def node(self, kind: str, inputs: Inputs | None = None, /, **properties: Any) -> Node:
        """Properties are set first and in order, since they decide which sockets there are."""
        node = Node(self, self.tree.nodes.new(kind))
        for name, value in properties.items():
            setattr(node.raw, name, value)
        node.feed(inputs or {})
        return node

    def group(self, tree: bpy.types.NodeTree, inputs: Inputs | None = None, /, **properties: Any) -> Node:
        return self.node(tree.bl_idname.replace("Tree", "Group"), inputs, node_tree=tree, **properties)

    def connect(self, value: Any, socket: Any) -> None:
        if isinstance(value, Socket):
            self.tree.links.new(value.raw, socket)
        else:
            assign(socket, value)

    def math(self, operation: str, *operands: Operand) -> Socket:
        return self.node("ShaderNodeMath", dict(enumerate(operands)), operation=operation)[0]

    def vector_math(self, operation: str, *operands: Operand) -> Socket:
        return self.node("ShaderNodeVectorMath", dict(enumerate(operands)), operation=operation)[0]

    def combine(self, x: Operand, y: Operand, z: Operand) -> Socket:
        return self.node("ShaderNodeCombineXYZ", {0: x, 1: y, 2: z})[0]

    def mix(self, factor: Operand, low: Operand, high: Operand) -> Socket:
        """`low` at 0 and `high` at 1, for numbers, vectors, colours or shaders."""
        inputs: Inputs = {0: factor, 1: low, 2: high}
        if isinstance(low, Socket) and low.raw.type == "SHADER":
            return self.node("ShaderNodeMixShader", inputs)[0]
        kind = "VECTOR" if _is_triple(low) or _is_triple(high) else "FLOAT"
        return self.node("ShaderNodeMix", inputs, data_type=kind)[0]

    def attribute(self, name: str, of: str = "GEOMETRY") -> Node:
        """In a shader: an attribute of the GEOMETRY, or a property of the OBJECT, INSTANCER or VIEW_LAYER."""
        return self.node("ShaderNodeAttribute", attribute_type=of, attribute_name=name, label=name)

    def input(self, name: str, kind: str, description: str, default: Any = None, **properties: Any) -> Socket:
        """Adds an input to a group. `kind` ends a socket type's name: Float, Bool, Color, Vector, Shader, Geometry."""
        item = self._declare("INPUT", name, kind, description)
        for key, value in properties.items():
            setattr(item, key, value)
        if default is not None:
            item.default_value = (*default, 1.0)[:4] if kind == "Color" else default
        return Socket(self, socket_of(self._end("NodeGroupInput").outputs, item.identifier))

    def output(self, name: str, kind: str, description: str, value: Operand) -> None:
        item = self._declare("OUTPUT", name, kind, description)
        self.connect(value, socket_of(self._end("NodeGroupOutput").inputs, item.identifier))

    def _declare(self, in_out: str, name: str, kind: str, description: str) -> Any:
        return self.tree.interface.new_socket(
            name, description=description, in_out=in_out, socket_type=f"NodeSocket{kind}"
        )

    def _end(self, kind: str) -> Any:
        if kind not in self._ends:
            self._ends[kind] = self.tree.nodes.new(kind)
        return self._ends[kind]
