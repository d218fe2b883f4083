"""One HTML file with a slider for each subject. It holds its own pictures and fetches nothing."""

import base64
import io
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from PIL import Image

from ..files import replacing
from .difference import Difference
from .job import Job
from .shot_files import Row, conditions_of, title_of
from .style import ACCENT, FAINT, INK, PAPER

_STYLE = """
* { box-sizing: border-box }
body { margin: 0; padding: 2rem 1.25rem; background: var(--paper); color: var(--ink);
  font: 16px/1.4 Inter, system-ui, sans-serif; color-scheme: dark }
header { text-align: center; margin-bottom: 1.5rem }
h1 { margin: 0; font-size: 1.6rem; overflow-wrap: anywhere }
p { margin: .4rem 0 0; color: var(--faint); font-size: .875rem }
main { display: flex; flex-wrap: wrap; gap: 2rem 1rem; justify-content: center }
figure { margin: 0; width: var(--width); max-width: 100% }
figcaption { margin-top: .4rem; text-align: center; overflow-wrap: anywhere }
.choices { display: flex; justify-content: space-between; gap: 1rem; margin-bottom: .5rem }
select { min-width: 0; padding: .3rem .5rem; border: 1px solid #3a3c44; border-radius: 6px; font: inherit;
  background: #22242a; color: inherit }
.view { position: relative; display: grid; overflow: hidden; border-radius: 6px; --split: 50% }
.view img { grid-area: 1 / 1; width: 100%; visibility: hidden }
.view .left, .view .right { visibility: visible }
.view .left:not(.right) { z-index: 1; clip-path: inset(0 calc(100% - var(--split)) 0 0) }
.view input { position: absolute; inset: 0; z-index: 3; width: 100%; height: 100%; margin: 0; opacity: 0;
  cursor: ew-resize; touch-action: pan-y }
.seam { position: absolute; z-index: 2; top: 0; bottom: 0; left: calc(var(--split) - 1px); width: 2px;
  background: var(--ink) }
.seam::after { content: "‹ ›"; position: absolute; top: calc(50% - 18px); left: -17px; width: 36px; height: 36px;
  border-radius: 50%; background: inherit; color: var(--paper); font-weight: 700; line-height: 33px;
  text-align: center }
input:focus-visible + .seam { background: var(--accent) }
"""
_SCRIPT = """
for (const figure of document.querySelectorAll("figure:has(input)")) {
  const view = figure.querySelector(".view"), slider = figure.querySelector("input");
  const [left, right] = figure.querySelectorAll("select");
  const show = () => {
    view.style.setProperty("--split", slider.value + "%");
    view.querySelectorAll("img").forEach((picture, place) => {
      picture.classList.toggle("left", place === left.selectedIndex);
      picture.classList.toggle("right", place === right.selectedIndex);
    });
  };
  figure.addEventListener("input", show);
  show();
}
"""
_SLIDER = '<input type="range" step="0.5" value="50" aria-label="Split"><div class="seam"></div>'


def write_page(job: Job, rows: Sequence[Row]) -> None:
    with replacing(Path(job.output)) as draft, draft.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(_page(job, rows))


def _page(job: Job, rows: Sequence[Row]) -> Iterator[str]:
    title, width = escape(title_of(job)), max(job.options.size[0], 240 if len(job.sides) > 1 else 0)
    yield '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
    yield f'<meta name="viewport" content="width=device-width, initial-scale=1">\n<title>{title}</title>\n<style>\n'
    yield f":root {{ --paper: {PAPER}; --ink: {INK}; --faint: {FAINT}; --accent: {ACCENT}; --width: {width}px }}"
    yield f"{_STYLE}</style>\n<header><h1>{title}</h1><p>{escape(conditions_of(job))}</p></header>\n<main>\n"
    for row in rows:
        yield from _figure(job, row)
    yield f"</main>\n<script>{_SCRIPT}</script>\n</html>\n"


def _figure(job: Job, row: Row) -> Iterator[str]:
    shots = row.shots if any(shot.frames for shot in row.shots) else row.shots[-1:]  # a failure needs no slider
    labels = [side.label for side in job.sides[-len(shots) :]]
    pictures = [shot.picture(job.options.size) for shot in shots]
    last = len(labels) - 1
    notes = list(dict.fromkeys(shot.failure for shot in row.shots if shot.failure))
    for place in range(1, last + 1) if job.layout == "difference" and not notes else ():
        difference = Difference.between(pictures[0], pictures[place])
        notes.append(f"{labels[place]} against {labels[0]}: {difference.summary}")
        labels.append(f"Difference: {labels[place]}")
        pictures.append(difference.heat_map())
    yield "<figure>"
    if last:
        yield f'<div class="choices">{_menu("Left", labels, 0)}{_menu("Right", labels, last)}</div>'
    yield '<div class="view">'
    for place, (label, picture) in enumerate(zip(labels, pictures, strict=True)):
        shown = "right" if place == last else "" if place else "left"
        yield f'<img class="{shown}" alt="{escape(label)}" src="{_data_address(picture)}">'
    yield f"{_SLIDER if last else ''}</div><figcaption>{escape(row.name) if row.name != title_of(job) else ''}"
    yield from (f"<p>{escape(note)}</p>" for note in notes)
    yield "</figcaption></figure>\n"


def _menu(name: str, labels: list[str], chosen: int) -> str:
    items = (f"<option{' selected' * (place == chosen)}>{escape(label)}</option>" for place, label in enumerate(labels))
    return f'<select aria-label="{name}">{"".join(items)}</select>'


def _data_address(picture: Image.Image) -> str:
    picture.save(stream := io.BytesIO(), "PNG")
    return "data:image/png;base64," + base64.b64encode(stream.getvalue()).decode()
