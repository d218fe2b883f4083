"""Layouts, from flat pictures that stand in for shots."""

import base64
import io
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import ExifTags, Image

from vsrtx_blender.problems import VsrtxError
from vsrtx_blender.shots.difference import Difference
from vsrtx_blender.shots.job import Job, Side, Subject, look_sides
from vsrtx_blender.shots.page import write_page
from vsrtx_blender.shots.screenshots import from_game_camera, read_screenshot, shaped_like
from vsrtx_blender.shots.sheets import draw_sheet
from vsrtx_blender.shots.shot_files import Row, Shot
from vsrtx_blender.shots.style import fitted, length, write
from vsrtx_blender.stage.options import Options


def colour_of(subject, side):
    return 255, 3 * subject, 60 * side


def shot(folder, subjects, sides, size=(40, 30), name="m:block{}", **fields):
    rows = []
    for subject in range(subjects):
        paths = [folder / f"{subject}-{side}.png" for side in range(sides)]
        for side, path in enumerate(paths):
            Image.new("RGB", size, colour_of(subject, side)).save(path)
        rows.append(Row(name.format(subject), tuple(Shot((path,), 1000.0) for path in paths)))
    fields = {"sides": tuple(Side(name.format(side)) for side in range(sides)), "output": "x.png"} | fields
    return Job(subjects=tuple(Subject(row.name) for row in rows), options=Options(size=size), **fields), rows


def area(picture, colour):
    return int((np.asarray(picture) == colour).all(axis=-1).sum())


@pytest.mark.parametrize("seed", range(12))
def test_a_sheet_holds_every_shot_whole(tmp_path, seed):
    subjects, sides, width, height = np.random.default_rng(seed).integers((1, 1, 4, 4), (14, 5, 90, 90)).tolist()
    sheet = draw_sheet(*shot(tmp_path, subjects, sides, (width, height)))
    assert {area(sheet, colour_of(*place)) for place in np.ndindex(subjects, sides)} == {width * height}


@pytest.mark.parametrize(("subjects", "sides"), [(1, 3), (8, 3), (60, 1)])
def test_sheets_are_landscape(tmp_path, subjects, sides):
    width, height = draw_sheet(*shot(tmp_path, subjects, sides, (128, 128))).size
    assert 1.2 < width / height < 2.6


@pytest.mark.parametrize("layout", ["sheet", "wipe", "difference"])
@pytest.mark.parametrize("size", [(4, 4), (300, 4), (4, 300)])
def test_any_shape_name_or_failure_can_be_laid_out(tmp_path, layout, size):
    job, rows = shot(tmp_path, 2, 2, size, name="m:\n\udcffжא{}" + "x" * 5000, layout=layout)
    rows[1] = Row("", (Shot(failure="word" * 999), Shot(failure="no")))
    assert area(draw_sheet(job, rows), colour_of(0, 1)) or layout == "wipe"


def test_a_wipe_gives_each_side_its_half(tmp_path):
    pixels = np.asarray(draw_sheet(*shot(tmp_path, 1, 2, (400, 300), layout="wipe")))
    left, right = (np.nonzero((pixels == colour_of(0, side)).all(axis=-1))[1] for side in range(2))
    assert left.mean() < right.mean()
    assert [len(left), len(right)] == pytest.approx([400 * 300 / 2] * 2, rel=0.06)  # less the seam and the labels


def test_east_asian_letters_are_not_all_one_box():
    letters, drawn = "砖块レン벽돌", set()
    for letter in letters:
        write(picture := Image.new("RGB", (20, 20)), (2, 16), letter, 14, 20)
        drawn.add(picture.tobytes())
    assert len(drawn) == len(letters)


def test_a_long_name_keeps_both_its_ends():
    shown = fitted("mymod:machineryblock-of-many-words-steel", 14, 150)
    assert (shown[:3], shown[-6:]) == ("mym", "-steel")
    assert length(shown, 14) <= 150


@pytest.mark.parametrize(
    ("colour", "lab"),
    [((255, 255, 255), (100, 0, 0)), ((255, 0, 0), (53.24, 80.09, 67.20)), ((0, 0, 255), (32.30, 79.19, -107.86))],
)
def test_the_difference_is_the_distance_in_cielab(colour, lab):
    black = Image.new("RGB", (4, 4))
    partly = black.copy()
    partly.paste(colour, (0, 0, 4, 1))
    difference = Difference.between(black, partly)
    assert difference.mean == pytest.approx(np.linalg.norm(lab) / 4, abs=0.02)
    assert difference.noticeable_share == 0.25
    assert np.asarray(difference.heat_map()).any(axis=-1).tolist() == [[True] * 4] + [[False] * 4] * 3


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)


def test_a_page_holds_its_pictures_and_keeps_names_as_text(tmp_path):
    name = 'm:"></select></title><b>é & {}'
    job, rows = shot(tmp_path, 2, 2, name=name, title=name, layout="difference", output=str(tmp_path / "x.html"))
    write_page(job, rows)
    page = Page((tmp_path / "x.html").read_text(encoding="utf-8"))
    assert "b" not in dict(page.tags)
    assert {name, name.format(1)} <= set(page.texts)
    links = [value for _, found in page.tags for key, value in found.items() if key in ("src", "href")]
    pictures = [Image.open(io.BytesIO(base64.b64decode(link.removeprefix("data:image/png;base64,")))) for link in links]
    assert len(pictures) == 6
    assert [picture.getpixel((0, 0)) for picture in pictures[3:5]] == [colour_of(1, 0), colour_of(1, 1)]


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"output": "x.exr"}, "unknown-output"),
        ({"output": "x.html", "labelled": False}, "unknown-output"),
        ({"subjects": ()}, "no-subject"),
        ({"subjects": (Subject("a"),) * 5001, "options": Options(size="4x4")}, "too-large"),
        ({"options": Options(size="16000x16000")}, "too-large"),
        ({"output": "x.mp4", "options": Options(size="5000x5000")}, "too-large"),
        ({"layout": "wipe", "sides": (Side(""),)}, "one-side"),
        ({"sides": (Side("", screenshot="x.png"), Side(""))}, "unwritable"),
    ],
)
def test_an_impossible_job_is_refused(fields, code):
    usual = {"subjects": (Subject("a"),), "sides": look_sides(["vanilla", "authored"]), "output": "x.png"}
    with pytest.raises(VsrtxError) as caught:
        Job(**usual | fields).check()
    assert caught.value.code == code


def test_a_screenshot_loses_its_alpha_and_gives_its_shape(tmp_path):
    Image.new("RGBA", (160, 90), (10, 20, 30, 0)).save(path := str(tmp_path / "game.png"))
    assert read_screenshot(path).getpixel((0, 0)) == (10, 20, 30)
    assert [shaped_like(Options(), path, width).size for width in (None, 32)] == [(160, 90), (32, 18)]


def test_a_screenshot_is_turned_as_a_viewer_would_show_it(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6  # a quarter turn
    Image.new("RGB", (90, 160)).save(path := str(tmp_path / "game.jpg"), exif=exif)
    assert read_screenshot(path).size == (160, 90)


@pytest.mark.parametrize(("size", "width"), [((1, 1), None), ((20_000, 10), None), ((4, 400), 960)])
def test_a_screenshot_that_no_render_could_match_is_named(tmp_path, size, width):
    Image.new("RGB", size).save(path := str(tmp_path / "game.png"))
    with pytest.raises(VsrtxError, match=r"game\.png"):
        shaped_like(Options(), path, width)


def test_a_sixteen_bit_grey_screenshot_is_not_clipped(tmp_path):
    Image.fromarray(np.full((4, 4), 0x4000, np.uint16)).save(path := str(tmp_path / "game.png"))
    assert read_screenshot(path).getpixel((0, 0)) == (0x40,) * 3


@pytest.mark.parametrize("content", [None, b"", b"text", b"\x89PNG\r\n\x1a\n\0\0"])
def test_an_unreadable_screenshot_is_named(tmp_path, content):
    if content is not None:
        (tmp_path / "game.png").write_bytes(content)
    with pytest.raises(VsrtxError, match=r"game\.png"):
        read_screenshot(str(tmp_path / "game.png"))


def test_the_games_camera_comes_into_blenders_axes():
    """South of the block, at eye height, looking north and down."""
    options = from_game_camera(Options(), 0.5, 1.7, 3, 0, -45)
    assert options.camera_position == pytest.approx((0.5, -3, 1.7))
    way = np.subtract(options.camera_target, options.camera_position)
    assert way / np.linalg.norm(way) == pytest.approx((0, 0.5**0.5, -(0.5**0.5)))
