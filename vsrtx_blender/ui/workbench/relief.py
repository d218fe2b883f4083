"""Operators for height and normals."""

from typing import TYPE_CHECKING, Any

import bpy
import numpy as np
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from ...authoring.recipes.canvas import Canvas
from ...authoring.texels.bake_checks import is_noisy
from ...authoring.texels.channels import CHANNELS
from ...authoring.texels.ramps import MAX_LEVELS, MAX_TIDY
from ...contract.maps import HEIGHT_RANGE, encode_height
from ...problems import VsrtxError
from ...scene import faces, mesh_bake
from ..base import Context, Result
from . import focus
from .options import options

_HEIGHT = CHANNELS["height"]
_DEPTH = 0.6


class _HeightAction(focus.TextureAction):
    def invoke(self, context: Context, event: Any) -> Result:
        """Shows the result, unless the artist is watching the normals."""
        if options(context).view != "normals":
            options(context).view = "height"
        return self.execute(context)


class VSRTX_OT_start_height(_HeightAction, focus.CanvasAction):
    bl_idname = "vsrtx.start_height"
    bl_label = "Start Height"
    bl_description = "Give the selected texels, or all of them, a first height in a few flat steps"

    if TYPE_CHECKING:
        by: str
        depth: float
        levels: int
        tidy: int
        invert: bool
    else:
        by: EnumProperty(
            name="From",
            items=(
                ("luminance", "Brightness", "Light texels stand higher than dark ones"),
                ("inset", "Outline", "The selection rises from its rim to its middle, as a dome"),
            ),
        )
        depth: FloatProperty(
            name="Depth",
            description="From the lowest step to the highest, in texels. The default is lowered where it would glitter",
            default=_DEPTH,
            min=0,
            max=HEIGHT_RANGE,
        )
        levels: IntProperty(
            name="Steps", description="Fewer steps give calmer facets", default=3, min=2, max=MAX_LEVELS
        )
        tidy: IntProperty(
            name="Tidy", description="Passes that remove lone texels, which glitter", default=1, min=0, max=MAX_TIDY
        )
        invert: BoolProperty(name="Invert", description="Swap high and low")

    def changed(self, context: Context, current: Canvas) -> Canvas:
        if round(self.depth, 3) != _DEPTH:
            return self._raised(context, current, round(self.depth, 3))
        for halvings in range(4):
            result = self._raised(context, current, _DEPTH / 2**halvings)
            if not is_noisy(result.baked().map("n"), result.map("base")):
                break
        return result

    def _raised(self, context: Context, current: Canvas, depth: float) -> Canvas:
        low = -depth / 2 if self.by == "luminance" else min(0, _HEIGHT.high - depth)
        span = [low, low + depth][:: -1 if self.invert else 1]
        step = {"height": span, "by": self.by, "levels": self.levels, "tidy": self.tidy}
        return current.retried(focus.placed(context, step))


class VSRTX_OT_shift_height(_HeightAction, focus.CanvasAction):
    """Raise or lower the selected texels, keeping the detail that they have"""

    bl_idname = "vsrtx.shift_height"
    bl_label = "Raise or Lower"

    if TYPE_CHECKING:
        amount: float
    else:
        amount: FloatProperty(name="Texels", default=0.5, min=-HEIGHT_RANGE, max=HEIGHT_RANGE)

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return focus.obstacle(context) or ("" if focus.selection(context).any() else "Select some texels first")

    def changed(self, context: Context, current: Canvas) -> Canvas:
        return current.retried(focus.placed(context, {"raise": round(self.amount, 4)}))


class VSRTX_OT_bake(focus.TextureAction):
    """Turn the height into normals, which are all that the game shows of it. Hand-set normals stay"""

    bl_idname = "vsrtx.bake"
    bl_label = "Bake Normals"

    def run(self, context: Context) -> str:
        baked = focus.canvas(context).baked()
        focus.in_hand(context).commit(baked)
        return "The height is level, so the normals are flat" if np.ptp(baked.channel("height")) == 0 else "Baked"


class VSRTX_OT_release_normals(focus.CanvasAction):
    """Let the bake decide the selected texels' normals again, or all of them if none is selected"""

    bl_idname = "vsrtx.release_normals"
    bl_label = "Release Hand-Set Normals"

    def changed(self, context: Context, current: Canvas) -> Canvas:
        return current.apply(focus.placed(context, {"normal": "baked"})).baked()


class VSRTX_OT_bake_mesh(_HeightAction):
    """Read a sculpted or modelled mesh into height and normals, one value a texel"""

    bl_idname = "vsrtx.bake_mesh"
    bl_label = "Bake Mesh"

    if TYPE_CHECKING:
        mesh: str
        projection: str
        normals: bool
    else:
        mesh: StringProperty(name="Mesh", description="The object's name")
        projection: EnumProperty(
            name="Projection",
            items=(
                ("ABOVE", "From Above", "Seen down its own Z axis, the mesh fills the picture"),
                ("FACES", "Onto the Faces", "The mesh as it lies on the faces of the active object"),
            ),
        )
        normals: BoolProperty(
            name="The Mesh's Normals",
            description="Keep them as hand-set. Otherwise they are baked from its height",
            default=True,
        )

    def run(self, context: Context) -> str:
        sculpt = bpy.data.objects.get(self.mesh)
        if sculpt is None or sculpt.type not in mesh_bake.SURFACE_TYPES:
            raise VsrtxError("Choose the sculpted or modelled object under From a Mesh.")
        canvas = focus.canvas(context)
        shape = canvas.source.base.shape
        if self.projection == "ABOVE":
            relief = mesh_bake.relief_from_above(sculpt, shape)
        else:
            drawing = [context.view_layer.objects.active] if focus.textures(context) else []
            relief = mesh_bake.relief_over_faces(sculpt, *faces.quads_drawing(canvas.source.name, drawing), shape)
        mask = relief.hit & focus.targeted(context)
        canvas = canvas.painted("height", encode_height(relief.height), mask, "Height from a mesh")
        if self.normals:
            canvas = canvas.with_normals(relief.normals, mask, "Normals from a mesh")
        elif (canvas.hand_set & mask).any():
            canvas = canvas.apply({"normal": "baked"}, canvas.hand_set & mask)
        focus.commit(context, canvas)
        clipped = f"; {relief.clipped:,} lay past the 2 texels that height holds" if relief.clipped else ""
        return f"Baked {mask.sum():,} texels{clipped}"


CLASSES = (VSRTX_OT_start_height, VSRTX_OT_shift_height, VSRTX_OT_bake, VSRTX_OT_release_normals, VSRTX_OT_bake_mesh)
