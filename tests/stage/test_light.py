"""Lux and nits, measured on renders against photometry."""

import math

import numpy as np
import pytest

from tests.mods import solid
from tests.stage.props import FROM_ABOVE, card, cube, lux_on_card, middle, nits, render_nits, staged, thing
from vsrtx_blender import api
from vsrtx_blender.contract import blackbody
from vsrtx_blender.contract.surfaces import WATER_ABSORPTION as ABSORPTION
from vsrtx_blender.stage.environment.atmosphere import sun_or_moon
from vsrtx_blender.stage.environment.water import SCATTERING
from vsrtx_blender.stage.exposure import adapted, lux_text
from vsrtx_blender.stage.options import Options
from vsrtx_blender.stage.scenery_nodes import working
from vsrtx_blender.stage.solids import ball, box, sheet

DARK = {"stage": "studio", "studio_lux": 0.01}


@pytest.mark.parametrize(
    ("options", "low", "high"),
    [  # The usual ranges of published tables of daylight.
        ({"hour": 12, "weather": 0}, 70_000, 120_000),
        ({"hour": 12, "weather": 1}, 10_000, 35_000),
        ({"hour": 18, "weather": 0}, 300, 1_500),
        ({"hour": 0, "weather": 0}, 0.1, 0.35),
    ],
)
def test_daylight_is_in_lux(blender, options, low, high):
    assert low < lux_on_card(staged(card(), stage="noon", lux=1, **FROM_ABOVE, **options)) < high


def test_the_sun_crosses_from_east_to_west_and_reddens(blender):
    morning, noon, evening = map(sun_or_moon, (6.5, 12, 17.5))
    assert (noon.bearing, noon.elevation) == pytest.approx((180, 90 - 35))
    assert 90 < morning.bearing < 100 and 260 < evening.bearing < 270
    assert evening.lux[0] / evening.lux[2] > 2 * noon.lux[0] / noon.lux[2]


def test_the_sky_is_brightest_towards_the_sun(blender):
    looks = {
        "stage": "sunset",
        "sun_azimuth": 90,
        "weather": 0,
        "ground": False,
        "lux": 1,
        "camera_position": (0, 0, 9),
    }
    east, north = (nits(staged(card(), camera_target=to, **looks)).mean() for to in ((9, 1, 13), (1, 9, 13)))
    assert east > 1.5 * north


def test_clouds_shade_the_ground_but_spare_the_subject(blender):
    stage = staged(
        card(), stage="noon", weather=0.5, lux=1, samples=128, **FROM_ABOVE | {"camera_position": (0, 0, 30), "fov": 60}
    )
    stage.scene.collection.objects.link(land := card(half_width=100))
    land.location.z = -0.01
    ground = nits(stage)
    assert ground.min() < 0.5 * ground.max()
    stage.update(stage.options.changed(fov=2))
    assert nits(stage).mean() > 0.9 * ground.max()


def test_a_torch_gives_its_lumens_at_1900_kelvin_and_flickers(blender):
    stage = staged(card(), held_light="torch", held_position=(0, 0, 2), held_lumens=1000, **DARK, **FROM_ABOVE)
    colour = render_nits(stage).mean(axis=(0, 1))
    assert colour * math.pi == pytest.approx(np.array(blackbody.colour(1900)) * 1000 / (4 * math.pi * 4), rel=0.02)
    swings = [lux_on_card(stage, frame) for frame in range(1, 9)]
    assert 1.1 < max(swings) / min(swings) < 1.45


def test_a_beam_is_steady_and_holds_its_lumens(blender):
    wide = FROM_ABOVE | {"camera_position": (0, 0, 4), "fov": 90 / 2, "size": (32, 32)}
    stage = staged(card(half_width=2), held_light="beam", held_position=(0, 0, 2), **DARK, **wide)
    area = (8 * math.tan(math.radians(22.5))) ** 2
    assert lux_on_card(stage) * area == pytest.approx(100, rel=0.03)
    assert lux_on_card(stage, 5) == pytest.approx(lux_on_card(stage))


def test_a_sweep_crosses_from_left_to_right(blender):
    stage = staged(cube(), motion="sweep", seconds=2, azimuth=315, **DARK)
    left, right = (nits(stage, frame)[5:8, 5:11].mean(axis=0) for frame in (1, 25))
    assert left[0] > 5 * left[-1] and right[-1] > 5 * right[0]


def test_the_meter_reads_the_light_and_not_the_subject(blender):
    assert staged(cube(0.02)).lux == staged(cube(0.9)).lux == pytest.approx(1000, rel=0.15)
    assert staged(cube(), studio_lux=50).lux == pytest.approx(staged(cube()).lux / 20, rel=1e-3)


def test_the_meter_counts_the_subjects_own_flux(blender):
    lamp = thing(ball(12), lambda shader: shader.emission(1.0, 100))
    sphere = (1.4 * math.sqrt(3)) ** 2  # the meter's, in the lamp's own areas
    assert staged(lamp, **DARK).lux == pytest.approx(100 * math.pi / sphere, rel=0.05)


def test_inside_a_build_the_meter_is_held_at_the_camera(blender):
    room = thing(box(np.full(3, -2), np.full(3, 2)), lambda shader: shader.emission(1.0, 10))
    stage = staged(room, stage="noon", ground=False, camera_position=(1, 0, 0))
    assert stage.lux == pytest.approx(10 * math.pi, rel=0.05)


def test_exposure_follows_a_change_of_light_with_a_lag():
    readings = [1.0] * 100 + [256.0] * 100
    options = Options(seconds=20, fps=10, adaptation=1)
    stops = np.log2(adapted(readings, options))
    assert stops[[99, 109, 199]] == pytest.approx([0, 8 * (1 - math.exp(-1)), 8], abs=0.01)
    assert adapted(readings, options.changed(adaptation=0)) == pytest.approx(readings)


def test_water_tints_by_depth(blender):
    lamp = thing(sheet(0.1, 0), lambda shader: shader.emission(1.0, 1000))  # too small to light the water
    view = FROM_ABOVE | {"camera_position": (0, 0, 3), "samples": 256}
    seen = render_nits(staged(lamp, water=True, water_level=5, **DARK, **view)).mean(axis=(0, 1))
    assert seen == pytest.approx(1000 * np.exp(-3 * np.add(working(ABSORPTION), working(SCATTERING))), rel=0.03)


def test_water_refracts_at_1_33(blender):
    """A ray at 45 degrees goes on at 32.1, and so meets a bed 1 m down 0.627 m along."""
    ruler = thing(sheet(2, 0), lambda shader: shader.emission(shader.combine(shader.place().split()[0], 1, 0), 1000))
    view = FROM_ABOVE | {"camera_position": (-1, 0, 2), "camera_target": (0, 0, 1)}
    stage = staged(ruler, water=True, water_level=1, waves=0, murk=0, **DARK, **view)
    along, whole, _ = render_nits(stage).mean(axis=(0, 1))
    assert along / whole == pytest.approx(math.tan(math.asin(math.sin(math.pi / 4) / 1.33)), abs=0.005)


def test_caustics_move_and_add_no_light(blender):
    view = FROM_ABOVE | {"camera_position": (0, 0, 4), "fov": 100, "size": (48, 48), "lux": 1}
    stage = staged(card(half_width=6), stage="underwater", water_level=4.5, murk=0, **view)
    first, later = nits(stage, 1), nits(stage, 12)
    stage.update(stage.options.changed(waves=0))
    assert first.mean() == pytest.approx(nits(stage).mean(), rel=0.05)
    assert first.max() > 1.4 * first.mean()
    assert np.abs(first - later).mean() > 0.08 * first.mean()


def test_fog_is_thickest_near_the_ground(blender):
    wall = thing(sheet(0.5, 0), lambda shader: shader.diffuse(0.0))

    def veil(height):
        ends = {"camera_position": (8, 0, height), "camera_target": (0, 0, height), "fov": 2}
        return middle(nits(staged(wall, fog=0.4, ground=False, lux=1, samples=32, **ends))).mean()

    assert veil(0.3) > 1.5 * veil(7.5)


def test_a_reading_is_written_plainly_from_starlight_to_noon():
    assert list(map(lux_text, (0.001, 0.25, 81_234.4))) == ["0.001 lux", "0.25 lux", "81,234 lux"]


def test_a_sweep_always_has_a_light_to_move():
    assert Options(motion="sweep", held_light="none").chosen("held_light") == "torch"
    assert Options(motion="sweep", held_light="beam").chosen("held_light") == "beam"


def test_the_moonlit_sky_is_dark(blender):
    stage = staged(cube(), stage="night", camera_position=(0, -3, 0.5), camera_target=(0, -4, 1))
    assert np.median(nits(stage)) * 2**stage.scene.view_settings.exposure < 0.03


@pytest.mark.parametrize("elevation", [24, 2])
def test_frosting_does_not_brighten_glass_in_the_studio(blender, mod, elevation):
    seen = []
    for roughness in (25, 26):
        texture = mod.texture(f"g{roughness}", solid((255, 255, 255, 60)), None, solid((roughness, 0, 0, 255)))
        block = api.load(mod.open(), mod.cube(f"g{roughness}", texture, renderpass="Transparent")).objects
        seen.append(nits(staged(*block, samples=64, lux=1000, elevation=elevation))[4:8, 6:10].mean())
    assert seen[1] == pytest.approx(seen[0], rel=0.25)


def test_rain_rings_still_water_and_moves(blender):
    view = {"camera_position": (3, 3, 1), "camera_target": (5, 5, 0), "fov": 20, "size": (24, 24), "lux": 1e4}
    still, rainy = (staged(cube(), stage="noon", water=True, waves=0, weather=0, rain=rain, **view) for rain in (0, 1))
    assert np.allclose(nits(still, 1), nits(still, 9), rtol=0.01)
    assert np.mean(abs(nits(rainy, 1) / nits(rainy, 9) - 1) > 0.05) > 0.1
