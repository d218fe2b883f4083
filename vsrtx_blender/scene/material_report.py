"""What a texture comes to on the faces that draw it: the values in force, their sources, and the light given off."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..authoring.recipes.canvas import Canvas
from ..authoring.texels.emitters import average_nits
from ..contract.colour import Floats, luminance, to_working
from ..contract.emission import has_lit_texels, level_lumens
from ..contract.maps import TexelKind, decode_height, decode_normals, flat_normals, texel_kinds
from ..contract.sampling import face_areas, rect_means, texel_rects, uv_bounds
from ..contract.scalars import FIELDS, Scalars
from ..contract.settings import Settings
from ..contract.shade import Shade
from ..contract.surfaces import Draw, face_material, shade_of
from ..game.formats.textures import Composite
from ..game.shapes.model import RenderPass, Surface
from .bindings import Shader
from .faces import Faces, Texel, faces_drawing

_BLOCK = 2.5  # metres; anything larger is a build


@dataclass(frozen=True, eq=False)
class MaterialReport:
    shade: Shade  # of the plain texture, under the labels of its main face
    fields: tuple[str, ...]  # those that the renderer would read
    fallbacks: Scalars  # what holds where a field is unset
    sources: dict[str, str]
    dropped: tuple[str, ...]
    average_nits: float
    lumens: float | None  # None when no loaded face draws it
    light_level: int = 0  # of the one block that draws it
    level_lumens: float = 0.0  # what the contract's fallback gives for that level


def read(canvas: Canvas, objects: Iterable[Any]) -> MaterialReport:
    material = canvas.material
    shader = Shader("authored")
    drawn = [faces for faces in faces_drawing(material.name, objects) if shader.can_shade(faces.binding)]
    main = max(drawn, key=lambda faces: face_areas(faces.corners.astype(np.float32)).sum(), default=None)
    render_pass = main.binding.draw.surface.render_pass if main else RenderPass.OPAQUE
    surface = Surface(Composite(material.name), render_pass=render_pass, gloss=canvas.gloss)
    shade = shade_of(Draw(surface), lambda _: material, Settings())

    glowing = [shader.shade(faces.binding) for faces in drawn if faces.binding.draw.surface.glow]
    emits = bool(glowing) or has_lit_texels(material) or "emissiveNits" in material.scalars
    scatters = shade.material_class == "glass" and bool((_kinds(shade) == TexelKind.SCATTERING).any())
    applies = {"roughness": material.m is None, "metalness": material.m is None, "diffuseTransmission": scatters}
    fields = tuple(
        name
        for name, field in FIELDS.items()
        if shade.material_class in field.classes and applies.get(name, emits or not name.startswith("emissive"))
    )

    lit = glowing[0] if glowing else shade
    roughness = shade.glass.roughness if shade.material_class == "glass" else shade.roughness
    fallbacks = {"class": shade.material_class, "roughness": roughness, "metalness": shade.metalness}
    fallbacks |= {"ior": shade.glass.ior} | ({"emissiveNits": lit.emission.nits} if lit.emission.lit else {})
    sources = {name: source for name, source in lit.sources.items() if name == "emissiveNits"} | shade.sources
    outputs = [_output(faces, shader.shade(faces.binding)) for faces in drawn if emits]
    flux, area = np.sum([(0, 0), *outputs], axis=0).tolist()
    on_faces = (
        face_material(faces.binding.draw.surface, shader.material_of(faces.binding.sources), shader.settings)[0]
        for faces in drawn
        if faces.binding.draw.surface.owner.material_overrides
    )
    dropped = tuple(dict.fromkeys(reason for found in (material, *on_faces) for reason in found.dropped))
    nits = average_nits(material) or (flux / (math.pi * area) if area else 0.0)
    light = main.binding.draw.surface.owner.light_hsv if main else None
    is_one_block = light and np.ptp(np.concatenate([faces.corners for faces in drawn]), axis=(0, 1)).max() <= _BLOCK
    level = light[2] if light and is_one_block else 0
    lumens = level_lumens(level, shader.settings)
    return MaterialReport(shade, fields, fallbacks, sources, dropped, nits, flux if drawn else None, level, lumens)


def texel_facts(shade: Shade, texel: Texel) -> dict[str, str]:
    """One texel's decoded values, by label."""
    here = np.s_[texel[1] : texel[1] + 1, texel[0] : texel[0] + 1]
    n, m = (None if pixels is None else pixels[here] for pixels in (shade.n, shade.m))
    shade = replace(shade, base=shade.base[here], m=m)
    n = flat_normals(shade.base) if n is None else n
    kind = TexelKind(_kinds(shade)[0, 0])
    plain_roughness = shade.roughness if kind in (TexelKind.OPAQUE, TexelKind.ABSENT) else shade.glass.roughness
    roughness, metalness, mask, opacity = (plain_roughness, shade.metalness, 0, 1) if m is None else m[0, 0] / 255
    x, y, z = decode_normals(n)[0, 0]
    return {
        "Kind": kind.name.title(),
        "Colour": f"#{shade.base[0, 0, :3].tobytes().hex()}, alpha {shade.base[0, 0, 3] / 255:.2f}",
        "Reflectance": f"{luminance(to_working(shade.base))[0, 0]:.3f}",
        "Height": f"{decode_height(n)[0, 0]:+.2f} texels",
        "Normal": f"{x:.2f}, {y:.2f}, {z:.2f} ({math.degrees(math.acos(z)):.0f}°)",
        "Roughness": f"{roughness:.2f}",
        "Metalness": f"{metalness:.2f}",
        "Translucency": f"{1 - opacity:.2f}",
        "Emission": f"{_nits(shade)[0, 0]:,.0f} nits, mask {mask:.2f}",
    }


def _kinds(shade: Shade) -> Any:
    return texel_kinds(shade.base, shade.m, shade.material_class)


def _nits(shade: Shade) -> Floats:
    emission = shade.emission
    if not emission.lit:
        return np.zeros(shade.base.shape[:2])
    mask = shade.m[..., 2] / 255 if shade.m is not None and emission.uses_mask else 0
    colour = 1 if emission.colour else luminance(to_working(shade.base) * shade.tint)
    nits: Floats = (_kinds(shade) != TexelKind.ABSENT) * np.maximum(mask, emission.glow) ** 2 * colour * emission.nits
    return nits


def _output(faces: Faces, shade: Shade) -> tuple[float, float]:
    """Lumens from the faces' fronts, and the area that gives them."""
    if not shade.emission.lit:
        return 0, 0
    nits, areas = _nits(shade), face_areas(faces.corners.astype(np.float32))
    rects = texel_rects(uv_bounds(faces.uvs.astype(np.float32)), nits.shape)
    return math.pi * float(rect_means(nits, rects) @ areas), float(rect_means(nits > 0, rects) @ areas)
