"""A type's `shape`: which shape files it draws, placed and filtered how."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from ...problems import VsrtxError
from ..formats.fields import Context, Fields
from ..formats.locations import GAME, domain_of, path_of, qualified
from ..mods.assets import Assets
from ..shapes.editor_shapes import read_face_list
from ..shapes.elements import EVERY_ELEMENT, ElementFilter
from ..shapes.face_lists import FaceList
from ..shapes.matrices import Matrix, about, rotation, scaling, translation
from ..shapes.mesh_files import SUFFIXES
from ..shapes.model import Quads
from ..shapes.shape_files import Shape, load_shape

DEFAULT_SHAPE = "game:block/basic/cube"

_Triple = tuple[float, float, float]


@dataclass(frozen=True)
class CompositeShape:
    base: str = DEFAULT_SHAPE
    rotation: _Triple = (0, 0, 0)
    offset: _Triple = (0, 0, 0)
    scale: float = 1
    filter: ElementFilter = EVERY_ELEMENT
    overlays: tuple["CompositeShape", ...] = ()
    suffix: str = ".json"

    @cached_property
    def location(self) -> str:
        return self.base.replace(":", ":shapes/", 1).removesuffix(self.suffix) + self.suffix

    @property
    def unfiltered(self) -> "CompositeShape":
        return self if self.filter == EVERY_ELEMENT else replace(self, filter=EVERY_ELEMENT)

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
        if composite.filter != EVERY_ELEMENT:
            whole = face_list_or_none(assets, composite.unfiltered)
            lists[key] = whole and whole.of_elements(composite.filter.kept(whole.tree))
        else:
            try:
                lists[key] = read_face_list(assets, composite.location) if assets.get(composite.location) else None
            except VsrtxError:
                lists[key] = None  # Reported when it is opened.
    return lists[key]


def _face_lists(_: Assets) -> dict[tuple[str, ElementFilter], FaceList | None]:
    return {}


def filtered_quads(shape: Shape, element_filter: ElementFilter) -> Quads:
    if element_filter == EVERY_ELEMENT:
        return shape.quads
    return shape.quads[element_filter.kept(shape.elements)[shape.quads.element]]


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
