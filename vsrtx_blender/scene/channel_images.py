"""The images that Blender's editors show and its brushes paint: one for each channel of the texture in hand.

They are views. A brush marks one dirty, and `painted` turns the difference back into a change of the canvas.
"""

from typing import Any

import bpy
import numpy as np

from ..authoring.project.channel_files import grey_of
from ..authoring.recipes.canvas import Canvas
from ..authoring.texels.channels import CHANNELS
from ..contract.maps import decode_normals
from ..game.formats import png

VIEWS = {"colour": "Colour", "normals": "Normals"} | {name: channel.label for name, channel in CHANNELS.items()}

_VIEW, _CONTENT = "vsrtx_view", "vsrtx_content"


def view_of(image: Any) -> str:
    """Empty for an image that is not one of these."""
    return "" if image is None or image.library else str(image.get(_VIEW, ""))


def existing() -> dict[str, Any]:
    return {view: image for image in bpy.data.images if (view := view_of(image))}


def pixels_of(canvas: Canvas, view: str) -> png.Pixels:
    if view == "colour":
        return canvas.map("base")
    return canvas.map("n")[..., :3] if view == "normals" else canvas.channel(view)


def show(view: str, pixels: png.Pixels) -> Any:
    """They are all sRGB, so that byte 128 looks and picks as mid grey, as it does in a pixel editor."""
    if (image := existing().get(view)) is None:
        image = bpy.data.images.new(f"VSRTX {VIEWS[view]}", 1, 1, alpha=True)
        image[_VIEW] = view
    content = png.fingerprint(pixels)
    if image.is_dirty or not image.packed_file or image.get(_CONTENT) != content:
        packed = png.encode_unfiltered(pixels)
        image.pack(data=packed, data_len=len(packed))
        image.source = "FILE"
        image.filepath_raw = f"//textures/vsrtx-{view}.png"
        image.buffers_free()
        image[_CONTENT] = content
    return image


def forget_buffers() -> None:
    """After undo, which restores packed bytes and not the buffers that were read from them."""
    for image in existing().values():
        image.buffers_free()


def painted(canvas: Canvas, view: str) -> Canvas:
    """The canvas with what was painted on an image since `show`; the same canvas if that is nothing."""
    image = existing()[view]
    shown = image.packed_file.data if image.packed_file else png.encode(pixels_of(canvas, view))  # it was unpacked
    before = png.decode(shown, image.name).pixels
    if tuple(image.size) != before.shape[1::-1] or before.shape != canvas.source.base.shape:
        return canvas
    buffer = np.empty(before.shape, np.float32)
    image.pixels.foreach_get(buffer.ravel())
    after = (buffer[::-1] * 255 + 0.5).astype(np.uint8)
    touched = after.view(np.uint32)[..., 0] != before.view(np.uint32)[..., 0]
    if not touched.any():
        return canvas
    if view == "colour":
        base = canvas.map("base")
        canvas = canvas.painted("colour", after[..., :3], touched & (after != base)[..., :3].any(axis=-1))
        return canvas.painted("alpha", after[..., 3], touched & (after[..., 3] != base[..., 3]))
    if view == "normals":
        return canvas.with_normals(decode_normals(after), touched)
    grey = canvas.channel(view)
    grey[touched] = grey_of(after[touched], grey[touched])
    return canvas.painted(view, grey, touched)
