"""A model as the renderer takes it: faces grouped by what shades them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..game.formats.ragged import distinct_rows
from ..game.mods.patches import PatchIndex
from ..game.shapes.model import Model, Owner, Quads, Surface
from ..problems import Problem, unique
from . import bodies, lanterns
from .composite import MaterialOf
from .holes import HOLES_CODE, HOLES_MESSAGE, filled_holes
from .library import Library
from .sampling import face_areas, pinned_slivers, uv_bounds
from .settings import Settings
from .shade import Shade
from .surfaces import Draw, GlowPatch


@dataclass(frozen=True)
class Drawing:
    quads: Quads  # its `surface` column indexes `draws`
    draws: tuple[Draw, ...]


def drawing_of(model: Model, material_of: MaterialOf, settings: Settings) -> Drawing:
    areas = face_areas(model.quads.positions)
    quads = model.quads if areas.all() else model.quads[areas > 0]
    used = np.flatnonzero(np.bincount(quads.surface, minlength=len(model.surfaces)))
    surfaces = [_shareable(model.surfaces[index]) for index in used]
    place = np.searchsorted(used, quads.surface)

    sizes = np.array([material_of(surface.texture.base).base.shape[1::-1] for surface in surfaces]).reshape(-1, 2)
    flames = np.array([lanterns.is_lantern_flame(surface, settings) for surface in surfaces], bool)
    quads = replace(quads, uvs=pinned_slivers(quads.uvs, sizes[place]), surface=place.astype(np.int32))
    quads = lanterns.with_lantern_flames(quads, flames[place], sizes[place])

    lit = {surface.owner for surface in surfaces if surface.glow and surface.owner.light_hsv}
    patches = {owner: _glow_patches(quads, surfaces, owner) for owner in lit}
    draws = [
        Draw(surface, patches.get(surface.owner, ()) if surface.glow else (), bool(flame))
        for surface, flame in zip(surfaces, flames, strict=True)
    ]
    slots = {draw: slot for slot, draw in enumerate(dict.fromkeys(draws))}
    slot_of = np.array([slots[draw] for draw in draws], np.int32)
    media = [bodies.medium_of(draw.surface, material_of, settings) for draw in slots]
    return Drawing(*bodies.lined(replace(quads, surface=slot_of[place]), tuple(slots), media))


def _shareable(surface: Surface) -> Surface:
    """Forgets what cannot change the shading, so that faces of different blocks share a material."""
    if surface.owner.material_overrides:
        return surface
    if surface.glow:
        return surface if surface.code == lanterns.GLASS_CODE else replace(surface, code="")
    return replace(surface, code="", owner=Owner(light_hsv=surface.owner.light_hsv))


def _glow_patches(quads: Quads, surfaces: list[Surface], owner: Owner) -> tuple[GlowPatch, ...]:
    """The glow faces of one block of this kind: in a build, the one that shows the most."""
    glowing = quads[np.array([surface.owner == owner and surface.glow > 0 for surface in surfaces])[quads.surface]]
    areas = face_areas(glowing.positions)
    block = distinct_rows(glowing.cell)[1]
    chosen = block == np.bincount(block, areas).argmax()
    rows = np.column_stack([glowing.surface[chosen], uv_bounds(glowing.uvs[chosen])])
    kinds, kind = distinct_rows(rows)
    return tuple(
        GlowPatch(surfaces[int(index)], tuple(bounds), float(f"{area:.6g}"))
        for (index, *bounds), area in zip(kinds.tolist(), np.bincount(kind, areas[chosen]), strict=True)
    )


def problems_of(model: Model, library: Library, drawing: Drawing, shades: Sequence[Shade]) -> list[Problem]:
    """All that may make the model look other than it should. `shades` has one for each draw."""
    assets = library.assets
    left_out = [replace(problem, severity="warning") for problem in assets.problems]  # the model opened without them
    problems = [*model.problems, *left_out, *assets.derived(PatchIndex).problems, *library.problems]
    if not drawing.draws:
        message = "has no visible faces, so there is nothing to see. Check its draw type and shape."
        problems.append(Problem("warning", "nothing-drawn", model.name, message))
    for slot, shade in enumerate(shades):
        problems += [*shade.problems, *_hole_problems(shade, drawing, slot)]
    return unique(problems)


def _hole_problems(shade: Shade, drawing: Drawing, slot: int) -> list[Problem]:
    quads, texture = drawing.quads, drawing.draws[slot].surface.texture.base
    if shade.material_class != "opaque" or shade.base[..., 3].all():
        return []
    if not filled_holes(shade.base, [quads.uvs[quads.surface == slot]]).any():
        return []
    return [Problem("warning", HOLES_CODE, shade.sources.get("base", texture), HOLES_MESSAGE, texture)]
