"""Turns a target into a shaded Blender object."""

import functools
from dataclasses import dataclass, field
from typing import Any

import bpy

from ..contract.drawing import drawing_of, problems_of
from ..contract.library import Library
from ..game.mods.assets import Assets
from ..game.shapes.model import Model
from ..game.shapes.spacing import separated
from ..game.targets import assets_for, open_target
from ..problems import Problem
from . import meshes
from .bindings import Binding, Shader
from .working_copy import store
from .working_space import switch_if_unused

TARGET, CHOICES = "vsrtx_target", "vsrtx_choices"


@dataclass
class Loaded:
    objects: list[bpy.types.Object] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def load(assets: Assets, target: str, *, collection: bpy.types.Collection | None = None, **choices: Any) -> Loaded:
    assets = assets_for(assets, target)
    return add_model(assets, open_target(assets, target, **choices), collection=collection)


def add_model(assets: Assets, model: Model, *, collection: bpy.types.Collection | None = None) -> Loaded:
    """One mesh object."""
    switch_if_unused()
    library, shader = Library(assets), Shader()
    # The geometry and the problems outlast the look that is showing.
    authored = shader if shader.settings.look == "authored" else Shader("authored")
    material_of = functools.cache(library.material)
    key_of = functools.cache(lambda texture: store.keep_source(material_of(texture)))
    drawing = drawing_of(separated(model), lambda texture: authored.material(key_of(texture)), authored.settings)
    bindings = [Binding(draw, tuple(map(key_of, draw.textures))) for draw in drawing.draws]

    mesh = bpy.data.meshes.new(model.name)
    mesh[meshes.ELEMENT_NAMES] = list(model.element_names)
    for binding in bindings:
        mesh.materials.append(shader.material_for(binding))
    shader.fill(mesh, drawing.quads)

    obj = bpy.data.objects.new(model.name, mesh)
    obj[TARGET] = model.name
    home: Any = collection or bpy.context.collection
    home.objects.link(obj)
    return Loaded([obj], problems_of(model, library, drawing, [authored.shade(binding) for binding in bindings]))
