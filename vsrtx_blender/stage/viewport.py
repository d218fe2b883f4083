"""What a 3D viewport needs to show a stage as a render does."""

from typing import Any

SHADING = {"use_scene_world_render": True, "use_scene_lights_render": True, "use_compositor": "ALWAYS"}


def match_render(space: Any) -> None:
    """It takes effect once the viewport is Rendered."""
    for name, value in SHADING.items():
        setattr(space.shading, name, value)
