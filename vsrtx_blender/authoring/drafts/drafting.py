"""A cautious first recipe from a texture's path, its faces' labels and its palette."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...contract.fallback import GLOSS_ROUGHNESS, class_of, in_metal_family
from ...contract.library import Library
from ...contract.material import Material
from ...game.formats.png import fingerprint
from ...game.mods.assets import Assets
from ...game.shapes.model import Gloss, RenderPass
from ...game.usage import Use, sampled_texels, usage_of
from ...problems import Problem, VsrtxError
from ..project.project import Project
from ..project.recipe_index import all_textures
from ..recipes.canvas import Canvas
from ..recipes.finishes import built_in
from ..recipes.recipe import Recipe
from ..recipes.steps import StepJson
from ..texels.bake import BakeSettings, drawn_islands
from ..texels.bake_checks import stale_texels
from ..texels.picture import Mask, Picture, mean_luminance, neighbour, packed_colours
from ..texels.selection import placed, select
from .substances import Relief, family_of

_NOT_IN_THE_WORLD = ("gui/", "environment/", "hud/", "icons/", "particle/")
_DARKEST_METAL = 0.06  # as a mirror's colour, any less reads as a hole; such art shows a blackened surface
_RUST = {"hue": [5, 40], "saturation": [0.35, 1]}
_PANES = {"opacity": [0.02, 0.996]}
_MOST_BEVELS = 0.4  # of the visible texels; more leaves no flat interiors, and glitters
_FEWEST_IN_LINE = 0.8  # of the bevels; the rest are corners and specks
_FACET_JUMP = 24  # bytes between neighbouring normals, about 11 degrees
_MOST_JUMPS = 0.2
_MOST_ISLANDS = 64

_ROUNDED = ({"height": [-0.3, 0.3], "levels": 4}, BakeSettings("smooth"))
_GENTLE = ({"height": [-0.2, 0.2], "levels": 4}, BakeSettings("smooth"))
# Each kind of relief, boldest first.
_RELIEFS: dict[Relief, list[tuple[StepJson, BakeSettings]]] = {
    "none": [],
    "soft": [_GENTLE],
    "grain": [({"height": [-0.25, 0.25], "levels": 3, "tidy": 2}, BakeSettings()), _ROUNDED],
    "joints": [({"height": [-0.35, 0], "levels": 2, "tidy": 2}, BakeSettings()), _GENTLE],
}
_FULL_CONTRAST = 60  # bytes of lightness; fainter art gets lower relief


@dataclass
class Drafts:
    textures: list[str] = field(default_factory=list)
    with_maps: int = 0  # how many were passed over because they have maps
    problems: list[Problem] = field(default_factory=list)


def write_drafts(
    assets: Assets,
    project: Project,
    pattern: str = "*",
    *,
    over_maps: bool = False,
    metal_gain: bool = False,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Drafts:
    """One file for each texture that has no recipe in the folder. No file is ever replaced."""
    project.refresh()
    textures = [texture for texture in all_textures(assets, pattern) if _takes_maps(texture)]
    if not textures:
        raise VsrtxError(
            f"No loaded texture matches {pattern!r}. Try a pattern such as 'game:block/*'.", code="no-match"
        )
    library, usage = Library(assets), usage_of(assets)
    drafts = Drafts(problems=project.problems)
    for done, texture in enumerate(textures):
        progress(done, len(textures))
        if project.index.covering(texture):
            continue
        material = library.material(texture)
        if not material.found:
            drafts.problems += material.problems
        elif over_maps or (material.n is None and material.m is None):
            recipe = draft_recipe(material, usage.uses(texture), metal_gain=metal_gain)
            project.save(recipe)
            drafts.textures.append(texture)
        else:
            drafts.with_maps += 1
    return drafts


def _takes_maps(texture: str) -> bool:
    path = texture.partition(":")[2]
    return not (path.startswith(_NOT_IN_THE_WORLD) or path.endswith(("_n", "_m")))


def draft_recipe(material: Material, uses: Sequence[Use] = (), *, metal_gain: bool = False) -> Recipe:
    """The base is left alone unless `metal_gain` is asked for."""
    picture = Picture(material.base)
    glowing = sampled_texels([use for use in uses if use.surface.glow], *picture.shape[::-1])
    classes = {class_of(material, use.surface.render_pass) for use in uses} or {class_of(material, None)}
    named_glass = "glass" in material.name.partition(":")[2] and "class" not in material.scalars
    # Every texel of a liquid is clear, whatever its alpha.
    panes = select(material.base, _PANES) & ("glass" in classes or named_glass) | ("liquid" in classes)
    steps = _surface_steps(material, picture, uses)
    if panes.any() and "roughness" not in material.scalars:
        clear = {"roughness": 0, "metalness": 0, "translucency": 0}
        steps.append(clear if panes.all() else {**clear, "where": _PANES})
    if glowing.any() and "emissiveNits" in material.scalars:
        # Beside nits, an _m without a mask would put the glow out.
        faintest = min(use.surface.glow for use in uses if use.surface.glow)
        steps.append(placed(material.base, {"emission": round(math.sqrt(faintest / 255), 3)}, glowing))
    recipe = Recipe((material.name,), tuple(steps), pictures={material.name: fingerprint(material.base)}, draft=True)
    if metal_gain and Canvas.open(material, recipe).channel("metalness").any():
        recipe = replace(recipe, steps=(*steps, {"metal_gain": True}))
    if "class" not in material.scalars and not panes.any() and _shows_holes(material, uses):
        recipe = replace(recipe, scalars={"class": "cutout"})
    # Relief would bend the view through glass, and on a light the painted brightness is no shape.
    return recipe if panes.any() or glowing.any() else _with_relief(recipe, material, picture, uses)


def _shows_holes(material: Material, uses: Sequence[Use]) -> bool:
    """The game's opaque pass leaves out transparent texels, where the contract's opaque class would draw them."""
    own = [use for use in uses if use.surface.texture.layers == (material.name,)]
    opaque = [use for use in own if use.surface.render_pass == RenderPass.OPAQUE]
    height, width = material.base.shape[:2]
    return bool((sampled_texels(opaque, width, height) & (material.base[..., 3] < 128)).any())


def _surface_steps(material: Material, picture: Picture, uses: Sequence[Use]) -> list[StepJson]:
    """One finish for the whole texture: a second, guessed from tone, would read as spots."""
    finish = family_of(material.name).finish
    metal = bool(finish and built_in()[finish].values.get("metalness"))
    if metal and not in_metal_family(material.name) and mean_luminance(material.base[picture.visible]) < _DARKEST_METAL:
        finish, metal = "paint", False
    step: StepJson = {"finish": finish} if finish else {"roughness": GLOSS_ROUGHNESS[Gloss.NONE]}
    if gloss := _usual_gloss(uses):
        step["roughness"] = GLOSS_ROUGHNESS[gloss]
    step |= {name: material.scalars[name] for name in ("roughness", "metalness") if name in material.scalars}
    rusty = metal and "rust" in material.name.rpartition("/")[2] and select(material.base, _RUST).any()
    return [step, {"finish": "rust", "where": _RUST}] if rusty else [step]


def _usual_gloss(uses: Sequence[Use]) -> Gloss:
    faces = [sum(len(use.uvs) for use in uses if use.surface.gloss == gloss) for gloss in Gloss]
    return Gloss(faces.index(max(faces)))


def _with_relief(recipe: Recipe, material: Material, picture: Picture, uses: Sequence[Use]) -> Recipe:
    lightness = np.sort(picture.lightness[picture.visible])
    contrast = int(lightness[-1 - len(lightness) // 20]) - int(lightness[len(lightness) // 20])
    strength = round(min(math.sqrt(contrast / _FULL_CONTRAST), 1), 1)
    if strength < 0.4:
        return recipe
    tiles = ":block/" in material.name and bool(picture.visible.all())
    islands = drawn_islands(uses, picture.shape)
    islands = islands if len(islands) <= _MOST_ISLANDS else ()  # so many cut one picture, and are not laid out on it
    for step, bake in _RELIEFS[family_of(material.name).relief]:
        settings = replace(bake, strength=strength, wrap_x=tiles, wrap_y=tiles, islands=islands)
        candidate = replace(recipe, steps=(*recipe.steps, step), bake=settings)
        if _is_coherent(Canvas.open(material, candidate), picture.visible):
            return candidate
    return recipe


def _is_coherent(canvas: Canvas, visible: Mask) -> bool:
    """Whether the relief reads as form, and not as glitter or as outlines round blotches."""
    n = canvas.map("n")
    tilts = n[..., :2].astype(np.int16) - 128
    tilted = tilts.any(axis=-1)[visible]
    below, right = (np.abs(tilts - neighbour(tilts, axis, 1)).sum(axis=-1) > _FACET_JUMP for axis in (0, 1))
    if not tilted.any() or (below & right)[visible].mean() > _MOST_JUMPS or stale_texels(n, canvas.map("base")).any():
        return False
    if canvas.bake.mode == "smooth":
        return True
    facets = packed_colours(n)
    in_line = np.any([facets == neighbour(facets, axis, by) for axis in (0, 1) for by in (-1, 1)], axis=0)
    return bool(tilted.mean() <= _MOST_BEVELS and in_line[visible][tilted].mean() >= _FEWEST_IN_LINE)
