"""Contract: "Material files". Each rule gives its own nits, so a render shows which one won."""

import numpy as np

from tests.conformance.rig import WHITE, element
from tests.mods import solid
from vsrtx_blender import api

HALF_MASK = solid((200, 0, 128, 255))


def nits(value):
    return {"emissiveNits": value, "emissiveColor": [1, 1, 1]}


def glowing(rig, *paths, **fields):
    for path in paths:
        rig.block(texture=rig.mod.texture(path, solid(WHITE)), elements=[element(glow=255)], **fields)


def test_patterns_match_by_segment_in_their_own_domain(rig, close):
    glowing(rig, "block/a/one", "block/a/deep/two", "block/b/deep/three", "other:block/a/one")
    rig.mod.rules({"**": nits(1), "block/a/*": nits(2), "block/b/**": nits(3)}, "materials/own.json")
    rig.mod.rules({"**": nits(4)}, "other:materials/own.json")
    close(rig.middles()[:, 0], [2, 1, 3, 4])


def test_the_most_specific_rule_wins_field_by_field(rig, close):
    glowing(rig, "block/lamp/exact", "block/lamp/other")
    rig.mod.rules({"block/lamp/exact": {"emissiveNits": 7}}, "materials/own.json")
    rig.pack("later").rules({"block/**": {"emissiveNits": 2, "emissiveColor": [1, 0, 0]}}, "test:materials/later.json")
    close(rig.middles(), np.outer([7, 2], [1 / 0.2627, 0, 0]))


def test_ties_go_by_load_order_then_file_name(rig, close):
    glowing(rig, "block/one", "block/two")
    rig.mod.rules({"block/one": nits(1), "block/two": nits(2)}, "materials/z.json")
    rig.mod.rules({"block/two": nits(3)}, "materials/b.json")
    rig.pack("later").rules({"block/one": nits(4)}, "test:materials/a.json")
    close(rig.middles()[:, 0], [4, 2])


def test_a_repaint_drops_earlier_maps_and_rules(rig, close):
    repainted, copied = (rig.texture(WHITE, None, HALF_MASK, nits(1000)) for _ in range(2))
    for texture in (repainted, copied):
        rig.block(texture=texture)
    with_own_maps = rig.texture(WHITE, None, HALF_MASK, {"emissiveNits": 1000, "emissiveColor": [1, 0, 0]})
    rig.block(texture=with_own_maps)
    pack, paler = rig.pack("theme"), solid((255, 255, 255, 254))
    pack.texture(repainted, paler)
    pack.texture(copied, solid(WHITE)[..., :3])  # the same pixels in another file
    pack.texture(with_own_maps, paler, m=solid((200, 0, 255, 255)))
    rig.pack("later").rules({with_own_maps.partition(":")[2]: {"emissiveNits": 5}}, "test:materials/later.json")
    close(rig.middles()[:, 1], [0, 1000 * (128 / 255) ** 2, 5])


def test_each_map_comes_from_the_latest_origin_that_has_it(rig, close):
    replaced, kept = (rig.texture(WHITE, None, HALF_MASK, nits(255**2)) for _ in range(2))
    for texture in (replaced, kept):
        rig.block(texture=texture)
    pack = rig.pack("later")
    pack.texture(replaced, m=solid((200, 0, 40, 255)))
    pack.texture(kept, n=solid((128, 128, 255, 128)))
    close(rig.middles()[:, 0], [40**2, 128**2])


def test_a_blocks_override_applies_only_under_planned_rules(rig, close):
    glowing(rig, "block/lamp", attributes={"vsrtxMaterial": {"all": {"emissiveNits": 9}}})
    glowing(rig, "block/lamp")
    rig.mod.rules({"block/lamp": nits(2)}, "materials/own.json")
    close(rig.middles()[:, 0], [2, 2])
    api.change_settings(planned_rules=True)
    close(rig.middles()[:, 0], [9, 2])
