"""Small mods written on the spot."""

import json

import numpy as np
from PIL import Image

from vsrtx_blender.game.mods.assets import open_assets


def solid(rgba, size=4):
    return np.full((size, size, 4), rgba, np.uint8)


class Mod:
    def __init__(self, path, domain="test", **modinfo):
        self.path = path
        self.domain = domain
        path.mkdir(parents=True, exist_ok=True)
        info = {"type": "content", "name": path.name, "modid": domain, **modinfo}
        (path / "modinfo.json").write_text(json.dumps(info))

    def write(self, location, content):
        """Arrays become PNGs, text and bytes stay as given, and anything else becomes JSON."""
        domain, _, name = location.rpartition(":")
        file = self.path / "assets" / (domain or self.domain) / name
        file.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, np.ndarray):
            Image.fromarray(content).save(file)
        elif isinstance(content, bytes):
            file.write_bytes(content)
        else:
            file.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return file

    def texture(self, path, base=None, n=None, m=None):
        domain, _, path = path.rpartition(":")
        for name, pixels in (
            ("textures/{}.png", base),
            ("materials/textures/{}_n.png", n),
            ("materials/textures/{}_m.png", m),
        ):
            if pixels is not None:
                self.write(f"{domain}:{name.format(path)}", pixels)
        return f"{domain or self.domain}:{path}"

    def rules(self, materials, file="materials/rules.json"):
        return self.write(file, {"contract": "1.17", "materials": materials})

    def cube(self, code, texture, **fields):
        block = {"code": code, "drawtype": "cube", "textures": {"all": {"base": texture}}, **fields}
        self.write(f"blocktypes/{code}.json", block)
        return f"{self.domain}:{code}"

    def open(self, *later):
        return open_assets([self.path, *(mod.path for mod in later)])
