"""The colours and lettering of a sheet."""

import functools
import textwrap
from pathlib import Path

import bpy
from PIL import Image, ImageDraw, ImageFont

PAPER, INK, FAINT, ACCENT = "#141518", "#f1efe9", "#94969e", "#f2b65c"
_FAILED_PAPER, _FAILED_STRIPE, _FAILED_INK = "#2a1618", "#351a1d", "#ff8a80"


@functools.lru_cache(maxsize=32)
def font(size: int, bold: bool = False) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Blender's own Inter. A distribution may have taken it out, which leaves Pillow's."""
    try:
        inter = ImageFont.truetype(Path(bpy.utils.system_resource("DATAFILES", path="fonts"), "Inter.woff2"), size)
        axes = inter.get_variation_axes()
        weight = 600 if bold else 400
        inter.set_variation_by_axes([weight if axis["name"] == b"Weight" else axis["default"] or 0 for axis in axes])
    except OSError:
        return ImageFont.load_default(size)
    return inter


def fitted(text: str, size: int, width: float, bold: bool = False) -> str:
    """Loses its middle if it must, since variants differ at the end."""
    whole = shown = " ".join(text.encode(errors="replace").decode().split())
    kept = min(len(whole), 300)
    while kept > 0 and (len(shown) > 300 or font(size, bold).getlength(shown) > width):
        kept -= 1
        shown = f"{whole[: kept // 3]}…{whole[len(whole) - kept + kept // 3 :]}"
    return shown


def write(
    picture: Image.Image,
    place: tuple[float, float],
    text: str,
    size: int,
    width: float,
    colour: str = INK,
    *,
    bold: bool = False,
    anchor: str = "ls",
) -> float:
    """One line, on its baseline. Returns how wide it came out."""
    shown = fitted(text, size, width, bold)
    ImageDraw.Draw(picture).text(place, shown, colour, font(size, bold), anchor)
    return float(font(size, bold).getlength(shown))


def badge(picture: Image.Image, centre: float, top: float, text: str, size: int, width: float) -> None:
    """A label that reads on any picture."""
    half = font(size, True).getlength(fitted(text, size, width - size * 1.6, True)) / 2 + size * 0.6
    box = centre - half, top, centre + half, top + size * 1.8
    ImageDraw.Draw(picture, "RGBA").rounded_rectangle(box, size * 0.35, PAPER + "d0")
    write(picture, (centre, top + size * 1.26), text, size, width - size * 1.6, bold=True, anchor="ms")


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
    write(tile, (width / 2, top), "Failed", round(small * 1.4), width, _FAILED_INK, bold=True, anchor="ms")
    for number, line in enumerate(lines, start=1):
        write(tile, (width / 2, top + (number + 0.3) * small * 1.35), line, small, width - 6, anchor="ms")
    return tile
