"""Support beams, which run between any two points. After ModSystemSupportBeamPlacer.generateMesh."""

import math
import struct
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...formats.protobuf import message_fields
from ...shapes.matrices import rotation, scaling, translation
from ..block_class import BlockClass, Plain
from ..blocks import Block, find_block
from ..composite_shapes import CompositeShape
from ..pieces import Piece
from ..states import State

_LONGEST = 256  # metres; the game places 20 at most
_AXIS = translation((-1, -0.125, -0.5))


class SupportBeam(BlockClass):
    names = ("entity:supportbeam",)
    reads = ("beams",)

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        if state.site is None or not (state.is_saved or state.values):
            return plain()
        try:
            beams = [_beam(data) for number, data in message_fields(state.values.get("beams", b"")) if number == 1]
        except (ValueError, TypeError, struct.error):
            state.left_out.append("beams whose data is damaged")
            return []
        pieces: list[Piece] = []
        for start, end, block_id in beams:
            if block := find_block(self.assets, code := state.site.code_of("block", block_id)):
                pieces += _sections(block, start, end)
            else:
                state.left_out.append(f"a beam of {code}, which is not loaded")
        return pieces


def _beam(data: Any) -> tuple[Any, Any, int]:
    given = dict(message_fields(data))
    points = [dict(message_fields(given.get(number, b""))) for number in (1, 2)]
    start, end = np.array(
        [[struct.unpack("<f", point.get(axis, bytes(4)))[0] for axis in (1, 2, 3)] for point in points]
    )
    if not (np.abs([start, end]) < _LONGEST).all():
        raise ValueError
    return start, end, int(given.get(3, 0))


def _sections(block: Block, start: Any, end: Any) -> Iterator[Piece]:
    x, y, z = end - start
    length = math.hypot(x, y, z)
    step = (end - start) / max(length, 1)
    yaw, pitch = math.atan2(-x, -z) + math.pi / 2, math.atan2(math.hypot(x, z), -y) + math.pi / 2
    # A slanted beam runs on past its ends, so that it meets what it leans on.
    overhang = max(abs(math.sin(2 * yaw)), abs(math.sin(2 * pitch))) / 8
    length += overhang
    base, in_quarters = block.shapes[0].base, block.attributes.flag("partialEnds")
    is_single, sag = in_quarters and length < 18 / 16, 0.0
    for along in np.arange(-overhang, length - 0.01)[: 1 if is_single else None].tolist():
        part = length if is_single else min(length - along, 1)
        tilt = (along - length / 2) * block.attributes.number("slumpPerMeter")
        sag += math.sin(tilt)
        quarters = min(max(round(4 * part), 1), 4) if in_quarters else 4
        shape = CompositeShape(f"{base.rpartition('/')[0]}/{4 * quarters}" if in_quarters else base)
        turn = rotation((0, math.degrees(yaw), math.degrees(pitch + tilt)))
        place = translation(start + along * step + (0, sag, 0))
        yield Piece(block, shape, place @ turn @ scaling((4 * part / quarters, 1, 1)) @ _AXIS)
