"""Flowerpots and planters. After BEPlantContainer."""

from dataclasses import replace
from functools import cached_property

from ...formats.fields import Fields
from ...formats.locations import GAME, domain_of, qualified
from ...mods.assets import Assets
from ...shapes.matrices import translation
from ..appearance import Appearance
from ..block_class import BlockClass, Plain, model_transform, moved
from ..composite_shapes import CompositeShape, shape_alternates
from ..looks import Look
from ..pieces import Piece
from ..states import State, turned
from ..texture_codes import TextureCodes
from .holding import things_with


class PlantPot(BlockClass):
    names = ("class:blockplantcontainer",)
    signs = ("attribute:plantcontainersize",)
    choices = ("plant",)
    reads = ("meshAngle", "inventory")
    seeds = 16
    listed_once = True

    @cached_property
    def _size(self) -> str:
        return self.attributes.text("plantContainerSize") + "Container"

    def default_look(self) -> Look:
        return {"plant": ""}

    def options(self, look: Look) -> dict[str, list[str]]:
        plants = self.assets.derived(_plants).items()
        return {"plant": ["", *(code for code, plant in plants if self._potted(plant))]}

    def _potted(self, plant: Appearance) -> Fields:
        return plant.attributes.child("plantContainable").child(self._size)

    def _plant(self, state: State) -> Appearance | None:
        stack = state.stack(self.appearance, 0)
        return stack.held if stack else self.assets.derived(_plants).get(qualified(state.text("plant"), GAME))

    def _shapes(self, plant: Appearance) -> list[CompositeShape]:
        given = self._potted(plant).child("shape") or plant.fields.child("shape")
        # Only the path counts, with its wildcard.
        path = Fields([{"base": given.text("base")}])
        return shape_alternates(self.assets, path, domain_of(plant.code))

    def alternates(self, state: State) -> int:
        plant = self._plant(replace(state, left_out=[]))
        return len(self._shapes(plant)) if plant else self.appearance.alternates

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        plant, turn = self._plant(state), state.turn("meshAngle")
        if state.text("plant") and not (plant and self._potted(plant)):
            return self.unknown(state, "plant", self.options({})["plant"])
        filled = self.attributes.child("filledShape")
        pot = moved([Piece(self.appearance, self.composite(filled))] if plant and filled else plain(), turn)
        if plant is None or not (potted := self._potted(plant)):
            return pot
        shapes, lift = self._shapes(plant), translation((0, self.attributes.number("fillHeight", 0.4), 0))
        if state.site and potted.flag("randomRotate", True):
            turn = turned(y=state.site.seed * 360 / self.seeds)
        matrix = model_transform(potted.child("transform")) if potted.has("transform") else lift
        textures = TextureCodes(self.assets, potted, domain_of(plant.code)).own
        piece = Piece(plant, shapes[state.alternate % len(shapes)], matrix, textures, is_bare=True)
        return [*pot, piece.moved(turn)]


def _plants(assets: Assets) -> dict[str, Appearance]:
    return {plant.code: plant for plant in things_with(assets, "attribute:plantcontainable")}
