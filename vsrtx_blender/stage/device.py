"""Which processor renders."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import bpy

from ..problems import VsrtxError
from .capture import overriding, without_stdout

_BACKENDS = {"OPTIX": "OptiX", "CUDA": "CUDA", "HIP": "HIP", "METAL": "Metal", "ONEAPI": "oneAPI"}  # best first


@dataclass(frozen=True)
class Device:
    backend: str = ""  # none for the CPU
    names: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return f"{', '.join(self.names)} ({_BACKENDS[self.backend]})" if self.backend else "CPU"


def find_device(requested: str) -> Device:
    return choose_device(requested, () if requested == "cpu" else _gpus(), _preferences().compute_device_type)


def choose_device(requested: str, gpus: tuple[Device, ...], preferred: str) -> Device:
    """The backend that the user set in Blender's preferences wins over our own order."""
    if requested == "gpu" and not gpus:
        message = f"Cycles finds no GPU ({', '.join(_BACKENDS.values())}). Update its driver, or use the device auto."
        raise VsrtxError(message, code="no-gpu")
    if requested == "cpu" or not gpus:
        return Device()
    return min(gpus, key=lambda gpu: (gpu.backend != preferred, list(_BACKENDS).index(gpu.backend)))


@contextmanager
def using_device(scene: Any, requested: str) -> Iterator[Device]:
    """Blender's preferences change for the render only."""
    device, preferences = find_device(requested), _preferences()
    with ExitStack() as overrides:
        overrides.enter_context(overriding(scene.cycles, device="GPU" if device.backend else "CPU"))
        if device.backend:
            overrides.enter_context(overriding(preferences, compute_device_type=device.backend))
            cards = [card for card in preferences.get_devices_for_type(device.backend) if card.type != "CPU"]
            for card in [] if any(card.use for card in cards) else cards:
                overrides.enter_context(overriding(card, use=True))
        yield device


def can_denoise() -> bool:
    return bool(sys.modules["_cycles"].with_openimagedenoise)


def _preferences() -> Any:
    context: Any = bpy.context
    if "cycles" not in context.preferences.addons:
        raise VsrtxError("Cycles is switched off. Enable it under Preferences > Add-ons.", code="no-cycles")
    return context.preferences.addons["cycles"].preferences


@cache
def _gpus() -> tuple[Device, ...]:
    preferences = _preferences()
    offered = {item[0] for item in preferences.get_device_types(bpy.context)} & _BACKENDS.keys()
    with without_stdout():  # Cycles warns of every maker's driver that is absent
        cards = {backend: preferences.get_devices_for_type(backend) for backend in offered}
    names = {backend: tuple(card.name for card in found if card.type == backend) for backend, found in cards.items()}
    return tuple(Device(backend, found) for backend, found in names.items() if found)
