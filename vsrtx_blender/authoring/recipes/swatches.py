"""A lit ball in each finish, to choose it by."""

import numpy as np

from ...contract.maps import decode_normals, encode_normals, flat_normals
from ...contract.material import Material
from ...game.formats.png import Pixels
from ..texels.thumbnail import lit
from .canvas import Canvas
from .finishes import Finish
from .finishing import with_finish_step

_SIDE, _TEXELS = 96, 16
# A finish has no colour. These only help to tell the balls apart; the last word of its name that is here decides.
_COLOURS = {
    "8a8780": "stone concrete",
    "a8553c": "brick",
    "c4bba8": "mortar plaster paper bone wax opal",
    "5c4230": "soil bark leather",
    "b09470": "fur",
    "d2b57c": "sand",
    "b4805c": "clay",
    "3f6fa8": "glaze paint cloth",
    "9c7040": "wood",
    "4f8a34": "leaf",
    "b83a3a": "food gem",
    "b4b6ba": "iron steel metal",
    "84888f": "lead",
    "e09664": "copper",
    "f0c858": "gold",
    "8c4a24": "rust",
    "c8e4ee": "glass ice",
    "e09628": "resin",
    "803818": "flame ember",
    "ffe8b0": "lamp",
}
_COLOUR_OF = {word: bytes.fromhex(colour) for colour, words in _COLOURS.items() for word in words.split()}


def swatch(finish: Finish) -> Pixels:
    colour = next((_COLOUR_OF[word] for word in reversed(finish.name.split("-")) if word in _COLOUR_OF), b"\x90" * 3)
    grain = np.random.default_rng(3).uniform(0.88, 1, (_TEXELS // 2, _TEXELS // 2, 1)).repeat(2, 0).repeat(2, 1)
    base = np.dstack([grain * list(colour), np.full(grain.shape, 255)]).astype(np.uint8)
    blank = Canvas.open(Material("vsrtx:swatch", base, sources={"base": ""}), auto_bake=True)
    sunken = {"where": {"not": {"rect": [0, 0, _TEXELS, 7]}}} if isinstance(finish.values.get("height"), float) else {}
    flat = blank.apply({"roughness": 0.85}) if sunken else blank
    made = with_finish_step(flat, {"finish": finish.name, **sunken}, {finish.name: finish}).material
    base, n, m = (
        np.asarray(pixels).repeat(_SIDE // _TEXELS, 0).repeat(_SIDE // _TEXELS, 1)
        for pixels in (made.base, flat_normals(base) if made.n is None else made.n, made.m)
    )
    down, right = (np.indices((_SIDE, _SIDE)) + 0.5) * 2 / _SIDE - 1
    inside = right**2 + down**2 <= 1
    normals = decode_normals(n) * (1, 1, 0) + np.dstack([right, -down, np.sqrt((1.35 - right**2 - down**2).clip(0.1))])
    n[..., :3] = encode_normals(normals / np.linalg.norm(normals, axis=-1, keepdims=True))
    picture = lit(Material(made.name, base, n, m, made.scalars))
    picture[~inside] = 0
    return picture
