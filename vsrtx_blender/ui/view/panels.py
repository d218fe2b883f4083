"""The View panel and its sections."""

from ...scene import working_space
from ...scene.bindings import bound_materials
from ...shading.views import DIMMEST_NITS, KIND_COLOURS, NITS_SCALE
from ..base import Action, Context, Layout, Sidebar, paragraph

_SWATCHES = {"Red": 1, "Orange": 2, "Yellow": 3, "Green": 4, "Blue": 5, "Purple": 6, "Pink": 7, "Grey": 9}


class VSRTX_OT_use_rec2020(Action):
    """Switch the whole file to the renderer's working space. Blender converts the colours of your own materials"""

    bl_idname = "vsrtx.use_rec2020"
    bl_label = "Switch to Rec.2020"

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return "The file already works in Rec.2020" if working_space.is_rec2020() else ""

    def run(self, context: Context) -> str:
        working_space.switch_to_rec2020()
        return "The file now works in linear Rec.2020"


class VSRTX_PT_view(Sidebar):
    bl_label = "View"
    bl_order = 40

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        view = context.scene.vsrtx.view
        layout.row().prop(view, "look", expand=True)
        channels = layout.column(align=True)
        channels.prop_enum(view, "view", "shaded")
        grid = channels.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for item in view.bl_rna.properties["view"].enum_items[1:]:
            grid.prop_enum(view, "view", item.identifier)
        _draw_key(layout, view.view)
        if not working_space.is_rec2020() and any(bound_materials()):
            box = layout.box()
            paragraph(context, box, "Outside Rec.2020, flames and deep tints are slightly off.", "INFO")
            box.operator(VSRTX_OT_use_rec2020.bl_idname)


def _draw_key(layout: Layout, view: str) -> None:
    if view == "nits":
        key = {name: f"{DIMMEST_NITS * 10**step:,.7g}" for step, (name, _) in enumerate(NITS_SCALE)}
    elif view == "kind":
        key = {name: kind.name.title() for kind, (name, _) in KIND_COLOURS.items()}
    else:
        return
    grid = layout.box().grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    for colour, meaning in key.items():
        grid.label(text=meaning, icon=f"STRIP_COLOR_{_SWATCHES[colour]:02}")


class _FieldsPanel(Sidebar):
    bl_parent_id = VSRTX_PT_view.__name__
    bl_options = {"DEFAULT_CLOSED"}
    fields: tuple[str, ...] = ()

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        column = layout.column()
        for field in self.fields:
            column.prop(context.scene.vsrtx.view, field)


class VSRTX_PT_view_renderer(_FieldsPanel):
    bl_label = "Renderer"
    fields = ("solid_glass", "minification", "planned_rules", "soften_steep_facets")


class VSRTX_PT_view_climate(_FieldsPanel):
    bl_label = "Climate"
    fields = ("celsius", "rainfall", "grass_weight")

    def draw(self, context: Context) -> None:
        _FieldsPanel.draw(self, context)
        layout: Layout = self.layout
        view = context.scene.vsrtx.view
        row = layout.row(align=True)
        row.prop(view, "use_season", text="")
        year = row.row()
        year.active = view.use_season
        year.prop(view, "year_fraction")


class VSRTX_PT_view_lights(_FieldsPanel):
    bl_label = "Block Lights"
    fields = ("torch_lumens", "lanterns", "mask_only_textures")


class VSRTX_PT_view_object(_FieldsPanel):
    bl_label = "Glow and Heat"
    fields = ("glow", "kelvin")

    def draw(self, context: Context) -> None:
        if context.object:
            _FieldsPanel.draw(self, context)
        else:
            paragraph(context, self.layout, "Select an object to make it glow.")


PANELS = (VSRTX_PT_view, VSRTX_PT_view_renderer, VSRTX_PT_view_climate, VSRTX_PT_view_lights, VSRTX_PT_view_object)
