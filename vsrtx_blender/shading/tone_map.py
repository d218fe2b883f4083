"""The neutral tone map, as nodes for a compositor or a shader."""

import numpy as np

from ..contract.colour import Floats
from .builder import Graph, Socket

_SQUEEZE = 12.0  # above white, a channel gains 1 for each time that it is multiplied by this
_SHOULDER, _DESATURATION = 0.76, 0.15  # those of Khronos PBR Neutral


def neutral(graph: Graph, colour: Socket, from_rec709: Floats) -> Socket:
    """From light, where white is 1, to what the Standard view should be given. Below the shoulder nothing changes.

    The shoulder is Khronos PBR Neutral's. That map also takes a 4% sheen off everything, which the contract's dark
    surfaces lack, and fades fire through pink. Squeezing each channel first sends fire through yellow.
    """
    channels = (colour.dot(row.tolist()).at_least(0) for row in np.linalg.inv(from_rec709))
    red, green, blue = (each.at_most(1) + graph.math("LOGARITHM", each.at_least(1), _SQUEEZE) for each in channels)
    peak, room = red.at_least(green).at_least(blue).at_least(_SHOULDER), 1 - _SHOULDER
    lowered = 1 - room**2 / (peak + (room - _SHOULDER))
    kept = 1 / ((peak - lowered) * _DESATURATION + 1)
    shown = (graph.combine(red, green, blue) * (kept / peak) + (1 - kept)) * lowered
    return graph.combine(*(shown.dot(row.tolist()) for row in from_rec709))
