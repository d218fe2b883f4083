"""Draws the board over an image editor: the cards, and a footer with the progress and the keys."""

import functools
from typing import Any

import blf
import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ...authoring.project.board import STATUSES
from ...authoring.texels.thumbnail import hatched
from .. import labels, workspaces
from ..base import Context, for_window
from . import state
from .cards import Card
from .grid import Box, Grid
from .options import options, wanted

Colour = tuple[float, float, float, float]

_BACK, _PANE, _CARD = (0.11, 0.11, 0.115, 1), (0.08, 0.08, 0.085, 1), (0.17, 0.17, 0.18, 1)
_TEXT, _DIM, _DARK = (0.92, 0.92, 0.92, 1), (0.58, 0.58, 0.6, 1), (0.05, 0.05, 0.05, 1)
_SOFT = (0.76, 0.8, 0.88, 1)
_SELECTED, _CURSOR, _PROBLEM = (0.22, 0.36, 0.6, 1), (1, 1, 1, 1), (1.0, 0.4, 0.35, 1)
_STATUS_COLOURS: dict[str, Colour] = {
    "accepted": (0.4, 0.8, 0.45, 1),
    "mapped": (0.45, 0.7, 0.9, 1),
    "skipped": (0.62, 0.58, 0.7, 1),
    "draft": (0.98, 0.75, 0.3, 1),
    "todo": (0.3, 0.3, 0.32, 1),
}
_KEYS = "Space Accept    S Skip    B Back    E Edit    D Draft    C Candidate    F Family    V Unlit"
_PROPOSAL_KEYS = "Left: before    Right: after    Click to tick    Space Apply    Esc Cancel"
_SQUARE = ((0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1))
_GAP, _LINE, _FOOTER, _LETTERS = 12, 14, 34, 11  # pixels, before the interface's scale


def grid_of(context: Context, area: Any, pictures: int) -> Grid:
    """In the part of the editor that the sidebar and the headers leave free."""
    main, scale = workspaces.region_of(area, "WINDOW"), _scale(context)
    right, top = main.x + main.width, main.y + main.height
    for region in area.regions:
        if region.type == "UI" and region.width > 1:
            right = min(right, region.x)
        elif region.type in ("HEADER", "TOOL_HEADER") and region.height > 1 and region.y > main.y + main.height / 2:
            top = min(top, region.y)
    footer, gap = round(_FOOTER * scale), round(_GAP * scale)
    room = (0, footer, right - main.x - gap // 2, top - main.y - footer)
    return Grid(room, round(options(context).size * scale), gap, round(3 * _LINE * scale + gap / 3), 0, pictures)


def draw() -> None:
    context: Context = bpy.context
    if not workspaces.is_in(context, workspaces.BOARD):
        return
    blf.size(0, _LETTERS * _scale(context))
    gpu.state.blend_set("ALPHA")
    _fill((0, 0, context.region.width, context.region.height), _BACK)
    if isinstance(review := state.for_drawing(wanted(context)), str):
        _write(for_window(review), 30, context.region.height / 2, _TEXT)
    else:
        grid = review.lay_out(grid_of(context, context.area, 2 if review.proposal else 1))
        _draw_cards(review, grid, options(context).lit)
        _draw_footer(review, grid)
    gpu.state.blend_set("NONE")


def forget() -> None:
    for cached in (_texture, _square, _captions):
        cached.cache_clear()


def _draw_cards(review: state.Review, grid: Grid, is_lit: bool) -> None:
    board, proposal = review.showing, review.proposal
    places, line, rim = grid.places(len(board.shown)), (grid.caption - grid.gap / 3) / 3, grid.gap // 4
    captions = _captions(tuple(board.shown[place] for place in places), grid.width, _width("m"))
    marked = proposal.ticked if proposal else board.selected
    if not places:
        _write("Nothing matches. Clear the search or a filter above.", 30, grid.room[3] / 2, _TEXT)
    for place in places:
        name, (left, bottom, width, side) = board.shown[place], grid.picture(place)
        follower, top = proposal.followers[name] if proposal else None, bottom + side - line
        whole = (left, bottom - grid.caption + rim, width, side + grid.caption - rim)
        if place == board.cursor:
            _fill(_grown(whole, rim + 2), _CURSOR)
        if place == board.cursor or name in marked:
            _fill(_grown(whole, rim), _SELECTED if name in marked else _CARD)
        _fill((left, bottom, width, side), _CARD)
        for number, card in enumerate([review.cards.get(name), follower and review.cards.get(follower)]):
            if card:
                texture, x = _texture(card, side - bool(follower) * 2, is_lit), left + number * side
                corner = (x + (side - texture.width) // 2, bottom + (side - texture.height) // 2)
                _fill((*corner, texture.width, texture.height), texture=texture)
        lines, folder = captions[name]
        for row, text in enumerate(lines, 1):
            _write(text, left, bottom - row * line + 1, _TEXT)
        ink = _STATUS_COLOURS["draft"] if follower and follower.is_doubtful else _SOFT if name in marked else _DIM
        _write(_fitting(follower.note, width) if follower else folder, left, bottom - (len(lines) + 1) * line + 1, ink)
        if follower:
            _badge("✓", left, top, line, _TEXT if name in marked else _DIM, _DARK if name in marked else _DIM)
            continue
        if (status := board.status(name)) != "todo":
            _badge(STATUSES[status], left, top, line, _STATUS_COLOURS[status], _DARK)
        if any(map(review.has_problems, board.stands_for(name))):
            _badge("!", left + width, top, line, _PROBLEM, _DARK, from_right=True)
        if (count := len(board.stands_for(name))) > 1:
            _badge(f"+{count - 1}", left + width, bottom, line, _PANE, _TEXT, from_right=True)
    if rows := grid.last_first_row(len(board.shown)):
        _, bottom, width, height = grid.room
        length = max(height * grid.rows / (rows + grid.rows), 2 * grid.gap)
        _fill((width, bottom + (height - length) * (1 - grid.first_row / rows), grid.gap / 3, length), _DIM)


def _draw_footer(review: state.Review, grid: Grid) -> None:
    board, (_, height, width, _), tally = review.board, grid.room, review.tally()
    width += grid.gap // 2
    _fill((0, 0, width, height), _PANE)
    left, bar = 0.0, height // 8
    for status, colour in _STATUS_COLOURS.items():
        length = width * tally[status] / max(len(board.textures), 1)
        _fill((left, height - bar, length, bar), colour)
        left += length
    words = [f"{board.cursor + bool(board.shown):,} of {len(board.shown):,}"]
    words += [f"{len(board.selected):,} selected"] * bool(board.selected)
    words += [f"{tally['accepted']:,} accepted", f"{tally['todo'] + tally['draft']:,} waiting", *review.running()]
    if proposal := review.proposal:
        words = [f"{len(proposal.ticked):,} of {len(proposal.followers):,} ticked"]
    text, keys = "  ·  ".join(words), _PROPOSAL_KEYS if proposal else _KEYS
    _write(text, grid.gap, height * 0.32, _TEXT)
    if _width(text + keys) + 4 * grid.gap < width:
        _write(keys, width - _width(keys) - grid.gap, height * 0.32, _DIM)


def _fitting(text: str, width: int) -> str:
    return labels.clipped([text], lambda cut: _width(cut) <= width)[text]


@functools.lru_cache(maxsize=4)
def _captions(names: tuple[str, ...], width: int, _letter: float) -> dict[str, tuple[list[str], str]]:
    """Each one's name, on one line or two, and the end of its folder."""

    def fits(text: str) -> bool:
        return _width(text) <= width

    parts = {name: name.replace(":", "/", 1).rpartition("/") for name in names}
    short = labels.short_names({folder for folder, _, _ in parts.values()})
    folders = labels.clipped(short.values(), fits)
    owns = labels.clipped({own for _, _, own in parts.values()}, lambda text: fits(labels.two_lines(text, fits)[1]))
    return {
        name: (list(filter(None, labels.two_lines(owns[own], fits))), folders[short[folder]])
        for name, (folder, _, own) in parts.items()
    }


@functools.lru_cache(maxsize=600)
def _texture(card: Card, side: int, is_lit: bool) -> Any:
    """At the size that it is drawn, since Blender would filter it."""
    picture = card.lit if is_lit else card.painted
    longest = max(picture.shape[:2])
    rows, columns = (np.arange(max(side * size // longest, 1)) * longest // side for size in picture.shape[:2])
    pixels: Any = hatched(picture.take(rows[::-1], 0).take(columns, 1)) * np.float32(1 / 255)
    buffer = gpu.types.Buffer("FLOAT", pixels.size, pixels.ravel())
    return gpu.types.GPUTexture(pixels.shape[1::-1], format="RGBA8", data=buffer)


@functools.cache
def _square(shader: str) -> Any:
    content: Any = {"pos": _SQUARE} | ({"texCoord": _SQUARE} if shader == "IMAGE" else {})
    return batch_for_shader(gpu.shader.from_builtin(shader), "TRIS", content)


def _fill(box: tuple[float, ...], colour: Colour = _BACK, texture: Any = None) -> None:
    name = "UNIFORM_COLOR" if texture is None else "IMAGE"
    shader = gpu.shader.from_builtin(name)
    gpu.state.blend_set("ALPHA")  # writing text turns it off
    if texture is None:
        shader.uniform_float("color", colour)
    else:
        shader.uniform_sampler("image", texture)
    with gpu.matrix.push_pop():  # type: ignore[attr-defined]
        gpu.matrix.translate(box[:2])
        gpu.matrix.scale(box[2:])
        _square(name).draw(shader)


def _badge(text: str, x: float, y: float, height: float, back: Colour, ink: Colour, from_right: bool = False) -> None:
    width = round(_width(text) + height * 0.6)
    left = x - width if from_right else x
    _fill((left, y, width, height), back)
    _write(text, left + height * 0.3, y + height * 0.22, ink)


def _write(text: str, x: float, y: float, colour: Colour) -> None:
    blf.color(0, *colour)
    blf.position(0, round(x), round(y), 0)
    blf.draw(0, text)


def _width(text: str) -> float:
    return float(blf.dimensions(0, text)[0])


def _grown(box: Box, by: int) -> Box:
    return box[0] - by, box[1] - by, box[2] + 2 * by, box[3] + 2 * by


def _scale(context: Context) -> float:
    return float(context.preferences.system.ui_scale or 1)
