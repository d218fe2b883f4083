"""Draws a subject's glowing particles as small cubes, which Geometry Nodes move. Only the eye sees them."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ..contract.colour import Floats, srgb_to_linear
from ..game.types.particles import Particles
from ..scene import meshes
from ..scene.particles import particles_of
from ..shading.builder import Graph, Socket
from ..shading.working_space import from_rec709
from .options import Options
from .owned_data import OwnedData, quad_mesh, show_only_to
from .scenery_nodes import SceneryNodes
from .solids import box

_MOST_AT_ONE_PLACE, _MOST = 48, 6000  # of one kind
_FLAME = 8  # particles at once, from which they are a flame that the camera should take in, and not stray sparks
_OVER_WHITE = 5.0  # at full glow. They have no nits, so they are drawn against the exposure, as stars are
_CUBE = box((-0.5,) * 3, (0.5,) * 3).reshape(-1, 3)


def add_flames(parts: OwnedData, objects: Sequence[Any], options: Options) -> tuple[list[Any], Floats]:
    """An object for each of these that has particles, and the places that their flames reach."""
    burning = [(thing, kinds) for thing in objects if options.flames and (kinds := particles_of(thing))]
    made, tips = [], [np.empty((0, 3))]
    material, motion = (parts.own(_material()), parts.own(_motion())) if burning else (None, None)
    random = np.random.default_rng(options.seed)
    for thing, kinds in sorted(burning, key=lambda pair: pair[0].name):
        columns = [_particles(kind, random, options.seconds) for kind in kinds]
        each = {name: np.concatenate([column[name] for column in columns]) for name in columns[0]}
        if not len(each["start"]):
            continue
        mesh = parts.own(quad_mesh("Flames", each.pop("start").repeat(len(_CUBE), axis=0), [material]))
        meshes.write(mesh, "corner", "FLOAT_VECTOR", "POINT", np.tile(_CUBE, (len(each["life"]), 1)).astype(np.float32))
        for name, values in each.items():
            meshes.write(mesh, name, "FLOAT_VECTOR", "POINT", values.repeat(len(_CUBE), axis=0).astype(np.float32))
        flames: Any = parts.own(bpy.data.objects.new("Flames", mesh))
        flames.modifiers.new("Motion", "NODES").node_group = motion
        flames.constraints.new("COPY_TRANSFORMS").target = thing
        flames.hide_select = True
        show_only_to(flames, "camera", "glossy", "transmission")
        made.append(flames)
        matrix = np.array(thing.matrix_world)
        tips += [_tips(kind) @ matrix[:3, :3].T + matrix[:3, 3] for kind in kinds if _alive(kind) >= _FLAME]
    return made, np.concatenate(tips)


def _alive(kind: Particles) -> float:
    return max(kind.per_second, 0) * max(kind.life[0], 0)


def _tips(kind: Particles) -> Floats:
    rise = min(kind.offset[1][0] + kind.life[0] * kind.velocity[1][0] + (kind.size[0] + sum(kind.growth)) / 2, 0.5)
    return meshes.to_blender(np.add(kind.starts, (0, rise, 0)))


def _particles(kind: Particles, random: np.random.Generator, seconds: float) -> dict[str, Floats]:
    """Three numbers of each sort for every particle. One that dies is born again, so that a video loops."""
    starts = np.repeat(kind.starts[:_MOST], min(int(np.ceil(_alive(kind))), _MOST_AT_ONE_PLACE), axis=0)
    starts = starts[:: -(-len(starts) // _MOST) or 1]
    ones = np.ones(len(starts))

    def drawn(*spreads: tuple[float, float]) -> Floats:
        average, variation = np.transpose(spreads)
        return np.asarray(average + variation * random.uniform(-1, 1, (len(starts), len(spreads))))

    life = np.maximum(drawn(kind.life)[:, 0], 0.05)
    period = np.where(life < seconds, seconds / np.maximum(np.rint(seconds / life), 1), life)
    hue, saturation, value, alpha = drawn(*kind.hsva).clip(0, 255).T[..., None] / 255
    stored = value * (1 - saturation * (1 - np.clip(abs((hue * 6 + (0, 4, 2)) % 6 - 3) - 1, 0, 1)))
    return {
        "start": meshes.to_blender(starts + drawn(*kind.offset)),
        "speed": meshes.to_blender(drawn(*kind.velocity)) * life[:, None],  # metres a life
        "life": np.column_stack([1 / period, random.random(len(starts)), kind.gravity * life**2]),
        "width": np.column_stack([drawn(kind.size), np.outer(ones, kind.growth)]),
        "fading": np.column_stack([alpha, np.outer(ones, kind.fading) / 255]),
        "light": srgb_to_linear(stored) @ from_rec709().T * (1 + (_OVER_WHITE - 1) * kind.glow / 255),
    }


def _motion() -> Any:
    tree = bpy.data.node_groups.new("Stage Flames", "GeometryNodeTree")
    with Graph(tree) as graph:

        def attribute(name: str) -> Socket:
            return graph.node("GeometryNodeInputNamedAttribute", {"Name": name}, data_type="FLOAT_VECTOR")["Attribute"]

        mesh = graph.input("Geometry", "Geometry", "Particles, each at its start")
        rate, phase, gravity = attribute("life").split()
        age = (graph.node("GeometryNodeInputSceneTime")["Seconds"] * rate + phase).apply("FRACT")
        powers = graph.combine(1, age, age * age)
        opacity = {"Geometry": mesh, "Name": "opacity", "Value": attribute("fading").dot(powers)}
        faded = graph.node("GeometryNodeStoreNamedAttribute", opacity)[0]
        flight = attribute("speed") * age + gravity * age * age * (0, 0, -0.5)
        offset = flight + attribute("corner") * attribute("width").dot(powers).at_least(0)
        moved = graph.node("GeometryNodeSetPosition", {"Geometry": faded, "Offset": offset})[0]
        graph.output("Geometry", "Geometry", "The particles at this frame", moved)
    return tree


def _material() -> Any:
    material: Any = bpy.data.materials.new("Stage Flames")
    material.cycles.emission_sampling, material.surface_render_method = "NONE", "BLENDED"
    with SceneryNodes(material) as shader:
        white = 0.5 ** shader.attribute("view_settings.exposure", "VIEW_LAYER")["Fac"]
        light = shader.attribute("light")["Vector"]
        cover = shader.attribute("opacity")["Fac"] * (1 - shader.geometry("Backfacing"))
        for_the_eye = shader.seen() * (shader.node("ShaderNodeLightPath")["Diffuse Depth"] < 0.5)
        surface = shader.mix(cover * for_the_eye, shader.clear(), shader.emission(light, white))
        shader.finish(surface, preview=shader.mix(cover, shader.clear(), shader.emission(light)))
    return material
