"""Contract: "Composite textures", and the run-time tints. An emissive mask shows whose _m each texel got."""

import json

import numpy as np

from tests.conformance.formulas import UP, direction, facet, lerp, reflected, working
from tests.conformance.rig import BLACK, GREY, WHITE, element, noise
from tests.mods import solid
from vsrtx_blender import api

MARKED = {"emissiveNits": 255**2, "emissiveColor": [1, 1, 1]}
OWN_COLOUR = {"emissiveNits": 1}
GLOWING = [element(glow=255)]
MODES = ("Normal", "Darken", "Lighten", "Multiply", "Screen", "ColorDodge", "ColorBurn", "Overlay", "OverlayCutout")
SUN = direction(25, 40)


def marked(rig, mark, base=GREY):
    return rig.texture(base, None, (200, 0, mark, 255), MARKED)


def marks(rig):
    return np.sqrt(rig.faces()[:, 0, :, 0])


def washes(*alphas):
    overlay = solid(WHITE)
    overlay[..., 3] = alphas
    return overlay


def blended(base, overlay, mode):
    return {"base": base, "blendedOverlays": [{"base": overlay, "blendMode": mode}]}


def test_blend_modes_give_the_engines_colour(rig):
    under, over = np.array([200, 100, 50]), np.array([60, 140, 190])
    b, o = under / 255, over / 255
    overlay = np.where(b < 0.5, 2 * b * o, 1 - 2 * (1 - b) * (1 - o))
    results = (o, np.minimum(b, o), np.maximum(b, o), b * o, b + o - b * o, b / (1 - o), 1 - (1 - b) / o, overlay, b)
    base, layer = rig.texture((*under, 255), rule=OWN_COLOUR), rig.texture((*over, 255))
    for mode in MODES:
        rig.block(texture=blended(base, layer, mode), elements=GLOWING)
    stored = np.clip(results, 0, 1) * 255
    seen = rig.middles()
    assert (working(stored - 1) * 0.999 <= seen).all() and (seen <= working(stored + 1) * 1.001).all()


def test_blend_modes_match_the_reference_vectors(vectors, rig, close):
    expected = []
    for mode in json.loads((vectors / "blend-modes.json").read_text())["modes"]:
        base, overlay, result = (
            np.resize(np.array([case[part] for case in mode["cases"]], np.uint8), (8, 8, 4))
            for part in ("base", "overlay", "result")
        )
        rig.block(
            texture=blended(rig.texture(base, rule=OWN_COLOUR), rig.texture(overlay), mode["name"]), elements=GLOWING
        )
        expected.append(working(result))
    close(rig.faces(8), expected, floor=BLACK)


def test_an_overlays_maps_win_from_its_threshold(rig, close):
    base = marked(rig, 50)
    for alphas in ((0, 127, 128, 255), (10, 49, 50, 100), (5, 20, 21, 30), (5, 10, 15, 20)):
        rig.block(texture={"base": base, "overlays": [marked(rig, 200, washes(*alphas))]})
    close(marks(rig), [[50, 50, 200, 200]] * 3 + [[50] * 4])


def test_stains_and_mapless_overlays_leave_the_maps(rig, close):
    base, layer = marked(rig, 50), marked(rig, 200)
    for mode in MODES:
        rig.block(texture=blended(base, layer, mode))
    rig.block(texture=blended(base, rig.texture(), "Normal"))
    close(marks(rig)[:, 0], [200, *[50] * 7, 200, 50])


def test_an_overlay_from_another_domain_brings_its_maps_and_glow(rig, close):
    ore = rig.mod.texture(
        "other:block/ore", washes(0, 0, 255, 255), solid((180, 128, 230, 128)), solid((90, 255, 51, 255))
    )
    rig.mod.rules({"block/ore": {"emissiveNits": 5}}, "other:materials/ore.json")
    rig.block(texture={"base": rig.texture(), "overlays": [ore]})
    rig.sun(SUN)
    vein = reflected(working(WHITE), SUN, roughness=90 / 255, metalness=1, normal=facet((180, 128, 230))) + 5 * 0.2**2
    close(rig.faces()[0, 0, ::3], [reflected(working(GREY), SUN), vein])


def test_rotation_turns_normals_with_the_picture(rig, close):
    base, n = noise(1, alpha=255), noise(2)
    n[..., 2] = 255
    texture = rig.texture(base, n)
    expected = []
    for turns in range(4):
        rig.block(texture={"base": texture, "rotation": 90 * turns})
        # The turned picture is the plain one, turned, under a sun that was turned the other way.
        expected.append(np.rot90(reflected(working(base), direction(25, 40 - 90 * turns), normal=facet(n)), turns))
    rig.sun(SUN)
    close(rig.faces(), expected)


def test_a_composites_alpha_fades_only_the_picture(rig, close):
    texture = marked(rig, 200)
    for alpha in (128, 127):
        rig.block(texture={"base": texture, "alpha": alpha}, renderpass="OpaqueNoCull")
    close(marks(rig)[:, 0], [200, 0], floor=1)


def test_alternates_and_tiles_have_their_own_maps(rig, close):
    for number, mark in ((1, 50), (2, 200), (3, None)):
        rig.mod.texture(f"block/rock{number}", solid(GREY), m=mark and solid((200, 0, mark, 255)))
    rig.mod.rules({"block/rock*": MARKED}, "materials/rock.json")
    for alternate in range(3):
        rig.block(texture="block/rock*", choices={"alternate": alternate})
    rig.block(texture={"base": "block/rock1", "tiles": [{"base": "block/rock2"}], "tilesWidth": 1})
    close(marks(rig)[:, 0], [50, 200, 0, 200], floor=1)


def colour_maps(rig, climate, season=WHITE):
    listed = []
    for code, pixels in (("climate", climate), ("season", season)):
        rig.mod.texture(f"game:environment/{code}", pixels if isinstance(pixels, np.ndarray) else solid(pixels))
        listed.append({"code": code, "texture": {"base": f"environment/{code}"}})
    rig.mod.write("game:config/colormaps.json", listed)
    return {"climateColorMap": "climate", "seasonColorMap": "season"}


def test_climate_and_season_tint_the_base_colour(rig, close):
    climate, autumn = noise(3, 2, alpha=255), np.array([220, 120, 30, 255])
    rig.self_lit((200, 220, 180, 255), **colour_maps(rig, climate, tuple(autumn)))
    leaf = working((200, 220, 180))
    api.change_settings(celsius=30.0, rainfall=0.1)
    close(rig.middles(), leaf * working(climate[0, 1]))
    api.change_settings(celsius=0.0, rainfall=0.9, year_fraction=0.7)
    weight = 0.5 - np.cos(85 / 42) / 2.3 + (128 - 85) / 512  # the engine's, at 0 °C
    close(rig.middles(), leaf * working(lerp(climate[1, 0].astype(float), autumn, weight)))


def test_the_clamp_comes_after_the_tint(rig, close):
    rig.block(WHITE, **colour_maps(rig, (255, 255, 200, 255)))
    rig.sun(UP)
    close(rig.middles(), reflected(working((255, 255, 200)), UP))


def test_top_soil_takes_the_grass_maps_from_half_cover(rig, close):
    soil, green, blades = (110, 80, 50, 255), (90, 200, 70, 255), np.array([0, 127, 128, 255])
    grass = rig.texture(
        np.hstack([solid((255, 0, 0, 255)), washes(*blades)]), None, np.tile(solid((90, 0, 0, 255)), (1, 2, 1))
    )
    textures = {"all": {"base": rig.texture(soil)}, "specialSecondTexture": {"base": grass}}
    rig.block(textures=textures, drawtype="TopSoil", renderpass="TopSoil", **colour_maps(rig, green))
    rig.sun(direction(10))
    for weight in (1.0, 0.6):
        api.change_settings(grass_weight=weight)
        cover = weight * blades / 255
        colour = lerp(working(soil), working(green), cover[:, None])
        expected = reflected(colour, direction(10), roughness=np.where(cover >= 0.5, 90 / 255, 0.85))
        close(rig.faces()[0, 0, ::-1], expected)  # the game turns a cube's top half round
