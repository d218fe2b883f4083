"""An incident meter: it reads the light that arrives, so a dark material stays dark and a white one white.

The meter is a white ball that casts no shadow, photographed from its own centre. One tiny render then gives the
illuminance from every direction at once.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ..contract.colour import Floats
from .capture import panorama_scene, scene_values
from .framing import as_point, direction
from .options import Options
from .owned_data import quad_mesh, show_only_to
from .quality import set_light_paths
from .scenery_nodes import SceneryNodes, brightness
from .solids import ball

DARKEST_LUX = 1e-3  # starlight: with no light at all, the meter rests here
_ROWS, _SAMPLES = 8, 48
_OUTWARDS = np.array(
    [
        [direction((column + 0.5) / _ROWS * 180 - 180, 90 - (row + 0.5) / _ROWS * 180) for column in range(2 * _ROWS)]
        for row in range(_ROWS)
    ]
)
_AREAS = np.hypot(_OUTWARDS[..., 0], _OUTWARDS[..., 1])
_BRIGHTEST_SHARE = 0.35  # of a reading, so that a side turned to the sun keeps its detail
_FULLY_ADAPTED_LUX, _MOST_DIMMING = 10.0, 1.5  # below the first, an eye sees less: up to the second, in stops


def incident_lux(
    world: Any, collections: Sequence[Any], place: Floats, backwards: Floats, size: float, frame: int
) -> float:
    """The light at a place, mostly as it falls on the sides that face `backwards`, to the camera."""
    with _meter(collections, place, size * 0.02, frame) as scene:
        scene.world = world
        lux = _read(scene)
    seen = _AREAS * np.maximum(-_OUTWARDS @ backwards, 0)  # the inside of the ball faces inwards
    brightest = np.quantile(lux, 0.95)
    return float((1 - _BRIGHTEST_SHARE) * np.average(lux, weights=seen) + _BRIGHTEST_SHARE * brightest)


def emitted_lux(subject: Any, centre: Floats, radius: float, frame: int) -> float:
    """The subject's own flux, spread over a sphere around it."""
    with _meter([subject], centre, radius * 1.4, frame) as scene:
        scene.world, scene.cycles.max_bounces = None, 0
        return float(np.average(_read(scene), weights=_AREAS))


@contextmanager
def _meter(collections: Sequence[Any], place: Floats, radius: float, frame: int) -> Iterator[Any]:
    white = bpy.data.materials.new("Stage Meter")
    with SceneryNodes(white) as shader:
        shader.finish(shader.diffuse(1.0))
    mesh = quad_mesh("Stage Meter", ball(16) * radius, [white])
    dome = bpy.data.objects.new("Stage Meter", mesh)
    show_only_to(dome, "camera")
    try:
        with panorama_scene(2 * _ROWS, _ROWS, _SAMPLES) as scene:
            set_light_paths(scene, "good")
            scene.frame_current = frame
            scene.collection.objects.link(dome)
            for collection in collections:
                scene.collection.children.link(collection)
            scene.camera.location = dome.location = as_point(place)
            scene.camera.data.clip_start, scene.camera.data.clip_end = radius * 0.95, radius * 2
            yield scene
    finally:
        bpy.data.batch_remove([dome, mesh, white])


def _read(scene: Any) -> Floats:
    return brightness(scene_values(scene)) * math.pi


def lux_text(lux: float) -> str:
    return f"{lux:,.0f} lux" if lux >= 10 else f"{lux:.2g} lux"


def white_nits(lux: float, options: Options) -> float:
    """The luminance that comes out as 1: a white card's under the metered light, but for dusk and compensation."""
    dusk = 0.0 if options.stage == "studio" else min(max(math.log2(_FULLY_ADAPTED_LUX / lux) / 4, 0), _MOST_DIMMING)
    return float(lux / math.pi * 2 ** (dusk - options.compensation))


def adapted(readings: Sequence[float], options: Options) -> Floats:
    """Lux for every frame, from evenly spaced readings: smoothed in stops, as the eye follows a change of light."""
    frames = np.linspace(0, 1, options.frames)
    stops = np.interp(frames, np.linspace(0, 1, len(readings)), np.log2(readings))
    kept = math.exp(-1 / (options.adaptation * options.fps)) if options.adaptation else 0.0
    # Every motion is a loop, so the eye arrives at the first frame from the last.
    weights = kept ** np.arange(options.frames)
    return np.asarray(2 ** np.fft.irfft(np.fft.rfft(stops) * np.fft.rfft(weights / weights.sum()), options.frames))


def set_exposure(scene: Any, readings: Sequence[float], options: Options) -> None:
    """Exposure lives in the view, so that an EXR keeps its nits."""
    view = scene.view_settings
    view.exposure = -math.log2(white_nits(readings[0], options))
    if len(readings) > 1:
        for frame, lux in enumerate(adapted(readings, options), start=1):
            view.exposure = -math.log2(white_nits(lux, options))
            view.keyframe_insert("exposure", frame=frame)
