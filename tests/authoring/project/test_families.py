import numpy as np

from tests.authoring.walls import DARK, GREY, PALE, RED, courses, picture, scribble, wall
from vsrtx_blender.authoring.project import families as module
from vsrtx_blender.authoring.project.families import find_families
from vsrtx_blender.long_work import finished


def kinds(families, texture):
    return {one.texture.rpartition("/")[2]: (one.same_layout, one.doubtful) for one in families.siblings(texture)}


def test_siblings_by_picture_take_like_and_those_by_name_take_steps(mod):
    head = mod.texture("block/stone/brick/granite1", wall(GREY, DARK))
    mod.texture("block/other/recoloured", wall(RED, DARK, seed=1))
    mod.texture("block/other/inverted", 255 - wall(GREY, DARK) | np.uint8([0, 0, 0, 255]))
    mod.texture("block/stone/brick/granite2", wall(GREY, DARK, courses(shift=3)))
    mod.texture("block/stone/brick/basalt1", wall(PALE, DARK, courses(shift=5)))
    mod.texture("block/stone/brick/dust1", picture(GREY, grain=30))
    mod.texture("block/other/unrelated", picture(GREY, grain=30, seed=2))
    families = finished(find_families(mod.open(), heads={head}))
    assert kinds(families, head) == {
        "recoloured": (True, False),
        "inverted": (True, False),
        "granite2": (False, False),
        "basalt1": (False, False),
        "dust1": (False, True),
    }
    assert [len(family.textures) for family in families.all] == [5, 1, 1]
    assert families.family_of("test:block/other/inverted").head == head


def test_alternates_are_siblings_whatever_their_names(mod):
    one, other = mod.texture("block/a", wall()), mod.texture("block/b", picture(GREY))
    mod.cube("wall", one, textures={"all": {"base": one, "alternates": [{"base": other}]}})
    assert [sibling.reason for sibling in finished(find_families(mod.open())).siblings(one)] == ["Alternate"]


def test_plain_pictures_and_other_outlines_share_no_layout(mod):
    holed = wall()
    holed[:, :16, 3] = 0
    for name, pixels in zip("abcd", (picture(RED, grain=0), picture(GREY, grain=0), wall(), holed), strict=True):
        mod.texture(f"block/{name}", pixels)
    assert len(finished(find_families(mod.open())).all) == 4


def test_a_plate_with_a_port_is_a_doubtful_sibling_of_the_plain_one(mod):
    plain = mod.texture("block/a", picture(GREY, grain=25))
    ported = picture(GREY, grain=25)
    ported[8:16, 8:16] = picture(GREY, grain=45, seed=1)[:8, :8]
    mod.texture("block/b", ported)
    assert kinds(finished(find_families(mod.open())), plain) == {"b": (True, True)}


def test_large_pictures_are_compared_too(mod):
    head = mod.texture("block/a", wall(side=128))
    mod.texture("block/b", wall(GREY, side=128, seed=1))
    mod.texture("block/c", wall(joints=courses(128, shift=3), side=128, seed=2))
    assert kinds(finished(find_families(mod.open())), head) == {"b": (True, False)}


def test_every_readable_texture_is_in_one_family_and_the_work_can_pause(mod, monkeypatch):
    names = [mod.texture(f"block/x/y/{'abc'[seed % 3]}{seed}", scribble(seed // 2, 6)) for seed in range(60)]
    mod.write("textures/block/broken.png", b"no picture")
    mod.write("blocktypes/broken.json", "{alternates")
    monkeypatch.setattr(module, "SLICE", 0)
    shares = []
    families = finished(find_families(mod.open()), shares.append)
    assert sorted(texture for family in families.all for texture in family.textures) == sorted(names)
    assert len(shares) > 60 and shares == sorted(shares) and shares[-1] <= 1
    assert families.siblings("test:block/broken") == []
