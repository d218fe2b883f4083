"""Drawn over the flat picture: colours to trace, holes, the model's faces, the selection and the probed texel."""

import functools
from typing import Any

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from numpy.typing import NDArray

from ...authoring.texels.picture import Mask
from ...contract.colour import Floats
from ...contract.material import Material
from ...scene import channel_images, faces
from ..base import Context
from . import focus
from .options import options
from .probing import probe
from .tools import tool

_SELECTED, _PROBED, _SHADOW = (0.2, 0.95, 1.0, 1.0), (1.0, 0.3, 0.9, 1.0), (0.0, 0.0, 0.0, 0.7)
_UVS = (1.0, 0.8, 0.25, 1.0)
_HOLE_SHADE = 0.6
_CRISP_SIDE = 1024  # Blender 5.0 always filters a texture, so it is enlarged first
_SQUARE = ((0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1))

_outlined: list[Any] = []


def outline(mask: Mask) -> NDArray[np.float32]:
    """Pairs of points along the edges between chosen and other texels, from 0 to 1 with y upwards."""
    padded = np.pad(mask, 1)
    upright = np.argwhere(padded[1:-1, 1:] != padded[1:-1, :-1])[:, None] + [(0, 0), (1, 0)]
    level = np.argwhere(padded[1:, 1:-1] != padded[:-1, 1:-1])[:, None] + [(0, 0), (0, 1)]
    rows, columns = np.concatenate([upright, level]).reshape(-1, 2).T
    return np.column_stack([columns / mask.shape[1], 1 - rows / mask.shape[0], 0 * rows]).astype(np.float32)


def uv_outline(uvs: Floats) -> NDArray[np.float32]:
    """The same for the edges of faces, each once."""
    edges = np.unique(uvs[:, [0, 1, 1, 2, 2, 3, 3, 0]].reshape(-1, 4), axis=0).reshape(-1, 2)
    return np.column_stack([edges[:, 0], 1 - edges[:, 1], 0 * edges[:, 0]]).astype(np.float32)


def draw() -> None:
    context: Context = bpy.context
    view = channel_images.view_of(context.space_data.image)
    if not view or focus.obstacle(context):
        return
    chosen, source, selected = options(context), focus.in_hand(context).canvas.source, focus.selection(context)
    (left, bottom), (right, top) = (context.region.view2d.view_to_region(at, at, clip=False) for at in (0, 1))
    gpu.state.blend_set("ALPHA")
    with gpu.matrix.push_pop():  # type: ignore[attr-defined]
        gpu.matrix.translate((left, bottom))
        gpu.matrix.scale((right - left, top - bottom))
        if view not in ("colour", "normals"):
            _draw_picture(_texture(source, holes=False), chosen.trace)
        if view not in ("colour", "alpha") and focus.reading(context).shade.material_class != "opaque":
            _draw_picture(_texture(source, holes=True), _HOLE_SHADE)
        if chosen.show_uvs and (obj := context.view_layer.objects.active):
            _draw_lines(_uv_lines(source.name, obj.name, getattr(obj.data, "session_uid", 0)), _UVS)
        if not _outlined or _outlined[0] is not selected:
            _outlined[:] = selected, _lines(outline(selected))
        _draw_lines(_outlined[1], _SELECTED)
        if tool(context).reads_only and probe.texture == source.name:
            probed = np.zeros_like(selected)
            probed[probe.texel[1] : probe.texel[1] + 1, probe.texel[0] : probe.texel[0] + 1] = True
            _draw_lines(_lines(outline(probed)), _PROBED)
    gpu.state.blend_set("NONE")


def forget() -> None:
    _outlined.clear()
    _uv_lines.cache_clear()
    _texture.cache_clear()


@functools.lru_cache(maxsize=1)
def _uv_lines(texture: str, name: str, mesh: int) -> Any:
    return _lines(uv_outline(faces.quads_drawing(texture, [bpy.data.objects[name]])[1]))


def _lines(points: Any) -> Any:
    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    return batch_for_shader(shader, "LINES", {"pos": points}) if len(points) else None


def _draw_lines(batch: Any, colour: tuple[float, ...]) -> None:
    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    for width, ink in ((3.0, _SHADOW), (1.0, colour)) if batch else ():
        shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
        shader.uniform_float("lineWidth", width)
        shader.uniform_float("color", ink)
        batch.draw(shader)


@functools.lru_cache(maxsize=2)
def _texture(source: Material, holes: bool) -> Any:
    """The picture's colours where it has any, or black where it has none."""
    painted = source.base[::-1, :, 3:] > 0
    layer = np.dstack([source.base[::-1, :, :3] / 255 * (not holes), painted != holes]).astype(np.float32)
    times = max(_CRISP_SIDE // max(layer.shape[:2]), 1)
    pixels: Any = layer.repeat(times, axis=0).repeat(times, axis=1)
    buffer = gpu.types.Buffer("FLOAT", pixels.size, pixels.ravel())
    return gpu.types.GPUTexture(pixels.shape[1::-1], format="RGBA8", data=buffer)


def _draw_picture(texture: Any, opacity: float) -> None:
    shader = gpu.shader.from_builtin("IMAGE_COLOR")
    shader.uniform_sampler("image", texture)
    shader.uniform_float("color", (1, 1, 1, opacity))
    batch_for_shader(shader, "TRIS", {"pos": _SQUARE, "texCoord": _SQUARE}).draw(shader)
