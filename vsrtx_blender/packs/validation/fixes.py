"""The problems that have one right answer, and that answer."""

from pathlib import Path

import numpy as np

from ...authoring.json_patching import Patch, Renamed, patched
from ...authoring.recipes.canvas import Canvas
from ...contract.maps import FLAT, MIN_NORMAL_Z, MapKind, decode_normals, encode_normals, stored_normals, texel_kinds
from ...contract.rules import material_files
from ...contract.scalars import CONTRACT_VERSION, FIELDS, MAX_FLICKER_HZ, respellings
from ...game.formats import relaxed_json
from ...game.formats.png import Pixels
from ...game.mods.assets import Assets
from ...game.mods.origins import open_origin
from ...long_work import LongWork, Pausable
from ...problems import Problem, VsrtxError
from ..interchange.labpbr import normals_in
from ..storage.records import path_in_pack
from ..storage.transaction import opened_for_update, update
from .surface_checks import stray_texels

TEXTURE_FIXES = {
    "steep-normals": "Limit to 60°",
    "labpbr-normals": "Convert from LabPBR",
    "full-height": "Reset Height",
    "stale-bake": "Bake Again",
    "part-metal": "Snap to Metal or Not",
    "stray-scattering": "Make Them Clear",
    "dark-metal": "Apply Metal Gain",
    "holes-in-opaque": "Set Class Cutout",
}
REPAINTING_FIXES = ("dark-metal",)  # they change the art, so they are never made unasked
FILE_FIXES = {
    "wrapped-zip": "Zip It Without Its Folder",
    "map-beside-art": "Move the Map",
    "unknown-field": "Correct the Spelling",
    "no-contract-version": "Add the Version",
    "flicker-too-fast": "Slow It Down",
}


def fix_label(problem: Problem) -> str:
    """Empty where the answer takes judgement."""
    if problem.code == "unknown-field" and not problem.suggestion:
        return ""
    return FILE_FIXES.get(problem.code) or (TEXTURE_FIXES.get(problem.code, "") if problem.texture else "")


def fixed_canvas(canvas: Canvas, problem: Problem) -> Canvas:
    match problem.code:
        case "stale-bake":
            return canvas.apply({"normal": "baked"}).baked() if not canvas.stale else canvas.baked()
        case "dark-metal":
            return canvas.apply({"metal_gain": True})
        case "holes-in-opaque":
            return canvas.with_scalars({"class": "cutout"})
    kind: MapKind = "m" if problem.code in ("part-metal", "stray-scattering") else "n"
    return canvas.with_map(kind, _fixed_map(canvas.map(kind).copy(), canvas.map("base"), problem))


def _fixed_map(pixels: Pixels, base: Pixels, problem: Problem) -> Pixels:
    match problem.code:
        case "steep-normals":
            steep = stored_normals(pixels)[..., 2] < MIN_NORMAL_Z
            pixels[steep, :3] = encode_normals(decode_normals(pixels[steep]))
        case "labpbr-normals":
            return normals_in(pixels, set())
        case "full-height":
            pixels[..., 3] = FLAT[3]
        case "part-metal":
            pixels[..., 1] = np.where(pixels[..., 1] >= 128, 255, 0)
        case "stray-scattering":
            pixels[stray_texels(texel_kinds(base, pixels, "glass"), pixels), 3] = 255
    return pixels


@Pausable
def fix_file(pack: Path, problem: Problem) -> LongWork[None]:
    """Changes the one file of `pack` that the problem is about, as safely as an export does."""
    origin = open_origin(pack.resolve())
    assets = Assets([origin])
    with opened_for_update(origin.path) as (files, updates):
        if problem.code == "wrapped-zip" and not files.is_wrapped:
            raise VsrtxError("holds more than one folder. Zip it again by hand.", file=problem.file, code=problem.code)
        if problem.code == "map-beside-art":
            name = Path(problem.file).relative_to(origin.path).as_posix()
            place = name.lower().replace("/textures/", "/materials/textures/", 1)
            if place in files:
                raise VsrtxError(f"cannot move, as {place} exists. Delete one.", file=problem.file, code=problem.code)
            updates.put(place, files.read(name), None)
            updates[name] = None
        for file in material_files(assets):
            if file.path == problem.file:
                data = file.read()
                patch = _rule_patch(relaxed_json.loads(data, file.path), problem.code)
                updates.put(path_in_pack(file.location), patched(data, patch, file.path), data)
        yield from update.in_steps(files, updates)


def _rule_patch(document: dict[str, dict[str, object]], code: str) -> Patch:
    if code == "no-contract-version":
        return Patch(contract=CONTRACT_VERSION)
    rules = next(value for key, value in document.items() if key.lower() == "materials")
    fix = _respelt if code == "unknown-field" else _slowed
    return Patch(materials=Patch({key: fix(rule) for key, rule in rules.items() if isinstance(rule, dict)}))


def _respelt(rule: dict[str, object]) -> Patch:
    return Patch({key: Renamed(name) for key, name in respellings(rule).items()})


def _slowed(rule: dict[str, object]) -> Patch:
    try:
        flicker = FIELDS["emissiveFlicker"].parse({key.lower(): rule[key] for key in rule}.get("emissiveflicker"))
    except ValueError:
        return Patch()
    return Patch(emissiveFlicker=Patch(hz=int(MAX_FLICKER_HZ))) if flicker["hz"] > MAX_FLICKER_HZ else Patch()
