"""Contract: "Emission", "Emission from the shape's glow flag", "Emitter calibration" and run-time behaviour."""

import numpy as np

from tests.conformance.formulas import LUMA, UP, blackbody, normalised, reflected, working
from tests.conformance.rig import GREY, SIX_FACES, WHITE, element, noise
from tests.mods import solid
from vsrtx_blender import api
from vsrtx_blender.scene.runtime import set_runtime

FLAME = (255, 150, 40, 255)
WHITE_LIGHT = {"emissiveNits": 1000, "emissiveColor": [1, 1, 1]}
NO_MASK = (200, 0, 0, 255)
FULL_MASK = (200, 0, 255, 255)


def masks(*columns):
    m = solid(NO_MASK)
    m[..., 2] = columns
    return m


def flame(size=0.4, **labels):
    """A small cube whose top is the middle of the block's face."""
    return element(SIX_FACES, (8 - size / 2, 16 - size, 8 - size / 2), (8 + size / 2, 16, 8 + size / 2), **labels)


def test_emission_is_colour_times_mask_squared_times_nits(rig, close):
    m = solid(NO_MASK, 16)
    m[..., 2] = np.arange(256).reshape(16, 16)
    for base in (FLAME, WHITE):  # white shows that the 0.9 clamp stays out of it
        rig.block(solid(base, 16), None, m, {"emissiveNits": 530_000})
    close(rig.faces(16), working([[[FLAME]], [[WHITE]]]) * (m[..., 2:3] / 255) ** 2 * 530_000)


def test_an_emitter_colour_replaces_the_texels(rig, close):
    rig.block(FLAME, None, FULL_MASK, {"emissiveNits": 2, "emissiveColor": [0, 30, 6]})
    rig.sun(UP)
    close(rig.middles(), 2 * normalised((0, 30, 6)) + reflected(working(FLAME), UP, roughness=200 / 255))


def test_a_temperature_gives_a_blackbodys_colour(rig, close):
    temperatures = (1500, 2000, 4000, 6500)
    for kelvin in temperatures:
        rig.block(FLAME, None, FULL_MASK, {"emissiveNits": 1, "emissiveKelvin": kelvin})
    seen = rig.middles()
    close(seen, [blackbody(kelvin) for kelvin in temperatures], floor=0.1)
    assert seen[0] @ (-0.0182, -0.1006, 1.1187) < -0.05  # its blue in Rec.709


def test_the_four_glow_cases(rig, close):
    glowing, some = [element(glow=64)], masks(0, 100, 200, 255)
    rig.block(rule=WHITE_LIGHT, elements=glowing)
    rig.block(m=some, rule=WHITE_LIGHT, elements=glowing)
    rig.block(m=NO_MASK, rule=WHITE_LIGHT, elements=glowing)
    rig.block(rule=WHITE_LIGHT)
    rig.block(rule=WHITE_LIGHT, vertexFlags={"glowLevel": 64})
    glow = np.full(4, 64 / 255)
    expected = [glow, np.maximum(glow, (some[0, :, 2] / 255) ** 2), 0 * glow, 0 * glow, glow]
    close(rig.faces()[:, 0, :, 0], 1000 * np.array(expected))


def test_the_candles_own_mask_decides(rig, close):
    candle = rig.mod.texture("game:block/candle", solid(GREY), m=masks(0, 20, 0, 255))
    rig.mod.rules({"block/candle": WHITE_LIGHT}, "game:materials/candle.json")
    rig.block(texture=candle, elements=[element(glow=196)])
    close(rig.faces()[0, 0, :, 0], 1000 * (np.array([0, 20, 0, 255]) / 255) ** 2)


def test_a_blocks_light_level_gives_its_flux(rig, close):
    texture = rig.texture()
    rig.block(texture=texture, elements=[element(glow=100)], lightHsv=[0, 0, 7])
    halves = [element(high=(8, 16, 16), glow=255), element(low=(8, 15.9, 0), glow=51)]
    rig.block(texture=texture, elements=halves, lightHsv=[0, 0, 21])
    rig.block(texture=texture)  # the same texture on an unlit block
    rig.block(texture=texture, elements=[element(("down",), glow=100)], lightHsv=[0, 0, 7])  # from behind
    holed = solid(GREY)
    holed[:, 1:, 3] = 0
    rig.block(holed, elements=[element(glow=100)], lightHsv=[0, 0, 7], renderpass="OpaqueNoCull")
    shares = np.array([1, 0.2]) / (0.5 * 1 + 0.5 * 0.2)
    close(rig.faces()[:, 0, ::3, 0], np.array([[25, 25], 225 * shares, [0, 0], [0, 0], [4 * 25, 0]]) / np.pi)


def test_a_blocks_light_gives_the_fallback_colour(rig, close):
    rig.block(FLAME, elements=[element(glow=255)], lightHsv=[7, 3, 14])
    close(rig.middles(), normalised(working((255, 222, 158))) * 100 / np.pi)


def test_a_zero_width_uv_reads_the_first_texel(rig, close):
    base = noise(1, 32, alpha=255)
    for uv in ([0, 0, 0, 0.5], [8, 4, 8, 4]):
        rig.block(base, noise(2, 32), rule={"emissiveNits": 1}, elements=[element(uv=uv, glow=255)])
    close(rig.faces(16), working(base[[0, 8], [0, 16]])[:, None, None])


def test_a_lanterns_flame_grows_and_its_glass_stays_dark(rig, close):
    candle = rig.mod.texture("game:block/candle", solid(GREY, 32))
    parts = [flame(uv=[0, 0, 0.5, 0.5], glow=255)]
    rig.block(texture=candle, elements=parts, code="game:lantern-small", lightHsv=[7, 3, 18])
    pane = {"texture": rig.texture((255, 255, 255, 60)), "elements": [element(glow=255)], "renderpass": "Transparent"}
    rig.block(code="game:lantern-pane", lightHsv=[0, 0, 14], **pane)
    rig.block(code="game:cylinder", lightHsv=[0, 0, 14], **pane)
    close(rig.middles(), [530_000 * blackbody(4000), np.zeros(3), np.full(3, 100 / np.pi)])
    side = 0.025 * 2.4
    close(rig.lux(-1, 4096)[0] @ LUMA, 530_000 * side**2 / (2 - 0.0125 - side / 2) ** 2)


def test_a_lanterns_flame_shows_what_is_authored_on_its_texel(rig, close):
    m = solid(NO_MASK, 32)
    m[1, 1, 2] = 204
    candle = rig.mod.texture("game:block/candle", solid(FLAME, 32), None, m)
    rig.mod.rules({"block/candle": {"emissiveNits": 2000}}, "game:materials/candle.json")
    rig.block(
        texture=candle, elements=[flame(uv=[0, 0, 0.5, 0.5], glow=255)], code="game:lantern-up", lightHsv=[7, 3, 18]
    )
    close(rig.middles(), working(FLAME) * 0.8**2 * 2000)


def lamp_noise(rig, samples=16):
    """The lux under the first block, and its relative noise from seed to seed."""
    readings = []
    for rig.scene.cycles.seed in range(12):
        readings.append(rig.lux(-1, samples)[0] @ LUMA)
    return np.mean(readings), np.std(readings) / np.mean(readings)


def test_a_small_flame_lights_a_room_without_fireflies(rig, close):
    rig.block(elements=[flame(uv=[0, 0, 0, 0.5], glow=255)], lightHsv=[0, 0, 14])
    for _ in range(6):  # large dim emitters that compete for Cycles' attention, but cast nothing downwards
        rig.block(elements=[element(glow=255)], lightHsv=[0, 0, 1])
    lux, relative_noise = lamp_noise(rig, 256)
    close(lux, 100 / (6 * np.pi) / (2 - 0.025) ** 2, tolerance=0.02)
    assert relative_noise < 0.05


def test_four_lit_texels_light_a_room_without_fireflies(rig, close):
    m = solid(NO_MASK, 32)
    m[15:17, 15:17, 2] = 255
    rig.block(solid(GREY, 32), None, m, WHITE_LIGHT, elements=[element(("down",))])
    api.change_settings(minification=True)  # which must not smear the light over the unsampled texels
    lux, relative_noise = lamp_noise(rig)
    close(lux, 1000 * (2 / 32) ** 2 / (2 - 0.1 / 16) ** 2)
    assert relative_noise < 0.02


def test_under_one_nit_glows_but_is_no_lamp(rig, close):
    for nits in (0.9, 1):
        rig.block(WHITE, None, FULL_MASK, {"emissiveNits": nits})
    close(rig.middles()[:, 0], [0.9, 1])
    assert [block.active_material.cycles.emission_sampling for block in rig.objects] == ["NONE", "FRONT_BACK"]


def test_the_reference_level_scales_only_under_planned_rules(rig, close):
    texture = rig.texture(m=FULL_MASK, rule=WHITE_LIGHT | {"emissiveRefLevel": 14})
    rig.block(texture=texture, lightHsv=[0, 0, 20])
    rig.block(texture=texture)
    rig.block(m=FULL_MASK, rule=WHITE_LIGHT, lightHsv=[0, 0, 20])
    close(rig.middles(), 1000)
    api.change_settings(planned_rules=True)
    close(rig.middles()[:, 0], [1000 * (20 / 14) ** 2, 1000, 1000])


def test_runtime_glow_raises_the_mask(rig, close):
    masked, dark = rig.texture(m=masks(0, 100, 200, 255), rule=WHITE_LIGHT), rig.texture(m=NO_MASK, rule=WHITE_LIGHT)
    for texture in (masked, dark, dark):
        rig.block(texture=texture)
    for block in rig.load()[:2]:
        block["vsrtx_glow"] = 64
    expected = np.maximum(
        [(np.array([0, 100, 200, 255]) / 255) ** 2, np.zeros(4), np.zeros(4)], [[64 / 255]] * 2 + [[0]]
    )
    close(rig.faces()[:, 0, :, 0], 1000 * expected)


def test_hot_metal_adds_a_blackbody_at_emissivity_0_6(rig, close):
    for _ in range(4):
        rig.block(WHITE, None, FULL_MASK, {"emissiveNits": 500})
    for block, kelvin in zip(rig.load(), (0, 300, 2042, 1500), strict=True):
        set_runtime([block], kelvin=kelvin)
    cold, tepid, platinum, ingot = rig.middles() - 500
    close(np.array([cold, tepid]), 0, floor=10)
    close(platinum @ LUMA, 0.6 * 600_000)  # freezing platinum, which once defined the candela
    close(normalised(ingot), blackbody(1500), floor=0.1)


def test_hot_metal_lights_a_room_without_fireflies(rig, close):
    rig.block((0, 0, 0, 255), elements=[flame()])
    set_runtime(rig.load(), kelvin=2042)
    api.change_settings(solid_glass=True)  # shading it afresh must keep it a lamp
    lux, relative_noise = lamp_noise(rig, 256)
    close(lux, 0.6 * 600_000 * 0.025**2 / (2 - 0.025) ** 2, tolerance=0.02)
    assert relative_noise < 0.05
