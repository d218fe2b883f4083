"""Checks on how a texture's scalars fit its maps and the faces that draw it."""

from collections.abc import Callable, Iterator

import numpy as np

from ...contract.composite import compose
from ...contract.fallback import class_of
from ...contract.holes import HOLES_CODE, HOLES_MESSAGE, filled_holes
from ...contract.maps import TexelKind
from ...contract.material import Material
from ...game.usage import Use
from ...problems import Problem
from .checked_texture import CheckedTexture


def drawing_problems(subject: CheckedTexture) -> Iterator[Problem]:
    yield from _emission_problems(subject)
    yield from _glass_problems(subject)
    if not subject.is_solid:
        yield from _holes(subject)


def _emission_problems(subject: CheckedTexture) -> Iterator[Problem]:
    material, name = subject.material, subject.material.name
    masked = material.m is not None and bool(material.m[..., 2].any())
    if masked and (m := subject.own("m")) is not None and "emissiveNits" not in material.scalars:
        message = "has an emissive mask but no emissiveNits to say how bright. Set it, or clear the blue channel."
        yield subject.problem("mask-without-nits", "m", message, m[..., 2] > 0)
    if not (subject.scalars.get("emissiveNits") and material.found):
        return
    glowing = [use for use in subject.uses if use.surface.glow]
    if not masked and not glowing:
        message = f"gives {name} emissiveNits, but it has no emissive mask and no glow face, so nothing emits. "
        yield subject.problem("nits-without-mask", None, message + "Paint a mask or remove the field.")
    unlit = [use for use in glowing if not _gives_light(use)]
    if unlit and (masked or material.m is None) and any(map(_gives_light, subject.uses)):
        message = f"gives {name} emissiveNits, which also light the glow faces of {unlit[0].target}, a block with no "
        message += f"light. Remove them{' and the emissive mask' * masked}, and each block's level decides."
        yield subject.problem("shared-emitter", None, message)


def _gives_light(use: Use) -> bool:
    light = use.surface.owner.light_hsv
    return light is not None and light[2] > 0


def _glass_problems(subject: CheckedTexture) -> Iterator[Problem]:
    name = subject.material.name
    if (unread := [key for key in ("ior", "absorption") if key in subject.scalars]) and subject.classes == {"liquid"}:
        message = f"gives the liquid {name} {' and '.join(unread)}, which the renderer reads only for glass. Remove it."
        yield subject.problem("unread-on-liquid", None, message)
    undefined = [key for key in ("solid", "absorption") if subject.scalars.get(key)]
    if undefined and not subject.is_solid:
        scattering = subject.kinds == TexelKind.SCATTERING.value
        if scattering.any() and not (subject.kinds == TexelKind.GLASS.value).any():
            message = f"gives {name} {' and '.join(undefined)}, which the contract does not define for scattering "
            yield subject.problem("undefined-on-scattering", None, message + "texels. Remove it.", scattering)


def _holes(subject: CheckedTexture) -> Iterator[Problem]:
    material = subject.material
    if "opaque" not in subject.classes:
        return
    # An overlay's holes show what is under it, and a base's may be covered.
    bare = [use for use in subject.uses if use.surface.texture.layers == (material.name,)]
    uvs = [use.uvs for use in bare if class_of(material, use.surface.render_pass) == "opaque"]
    if (holes := filled_holes(material.base, uvs if subject.uses else None)).any():
        yield subject.problem(HOLES_CODE, None, f"{material.name} {HOLES_MESSAGE}", holes)


def idle_overlay_scalars(subject: CheckedTexture) -> Iterator[Problem]:
    name = subject.material.name
    if subject.material.m is None and subject.uses and all(use.surface.texture.base != name for use in subject.uses):
        message = f"gives scalars to {name}, which is only drawn as an overlay, where they do nothing. Give it an _m."
        yield subject.problem("idle-overlay-rule", None, message)


def mixed_emitters(subject: CheckedTexture, material_of: Callable[[str], Material]) -> Iterator[Problem]:
    for composite in dict.fromkeys(use.surface.texture for use in subject.uses if use.surface.texture.overlays):
        yield from (found for found in compose(composite, material_of).problems if found.code == "mixed-emitters")


def export_notices(subject: CheckedTexture, new_base: bool, new_m: bool, clipped: int) -> Iterator[Problem]:
    """Side effects of a correct edit, which are said once, as it enters a pack."""
    material = subject.material
    if new_base:
        message = "replaces the texture itself, so it also changes the game's look without the path tracer."
        message += f" Its gain clips {clipped:,} of the brightest texels." * bool(clipped)
        yield subject.problem("changes-vanilla", "base", message)
    elif clipped:
        message = (
            f"has a gain that clips {clipped:,} of the brightest texels. Leave them out of that step to keep them."
        )
        yield subject.problem("clipped", "base", message)
    if new_m and len({use.surface.gloss for use in subject.uses}) > 1:
        message = "ends the different gloss labels of the faces that draw it: they all take this map's roughness."
        yield subject.problem("ends-face-gloss", "m", message)
    unpowered = "emissiveNits" not in material.scalars and not (material.m is not None and np.any(material.m[..., 2]))
    if new_m and unpowered and (dark := [use for use in subject.uses if use.surface.glow and not _gives_light(use)]):
        message = f"is drawn on glow faces of {dark[0].target}, which has no light level to power them. "
        yield subject.problem("no-emitter-power", "m", message + "Set emissiveNits; the preview's is a stand-in.")
