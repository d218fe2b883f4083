import numpy as np
import pytest

from tests.mods import solid
from tests.stage.props import TINY, nits, render_nits, staged
from vsrtx_blender import api
from vsrtx_blender.game.targets import open_target
from vsrtx_blender.game.types.particles import glowing_particles
from vsrtx_blender.stage.options import Options
from vsrtx_blender.stage.staging import Stage

FIRE = {
    "hsvaColor": [{"avg": 0}, {"avg": 255}, {"avg": 255}, {"avg": 255}],
    "posOffsetByType": {"*": [{"var": 0.2}, {"avg": 0.1}, {"var": 0.2}]},
    "velocity": [{}, {"avg": 0.2}, {}],
    "gravityEffect": {},
    "quantity": {"avg": 0.3},
    "lifeLength": {"avg": 0.4},
    "particleModel": "Quad",
    "vertexFlags": 128,
}


def brazier(mod, *kinds, **fields):
    return mod.cube(
        "brazier", mod.texture("iron", solid((120, 120, 120, 255))), particleProperties=list(kinds), **fields
    )


def particles(mod, target):
    return glowing_particles(assets := mod.open(), open_target(assets, target))


def test_only_glowing_particles_count_and_they_start_on_top_of_the_box(mod):
    box = {"x1": 0, "y1": 0, "z1": 0, "x2": 1, "y2": 0.5, "z2": 0.5, "rotateY": 180}
    [fire] = particles(mod, brazier(mod, FIRE | {"vertexFlags": 0}, FIRE, collisionbox=None, selectionbox=box))
    assert fire.starts == ((0.5, 0.5, 0.75),)
    assert (fire.life, fire.size, fire.per_second, fire.offset[1]) == ((2, 0), (0.25, 0), 9, (0.1, 0))


@pytest.mark.parametrize("junk", [None, 3, "x", [], [[]], {}, {"avg": 1e300, "var": -1e300}, {"avg": -2}])
def test_no_field_can_stop_a_stage(blender, mod, junk):
    target = brazier(mod, junk, *(FIRE | {name: junk} for name in [*FIRE, "size", "sizeEvolve"]), collisionboxes=junk)
    staged(*api.load(mod.open(), target).objects, lux=1000)


def test_flames_are_seeded_move_loop_and_light_nothing(blender, mod):
    block = api.load(mod.open(), brazier(mod, FIRE)).objects
    view = {"camera_position": (0.5, -5, 2), "camera_target": (0.5, -0.5, 0.8), "size": (24, 24), "seconds": 2}
    stage, again, bare = (staged(*block, **view) for _ in range(3))
    next(thing for thing in bare.scene.objects if thing.name.startswith("Flames")).hide_render = True
    first, unlit = render_nits(stage), render_nits(bare)
    is_flame = first[..., 0] > 1.3 * first[..., 1]
    assert is_flame[:12].sum() > 10 and not is_flame[12:].any()
    assert np.array_equal(render_nits(again), first)
    assert not np.allclose(render_nits(stage, 20), first, rtol=0.1)
    assert render_nits(stage, 61) == pytest.approx(first, rel=0.01)
    assert first[12:].mean() == pytest.approx(unlit[12:].mean(), rel=0.01)
    assert stage.objects == block and not block[0].children
    assert len(staged(*block, flames=False).scene.objects) == len(stage.scene.objects) - 1


def test_the_studio_dims_for_an_emitter_and_leaves_its_nits(blender, mod):
    m = solid((255, 0, 255, 255))
    mod.rules({"ember": {"emissiveNits": 30, "emissiveColor": [1, 1, 1]}})
    block = api.load(mod.open(), mod.cube("ember", mod.texture("ember", solid((0, 0, 0, 255)), None, m))).objects
    stage = staged(*block)
    assert nits(stage)[6, 8] == pytest.approx(30, rel=0.01)
    assert 30 * 2**stage.scene.view_settings.exposure > 1.2, "brighter than white"
    assert Stage.build(block, stage.locked()).studio_lux == stage.studio_lux < 100
    assert staged(*block, studio_lux=500).studio_lux == 500 and staged(*block, lux=1000).studio_lux == 1000


def test_samples_follow_what_is_in_the_shot(addon, mod):
    target = mod.cube("stone", mod.texture("stone", solid((120, 120, 120, 200))))
    block = api.load(mod.open(), target).objects
    stage = Stage.build(block, Options(lux=1000, device=TINY["device"]))
    cycles = stage.scene.cycles
    assert (cycles.samples, cycles.use_light_tree) == (8, False)
    addon.context.window.scene = stage.scene
    api.edit(mod.open(), target).set_scalars(**{"class": "glass"})
    stage.scene.view_layers[0].update()
    assert cycles.preview_samples == 32
    api.edit(mod.open(), target).set_scalars(**{"class": None})
    for changes in ({"stage": "cave"}, {"held_light": "torch"}, {"denoise": False}, {"f_stop": 2}):
        stage.update(Options(lux=1000, **changes))
        assert cycles.samples == 32
