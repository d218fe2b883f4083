"""Groups for opaque, cutout and thin texels (contract: "Surface", "Requirements on the texture pipeline")."""

from ..contract.colour import MAX_REFLECTANCE
from ..contract.maps import MIN_ROUGHNESS
from .builder import Graph, Inputs, Socket
from .groups import facet, geometry, group, share, transparent, weighted

DIELECTRIC_F0 = 0.04
_WIDEST_BOUNCE = 0.35  # roughness
_LOW_REFLECTION = 0.2  # the sine of its height over the face, under which a mirror image starts to be sent back up


def base_colour_input(graph: Graph) -> Socket:
    return graph.input("Base Colour", "Color", "The base picture's colour, after any tint", (0.5, 0.5, 0.5))


def lambert(graph: Graph, colour: Socket, through: Socket, normal: Socket) -> Socket:
    """Scatters the share `through` to the far side, and the rest back."""
    inputs = {"Color": colour, "Normal": normal}
    back, on = (graph.node(kind, inputs)[0] for kind in ("ShaderNodeBsdfDiffuse", "ShaderNodeBsdfTranslucent"))
    return graph.mix(through, back, on)


@group("Surface", "Shaders", "A solid texel: Lambert and GGX, with the 0.9 clamp and the fading sheen of dark texels")
def surface(graph: Graph) -> None:
    colour = base_colour_input(graph).at_most(MAX_REFLECTANCE).named("Clamp Reflectance")
    roughness = share(graph, "Roughness", "Perceptual: GGX alpha is its square. Held to 0.045 or more", 0.85)
    metalness = share(graph, "Metalness", "1 makes the base colour the specular colour")
    translucency = share(graph, "Translucency", "The share of diffuse light that leaves by the far side")
    normal = facet(graph)

    brightness = graph.node("ShaderNodeRGBToBW", {0: colour})[0] / DIELECTRIC_F0
    sheen = graph.math("MULTIPLY", brightness, brightness).named("Dark Fade")
    sheen.raw.node.use_clamp = True

    # One lobe serves both kinds: Schlick from 0.04 x sheen to sheen, and from the base colour to 1.
    weight = graph.mix(metalness, sheen, 1).named("Grazing Reflectance")
    head_on = graph.mix(metalness / weight, DIELECTRIC_F0, colour).named("F0 / Grazing")
    held = roughness.at_least(MIN_ROUGHNESS)
    lobe = {"Base Color": head_on, "Edge Tint": 1, "Roughness": held, "Normal": normal}
    specular = _metallic(graph, lobe, "GGX")

    # The diffuse lobe gives up about what the specular one reflects, or a white surface would make light.
    edge_on = graph.node("ShaderNodeLayerWeight", {"Normal": normal})["Facing"]
    gloss = 1 - roughness
    reflected = graph.math("MULTIPLY_ADD", gloss * gloss * edge_on**5, DIELECTRIC_F0 - 1, -DIELECTRIC_F0)
    kept = graph.math("MULTIPLY_ADD", reflected.named("Minus Reflected"), sheen, 1)
    diffuse = lambert(graph, colour * graph.mix(metalness, kept, 0).named("Diffuse Share"), translucency, normal)

    bounced = weighted(graph, metalness, _second_bounce(graph, colour, held, normal))
    graph.output("Shader", "Shader", "The lit surface", diffuse + weighted(graph, weight, specular) + bounced)


def _second_bounce(graph: Graph, colour: Socket, roughness: Socket, normal: Socket) -> Socket:
    """What a steep facet reflects into its own face, mirrored back out by that face. Cycles would lose it.

    The lobe is narrow and has no tails, so that light from elsewhere still gives the contract's highlights.
    """
    face = geometry(graph)
    view, up = face["Incoming"], face["Normal"]
    mirrored = graph.vector_math("REFLECT", -view, normal)
    height, width = mirrored.dot(up).named("Height of the Reflection"), roughness * roughness * 2

    def share_above(sine: Socket) -> Socket:
        """From -1 to 1: GGX's slopes along one axis, summed."""
        return sine / graph.combine(sine, width, 0).apply("LENGTH")

    lost = ((share_above(view.dot(up)) - share_above(height)) * 0.5).named("Lost, Beyond a Flat Texel's Loss")
    is_low = graph.node("ShaderNodeMapRange", {0: height, 1: _LOW_REFLECTION, 2: 0.0})[0]
    halfway = (view + mirrored - up * (height.at_most(0) * 2)).apply("NORMALIZE")
    lobe = {"Base Color": colour, "Edge Tint": 1, "Roughness": roughness.at_most(_WIDEST_BOUNCE), "Normal": halfway}
    return weighted(graph, lost * is_low, _metallic(graph, lobe, "BECKMANN"))


def _metallic(graph: Graph, lobe: Inputs, distribution: str) -> Socket:
    return graph.node("ShaderNodeBsdfMetallic", lobe, distribution=distribution, fresnel_type="F82")[0]


@group("Cutout", "Shaders", "Removes texels whose alpha is under one half")
def cutout(graph: Graph) -> None:
    shader = graph.input("Shader", "Shader", "What the kept texels show")
    alpha = share(graph, "Alpha", "The base picture's alpha", 1)
    graph.output("Shader", "Shader", "With holes", graph.mix(alpha > 0.5, transparent(graph), shader))


@group("One Side", "Shaders", "Removes a face from behind, where the other face of the same sheet shows")
def one_side(graph: Graph) -> None:
    shader = graph.input("Shader", "Shader", "What the front shows")
    graph.output("Shader", "Shader", "One-sided", graph.mix(geometry(graph)["Backfacing"], shader, transparent(graph)))


@group("Vanilla", "Shaders", "The base colour alone, matte, for comparison")
def vanilla(graph: Graph) -> None:
    colour = base_colour_input(graph).at_most(MAX_REFLECTANCE)
    graph.output("Shader", "Shader", "Lambert", graph.node("ShaderNodeBsdfDiffuse", {"Color": colour})[0])


@group("Vanilla Alpha", "Shaders", "Alpha as a rasteriser takes it: a test, or a blend with what lies behind")
def vanilla_alpha(graph: Graph) -> None:
    shader = graph.input("Shader", "Shader", "What the texels show")
    alpha = share(graph, "Alpha", "The base picture's alpha", 1)
    threshold = share(graph, "Threshold", "Texels with no more alpha than this are discarded", 0.5)
    blend = graph.input("Blend", "Bool", "Blend the kept texels by their alpha, as the transparent pass does", False)
    cover = (alpha > threshold) * graph.mix(blend, 1, alpha)
    graph.output("Shader", "Shader", "With alpha applied", graph.mix(cover, transparent(graph), shader))
