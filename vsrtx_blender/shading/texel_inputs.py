"""The first half of a material's tree: from a Shade's pictures to one texel's shading inputs."""

from dataclasses import dataclass
from typing import Any

from ..contract import mips
from ..contract.colour import WHITE
from ..contract.shade import Shade
from . import minification, texels
from .builder import Node, Socket
from .images import image_of, strip_of
from .wiring import Wiring
from .working_space import filtering


@dataclass(frozen=True)
class Texel:
    """Each input as a socket, or as a constant where no map gives it."""

    colour: Socket
    alpha: Socket
    normal: Socket
    roughness: Socket | float
    metalness: Socket | float
    mask: Socket | float = 0.0
    translucency: Socket | float = 0.0


def is_glass(shade: Shade) -> bool:
    return shade.material_class in ("glass", "liquid")


def texture(wiring: Wiring, name: str, image: Any, place: Socket | None = None) -> Node:
    inputs = {"Vector": place}
    return wiring.node(name, "ShaderNodeTexImage", inputs, label=name, image=image, interpolation="Closest")


def read(wiring: Wiring, shade: Shade, minify: bool) -> Texel:
    place = _mip_place(wiring, shade) if minify else None
    colour, alpha = _picture(wiring, shade, place)
    if is_glass(shade):
        place = None  # a pane's finish must not blend with its lead's
    if shade.n is None or shade.matte:
        normal = wiring.node("Geometry", "ShaderNodeNewGeometry")["Normal"]
    else:
        n = texture(wiring, "Normal Map", strip_of(mips.normal_chain, shade.n) if place else image_of(shade.n), place)
        normal = wiring.group(texels.normal_from_uvs, {"Normal Map": n["Color"]})[0]

    image = None if shade.matte else _surface_image(shade, minified=place is not None)
    if image is None:
        return Texel(colour, alpha, normal, shade.roughness, shade.metalness)
    m = texture(wiring, "Surface Picture", image, place)
    channels = wiring.group(texels.surface_map, {"Surface Map": m["Color"], "Surface Alpha": m["Alpha"]})
    # Given a constant, Cycles drops all that only metal needs.
    metalness = channels["Metalness"] if shade.m is None or shade.m[..., 1].any() else 0.0
    return Texel(colour, alpha, normal, channels["Roughness"], metalness, channels["Mask"], channels["Translucency"])


def _mip_place(wiring: Wiring, shade: Shade) -> Socket | None:
    height, width = shade.base.shape[:2]
    if not (last := mips.last_level(height, width)):
        return None
    level = wiring.group(minification.mip_level, {"Width": width, "Height": height})[0]
    return wiring.group(minification.mip_coordinates, {"Level": level, "Last Level": last})[0]


def _picture(wiring: Wiring, shade: Shade, place: Socket | None) -> tuple[Socket, Socket]:
    """The tinted colour, and alpha."""
    base = alpha = None
    if place:
        base = alpha = texture(
            wiring, "Base Mips", strip_of(mips.colour_chain, shade.base, shade.material_class), place
        )
    if alpha is None or is_glass(shade) or shade.matte:  # glass is classified at level 0
        alpha = texture(wiring, "Base", image_of(shade.base, "colour"))
    return _tinted(wiring, shade, (base or alpha)["Color"], place), alpha["Alpha"]


def _tinted(wiring: Wiring, shade: Shade, base: Socket, place: Socket | None) -> Socket:
    def tint(colour: Socket) -> Socket:
        if shade.tint == WHITE:
            return colour
        return wiring.group(texels.tint, {"Colour": colour, "Tint": filtering(shade.tint)})[0]

    if shade.cover is None:
        return tint(base)
    # Grass blends by its alpha, so it averages as glass does.
    image = strip_of(mips.colour_chain, shade.cover, "glass") if place else image_of(shade.cover, "colour")
    grass = texture(wiring, "Grass", image, place)
    return wiring.group(texels.top_soil, {"Soil": base, "Grass": tint(grass["Color"]), "Cover": grass["Alpha"]})[0]


def _surface_image(shade: Shade, minified: bool) -> Any:
    if shade.m is not None:
        return strip_of(mips.surface_chain, shade.m, shade.n) if minified else image_of(shade.m)
    if minified and shade.n is not None:  # its roughness grows with distance
        return strip_of(mips.surface_chain, (shade.roughness, shade.metalness), shade.n)
    return None
