"""The flicker driver (contract: `emissiveFlicker`). It needs neither the add-on nor Python auto-run."""

from ..contract.scalars import MAX_FLICKER_HZ
from .builder import Graph, Socket
from .groups import geometry, group, scene_value, share, to_world

# A mesh's attributes, as it was built and in its own axes.
TO_BLOCK = "vsrtx_to_block"  # from a vertex to a point inside its block
IN_BLOCK = "vsrtx_in_block"  # that point
FACING = "vsrtx_facing"  # the face's normal

_ROUNDING = 2e-4  # metres


@group("Block", "Emission", "The grid cell of the block that a point belongs to, however its mesh is copied or bent")
def block(graph: Graph) -> None:
    face, own = geometry(graph), graph.node("ShaderNodeTexCoord")
    to_block, built_at, facing = (graph.attribute(name)["Vector"] for name in (TO_BLOCK, IN_BLOCK, FACING))
    side = graph.math("MULTIPLY_ADD", face["Backfacing"], -2, 1).named("-1 from Behind")

    # A face that has only moved by whole metres is part of another block, as in a join or an array. Any other is not.
    moved = own["Object"] + to_block - built_at
    is_whole = (moved - (moved + 0.5).apply("FLOOR")).apply("LENGTH") < _ROUNDING
    is_copy = (is_whole * (own["Normal"].dot(facing) * side > 0.999)).named("Moved by Whole Metres")
    is_deformed = (facing.apply("LENGTH") - is_copy).named("Deformed")
    anchor = face["Position"] + to_world(graph, to_block - moved * is_deformed)
    # A mesh without the attributes takes the cell just beneath its surface, from whichever side it is seen.
    inwards = face["True Normal"] * (side * -0.001)
    graph.output("Cell", "Vector", "Whole metres, in world space", (anchor + inwards).apply("FLOOR"))


@group("Flicker", "Emission", "Smooth noise in time, in step across one block and out of step between blocks")
def flicker(graph: Graph) -> None:
    amplitude = share(graph, "Amplitude", "The largest swing, as a share of the light", 0.2)
    rate = graph.input("Rate", "Float", "New values per second. Held to 30", 8, min_value=0, max_value=MAX_FLICKER_HZ)
    seconds = scene_value(graph, "Seconds", "frame * base / fps", base=("render.fps_base", 1), fps=("render.fps", 24))
    cell = block(graph)[0]

    def random(step: Socket | float) -> Socket:
        return graph.node("ShaderNodeTexWhiteNoise", {"Vector": cell, "W": step}, noise_dimensions="4D")[0]

    time = graph.math("MULTIPLY_ADD", seconds, rate.at_most(MAX_FLICKER_HZ), random(0.5).named("Phase"))
    step = time.apply("FLOOR")
    eased = graph.node("ShaderNodeMapRange", {0: time - step}, interpolation_type="SMOOTHSTEP")[0]
    noise = graph.math("MULTIPLY_ADD", graph.mix(eased, random(step), random(step + 1)), 2, -1).named("Noise, -1 to 1")
    gain = graph.math("MULTIPLY_ADD", noise, amplitude * (rate > 0), 1)
    graph.output("Gain", "Float", "1 on average, and within the amplitude of it", gain)
