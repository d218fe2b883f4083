"""What a face gets where no map or rule says otherwise (contract: "Fallback when maps are missing")."""

from ..game.formats.png import Pixels
from ..game.shapes.model import Gloss, RenderPass
from .maps import TexelKind, texel_kinds, to_byte, uniform_surface
from .material import Material
from .scalars import MaterialClass

GLOSS_ROUGHNESS = {
    Gloss.NONE: 0.85,
    Gloss.MILD: 0.6,
    Gloss.WEAK: 0.5,
    Gloss.MEDIUM: 0.4,
    Gloss.STRONG: 0.25,
    Gloss.SPARKLY: 0.15,
}
UNLABELLED_METAL_ROUGHNESS = 0.55

_PASS_CLASSES: dict[RenderPass | None, MaterialClass] = {
    RenderPass.OPAQUE: "opaque",
    RenderPass.TOP_SOIL: "opaque",
    RenderPass.BLEND_NO_CULL: "thin",
    RenderPass.TRANSPARENT: "glass",
    RenderPass.LIQUID: "liquid",
}


def in_metal_family(texture: str) -> bool:
    return "metal" in texture.partition(":")[2].split("/")[:-1]


def class_of(material: Material, render_pass: RenderPass | None) -> MaterialClass:
    chosen: MaterialClass = material.scalars.get("class", _PASS_CLASSES.get(render_pass, "cutout"))
    return chosen


def roughness_of(material: Material, gloss: Gloss) -> float:
    unlabelled_metal = gloss == Gloss.NONE and in_metal_family(material.name)
    default = UNLABELLED_METAL_ROUGHNESS if unlabelled_metal else GLOSS_ROUGHNESS[gloss]
    return float(material.scalars.get("roughness", default))


def glass_roughness_of(material: Material) -> float:
    return float(material.scalars.get("roughness", 0))


def metalness_of(material: Material) -> float:
    return float(material.scalars.get("metalness", in_metal_family(material.name)))


def surface_map(material: Material, gloss: Gloss = Gloss.NONE, render_pass: RenderPass | None = None) -> Pixels:
    """The material's _m, or one that looks as the material does without it on such a face."""
    if material.m is not None:
        return material.m
    m = uniform_surface(material.base, roughness_of(material, gloss), metalness_of(material))
    clear = texel_kinds(material.base, None, class_of(material, render_pass)) == TexelKind.GLASS
    m[clear, 0] = to_byte(glass_roughness_of(material))
    return m


def fallback_sources(material: Material, gloss: Gloss, render_pass: RenderPass | None) -> dict[str, str]:
    """Where the class, roughness and metalness in force come from."""
    metal = in_metal_family(material.name)
    drawn = f"render pass {render_pass.name.title().replace('_', '')}" if render_pass is not None else "no render pass"
    label = f"{gloss.name.lower()} gloss label" if gloss else "metal folder" if metal else "no gloss label"
    sources = {
        "class": f"fallback: {drawn}",
        "roughness": f"fallback: {label}",
        "metalness": "fallback: metal folder" if metal else "fallback: not in a metal folder",
    } | material.sources
    if material.m is not None:
        sources["roughness"] = sources["metalness"] = material.sources["m"]
    return sources
