"""Picks a texel from a mip strip (contract: "Sampling"). `contract.mips` lays the strip out."""

from .builder import Graph, Socket
from .glass import carries_image
from .groups import geometry, group, scene_value

_CAMERA = {
    "x": ("render.resolution_x", 1920),
    "y": ("render.resolution_y", 1080),
    "percent": ("render.resolution_percentage", 100),
    "fit": ("camera.data.sensor_fit", 0),  # auto, horizontal, vertical
    "kind": ("camera.data.type", 0),  # 1 is orthographic
}
_PIXELS = "((max(x, y) if fit == 0 else x if fit == 1 else y) * percent / 100)"


@group("Pixel Width", "Minification", "How wide one rendered pixel is at this point, seen by the scene's camera")
def pixel_width(graph: Graph) -> None:
    lens = {
        "lens": ("camera.data.lens", 50),
        "wide": ("camera.data.sensor_width", 0),
        "high": ("camera.data.sensor_height", 0),
    }
    expression = f"0 if kind == 1 else (high if fit == 2 else wide) / lens / {_PIXELS}"
    spread = scene_value(graph, "Width per Metre of Depth", expression, **_CAMERA, **lens)
    expression = f"span / {_PIXELS} if kind == 1 else 0"
    parallel = scene_value(graph, "Orthographic Width", expression, **_CAMERA, span=("camera.data.ortho_scale", 0))
    depth = graph.node("ShaderNodeCameraData")["View Z Depth"]
    graph.output("Width", "Float", "In metres", graph.math("MULTIPLY_ADD", depth, spread, parallel))


def _per_metre(graph: Graph, coordinate: Socket) -> Socket:
    """How fast it changes along the rendered surface: the tangent of the tilt that a Bump node makes of it."""
    # UVs are linear, so a step of many pixels only spares their difference from rounding.
    leaning = graph.node("ShaderNodeBump", {"Height": coordinate, "Distance": 1.0, "Filter Width": 8.0})[0]
    return (leaning.dot(geometry(graph)["Normal"]).at_most(1).apply("ARCCOSINE")).apply("TANGENT")


@group("Mip Level", "Minification", "The mip level for this ray")
def mip_level(graph: Graph) -> None:
    width = graph.input("Width", "Float", "Of level 0, in texels", 32, min_value=1)
    height = graph.input("Height", "Float", "Of level 0, in texels", 32, min_value=1)
    u, v, _ = graph.node("ShaderNodeTexCoord")["UV"].split()
    density = (_per_metre(graph, u) * width).at_most(_per_metre(graph, v) * height)
    texels = pixel_width(graph)[0] * density.named("Texels per Metre")
    level = graph.math("LOGARITHM", texels.at_least(1), 2) * carries_image(graph)

    # Rounding at random blends two levels' results in proportion, for the price of one look-up.
    chance = graph.node("ShaderNodeTexWhiteNoise", {"Vector": geometry(graph)["Position"]})[0]
    graph.output("Level", "Float", "A whole number", graph.math("MULTIPLY_ADD", chance, 0.9999, level).apply("FLOOR"))


@group("Mip Coordinates", "Minification", "Where a level's texel lies in a strip of mip levels")
def mip_coordinates(graph: Graph) -> None:
    level = graph.input("Level", "Float", "A whole number", 0, min_value=0)
    last = graph.input("Last Level", "Float", "The smallest level in the strip", 5, min_value=0)
    scale = 0.5 ** level.at_most(last)
    # Just short of each edge, so that rounding never reads the next level.
    uv = graph.node("ShaderNodeTexCoord")["UV"].apply("FRACTION").at_least(1e-4).at_most(1 - 1e-4)
    place = graph.vector_math("MULTIPLY_ADD", uv * (0.5, 1, 0), scale, graph.combine(1 - scale, 0, 0))
    graph.output("Vector", "Vector", "For the strip's Image Texture", place)
