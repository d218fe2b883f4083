"""The colours and lettering of a sheet."""

import functools
import textwrap
import unicodedata
from bisect import bisect_right
from pathlib import Path
from typing import Any, Literal

import bpy
from PIL import Image, ImageDraw, ImageFont

PAPER, INK, FAINT, ACCENT = "#141518", "#f1efe9", "#94969e", "#f2b65c"
_FAILED_PAPER, _FAILED_STRIPE, _FAILED_INK = "#2a1618", "#351a1d", "#ff8a80"
_OVERSAMPLING = 4  # Pillow sets each letter on a whole pixel, which spaces small text unevenly
_LONGEST_LABEL = 300  # characters


def _font_for(text: str, size: int, bold: bool) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return _font(
        size * _OVERSAMPLING, bold, any(unicodedata.east_asian_width(letter) in ("W", "F", "H") for letter in text)
    )


@functools.lru_cache(maxsize=32)
def _font(size: int, bold: bool, is_east_asian: bool) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Blender's own. A distribution may have taken them out, which leaves Pillow's."""
    utils: Any = bpy.utils
    folder = Path(utils.system_resource("DATAFILES", path="fonts"))
    try:
        if is_east_asian:
            return ImageFont.truetype(folder / "Noto Sans CJK Regular.woff2", size)
        inter = ImageFont.truetype(folder / "Inter.woff2", size)
        axes = inter.get_variation_axes()
        weight = 600 if bold else 400
        inter.set_variation_by_axes([weight if axis["name"] == b"Weight" else axis["default"] or 0 for axis in axes])
    except OSError:
        return ImageFont.load_default(size)
    return inter


def _one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def length(text: str, size: int, bold: bool = False) -> float:
    line = _one_line(text)[:_LONGEST_LABEL]
    return float(_font_for(line, size, bold).getlength(line)) / _OVERSAMPLING


def fitted(text: str, size: int, width: float, bold: bool = False) -> str:
    """Loses its middle if it must, since variants differ at the end."""
    whole = _one_line(text)
    if len(whole) <= _LONGEST_LABEL and length(whole, size, bold) <= width:
        return whole

    def shortened(kept: int) -> str:
        return f"{whole[: kept // 3]}…{whole[len(whole) - kept + kept // 3 :]}"

    counts = range(1, min(len(whole), _LONGEST_LABEL))
    return shortened(bisect_right(counts, width, key=lambda kept: length(shortened(kept), size, bold)))


def write(
    picture: Image.Image,
    place: tuple[float, float],
    text: str,
    size: int,
    width: float,
    colour: str = INK,
    *,
    bold: bool = False,
    align: Literal["left", "centre", "right"] = "left",
) -> float:
    """One line, on its baseline. Returns how wide it came out."""
    shown = fitted(text, size, width, bold)
    used = length(shown, size, bold)
    mask = Image.new("L", ((int(used) + size) * _OVERSAMPLING, 2 * size * _OVERSAMPLING))
    start = _OVERSAMPLING, (size + size // 2) * _OVERSAMPLING
    ImageDraw.Draw(mask).text(start, shown, 255, _font_for(shown, size, bold), "ls")
    left = place[0] - used * {"left": 0, "centre": 0.5, "right": 1}[align]
    picture.paste(colour, (round(left) - 1, round(place[1]) - size - size // 2), mask.reduce(_OVERSAMPLING))
    return used


def badge(picture: Image.Image, centre: float, top: float, text: str, size: int, width: float) -> None:
    """A label that reads on any picture."""
    half = length(fitted(text, size, width - size * 1.6, True), size, True) / 2 + size * 0.6
    box = centre - half, top, centre + half, top + size * 1.8
    ImageDraw.Draw(picture, "RGBA").rounded_rectangle(box, size * 0.35, PAPER + "d0")
    write(picture, (centre, top + size * 1.26), text, size, width - size * 1.6, bold=True, align="centre")


def failure_tile(size: tuple[int, int], reason: str) -> Image.Image:
    width, height = size
    tile = Image.new("RGB", size, _FAILED_PAPER)
    for start in range(-height, width, 24):
        ImageDraw.Draw(tile).line((start, height, start + height, 0), _FAILED_STRIPE, 8)
    small = min(max(width // 22, 10), 18)
    lines = textwrap.wrap(
        reason, max(int(width / small * 1.6), 1), max_lines=max(height // (small * 2), 1), placeholder="…"
    )
    top = (height - len(lines) * small * 1.35) / 2
    write(tile, (width / 2, top), "Failed", round(small * 1.4), width, _FAILED_INK, bold=True, align="centre")
    for number, line in enumerate(lines, start=1):
        write(tile, (width / 2, top + (number + 0.3) * small * 1.35), line, small, width - 6, align="centre")
    return tile
