"""Small scenes as plain numbers, and Mitsuba 3's pictures of them. Nothing here comes from the product.

Z is up. The block fills x 0 to 1, y -1 to 0 and z 0 to 1; a sheet is its top alone, upright from above.
"""

from dataclasses import dataclass, field
from itertools import product
from typing import Any, Literal

import mitsuba
import numpy as np

from .vectors import Array

mi: Any = mitsuba
mi.set_variant("scalar_rgb")

EYE, TARGET, DEGREES = (0.9, -2.1, 3.6), (0.5, -0.45, 0.75), 32.0
TO_SUN, LAMP, LAMP_RADIUS = (-0.35, 0.25, 0.9), (0.4, 0.1, 2.0), 0.1
FLOOR_HEIGHT, FLOOR_ALBEDO, FLOOR_REACH = -0.01, 0.4, 4.0
LEFT_AFTER_A_METRE, IOR, NITS = (0.9, 0.6, 0.3), 1.5, 50.0
_REC709_TO_REC2020 = np.array([(0.6274, 0.3293, 0.0433), (0.0691, 0.9195, 0.0114), (0.0164, 0.0880, 0.8956)])  # BT.2087


@dataclass(frozen=True)
class Case:
    kind: Literal["stone", "metal", "cutout", "emitter", "glass"]
    sky: float = 1.0  # nits
    sun: float = 3.0  # lux
    lamp: float = 0.0  # candela
    floor: bool = True
    tilt: int = 28  # the most that an _n byte is from 128
    why_it_differs: str = field(default="", kw_only=True)

    def maps(self) -> tuple[Array, Array, Array]:
        """The base picture, _n and _m, as bytes."""
        random = np.random.default_rng(7)
        base, n, m = np.full((3, 8, 8, 4), 255, np.uint8)
        base[..., :3] = random.integers(90, 180, (8, 8, 3)) + 60 * (self.kind == "metal")
        n[..., :2] = random.integers(128 - self.tilt, 129 + self.tilt, (8, 8, 2))
        m[..., 0], m[..., 1], m[..., 2] = random.integers(80, 150, (8, 8)), 255 * (self.kind == "metal"), 0
        if self.kind == "cutout":
            base[..., 3] = random.choice([0, 127, 128, 255], (8, 8))
        if self.kind == "emitter":
            m[..., 2] = random.choice([0, 0, 128, 255], (8, 8))
        if self.kind == "glass":
            base[:], n[..., :2], m[..., 0] = (255, 255, 255, 60), 128, 0
        return base, n, m


_NO_CAUSTICS = "Light crosses our glass in a straight line, and Mitsuba's is refracted"
CASES = {
    "stone": Case("stone"),
    "metal": Case("metal", tilt=18),
    "cutout": Case("cutout"),
    "emitter": Case("emitter", sky=0, sun=0),
    "glass": Case("glass", sun=0, floor=False),
    "steep-metal": Case("metal", tilt=120, why_it_differs="Mitsuba loses what a facet reflects into its own face"),
    "glass-on-a-floor": Case("glass", sun=0, why_it_differs=_NO_CAUSTICS),
    "glass-by-a-lamp": Case("glass", sky=0, sun=0, lamp=5, why_it_differs=_NO_CAUSTICS),
}


def pictures(case: Case, size: int, runs: int, samples: int) -> tuple[Array, Array]:
    """Runs x size x size x RGB in nits, and what each pixel's middle first meets."""
    scene = mi.load_dict(_scene(case, size))
    seen = np.stack([np.array(mi.render(scene, spp=samples, seed=run)) for run in range(runs)])

    def first_met(row: int, column: int) -> str:
        ray, _ = scene.sensors()[0].sample_ray(0, 0.5, [(column + 0.5) / size, (row + 0.5) / size], [0.5, 0.5])
        hit = scene.ray_intersect(ray)
        return "" if not hit.is_valid() else "floor" if hit.p[2] < FLOOR_HEIGHT / 2 else "block"

    return seen.astype(float), np.array([[first_met(row, column) for column in range(size)] for row in range(size)])


def _scene(case: Case, size: int) -> dict[str, Any]:
    place = mi.ScalarTransform4f
    film = {"type": "hdrfilm", "width": size, "height": size, "rfilter": {"type": "box"}}
    eye = place().look_at(origin=EYE, target=TARGET, up=(0, 0, 1))
    scene = {
        "type": "scene",
        "integrator": {"type": "volpath" if case.kind in ("glass", "cutout") else "path", "max_depth": 64},
        "sensor": {"type": "perspective", "fov": DEGREES, "to_world": eye, "film": film},
        **(_glass() if case.kind == "glass" else _sheet(case)),
    }
    if case.floor:
        spread = place().translate([0, 0, FLOOR_HEIGHT]).scale(FLOOR_REACH)
        scene["floor"] = {
            "type": "rectangle",
            "to_world": spread,
            "bsdf": {"type": "diffuse", "reflectance": FLOOR_ALBEDO},
        }
    if case.sky:
        scene["sky"] = {"type": "constant", "radiance": case.sky}
    if case.sun:
        scene["sun"] = {"type": "directional", "direction": [-part for part in TO_SUN], "irradiance": case.sun}
    if case.lamp:
        glow = {"type": "area", "radiance": case.lamp / (np.pi * LAMP_RADIUS**2)}
        scene["lamp"] = {"type": "sphere", "center": LAMP, "radius": LAMP_RADIUS, "emitter": glow}
    return scene


def _texture(values: Array) -> dict[str, Any]:
    """Mitsuba's first row lies at the low end of Y."""
    data = mi.TensorXf(np.ascontiguousarray(values[::-1], np.float32))
    return {"type": "bitmap", "data": data, "raw": True, "filter_type": "nearest"}


def _sheet(case: Case) -> dict[str, Any]:
    base, n, m = case.maps()
    stored = base[..., :3] / 255
    colour = np.where(stored > 0.04045, ((stored + 0.055) / 1.055) ** 2.4, stored / 12.92) @ _REC709_TO_REC2020.T
    facets, roughness = (n[..., :3] - 128.0) / 127, m[..., :1] / 255
    if case.kind == "metal":
        bsdf = {"type": "principled", "base_color": _texture(colour), "metallic": 1.0, "roughness": _texture(roughness)}
    else:  # an even blend of two doubled lobes is their sum
        matte = {"type": "diffuse", "reflectance": _texture(2 * 0.96 * colour)}
        sheen = {"type": "roughconductor", "distribution": "ggx", "alpha": _texture(roughness**2), "eta": 1.5, "k": 0.0}
        sheen["specular_reflectance"] = _texture(np.full_like(colour, 2))
        bsdf = {"type": "blendbsdf", "weight": 0.5, "matte": matte, "sheen": sheen}
    encoded = _texture(facets / np.linalg.norm(facets, axis=-1, keepdims=True) / 2 + 0.5)
    as_given = {"flip_invalid_normals": False, "use_shadowing_function": False}
    bsdf = {"type": "twosided", "bsdf": {"type": "normalmap", "normalmap": encoded, "bsdf": bsdf, **as_given}}
    if case.kind == "cutout":
        bsdf = {"type": "mask", "opacity": _texture(base[..., 3:] >= 128), "bsdf": bsdf}
    place = mi.ScalarTransform4f
    top = {"type": "rectangle", "to_world": place().translate([0.5, -0.5, 1]).scale(0.5), "bsdf": bsdf}
    shapes, light = {"top": top}, colour * (m[..., 2:3] / 255) ** 2 * NITS
    # Mitsuba's emitters have one side, and the contract's have two.
    for (row, column), side in product(np.argwhere(m[..., 2]).tolist(), (1, -1)):
        texel = place().translate([(column + 0.5) / 8, -(row + 0.5) / 8, 1 + side * 1e-4]).scale([1 / 16, 1 / 16, side])
        glow = {"type": "area", "radiance": {"type": "rgb", "value": light[row, column]}}
        shapes[f"texel_{len(shapes)}"] = {"type": "rectangle", "to_world": texel, "emitter": glow}
    return shapes


def _glass() -> dict[str, Any]:
    half = {"type": "rgb", "value": -np.log(LEFT_AFTER_A_METRE) / 2}  # which must be under 1
    medium = {"type": "homogeneous", "albedo": 0.0, "sigma_t": half, "scale": 2.0}
    to_world = mi.ScalarTransform4f().translate([0.5, -0.5, 0.5]).scale(0.5)
    bsdf = {"type": "dielectric", "int_ior": IOR, "ext_ior": 1.0}
    return {"block": {"type": "cube", "to_world": to_world, "bsdf": bsdf, "interior": medium}}
