"""What the game sets on a thing while it runs: a raised glow level, and the temperature of hot metal."""

from collections.abc import Iterable
from typing import Any

import bpy

from ..problems import VsrtxError
from ..shading.emission import HOTTEST, RUNTIME_GLOW, RUNTIME_KELVIN, hot_metal_nits
from ..shading.material import expect_hot_metal
from .materials import OWN_SAMPLING, RUNTIME_NITS, choose_sampling

_PROPERTIES = {
    RUNTIME_GLOW: (255.0, "The glow level that the game gives it at run time"),
    RUNTIME_KELVIN: (HOTTEST, "The temperature of hot metal, in kelvin"),
}


def set_runtime(objects: Iterable[Any], *, glow: float | None = None, kelvin: float | None = None) -> None:
    """Sets the objects' `vsrtx_glow` and `vsrtx_kelvin` properties, and has Cycles sample what they light up.

    Setting the properties by hand gives the same picture, with more noise in the light that they cast.
    """
    values = {name: value for name, value in ((RUNTIME_GLOW, glow), (RUNTIME_KELVIN, kelvin)) if value is not None}
    for name, value in values.items():
        if not 0 <= value <= _PROPERTIES[name][0]:
            raise VsrtxError(f"{name} cannot be {value:g}. Make it a number from 0 to {_PROPERTIES[name][0]:g}.")
    materials = set()
    for thing in objects:
        for name, value in values.items():
            thing[name] = float(value)
            highest, description = _PROPERTIES[name]
            thing.id_properties_ui(name).update(min=0.0, max=highest, description=description)
        thing.update_tag()
        materials |= _shaded_materials(thing)
    _mark_lamps(materials)


def _shaded_materials(thing: Any) -> set[Any]:
    return {slot.material for slot in thing.material_slots if slot.material and OWN_SAMPLING in slot.material}


def _mark_lamps(materials: set[Any]) -> None:
    """A material may be shared, so every object that wears it has a say."""
    brightest: dict[Any, float] = {}
    for thing in bpy.data.objects:
        nits = hot_metal_nits(thing.get(RUNTIME_KELVIN, 0))
        if nits >= 1 or thing.get(RUNTIME_GLOW):
            for material in _shaded_materials(thing):
                brightest[material] = max(nits, brightest.get(material, 0.0))
    for material in materials:
        if material in brightest:
            material[RUNTIME_NITS] = brightest[material]
        else:
            material.pop(RUNTIME_NITS, None)
        expect_hot_metal(material.node_tree, brightest.get(material, 0.0))
        choose_sampling(material)
