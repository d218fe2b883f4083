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
from .looks import Look
from .pieces import Piece, with_overlays
from .states import Stack, State
from .texture_codes import TextureCodes
from .traits import names_of, traits_of
from .undrawn import UNDRAWN_TRAITS, undrawn

VIEW, INVENTORY = "view", "inventory"  # the choice that every block with an inventory shape has

_ALL_TRAITS = frozenset(trait for kind in CLASSES for trait in (*kind.names, *kind.signs))
_PLAIN_CLASSES = {"", "block", "blockgeneric", "item"}
_HELD_DEPTH = 4  # of stacks within stacks


def class_of(wearer: Appearance, depth: int = 0) -> BlockClass:
    draw, traits = partial(_held_pieces, depth=depth + 1), traits_of(wearer.variant.type)
    if traits.isdisjoint(_ALL_TRAITS):
        return BlockClass(wearer, draw)
    names = names_of(wearer.variant.fields)
    if named := next((kind for kind in CLASSES if not names.isdisjoint(kind.names)), None):
        return named(wearer, draw)
    if wearer.variant.fields.text("class").lower() not in _PLAIN_CLASSES or any("behaviour:" in name for name in names):
        for kind in (kind for kind in CLASSES if not traits.isdisjoint(kind.signs)):
            if kind(wearer.quiet(), draw).follows():
                return kind(wearer, draw)
    return BlockClass(wearer, draw)


def looks_of(assets: Assets, variant: Variant) -> list[Look]:
    """Those that are listed for it."""
    known = assets.derived(_known_looks)
    if variant.type not in known:
        known[variant.type] = {each.code: looks for each, looks in _listed_looks(assets, variant.type) if looks}
    return known[variant.type].get(variant.code, [])


def _known_looks(_: Assets) -> dict[ObjectType, dict[str, list[Look]]]:
    return {}


def _listed_looks(assets: Assets, found: ObjectType) -> Iterator[tuple[Variant, list[Look]]]:
    """Every variant of a type, with its looks. An inventory shape is listed on the first variant that has it."""
    traits = traits_of(found)
    may_choose, has_views = not traits.isdisjoint(_ALL_TRAITS), "field:shapeinventory" in traits
    inventory_shapes, is_listed = {""}, False
    for variant in found.variants.values():
        looks: list[Look] = []
        wearer = appearance_of(assets, variant) if may_choose or has_views else None
        if wearer and may_choose and not ((kind := class_of(wearer)).listed_once and is_listed):
            listed = kind.looks()
            looks += {tuple(sorted((kind.default | look).items())): look for look in reversed(listed)}.values()
            looks.reverse()
            is_listed = bool(looks)
        if wearer and has_views and (path := inventory_shape(wearer)) not in inventory_shapes:
            inventory_shapes.add(path)
            looks.append({VIEW: INVENTORY})
        yield variant, looks


def inventory_shape(wearer: Appearance) -> str:
    """Its path, if it is not the one that is drawn in the world."""
    path = wearer.fields.child("shapeInventory").text("base") if isinstance(wearer, Block) else ""
    is_shaped = isinstance(wearer, Block) and wearer.draw_type in SHAPED
    return "" if path and is_shaped and path == wearer.fields.child("shape").text("base") else path


def model_of(kind: BlockClass, state: State) -> Model:
    wearer, assembly, pieces = kind.wearer, Assembly(), pieces_of(kind, state)
    for piece in pieces:
        piece.add_to(assembly, state.alternate)
    if not traits_of(wearer.variant.type).isdisjoint(UNDRAWN_TRAITS):
        state.left_out.extend(undrawn(names_of(wearer.fields), state))
    wearers = dict.fromkeys([wearer, *(piece.wearer for piece in pieces)])
    problems = [problem for each in wearers for problem in each.problems]
    if state.left_out and state.site is None:
        message = f"differs from the game, which also draws {'; '.join(dict.fromkeys(state.left_out))}."
        problems.append(Problem("warning", "not-drawn", wearer.context.file, message))
    faces_south = kind.faces_south or wearer.variant.kind == "entity"
    model = replace(assembly.model(wearer.code, problems), faces_south=faces_south)
    return replace(model, quads=wearer.flagged(model.quads)) if isinstance(wearer, Block) else model


def pieces_of(kind: BlockClass, state: State) -> list[Piece]:
    wearer, alternate = kind.wearer, state.alternate
    if state.text(VIEW) == INVENTORY and state.site is None and inventory_shape(wearer):
        return _inventory_pieces(kind, state)
    if isinstance(wearer, Block):
        plain = partial(wearer.pieces, alternate)
    else:
        plain = partial(item_pieces if wearer.variant.kind == "item" else entity_pieces, wearer, alternate)
    return kind.pieces(replace(state, values={**kind.default, **state.values}) if kind.default else state, plain)


def _inventory_pieces(kind: BlockClass, state: State) -> list[Piece]:
    block = kind.wearer
    shapes = shape_alternates(block.assets, block.fields.child("shapeInventory"), kind.domain)
    own = kind.record({"textures": block.fields.entries("texturesInventory")})
    in_hand = TextureCodes(block.assets, own, kind.domain).own
    # Its class picks the textures as it does in the world.
    in_world = next((piece.textures for piece in pieces_of(kind, State({**state.values, VIEW: ""}))), None)
    pieces = with_overlays(block, shapes[state.alternate % len(shapes)])
    return [
        replace(piece, textures=lambda code: in_hand(code) or (in_world and in_world(code)) or None) for piece in pieces
    ]


def _held_pieces(stack: Stack, depth: int) -> list[Piece]:
    return pieces_of(class_of(stack.held, depth), State(stack.attributes)) if depth < _HELD_DEPTH else []
