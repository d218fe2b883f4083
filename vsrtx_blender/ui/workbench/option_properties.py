"""The properties behind `options`, and what follows when one changes."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty, StringProperty

from ...authoring.texels.base_colour import MAX_FLATTEN
from ...authoring.texels.channels import CHANNELS
from ...authoring.texels.selection import SIMILAR
from ...contract.scalars import FIELDS
from ...scene.channel_images import VIEWS
from ...scene.mesh_bake import SURFACE_TYPES
from ...stage.owned_data import is_part
from ..base import Context
from . import brushes, finish_library, workspace
from .options import ADJUSTMENTS, CHANNEL_HELP
from .tools import TOOLS, tool

_TOOL_ITEMS = [(name, one.label, one.help, one.icon, number) for number, (name, one) in enumerate(TOOLS.items())]
_VIEW_HELP = {"colour": "The picture. The pencil paints the finish", "normals": "The pencil sets facets by hand"}
_INK = {"height": 0.5, "roughness": 0.3, "translucency": 0.35}
_SELECT_BY = (
    ("COLOUR", "Colour", "Every texel of the clicked colour"),
    ("SIMILAR", "Similar", "Every texel of a colour near the clicked one"),
    ("REGION", "Region", "The texels of like colour that join the clicked one"),
    ("PAINT", "Paint", "The texels that you drag over"),
)


def _arrange(_: Any, context: Context) -> None:
    workspace.follow_options(context)


def _choose_tool(_: Any, context: Context) -> None:
    workspace.choose_tool(context)


def _set_brush_colour(_: Any, context: Context) -> None:
    if tool(context).uses_brushes:
        brushes.set_colour(context)


def _take_light_from_finish(self: Any, _: Context) -> None:
    values = finish_library.finishes()[self.finish].values
    self.kelvin, self.nits = values.get("kelvin") or self.kelvin, values.get("nits", self.nits)


def sculpts(self: Any, context: Context, typed: str) -> list[str]:
    return [obj.name for obj in bpy.data.objects if obj.type in SURFACE_TYPES and not is_part(obj)]


class VSRTX_WorkbenchOptions(bpy.types.PropertyGroup):
    if not TYPE_CHECKING:
        tool: EnumProperty(name="Tool", items=_TOOL_ITEMS, update=_choose_tool)
        view: EnumProperty(
            name="Show",
            items=[(view, label, (_VIEW_HELP | CHANNEL_HELP)[view]) for view, label in VIEWS.items()],
            update=_arrange,
        )
        trace: FloatProperty(
            name="Colour Over It",
            description="Show the picture faintly over the channel, to trace it",
            default=0.15,
            min=0,
            max=1,
            subtype="FACTOR",
        )
        show_uvs: BoolProperty(name="UV Outlines", description="Outline the model's faces on the picture")
        size: IntProperty(name="Size", description="The pencil's width in texels", default=1, min=1, max=32)
        brush_on_model: BoolProperty(
            name="On the Model",
            description="Put the object in Texture Paint mode. There a brush is sized in screen pixels, not texels",
            update=_arrange,
        )
        normal: FloatVectorProperty(
            name="Facet", description="Which way the facet faces", default=(0, 0, 1), subtype="DIRECTION"
        )
        select_by: EnumProperty(name="Select By", items=_SELECT_BY, default="SIMILAR")
        tolerance: FloatProperty(
            name="Tolerance",
            description="How far a colour may be from the clicked one, where black to white is 1",
            default=SIMILAR,
            min=0,
            soft_max=0.3,
            max=1,
            subtype="FACTOR",
        )
        finish: EnumProperty(name="Finish", items=finish_library.items, update=_take_light_from_finish)
        kelvin: FloatProperty(
            name="Temperature (K)",
            description="A candle is about 1,900 K. A second temperature in one texture goes into its base colour",
            default=1900,
            min=FIELDS["emissiveKelvin"].low,
            max=FIELDS["emissiveKelvin"].high,
            soft_max=10000,
            step=1000,
            precision=0,
        )
        nits: FloatProperty(
            name="Average (nits)",
            description="What these texels emit on average. A torch's flame is about 10,000",
            default=10000,
            min=0.001,
            max=1e9,
            step=1000,
            precision=0,
        )
        match_light: BoolProperty(
            name="Match Light Level",
            description="Choose the nits so that the block gives the lumens of its light level",
            default=True,
        )
        adjustment: EnumProperty(name="Change", items=ADJUSTMENTS)
        flatten: FloatProperty(
            name="Flatten",
            description="The share of the way that each texel's lightness moves to the mean",
            default=MAX_FLATTEN,
            min=0,
            max=MAX_FLATTEN,
            subtype="FACTOR",
        )
        albedo_floor: FloatProperty(
            name="Least Mean Reflectance",
            description="Charcoal is about 0.04, peat 0.06 and rust 0.1",
            default=0.04,
            min=0,
            soft_max=0.2,
            max=1,
            subtype="FACTOR",
        )
        sculpt: StringProperty(name="Mesh", description="The sculpted or modelled object", search=sculpts)


for _name, _channel in CHANNELS.items():
    VSRTX_WorkbenchOptions.__annotations__[_name] = FloatProperty(
        name=_channel.label,
        description=CHANNEL_HELP[_name],
        default=_INK.get(_name, 1.0),
        min=_channel.low,
        max=_channel.high,
        subtype="FACTOR",
        update=_set_brush_colour,
    )
