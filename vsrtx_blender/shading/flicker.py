"""The flicker driver (contract: `emissiveFlicker`). It needs neither the add-on nor Python auto-run."""

from ..contract.scalars import MAX_FLICKER_HZ
from .builder import Graph, Socket
from .groups import geometry, group, scene_value, share, to_world

TO_BLOCK = "vsrtx_to_block"


@group("Block", "Emission", "The grid cell of the block that a point belongs to, also on instances and joined meshes")
def block(graph: Graph) -> None:
    face = geometry(graph)
    anchor = face["Position"] + to_world(graph, graph.attribute(TO_BLOCK)["Vector"])
    # A mesh without the attribute takes the cell just beneath its surface, from whichever side it is seen.
    inwards = face["True Normal"] * graph.math("MULTIPLY_ADD", face["Backfacing"], 0.002, -0.001)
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
