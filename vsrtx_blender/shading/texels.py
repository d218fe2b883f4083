"""Groups that turn a texel's stored values into shading inputs (contract: "Maps")."""

import math

from ..contract.maps import MIN_NORMAL_Z
from .builder import Graph, Socket
from .groups import geometry, group, share

SLIVER = "vsrtx_sliver"  # on a mesh's faces: 1 where the UVs have no area, and so no tangents


def _map_input(graph: Graph, name: str, kind: str, default: tuple[float, float, float]) -> Socket:
    """A vector, because Blender converts a colour socket's value from one working space to another."""
    return graph.input(
        name, "Vector", f"The {kind} map's colour: Non-Color, Closest", default, min_value=0, max_value=1
    )


def normal_map_input(graph: Graph) -> Socket:
    return _map_input(graph, "Normal Map", "_n", (128 / 255, 128 / 255, 1))


def surface_map_inputs(graph: Graph, roughness: float) -> tuple[Socket, Socket]:
    channels = _map_input(graph, "Surface Map", "_m", (roughness, 0, 0))
    return channels, share(graph, "Surface Alpha", "The _m map's alpha", 1)


@group("Decode Normal", "Maps", "The tangent-space direction that an _n texel holds, tilted by at most 60 degrees")
def decode_normal(graph: Graph) -> None:
    decoded = graph.vector_math("MULTIPLY_ADD", normal_map_input(graph), 255 / 127, -128 / 127).named("(v - 128) / 127")
    decoded = decoded.at_least((-1, -1, 1e-3))  # which makes a zero vector flat
    across = (decoded * (1, 1, 0)).apply("LENGTH").named("Length Across")
    rise = MIN_NORMAL_Z / math.sqrt(1 - MIN_NORMAL_Z**2)
    # Raising z alone keeps the azimuth.
    lowest = graph.vector_math("MULTIPLY_ADD", across, (0, 0, rise), (-1, -1, 0)).named("Steepest Allowed")
    graph.output("Direction", "Vector", "X along U, Y up the picture, Z out. Not unit length", decoded.at_least(lowest))


@group("Normal", "Maps", "An _n texel's facet on any mesh with UVs, however it is scaled, mirrored, posed or bent")
def normal_from_uvs(graph: Graph) -> None:
    x, y, z = decode_normal(graph, {0: normal_map_input(graph)})[0].split()
    # Given the whole facet, one Normal Map node would flatten or steepen it on an object that is scaled unevenly.
    along, up = (graph.node("ShaderNodeNormalMap", {"Color": axis})[0] for axis in ((1, 0.5, 0.5), (0.5, 1, 0.5)))
    rise = graph.math("MULTIPLY_ADD", graph.attribute(SLIVER)["Fac"], 1e6, z).named("Flat on a Sliver")
    normal = graph.vector_math(
        "MULTIPLY_ADD", along, x, graph.vector_math("MULTIPLY_ADD", up, y, geometry(graph)["Normal"] * rise)
    )
    graph.output("Normal", "Vector", "In world space", normal.apply("NORMALIZE"))


@group("Surface Map", "Maps", "The four channels of an _m texel")
def surface_map(graph: Graph) -> None:
    channels, opacity = surface_map_inputs(graph, 0.85)
    roughness, metalness, mask = channels.split()
    graph.output("Roughness", "Float", "Perceptual", roughness)
    graph.output("Metalness", "Float", "0 for a dielectric, 1 for a metal", metalness)
    graph.output("Mask", "Float", "The emissive mask, before squaring", mask)
    graph.output("Translucency", "Float", "One minus the map's alpha", 1 - opacity)


@group("Tint", "Maps", "Multiplies a colour by the climate and season tint")
def tint(graph: Graph) -> None:
    colour = graph.input("Colour", "Color", "The base picture's colour", (1, 1, 1))
    graph.output("Colour", "Color", "Tinted", colour * graph.input("Tint", "Color", "White for none", (1, 1, 1)))


@group("Top Soil", "Maps", "Lays tinted grass over soil, which stays untinted")
def top_soil(graph: Graph) -> None:
    soil = graph.input("Soil", "Color", "The base picture's colour", (0.2, 0.1, 0.05))
    grass = graph.input("Grass", "Color", "The grass picture's colour, tinted", (0.1, 0.3, 0.05))
    cover = share(graph, "Cover", "The grass picture's alpha times the blend weight", 1)
    graph.output("Colour", "Color", "The blend", graph.mix(cover, soil, grass))
