"""How a node group is declared, built on first use and brought up to date."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import bpy

from .builder import Graph, Inputs, Node, Socket

# Raise it whenever a group changes. Add sockets last and remove none: saved links find them by position.
VERSION = 3
NAME_KEY = "vsrtx_group"
VERSION_KEY = "vsrtx_version"
GROUP_WIDTH = 200


@dataclass(frozen=True)
class Group:
    name: str
    catalogue: str
    description: str
    build: Callable[[Graph], None]

    def tree(self) -> Any:
        """This file's copy, known by its stamp, so that the artist may rename it or use its name."""
        found = next((tree for tree in bpy.data.node_groups if self._is(tree)), None)
        if found is not None and found.get(VERSION_KEY, 0) >= VERSION:
            return found
        tree: Any = bpy.data.node_groups.new(f"VSRTX {self.name}", "ShaderNodeTree")
        tree.description = self.description
        tree.default_group_node_width = GROUP_WIDTH
        with Graph(tree) as graph:
            self.build(graph)
        tree[NAME_KEY], tree[VERSION_KEY] = self.name, VERSION
        if found is not None:
            name = found.name
            found.user_remap(tree)
            bpy.data.node_groups.remove(found)
            tree.name = name
        return tree

    def __call__(self, graph: Graph, inputs: Inputs | None = None) -> Node:
        return graph.group(self.tree(), inputs, width=GROUP_WIDTH)

    def _is(self, tree: Any) -> bool:
        return tree.get(NAME_KEY) == self.name and tree.library is None


BY_NAME: dict[str, Group] = {}


def outdated() -> list[Any]:
    return [tree for tree in bpy.data.node_groups if tree.get(VERSION_KEY, VERSION) < VERSION and not tree.library]


def group(name: str, catalogue: str, description: str) -> Callable[[Callable[[Graph], None]], Group]:
    return lambda build: BY_NAME.setdefault(name, Group(name, catalogue, description, build))


def share(graph: Graph, name: str, description: str, default: float = 0.0) -> Socket:
    """An input from 0 to 1."""
    return graph.input(name, "Float", description, default, subtype="FACTOR", min_value=0, max_value=1)


def facet(graph: Graph) -> Socket:
    return graph.input("Normal", "Vector", "The texel's facet, in world space", hide_value=True)


def geometry(graph: Graph) -> Node:
    return graph.node("ShaderNodeNewGeometry")


def transparent(graph: Graph, colour: Socket | None = None) -> Socket:
    return graph.node("ShaderNodeBsdfTransparent", {"Color": colour})[0]


def weighted(graph: Graph, weight: Socket, shader: Socket) -> Socket:
    """`shader` times a weight from 0 to 1. At 0, Cycles skips all that feeds it."""
    return graph.node("ShaderNodeMixShader", {0: weight, 2: shader})[0]


def to_world(graph: Graph, vector: Socket) -> Socket:
    return graph.node("ShaderNodeVectorTransform", {0: vector}, convert_from="OBJECT", convert_to="WORLD")[0]


def scene_value(graph: Graph, label: str, expression: str, **variables: tuple[str, float]) -> Socket:
    """A value driven by the rendered scene. Each variable is a path from the scene, and its value if that is missing.

    Keep `expression` among Blender's simple ones, which run with Python auto-run off.
    """
    value = graph.node("ShaderNodeValue", label=label)[0]
    driver = value.raw.driver_add("default_value").driver
    for name, (path, fallback) in variables.items():
        variable = driver.variables.new()
        variable.name, variable.type = name, "CONTEXT_PROP"
        target = variable.targets[0]
        target.context_property, target.data_path = "ACTIVE_SCENE", path
        target.use_fallback_value, target.fallback_value = True, fallback
    driver.expression = expression
    return value
