"""The tools' settings. They belong to the window manager, so undo leaves them as they are."""

from typing import Any

from ..base import Context

PROPERTY = "vsrtx_workbench"

CHANNEL_HELP = {
    "height": "Texels above or below the surface. The game shows it only through the baked normals",
    "roughness": "From polished at 0 to matte at 1",
    "metalness": "A texel is metal or it is not, so use 0 or 1",
    "emission": "Which texels glow. Light goes by the square of it, times Brightness",
    "translucency": "Light passing through leaves and cloth. On glass, any at all makes the texel scatter, as ice does",
    "alpha": "Holes in a cutout, and the tint's strength in glass. Changing it ships a base picture in the pack",
}
ADJUSTMENTS = (
    ("flatten", "Flatten", "Even out painted light and shade a little"),
    ("albedo_floor", "Floor", "Lift a very dark material, by one gain for all that is not metal"),
    ("metal_gain", "Metal", "Lift metal to the reflectance of real metal, by one gain"),
)
COMBINE = (
    ("SET", "Set", "Select only these"),
    ("ADD", "Add", "Select these too"),
    ("SUBTRACT", "Subtract", "Deselect these"),
)


def options(context: Context) -> Any:
    return getattr(context.window_manager, PROPERTY)
