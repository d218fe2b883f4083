"""What stays beside whichever block is on the bench: pinned blocks, and a lamp."""

import math
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Vector
from numpy.typing import NDArray

from ..contract import blackbody

MOST_PINNED = 4

_PINNED, _LAMP = "vsrtx_pinned", "vsrtx_lamp"
_GAP = 2e-4  # metres; solid glass renders black where faces coincide
_LAMP_KELVIN = 2700
_LAMP_PLACE = np.array([-0.1, 0.4, 0.05])  # from the top north-east corner, in the subject's size, so that it rakes
_LAMP_LUMENS = 22  # for each nit that shows as white, around a subject of 1 m


def pinned_among(objects: Sequence[Any]) -> list[Any]:
    return sorted((obj for obj in objects if _PINNED in obj), key=lambda obj: obj[_PINNED])


def pin(block: Any, others: Sequence[Any]) -> list[Any]:
    """Those that are pinned once a copy of this block has joined them. The oldest makes room."""
    copy = bpy.data.objects.new(f"{block.name} pinned", block.data)
    copy[_PINNED] = max((obj[_PINNED] for obj in others), default=-1) + 1
    return [*others, copy][-MOST_PINNED:]


def arrange(pinned: Sequence[Any], subject: Sequence[Any]) -> None:
    """East of it, where it hides nothing from the camera, then west, touching as blocks do in the game."""
    low, high = box_of(subject)
    for obj in pinned:
        own_low, own_high = np.array(obj.bound_box)[[0, 6]]
        width = max(math.ceil(own_high[0] - own_low[0] - 0.01), 1) + _GAP
        to_the_west = obj[_PINNED] % 2 == 1
        middle = low[0] - width / 2 if to_the_west else high[0] + width / 2
        obj.location = middle - (own_low[0] + own_high[0]) / 2, *subject[0].matrix_world.translation[1:]
        (low if to_the_west else high)[0] += -width if to_the_west else width


def lamp_of(scene: Any) -> Any:
    return next((obj for obj in scene.collection.objects if _LAMP in obj), None)


def switch_lamp(scene: Any) -> None:
    if lamp := lamp_of(scene):
        bpy.data.batch_remove([lamp, lamp.data])
        return
    light: Any = bpy.data.lights.new("Workbench Lamp", "POINT")
    light.color, light.use_soft_falloff = blackbody.colour(_LAMP_KELVIN), False
    # It follows the exposure, so that it counts as much at noon as in a cave.
    driver = light.driver_add("exposure").driver
    target = (variable := driver.variables.new()).targets[0]
    target.id_type = "SCENE"
    target.id, target.data_path, driver.expression = scene, "view_settings.exposure", f"-{variable.name}"
    lamp = bpy.data.objects.new(light.name, light)
    lamp[_LAMP], lamp.visible_camera = True, False
    scene.collection.objects.link(lamp)


def place_lamp(scene: Any, subject: Sequence[Any]) -> None:
    if lamp := lamp_of(scene):
        low, high = box_of(subject)
        size = max(float((high - low).max()), 0.1)
        lamp.location = high + _LAMP_PLACE * size
        lamp.data.energy, lamp.data.shadow_soft_size = _LAMP_LUMENS * size**2, 0.04 * size


def box_of(objects: Sequence[Any]) -> NDArray[np.float64]:
    """The lowest and the highest corner, in the world."""
    corners = np.array([obj.matrix_world @ Vector(corner) for obj in objects for corner in obj.bound_box])
    return np.array([corners.min(axis=0), corners.max(axis=0)])
