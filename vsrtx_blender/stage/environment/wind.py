"""Sways the vertices that have a wind mode, in a Geometry Nodes modifier on a copy of each object.

The modes are the game's; the motion is our own likeness of it.
"""

import math
from collections.abc import Sequence
from typing import Any

import bpy

from ...shading.builder import Graph, Socket
from ..options import Options
from ..owned_data import OwnedData

_MODE = "vsrtx_wind"
# Metres of (lean with the gusts, flutter, bob) in a breeze, by wind mode.
_MOTION = {
    1: (0.04, 0.010, 0.0),  # WeakWind
    2: (0.09, 0.020, 0.0),  # NormalWind
    3: (0.03, 0.030, 0.01),  # Leaves
    4: (0.08, 0.0, 0.0),  # Bend
    5: (0.14, 0.0, 0.0),  # TallBend
    6: (0.0, 0.0, 0.03),  # Water
    7: (0.015, 0.005, 0.0),  # ExtraWeakWind
    8: (0.03, 0.015, 0.005),  # Fruit
    9: (0.0, 0.015, 0.0),  # WeakWindNoBend
    10: (0.04, 0.010, 0.0),  # WeakWindInverseBend
    11: (0.06, 0.0, 0.01),  # WaterPlant
}


def swaying(parts: OwnedData, objects: Sequence[Any], options: Options) -> list[Any]:
    """The same objects, with a swaying copy in place of each that has wind. A copy shares its mesh and materials."""
    tree = parts.own(_wind_tree(options))
    shown = []
    for thing in objects:
        if thing.type == "MESH" and _MODE in thing.data.attributes:
            thing = parts.own(thing.copy())
            thing.modifiers.new("Wind", "NODES").node_group = tree
        shown.append(thing)
    return shown


def _wind_tree(options: Options) -> Any:
    tree = bpy.data.node_groups.new("Stage Wind", "GeometryNodeTree")
    with Graph(tree) as graph:
        mesh = graph.input("Geometry", "Geometry", "A mesh with wind modes")
        mode = graph.node("GeometryNodeInputNamedAttribute", {"Name": _MODE}, data_type="INT")["Attribute"]
        amounts = graph.node("GeometryNodeIndexSwitch", data_type="VECTOR")
        for _ in range(len(_MOTION) - 1):
            amounts.raw.index_switch_items.new()
        amounts.feed({0: mode, **{number + 1: motion for number, motion in _MOTION.items()}})
        lean, flutter, bob = (amounts[0] * options.wind).split()
        own = graph.node("GeometryNodeObjectInfo", {0: graph.node("GeometryNodeSelfObject")[0]})
        place = graph.node("GeometryNodeInputPosition")[0] + own["Location"]
        seconds = graph.node("GeometryNodeInputSceneTime")["Seconds"]

        def wave(hz: float, per_metre: tuple[float, float, float]) -> Socket:
            """A whole number of swings fits the animation, so that it loops."""
            rate = 2 * math.pi * max(1, round(hz * options.seconds)) / options.seconds
            return (seconds * rate - place.dot(per_metre)).apply("SINE")

        gust = 0.5 + 0.35 * wave(0.25, (0.5, 0.2, 0)) + 0.25 * wave(0.7, (1.3, -0.6, 0.3))
        offset = graph.combine(
            lean * gust + flutter * wave(1.3, (3.1, 4.3, 2.2)),
            lean * 0.25 * wave(0.45, (0.4, 1.1, 0)) + flutter * wave(1.7, (-4.1, 2.3, 3.7)),
            bob * wave(0.5, (1.9, 1.4, 0)),
        )
        moved = graph.node("GeometryNodeSetPosition", {"Geometry": mesh, "Offset": offset})[0]
        graph.output("Geometry", "Geometry", "The mesh in the wind", moved)
    return tree
