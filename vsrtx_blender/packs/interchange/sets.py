"""What every format is read into and written from: one texture in the contract's own encoding."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL.ImageFile import ImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.TgaImagePlugin import TgaImageFile

from ...authoring.texels.picture import Grey
from ...contract.colour import Floats
from ...contract.maps import MIN_NORMAL_Z, encode_normals
from ...contract.scalars import Scalars
from ...game.formats import png
from ...game.formats.png import Pixels
from ...game.mods.origins import open_container

# In the order that Bedrock prefers.
PICTURES: dict[str, type[ImageFile]] = {
    "tga": TgaImageFile,
    "png": PngImageFile,
    "jpg": JpegImageFile,
    "jpeg": JpegImageFile,
}


@dataclass
class MapSet:
    name: str  # domain:path
    base: Pixels | None = None
    n: Pixels | None = None
    m: Pixels | None = None
    scalars: Scalars = field(default_factory=dict)
    is_glass: bool = False  # where translucency would mean scattering
    lost: set[str] = field(default_factory=set)


Readers = dict[str, Callable[[], MapSet]]  # by texture, so that one bad file stops no other
Losses = dict[str, list[str]]  # what was lost -> on which textures


class SourceFiles:
    """A folder or a zip, by lower-case path."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._container = open_container(path)
        tops = self._container.top_names()
        names = [name for top in tops for name in self._listed(top)]
        self.names = {name.lower(): name for name in sorted(names)}

    def shown(self, name: str) -> str:
        return str(self.path / self.names.get(name, name))

    def read(self, name: str) -> bytes:
        return self._container.read(self.names[name])

    def picture(self, name: str) -> Pixels:
        kind = PICTURES.get(name.rpartition(".")[2]) or PngImageFile
        return png.decode(self.read(name), self.shown(name), kind, strip=True).pixels

    def _listed(self, top: str) -> list[str]:
        return [top] if (self.path / top).is_file() else self._container.names_under(top) or [top]


def name_textures(stems: Iterable[str], domain: str, lost: Losses, known: Mapping[str, str] = {}) -> dict[str, str]:
    """The stem for each texture. A resource pack's own textures/ counts, and not its overlays, subpacks or extras.

    `known` has the texture that a path came from, where the pack says so.
    """
    ordered = sorted(stems, key=lambda stem: (len(_split(stem)[0]), stem))
    in_pack = any(_split(stem)[0] for stem in ordered)
    named: dict[str, str] = {}
    for stem in ordered:
        above, path = _split(stem)
        namespace = above[-1] if above[-2:-1] == ["assets"] else "minecraft"
        own, path = known.get(path, f"{'game' if namespace == 'minecraft' else namespace}:{path}").split(":", 1)
        name = f"{domain or own}:{path}"
        if in_pack and not above:
            lost["maps outside textures/"].append(stem)
        elif named.setdefault(name, stem) != stem:
            lost["another version of the same texture"].append(stem)
    return dict(sorted(named.items()))


def _split(stem: str) -> tuple[list[str], str]:
    """The folders down to textures/, of which there are none without it, and the path from there."""
    before, textures, path = f"/{stem}".partition("/textures/")
    return (before.split("/"), path) if textures else ([], stem)


def rounded(values: ArrayLike) -> Grey:
    """Half goes up, even where floats land a hair under it."""
    return np.asarray(np.clip(np.floor(np.asarray(values) + (0.5 + 1e-9)), 0, 255), np.uint8)


def channels(*values: ArrayLike) -> Pixels:
    return np.stack(np.broadcast_arrays(*map(rounded, values)), axis=-1)


def xy_from_y_down(pixels: Pixels) -> Floats:
    """The other formats centre on 127.5, so 127 and 128 are the two ways to write flat."""
    stored = pixels[..., :2]
    return np.where((stored == 127) | (stored == 128), 0, (stored / 127.5 - 1) * (1, -1))


def normals_from_rgb(normal: Pixels, lost: set[str]) -> Pixels:
    """Our red, green and blue, from a map whose blue is Z."""
    vectors = np.dstack([xy_from_y_down(normal), normal[..., 2] / 127.5 - 1])
    vectors /= np.linalg.norm(vectors, axis=-1, keepdims=True)
    note(lost, "tilt past 60 degrees", vectors[..., 2] < MIN_NORMAL_Z)
    return encode_normals(vectors)


def xy_to_y_down(normals: Floats) -> tuple[Floats, Floats]:
    return 127.5 * (1 + normals[..., 0]), 127.5 * (1 - normals[..., 1])


def note(lost: set[str], what: str, where: ArrayLike) -> None:
    if np.any(where):
        lost.add(what)
