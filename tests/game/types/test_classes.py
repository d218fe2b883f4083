"""Expected places follow from the game's rules and the sample's corner box: (0, 0, 0) to (0.25, 0.5, 0.125)."""

import copy
import random
from dataclasses import replace
from math import pi

import numpy as np
import pytest

from tests.game import samples
from tests.game.parts import bounds, problem_codes
from tests.game.types.class_samples import BLOCKS, DOCUMENTS, assets_of, beam, holding, placed, slots
from tests.trees import encoded
from vsrtx_blender.game.builds import Build, build_model
from vsrtx_blender.game.switching import switched, switches_of
from vsrtx_blender.game.targets import list_targets, open_target
from vsrtx_blender.game.types.looks import split_look, with_look
from vsrtx_blender.game.usage import usage_of
from vsrtx_blender.problems import VsrtxError

AS_BUILT = [[0, 0, 0], [0.25, 0.5, 0.125]]
QUARTER = [[0, 0, 0.75], [0.125, 0.5, 1]]  # north goes to the west
HALF = [[0.75, 0, 0.875], [1, 0.5, 1]]
CUBE = [[0, 0, 0], [1, 1, 1]]
TIN, WATER, HERB, JUG = (1, 1, 4), (1, 2, 2500), (0, 101, 1), (0, 102, 1)
DOUGH, PLUMS, STONE = (1, 3, 1), (1, 4, 10), (0, 104, 32)


@pytest.fixture(scope="module")
def assets():
    return assets_of()


def pictures(model):
    return " ".join(sorted({surface.texture.name.replace("game:", "") for surface in model.surfaces}))


@pytest.mark.parametrize(
    ("target", "textures", "box"),
    [
        ("junk", "a", AS_BUILT),
        ("junk[type=lamp]", "wax", QUARTER),
        ("JUNK[Type=Stool, overrideTextureCode=red]", "red", AS_BUILT),
        ("junk[type=pipes/bend]", "a", AS_BUILT),
        ("modjunk[type=lamp]", "wax", QUARTER),
        ("rubble[type=heap-chalk]", "chalk", AS_BUILT),
        ("books[variant=half]", "a", AS_BUILT),
        ("books[variant=full]", "a b", [[0, 0, -0.5], [1, 1, 0.625]]),
        ("chest", "plain", HALF),
        ("chest[type=rich]", "rich", HALF),
        ("crate[type=ash,label=tools]", "ash paper", HALF),
        ("crate[lidState=opened]", "b", CUBE),
        ("rack[material=elm]", "elm", AS_BUILT),
        ("cloth", "block/cloth/tapestry/hunt", AS_BUILT),
        ("cloth[rotten=true]", "block/cloth/tapestry/hunt++0~block/cloth/tapestryoverlay/rotten1", AS_BUILT),
        ("door[opened=true]", "a", [[0, 0, -0.25], [0.125, 0.5, 0]]),
        ("pot[plant=herb]", "a herb", [[0, 0, 0], [0.25, 1.5, 0.125]]),
        ("logs", "a", CUBE),
        ("ingots[material=tin]", "tin", CUBE),
        ("foliage", "pear/leaf pear/twig", CUBE),
        ("foliage[foliageState=ripe]", "pear/old pear/twig", CUBE),
        ("foliage[foliageState=flowering]", "pear/bloom pear/twig", CUBE),
        ("foliage[foliageState=bare]", "pear/twig", CUBE),
        ("barrel[sealed=true]", "b", CUBE),
        ("barrel[holds=plum]", "a plums", [[0, 0, 0], [1, 0.75, 1]]),
        ("bucket[holds=water]", "a water", [[0, 0, 0], [1, 11 / 16, 1]]),
        ("jar", "base label-empty", AS_BUILT),
        ("jar[label=tin,sealed=true]", "base label-tin seal", AS_BUILT),
        ("bowl[recipeCode=stew]", "a broth", [[0, 0, 0], [1, 9 / 16, 1]]),
        ("bowl[recipeCode=stew,holds=plum]", "a broth stewed", [[0, 0, 0], [1, 0.75, 1]]),
        ("pie-raw", "crust1 jam", [[0, 0, 0], [1, 1.5, 1]]),
        ("pie-perfect[topCrustType=none]", "crust3 jam", CUBE),
        ("books[variant=half,loreCode=book]", "a book", [[0, 0, 0], [0.25, 0.5, 0.25]]),
        ("trader[chest=suit,back=gilt]", "a gold tan", [[0, 0.5, -0.25], [0.125, 2, 0]]),
        ("wall", "b", CUBE),
        ("trough[contentCode=rye]", "a grain", CUBE),
        ("mill[sailLength=2]", "windmill-2blade", AS_BUILT),
        ("toggle", "a toggle-stand", AS_BUILT),
        ("crusher", "pulverizer-base pulverizer-top", AS_BUILT),
        ("gear[view=inventory]", "held", CUBE),
        ("cheese[view=inventory]", "a", AS_BUILT),
        ("suit", "a", [[0.5, 0.5, 0.5], [0.75, 2, 0.625]]),
        ("scarf", "a", [[0.5, 0.5, 0.5], [0.75, 25 / 16, 0.625]]),
        ("belt", "belt", [[0.5, 0.5, 0.5], [9 / 16, 25 / 16, 9 / 16]]),
        ("pawn", "ash", AS_BUILT),
        ("pawn[size=big,wood=elm]", "elm", CUBE),
        ("player[baseskin=dark]", "dark hair/red", [[0, 0.5, -0.25], [0.125, 2, 0]]),
    ],
)
def test_a_look_alone(assets, target, textures, box):
    model = open_target(assets, target)
    assert (pictures(model), problem_codes(model)) == (textures, [])
    np.testing.assert_allclose(bounds(model), box, atol=1e-5)


@pytest.mark.parametrize(
    ("code", "tree", "textures", "box"),
    [
        ("junk", {"type": "pipes/bend", "meshAngle": pi, "offsetY": 1.0}, "a", [[0.75, 1, 0.875], [1, 1.5, 1]]),
        ("chest", {"type": "rich", "meshAngle": pi / 2}, "rich", QUARTER),
        ("chest", None, "plain", HALF),
        ("crate", {"type": "ash", "meshAngle": pi, "label": ""}, "ash", AS_BUILT),
        ("rack", {"type": "stool", "material": "elm", "meshAngleRad": pi / 2}, "elm", QUARTER),
        ("door", {"rotateYRad": pi / 2, "invertHandles": True}, "a", [[0, 0, 0], [0.125, 0.5, 0.25]]),
        ("hatch", {"attachedFace": 5, "rotDeg": 0}, "a", [[0.75, 0.5, 0], [1, 1, 0.125]]),
        ("hatch", {"attachedFace": 1, "rotDeg": 0}, "a", QUARTER),
        ("pot", holding(HERB, meshAngle=pi), "a herb", [[0.75, 0, 0.875], [1, 1.5, 1]]),
        ("ground", holding(TIN), "tin", [[0, 0, 0], [1, 0.25, 1]]),
        ("ground", holding(None, JUG), "a", [[-0.25, 1, 0.25], [0, 1.5, 0.375]]),
        ("logs", holding((1, 1, 5)), "a", [[0, 0, 0], [1, 3 / 16, 1]]),
        ("ingots", holding(TIN), "tin", [[0, 0, 0], [1, 0.25, 1]]),
        ("coal", holding(TIN), "coal", [[0, 0, 0], [1, 0.25, 1]]),
        ("beam", {"beams": beam((0, 0.5, 0.5), (2.5, 0.5, 0.5), 103)}, "a", [[0, 0.375, 0.375], [2.5, 0.625, 0.625]]),
        (
            "chiseledblock",
            {"materials": [104], "beams": beam((0.5, 1, 0.5), (0.5, 3, 0.5), 103)},
            "a stone",
            [[0, 0, 0], [1, 3, 1]],
        ),
        ("foliage", {"treeType": "pear", "foliageState": 0, "growthDir": 4}, "pear/twig", CUBE),
        ("bucket", {"meshAngle": pi}, "a", HALF),
        ("barrel", holding(None, WATER), "a water", [[0, 0, 0], [1, 0.5, 1]]),
        ("barrel", holding(PLUMS), "a plums", [[0, 0, 0], [1, 0.5, 1]]),
        ("crate", holding(None, STONE, lidState="opened"), "b stone", CUBE),
        ("crate", holding(TIN, lidState="opened"), "elm", HALF),
        ("shelf", holding(*[None] * 7, JUG), "a", [[0.125, 0.625, 0.5], [0.25, 1.125, 0.75]]),
        ("case", holding(*[None] * 3, JUG, rotation3=pi / 4), "a", [[0.3125, 0.063, 0.875], [0.406, 0.438, 1.0625]]),
        ("molds", holding(None, JUG), "a", [[-0.625, 0, 0], [-0.375, 0.5, 0.125]]),
        ("omok", holding(*[None] * 16, JUG), "a", [[0.1, 0, 0.1], [0.35, 0.5, 0.225]]),
        ("tools-south", holding(JUG), "a", [[0.43, 0.5, 0.633], [0.505, 0.65, 0.933]]),
        ("library", holding(*[None] * 8, JUG), "a", [[-0.25, 8.5 / 16, -0.25], [0, 16.5 / 16, -0.125]]),
        ("gate", {"repairState": 2}, "repairstate2", CUBE),
        ("gate", {"repairState": 4}, "a", AS_BUILT),
        ("pit", {"lit": False}, "cold", CUBE),
        ("anvil", {"meshAngle": pi / 2}, "a", QUARTER),
        ("mold", {"quantityMolds": 2}, "a", [[-0.25, 0, 0], [7 / 16, 0.5, 0.125]]),
        ("sign-ground", {"meshAngle": pi / 2}, "a", QUARTER),
        ("sign-wall", {"meshAngle": pi / 2}, "a", HALF),
        ("jar", holding(TIN), "base label-tin", AS_BUILT),
        ("jar", holding(TIN, recipeCode="soup"), "base label-meal", AS_BUILT),
        ("ground", holding((0, 107, 1, {"contents": slots(TIN)})), "base label-tin", AS_BUILT),
        (
            "pie-perfect",
            holding((0, 105, 1, {"contents": slots(DOUGH, PLUMS), "bakeLevel": 1, "topCrustType": 0})),
            "crust2 jam",
            CUBE,
        ),
        ("claypot-cooked", holding(PLUMS, PLUMS, recipeCode="stew"), "a stewed", [[0, 0, 0], [1, 18.5 / 16, 1]]),
        ("fire-cold", holding(TIN, (0, 108, 1)), "opened-empty part-lid wide", [[0, 0, 0], [0.25, 14.5 / 16, 0.125]]),
        ("fire-cold", holding(TIN, TIN), "cold", CUBE),
        ("fire-cold", holding(TIN, JUG), "a spit", [[0, 0, 0], [0.25, 1.5, 0.125]]),
        ("fire-cold", holding(), "extinct", CUBE),
        ("fire-cold", holding(TIN), "cold", CUBE),
        ("trough", holding((1, 1, 2), contentCode="rye"), "a", AS_BUILT),
        ("mill", {"sailLength": 2}, "windmill-2blade", AS_BUILT),
    ],
)
def test_a_placed_block_follows_its_tree(assets, code, tree, textures, box):
    model = placed(assets, code, tree)
    assert (pictures(model), problem_codes(model)) == (textures, [])
    np.testing.assert_allclose(bounds(model), box, atol=1e-3)


def test_a_placed_container_picks_among_as_many_pictures_as_its_type_allows(assets):
    assert pictures(placed(assets, "urn", {"type": "old"}, copies=30)) == "1"
    assert pictures(placed(assets, "urn", {"type": "odd"}, copies=30)) == "1 2"


def test_clutter_of_one_type_stands_each_in_its_own_way(assets):
    trees = [{"meshAngle": pi / 2}, {"offsetX": 1.0}, {"meshAngle": pi}, {}]
    cells = [(0, 0, 3 * place) for place in range(4)]
    saved = {cell: encoded({"type": "pipes/bend", **tree}) for cell, tree in zip(cells, trees, strict=True)}
    quads = build_model(assets, replace(Build.from_blocks(dict.fromkeys(cells, "junk")), trees=saved), "row").quads
    for cell, box in zip(cells, (QUARTER, np.add(AS_BUILT, (1, 0, 0)), HALF, AS_BUILT), strict=True):
        corners = quads.positions[quads.cell[:, 2] == cell[2]].reshape(-1, 3) - cell
        np.testing.assert_allclose([corners.min(axis=0), corners.max(axis=0)], box, atol=1e-5)


def test_a_mirrored_door_still_faces_outwards(assets):
    corners = placed(assets, "door", {"invertHandles": True}).quads.positions
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    assert ((normals * (corners.mean(axis=1) - corners.mean(axis=(0, 1)))).sum(axis=1) > 0).all()


def test_neighbours_take_a_walls_cap_and_an_axles_stands(assets):
    wall = placed(assets, "wall", others={(0, 1, 0): "wall"})
    lower = wall.quads.cell[:, 1] == 0
    assert {wall.surfaces[index].texture.base for index in wall.quads.surface[lower]} == {"game:a"}
    assert pictures(placed(assets, "axle-we")) == "a"
    assert (
        pictures(placed(assets, "axle-we", others={(0, -1, 0): "stone", (1, 0, 0): "axle-we"}))
        == "a axle-stand-west stone"
    )


def test_a_plant_sinks_onto_farmland(assets):
    assert bounds(placed(assets, "herb", others={(0, -1, 0): "field", (0, 0, 2): "herb"}))[0][1] == -1 / 16
    assert bounds(placed(assets, "herb", others={(0, 1, 0): "field"})) == tuple(AS_BUILT)


def test_what_is_not_drawn_is_said_and_counted(assets):
    assert problem_codes(open_target(assets, "cheese")) == ["not-drawn"]
    assert problem_codes(open_target(assets, "rack")) == problem_codes(placed(assets, "rack", holding())) == []
    (problem,) = placed(assets, "rack", holding(JUG), {(2, 0, 0): "cheese", (4, 0, 0): "cheese"}).problems
    assert problem.code == "not-drawn"
    assert all(words in problem.message for words in ("3 block(s)", "2 x game:cheese", "1 x game:rack"))
    assert "(game:cheese)" in placed(assets, "shelf", holding((0, 106, 1))).problems[0].message
    gone = placed(assets, "junk", {"type": "gone"})
    assert ("'gone'" in gone.problems[0].message, len(gone.quads)) == (True, 0)
    assert "damaged" in placed(assets, "beam", {"beams": b"\x0a\x7f"}).problems[0].message


def test_a_shape_that_an_attribute_adds_is_said_on_the_variants_that_have_it(mod):
    groups = [{"code": "stage", "states": ["1", "2"]}]
    mod.cube("rye", "a", variantgroups=groups, attributes={"onFarmlandShapeByType": {"*-2": {"base": "low"}}})
    assert [problem_codes(open_target(mod.open(), f"rye-{stage}")) for stage in "12"] == [[], ["not-drawn"]]


@pytest.mark.parametrize("block_entity", ["Crock", "CookedContainer", "Meal", "Pie", "Bookshelf"])
def test_contents_are_said_to_be_missing_under_a_mods_own_class(block_entity):
    own = {"code": "own", "class": "ModsOwn", "entityClass": block_entity, "shape": {"base": "corner"}}
    assets = assets_of(DOCUMENTS | {"blocktypes/own.json": own})
    assert "not-drawn" in problem_codes(placed(assets, "own", holding(PLUMS)))
    assert "not-drawn" not in problem_codes(placed(assets, "own", holding()))
    assert "not-drawn" not in problem_codes(placed(assets, "library", holding(JUG)))


def test_a_picture_is_best_seen_on_its_own_block_and_not_in_a_barrel():
    faces = {side: {"texture": f"#{side}"} for side in ("up", "down")}
    tree = {"code": "tree", "shape": {"base": "tree"}, "textures": {"up": {"base": "plums"}, "down": {"base": "bark"}}}
    shape = {"elements": [{"from": [0, 0, 0], "to": [1, 1, 1], "faces": faces}]}
    usage = usage_of(assets_of(DOCUMENTS | {"blocktypes/tree.json": tree, "shapes/tree.json": shape}))
    assert usage.targets("game:plums") == ["game:barrel[holds=game:plum]", "game:tree"]
    assert usage.plainest("game:plums").target == "game:tree"


def test_an_unknown_classes_look_is_a_stated_guess(assets):
    model = open_target(assets, "board", a="oak")
    assert (pictures(model), problem_codes(model)) == ("oak", ["guessed-look"])


def test_choices_and_a_targets_text_are_the_same(assets):
    model = open_target(assets, "crate[type=elm]", label="tools", type="ash")
    assert model.name == open_target(assets, model.name).name == "game:crate[type=ash,label=tools]"
    assert open_target(assets, "junk", type="lamp").surfaces[0].owner.light_hsv == (1, 2, 3)
    assert "Did you mean stool" in open_target(assets, "junk", type="stoop").problems[0].message
    assert problem_codes(open_target(assets, "stone", type="x")) == ["bad-choice"]
    with pytest.raises(VsrtxError, match=r"no choice called tipe. Use alternate, type"):
        open_target(assets, "junk", tipe="stool")


@pytest.mark.parametrize(
    "target",
    [
        "crate[lidState=open]",
        "crate[label=tool]",
        "junk[type=lamp,overrideTextureCode=red]",
        "door[opened=maybe]",
        "rack[material=oak]",
        "foliage[foliageState=rip]",
        "gear[view=hand]",
        "pie-raw[pieSize=9]",
        "pie-raw[filling=water]",
        "bucket[holds=plum]",
        "bowl[recipeCode=stew,holds=dough]",
    ],
)
def test_a_value_that_a_choice_does_not_have_is_said(assets, target):
    assert problem_codes(open_target(assets, target)) == ["bad-choice"]


def test_any_look_survives_its_text():
    chance = random.Random(0)
    for _ in range(300):
        look = {"".join(chance.choices("ab%,=[]:/2C", k=3)): "".join(chance.choices("ab%,=[]:/2C", k=4)) for _ in "12"}
        assert split_look(with_look("a:b", look)) == ("a:b", look)


def test_switching_keeps_what_still_fits(assets):
    assert switches_of(assets, "crate[type=ash]").look == {"type": "ash", "lidState": "closed", "label": ""}
    assert switched(assets, "crate[type=ash]", {"label": "tools"}) == "game:crate[type=ash,label=tools]"
    assert switched(assets, "junk[type=stool,overrideTextureCode=red]", {"type": "lamp"}) == "game:junk[type=lamp]"
    assert switched(assets, "pawn", {"wood": "elm"}) == "game:pawn[size=big,wood=elm]"


def test_users_are_exactly_what_the_listed_targets_draw(assets):
    drawn = {}
    for target in (target for kind in ("block", "item", "entity") for target in list_targets(assets, kind)):
        for alternate in range(switches_of(assets, target).alternates):
            model = open_target(assets, target, alternate=alternate)
            assert model.name == target
            for layer in (layer for surface in model.surfaces for layer in surface.texture.layers):
                drawn.setdefault(layer, set()).add(target)
    usage = usage_of(assets)
    assert set(usage.textures()) == drawn.keys() - {"game:unknown"}
    assert all(set(usage.targets(texture)) <= drawn[texture] for texture in usage.textures())
    assert usage.targets("game:rich") == ["game:chest[type=rich]"]
    assert usage.targets("game:red") == [
        f"game:{name}[type=stool,overrideTextureCode=red]" for name in ("junk", "modjunk")
    ]


def test_damaged_attributes_and_trees_give_models_or_messages():
    chance, opened = random.Random(0), 0
    odd = [True, -1, 2**31 - 1, 1e300, float("nan"), "", "x", b"\xff", {}, {"slots": {"0": {"id": 1}}}, [], (1, 9, -5)]
    keys = "type variant meshAngle inventory beams foliageState growthDir sailLength attachedFace types overrideLayout"
    for name in [name for name in DOCUMENTS if not name.startswith("shapes")]:
        document = copy.deepcopy(DOCUMENTS[name])
        for holder, key in chance.sample(list(samples.slots_in(document)), 2):
            holder[key] = copy.deepcopy(chance.choice(samples.ODD_VALUES))
        assets, code = assets_of(DOCUMENTS | {name: document}), DOCUMENTS[name].get("code", "trader")
        usage_of(assets).textures()
        try:
            targets = (target for kind in ("block", "item", "entity") for target in list_targets(assets, kind))
            opened += len([open_target(assets, target) for target in targets if target.startswith(f"game:{code}")])
            if code in BLOCKS:
                model = placed(assets, code, {key: chance.choice(odd) for key in chance.sample(keys.split(), 6)})
                assert np.isfinite(model.quads.positions).all()
        except VsrtxError:
            continue
    assert opened > 50
