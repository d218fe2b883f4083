"""What the classes that hold things share: which things they can take, and how the game lays one down."""

from collections.abc import Iterator
from dataclasses import replace

from ...formats.fields import Fields
from ...formats.locations import domain_of
from ...mods.assets import Assets
from ...shapes.matrices import about, rotation, scaling, translation
from ..appearance import Appearance
from ..block_class import BlockClass, model_transform, moved
from ..blocks import Block, DrawType, appearance_of, find_appearance
from ..catalogue import Catalogue
from ..composite_shapes import shape_alternates
from ..pieces import Piece, with_overlays
from ..states import CENTRE, Stack
from ..texture_codes import TextureCodes, TextureSet
from ..traits import traits_of

_AS_BUILT = about((0, 0.6, 0.5), rotation((180, 0, 0)))  # VSRTX stands flat items upright, and the game does not
_LYING = translation((0, -7.5 / 16, 0)) @ about(CENTRE, scaling([0.33] * 3) @ rotation((90, 0, 0)))


def things_with(assets: Assets, *traits: str) -> Iterator[Appearance]:
    """Every variant of the blocks and items whose type has one of these traits."""
    for kind in ("block", "item"):
        for found in assets.derived(Catalogue).types(kind):
            if not traits_of(found).isdisjoint(traits):
                yield from (appearance_of(assets, variant) for variant in found.variants.values())


def find_thing(assets: Assets, code: str) -> Appearance | None:
    return find_appearance(assets, "item", code) or find_appearance(assets, "block", code)


def is_flat(held: Appearance) -> bool:
    shape = held.fields.child("shape")
    return held.variant.kind == "item" and (not shape.has("base") or shape.flag("voxelizeTexture"))


def as_built(holder: BlockClass, stack: Stack) -> list[Piece]:
    """The stack's own model, the way up that the game's transforms expect."""
    return moved(holder.draw(stack), _AS_BUILT if is_flat(stack.held) else None)


def displayed(holder: BlockClass, stack: Stack, *transforms: str) -> list[Piece]:
    """Under the first of these attributes that it has. After BlockEntityDisplay."""
    held = stack.held
    if given := held.attributes.child("displayedShape"):
        shape = shape_alternates(held.assets, given, domain_of(held.code))[0]
        pieces = [replace(piece, is_bare=True) for piece in with_overlays(held, shape)]
    else:
        pieces = as_built(holder, stack)
    if transform := next(filter(None, map(held.attributes.child, transforms)), None):
        pieces = moved(pieces, model_transform(transform))
    return moved(pieces, _LYING if is_flat(held) else None)


def texture_of(held: Appearance, picture: object) -> TextureSet | None:
    """A composite texture from among its attributes."""
    return TextureCodes(held.assets, Fields([{"texture": picture}], held.context), domain_of(held.code)).own("all")


def is_cube(held: Appearance) -> bool:
    return isinstance(held, Block) and held.draw_type is DrawType.CUBE


def heaped(stack: Stack) -> tuple[TextureSet | None, float]:
    """The picture and height of dry goods in a barrel or crate. After BlockBarrel.getContentTexture."""
    held = stack.held
    most = held.fields.number("maxStackSize", 64 if isinstance(held, Block) else 1)
    height = min(0.7 * stack.size / max(most, 1), 12 / 16)
    if held.attributes.has("inContainerTexture"):
        return texture_of(held, held.attributes.raw("inContainerTexture")), height
    if is_cube(held) or (isinstance(held, Block) and "basic/cube" in held.shapes[0].base):
        return held.texture_set("up"), height
    codes = held.textures.codes
    return held.textures.own(codes[0]) if len(codes) == 1 else None, height
