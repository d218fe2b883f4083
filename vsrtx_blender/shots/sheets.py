"""Lays shots out as one labelled picture. Every shot is placed pixel for pixel, never scaled."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PIL import Image, ImageDraw

from ..stage.exposure import lux_text
from .difference import HOTTEST, Difference, heat_scale
from .job import Job, Side
from .shot_files import Row, conditions_of, shared_domain, title_of
from .style import ACCENT, FAINT, INK, PAPER, badge, failure_tile, length, write

_PLEASING_SHAPE = 1.7  # width over height
_LEADING = 1.25
_WIPE_LEAN = 0.16  # of the height


@dataclass(frozen=True)
class _Panel:
    """One tile for each subject."""

    label: str
    note: str
    draw: Callable[[Row], Image.Image]
    colour: str = INK


def draw_sheet(job: Job, rows: Sequence[Row], index: int = 0) -> Image.Image:
    """`index` picks the frame of a video."""
    panels = _panels(job, rows, index)
    sheet = _Sheet(job, rows, panels)
    return sheet.subjects_across() if len(rows) > len(panels) else sheet.subjects_down()


def _panels(job: Job, rows: Sequence[Row], index: int) -> list[_Panel]:
    size = job.options.size
    if job.layout == "wipe":
        return [_Panel("", "", partial(_wipe, job, index))]

    def shot(place: int, row: Row) -> Image.Image:
        return row.shots[place].picture(size, index)

    def heat(place: int, row: Row) -> Image.Image:
        if row.shots[0].failure or row.shots[place].failure:
            return failure_tile(size, "There is nothing to compare.")
        return _heat_tile(Difference.between(shot(0, row), shot(place, row)))

    def note(place: int, side: Side) -> str:
        shot = rows[0].shots[place]
        if len(rows) > 1 or not shot.frames:
            return side.note
        if side.stage:
            return f"Exposed for {lux_text(shot.lux)}"
        is_repeat = place > 0 and shot.picture(size) == rows[0].shots[place - 1].picture(size)
        return f"No different from {job.sides[place - 1].label}" if is_repeat else side.note

    panels = [
        _Panel(side.label, note(place, side), partial(shot, place), ACCENT if side.look == "authored" else INK)
        for place, side in enumerate(job.sides)
    ]
    if job.layout == "difference":
        pairs = [(place, f"{side.label} against {job.sides[0].label}") for place, side in enumerate(job.sides)]
        panels += [_Panel("Difference", pair, partial(heat, place)) for place, pair in pairs[1:]]
    return panels


def _badge_size(width: int) -> int:
    return min(max(width // 36, 12 if width > 100 else 9), 30)


def _wipe(job: Job, index: int, row: Row) -> Image.Image:
    size = width, height = job.options.size
    count, lean, lettering = len(row.shots), height * _WIPE_LEAN / 2, _badge_size(width)
    picture = row.shots[0].picture(size, index)
    for place, shot in enumerate(row.shots[1:], start=1):
        edge = [(width * place / count + lean, 0), (width * place / count - lean, height)]
        mask = Image.new("1", size)
        ImageDraw.Draw(mask).polygon([*edge, (width + lean, height), (width + lean, 0)], 1)
        picture.paste(shot.picture(size, index), mask=mask)
        seam = Image.new("L", (width * 3, height * 3))
        ImageDraw.Draw(seam).line([(x * 3, y * 3) for x, y in edge], 255, max(lettering // 3, 3))
        picture.paste(INK, mask=seam.reduce(3))
    for place, side in enumerate(job.sides):
        badge(picture, width * (place + 0.5) / count, height - lettering * 2.6, side.label, lettering, width / count)
    return picture


def _heat_tile(difference: Difference) -> Image.Image:
    tile = difference.heat_map()
    lettering = _badge_size(tile.width)
    roomy = length(difference.summary, lettering, True) + lettering * 1.6 < tile.width
    text = difference.summary if roomy else f"ΔE {difference.mean:.1f}"
    badge(tile, tile.width / 2, tile.height - lettering * 2.6, text, lettering, tile.width)
    return tile


class _Sheet:
    """Lengths are in `em`, the size of a label, which follows the size of the tiles."""

    def __init__(self, job: Job, rows: Sequence[Row], panels: list[_Panel]) -> None:
        self.job, self.rows, self.panels = job, rows, panels
        self.width, self.height = job.options.size
        self.em = em = round(min(max(min(self.width**0.5, self.width * max(len(rows), len(panels)) / 34), 11), 44))
        self.small, self.gap, self.margin = max(round(em * 0.76), 10), max(em // 4, 3), round(em * 1.4)
        self.top = self.margin + round(em * 2.3)
        self.prefix = f"{shared_domain(job)}:"
        self.longest_name = length(max((row.name for row in rows), key=len).removeprefix(self.prefix), em)

    def subjects_down(self) -> Image.Image:
        """A column for each panel, under its heading."""
        em, named = self.em, len(self.rows) > 1
        heading = round(em * 1.8) if self.panels[0].label else 0
        pitch = self.height + (em * 2 if named else 0)
        picture = self._paper(self._span(len(self.panels)), heading + pitch * len(self.rows))
        for column, panel in enumerate(self.panels):
            x, baseline = self.margin + column * (self.width + self.gap), self.top + em * 1.15
            used = write(picture, (x, baseline), panel.label, em, self.width, panel.colour, bold=True) + em * 0.6
            if length(panel.note, self.small) <= self.width - used:
                write(picture, (x + used, baseline), panel.note, self.small, self.width, FAINT)
            for number, row in enumerate(self.rows):
                picture.paste(panel.draw(row), (x, self.top + heading + number * pitch))
        for number, row in enumerate(self.rows if named else ()):
            y = self.top + heading + number * pitch + self.height
            self._name(picture, row, self.margin, y, self._span(len(self.panels)))
        return picture

    def subjects_across(self) -> Image.Image:
        """A line for each panel, wrapped into as many bands as make a pleasing shape."""
        em, lines = self.em, len(self.panels)
        gutter = round(em * 2.0) if lines > 1 else 0
        tiles_high = lines * (self.height + self.gap) - self.gap
        wraps = self.longest_name * self.small / em > self.width
        pitch = tiles_high + round(em * 2.2 + wraps * self.small * _LEADING)
        across = _columns(len(self.rows), self.width + self.gap, pitch)
        picture = self._paper(gutter + self._span(across), pitch * math.ceil(len(self.rows) / across) - em // 2)
        for number, row in enumerate(self.rows):
            band, column = divmod(number, across)
            x, top = self.margin + gutter + column * (self.width + self.gap), self.top + band * pitch
            for line, panel in enumerate(self.panels):
                y = top + line * (self.height + self.gap)
                picture.paste(panel.draw(row), (x, y))
                if gutter and not column:
                    picture.paste(self._upright_label(panel, gutter), (self.margin, y))
            self._name(picture, row, x, top + tiles_high, self.width, wraps)
        return picture

    def _span(self, columns: int) -> int:
        return columns * (self.width + self.gap) - self.gap

    def _upright_label(self, panel: _Panel, gutter: int) -> Image.Image:
        strip = Image.new("RGB", (self.height, gutter), PAPER)
        place = self.height / 2, self.em * 1.1
        write(strip, place, panel.label, round(self.em * 1.15), self.height, panel.colour, bold=True, align="centre")
        return strip.transpose(Image.Transpose.ROTATE_90)

    def _name(self, picture: Image.Image, row: Row, x: int, y: int, width: int, wraps: bool = False) -> None:
        name = row.name.removeprefix(self.prefix)
        size = self.em if self.longest_name <= width else self.small
        for number, line in enumerate(_halves(name) if wraps and length(name, size) > width else [name]):
            place = x + width / 2, y + self.em * 1.3 + number * size * _LEADING
            write(picture, place, line, size, width, align="centre")

    def _paper(self, width: int, height: int) -> Image.Image:
        """With the title above, and room for `width` by `height` under it."""
        em, margin, has_scale = self.em, self.margin, self.job.layout == "difference"
        foot = round(em * 1.5)
        picture = Image.new("RGB", (width + 2 * margin, self.top + height + foot + margin), PAPER)
        write(picture, (margin, margin + em * 1.2), title_of(self.job), round(em * 1.5), width, bold=True)
        baseline, right = self.top + height + foot + em * 0.2, margin + width
        if has_scale:
            right -= round(write(picture, (right, baseline), f"{HOTTEST:g}", self.small, width, FAINT, align="right"))
            right -= (bar := min(em * 7, width // 4 + 2)) + self.gap
            picture.paste(heat_scale(bar, em // 2), (right, round(baseline) - em // 2))
            right -= self.gap
            right -= round(write(picture, (right, baseline), "ΔE 0", self.small, width, FAINT, align="right")) + em
        else:
            right -= round(write(picture, (right, baseline), "VSRTX", self.small, width, FAINT, align="right")) + em
        write(picture, (margin, baseline), conditions_of(self.job), self.small, right - margin, FAINT)
        return picture


def _halves(name: str) -> list[str]:
    """Cut after the separator that is nearest the middle."""
    cuts = [found.end() for found in re.finditer("[-:/ ]", name)] or [len(name) // 2]
    cut = min(cuts, key=lambda place: abs(place - len(name) / 2))
    return [name[:cut], name[cut:]]


def _columns(count: int, width: int, height: int) -> int:
    def awkwardness(across: int) -> float:
        down = math.ceil(count / across)
        return abs(math.log(across * width / (down * height) / _PLEASING_SHAPE)) + 2 * (1 - count / (across * down))

    return min(range(1, count + 1), key=awkwardness)
