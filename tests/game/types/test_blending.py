import json

import numpy as np
import pytest

from vsrtx_blender.game.formats.textures import BlendMode
from vsrtx_blender.game.shapes.model import ColourMap
from vsrtx_blender.game.types.blending import blend, faded
from vsrtx_blender.game.types.tints import Weather, light_colour, tint


@pytest.mark.parametrize("mode", BlendMode)
def test_blend_modes_match_the_vectors(vectors, mode):
    modes = json.loads((vectors / "blend-modes.json").read_text())["modes"]
    cases = next(entry["cases"] for entry in modes if entry["value"] == mode)
    base, overlay, result = (
        np.array([[case[key] for case in cases]], np.uint8) for key in ("base", "overlay", "result")
    )
    assert blend(base, overlay, mode).tolist() == result.tolist()


@pytest.mark.parametrize("mode", [mode for mode in BlendMode if mode != BlendMode.NORMAL])
def test_a_clear_overlay_changes_nothing(mode):
    base, overlay = np.random.default_rng(mode).integers(1, 256, (2, 16, 16, 4), np.uint8)
    overlay[..., 3] = 0
    assert np.array_equal(blend(base, overlay, mode), base)


def test_fading_truncates():
    assert faded(np.array([[[9, 9, 9, 201]]], np.uint8), 128).tolist() == [[[9, 9, 9, 100]]]


def test_light_colours():
    assert [light_colour(4, 4), light_colour(7, 3), light_colour(30, 0)] == [
        (255, 175, 126),
        (255, 222, 158),
        (255,) * 3,
    ]


def test_climate_picks_a_texel_and_the_season_mixes_in():
    rows, columns = np.indices((264, 264))
    climate = ColourMap("c", "t:c", padding=4), np.dstack([columns - 4, rows - 4, rows * 0, rows * 0]).astype(np.uint8)
    season = ColourMap("s", "t:s"), np.full((16, 128, 4), (0, 0, 255, 255), np.uint8)
    assert tint(Weather(12.5, 180 / 255, None), climate, season) * 255 == pytest.approx([138, 180, 0])
    weight = 0.5 - np.cos(138 / 42) / 2.3 - 8 / 200
    expected = np.array([138, 180, 0]) * (1 - weight) + np.array([0, 0, 255]) * weight
    assert tint(Weather(12.5, 180 / 255, 0.5), climate, season) * 255 == pytest.approx(expected)
