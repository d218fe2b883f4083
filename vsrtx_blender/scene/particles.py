"""Keeps a block's glowing particles on its object, for stages to draw."""

import json
from typing import Any

from ..game.types.particles import Particles
from .working_copy.plain_data import from_plain, to_plain

PARTICLES = "vsrtx_particles"


def set_particles(thing: Any, kinds: list[Particles]) -> None:
    if kinds:
        thing[PARTICLES] = json.dumps([to_plain(kind) for kind in kinds])


def particles_of(thing: Any) -> list[Particles]:
    return [from_plain(Particles, kind) for kind in json.loads(thing.get(PARTICLES, "[]"))]
