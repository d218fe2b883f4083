from tests.mods import solid
from vsrtx_blender.authoring.texels.model_thumbnail import model_picture
from vsrtx_blender.contract.library import Library
from vsrtx_blender.game.targets import open_target


def picture(mod, target):
    assets = mod.open()
    return model_picture(open_target(assets, target), Library(assets).material)


def test_a_cube_shows_its_top_north_and_west_without_gaps(mod):
    colours = {"all": (90, 90, 90), "up": (150, 0, 0), "north": (0, 150, 0), "west": (0, 0, 150)}
    for side, colour in colours.items():
        mod.texture(side, solid((*colour, 255)))
    shown = picture(mod, mod.cube("a", "", textures={side: {"base": side} for side in colours}))
    assert [shown[at][:3].argmax() for at in ((10, 32), (42, 20), (42, 50))] == [0, 1, 2]
    assert shown[18:48, 8:56, 3].all() and not shown[0, 0, 3]


def test_what_draws_nothing_has_an_empty_picture(mod):
    assert not picture(mod, mod.cube("a", "x", drawtype="empty")).any()
