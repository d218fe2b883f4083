"""The light in the player's hand: a torch, or a steady beam."""

import math
from typing import Any

import numpy as np

from .framing import Viewpoint, as_point
from .options import Point
from .owned_data import SetBuilder, scenery_of
from .scenery_nodes import kelvin

HELD_LIGHT = "Held Light"
_PLACED = "vsrtx_placed"
_TORCH_KELVIN, _BEAM_KELVIN, _BEAM_DEGREES = 1900, 5600, 50
_FLAME_RADIUS = 0.04
_REACH, _HEIGHT, _TURN = 1.65, 1.45, 62  # stage units, and degrees to the camera's left
_SWEEP_DEGREES = 80  # either side of the camera
# Stops and Hz. No two rates share a beat, so the flame never seems to repeat.
_FLICKER = ((0.11, 2.3), (0.09, 5.9), (0.06, 9.7))


def add_held_light(builder: SetBuilder, view: Viewpoint) -> None:
    options = builder.options
    kind, placed = options.chosen("held_light"), options.held_position
    if kind == "none":
        return
    sweeps = options.motion == "sweep"
    lamp = builder.lamp(
        HELD_LIGHT,
        placed or builder.towards(180 + (0 if sweeps else _TURN), 0) * _REACH + builder.at(0, 0, _HEIGHT),
        options.held_lumens,
        kelvin(_TORCH_KELVIN if kind == "torch" else _BEAM_KELVIN),
        _FLAME_RADIUS,
        cone=_BEAM_DEGREES if kind == "beam" else 0,
        role=HELD_LIGHT,
    )
    lamp.hide_select, lamp.show_in_front = False, True
    lamp[_PLACED] = lamp.location
    pivot = builder.object("Held Light Target", None)
    pivot.location, pivot.empty_display_size = (0, 0, 0.4), 0.01
    if placed:
        builder.unscale(lamp)
        pivot.parent, pivot.location = None, as_point(view.target)
    if kind == "beam":
        lamp.constraints.new("DAMPED_TRACK").target = pivot
        lamp.constraints[0].track_axis = "TRACK_NEGATIVE_Z"
    else:
        swings = (f"{stops} * sin((frame - 1) * {2 * math.pi * hz / options.fps:.5f})" for stops, hz in _FLICKER)
        lamp.data.driver_add("exposure").driver.expression = " + ".join(swings)
    if sweeps:
        lamp.parent = pivot
        lamp.location -= pivot.location
        del lamp[_PLACED]
        swing = f"{-math.radians(_SWEEP_DEGREES):.5f} * cos((frame - 1) * {2 * math.pi / options.frames:.9f})"
        pivot.driver_add("rotation_euler", 2).driver.expression = swing


def moved_to(scene: Any) -> Point | None:
    """Where the artist has dragged the light, if anywhere."""
    lamp = scenery_of(scene).find(HELD_LIGHT)
    if lamp is None or _PLACED not in lamp or np.allclose(lamp.location, lamp[_PLACED]):
        return None
    return held_at(scene)


def held_at(scene: Any) -> Point | None:
    lamp = scenery_of(scene).find(HELD_LIGHT)
    if lamp is None:
        return None
    place = lamp.location
    while (lamp := lamp.parent) is not None:
        place = lamp.matrix_basis @ place
    return as_point(place)
