"""Going on to a stage and back, and placing its camera and light."""

import math
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import StringProperty
from mathutils import Vector

from ...scene.loading import TARGET
from ...scene.working_space import switch_if_unused
from ...stage.device import find_device
from ...stage.exposure import lux_text
from ...stage.framing import as_point
from ...stage.held_light import HELD_LIGHT
from ...stage.options import STAGES
from ...stage.owned_data import is_part, scenery_of
from ...stage.post import with_a_known_tone_map
from ...stage.staging import Stage
from ...stage.viewport import SHADING
from .. import session
from ..base import Action, Context
from .live import update_stage, wanted
from .stored_options import on_stage, options_of, set_options

_HOME, _VIEWPORT = "vsrtx_stage_home", "vsrtx_stage_viewport"


def subject_in(context: Context) -> list[Any]:
    """The selection with its children; failing that, what is staged, or every opened block, or all that shows."""
    selected = [thing for thing in context.selected_objects if not is_part(thing)]
    if chosen := [each for thing in selected for each in (thing, *thing.children_recursive)]:
        return chosen
    if Stage.is_stage(context.scene):
        return Stage(context.scene).objects
    visible = [thing for thing in context.visible_objects if thing.type not in ("CAMERA", "LIGHT")]
    return [thing for thing in visible if TARGET in thing] or visible


def _viewport(context: Context) -> Any:
    return context.space_data if context.space_data is not None and context.space_data.type == "VIEW_3D" else None


def _why_locked(scene: Any) -> str:
    if Stage.is_stage(scene) and not scene.is_editable:
        return "This stage is linked from another file. Append it instead"
    return "Wait for the render to finish" if bpy.app.is_job_running("RENDER") else ""


class OnStage(Action):
    @classmethod
    def obstacle(cls, context: Context) -> str:
        return _why_locked(context.scene) or ("" if Stage.is_stage(context.scene) else "Choose a stage first")


class VSRTX_OT_open_stage(Action):
    bl_idname = "vsrtx.open_stage"
    bl_label = "Open Stage"
    bl_options = {"UNDO"}

    if TYPE_CHECKING:
        stage: str
    else:
        stage: StringProperty(name="Stage", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return STAGES.get(properties.stage, "Put the selection on the stage, in place of what is there")

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return _why_locked(context.scene)

    def run(self, context: Context) -> str:
        here = context.scene
        asked = on_stage(options_of(here), self.stage or options_of(here).stage)
        options = with_a_known_tone_map(asked)
        staged = Stage.is_stage(here)
        objects = Stage(here).objects if staged and self.stage else subject_in(context)
        switch_if_unused()
        scene = here if staged else next((each for each in bpy.data.scenes if each.get(_HOME) == here), None)
        if scene is None:
            scene = Stage.build(objects, options).scene
            scene[_HOME] = here
        else:
            link_to_home_scene(scene, objects)
            Stage(scene).update(options, objects)
        set_options(scene, options)
        if not staged:
            context.window.scene = scene
            if (space := _viewport(context)) is not None:
                _look_through_camera(scene, space)
                _fit_beside_sidebar(context.area, options.size)
        if problems := Stage(scene).problems:
            session.add_problems(problems)
        instead = "" if options == asked else ". The tone map is ACES, as this colour configuration has no Neutral"
        return f"{options.stage.title()} stage, on the {find_device(options.device).label}{instead}"


def home_of(scene: Any) -> Any:
    """The user's own scene that a stage was made for; any other scene is its own."""
    return scene.get(_HOME) or scene


def link_to_home_scene(scene: Any, objects: list[Any]) -> None:
    """Blocks that were opened while on the stage join the user's own scene, so that they outlive their turn."""
    for thing in objects:
        if scene.get(_HOME) is not None and thing.name in scene.collection.objects:
            if thing.name not in scene[_HOME].objects:
                scene[_HOME].collection.objects.link(thing)
            scene.collection.objects.unlink(thing)


def _viewport_settings(space: Any) -> list[tuple[Any, str, Any]]:
    return [
        (space.shading, "type", "RENDERED"),
        *((space.shading, name, value) for name, value in SHADING.items()),
        (space.overlay, "show_overlays", False),
        (space.region_3d, "view_perspective", "CAMERA"),
        (space.region_3d, "view_rotation", space.region_3d.view_rotation.copy()),  # kept only to be put back
    ]


def _look_through_camera(scene: Any, space: Any) -> None:
    scene[_VIEWPORT] = {name: getattr(owner, name) for owner, name, _ in _viewport_settings(space)}
    for owner, name, value in _viewport_settings(space):
        setattr(owner, name, value)


def _fit_beside_sidebar(area: Any, size: tuple[int, int]) -> None:
    covered = next(region.width for region in area.regions if region.type == "UI") / area.width
    share = 0.9 * min(1 - covered, area.height / area.width * size[0] / size[1])  # of the width, for the picture
    view = area.spaces.active.region_3d
    view.view_camera_zoom = 50 * (2 * math.sqrt(share) - math.sqrt(2))  # Blender's own scale
    view.view_camera_offset = (covered / (4 * share), 0)


class VSRTX_OT_leave_stage(OnStage):
    """Go back to your own scene, and to the viewport as it was"""

    bl_idname = "vsrtx.leave_stage"
    bl_label = "Leave Stage"

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return super().obstacle(context) or ("" if context.scene.get(_HOME) else "This file holds only the stage")

    def run(self, context: Context) -> None:
        scene = context.scene
        set_options(scene[_HOME], wanted(scene))
        if (space := _viewport(context)) is not None and _VIEWPORT in scene:
            for owner, name, _ in _viewport_settings(space):
                setattr(owner, name, scene[_VIEWPORT][name])
        context.window.scene = scene[_HOME]


class VSRTX_OT_meter_stage(OnStage):
    """Read the light again, after moving the held light or changing what the subject emits"""

    bl_idname = "vsrtx.meter_stage"
    bl_label = "Meter Again"

    def run(self, context: Context) -> str:
        options = wanted(context.scene).changed(lux=None)
        set_options(context.scene, options)
        stage = Stage(context.scene)
        stage.update(options, stage.objects)
        return f"Exposed for {lux_text(stage.lux)}"


class VSRTX_OT_stage_camera_from_view(OnStage):
    """Move the stage's camera to where the viewport is looking from"""

    bl_idname = "vsrtx.stage_camera_from_view"
    bl_label = "Camera from View"

    @classmethod
    def obstacle(cls, context: Context) -> str:
        space = _viewport(context)
        free = space is not None and space.region_3d.view_perspective == "PERSP"
        return super().obstacle(context) or ("" if free else "Orbit to the view that you want first")

    def run(self, context: Context) -> None:
        view = context.space_data.region_3d
        position = view.view_location + view.view_rotation @ Vector((0, 0, view.view_distance))
        fov = math.degrees(2 * math.atan(1 / view.window_matrix[1][1]))
        place = {"camera_position": as_point(position), "camera_target": as_point(view.view_location)}
        set_options(
            context.scene, options_of(context.scene).changed(elevation=None, fov=min(max(fov, 1), 150), **place)
        )
        update_stage(context.scene)
        view.view_perspective = "CAMERA"


class VSRTX_OT_move_held_light(OnStage):
    """Pick the held light up, and click to put it down"""

    bl_idname = "vsrtx.move_held_light"
    bl_label = "Move Light"

    @classmethod
    def obstacle(cls, context: Context) -> str:
        if context.mode != "OBJECT":
            return "Go to Object Mode first"
        lit = scenery_of(context.scene).find(HELD_LIGHT) is not None
        return super().obstacle(context) or ("" if lit else "Choose a torch or a beam first")

    def run(self, context: Context) -> None:
        lamp = scenery_of(context.scene).find(HELD_LIGHT)
        for thing in context.selected_objects:
            thing.select_set(False)
        lamp.select_set(True)
        if _viewport(context) is not None:
            region = next(region for region in context.area.regions if region.type == "WINDOW")
            with context.temp_override(region=region):
                bpy.ops.transform.translate("INVOKE_DEFAULT")


CLASSES = (
    VSRTX_OT_open_stage,
    VSRTX_OT_leave_stage,
    VSRTX_OT_meter_stage,
    VSRTX_OT_stage_camera_from_view,
    VSRTX_OT_move_held_light,
)
