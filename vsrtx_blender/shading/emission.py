"""Groups that give off light (contract: "Emission", "Runtime behaviour the pipeline cannot see").

Cycles judges how much an emitter matters from an Emission node's unlinked Strength alone. So nits go there as a
constant, and all that varies goes elsewhere.
"""

import numpy as np

from ..contract import blackbody
from ..contract.colour import luminance
from .builder import Graph, Operand, Socket
from .groups import geometry, group, share, weighted

RUNTIME_GLOW = "vsrtx_glow"
RUNTIME_KELVIN = "vsrtx_kelvin"

EMISSIVITY = 0.6
COOLEST, HOTTEST = 600.0, 6000.0


def _emit(graph: Graph, colour: Operand, nits: Operand) -> Socket:
    return graph.node("ShaderNodeEmission", {"Color": colour, "Strength": nits})[0]


@group(
    "Emission", "Emission", f"Colour x mask² x nits. The object's {RUNTIME_GLOW} property, 0 to 255, raises the mask"
)
def emission(graph: Graph) -> None:
    colour = graph.input("Colour", "Color", "The base colour, or an emitter colour of luminance 1", (1, 1, 1))
    mask = share(graph, "Mask", "The _m map's emissive mask")
    glow = share(graph, "Glow", "The least mask over the whole face: the square root of its glow flag / 255")
    nits = graph.input("Nits", "Float", "Luminance at mask 1. Leave it unlinked, or the light is noisy", 0, min_value=0)
    gain = graph.input("Gain", "Float", "From Flicker", 1, min_value=0)
    front_only = graph.input("Front Only", "Bool", "Emit nothing from behind", False)

    runtime = graph.attribute(RUNTIME_GLOW, "OBJECT")["Fac"] / 255
    mask = mask.at_least(glow)
    level = (mask * mask).at_least(runtime).named("Mask²")
    seen = 1 - front_only * geometry(graph)["Backfacing"]
    graph.output(
        "Shader", "Shader", "Add it to the surface", weighted(graph, level, _emit(graph, colour * (gain * seen), nits))
    )


def hot_metal_nits(kelvin: float) -> float:
    return 0.0 if kelvin < COOLEST else EMISSIVITY * float(luminance(blackbody.radiance(min(kelvin, HOTTEST))))


def _log_nits_polynomial() -> list[float]:
    """ln(a blackbody's nits) in powers of 1000 / kelvin, highest first: within 0.5% of Planck's law."""
    coldness = np.linspace(1000 / HOTTEST, 1000 / COOLEST, 64)
    return list(np.polyfit(coldness, np.log(luminance(blackbody.radiance(1000 / coldness))), 6))


def is_hot(kelvin: Socket) -> Socket:
    return kelvin > COOLEST - 1e-3


def heat_nits(graph: Graph, kelvin: Socket) -> Socket:
    """Meaningless unless `is_hot`."""
    coldness = 1000 / kelvin.at_least(COOLEST).at_most(HOTTEST)
    highest, *lower = _log_nits_polynomial()
    log_nits: Operand = highest
    for coefficient in lower:
        log_nits = graph.math("MULTIPLY_ADD", log_nits, coldness, coefficient)
    return (graph.math("EXPONENT", log_nits).named("Blackbody Nits") * EMISSIVITY).named("Emissivity")


@group("Hot Metal", "Emission", f"Adds a blackbody's glow at the temperature in the object's {RUNTIME_KELVIN} property")
def hot_metal(graph: Graph) -> None:
    shader = graph.input("Shader", "Shader", "The material's own emission")
    about = "Changes only the noise: about how bright the metal gets, so that Cycles samples it in proportion"
    expected = graph.input("Expected Nits", "Float", about, 1, min_value=1)

    kelvin = graph.attribute(RUNTIME_KELVIN, "OBJECT")["Fac"]
    nits = heat_nits(graph, kelvin)
    colour = graph.node("ShaderNodeBlackbody", {0: kelvin})[0]
    glow = weighted(graph, is_hot(kelvin), _emit(graph, colour * (nits / expected), expected))
    graph.output("Shader", "Shader", "Add it to the surface", shader + glow)
