"""Our own packs, as one end of a conversion."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...contract.fallback import class_of, surface_map
from ...contract.maps import MAP_KINDS
from ...contract.material import Material
from ...contract.scalars import Scalars
from ...game.formats import png
from ...game.mods.acceptance import loading_after, reserved_in
from ...game.mods.assets import Assets
from ...game.mods.modinfo import MODINFO, ModInfo, id_for
from ...game.usage import usage_of
from ...problems import Problem, VsrtxError
from ..storage.identity import modinfo_bytes
from ..storage.records import location_of, path_in_pack
from ..validation.pack_check import PackCheck, check_of
from ..writing.rules import material_file_bytes
from .sets import MapSet, Readers


def readers(assets: Assets, pack: Path, problems: list[Problem]) -> Readers:
    check = check_of(assets, pack, problems)
    problems += [problem for problem in check.file_problems() if problem.severity == "error"]
    return {texture: partial(_read, check, texture, problems) for texture in check.textures()}


def _read(check: PackCheck, texture: str, problems: list[Problem]) -> MapSet:
    material = check.material(texture, problems)
    if material.m is None and material.scalars.keys() & {"roughness", "metalness"}:
        material = replace(material, m=surface_map(material))
    base = material.base if material.found else None
    return MapSet(texture, base, material.n, material.m, material.scalars, is_glass(check.drawn_in, material))


def is_glass(assets: Assets, material: Material) -> bool:
    if "class" in material.scalars or material.base[..., 3].min() == 255:
        return material.scalars.get("class") == "glass"
    return any(class_of(material, use.surface.render_pass) == "glass" for use in usage_of(assets).uses(material.name))


def written(texture: MapSet) -> Iterator[tuple[str, bytes]]:
    if texture.base is not None:
        _check_picture_name(texture.name)
    for kind, pixels in zip(MAP_KINDS, (texture.base, texture.n, texture.m), strict=True):
        if pixels is not None:
            yield path_in_pack(location_of(texture.name, kind)), png.encode(pixels)


def _check_picture_name(texture: str) -> None:
    """Minecraft allows names under textures/ that the game or the renderer does not."""
    if sequence := reserved_in(texture.partition(":")[2]):
        message = f"has {sequence} in its name, which would stop the game as it joins a world. Rename its files."
        raise VsrtxError(message, file=texture, code="reserved-characters")
    if texture.endswith(("_n", "_m")):
        message = "ends in _n or _m, which the renderer keeps for maps. Rename its files."
        raise VsrtxError(message, file=texture, code="reserved-name")


def pack_files(name: str, scalars: dict[str, Scalars], covered: list[ModInfo]) -> dict[str, bytes]:
    info = replace(loading_after(covered), id=id_for(name, {mod.id for mod in covered}), name=name, version="1.0.0")
    files = {MODINFO: modinfo_bytes(info)}
    for domain in {texture.partition(":")[0] for texture in scalars}:
        rules = {key.partition(":")[2]: rule for key, rule in scalars.items() if key.startswith(f"{domain}:")}
        files[f"assets/{domain}/materials/{info.id}.json"] = material_file_bytes(rules)
    return files
