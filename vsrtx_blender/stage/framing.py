"""Where the subject is, and where a camera must stand to see all of it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..contract.colour import Floats, as_rgb
from .options import Options, Point

UP = np.array([0.0, 0.0, 1.0])
_FROM_THE_SOUTH = 215.0
_SMALLEST = 1e-3  # metres; a subject with no extent still gets a stage


def direction(bearing: float, elevation: float) -> Floats:
    """A unit vector from degrees: clockwise from north, and up from the horizon."""
    turn, rise = math.radians(bearing), math.radians(elevation)
    return np.array([math.sin(turn) * math.cos(rise), math.cos(turn) * math.cos(rise), math.sin(rise)])


def as_point(place: ArrayLike) -> Point:
    return as_rgb(place)


@dataclass(frozen=True, eq=False)
class Bounds:
    corners: Floats  # n x 3, of every object's box
    faces_south: bool = False  # as entities do

    @property
    def low(self) -> Floats:
        return np.asarray(self.corners.min(axis=0))

    @property
    def high(self) -> Floats:
        return np.asarray(self.corners.max(axis=0))

    @property
    def centre(self) -> Floats:
        return (self.low + self.high) / 2

    @property
    def foot(self) -> Floats:
        return np.array([*self.centre[:2], self.low[2]])

    @property
    def size(self) -> float:
        """The unit that a stage is measured in: 1 m for a block."""
        return max(float((self.high - self.low).max()), _SMALLEST)

    @property
    def radius(self) -> float:
        return max(float(np.linalg.norm(self.high - self.low)) / 2, _SMALLEST)

    def holds(self, point: Floats) -> bool:
        return bool(np.all((self.low <= point) & (point <= self.high)))

    def spun(self) -> "Bounds":
        """The room that a full turn about the upright axis takes."""
        reach = np.linalg.norm((self.corners - self.centre)[:, :2], axis=1).max()
        ring = np.array([direction(bearing, 0) for bearing in range(0, 360, 10)]) * reach + self.foot
        return Bounds(np.concatenate([ring, ring + UP * (self.high - self.low)]))


@dataclass(frozen=True, eq=False)
class Viewpoint:
    position: Floats
    target: Floats

    @property
    def distance(self) -> float:
        return float(np.linalg.norm(self.position - self.target))

    @property
    def backwards(self) -> Floats:
        return (self.position - self.target) / max(self.distance, 1e-9)

    @property
    def azimuth(self) -> float:
        return math.degrees(math.atan2(self.backwards[0], self.backwards[1])) % 360


def is_from_below(bounds: Bounds, options: Options) -> bool:
    """Whether ground would hide the subject. The elevation counts for a placed camera too, so a locked one agrees."""
    is_under = options.camera_position is not None and options.camera_position[2] < bounds.low[2]
    return bool(is_under or options.chosen("elevation") < 0)


def viewpoint(bounds: Bounds, options: Options) -> Viewpoint:
    """A camera that stands on what it would look at faces north."""
    target = None if options.camera_target is None else np.array(options.camera_target)
    if options.camera_position is not None:
        view = Viewpoint(np.array(options.camera_position), bounds.centre if target is None else target)
        return view if view.distance > _SMALLEST else Viewpoint(view.position, view.position + direction(0, 0))
    azimuth = _FROM_THE_SOUTH if bounds.faces_south and options.azimuth is None else options.chosen("azimuth")
    back = direction(azimuth, options.chosen("elevation"))
    right = direction(azimuth - 90, 0)
    up = np.cross(back, right)
    corners = (bounds.spun() if options.motion == "turntable" else bounds).corners - bounds.centre
    fill = 0.86 if options.stage == "studio" else 0.6  # elsewhere the surroundings are part of the picture
    slope = math.tan(math.radians(options.chosen("fov")) / 2) * fill
    middle, distance = bounds.centre, 1.2 * bounds.radius
    for axis, spread in ((up, slope), (right, slope * options.size[0] / options.size[1])):
        # Push two opposite sides of the view's pyramid in until each touches the subject.
        ahead, behind = ((corners @ (sign * axis + spread * back)).max() for sign in (1, -1))
        middle = middle + axis * (ahead - behind) / 2
        distance = max(distance, (ahead + behind) / (2 * spread))
    # Zoom closes in on the subject's near side, so that the camera never ends up inside it.
    near = float((corners @ back).max())
    target = middle + back * near / 2 if target is None else target
    return Viewpoint(target + back * (near / 2 + (distance - near) / options.zoom), target)
