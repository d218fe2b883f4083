"""Runs inside the window: enables the add-on, then runs each piece of Python that the driver leaves in its folder."""

import contextlib
import faulthandler
import io
import json
import os
import sys
import traceback
from pathlib import Path
from typing import Any

import addon_utils
import bpy

FOLDER = Path(os.environ["VSRTX_WINDOW"])


def show_sidebar() -> None:
    """Opens each 3D view's sidebar on our tab, which exists only once the sidebar has been drawn."""

    def choose_tab() -> None:
        for area in views:
            region: Any = next(region for region in area.regions if region.type == "UI")
            with contextlib.suppress(TypeError, AttributeError):
                region.active_panel_category = "VSRTX"
            area.tag_redraw()

    views: list[Any] = [area for area in bpy.data.window_managers[0].windows[0].screen.areas if area.type == "VIEW_3D"]
    for area in views:
        area.spaces.active.show_region_ui = True
    bpy.app.timers.register(choose_tab, first_interval=1)


NAMES: dict[str, Any] = {"bpy": bpy, "show_sidebar": show_sidebar}


def answer() -> float:
    request = FOLDER / "request.py"
    if request.exists():
        code = request.read_text(encoding="utf-8")
        request.unlink()
        printed, error = io.StringIO(), ""
        window = bpy.data.window_managers[0].windows[0]
        try:
            with contextlib.redirect_stdout(printed), bpy.context.temp_override(window=window):
                exec(code, NAMES)
        except Exception:
            error = traceback.format_exc()
        (FOLDER / "reply.part").write_text(json.dumps([printed.getvalue(), error]))
        (FOLDER / "reply.part").replace(FOLDER / "reply.json")
    return 0.1


preferences: Any = bpy.context.preferences
preferences.view.show_splash = False
preferences.view.smooth_view = 0
preferences.system.viewport_aa = "OFF"
faulthandler.enable()
sys.path.insert(0, str(Path(__file__).parents[2]))
addon_utils.enable("vsrtx_blender", default_set=True, persistent=True)
bpy.app.timers.register(answer, first_interval=0.5, persistent=True)
