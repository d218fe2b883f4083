"""Makes a stage's parts and remembers them, so that they can be rescaled together and removed without a trace.

Parts hang from one root at the subject's foot and are measured in the subject's size. A new subject therefore only
moves the root, and gets the same lux as the last.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import bpy
import numpy as np
from mathutils import Vector
from numpy.typing import ArrayLike

from ..contract.colour import WHITE, Floats, Rgb
from ..scene.meshes import set_faces
from .framing import UP, Bounds, as_point, direction
from .options import Options
from .scenery_nodes import SUBJECT_SIZE, SceneryNodes

_PARTS = "vsrtx_stage_parts"
_OURS = "vsrtx_stage_part"
_BLOCK_POWER = "vsrtx_block_power"  # on a lamp that scales: its power around a 1 m subject
ROOT, SCENERY = "Stage Root", "Scenery"

_Block = TypeVar("_Block", bound=bpy.types.ID)


class OwnedData:
    """One kind of data that a stage owns, listed on its scene so that the list survives undo and saving."""

    def __init__(self, scene: Any, kind: str) -> None:
        self._scene, self._key = scene, f"{_PARTS}_{kind}"

    def own(self, block: _Block, role: str = "") -> _Block:
        if self._key not in self._scene:
            self._scene[self._key] = {}
        listed = self._scene[self._key]
        listed[role or str(len(listed))] = block
        block[_OURS] = True
        return block

    def find(self, role: str) -> Any:
        return self._scene.get(self._key, {}).get(role)

    def all(self) -> list[Any]:
        return [block for block in self._scene.get(self._key, {}).values() if block is not None]

    def shared(self) -> set[Any]:
        """Those that a copy of the scene, or its original, lists too."""
        others = (scene for scene in bpy.data.scenes if scene != self._scene)
        return set(self.all()) & {block for scene in others for block in scene.get(self._key, {}).values()}

    def remove(self) -> None:
        """What another scene shares only leaves this one."""
        blocks, shared, top = set(self.all()), self.shared(), self._scene.collection
        for members in (top.children, top.objects):
            for block in shared.intersection(members):
                members.unlink(block)
        self._scene.pop(self._key, None)
        bpy.data.batch_remove(blocks - shared)


def is_part(block: Any) -> bool:
    return _OURS in block


def scenery_of(scene: bpy.types.Scene) -> OwnedData:
    return OwnedData(scene, "scenery")


def aim(thing: bpy.types.Object, backwards: ArrayLike) -> None:
    thing.rotation_euler = Vector(as_point(backwards)).to_track_quat("Z", "Y").to_euler()


def set_values(scene: bpy.types.Scene, name: str, value: float) -> None:
    for block in scenery_of(scene).all():
        if isinstance(block, bpy.types.Material | bpy.types.World):
            shaded: Any = block
            for node in shaded.node_tree.nodes:
                if node.label == name:
                    node.outputs[0].default_value = value


def fit_scenery(scene: bpy.types.Scene, bounds: Bounds) -> None:
    parts = scenery_of(scene)
    root = parts.find(ROOT)
    root.location, root.scale = as_point(bounds.foot), (bounds.size,) * 3
    for block in parts.all():
        if _BLOCK_POWER in block:
            power, radius = block[_BLOCK_POWER]
            block.energy, block.shadow_soft_size = power * bounds.size**2, radius * bounds.size
    set_values(scene, SUBJECT_SIZE, bounds.size)


class SetBuilder:
    def __init__(self, scene: Any, options: Options, azimuth: float, *, has_ground: bool, lux: float) -> None:
        self.scene = scene
        self.options = options
        self.azimuth = azimuth  # of the camera, which the lights are arranged around
        self.has_ground = has_ground
        self.lux = lux  # of the studio's and the void's lights
        self.parts = scenery_of(scene)
        self.collection = self.parts.own(bpy.data.collections.new("Stage"), SCENERY)
        scene.collection.children.link(self.collection)
        self.root: Any = None
        self.root = self.object(ROOT, None, role=ROOT)
        self.root.empty_display_size = 0.01

    def at(self, right: float, away: float, up: float) -> Floats:
        """A place or a direction, given as the camera sees it."""
        return np.asarray(direction(self.azimuth - 90, 0) * right - direction(self.azimuth, 0) * away + UP * up)

    def towards(self, turn: float, elevation: float) -> Floats:
        """A direction by its angle from straight ahead of the camera: 90 is its right, and 180 behind it."""
        return direction(self.azimuth + 180 + turn, elevation)

    def object(self, name: str, data: Any, role: str = "") -> Any:
        thing = self.parts.own(bpy.data.objects.new(name, data), role)
        thing.parent = self.root
        thing.hide_select = True
        self.collection.objects.link(thing)
        return thing

    def mesh(self, name: str, quads: ArrayLike, *materials: bpy.types.Material, slots: ArrayLike = 0) -> Any:
        return self.object(name, self.parts.own(quad_mesh(name, quads, materials, slots)))

    @contextmanager
    def material(self, name: str, *, lights: bool = False) -> Iterator[tuple[Any, SceneryNodes]]:
        """`lights` says that its emission is worth sampling."""
        material: Any = self.parts.own(bpy.data.materials.new(f"Stage {name}"))
        material.cycles.emission_sampling = "FRONT" if lights else "NONE"
        with SceneryNodes(material, self.options.fps) as shader:
            yield material, shader

    @contextmanager
    def world(self) -> Iterator[SceneryNodes]:
        world: Any = self.parts.own(bpy.data.worlds.new("Stage World"))
        # No world here has a small, bright spot, so bounces find it well enough and the lamps get every shadow ray.
        world.cycles.sampling_method = "NONE"
        self.scene.world = world
        with SceneryNodes(world, self.options.fps) as shader:
            yield shader

    def sun(self, name: str, towards: ArrayLike, lux: float, degrees_wide: float, colour: Rgb = WHITE) -> Any:
        sun = self._light(name, "SUN", colour)
        sun.data.energy, sun.data.angle = lux, math.radians(degrees_wide)
        sun.location = as_point(np.asarray(towards) * 8)
        aim(sun, towards)
        return sun

    def lamp(
        self, name: str, place: ArrayLike, lumens: float, colour: Rgb, radius: float, *, cone: float = 0, role: str = ""
    ) -> Any:
        """A bulb, or with `cone` in degrees a spot that gathers the flux into that cone."""
        lamp = self._light(name, "SPOT" if cone else "POINT", colour, role)
        lamp.location = as_point(place)
        if cone:
            lamp.data.spot_size, lamp.data.spot_blend = math.radians(cone), (blend := 0.3)
            lumens /= (1 - math.cos(math.radians(cone / 2))) / 2 * (1 - blend / 2)
        lamp.data.use_soft_falloff = False
        lamp.data[_BLOCK_POWER] = (lumens, radius)
        lamp.data.energy, lamp.data.shadow_soft_size = lumens, radius
        return lamp

    def unscale(self, lamp: Any) -> None:
        """Frees a lamp from the subject's size: its place is in metres and its flux is as given."""
        lamp.parent = None
        del lamp.data[_BLOCK_POWER]

    def _light(self, name: str, kind: Any, colour: Rgb, role: str = "") -> Any:
        light = self.object(name, self.parts.own(bpy.data.lights.new(name, kind)), role)
        light.data.color = colour
        light.visible_camera = False
        return light


def quad_mesh(name: str, quads: ArrayLike, materials: Any, slots: ArrayLike = 0) -> Any:
    mesh = bpy.data.meshes.new(name)
    for material in materials:
        mesh.materials.append(material)
    set_faces(mesh, quads, slots)
    return mesh


def show_only_to(thing: Any, *rays: str) -> None:
    for kind in ("camera", "diffuse", "glossy", "transmission", "volume_scatter", "shadow"):
        setattr(thing, f"visible_{kind}", kind in rays)
