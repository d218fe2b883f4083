"""Pictures for panels. Each is drawn again only when what it shows has changed."""

from collections.abc import Callable, Hashable
from typing import Any

import bpy.utils.previews
import numpy as np

from ...game.formats.png import Pixels

_SIDE = 128
_ICON_SIDE = 32

_collections: list[Any] = []
_showing: dict[str, Hashable] = {}


def icon(slot: str, content: Hashable, pixels: Callable[[], Pixels], side: int = _SIDE) -> int:
    if not _collections:
        _collections.append(bpy.utils.previews.new())
    preview = _collections[0].get(slot) or _collections[0].new(slot)
    if _showing.get(slot) != content:
        picture = pixels()
        preview.image_size, preview.icon_size = (side, side), (_ICON_SIDE, _ICON_SIDE)
        preview.image_pixels.foreach_set(_fitted(picture, side))
        preview.icon_pixels.foreach_set(_fitted(picture, _ICON_SIDE))
        _showing[slot] = content
    return int(preview.icon_id)


def _fitted(picture: Pixels, side: int) -> Any:
    """Unfiltered, premultiplied and bottom row first, as one integer a pixel."""
    places = np.arange(side) * max(picture.shape[:2]) // side
    part = picture[np.ix_(places[places < picture.shape[0]], places[places < picture.shape[1]])]
    square = np.zeros((side, side, 4), np.uint8)
    square[: len(part), : part.shape[1]] = part
    square[..., :3] = square[..., :3] * (square[..., 3:] / 255)
    return np.ascontiguousarray(square[::-1]).view(np.int32).ravel()


def forget() -> None:
    if _collections:
        bpy.utils.previews.remove(_collections.pop())
    _showing.clear()
