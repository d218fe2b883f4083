"""Groups for the glass and liquid classes (contract: "Glass").

Only rays that carry an image bend: the camera's, and their mirror bounces. All others, shadow rays among them, go
straight through. Light then passes glass exactly once, with no caustic noise.
"""

from ..contract.colour import MAX_REFLECTANCE
from ..contract.maps import MIN_GLASS_ROUGHNESS
from .builder import Graph, Operand, Socket
from .groups import facet, geometry, group, share, transparent
from .surface import base_colour_input, lambert

_OPAQUE_ALPHA = 0.999
_ABSENT_ALPHA = 0.02
_CLEAREST = 1e-6  # of an absorption colour, whose logarithm is needed
_TWO_ROUGH_FACES = 1.67**0.5  # their median deflection is 1.67 times one face's, by tracing GGX facets
_FLAT = 1e-5  # the sine of a tilt far below one step of an _n map


def carries_image(graph: Graph) -> Socket:
    path = graph.node("ShaderNodeLightPath")
    return path["Is Camera Ray"].at_least(path["Is Singular Ray"]).named("Carries an Image")


def ior_input(graph: Graph) -> Socket:
    return graph.input("IOR", "Float", "The index of refraction", 1.5, min_value=1, max_value=3)


def _tint_input(graph: Graph) -> Socket:
    return graph.input("Tint", "Color", "What this one face lets through", (1, 1, 1))


def _roughness_input(graph: Graph) -> Socket:
    roughness = share(graph, "Roughness", "Frosting. Under 0.1 the glass is perfectly smooth")
    return (roughness * (roughness > MIN_GLASS_ROUGHNESS - 1e-6)).named("Smooth Under 0.1")


def _refraction(graph: Graph, tint: Socket, roughness: Operand, ior: Socket, normal: Socket) -> Socket:
    inputs = {"Color": tint, "Roughness": roughness, "IOR": ior, "Normal": normal}
    return graph.node("ShaderNodeBsdfRefraction", inputs, distribution="GGX")[0]


def _interface(graph: Graph, passed: Socket, roughness: Socket, ior: Socket, normal: Socket, outside: Socket) -> Socket:
    """Fresnel reflection over `passed`. Where `outside` is 1, a ray that meets the back of the face comes from air."""
    # The Fresnel node inverts the index on back faces.
    reflected = graph.node("ShaderNodeFresnel", {"IOR": graph.mix(outside, ior, 1 / ior), "Normal": normal})[0]
    inputs = {"Color": 1, "Roughness": roughness, "Normal": normal}
    return graph.mix(reflected, passed, graph.node("ShaderNodeBsdfAnisotropic", inputs, distribution="GGX")[0])


@group("Prism", "Glass", "Makes one Refraction BSDF bend and blur the view as a facet over a flat back does")
def prism(graph: Graph) -> None:
    roughness = share(graph, "Roughness", "Of the front facet")
    ior, normal, face = ior_input(graph), facet(graph), geometry(graph)
    view = -face["Incoming"]
    inside = graph.vector_math("REFRACT", view, normal, 1 / ior).named("Into the Facet")
    leaving = graph.vector_math("REFRACT", inside, face["Normal"], ior).named("Out of the Flat Back")
    leaving = graph.mix(leaving.apply("LENGTH") > 0.5, view, leaving).named("Straight On if Trapped")
    graph.output("Normal", "Vector", "Refracts the view as the prism does", (view - leaving * ior).apply("NORMALIZE"))

    # That normal faces the viewer, so the wider blur of a slanting view has to come from the roughness.
    cosine = face["Incoming"].dot(face["Normal"]).at_least(0.1)
    deflection = ((ior * ior - 1 + cosine * cosine).apply("SQRT") - cosine) / cosine.apply("SQRT")
    widening = (deflection.named("Deflection per Slope") * ior / (ior - 1)).apply("SQRT")
    graph.output("Roughness", "Float", "Blurs the view as the prism does", roughness * widening)


@group("Pane", "Glass", "One face of thin-walled glass: it reflects, tints, and bends the view like a thin prism")
def pane(graph: Graph) -> None:
    tint, roughness, ior, normal = _tint_input(graph), _roughness_input(graph), ior_input(graph), facet(graph)
    body = graph.input("Body", "Shader", "What scatters inside, if anything")
    body_share = share(graph, "Body Share", "How much of the entering light the body takes")
    bend = graph.input("Bend", "Bool", "Bend and blur the view. EEVEE looks better without", True)
    face = geometry(graph)

    tilted = graph.vector_math("CROSS_PRODUCT", normal, face["Normal"]).apply("LENGTH")
    uneven = (tilted.at_least(roughness) > _FLAT).named("Tilted or Rough") * (ior > 1.001)
    bends = (bend * carries_image(graph) * (1 - face["Backfacing"]) * uneven).named("Bends")
    bent = prism(graph, {"Roughness": roughness, "IOR": ior, "Normal": normal})
    passed = graph.mix(
        bends, transparent(graph, tint), _refraction(graph, tint, bent["Roughness"], ior, bent["Normal"])
    )
    entered = graph.mix(body_share, passed, body)
    graph.output("Shader", "Shader", "The face", _interface(graph, entered, roughness, ior, normal, face["Backfacing"]))


@group("Solid Glass", "Glass", "One face of a filled body, which refracts the view on the way in and out")
def solid_glass(graph: Graph) -> None:
    tint, roughness, ior, normal = _tint_input(graph), _roughness_input(graph), ior_input(graph), facet(graph)
    bend = graph.input("Bend", "Bool", "Refract the view. EEVEE looks better without", True)
    bends, leaving = bend * carries_image(graph), geometry(graph)["Backfacing"]
    # A ray blurred on entry would stop carrying an image, so the exit blurs for both faces.
    blur = (roughness * leaving * _TWO_ROUGH_FACES).named("Blur of Both Faces")
    passed = graph.mix(bends, transparent(graph, tint), _refraction(graph, tint, blur, ior, normal))
    shader = _interface(graph, passed, roughness, ior, normal, leaving * (1 - bends))
    graph.output("Shader", "Shader", "The face", shader)


@group("Scattering", "Glass", "Ice, resin or opal: a smooth interface over a matte body that a ray meets once")
def scattering(graph: Graph) -> None:
    colour = base_colour_input(graph)
    alpha = share(graph, "Alpha", "The base picture's alpha: the share of the entering light that scatters", 0.6)
    translucency = share(graph, "Translucency", "How strongly the colour filters what passes the body", 0.15)
    through = share(graph, "Diffuse Transmission", "The share of the scattered light that leaves by the far side")
    ior, normal = ior_input(graph), facet(graph)
    bend = graph.input("Bend", "Bool", "Bend the view. EEVEE looks better without", True)
    entering = (1 - geometry(graph)["Backfacing"]).named("Entering")
    face = {
        "Tint": graph.mix(translucency * entering, 1, colour),
        "Body": lambert(graph, colour.at_most(MAX_REFLECTANCE), through, normal),
        "Body Share": alpha * entering,
    }
    graph.output("Shader", "Shader", "The face", pane(graph, {**face, "IOR": ior, "Normal": normal, "Bend": bend})[0])


@group("Glass Tint", "Glass", "What one glass face lets through when the material gives no absorption")
def glass_tint(graph: Graph) -> None:
    colour, alpha = base_colour_input(graph), share(graph, "Alpha", "The base picture's alpha", 0.25)
    graph.output("Tint", "Color", "From white to the base colour, by alpha", graph.mix(alpha, 1, colour))


@group("Absorption", "Glass", "A material's authored absorption, for a pane or for a body")
def absorption(graph: Graph) -> None:
    colour = graph.input("Colour", "Color", "What is left of white after the distance, or after one pane", (1, 1, 1))
    distance = graph.input("Distance", "Float", "Ignored by panes", 1, subtype="DISTANCE", min_value=1e-6)
    graph.output("Pane Tint", "Color", "For each of a pane's two faces", colour**0.5)

    red, green, blue = (graph.math("LOGARITHM", part, 1 / 2.718281828) for part in colour.at_least(_CLEAREST).split())
    deepest = red.at_least(green).at_least(blue).named("Largest Optical Depth")
    inputs = {"Color": 1 - graph.combine(red, green, blue) / deepest, "Density": deepest / distance}
    volume = graph.node("ShaderNodeVolumeAbsorption", inputs)[0]
    graph.output("Volume", "Shader", "For a body, whose faces then take no tint", volume)


@group("Texel Kind", "Glass", "Chooses among opaque, glass, scattering and absent, from a glass texture's alpha")
def texel_kind(graph: Graph) -> None:
    alpha = share(graph, "Alpha", "The base picture's alpha, never minified", 0.25)
    translucency = share(graph, "Translucency", "Any at all makes a glass texel scatter")
    opaque = graph.input("Opaque", "Shader", "For alpha of 0.999 and over")
    glass = graph.input("Glass", "Shader", "For the alpha between")
    scatters = graph.input("Scattering", "Shader", "For the alpha between, with translucency")
    emission = graph.input("Emission", "Shader", "Added to every texel that is there")
    sheet = graph.input("Sheet", "Bool", "Remove opaque texels from behind, where the sheet's other face shows", False)

    solid = (alpha > _OPAQUE_ALPHA).named("Opaque")
    shader = graph.mix(solid, graph.mix(translucency > 0.5 / 255, glass, scatters), opaque) + emission
    absent = (alpha < _ABSENT_ALPHA).at_least(solid * sheet * geometry(graph)["Backfacing"]).named("Absent")
    graph.output("Shader", "Shader", "The texel", graph.mix(absent, shader, transparent(graph)))
