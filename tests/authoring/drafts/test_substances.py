import pytest

from tests.authoring.walls import GREY, picture
from vsrtx_blender.authoring.drafts.drafter import Drafter
from vsrtx_blender.authoring.drafts.substances import substance_of, words_in
from vsrtx_blender.authoring.drafts.vocabulary import MEANINGS, REALMS
from vsrtx_blender.authoring.recipes.finishes import built_in


@pytest.mark.parametrize(
    ("path", "finish"),
    [
        ("block/stone/rock/granite1", "stone"),
        ("block/wornsteelplate", "steel"),
        ("block/bluepaintedwornsteelplate", "paint"),
        ("block/metal/plate/odd", "iron"),
        ("block/metal/sheet/molybdochalkos9", "copper"),
        ("block/metal/plate/tinbronze", "copper"),
        ("block/clay/flowerpot/teal", "clay"),
        ("block/flower_pot", "clay"),
        ("block/clay/jar/rutile", "clay"),
        ("block/wood/fruitpress/side", "wood"),
        ("block/wood/manger/spelt", "food"),
        ("block/stone/polishedrock/granite", "polished-stone"),
        ("block/metal/polished-copper", "copper"),
        ("block/wood/bark/oak", "bark"),
        ("block/wood/debarked/oak", "wood"),
        ("block/stone/rock/obsidian1", "gem"),
        ("block/stone/sand/granite", "sand"),
        ("block/stone/rock/sandstone1", "stone"),
        ("block/stone/rock/chalk1", "plaster"),
        ("block/iron_door", "iron"),
        ("block/oak_leaves", "leaf"),
        ("block/plant/flower/marigold", "leaf"),
        ("block/ironwood", "wood"),
        ("item/goldfish", "food"),
        ("block/cloth/wool/gold", "fur"),
        ("block/linen/silver", "cloth"),
        ("block/cloth/iron", "iron"),
        ("block/metal/rope/copper", "copper"),
        ("block/wood/shingles/oak", "wood"),
        ("block/clay/shingles/red", "brick"),
        ("block/stone/rock/rocksalt", "polished-stone"),
        *((path, "") for path in ("item/marigold", "item/reptile", "item/template", "item/bleach", "block/tinder")),
        ("entity/cat/silver", ""),
    ],
)
def test_the_path_names_the_finish(path, finish):
    assert substance_of(f"test:{path}").finish == finish


def test_words_are_whole_and_singular():
    assert words_in("wornsteelplates_v2-berries") == ("worn", "steel", "plate", "v", "berry")
    assert words_in("a" * 100_000) == ("a" * 100_000,)


def test_every_word_means_a_finish_that_exists():
    assert {one.finish for one in (*MEANINGS.values(), *REALMS.values())} <= {"", *built_in()}


@pytest.mark.parametrize(
    ("fields", "finish"),
    [
        ({"blockmaterial": "Ceramic"}, "clay"),
        ({"sounds": {"place": "game:block/planks"}}, "wood"),
        ({"textures": {"up": {"base": "block/odd"}, "all": {"base": "block/steel"}}}, "steel"),
        ({"blockmaterial": "Stone", "variantgroups": [{"code": "metal", "states": ["odd"]}]}, "iron"),
        ({"blockmaterial": 7, "sounds": []}, ""),
    ],
)
def test_the_block_speaks_where_the_path_does_not(mod, fields, finish):
    mod.texture("block/steel", picture(GREY))
    mod.cube("thing", texture := mod.texture("block/odd", picture(GREY)), **fields)
    assert Drafter(mod.open()).subject(texture).substance.finish == finish


@pytest.mark.parametrize("path", ["block/wood/path/oak", "block/wood/shingles/oak", "block/pine_wall"])
def test_wood_is_never_masonry(path):
    assert substance_of(f"test:{path}").relief == "built"
