"""Coverage as one HTML file of thumbnails, which needs no script and no other file."""

import base64
from collections.abc import Iterator
from html import escape
from pathlib import Path

from ...contract.library import Library
from ...files import replacing
from ...game.formats import png
from ...game.formats.png import Pixels
from ...game.mods.assets import Assets
from ...long_work import LongWork, Pausable, Progress
from . import STATUSES, Entry, tally

_THUMBNAIL = 64
_COLOURS = dict(zip(STATUSES, ("#5fc27e", "#e6b84f", "#8b93a1", "#f0736a"), strict=True))
_STYLE = """
body { margin: 24px; background: #1b1d21; color: #e6e8ec; font: 14px system-ui, sans-serif }
h1 { font-size: 22px; margin: 0 } p { color: #a9b0bc; margin: 6px 0 14px }
.bar { display: flex; height: 10px; margin-bottom: 14px; border-radius: 5px; overflow: hidden }
.bar i { background: var(--status) } label { margin-right: 18px; color: var(--status); cursor: pointer }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(232px, 1fr)); gap: 10px; margin-top: 18px }
figure { margin: 0; padding: 10px; background: #262930; border-radius: 6px; border-top: 3px solid var(--status);
  content-visibility: auto; contain-intrinsic-size: auto 130px }
figure div { display: flex; gap: 8px; margin-bottom: 8px }
img, figure div span { width: 64px; height: 64px; object-fit: contain; image-rendering: pixelated }
img { background: repeating-conic-gradient(#33373f 0 25%, #2c2f36 0 50%) 0 0 / 16px 16px }
figure div span { display: grid; place-items: center; color: #757d8b; outline: 1px dashed #434853 }
figcaption { overflow-wrap: anywhere } small { display: block; color: #a9b0bc } b { color: var(--status) }
"""


@Pausable
def write_report(assets: Assets, entries: list[Entry], path: Path) -> LongWork[None]:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", errors="replace") as file:
        library = Library(assets)
        file.writelines(_head(entries))
        for done, entry in enumerate(entries):
            yield Progress("Writing", done, len(entries))
            file.writelines(_figure(library, entry))
        file.write("</main></html>\n")


def _head(entries: list[Entry]) -> Iterator[str]:
    counts = tally(entries)
    yield f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Material coverage</title><style>{_STYLE}'
    for status, colour in _COLOURS.items():
        yield f".{status} {{ --status: {colour} }} #{status}:not(:checked) ~ main .{status} {{ display: none }}\n"
    yield f"</style><h1>Material coverage</h1><p>{counts['authored']} of {len(entries)} textures are authored. "
    yield 'Those that most blocks draw come first, each with its base colour, _n and _m.</p><div class="bar">'
    yield "".join(f'<i class="{status}" style="flex: {count}"></i>' for status, count in counts.items()) + "</div>"
    for status, count in counts.items():
        yield f'<input type="checkbox" id="{status}" checked><label class="{status}" for="{status}">'
        yield f"{count} {status.replace('-', ' ')}</label>"
    yield "<main>\n"


def _figure(library: Library, entry: Entry) -> Iterator[str]:
    material = library.material(entry.texture)
    pictures = _thumbnail(material.base, "base") + _thumbnail(material.n, "_n") + _thumbnail(material.m, "_m")
    name = escape(entry.texture).replace("/", "/<wbr>")
    drawn = [f"{count} {one if count == 1 else many}" for count, one, many in _users(entry) if count]
    yield f'<figure class="{entry.status}"><div>{pictures}</div><figcaption>{name}<small>'
    yield f"<b>{entry.status.replace('-', ' ')}</b> · {', '.join(drawn) or 'unused'}</small>"
    yield "</figcaption></figure>\n"


def _users(entry: Entry) -> list[tuple[int, str, str]]:
    return [(entry.blocks, "block", "blocks"), (entry.others, "item or entity", "items or entities")]


def _thumbnail(pixels: Pixels | None, label: str) -> str:
    if pixels is None:
        return f"<span>no {label}</span>"
    step = -(-max(pixels.shape[:2]) // _THUMBNAIL)
    shown = pixels[::step, ::step, : 4 if label == "base" else 3]  # a map's alpha is data, not coverage
    return f'<img alt="{label}" src="data:image/png;base64,{base64.b64encode(png.encode(shown)).decode()}">'
