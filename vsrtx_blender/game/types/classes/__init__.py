"""One file for each kind of block, item or entity whose look the game builds in C#."""

from ..appearance import Appearance
from ..block_class import BlockClass
from .lanterns import Lantern

CLASSES: tuple[type[BlockClass], ...] = (Lantern,)


def class_of(wearer: Appearance) -> BlockClass:
    name = wearer.fields.text("class").lower()
    return next((found for found in CLASSES if name in found.names), BlockClass)(wearer)
