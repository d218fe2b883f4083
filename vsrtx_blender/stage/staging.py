"""A stage: a scene of its own around the user's objects, which it links and never changes."""

import json
import math
from collections.abc import Iterable
from statistics import geometric_mean
from typing import Any

import bpy
import numpy as np

from ..problems import Problem, VsrtxError
from . import contents, exposure
from .camera import set_camera
from .cats_eye import set_cats_eye
from .device import can_denoise, find_device
from .environment.fog import add_fog
from .environment.water import add_water, surface_height
from .framing import Bounds, Viewpoint, as_point, is_from_below, viewpoint
from .held_light import add_held_light
from .options import OPTIONS, Options
from .owned_data import SCENERY, OwnedData, SetBuilder, fit_scenery, is_part, scenery_of, set_values
from .post import set_post
from .quality import set_quality, set_sampling
from .scenery_nodes import METERED_WHITE
from .sets import SETS
from .subject import SHOWN, set_subject, staged_objects, subject_of

_STORED, _FORMAT = "vsrtx_stage", 1
_PART_KINDS = ("scenery", "subject", "mask", "camera", "post")
_NOT_LIGHT_OPTIONS = {
    *(name for name, option in OPTIONS.items() if option.group in ("Post", "Quality")),
    *("compensation", "adaptation", "zoom", "fov", "f_stop", "cats_eye", "motion_blur", "frame"),
}
_READINGS_OF_A_SWEEP = 9


class Stage:
    """All of its state is on the scene, so `Stage(scene)` picks one up again after undo or reopening."""

    def __init__(self, scene: bpy.types.Scene) -> None:
        self.scene: Any = scene

    @classmethod
    def build(cls, objects: Iterable[bpy.types.Object], options: Options | None = None) -> "Stage":
        options = options or Options()
        find_device(options.device)
        stage = cls(bpy.data.scenes.new("VSRTX Stage"))
        try:
            stage._rebuild(list(objects), options)
        except BaseException:
            stage.remove()
            raise
        return stage

    @staticmethod
    def is_stage(scene: Any) -> bool:
        return _STORED in scene

    def __enter__(self) -> "Stage":
        return self

    def __exit__(self, *_: object) -> None:
        self.remove()

    @property
    def options(self) -> Options:
        return Options.from_json(self._stored["options"])

    @property
    def objects(self) -> list[bpy.types.Object]:
        return staged_objects(self.scene)

    @property
    def lux(self) -> float:
        """What the exposure is set for."""
        return geometric_mean(self._stored["readings"])

    @property
    def studio_lux(self) -> float:
        """What the studio's or the void's lights are set to."""
        return float(self._stored.get("studio_lux") or self.options.chosen("studio_lux"))

    @property
    def view(self) -> Viewpoint:
        return viewpoint(self._bounds, self.options)

    @property
    def problems(self) -> list[Problem]:
        if self.options.denoise and not can_denoise():
            message = "This Blender has no OpenImageDenoise, so the picture keeps its noise. Use more samples."
            return [Problem("warning", "no-denoiser", "", message)]
        return []

    def reframe(self, objects: Iterable[bpy.types.Object]) -> None:
        """Puts other objects on the stage. Nothing is rebuilt or metered: they get the same light and exposure."""
        options = self.options
        self.unshare()
        self._fit(set_subject(self.scene, list(objects), options), options)
        self.choose_sampling()

    def update(self, options: Options, objects: Iterable[bpy.types.Object] | None = None) -> None:
        """Rebuilds and meters only if the light may have changed, or if `objects` are given."""
        find_device(options.device)
        self.unshare()
        before = self.options
        changes = {name for name in OPTIONS if getattr(options, name) != getattr(before, name)}
        if objects is not None or changes - _NOT_LIGHT_OPTIONS:
            self._rebuild(self.objects if objects is None else list(objects), options)
        else:
            self._fit(self._bounds, options)
            self._set_picture(options, self._stored["readings"])

    def choose_sampling(self) -> None:
        """Suits the samples to what is in the shot now. It changes only what differs, so a viewport goes on."""
        options = self.options
        indoors = options.camera_position is not None and self._bounds.holds(np.array(options.camera_position))
        # Besides the subject, whatever the artist has added to the scene.
        objects = {*self.objects, *(thing for thing in self.scene.objects if not is_part(thing))}
        set_sampling(self.scene, options, plain=contents.is_plain(objects) and not indoors)

    def locked(self) -> Options:
        """The options with this camera and this exposure fixed, for shots that are to be compared with this one."""
        options, view = self.options, self.view
        return options.changed(
            camera_position=as_point(view.position),
            camera_target=as_point(view.target),
            fov=options.chosen("fov"),
            lux=self.lux,
            studio_lux=self.studio_lux,
        )

    def remove(self) -> None:
        self._clear_exposure_keys()
        for kind in _PART_KINDS:
            OwnedData(self.scene, kind).remove()
        bpy.data.scenes.remove(self.scene)

    @property
    def _stored(self) -> dict[str, Any]:
        stored: dict[str, Any] = json.loads(self.scene[_STORED])
        if stored["format"] > _FORMAT:
            raise VsrtxError("This stage was made by a later VSRTX. Update the add-on.", code="later-format")
        return stored

    def _store(self, **values: Any) -> None:
        stored = self._stored if _STORED in self.scene else {}
        self.scene[_STORED] = json.dumps({**stored, **values, "format": _FORMAT})

    @property
    def _bounds(self) -> Bounds:
        return Bounds(np.array(self._stored["corners"]), self._stored.get("faces_south", False))

    def unshare(self) -> None:
        """A copied scene starts with its original's parts. Whichever changes first makes its own."""
        if any(OwnedData(self.scene, kind).shared() for kind in _PART_KINDS):
            OwnedData(self.scene, "camera").remove()
            self._rebuild(self.objects, self.options)

    def _rebuild(self, objects: list[bpy.types.Object], options: Options) -> None:
        scene = self.scene
        scene.render.fps, scene.frame_end, scene.frame_current = options.fps, options.frames, options.frame
        bounds = set_subject(scene, objects, options)
        view = viewpoint(bounds, options)
        self._clear_scenery()
        self._store(studio_lux=(lux := contents.studio_lux(objects, options)))
        builder = SetBuilder(
            scene, options, view.azimuth, has_ground=options.ground and not is_from_below(bounds, options), lux=lux
        )
        SETS[options.stage](builder)
        add_fog(builder)
        add_water(builder, bounds)
        add_held_light(builder, view)
        self._fit(bounds, options)
        self._set_picture(options, self._readings(options))

    def _clear_scenery(self) -> None:
        """Whatever the user has added among it stays in the scene."""
        scenery = scenery_of(self.scene)
        for thing in getattr(scenery.find(SCENERY), "objects", ()):
            if not is_part(thing) and len(thing.users_collection) == 1 and thing.name in self.scene.objects:
                self.scene.collection.objects.link(thing)
        scenery.remove()

    def _fit(self, bounds: Bounds, options: Options) -> None:
        self._store(corners=bounds.corners.tolist(), faces_south=bounds.faces_south)
        fit_scenery(self.scene, bounds)
        set_camera(self.scene, options, viewpoint(bounds, options), bounds)
        set_cats_eye(self.scene, options)

    def _readings(self, options: Options) -> list[float]:
        if options.lux is not None:
            return [options.lux]
        bounds, subject = self._bounds, subject_of(self.scene).find(SHOWN)
        view, lit_by = viewpoint(bounds, options), [scenery_of(self.scene).find(SCENERY)]
        if options.camera_position is not None and bounds.holds(view.position):
            # Inside a build, its walls and lamps decide the light, and the meter is held where the player stands.
            lit_by, place, size, own = [*lit_by, subject], view.position, 1.0, 0.0
        else:
            place, size = self._meter_place(bounds, view, options), bounds.size
            own = exposure.emitted_lux(subject, bounds.centre, bounds.radius, 1)
        frames = np.linspace(1, options.frames, _READINGS_OF_A_SWEEP if options.motion == "sweep" else 1)
        readings = (
            exposure.incident_lux(self.scene.world, lit_by, place, view.backwards, size, round(frame))
            for frame in frames
        )
        return [max(lux + own, exposure.DARKEST_LUX) for lux in readings]

    @staticmethod
    def _meter_place(bounds: Bounds, view: Viewpoint, options: Options) -> Any:
        """The middle of the subject, but on the camera's side of any water."""
        place = bounds.centre
        level = surface_height(bounds, options) if options.chosen("water") else -math.inf
        if place[2] < level + 0.05 * bounds.size < view.position[2]:
            place[2] = level + 0.05 * bounds.size
        return place

    def _set_picture(self, options: Options, readings: list[float]) -> None:
        self._store(options=options.as_json(), readings=readings)
        white = exposure.white_nits(self.lux, options)
        self._clear_exposure_keys()
        exposure.set_exposure(self.scene, readings, options)
        set_values(self.scene, METERED_WHITE, white)
        set_quality(self.scene, options, white)
        self.choose_sampling()
        set_post(self.scene, options, white)
        self.scene.frame_current = options.frame

    def _clear_exposure_keys(self) -> None:
        keys = self.scene.animation_data
        if keys is not None and keys.action is not None:
            action, keys.action = keys.action, None
            if not action.users:
                bpy.data.actions.remove(action)
