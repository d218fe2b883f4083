"""Ties each Blender material to the face labels and stored textures that it shows, so that it can follow them."""

import functools
import json
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace

import bpy
import numpy as np

from ..contract import bodies
from ..contract.composite import MaterialOf
from ..contract.material import Material, edited
from ..contract.settings import Look, Settings
from ..contract.shade import Shade
from ..contract.surfaces import Draw, shade_of
from ..game.shapes.model import Quads
from . import emitters, meshes
from .linked_data import is_local
from .materials import apply_shade, remove_material
from .undo_notes import changing
from .weights import weights_of
from .working_copy import store
from .working_copy.plain_data import from_plain, to_plain

SETTINGS_NOTE = "settings"
_MEDIA = "vsrtx_media"  # on a mesh: what its faces bounded when its bodies were lined
_PROPERTY = "vsrtx_binding"
_WORKING_COPY = "vsrtx_working_copy"


@dataclass(frozen=True)
class Binding:
    draw: Draw
    source_keys: tuple[str, ...]  # in the store, one for each of draw.textures
    sampled: bool = True  # false on the dark parts of an emitter, which are no use as lamps

    @property
    def sources(self) -> dict[str, str]:
        return dict(zip(self.draw.textures, self.source_keys, strict=True))


def current_settings() -> Settings:
    return from_plain(Settings, store.read_note(SETTINGS_NOTE, {}))


def binding_of(material: bpy.types.Material | None) -> Binding | None:
    """None for the user's own, and for another file's: its edits are there, so it stays as it came."""
    return None if material is None else _binding_in(material, store.identity())


def _binding_in(material: bpy.types.Material, working_copy: str) -> Binding | None:
    text = material.get(_PROPERTY)
    return _parsed(text) if text and material.get(_WORKING_COPY, "") == working_copy and is_local(material) else None


def is_appended(material: bpy.types.Material | None) -> bool:
    """Whether it is ours, but shows textures that only another file holds."""
    if material is None or not material.get(_PROPERTY) or not is_local(material):
        return False
    return (binding := binding_of(material)) is None or not all(map(store.has_source, binding.source_keys))


def keeps_its_look(obj: bpy.types.Object) -> bool:
    """Whether it wears one of our materials that is another file's."""
    ours = [slot.material for slot in obj.material_slots if slot.material and slot.material.get(_PROPERTY)]
    return any(not is_local(material) or is_appended(material) for material in ours)


def adopt_appended(source_of: Callable[[str], Material]) -> set[str]:
    """Ties appended materials to this file's sources, where it has their picture. Returns their textures."""
    adopted: set[str] = set()
    read = functools.cache(source_of)
    for material in filter(is_appended, bpy.data.materials):
        binding = _parsed(material[_PROPERTY])
        if read(binding.draw.surface.texture.base).found:
            keys = tuple(store.keep_source(read(texture)) for texture in binding.draw.textures)
            with changing(material):
                _bind(material, replace(binding, source_keys=keys))
            adopted.update(binding.draw.textures)
    return adopted


def _bind(material: bpy.types.Material, binding: Binding) -> None:
    material[_PROPERTY], material[_WORKING_COPY] = json.dumps(to_plain(binding)), store.identity()


@functools.lru_cache(maxsize=4096)
def _parsed(text: str) -> Binding:
    return from_plain(Binding, json.loads(text))


def bound_materials() -> Iterator[tuple[bpy.types.Material, Binding]]:
    here = store.identity()
    return ((material, binding) for material in bpy.data.materials if (binding := _binding_in(material, here)))


def materials_showing(textures: Collection[str]) -> Iterator[tuple[bpy.types.Material, Binding]]:
    """Those whose shading depends on any of these."""
    materials, uids = bpy.data.materials, np.empty(len(bpy.data.materials), np.int32)
    materials.foreach_get("session_uid", uids)
    places, here = _places_by_texture(uids.tobytes()), store.identity()
    found = [materials[place] for place in sorted({place for texture in textures for place in places.get(texture, ())})]
    return ((material, binding) for material in found if (binding := _binding_in(material, here)))


@functools.lru_cache(maxsize=1)
def _places_by_texture(_materials: bytes) -> dict[str, list[int]]:
    """Kept while the file has the same materials, so that an edit does not read them all."""
    places: dict[str, list[int]] = {}
    for place, material in enumerate(bpy.data.materials):
        for texture in _parsed(text).draw.textures if (text := material.get(_PROPERTY)) else ():
            places.setdefault(texture, []).append(place)
    return places


def counts() -> tuple[int, int]:
    """They differ once something has been opened or removed."""
    return len(bpy.data.materials), len(bpy.data.objects)


def textures_of(obj: bpy.types.Object) -> dict[str, str]:
    """The plain textures that an object shows, each with its source's key in the store."""
    found: dict[str, str] = {}
    for binding in filter(None, (binding_of(slot.material) for slot in obj.material_slots)):
        surface = binding.draw.surface
        shown = surface.texture.layers + (surface.grass.layers if surface.grass else ())
        found |= {texture: binding.sources[texture] for texture in shown}
    return found


class Shader:
    """Shades bindings against one state of the file, reading each texture once."""

    def __init__(self, look: Look | None = None) -> None:
        settings = current_settings()
        self.settings = replace(settings, look=look or settings.look)
        self.material = functools.cache(self._read)
        self._shade = functools.cache(self._resolve)

    def shade(self, binding: Binding) -> Shade:
        return self._shade(binding.draw, binding.source_keys)

    def material_of(self, sources: Mapping[str, str]) -> MaterialOf:
        return lambda texture: self.material(sources[texture])

    def can_shade(self, binding: Binding) -> bool:
        """Not so for some materials appended from a copy of this file."""
        return all(map(store.has_source, binding.source_keys))

    def apply(self, material: bpy.types.Material, binding: Binding) -> None:
        with changing(material):
            apply_shade(material, self.shade(binding), self.settings, sampled=binding.sampled)

    def material_for(self, binding: Binding) -> bpy.types.Material:
        """One that is there already is shaded again: it may come from a copy of this file, with other edits."""
        if (material := self._existing.get(binding)) is None:
            material = self._existing[binding] = bpy.data.materials.new(_name(binding))
            _bind(material, binding)
            apply_shade(material, self.shade(binding), self.settings, sampled=binding.sampled)
        else:
            self.apply(material, binding)
        return material

    def fill(self, mesh: bpy.types.Mesh, quads: Quads) -> None:
        """Fills a mesh that has its materials. The dark parts of masked emitters go to twins that are no lamps."""
        powers = self._powers(mesh)
        emitters.fill_cut(mesh, quads, powers, self._twin_slots(mesh, powers))
        mesh[_MEDIA] = _media_stamp(self._media(mesh))

    def refit(self, mesh: bpy.types.Mesh) -> None:
        """Cuts its emitters and lines its bodies anew, if their materials have changed."""
        media = self._media(mesh)
        needs_lining = mesh.get(_MEDIA) != _media_stamp(media)  # always, for a mesh from an earlier release
        is_stale = needs_lining or emitters.needs_cutting(mesh, self._powers(mesh))
        if is_stale and meshes.can_refill(mesh) and (weights := weights_of(mesh)):
            quads = emitters.uncut(mesh, self._twin_slots(mesh, ()))
            with changing(mesh):
                self.fill(mesh, self._lined(mesh, quads, media) if needs_lining else quads)
            weights.restore()

    def _media(self, mesh: bpy.types.Mesh) -> dict[Binding, str]:
        """As authored, since the geometry outlasts the look."""
        authored = self if self.settings.look == "authored" else self._authored
        return {
            whole: bodies.medium_of(whole.draw.surface, authored.material_of(whole.sources), authored.settings)
            for whole in map(_whole, filter(self.can_shade, _sampled(mesh).values()))
        }

    def _lined(self, mesh: bpy.types.Mesh, quads: Quads, media: Mapping[Binding, str]) -> Quads:
        slots, wholes = [binding_of(material) for material in mesh.materials], list(media)
        place = np.array([wholes.index(_whole(each)) if each and _whole(each) in media else -1 for each in slots])
        quads = quads[~np.array([bool(each and each.draw.part == "lining") for each in slots])[quads.surface]]
        ours, others = quads[place[quads.surface] >= 0], quads[place[quads.surface] < 0]
        keys = {whole.draw: whole.source_keys for whole in wholes}
        ours = replace(ours, surface=place[ours.surface].astype(np.int32))
        ours, draws = bodies.lined(ours, [whole.draw for whole in wholes], list(media.values()))
        wanted = [Binding(draw, keys[replace(draw, part="whole")]) for draw in draws]
        for binding in wanted:
            if binding not in slots:
                mesh.materials.append(self.material_for(binding))
                slots.append(binding)
        slot_of = np.array([slots.index(binding) for binding in wanted], np.int32)
        return Quads.joined([replace(ours, surface=slot_of[ours.surface]), others])

    @functools.cached_property
    def _authored(self) -> "Shader":
        return Shader("authored")

    def _powers(self, mesh: bpy.types.Mesh) -> dict[int, emitters.Power]:
        shades = {slot: self.shade(binding) for slot, binding in _sampled(mesh).items() if self.can_shade(binding)}
        return {slot: power for slot, shade in shades.items() if (power := emitters.power_map(shade)) is not None}

    def _twin_slots(self, mesh: bpy.types.Mesh, needed: Collection[int]) -> dict[int, int]:
        """Each material's unsampled twin, which is added where one is needed."""
        slots = [binding_of(material) for material in mesh.materials]
        twins = {}
        for slot, binding in _sampled(mesh).items():
            twin = replace(binding, sampled=False)
            if twin not in slots and slot in needed:
                mesh.materials.append(self.material_for(twin))
                slots.append(twin)
            if twin in slots:
                twins[slot] = slots.index(twin)
        return twins

    @functools.cached_property
    def _existing(self) -> dict[Binding, bpy.types.Material]:
        """Materials are listed by name, so an original comes before its copies, and wins."""
        return {binding: material for material, binding in reversed(list(bound_materials()))}

    def _read(self, key: str) -> Material:
        source = store.source(key)
        edit = store.read_edit(source.name) if self.settings.look == "authored" else None
        return source if edit is None else edited(source, edit)

    def _resolve(self, draw: Draw, source_keys: tuple[str, ...]) -> Shade:
        return shade_of(draw, self.material_of(Binding(draw, source_keys).sources), self.settings)


def _sampled(mesh: bpy.types.Mesh) -> dict[int, Binding]:
    slots = enumerate(map(binding_of, mesh.materials))
    return {slot: binding for slot, binding in slots if binding and binding.sampled}


def _whole(binding: Binding) -> Binding:
    return replace(binding, draw=replace(binding.draw, part="whole"))


def _media_stamp(media: Mapping[Binding, str]) -> str:
    if not any(map(bodies.absorbs, media.values())):
        return ""
    return store.key_of(*sorted(f"{binding.draw!r} {medium}" for binding, medium in media.items()))


def _name(binding: Binding) -> str:
    domain, _, path = binding.draw.surface.texture.base.partition(":")
    return f"{domain}:{path[-40:]}" + ("" if binding.sampled else " (unlit)")


def refresh(textures: Collection[str] | None = None) -> None:
    """Re-shades the materials that depend on these plain textures, or all of them."""
    shader = Shader()
    changed = set()
    for material, binding in list(bound_materials() if textures is None else materials_showing(textures)):
        if shader.can_shade(binding):
            shader.apply(material, binding)
            changed.add(material)
    for mesh in bpy.data.meshes if changed else ():
        if changed.intersection(mesh.materials):
            shader.refit(mesh)


def rebind(source_keys: Mapping[str, str]) -> None:
    """Makes what is open show these sources of its textures, in place of those that it was opened with."""
    changed = set()
    for material, binding in list(materials_showing(source_keys)):
        keys = tuple(source_keys.get(texture, key) for texture, key in binding.sources.items())
        if keys != binding.source_keys:
            with changing(material):
                _bind(material, replace(binding, source_keys=keys))
            changed |= binding.sources.keys() & source_keys.keys()
    if changed:
        refresh(changed)


def forget_unused() -> None:
    """Drops our materials that nothing uses, then the stored textures that no material or edit needs."""
    for material in [material for material, _ in bound_materials() if material.users == 0]:
        remove_material(material)
    store.forget_sources(but={key for _, binding in bound_materials() for key in binding.source_keys})
