"""The oracle's own checks: cases with answers in closed form."""

import numpy as np
import pytest

from tests.mods import solid
from tools.reference.grid import Grid
from tools.reference.tracer import Tracer
from tools.reference.world import Daylight, World
from vsrtx_blender.contract.shade import Emission, Glass, Shade
from vsrtx_blender.game.shapes.model import Quads

GREY = 0.2159  # sRGB byte 128
F0 = 0.04
UVS = [(0, 0), (0, 1), (1, 1), (1, 0)]
DOWN = (0, -1, 0)


def sheet(height, half=4.0, up=True):
    corners = np.array([(-half, height, -half), (-half, height, half), (half, height, half), (half, height, -half)])
    return corners if up else corners[::-1]


def shade(material_class="opaque", rgba=(128, 128, 128, 255), **fields):
    return Shade("test", material_class, solid(rgba), **fields)


def lamp(nits=1.0):
    return shade(rgba=(0, 0, 0, 255), emission=Emission(nits, (1, 1, 1), glow=1))


def seen(faces, origin, direction=DOWN, rays=40_000, **daylight):
    corners, shades = zip(*faces, strict=True)
    quads = Quads.of(corners, [UVS] * len(faces), surface=range(len(faces)))
    tracer = Tracer(World(quads, shades, Daylight(**daylight)))
    return tracer.radiance(np.full((rays, 3), origin, float), np.full((rays, 3), direction, float)).mean(axis=0)


def test_the_grid_finds_what_brute_force_finds():
    rng = np.random.default_rng(0)
    corner, a, b = rng.uniform(-6, 6, (40, 3)), *rng.normal(size=(2, 40, 3))
    origin, direction = rng.uniform(-9, 9, (3000, 3)), rng.normal(size=(3000, 3))
    direction[:300, 1] = 0
    direction /= np.linalg.norm(direction, axis=1, keepdims=True)
    systems = np.stack(np.broadcast_arrays(a, b, -direction[:, None]), axis=-1)
    s, t, distance = np.linalg.solve(systems, (origin[:, None] - corner)[..., None])[..., 0].T
    expected = np.where((abs(s - 0.5) <= 0.5) & (abs(t - 0.5) <= 0.5) & (distance > 0), distance, np.inf).min(axis=0)
    hits = Grid(np.stack([corner, corner + a, corner + a + b, corner + b], axis=1)).cast(origin, direction)
    assert np.isfinite(expected).sum() > 100
    assert hits.distance == pytest.approx(expected)


def test_a_sunlit_dielectric_head_on():
    expected = GREY * (1 - F0) / np.pi + F0 / (4 * np.pi * 0.5**4)
    assert seen([(sheet(0), shade(roughness=0.5))], (0, 1, 0), rays=1, sun_lux=1) == pytest.approx([expected] * 3, 1e-3)


def test_the_roughest_metal_under_an_even_sky():
    metal = shade(rgba=(255, 255, 255, 255), roughness=1, metalness=1)
    assert seen([(sheet(0), metal)], (0, 1, 0), sky_nits=1) == pytest.approx([0.9 * (1 - np.log(2))] * 3, 0.015)


def test_a_square_lamp_lights_a_thin_sheet_by_its_form_factor():
    leaf = shade("thin", m=solid((255, 0, 0, 0)))
    x = 1 / np.sqrt(2)  # for a lamp as far away as it is half wide
    form_factor = 4 / np.pi * x * np.arctan(x)
    result = seen([(sheet(0), leaf), (sheet(-1, 1), lamp())], (0, 1, 0))
    assert result == pytest.approx([GREY * (1 - F0) * form_factor] * 3, 0.01)


def test_a_clear_pane_passes_what_two_interfaces_do():
    pane = shade("glass", (255, 255, 255, 100))
    faces = [(sheet(2), pane), (sheet(1, up=False), pane), (sheet(0), lamp())]
    assert seen(faces, (0, 3, 0)) == pytest.approx([(1 - F0) / (1 + F0)] * 3, 0.005)


def test_a_body_refracts_and_absorbs_by_distance():
    body = shade("glass", (255, 255, 255, 100), glass=Glass(solid=True, absorption=(0.5, 0.25, 0.1), distance=1))
    brewster, inside = np.arctan(1.5), np.arctan(1 / 1.5)
    reflected = np.sin(brewster - inside) ** 2 / 2
    landing = 2 * np.tan(brewster) + np.tan(inside)
    faces = [(sheet(2), body), (sheet(1, up=False), body), (sheet(0, 0.01) + np.array([landing - 2, 0, 0]), lamp())]
    expected = (1 - reflected) ** 2 * np.array([0.5, 0.25, 0.1]) ** (1 / np.cos(inside))
    assert seen(faces, (-2, 3, 0), (np.sin(brewster), -np.cos(brewster), 0)) == pytest.approx(expected, 0.01)


def test_a_scattering_body_takes_its_share():
    ice = shade("glass", (128, 128, 128, 153), m=solid((0, 0, 0, 200)))
    result = seen([(sheet(0), ice)], (0, 1, 0), sun_lux=np.pi, to_sun=(0.6, 0.8, 0))
    assert result == pytest.approx([(1 - F0) * 0.6 * GREY * 0.8] * 3, 0.015)
