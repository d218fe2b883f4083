import numpy as np
import pytest

from vsrtx_blender.contract import blackbody, colour, maps
from vsrtx_blender.contract.maps import TexelKind


def test_flat_is_exactly_flat_and_a_zero_vector_previews_flat():
    n = np.array([[(128, 128, 255, 128), (128, 128, 128, 128)]], np.uint8)
    assert maps.decode_normals(n).tolist() == [[[0, 0, 1], [0, 0, 1]]]


def test_steep_normals_keep_their_azimuth():
    decoded = maps.decode_normals(np.array([[(255, 1, 128, 0)]], np.uint8))[0, 0]
    assert decoded == pytest.approx([0.75**0.5 / 2**0.5, -(0.75**0.5) / 2**0.5, 0.5])


def test_encoded_normals_are_close_and_never_too_steep():
    normals = np.random.default_rng(1).normal(size=(200_000, 3))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    stored = maps.stored_normals(maps.encode_normals(normals))
    assert stored[:, 2].min() >= 0.5
    assert np.degrees(np.arccos((stored * maps.limit_tilt(normals)).sum(axis=1).clip(max=1))).max() < 0.7


def test_every_height_and_colour_byte_round_trips():
    pixels = np.random.default_rng(2).permuted(np.tile(np.arange(256, dtype=np.uint8), (4, 1)), axis=1).T[None]
    assert np.array_equal(maps.encode_height(maps.decode_height(pixels)), pixels[..., 3])
    assert np.array_equal(colour.to_stored(colour.to_working(pixels)), pixels[..., :3])
    assert maps.encode_height([-2, 0, 2]).tolist() == [0, 128, 255]


def test_alpha_selects_the_texel_kind():
    base = np.zeros((1, 6, 4), np.uint8)
    base[0, :, 3] = 5, 6, 127, 128, 254, 255
    absent, opaque, glass, scattering = TexelKind
    assert maps.texel_kinds(base, None, "opaque")[0].tolist() == [opaque] * 6
    assert maps.texel_kinds(base, None, "cutout")[0].tolist() == [absent] * 3 + [opaque] * 3
    assert maps.texel_kinds(base, None, "glass")[0].tolist() == [absent, *[glass] * 4, opaque]
    assert maps.texel_kinds(base, np.full_like(base, 254), "glass")[0].tolist() == [absent, *[scattering] * 4, opaque]


def test_primaries_match_bt2087():
    assert colour.to_working([255, 0, 0]) == pytest.approx([0.6274, 0.0691, 0.0164], abs=1e-4)
    assert colour.luminance(np.eye(3)) == pytest.approx([0.2627, 0.6780, 0.0593], abs=1e-4)


def test_blackbody_matches_illuminant_a_and_the_old_candela():
    xyz = colour.REC2020_TO_XYZ @ blackbody.colour(2856)
    assert xyz[:2] / xyz.sum() == pytest.approx([0.44757, 0.40745], abs=3e-4)
    assert colour.luminance(blackbody.radiance(2042)) == pytest.approx(600_000, rel=0.01)  # freezing platinum
