"""The asset library's groups, and the two that make a whole material on an artist's own mesh."""

from ..contract.scalars import FIELDS
from . import emission, flicker, glass, surface, texels
from .builder import Graph, Node, Socket
from .groups import group, share, weighted


def _maps(graph: Graph, alpha: float, roughness: float) -> tuple[Socket, Socket, Socket, Node]:
    colour = surface.base_colour_input(graph)
    coverage = share(graph, "Alpha", "The base picture's alpha", alpha)
    normal = texels.normal_from_uvs(graph, {0: texels.normal_map_input(graph)})[0]
    channels = texels.surface_map(graph, dict(enumerate(texels.surface_map_inputs(graph, roughness))))
    return colour, coverage, normal, channels


def _glow(graph: Graph, base: Socket, mask: Socket) -> Socket:
    nits = graph.input("Nits", "Float", FIELDS["emissiveNits"].help, 0, min_value=0)
    recolour = graph.input("Use Emitter Colour", "Bool", "Emit the colour below, not the base colour", False)
    colour = graph.input("Emitter Colour", "Color", "At any scale. Link a Blackbody node for a temperature", (1, 1, 1))
    amplitude = share(graph, "Flicker", "The largest swing, as a share of the light")
    rate = graph.input("Flicker Rate", "Float", "New values per second. Held to 30", 8, min_value=0, max_value=30)
    inputs = {
        "Colour": graph.mix(recolour, base, colour / graph.node("ShaderNodeRGBToBW", {0: colour})[0]),
        "Mask": mask,
        "Nits": nits,
        "Gain": flicker.flicker(graph, {"Amplitude": amplitude, "Rate": rate})[0],
    }
    return emission.emission(graph, inputs)[0]


def _solid_texel(graph: Graph, colour: Socket, normal: Socket, channels: Node, translucency: Socket | float) -> Socket:
    finish = {"Roughness": channels["Roughness"], "Metalness": channels["Metalness"], "Translucency": translucency}
    return surface.surface(graph, {"Base Colour": colour, "Normal": normal, **finish})[0]


@group("Material", "Materials", "A whole opaque, cutout or thin material from its three maps")
def solid_material(graph: Graph) -> None:
    colour, alpha, normal, channels = _maps(graph, 1, 0.85)
    cutout = graph.input(
        "Cutout", "Bool", "The cutout and thin classes: alpha cuts holes, and translucency counts", False
    )
    lit = _solid_texel(graph, colour, normal, channels, channels["Translucency"] * cutout)
    shader = lit + _glow(graph, colour, channels["Mask"])
    shader = surface.cutout(graph, {"Shader": shader, "Alpha": graph.mix(cutout, 1, alpha)})[0]
    graph.output("Shader", "Shader", "For the Material Output's Surface", shader)


@group("Glass Material", "Materials", "A whole glass material from its three maps, lead and holes included")
def glass_material(graph: Graph) -> None:
    colour, alpha, normal, channels = _maps(graph, 0.25, 0)
    optics = {"IOR": glass.ior_input(graph), "Normal": normal}
    solid = graph.input("Solid", "Bool", "A filled body rather than a pane", False)
    absorbs = graph.input("Use Absorption", "Bool", "Colour by the absorption below, not by the picture", False)
    left = graph.input("Absorption", "Color", "What is left of white after the distance, or after one pane", (1, 1, 1))
    distance = graph.input("Distance", "Float", "Ignored by panes", 1, subtype="DISTANCE", min_value=1e-6)
    through = share(graph, "Diffuse Transmission", FIELDS["diffuseTransmission"].help)

    picture = {"Base Colour": colour, "Alpha": alpha}
    absorption = glass.absorption(graph, {"Colour": left, "Distance": distance})
    tint = graph.mix(absorbs, glass.glass_tint(graph, picture)[0], graph.mix(solid, absorption["Pane Tint"], 1))
    face = {"Tint": tint, "Roughness": channels["Roughness"], **optics}
    translucency = {"Translucency": channels["Translucency"]}
    kinds = {
        "Opaque": _solid_texel(graph, colour, normal, channels, 0.0),
        "Glass": graph.mix(solid, glass.pane(graph, face)[0], glass.solid_glass(graph, face)[0]),
        "Scattering": glass.scattering(graph, {**picture, **translucency, **optics, "Diffuse Transmission": through})[
            0
        ],
        "Emission": _glow(graph, colour, channels["Mask"]),
    }
    shader = glass.texel_kind(graph, {"Alpha": alpha, **translucency, **kinds})[0]
    graph.output("Shader", "Shader", "For the Material Output's Surface", shader)
    volume = weighted(graph, solid * absorbs, absorption["Volume"])
    graph.output("Volume", "Shader", "For the Material Output's Volume", volume)


MATERIALS = (solid_material, glass_material)
GROUPS = (
    *MATERIALS,
    *(texels.decode_normal, texels.normal_from_uvs, texels.surface_map, texels.tint, texels.top_soil),
    *(surface.surface, surface.cutout),
    *(glass.pane, glass.solid_glass, glass.scattering, glass.glass_tint, glass.absorption, glass.texel_kind),
    *(emission.emission, emission.hot_metal, flicker.flicker),
)
