"""File > Import and Export entries for the other PBR formats."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty

from ...long_work import LongWork, PointOfNoReturn
from ...packs.interchange.conversion import FORMATS, ConversionOptions, convert
from ...problems import Problem, VsrtxError
from .. import preferences, session
from ..base import Context, Layout, Result, counted
from ..waiting import WaitingAction
from .exporting import summary
from .settings import path_of, settings

_OTHERS = {name: label for name, label in FORMATS.items() if name != "contract"}


class VSRTX_OT_convert(WaitingAction):
    """Convert a folder or a zip of textures between PBR formats, and list what was lost"""

    bl_idname = "vsrtx.convert"
    bl_label = "Convert Textures"
    bl_options = {"INTERNAL"}

    if TYPE_CHECKING:
        source: str
        output: str
        source_format: str
        output_format: str
        nits: float
        domain: str
        tint_metals: bool
        heightmaps: bool
        overwrite: bool
    else:
        source: StringProperty(
            name="Source", description="A folder or a zip", subtype="FILE_PATH", options={"SKIP_SAVE"}
        )
        output: StringProperty(
            name="Output", description="A folder or a .zip", subtype="FILE_PATH", options={"SKIP_SAVE"}
        )
        source_format: EnumProperty(name="From", items=[(name, label, "") for name, label in FORMATS.items()])
        output_format: EnumProperty(name="To", items=[(name, label, "") for name, label in FORMATS.items()])
        nits: FloatProperty(name="Emitter Nits", description="How bright emitters are. 0: decide later", min=0)
        domain: StringProperty(name="Domain", description="Whose textures they are. Empty: their namespace, else game")
        tint_metals: BoolProperty(name="Tint Preset Metals", description="Multiply their colour into the base colour")
        heightmaps: BoolProperty(name="Heightmaps", description="Write height instead of normals")
        overwrite: BoolProperty(name="Overwrite", description="Replace files that are there", options={"SKIP_SAVE"})

    def invoke(self, context: Context, event: Any) -> Result:
        if self.source_format == "contract":
            self.source = self.source or settings(context).destination
        opened: Result = context.window_manager.invoke_props_dialog(self, width=420, confirm_text="Convert")
        return opened

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        layout.use_property_split = True
        shown = ["source_format", "source", "output_format", "output"]
        shown += ["nits", "domain"] if self.output_format == "contract" else []
        shown += ["tint_metals"] if self.source_format == "labpbr" else []
        shown += ["heightmaps"] if self.output_format == "bedrock" else []
        for name in [*shown, "overwrite"]:
            layout.prop(self, name)

    def work(self, context: Context) -> LongWork[str]:
        if not (self.source and self.output):
            raise VsrtxError("Choose both a source and an output.")
        output, formats = path_of(self.output), (self.source_format, self.output_format)
        flags = self.tint_metals, self.heightmaps, self.overwrite
        options = ConversionOptions(self.nits or None, self.domain, *flags, preferences.game_mod_settings())
        assets = yield from session.assets.in_steps()
        result = yield from convert.in_steps(assets, path_of(self.source), output, formats, options)
        if self.output_format == "contract" and result.textures:
            yield PointOfNoReturn()
            preferences.add_mod(output)
            yield from session.assets.in_steps()
        problems = [*result.problems, *(Problem("warning", "lost", str(output), loss) for loss in result.losses())]
        session.show_problems(problems)
        return f"Converted {counted(len(result.textures), 'texture')}. {summary(problems)}"


def _entries(layout: Layout, importing: bool) -> None:
    for name, label in _OTHERS.items():
        entry = layout.operator("vsrtx.convert", text=f"{label} (VSRTX)")
        entry.source_format, entry.output_format = (name, "contract") if importing else ("contract", name)


def draw_import_menu(menu: Any, context: Context) -> None:
    _entries(menu.layout, importing=True)


def draw_export_menu(menu: Any, context: Context) -> None:
    menu.layout.operator("vsrtx.export_pack", text="Vintage Story Pack (VSRTX)")
    _entries(menu.layout, importing=False)


MENUS: tuple[tuple[Any, Any], ...] = (
    (bpy.types.TOPBAR_MT_file_import, draw_import_menu),
    (bpy.types.TOPBAR_MT_file_export, draw_export_menu),
)
