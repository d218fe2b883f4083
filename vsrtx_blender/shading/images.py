"""The packed images that shaders read.

Each is named after its content and never changes. So materials with the same pixels share one, and undo, which
restores an image's packed bytes but not its buffer, is always right.
"""

import hashlib
from collections.abc import Callable, Iterable
from typing import Any, Literal

import bpy
import numpy as np

from ..contract import mips
from ..game.formats import png
from .colour_config import choose

_PREFIX = ".vsrtx-"  # the dot keeps them out of Blender's image menus: they are views, not the artist's work


def image_of(pixels: png.Pixels, use: Literal["data", "colour", "stencil"] = "data") -> Any:
    """Bytes as they are. A colour is sRGB. So is a stencil, whose alpha cuts holes in Solid mode too."""
    name = f"{_PREFIX}{use}-{png.fingerprint(pixels)}"
    if (image := _packed(name)) is None:
        image = bpy.data.images.new(name, 1, 1, alpha=True, is_data=use == "data")
        packed = png.encode_unfiltered(pixels)
        image.pack(data=packed, data_len=len(packed))
        image.source = "FILE"
        image.filepath_raw = f"//textures/{name[1:]}.png"
        image.alpha_mode = "STRAIGHT" if use == "stencil" else "CHANNEL_PACKED"  # which keeps colour under zero alpha
        if use != "data":
            choose(image.colorspace_settings, "name", "sRGB")
        _take_place(image, name)
    return image


def strip_of(chain: Callable[..., mips.Chain], *sources: Any) -> Any:
    """The mip levels that `chain(*sources)` gives, side by side in floats. They are computed only if new."""
    content = [png.fingerprint(source) if isinstance(source, np.ndarray) else source for source in sources]
    name = f"{_PREFIX}mips-{hashlib.sha256(repr((chain.__name__, content)).encode()).hexdigest()[:16]}"
    image: Any = _packed(name)
    if image is None:
        strip, is_data = mips.strip(chain(*sources)), chain is not mips.colour_chain
        height, width = strip.shape[:2]
        image = bpy.data.images.new(name, width, height, alpha=True, float_buffer=True, is_data=is_data)
        if not is_data:
            choose(image.colorspace_settings, "name", "Linear Rec.2020")
        image.alpha_mode = "CHANNEL_PACKED"
        image.pixels.foreach_set(strip[::-1].ravel())
        image.pack()
        _take_place(image, name)
    return image


def _packed(name: str) -> Any:
    """One that was unpacked does not count: its file may be gone, or changed."""
    image: Any = bpy.data.images.get((name, None))
    return image if image is not None and image.packed_file else None


def _take_place(image: Any, name: str) -> None:
    if image.name != name:
        unpacked: Any = bpy.data.images.get((name, None))
        unpacked.user_remap(image)
        bpy.data.images.remove(unpacked)
        image.name = name


def any_unpacked() -> bool:
    return any(image.name.startswith(_PREFIX) and not (image.packed_file or image.library) for image in bpy.data.images)


def images_in(tree: Any) -> set[str]:
    """By name, which outlasts an image's replacement."""
    held = (getattr(node, "image", None) for node in tree.nodes)
    return {image.name for image in held if image is not None and image.name.startswith(_PREFIX)}


def release(names: Iterable[str]) -> None:
    """Removes those that nothing uses any more."""
    for name in names:
        if (image := bpy.data.images.get((name, None))) and not image.users:
            bpy.data.images.remove(image, do_unlink=False)
