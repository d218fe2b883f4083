"""The class, looks and model of a block, item or entity."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...problems import Problem
from ..mods.assets import Assets
from ..shapes.assembly import Assembly
from ..shapes.model import Model
from .appearance import Appearance
from .block_class import BlockClass
from .blocks import SHAPED, Block, appearance_of
from .catalogue import ObjectType, Variant
from .classes import CLASSES
from .composite_shapes import shape_alternates
from .drawn_entities import entity_pieces
from .drawn_items import item_pieces
from .looks import INVENTORY, VIEW, Look
from .pieces import Piece, with_overlays
from .states import Stack, State
from .texture_codes import TextureCodes
from .traits import names_of, traits_of
from .undrawn import undrawn

_ALL_TRAITS = frozenset(trait for kind in CLASSES for trait in (*kind.names, *kind.signs))
_PLAIN_CLASSES = {"", "block", "blockgeneric", "item"}
_HELD_DEPTH = 4  # of stacks within stacks


def class_of(appearance: Appearance, depth: int = 0) -> BlockClass:
    draw, traits = partial(_held_pieces, depth + 1), traits_of(appearance.variant.type)
    if traits.isdisjoint(_ALL_TRAITS):
        return BlockClass(appearance, draw)
    names = names_of(appearance.type_fields)
    if named := next((kind for kind in CLASSES if not names.isdisjoint(kind.names)), None):
        return named(appearance, draw)
    if appearance.type_fields.text("class").lower() not in _PLAIN_CLASSES or any(
        "behaviour:" in name for name in names
    ):
        for kind in (kind for kind in CLASSES if not traits.isdisjoint(kind.signs)):
            if kind(appearance.quiet(), draw).follows():
                return kind(appearance, draw)
    return BlockClass(appearance, draw)


def looks_of(assets: Assets, variant: Variant) -> list[Look]:
    """Those that are listed for it."""
    known = assets.derived(_known_looks)
    if variant.type not in known:
        known[variant.type] = {each.code: looks for each, looks in _listed_looks(assets, variant.type) if looks}
    return known[variant.type].get(variant.code, [])


def _known_looks(_: Assets) -> dict[ObjectType, dict[str, list[Look]]]:
    return {}


def _listed_looks(assets: Assets, found: ObjectType) -> Iterator[tuple[Variant, list[Look]]]:
    """The variants of a type, with their looks. An inventory shape is listed on the first variant that has it."""
    traits = traits_of(found)
    may_choose, has_views = not traits.isdisjoint(_ALL_TRAITS), "field:shapeinventory" in traits
    inventory_shapes, is_listed = {""}, False
    for variant in found.variants.values() if may_choose or has_views else ():
        looks: list[Look] = []
        appearance = appearance_of(assets, variant)
        if may_choose and not ((kind := class_of(appearance)).listed_once and is_listed):
            listed = kind.looks()
            looks += {tuple(sorted((kind.default | look).items())): look for look in reversed(listed)}.values()
            looks.reverse()
            is_listed = bool(looks)
        if has_views and (path := inventory_shape(appearance)) not in inventory_shapes:
            inventory_shapes.add(path)
            looks.append({VIEW: INVENTORY})
        yield variant, looks


def inventory_shape(appearance: Appearance) -> str:
    """Its path, if it is not the one that is drawn in the world."""
    path = appearance.fields.child("shapeInventory").text("base") if isinstance(appearance, Block) else ""
    is_shaped = isinstance(appearance, Block) and appearance.draw_type in SHAPED
    return "" if path and is_shaped and path == appearance.fields.child("shape").text("base") else path


def model_of(kind: BlockClass, state: State) -> Model:
    appearance, assembly, pieces = kind.appearance, Assembly(), pieces_of(kind, state)
    for piece in pieces:
        piece.add_to(assembly, state.alternate)
    state.left_out.extend(undrawn(kind, state))
    wearers = dict.fromkeys([appearance, *(piece.appearance for piece in pieces)])
    problems = [problem for each in wearers for problem in each.problems]
    if state.left_out and state.site is None:
        message = f"differs from the game, which also draws {'; '.join(dict.fromkeys(state.left_out))}."
        problems.append(Problem("warning", "not-drawn", appearance.context.file, message))
    faces_south = kind.faces_south or appearance.variant.kind == "entity"
    model = replace(assembly.model(appearance.code, problems), faces_south=faces_south)
    return replace(model, quads=appearance.flagged(model.quads)) if isinstance(appearance, Block) else model


def pieces_of(kind: BlockClass, state: State) -> list[Piece]:
    appearance, alternate = kind.appearance, state.alternate
    if state.text(VIEW) == INVENTORY and state.site is None and inventory_shape(appearance):
        return _inventory_pieces(kind, state)
    if isinstance(appearance, Block):
        plain = partial(appearance.pieces, alternate)
    else:
        plain = partial(item_pieces if appearance.variant.kind == "item" else entity_pieces, appearance, alternate)
    return kind.pieces(replace(state, values={**kind.default, **state.values}) if kind.default else state, plain)


def _inventory_pieces(kind: BlockClass, state: State) -> list[Piece]:
    block = kind.appearance
    shapes = shape_alternates(block.assets, block.fields.child("shapeInventory"), kind.domain)
    own = kind.record({"textures": block.fields.entries("texturesInventory")})
    in_hand = TextureCodes(block.assets, own, kind.domain).own
    # Its class picks the textures as it does in the world.
    in_world = next((piece.textures for piece in pieces_of(kind, State({**state.values, VIEW: ""}))), None)
    pieces = with_overlays(block, shapes[state.alternate % len(shapes)])
    return [
        replace(piece, textures=lambda code: in_hand(code) or (in_world and in_world(code)) or None) for piece in pieces
    ]


def _held_pieces(depth: int, stack: Stack) -> list[Piece]:
    kind, state = class_of(stack.held, depth), stack.state
    state.left_out.extend(f"{what} ({stack.held.code})" for what in undrawn(kind, state))
    return pieces_of(kind, state) if depth < _HELD_DEPTH else []
