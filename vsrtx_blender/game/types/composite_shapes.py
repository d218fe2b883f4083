"""A type's `shape`: which shape files it draws, placed and filtered how."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial

import numpy as np

from ...problems import VsrtxError
from ..formats.fields import Context, Fields
from ..formats.locations import GAME, domain_of, path_of, qualified
from ..mods.assets import Assets
from ..shapes.elements import ElementFilter
from ..shapes.face_lists import FaceList, face_list_of, load_face_list
from ..shapes.matrices import Matrix, about, rotation, scaling, translation
from ..shapes.mesh_files import SUFFIXES
from ..shapes.model import Quads
from ..shapes.shape_files import Shape, load_shape

DEFAULT_SHAPE = "game:block/basic/cube"

_EVERY_ELEMENT = ElementFilter()
_Triple = tuple[float, float, float]


@dataclass(frozen=True)
class CompositeShape:
    base: str = DEFAULT_SHAPE
    rotation: _Triple = (0, 0, 0)
    offset: _Triple = (0, 0, 0)
    scale: float = 1
    filter: ElementFilter = _EVERY_ELEMENT
    overlays: tuple["CompositeShape", ...] = ()
    suffix: str = ".json"

    @cached_property
    def location(self) -> str:
        return self.base.replace(":", ":shapes/", 1).removesuffix(self.suffix) + self.suffix

    @property
    def matrix(self) -> Matrix:
        if self.scale == 1 and not any(self.rotation + self.offset):
            return np.eye(4)
        turned = about((0.5, 0.5, 0.5), rotation(self.rotation))
        return translation(self.offset) @ turned @ about((0.5, 0, 0.5), scaling([self.scale] * 3))


def shape_alternates(assets: Assets, fields: Fields, domain: str) -> list[CompositeShape]:
    """The shape itself first. A block that names none is the default cube."""
    return fields.once(("shapes", domain), lambda: _alternates(assets, fields, domain))


def _alternates(assets: Assets, fields: Fields, domain: str) -> list[CompositeShape]:
    main = _composite(fields, domain, CompositeShape())
    inherited = ("alternate", domain, main.base, main.filter)
    others = (each.once(inherited, partial(_composite, each, domain, main)) for each in fields.children("alternates"))
    listed = [main, *others]
    return [found for shape in listed for found in _expanded(assets, shape)]


def shape_or_none(assets: Assets, composite: CompositeShape, context: Context) -> Shape | None:
    if assets.get(composite.location) is None:
        needs_game = domain_of(composite.base) == GAME and not assets.has_game
        fix = "Load the game to see it." if needs_game else "Check the path, or load the mod that has it."
        if composite.base != DEFAULT_SHAPE:
            context.warn("missing-shape", f"names the shape {composite.location}, which is not loaded. {fix}")
        return None
    try:
        shape = load_shape(assets, composite.location)
    except VsrtxError as error:
        context.problems.append(error.as_problem())
        return None
    context.problems.extend(problem for problem in shape.problems if problem not in context.problems)
    return shape


def face_list_or_none(assets: Assets, composite: CompositeShape) -> FaceList | None:
    lists, key = assets.derived(_face_lists), (composite.location, composite.filter)
    if key not in lists:
        try:
            if assets.get(composite.location) is None:
                lists[key] = None
            elif composite.filter == _EVERY_ELEMENT:
                lists[key] = load_face_list(assets, composite.location)
            else:
                shape = load_shape(assets, composite.location)
                lists[key] = face_list_of(shape, filtered_quads(shape, composite.filter))
        except VsrtxError:
            lists[key] = None  # Reported when it is opened.
    return lists[key]


def _face_lists(_: Assets) -> dict[tuple[str, ElementFilter], FaceList | None]:
    return {}


def filtered_quads(shape: Shape, element_filter: ElementFilter) -> Quads:
    if element_filter == _EVERY_ELEMENT:
        return shape.quads
    return shape.quads[element_filter.kept(shape.elements)[shape.quads.element]]


def attached(host: Shape, guest: Shape, context: Context) -> Shape:
    """Hangs the guest's root elements on the host's, by stepParentName. Roots without one are not drawn."""
    shape, lost = _attached(host, guest)
    for name in lost:
        context.warn("missing-step-parent", f"{guest.file} hangs on an element {name!r} that is not there.")
    return shape


@lru_cache(64)  # The player's looks differ in one part each.
def _attached(host: Shape, guest: Shape) -> tuple[Shape, list[str]]:
    by_name = {name.lower(): index for index, name in reversed(list(enumerate(host.elements.names)))}
    steps = guest.elements.step_parents
    hosts = np.array([by_name.get(name.lower(), -1) if name else -1 for name in steps], np.int32)
    roots, lost = np.arange(len(steps)), []
    for index, parent in enumerate(guest.elements.parents.tolist()):
        if parent >= 0:
            roots[index] = roots[parent]
        elif steps[index] and hosts[index] < 0:
            lost.append(steps[index])
    quads = guest.quads[hosts[roots[guest.quads.element]] >= 0]
    frames = host.elements.rest[hosts[roots[quads.element]]]
    quads = replace(
        quads,
        positions=(quads.positions @ frames[:, :3, :3].transpose(0, 2, 1) + frames[:, None, :3, 3]).astype(np.float32),
        surface=quads.surface + len(host.labels),
        element=quads.element + len(host.elements),
    )
    joined = replace(
        host,
        textures={code: qualified(path, guest.domain) for code, path in guest.textures.items()} | host.textures,
        elements=host.elements.with_guest(guest.elements, hosts, hosts[roots]),
        quads=Quads.joined([host.quads, quads]),
        labels=host.labels + guest.labels,
    )
    return joined, lost


def _composite(fields: Fields, domain: str, parent: CompositeShape) -> CompositeShape:
    element_filter = ElementFilter(
        fields.integer("quantityElements", parent.filter.quantity),
        tuple(fields.texts("selectiveElements")) if fields.has("selectiveElements") else parent.filter.selective,
        tuple(fields.texts("ignoreElements")) if fields.has("ignoreElements") else parent.filter.ignored,
    )
    composite = CompositeShape(
        qualified(fields.text("base"), domain) if fields.text("base") else parent.base,
        (fields.number("rotateX"), fields.number("rotateY"), fields.number("rotateZ")),
        (fields.number("offsetX"), fields.number("offsetY"), fields.number("offsetZ")),
        fields.number("scale", 1),
        element_filter,
        suffix=SUFFIXES.get(fields.text("format").lower(), ".json"),
    )
    overlays = [
        _composite(overlay, domain, composite) for overlay in fields.children("overlays") if overlay.has("base")
    ]
    if not overlays:
        return composite
    shared = [replace(overlay, scale=composite.scale, filter=element_filter, overlays=()) for overlay in overlays]
    return replace(composite, overlays=tuple(shared))


def _expanded(assets: Assets, shape: CompositeShape) -> list[CompositeShape]:
    if not shape.base.endswith("*"):
        return [shape]
    locations = assets.under(f"shapes/{path_of(shape.base)[:-1]}", domain_of(shape.base))
    bases = [location.replace(":shapes/", ":", 1) for location in locations if location.endswith(shape.suffix)]
    return [replace(shape, base=base) for base in bases] or [shape]
