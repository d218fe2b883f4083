"""What earlier versions stored in a .blend, in today's terms. It is converted as it is read."""

import base64
import json
import zlib
from dataclasses import replace
from typing import Any

import numpy as np

from ...authoring.recipes.pixel_steps import maps_step
from ...authoring.recipes.recipe import Recipe
from ...authoring.texels.bake import BakeSettings, bake_normals
from ...authoring.texels.bake_checks import infer_bake
from ...contract.maps import COMPANIONS, MapKind
from ...contract.material import Edit, Material
from ...game.formats.png import Pixels, fingerprint
from ...packs.storage.versions import version_of
from ...packs.writing.exports import revision_of


def recipe_from_pixels(edit: Edit, source: Material, notes: dict[str, Any]) -> Recipe:
    """Format 1 stored an edit's bytes. They become a first step, with the loaded maps that it left alone."""
    loaded: dict[MapKind, Pixels] = {kind: pixels for kind in COMPANIONS if (pixels := source.map(kind)) is not None}
    maps = loaded | edit.maps if edit.maps else {}
    base = maps.get("base", source.base)
    if canvas := json.loads(notes.get("canvas") or "{}"):
        bake, bits = BakeSettings.from_json(canvas["bake"]), base64.b64decode(canvas["hand_set"])
        packed = np.frombuffer(zlib.decompress(bits) if bits else b"\0", np.uint8)
        hand_set = np.unpackbits(packed, count=base[..., 0].size).reshape(base.shape[:2]).astype(np.bool_)
    else:
        bake, hand_set = infer_bake(maps["n"], base) if "n" in maps else (BakeSettings(), None)  # type: ignore[assignment]
    scalars = {name: value for name, value in edit.scalars.items() if value is not None}
    # The loaded mask needs the brightness that went with it, for any flame that is added later.
    lent = {name: value for name, value in source.scalars.items() if name == "emissiveNits" and name not in scalars}
    mods = {name: source.mods.get(name) or _folder_of(source, name) for name in (*maps, *lent) if name not in edit.maps}
    step, files = maps_step(edit.texture, maps, hand_set, lent | scalars, mods) if maps else ({"scalars": scalars}, {})
    steps = [step] * bool(maps or scalars) + [{"own_colours": True}] * (len(scalars) < len(edit.scalars))
    recipe = Recipe((edit.texture,), tuple(steps), bake, draft=bool(notes.get("draft")), files=files)
    is_baked = "n" not in maps or np.array_equal(bake_normals(maps["n"], bake, base, hand_set), maps["n"])
    return replace(
        recipe,
        bake_after=None if is_baked else 0,
        pictures={edit.texture: edit.picture},
        size=source.base.shape[1::-1],
        results={edit.texture: fingerprint(edit.maps["base"])} if "base" in edit.maps else {},
    )


def export_entry(exported_revision: str, edit: Edit, notes: dict[str, Any]) -> dict[str, Any]:
    """Format 1 noted only which revision had been exported, to whatever pack."""
    versions = [version_of(name, value) for name, value in (*edit.maps.items(), *edit.scalars.items())]
    is_current = exported_revision == notes.get("revision")
    return {"revision": revision_of(edit) if is_current else exported_revision, "wrote": versions}


def _folder_of(source: Material, name: str) -> str:
    """Format 1 knew a mod only by its path."""
    path = source.sources.get(name, "").replace("\\", "/")
    return path.rpartition("/assets/")[0].rpartition("/")[2].rpartition(" in ")[2] or "a loose file"
