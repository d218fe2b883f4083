"""Pots and bowls of cooked food: each ingredient shows its part of the recipe's shape. After MealMeshCache."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ....problems import VsrtxError
from ...formats.fields import Fields
from ...formats.locations import GAME, domain_of, path_of, qualified
from ...mods.assets import Assets
from ...shapes.elements import ElementFilter
from ...shapes.matrices import translation
from ..appearance import Appearance
from ..block_class import BlockClass, Plain, moved
from ..blocks import find_block
from ..catalogue import Catalogue
from ..composite_shapes import CompositeShape
from ..looks import Look
from ..outfits import Outfit
from ..pieces import Piece
from ..states import State

_TEXTURE_BLOCKS = ("claypot-blue-cooked", "claypot-cooked")  # 1.22's, then 1.18's
_MOST_STACKS = 6


class _Ingredient(NamedTuple):
    least: int
    most: int
    stacks: list[tuple[str, Fields]]  # by the pattern of their codes


class _Recipe(NamedTuple):
    shape: CompositeShape
    ingredients: list[_Ingredient]


class Meal(BlockClass):
    names = ("class:blockmeal", "class:blockcookedcontainer")
    choices = ("recipeCode", "holds")
    reads = ("inventory",)
    listed_once = True
    draws_contents = True

    @cached_property
    def _pot(self) -> Appearance:
        """The block that has the pictures of every meal."""
        return next(filter(None, (find_block(self.assets, code) for code in _TEXTURE_BLOCKS)), self.appearance)

    @cached_property
    def _mappings(self) -> Fields:
        return self._pot.attributes.child("textureMapping")

    @cached_property
    def _mapped(self) -> list[str]:
        return [qualified(code, GAME) for layer in self._mappings.layers for code in layer]

    def _codes(self, ingredient: _Ingredient) -> Iterator[str]:
        for pattern, _ in ingredient.stacks:
            yield from (code for code in self._mapped if self._matches(pattern, code)) if "*" in pattern else [pattern]

    def _matches(self, pattern: str, code: str) -> bool:
        return self.appearance.context.matches(pattern, code)

    def default_look(self) -> Look:
        return {}

    def options(self, look: Look) -> dict[str, list[str]]:
        recipes = self.assets.derived(_recipes)
        ingredients = recipe.ingredients if (recipe := recipes.get(look.get("recipeCode", ""))) else []
        codes = dict.fromkeys(code for ingredient in ingredients for code in self._codes(ingredient))
        return {"recipeCode": ["", *recipes], "holds": ["", *codes]}

    def looks(self) -> list[Look]:
        """On the bowl: each recipe, and one ingredient for each further picture."""
        if self._is_pot:
            return []
        recipes, firsts = self.assets.derived(_recipes), dict[str, Look]()
        for name in recipes:
            for code in self.options({"recipeCode": name})["holds"][1:]:
                firsts.setdefault(str(self._mappings.texts(path_of(code))[1:]), {"recipeCode": name, "holds": code})
        return [{"recipeCode": name} for name in recipes] + list(firsts.values())

    @property
    def _is_pot(self) -> bool:
        return self.appearance.fields.text("class").lower() != "blockmeal"

    def pieces(self, state: State, plain: Plain) -> list[Piece]:
        recipes, name = self.assets.derived(_recipes), state.text("recipeCode")
        codes = [stack.held.code for stack in state.stacks(self.appearance, _MOST_STACKS).values()]
        chosen = [qualified(state.text("holds"), GAME)] if state.text("holds") else []
        if chosen and not (name in recipes and any(self._food(recipes[name], chosen))):
            return self.unknown(state, "holds", self.options({"recipeCode": name})["holds"])
        if f"{GAME}:rot" in codes:
            food = [Piece(self._pot, CompositeShape(f"{GAME}:block/food/meal/rot"))]
        elif recipe := recipes.get(name):
            needed = (next(self._codes(each), "") for each in recipe.ingredients if each.least)
            food = list(self._food(recipe, codes or [*chosen, *needed]))
        elif name and not codes:
            return self.unknown(state, "recipeCode", recipes)
        else:
            state.left_out.extend(["its contents"] * bool(codes))
            food = []
        return plain() + moved(food, translation((0, 2.5 / 16, 0)) if self._is_pot else None)

    def _food(self, recipe: _Recipe, codes: Iterable[str]) -> Iterator[Piece]:
        used, drawn = Counter[int](), set[str]()
        for code in codes:
            takers = [
                (number, stack)
                for number, ingredient in enumerate(recipe.ingredients)
                for pattern, stack in ingredient.stacks
                if self._matches(pattern, code)
            ]
            if not takers:
                continue
            number, stack = min(takers, key=lambda taker: used[taker[0]] >= recipe.ingredients[taker[0]].most)
            used[number] += 1
            if (element := stack.text("shapeElement")) not in drawn:
                drawn.add(element)
                mapping = stack.texts("textureMapping") or self._mappings.texts(path_of(code))
                yield self._part(recipe.shape, element, dict(pairwise(mapping[:2])))

    def _part(self, shape: CompositeShape, element: str, mapping: dict[str, str]) -> Piece:
        """Faces of any other code are invisible."""
        codes = {"ceramic": "ceramic", "mat": "ceramic", **mapping}
        part = replace(shape, filter=ElementFilter(selective=(element,) if element else None))
        own = self._pot.textures.own
        return Piece(self.appearance, Outfit(part, (), codes.__contains__), textures=lambda code: own(codes[code]))


def _recipes(assets: Assets) -> dict[str, _Recipe]:
    recipes = {}
    for location in assets.under("recipes/cooking/"):
        with suppress(VsrtxError):  # Its meals are then reported as not drawn.
            fields, domain = assets.derived(Catalogue).world_property(location), domain_of(location)
            if (base := fields.child("shape").text("base")) and fields.flag("enabled", True):
                ingredients = [_ingredient(each, domain) for each in fields.children("ingredients")]
                recipes[fields.text("code")] = _Recipe(CompositeShape(qualified(base, domain)), ingredients)
    return recipes


def _ingredient(fields: Fields, domain: str) -> _Ingredient:
    stacks = [(qualified(stack.text("code"), domain), stack) for stack in fields.children("validStacks")]
    cooked = [(stack.child("cookedStack").text("code"), stack) for _, stack in stacks]
    stacks += [(qualified(code, domain), stack) for code, stack in cooked if code]
    return _Ingredient(fields.integer("minQuantity"), fields.integer("maxQuantity"), stacks)
