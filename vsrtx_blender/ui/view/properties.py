"""The View panel's controls. They store nothing: each reads and writes the file's settings or an object."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty

from ...contract.settings import Settings
from ...scene import settings
from ...scene.runtime import set_runtime
from ...shading.emission import HOTTEST, RUNTIME_GLOW, RUNTIME_KELVIN
from ..base import Context

_MIDSUMMER = 0.5

_LOOKS = (
    ("vanilla", "Vanilla", "The base colour alone, matte"),
    ("fallback", "Fallback", "What the renderer does with no maps and no rules"),
    ("authored", "Authored", "With the maps, the rules and your edits"),
)
_VIEWS = (
    ("shaded", "Shaded", "The material under light"),
    ("base", "Base Colour", "The picture after compositing and tint, unlit"),
    ("normal", "Normal", "The _n map's facets, after the 60 degree limit"),
    ("height", "Height", "The _n map's alpha: mid grey is the surface"),
    ("roughness", "Roughness", "From the _m map, a rule or the fallback: black is polished"),
    ("metalness", "Metalness", "White is metal"),
    ("nits", "Nits", "Emitted luminance in false colour"),
    ("translucency", "Translucency", "Where the class uses it: white passes all light"),
    ("kind", "Texel Kind", "Opaque, glass, scattering or absent"),
)


def _setting(field: str) -> dict[str, Any]:
    def store(_: Any, value: Any) -> None:
        settings.change(**{field: value})

    return {"get": lambda _: getattr(settings.current(), field), "set": store, "default": getattr(Settings, field)}


def _choice(field: str, items: Sequence[tuple[str, str, str]]) -> dict[str, Any]:
    keys = [key for key, _, _ in items]

    def store(_: Any, index: int) -> None:
        settings.change(**{field: keys[index]})

    return {"items": items, "get": lambda _: keys.index(getattr(settings.current(), field)), "set": store}


def _names(field: str) -> dict[str, Any]:
    def store(_: Any, text: str) -> None:
        names = text.lower().replace(",", " ").split()
        settings.change(**{field: tuple(name if ":" in name else f"game:{name}" for name in names)})

    default = ", ".join(getattr(Settings, field))
    return {"get": lambda _: ", ".join(getattr(settings.current(), field)), "set": store, "default": default}


def _runtime(key: str, argument: str) -> dict[str, Any]:
    def active() -> list[Any]:
        return [bpy.context.object] if bpy.context.object else []

    def store(_: Any, value: float) -> None:
        set_runtime({*active(), *(bpy.context.selected_objects or ())}, **{argument: value})

    return {"get": lambda _: next((float(thing.get(key, 0)) for thing in active()), 0.0), "set": store}


def _has_season(_: Any) -> bool:
    return settings.current().year_fraction is not None


def _use_season(_: Any, wanted: bool) -> None:
    settings.change(year_fraction=_MIDSUMMER if wanted else None)


def _year_fraction(_: Any) -> float:
    fraction = settings.current().year_fraction
    return _MIDSUMMER if fraction is None else fraction


def _show_materials(_: Any, context: Context) -> None:
    """Solid mode would hide the choice just made."""
    space = context.space_data
    if space and space.type == "VIEW_3D" and space.shading.type in ("WIREFRAME", "SOLID"):
        space.shading.type = "MATERIAL"


_SHARE: dict[str, Any] = {"min": 0, "max": 1, "subtype": "FACTOR"}


class ViewSettings(bpy.types.PropertyGroup):
    if not TYPE_CHECKING:
        look: EnumProperty(name="Look", update=_show_materials, **_choice("look", _LOOKS))
        view: EnumProperty(name="Channel", update=_show_materials, **_choice("view", _VIEWS))
        solid_glass: BoolProperty(
            name="Solid Glass",
            description="The player's setting: glass that does not say otherwise is a filled body, not a pane",
            **_setting("solid_glass"),
        )
        minification: BoolProperty(
            name="Minification",
            description="Average texels that are smaller than a pixel of the scene's camera. Edits become slower",
            **_setting("minification"),
        )
        planned_rules: BoolProperty(
            name="Planned Rules",
            description="Apply emissiveRefLevel and vsrtxMaterial, which the renderer does not read yet",
            **_setting("planned_rules"),
        )
        soften_steep_facets: BoolProperty(
            name="Soften Steep Facets",
            description="Cycles' bump map correction: softer bevels. Highlights then no longer match the contract",
            **_setting("soften_steep_facets"),
        )
        torch_lumens: FloatProperty(
            name="Torch Lumens",
            description="The light of a level 14 block whose glowing faces have no emissiveNits",
            min=0,
            soft_max=1000,
            step=100,
            precision=0,
            **_setting("torch_lumens"),
        )
        lanterns: StringProperty(
            name="Lanterns",
            description="Block codes, with * for anything, whose glass does not glow. Open one again to move its flame",
            **_names("lanterns"),
        )
        mask_only_textures: StringProperty(
            name="Candles",
            description="Textures whose own emissive mask decides, whatever a face's glow flag says",
            **_names("mask_only_textures"),
        )
        celsius: FloatProperty(
            name="Temperature °C",
            description="The place's yearly mean, which picks the climate tint",
            min=-20,
            max=40,
            step=100,
            precision=1,
            **_setting("celsius"),
        )
        rainfall: FloatProperty(
            name="Rainfall", description="From desert to rainforest", **_SHARE, **_setting("rainfall")
        )
        use_season: BoolProperty(
            name="Season",
            description="Add the season's tint. The inventory shows none",
            get=_has_season,
            set=_use_season,
        )
        year_fraction: FloatProperty(
            name="Time of Year",
            description="From the start of January to the end of December",
            **_SHARE,
            **_setting("year_fraction") | {"get": _year_fraction, "default": _MIDSUMMER},
        )
        grass_weight: FloatProperty(
            name="Grass Cover",
            description="How far grass has grown over TopSoil blocks",
            **_SHARE,
            **_setting("grass_weight"),
        )
        glow: FloatProperty(
            name="Glow",
            description="The glow level that the game gives the selected objects at run time",
            min=0,
            max=255,
            step=100,
            precision=0,
            **_runtime(RUNTIME_GLOW, "glow"),
        )
        kelvin: FloatProperty(
            name="Heat K",
            description="The selected objects' temperature in kelvin. Metal shows red from about 900",
            min=0,
            max=HOTTEST,
            soft_max=2000,
            step=1000,
            precision=0,
            **_runtime(RUNTIME_KELVIN, "kelvin"),
        )
