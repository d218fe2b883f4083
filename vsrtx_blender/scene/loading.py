"""Turns a target into a shaded Blender object."""

import functools
from dataclasses import dataclass, field
from typing import Any

import bpy

from ..contract.face_groups import drawing_of, problems_of
from ..game.mods.assets import Assets
from ..game.shapes.model import Model
from ..game.shapes.spacing import separated
from ..game.targets import open_target
from ..game.types.particles import glowing_particles
from ..packs.projects import sources_of
from ..problems import Problem
from . import meshes, project_link
from .bindings import Binding, Shader
from .linked_data import collection_for_new_objects
from .particles import set_particles
from .texture_sources import assets_with, source_of
from .working_copy import store
from .working_space import switch_if_unused

TARGET, CHOICES = "vsrtx_target", "vsrtx_choices"
FACES_SOUTH = "vsrtx_faces_south"  # on a mesh


@dataclass
class Loaded:
    objects: list[bpy.types.Object] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def load(assets: Assets, target: str, *, collection: bpy.types.Collection | None = None, **choices: Any) -> Loaded:
    project_link.link_for(assets)
    assets = assets_with(assets, target)
    return add_model(assets, open_target(assets, target, **choices), collection=collection)


def add_model(assets: Assets, model: Model, *, collection: bpy.types.Collection | None = None) -> Loaded:
    """One mesh object."""
    switch_if_unused()
    link, shader = project_link.link_for(assets), Shader()
    # The geometry and the problems outlast the look that is showing.
    authored = shader if shader.settings.look == "authored" else Shader("authored")

    @functools.cache
    def key_of(texture: str) -> str:
        if link:
            link.reread(texture)
        key = store.keep_source(source_of(assets, texture))
        if link:
            link.show({texture: key})
        return key

    drawing = drawing_of(separated(model), lambda texture: authored.material(key_of(texture)), authored.settings)
    bindings = [Binding(draw, tuple(map(key_of, draw.textures))) for draw in drawing.draws]

    mesh = bpy.data.meshes.new(model.name)
    mesh[meshes.ELEMENT_NAMES] = list(model.element_names)
    if model.faces_south:
        mesh[FACES_SOUTH] = True
    for binding in bindings:
        mesh.materials.append(shader.material_for(binding))
    shader.fill(mesh, drawing.quads)

    obj = bpy.data.objects.new(model.name, mesh)
    obj[TARGET] = model.name
    set_particles(obj, glowing_particles(assets, model))
    home: Any = collection or collection_for_new_objects()
    home.objects.link(obj)
    return Loaded(
        [obj],
        problems_of(model, sources_of(assets).library, drawing, [authored.shade(binding) for binding in bindings]),
    )
