"""`scene.vsrtx`: one group of settings for each area of the sidebar."""

import bpy
from bpy.props import PointerProperty

from . import browser, packs, project, shots, stage, view, workbench


class VSRTX_Scene(bpy.types.PropertyGroup):
    browser: PointerProperty(type=browser.SceneSettings)  # type: ignore[valid-type]
    shots: PointerProperty(type=shots.ShotSettings)  # type: ignore[valid-type]
    stage: PointerProperty(type=stage.StageSettings)  # type: ignore[valid-type]
    workbench: PointerProperty(type=workbench.SceneSettings)  # type: ignore[valid-type]
    step: PointerProperty(type=workbench.steps.VSRTX_StepSettings)  # type: ignore[valid-type]
    finishes: PointerProperty(type=workbench.finish_controls.VSRTX_FinishControls)  # type: ignore[valid-type]
    project: PointerProperty(type=project.ProjectSettings)  # type: ignore[valid-type]
    view: PointerProperty(type=view.ViewSettings)  # type: ignore[valid-type]
    packs: PointerProperty(type=packs.SceneSettings)  # type: ignore[valid-type]


def register() -> None:
    bpy.utils.register_class(VSRTX_Scene)
    bpy.types.Scene.vsrtx = PointerProperty(type=VSRTX_Scene)  # type: ignore[attr-defined]


def unregister() -> None:
    del bpy.types.Scene.vsrtx  # type: ignore[attr-defined]
    bpy.utils.unregister_class(VSRTX_Scene)
