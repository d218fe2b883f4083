"""The contract's Rec.2020 colours as numbers in the file's working space, which the artist may have kept."""

import bpy
import numpy as np
from mathutils import Color

from ..contract.colour import REC709_TO_XYZ, REC2020_TO_REC709, Floats, Rgb, as_rgb, luminance


def from_rec709() -> Floats:
    """The matrix into the working space."""
    return np.array([Color(primary).from_rec709_linear_to_scene_linear() for primary in np.eye(3).tolist()]).T


def luminance_weights() -> Floats:
    return np.asarray(REC709_TO_XYZ[1] @ np.linalg.inv(from_rec709()))


def _converted(colour: Rgb) -> Floats:
    if bpy.data.colorspace.working_space == "Linear Rec.2020":
        return np.array(colour)
    return from_rec709() @ REC2020_TO_REC709 @ colour


def filtering(colour: Rgb) -> Rgb:
    """A tint or a transmittance, clipped to what the working space can hold."""
    return as_rgb(np.clip(_converted(colour), 0, 1))


def emitted(colour: Rgb) -> Rgb:
    """An emitter's colour. Outside the working space it loses saturation, but no luminance."""
    inside = np.maximum(_converted(colour), 0)
    return as_rgb(inside * luminance(colour) / (inside @ luminance_weights()))
