import os
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from PIL import Image

from tests.mods import solid
from tests.stage.props import FROM_ABOVE, card, cube, render_nits, staged, thing
from vsrtx_blender.contract.colour import linear_to_srgb, luminance, to_working
from vsrtx_blender.problems import VsrtxError
from vsrtx_blender.scene.loading import load
from vsrtx_blender.stage.output import render, render_picture
from vsrtx_blender.stage.solids import sheet

WHITE_AT_100_NITS = {"lux": 100 * np.pi, "dither": 0, **FROM_ABOVE}


def glowing(colour, half_width=0.5):
    return thing(sheet(half_width, 0), lambda shader: shader.emission(colour, 100))


def exr_channels(path):
    """Channel name -> values, of an uncompressed 32-bit EXR of any number of parts, one pixel row at a time."""
    data, at, parts = path.read_bytes(), 8, []
    multipart = data[5] & 0x10
    while data[at] and (multipart or not parts):
        header = {}
        while data[at]:
            name, _, _ = data[at:].split(b"\0", 2)
            at = data.index(b"\0", at + len(name) + 1) + 5
            (size,) = struct.unpack_from("<i", data, at - 4)
            header[name], at = data[at : at + size], at + size
        parts.append(header)
        at += 1
    at += bool(multipart)
    channels = {}
    for header in parts:
        rest, names = header[b"channels"], []
        while rest[0]:
            name, rest = rest.split(b"\0", 1)
            assert rest[0] == 2, "not 32-bit float"
            names, rest = [*names, name.decode()], rest[16:]
        rows = struct.unpack("<4i", header[b"dataWindow"])[3] + 1
        start = struct.unpack_from("<q", data, at)[0] + 4 * bool(multipart) + 4
        (size,) = struct.unpack_from("<i", data, start)
        channels |= zip(names, np.frombuffer(data, "<f4", size // 4, start + 4).reshape(len(names), -1), strict=True)
        at += 8 * rows
    return channels


def test_a_texel_edge_stays_crisp_through_the_denoiser(blender, mod):
    """Width is the texel's step over the step between the two pixels at its edge; 1 is perfect."""
    base = solid((150, 150, 150, 255), 8)
    base[:, ::2, :3] = 166  # 20% brighter
    mod.texture("block/stripes", base)
    objects = load(mod.open(), "test:textures/block/stripes").objects
    square_on = {
        "camera_position": (0.5, 10, 0.5),
        "camera_target": (0.5, 0, 0.5),
        "fov": np.degrees(2 * np.arctan(0.05)),
    }
    stage = staged(*objects, size=(64, 64), denoise=True, quality="draft", dither=0, **square_on)
    row = to_working(render_picture(stage)[16:48]).mean(axis=(0, 2))
    edges = np.arange(8, 64, 8)
    width = np.abs(row[edges + 3] - row[edges - 4]).mean() / np.abs(row[edges] - row[edges - 1]).mean()
    assert 0.9 < width <= 1.15


def test_without_a_denoiser_it_renders_and_says_so(blender, tmp_path, monkeypatch):
    monkeypatch.setattr(sys.modules["_cycles"], "with_openimagedenoise", False)
    problems = render(staged(cube(), denoise=True), tmp_path / "noisy.png")
    assert [problem.code for problem in problems] == ["no-denoiser"]
    assert Image.open(tmp_path / "noisy.png").size == (16, 12)


@pytest.mark.parametrize("painted", [(20, 22, 30), (128, 128, 128), (180, 60, 40), (30, 120, 200)])
def test_colours_come_out_as_painted(blender, painted):
    shown = render_picture(staged(glowing(to_working(painted).tolist()), **WHITE_AT_100_NITS))[6, 8, :3]
    assert shown.tolist() == pytest.approx(painted, abs=2)


def test_compensation_contrast_and_saturation(blender):
    stage = staged(glowing(0.09), tone_map="standard", **WHITE_AT_100_NITS)

    def shown(**changes):
        stage.update(stage.options.changed(**{"compensation": 0, "contrast": 1} | changes))
        return render_picture(stage)[6, 8, :3].astype(int)

    assert shown(compensation=2) == pytest.approx([linear_to_srgb(0.36) * 255] * 3, abs=1)
    assert shown(contrast=2) == pytest.approx([linear_to_srgb(0.045) * 255] * 3, abs=1)
    stage.reframe([glowing((0.4, 0.2, 0.1))])
    assert np.ptp(shown(saturation=0)) <= 1


def test_the_white_point_turns_that_light_white(blender):
    stage = staged(
        card(0.3),
        held_light="torch",
        held_position=(0, 0, 2),
        studio_lux=0.01,
        white_point=1900,
        dither=0,
        **FROM_ABOVE,
    )
    red, green, blue = render_picture(stage)[6, 8, :3].astype(int)
    assert abs(red - green) < 12 and abs(red - blue) < 25


def test_bloom_spreads_only_what_is_brighter_than_white(blender):
    def halo(brightness):
        view = WHITE_AT_100_NITS | {"fov": 60, "size": (64, 64), "studio_lux": 0.01}
        return render_picture(staged(glowing(brightness, 0.1), **view))[32, 41, 0]

    assert halo(0.9) == 0
    assert halo(30) > 40


def test_depth_of_field_and_motion_blur_soften(blender):
    subject = thing(sheet(1, 0), lambda shader: shader.emission(1.0, shader.place().split()[0] > 0.0))

    def grey_pixels(**options):
        picture = render_nits(staged(subject, lux=1, **FROM_ABOVE | {"fov": 10} | options))[..., 1]
        return np.count_nonzero((picture > 0.1) & (picture < 0.9))

    assert grey_pixels() == 0
    assert grey_pixels(f_stop=1, camera_target=(0, 0, 0.5)) > 24
    assert grey_pixels(motion="turntable", seconds=0.25, motion_blur=1) > 12


def test_an_exr_holds_nits_and_passes(blender, tmp_path):
    lamp = thing(sheet(0.5, 0), lambda shader: shader.diffuse(0.25) + shader.emission(1.0, 530_000))
    stage = staged(lamp, studio_lux=0.01, contrast=2, **FROM_ABOVE)
    stage.scene.render.image_settings.exr_codec = "NONE"
    render(stage, tmp_path / "out.exr")
    channels = {name.split(".", 1)[1]: row.mean() for name, row in exr_channels(tmp_path / "out.exr").items()}
    assert channels["Combined.G"] == pytest.approx(530_000, rel=1e-4)
    assert (channels["Normal.Z"], channels["Depth.Z"]) == pytest.approx((1, 1), abs=1e-3)
    stage.reframe([card(0.25)])
    render(stage, tmp_path / "out.exr")
    assert exr_channels(tmp_path / "out.exr")["ViewLayer.Denoising Albedo.G"] == pytest.approx(0.25)


def test_hdr_is_sixteen_bit_pq_and_tagged(blender, tmp_path):
    render(staged(glowing(4.0), hdr=True, tone_map="standard", bloom=0, **WHITE_AT_100_NITS), tmp_path / "pq.png")
    data = (tmp_path / "pq.png").read_bytes()
    assert data[24] == 16
    assert data[data.index(b"cICP") + 4 :][:2] == bytes([9, 16])  # BT.2020 primaries, ST 2084
    first_sample = zlib.decompressobj().decompress(data[data.index(b"IDAT") + 4 :])[1:3]
    power = (int.from_bytes(first_sample) / 65535) ** (1 / 78.84375)
    display_nits = 10_000 * ((power - 0.8359375) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578125)
    assert display_nits == pytest.approx(4 * 203, rel=0.02)  # BT.2408 puts white at 203


def test_a_blend_renders_the_same_with_no_addon_and_no_scripts(blender, tmp_path):
    stage = staged(cube(), stage="sunset", water=True, motion="sweep", held_lumens=5e5, seconds=1, ground=False)
    stage.scene["home"] = blender.context.scene  # as the sidebar leaves it
    for name in ("here.png", "stage.blend"):
        render(stage, tmp_path / name, frame=9)
    script = (
        "import bpy; bpy.ops.wm.open_mainfile(filepath='stage.blend', use_scripts=False);"
        "bpy.context.scene.render.filepath = '//there.png'; bpy.ops.render.render(write_still=True)"
    )
    script += "; assert len(bpy.data.scenes) == 1"
    opened = subprocess.run([sys.executable, "-I", "-c", script], cwd=tmp_path, check=True, capture_output=True)
    assert b"Library file" not in opened.stdout + opened.stderr
    here, there = (np.array(Image.open(tmp_path / name), int) for name in ("here.png", "there.png"))
    assert np.abs(here - there).max() <= 1
    assert np.abs(here - render_picture(stage, 1)[..., :3]).max() > 20


def test_a_failed_write_names_the_file_and_leaves_nothing(blender, tmp_path):
    stage = staged(cube(), lux=1000)
    (tmp_path / "taken").write_text("")
    for path, says in ((tmp_path / "taken" / "a.png", "cannot be written"), (tmp_path / "a.jpg", r"\.png, \.exr")):
        with pytest.raises(VsrtxError, match=says):
            render(stage, path)
    render(stage, str(tmp_path / "né #1 {x}.PNG"))
    assert sorted(each.name for each in tmp_path.iterdir()) == ["né #1 {x}.PNG", "taken"]


def test_black_point_gamma_and_hue(blender):
    def shown(colour, **changes):
        return render_picture(staged(glowing(colour), **WHITE_AT_100_NITS | changes))[6, 8, :3].astype(int)

    assert shown(0.28, black_point=0.1) == pytest.approx([linear_to_srgb(0.2) * 255] * 3, abs=1)
    assert shown(0.25, gamma=2) == pytest.approx([linear_to_srgb(0.5) * 255] * 3, abs=1)
    assert shown(0.3, hue=77) == pytest.approx([linear_to_srgb(0.3) * 255] * 3, abs=1)
    red = to_working((150, 100, 100))
    turned = shown(red.tolist(), hue=120)
    assert turned[1] > turned[0] + 30 and turned[0] == pytest.approx(turned[2], abs=1)
    assert luminance(to_working(turned)) == pytest.approx(luminance(red), rel=0.02)


def test_below_the_highlights_the_compositor_changes_nothing(blender):
    """So a viewport without it, or Material Preview, shows the same colours."""
    stage = staged(glowing(to_working((41, 38, 36)).tolist()), **WHITE_AT_100_NITS)
    stage.scene.render.use_compositing = False
    assert render_picture(stage)[6, 8, :3].tolist() == pytest.approx((41, 38, 36), abs=1)


def test_cats_eye_narrows_a_blurred_light_along_the_radius_and_darkens_no_corner(blender):
    spark = thing(sheet(0.08, 0) + np.array([1.15, 0, 0]), lambda shader: shader.emission(1.0, 1e6))
    view = {"camera_position": (0, 0, 2), "camera_target": (0, 0, 1.5), "fov": 42, "f_stop": 0.25, "size": (64, 32)}

    def spread(cats_eye):
        seen = render_nits(staged(spark, **view, ground=False, lux=1, samples=128, cats_eye=cats_eye))[..., 1]
        weights = np.where(seen > 100, seen, 0)
        return (np.cov(place.ravel(), aweights=weights.ravel()) ** 0.5 for place in np.indices(seen.shape))

    (high, wide), (taller, narrower) = spread(0), spread(1)
    assert wide / high == pytest.approx(1, abs=0.1) and narrower / taller < 0.85
    even = thing(sheet(9, 0), lambda shader: shader.emission(1.0, 100))
    seen = render_nits(staged(even, **view, ground=False, lux=1, samples=64, cats_eye=1))
    assert seen[:4, :4].mean() == pytest.approx(100, rel=0.03)


def test_an_aces_configuration_gives_the_same_picture(mod, tmp_path):
    target = mod.cube("tile", mod.texture("tile", solid((60, 140, 90, 255)), solid((150, 128, 250, 128))))
    pictures = []
    for name, variables in (("own", {}), ("aces", {"OCIO": "ocio://cg-config-v1.0.0_aces-v1.3_ocio-v2.1"})):
        flags = ["-a", mod.path, "-o", tmp_path / f"{name}.png", "--size", "16x16", "--samples", "2", "--no-denoise"]
        command = [sys.executable, "-m", "vsrtx_blender", "render", target, *flags]
        subprocess.run(command, env=os.environ | variables, check=True, capture_output=True)
        pictures.append(np.array(Image.open(tmp_path / f"{name}.png"), int))
    assert abs(pictures[0] - pictures[1]).max() <= 2
