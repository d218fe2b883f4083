"""Shape files to quads, exactly as the engine builds them, a whole column of the file at a time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...problems import Problem, VsrtxError
from ..formats.columns import Columns
from ..formats.fields import Context, Fields, as_number, as_text
from ..mods.assets import Assets
from ..mods.patches import read_document
from .elements import Elements
from .mesh_files import code_of, read_mesh
from .model import SIDES, Gloss, Quads, RenderPass
from .primitives import CORNERS

UNITS_PER_METRE = 16

_SIDE_OF_LETTER = {letter: index for index, side in enumerate(SIDES) for letter in (side[0], side[0].upper())}
_FACE_AXES = np.array([(0, 1), (2, 1), (0, 1), (2, 1), (0, 2), (0, 2)])  # each side's width and height
_UV_CORNERS = np.array([(2, 3), (2, 1), (0, 1), (0, 3)])  # into [u1, v1, u2, v2]
_TURNED_UV_CORNERS = np.array([np.roll(_UV_CORNERS, -turns, axis=0) for turns in range(4)])
_EMPTY_UV_GAIN = 1 / 64  # the game's 1/32 of a pixel, at the usual two pixels a unit
_BLOCKS_PASS = ("", "-1", "-1.0")
_FARTHEST = 1e6  # metres


class FaceLabel(NamedTuple):
    """What a shape says about a face's material. The type that draws it supplies the rest."""

    code: str
    render_pass: RenderPass | None = None
    glow: int = 0
    gloss: Gloss = Gloss.NONE
    climate: str = ""
    season: str = ""


@dataclass(frozen=True, eq=False)
class Shape:
    file: str
    domain: str
    textures: dict[str, str]  # code -> path, as written
    elements: Elements
    quads: Quads  # `surface` indexes `labels`
    labels: tuple[FaceLabel, ...]
    animations: tuple[dict[str, Any], ...]
    problems: tuple[Problem, ...]


def load_shape(assets: Assets, location: str) -> Shape:
    shapes = assets.derived(_loaded_shapes)
    if location not in shapes:
        with collector_paused():
            shapes[location] = _read_patched(assets, location)
    return shapes[location]


def read_shape(document: Any, file: str, domain: str) -> Shape:
    root = Fields([document], Context(file))
    if not root or (not root.has("elements") and any(map(root.has, ("code", "blockCodes")))):
        raise VsrtxError("is not a shape: it has no list of elements.", file=file, code="bad-shape")
    records, parents = _flattened(root.raw("elements"), file)
    table = Columns(records, file, lambda row: f"element {_name(records[row])}")
    elements = Elements(
        tuple(table.texts("name")),
        np.array(parents, np.int32),
        tuple(table.texts("stepParentName")),
        table.vectors("from", 3) / UNITS_PER_METRE,
        table.vectors("to", 3) / UNITS_PER_METRE,
        table.vectors("rotationOrigin", 3, [0, 0, 0]) / UNITS_PER_METRE,
        np.stack([table.numbers(f"rotation{axis}") for axis in "XYZ"], axis=-1),
        np.stack([table.numbers(f"scale{axis}", 1) for axis in "XYZ"], axis=-1),
    )
    with np.errstate(all="ignore"):
        quads, labels = _faces(root, table, elements)
    if not (np.abs(quads.positions) < _FARTHEST).all():
        raise VsrtxError("reaches over 1,000 km. Check its sizes and scales.", file=file, code="bad-shape")
    textures = texture_paths(root)
    animations = root.raw("animations")
    animations = tuple(item for item in animations if isinstance(item, dict)) if isinstance(animations, list) else ()
    return Shape(file, domain, textures, elements, quads, labels, animations, tuple(root.context.problems))


def plain_shape(quads: Quads, name: str) -> Shape:
    """Geometry that has no file, as one element with a texture code for each side."""
    zeros = np.zeros((1, 3))
    elements = Elements((name,), np.array([-1], np.int32), ("",), zeros, zeros, zeros, zeros, zeros + 1)
    quads = replace(quads, surface=quads.side.astype(np.int32))
    return Shape("", "", {}, elements, quads, tuple(map(FaceLabel, SIDES)), (), ())


def texture_paths(root: Fields) -> dict[str, str]:
    paths = {}
    for code, path in root.entries("textures").items():
        if isinstance(path, dict | list):
            root.context.refuse(f"the texture {code!r:.60}", path, "its path alone")
        elif path not in (None, ""):
            paths[code] = as_text(path)
    return paths


def _loaded_shapes(_: Assets) -> dict[str, Shape]:
    return {}


def _read_patched(assets: Assets, location: str) -> Shape:
    if not location.endswith(".json"):
        file = assets.versions(location)[-1]
        return replace(plain_shape(read_mesh(file), "Mesh"), file=file.path, labels=(FaceLabel(code_of(location)),))
    document, failed_patches = read_document(assets, location)
    file = assets.versions(location)[-1]
    shape = read_shape(document, file.path, file.domain)
    return replace(shape, problems=(*failed_patches, *shape.problems))


@contextmanager
def collector_paused() -> Iterator[None]:
    """JSON has no cycles, and searching a large file's objects for them costs more than parsing it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _name(element: dict[str, Any]) -> str:
    return f"{Fields([element]).text('name')!r:.60}"


def _flattened(roots: Any, file: str) -> tuple[list[dict[str, Any]], list[int]]:
    records: list[dict[str, Any]] = []
    parents: list[int] = []
    children_keys: dict[tuple[str, ...], str] = {}
    pending = _siblings([] if roots is None else roots, None, -1, file)
    while pending:
        record, parent = pending.pop()
        records.append(record)
        parents.append(parent)
        if (keys := tuple(record)) not in children_keys:
            children_keys[keys] = next((key for key in reversed(keys) if key.lower() == "children"), "children")
        if children := record.get(children_keys[keys]):
            pending += _siblings(children, record, len(records) - 1, file)
    return records, parents


def _siblings(listed: Any, parent: dict[str, Any] | None, index: int, file: str) -> list[tuple[dict[str, Any], int]]:
    """Last first, each with its parent's index."""
    if not isinstance(listed, list) or not set(map(type, listed)) <= {dict, type(None)}:
        where = f"the children of element {_name(parent)}" if parent else "its elements"
        raise VsrtxError(f"{where} should be a list of objects.", file=file, code="bad-shape")
    return [(record, index) for record in reversed(listed) if record]


def _faces(root: Fields, table: Columns, elements: Elements) -> tuple[Quads, tuple[FaceLabel, ...]]:
    faces, owner, side = _drawn_faces(table, elements)
    size = (elements.end - elements.start)[owner]
    codes, code = faces.categories("texture")
    codes = [text[1:] for text in codes]

    frames = elements.rest[owner]
    positions = (CORNERS[side] * size[:, None]) @ frames[:, :3, :3].transpose(0, 2, 1) + frames[:, None, :3, 3]
    own_extent = np.take_along_axis(size, _FACE_AXES[side], axis=1) * UNITS_PER_METRE
    rectangles = faces.vectors("uv", 4, [0, 0, 0, 0])
    rectangles[:, 2:] += own_extent * ~faces.given("uv")[:, None]
    uvs = face_uvs(rectangles, faces.numbers("rotation"), texture_sizes(root, codes)[code])

    labels, label = _labels(table, faces, owner, codes, code, root.context)
    quads = Quads.of(
        positions,
        uvs,
        surface=label,
        element=owner,
        side=side,
        shaded=table.flags("shade", True)[owner],
        anchored=table.flags("disableRandomDrawOffset", False)[owner],
        z_offset=table.numbers("zOffset").clip(0, 127)[owner],
        wind=faces.padded_vectors("windMode", 4).clip(0, 127),
    )
    return quads, labels


def _drawn_faces(table: Columns, elements: Elements) -> tuple[Columns, NDArray[np.intp], NDArray[np.intp]]:
    """Enabled faces with an area, by element and then by side."""
    by_element = table.objects("faces")
    names = [name for faces in by_element for name in faces]
    records = [face for faces in by_element for face in faces.values()]
    side_of_name = {name: _SIDE_OF_LETTER.get(name[:1], -1) for name in set(names)}
    side = np.fromiter(map(side_of_name.__getitem__, names), np.intp, len(names))
    owner = np.repeat(np.arange(len(by_element)), np.fromiter(map(len, by_element), np.intp, len(by_element)))
    faces = Columns(records, table.file, lambda row: f"face {names[row]!r:.20} of {table.describe(owner[row])}")

    # Of two faces with one first letter, the later counts.
    slots = np.full(len(by_element) * 6, -1)
    named = np.flatnonzero(side >= 0)
    np.maximum.at(slots, owner[named] * 6 + side[named], named)
    rows = slots[slots >= 0]
    has_area = np.take_along_axis((elements.end != elements.start)[owner], _FACE_AXES[side], axis=1).all(axis=1)
    usable = faces.present & faces.flags("enabled", True) & has_area & (~faces.given("uv") | (faces.lengths("uv") == 4))
    rows = rows[usable[rows]]
    return faces.subset(rows), owner[rows], side[rows]


def texture_sizes(root: Fields, codes: list[str]) -> NDArray[np.float64]:
    default = (root.number("textureWidth", 16), root.number("textureHeight", 16))
    listed = root.entries("textureSizes")
    sizes = []
    for code in codes:
        given = listed.get(code)
        size = [as_number(number) or 0 for number in (given[:2] if isinstance(given, list) else default)]
        if len(size) < 2 or min(size) < 1:
            root.context.warn("bad-field", f"the texture size for #{code} is not two numbers above 0, so 16 is used.")
            size = [16, 16]
        sizes.append(size)
    return np.array(sizes, np.float64).reshape(-1, 2)


def face_uvs(
    rectangles: NDArray[np.float64], degrees: NDArray[np.float64], sizes: NDArray[np.float64]
) -> NDArray[np.float32]:
    rectangles[:, 2:] += _EMPTY_UV_GAIN * (rectangles[:, 2:] == rectangles[:, :2])
    rectangles /= np.concatenate((sizes, sizes), -1)
    rectangles[:, 1:3] = np.minimum(rectangles[:, 1:3], 1)
    if not np.count_nonzero(degrees):
        return rectangles.astype(np.float32).take(_UV_CORNERS.ravel(), 1)
    picks = _TURNED_UV_CORNERS[(degrees / 90).astype(np.intp) % 4]
    return np.take_along_axis(rectangles.astype(np.float32), picks.reshape(-1, 8), axis=1)


def _labels(
    table: Columns, faces: Columns, owner: NDArray[np.intp], codes: list[str], code: NDArray[np.intp], context: Context
) -> tuple[tuple[FaceLabel, ...], NDArray[np.intp]]:
    passes, render_pass = table.categories("renderPass")
    climates, climate = table.categories("climateColorMap")
    seasons, season = table.categories("seasonColorMap")
    glosses, gloss = faces.categories("reflectiveMode")
    glow = faces.numbers("glow").clip(0, 255).astype(np.intp)
    columns = np.stack([code, render_pass[owner], glow, gloss, climate[owner], season[owner]])
    first, label = np.zeros(0, np.intp), np.zeros(len(code), np.intp)
    for index, column in enumerate(columns):
        if index == 0 or column.any():
            combined = label * (column.max(initial=0) + 1) + column
            _, first, label = np.unique(combined, return_index=True, return_inverse=True)
    labels = tuple(
        FaceLabel(
            codes[texture],
            None if passes[drawn] in _BLOCKS_PASS else context.member(RenderPass, "renderPass", passes[drawn]),
            level,
            context.member(Gloss, "reflectiveMode", glosses[mode] or None) or Gloss.NONE,
            climates[by_climate],
            seasons[by_season],
        )
        for texture, drawn, level, mode, by_climate, by_season in columns[:, first].T.tolist()
    )
    return labels, label
