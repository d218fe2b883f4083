import math
import os

import numpy as np
import pytest
from PIL import Image

from tests.mods import solid
from tests.ui.layout import drawn
from vsrtx_blender import api
from vsrtx_blender.authoring.texels.palette import palette_of
from vsrtx_blender.authoring.texels.picture import Picture
from vsrtx_blender.authoring.texels.selection import select
from vsrtx_blender.contract.scalars import FIELDS
from vsrtx_blender.scene import channel_images, editing, material_report, tiling
from vsrtx_blender.stage.staging import Stage
from vsrtx_blender.ui import session
from vsrtx_blender.ui.workbench import external_editor, finish_library, focus, overlay, panels, probing, strokes, tools
from vsrtx_blender.ui.workbench.option_properties import sculpts
from vsrtx_blender.ui.workbench.options import options

DARK, LIGHT = (60, 40, 30, 255), (200, 190, 180, 255)


class Bench:
    def __init__(self, bpy, mod):
        self.bpy, self.mod, self.ops = bpy, mod, bpy.ops.vsrtx

    def open(self, path="block/wall", picture=None, **fields):
        if picture is None:
            picture = solid(LIGHT, 8)
            picture[:2] = DARK
        self.mod.texture(path, picture)
        code = self.mod.cube(path.rpartition("/")[2], path, **fields)
        self.bpy.context.view_layer.objects.active = api.load(self.mod.open(), code).objects[0]
        return self

    @property
    def context(self):
        return self.bpy.context

    @property
    def canvas(self):
        return focus.in_hand(self.context).canvas

    @property
    def settings(self):
        return self.context.scene.vsrtx.workbench

    def brush(self, view, column, row, rgba):
        """What a stroke does to the image, and no more."""
        strokes.show(self.context, also=view)
        image = channel_images.existing()[view]
        start = ((image.size[1] - 1 - row) * image.size[0] + column) * 4
        image.pixels[start : start + 4] = [value / 255 for value in rgba]


@pytest.fixture
def bench(addon, mod, tmp_path, monkeypatch):
    monkeypatch.setattr(finish_library, "own_file", lambda: tmp_path / "finishes.json")
    return Bench(addon, mod)


def test_panels_draw_with_nothing_open_and_in_every_state(bench):
    assert "Open a block, and select it." in drawn(panels.VSRTX_PT_texture).labels
    assert not any(drawn(panel).labels for panel in panels.PANELS[2:])
    bench.open()
    bench.ops.select_swatch(swatch=0)
    bench.ops.apply_finish(finish="Flame")
    chosen = options(bench.context)
    for chosen.tool in ("SELECT", "PENCIL", "BRUSH", "PROBE"):
        for chosen.view in channel_images.VIEWS:
            assert drawn(panels.VSRTX_PT_tools).properties
    shown = [drawn(panel) for panel in panels.PANELS if not getattr(panel, "in_workbench", False)]
    assert all(one.labels or one.operators for one in shown)
    assert "Apply to 16 Texels" in drawn(panels.VSRTX_PT_finish).labels
    assert "Not exported" in drawn(panels.VSRTX_PT_texture).labels


def test_a_finish_on_a_palette_colour_is_one_undo_step(bench):
    bench.open().ops.select_swatch(swatch=0)
    bench.bpy.ops.ed.undo_push()
    bench.ops.apply_finish("EXEC_DEFAULT", True, finish="gold")
    assert bench.canvas.channel("metalness")[:, 0].tolist() == [255] * 2 + [0] * 6
    assert bench.canvas.channel("roughness")[2:].tolist() == [[217] * 8] * 6
    bench.bpy.ops.ed.undo()
    assert not bench.canvas.edit.maps and focus.selection(bench.context).sum() == 16


def test_a_stroke_is_kept_and_baked_and_undone(bench):
    bench.open().bpy.ops.ed.undo_push()
    bench.brush("height", 3, 5, (192, 192, 192, 255))
    strokes.keep_up(bench.context)
    assert np.argwhere(bench.canvas.channel("height") != 128).tolist() == [[5, 3]]
    assert not bench.canvas.stale and not channel_images.existing()["height"].is_dirty
    bench.bpy.ops.ed.undo()
    assert not editing.is_edited("test:block/wall")


@pytest.mark.parametrize("view", ["height", "roughness", "metalness", "emission", "translucency", "alpha"])
def test_every_grey_comes_back_from_a_brush_and_touches_nothing_else(bench, view):
    bench.open(picture=solid(LIGHT, 16)).settings.auto_bake = False
    before, greys = bench.canvas, np.arange(256).reshape(16, 16)
    strokes.show(bench.context, also=view)
    buffer = np.dstack([greys[::-1]] * 3 + [np.full((16, 16), 255)]) / 255
    channel_images.existing()[view].pixels.foreach_set(buffer.astype(np.float32).ravel())
    assert strokes.take(bench.context)
    for name in list(channel_images.VIEWS)[2:]:
        assert np.array_equal(bench.canvas.channel(name), greys if name == view else before.channel(name))
    assert (bench.canvas.map("base")[..., :3] == LIGHT[:3]).all()


def test_saving_takes_a_stroke_that_was_just_made(bench, tmp_path):
    bench.open().brush("roughness", 0, 0, (7, 7, 7, 255))
    bench.bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "work.blend"))
    bench.bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "work.blend"))
    assert bench.canvas.channel("roughness")[0, :2].tolist() == [7, 217]


def test_a_stroke_stays_with_its_texture_when_another_is_taken_in_hand(bench):
    bench.open().brush("roughness", 0, 0, (7, 7, 7, 255))
    bench.open("block/other")
    strokes.take(bench.context)
    assert editing.unexported() == ["test:block/wall"]


def test_stale_bakes_are_flagged_and_hand_set_normals_outlast_a_bake(bench):
    bench.open().settings.auto_bake = False
    bench.brush("normals", 4, 6, (255, 128, 128, 255))
    strokes.take(bench.context)
    bench.ops.start_height(depth=1, tidy=0)
    assert "vsrtx.bake" in drawn(panels.VSRTX_PT_relief).operators
    bench.ops.bake()
    assert "vsrtx.bake" not in drawn(panels.VSRTX_PT_relief).operators
    assert bench.canvas.map("n")[6, 4, :3].tolist() == [238, 128, 192]  # held to 60 degrees
    assert bench.canvas.map("n")[2, 0, :3].tolist() == [128, 217, 218]  # a step of 63 bytes: 44.7° up the picture
    bench.ops.release_normals()
    assert bench.canvas.map("n")[6, 4, :3].tolist() == [128, 128, 255]


def test_bake_settings_rebake_and_belong_to_the_texture(bench):
    bench.open().ops.select_swatch(swatch=0)
    bench.ops.shift_height(amount=-1)
    assert bench.canvas.map("n")[7, 0, 1] == 38
    bench.settings.wrap_y = False
    assert bench.canvas.map("n")[7, 0, 1] == 128
    assert bench.open("block/other").settings.wrap_y


def test_a_models_sheet_bakes_within_its_islands(bench):
    faces = {"north": {"texture": "#all", "uv": [0, 0, 16, 4]}, "south": {"texture": "#all", "uv": [0, 4, 16, 16]}}
    bench.mod.write("shapes/sheet.json", {"elements": [{"from": [0, 0, 0], "to": [16, 16, 16], "faces": faces}]})
    bench.open("entity/sheet", drawtype="json", shape={"base": "sheet"}).ops.start_height(tidy=0)
    assert bench.settings.islands and (bench.canvas.map("n")[..., :3] == (128, 128, 255)).all()
    bench.settings.islands = False
    assert bench.canvas.map("n")[2, 0, 1] > 128


def test_fields_show_only_where_they_apply_with_their_sources(bench):
    bench.mod.rules({"block/*": {"roughness": 0.3}})
    bench.open()
    labels = drawn(panels.VSRTX_PT_scalars).labels
    assert {"Unset (opaque)", "rule 'block/*' in rules.json", "fallback: not in a metal folder"} <= set(labels)
    assert focus.reading(bench.context).fields == ("class", "roughness", "metalness")
    bench.settings.scalar_class = "glass"
    bench.ops.apply_finish(finish="lamp")
    assert set(FIELDS) - set(focus.reading(bench.context).fields) == {"roughness", "metalness", "diffuseTransmission"}


def test_every_field_can_be_set_changed_and_unset(bench):
    bench.open()
    for name in FIELDS:
        bench.ops.set_scalar(field=name)
        assert name in bench.canvas.edit.scalars
        assert "vsrtx.unset_scalar" in drawn(panels.VSRTX_PT_scalars).operators
        bench.ops.unset_scalar(field=name)
    bench.settings.scalar_ior, bench.settings.scalar_absorption_distance, bench.settings.scalar_solid = 1.31, 0.1, False
    assert bench.canvas.edit.scalars == {
        "ior": 1.31,
        "absorption": {"color": [1, 1, 1], "distance": 0.1},
        "solid": False,
    }


def test_emitters_show_nits_and_lumens_and_the_probe_reads_a_texel(bench):
    bench.open().ops.select_swatch(swatch=0)
    bench.ops.apply_finish(finish="flame", kelvin=2500, nits=400)
    reading = focus.reading(bench.context)
    assert bench.canvas.edit.scalars["emissiveKelvin"] == 2500
    assert reading.average_nits == pytest.approx(400, rel=1e-3)
    assert reading.lumens == pytest.approx(math.pi * 400 * 6 / 4, rel=1e-3)  # a quarter of each of six square metres
    assert material_report.texel_facts(reading.shade, (0, 0))["Emission"].startswith("400 nits")
    probing.probe.texture, probing.probe.texel, probing.probe.hit = "test:block/wall", (1, 7), None
    facts = probing.probed(bench.context)
    assert (facts["Kind"], facts["Roughness"], facts["Colour"]) == ("Opaque", "0.85", "#c8beb4, alpha 1.00")


def test_a_glow_face_shows_its_blocks_lumens(bench):
    bench.open(lightHsv=[0, 0, 7], vertexFlags={"glowLevel": 128})
    assert focus.reading(bench.context).lumens == pytest.approx(100 * (7 / 14) ** 2, rel=1e-3)


def test_flatten_stops_at_the_contracts_limit_and_can_be_taken_back(bench):
    bench.open().ops.adjust_colour(adjustment="flatten", amount=0.1)
    once = bench.canvas.map("base")
    assert once[0, 0, 0] > DARK[0]
    bench.ops.adjust_colour(adjustment="flatten", amount=0.1)
    assert np.array_equal(bench.canvas.map("base"), once)
    bench.ops.restore_colour()
    assert "base" not in bench.canvas.edit.maps


def test_an_own_finish_joins_the_library(bench):
    bench.open().ops.save_finish(name="Wet Slate", roughness=0.2)
    assert options(bench.context).finish == "wet-slate"
    bench.ops.apply_finish(finish="wet-slate")
    assert (bench.canvas.channel("roughness") == 51).all()


def test_clicks_select_by_colour_likeness_and_region(bench):
    picture = solid(LIGHT, 8)
    picture[1, 1] = picture[5, 5] = DARK
    picture[1, 2] = (63, 42, 30, 255)
    canvas = bench.open(picture=picture).canvas
    found = {
        by: np.argwhere(select(picture, tools.clicked(canvas, (1, 1), by, 0.05))).tolist()
        for by in ("COLOUR", "SIMILAR", "REGION")
    }
    assert found == {"COLOUR": [[1, 1], [5, 5]], "SIMILAR": [[1, 1], [1, 2], [5, 5]], "REGION": [[1, 1], [1, 2]]}


def test_many_colours_are_grouped_and_every_visible_texel_has_a_swatch():
    picture = np.random.default_rng(1).integers(0, 256, (16, 16, 4), np.uint8)
    picture[0, :, 3] = 0
    palette = palette_of(Picture(picture))
    assert len(palette.colours) == 16 and sum(palette.counts()) == (picture[..., 3] > 0).sum()
    assert not len(palette_of(Picture(solid(0))).colours)


def test_an_outline_goes_round_a_texel():
    mask = np.array([[True, False], [False, False]])
    edges = {tuple(edge) for edge in overlay.outline(mask)[:, :2].reshape(-1, 4).tolist()}
    assert edges == {(0, 1, 0, 0.5), (0.5, 1, 0.5, 0.5), (0, 1, 0.5, 1), (0, 0.5, 0.5, 0.5)}


def test_tiles_share_the_mesh_and_go_again(bench):
    bench.open().ops.tile(pattern="WALL")
    places = {tuple(np.round(obj.location)) for obj in bench.bpy.data.objects}
    assert places == {(x, 0, z) for x in (-1, 0, 1) for z in range(3)} and len(bench.bpy.data.meshes) == 1
    bench.ops.tile(pattern="ALONE")
    assert len(bench.bpy.data.objects) == 1


def test_tiles_on_the_stage_stay_out_of_the_artists_scene(bench):
    home = bench.open().context.scene
    (block,) = home.objects
    bench.ops.open_stage()
    bench.context.view_layer.objects.active = block
    bench.ops.tile(pattern="WALL")
    assert list(home.objects) == [block] and tiling.pattern_of(block) == "WALL"
    assert sum(obj.data == block.data for obj in bench.context.scene.objects) == 9
    bench.bpy.data.batch_remove(tiling.copies_of(block))
    assert tiling.pattern_of(block) == "ALONE"


def test_a_block_opened_in_the_workbench_is_staged_in_the_same_undo_step(bench):
    bench.ops.open(target="sample:brick")
    bench.context.window.workspace["vsrtx_workbench"] = True
    bench.ops.open_stage()
    bench.bpy.ops.ed.undo_push()
    bench.ops.open("EXEC_DEFAULT", True, target="sample:gold")
    for step, staged, at_home in ((bench.bpy.ops.ed.undo, "brick", 1), (bench.bpy.ops.ed.redo, "gold", 2)):
        step()
        assert len(bench.bpy.data.scenes["Scene"].collection.objects) == at_home
        assert [obj.name for obj in Stage(bench.context.scene).objects] == [f"sample:{staged}"]


def test_a_texture_with_a_picture_comes_to_hand_before_missing_ones(bench):
    bench.mod.texture("block/zinc", solid(LIGHT, 8))
    faces = {"all": {"base": "block/absent"}, "up": {"base": "block/zinc"}}
    bench.open(textures=faces)
    assert list(focus.textures(bench.context)) == ["test:block/absent", "test:block/zinc"]
    assert bench.canvas.source.name == "test:block/zinc"
    bench.ops.choose_texture(texture="test:block/absent")
    bench.context.window.workspace["vsrtx_workbench"] = True
    assert "missing" in " ".join(drawn(panels.VSRTX_PT_tools).labels)


def test_a_mesh_is_baked_from_the_panel(bench):
    bench.open()
    block = bench.context.view_layer.objects.active
    bench.bpy.ops.mesh.primitive_cube_add(size=1.25, location=(0.5, -0.5, 0.5))  # one texel proud of every face
    bench.context.view_layer.objects.active = block
    bench.bpy.data.objects.new("Lamp", bench.bpy.data.lights.new("Lamp", "SUN"))
    assert sculpts(None, bench.context, "") == ["Cube", block.name]
    bench.ops.bake_mesh(mesh="Cube", projection="FACES")
    assert (bench.canvas.map("n") == (128, 128, 255, 191)).all() and bench.canvas.hand_set.all()


class TestOutsideEditor:
    @pytest.fixture
    def file(self, bench, tmp_path):
        bench.open().ops.send_channels(directory=str(tmp_path / "out"))
        external_editor.fetch(bench.context)
        return tmp_path / "out/test/block/wall/roughness.png"

    def save(self, file, grey, mode="L", size=8):
        Image.new("L", (size, size), grey).convert(mode).save(file)
        os.utime(file, ns=(grey, grey))

    @pytest.mark.parametrize("mode", ["L", "LA", "P", "RGB", "RGBA"])
    def test_a_saved_file_comes_back_once(self, bench, file, mode):
        assert not editing.unexported()
        self.save(file, 51, mode)
        assert external_editor.fetch(bench.context) and not external_editor.fetch(bench.context)
        assert (bench.canvas.channel("roughness") == 51).all() and list(bench.canvas.edit.maps) == ["m"]

    @pytest.mark.parametrize(("keep", "kept", "aside"), [("FILE", 40, 255), ("BLENDER", 255, 40)])
    def test_a_change_on_both_sides_asks_and_loses_neither(self, bench, file, keep, kept, aside):
        focus.in_hand(bench.context).apply(roughness=1)
        self.save(file, 40)
        bench.ops.send_channels()
        assert Image.open(file).getpixel((0, 0)) == 40 and (bench.canvas.channel("roughness") == 255).all()
        assert "vsrtx.settle_channel" in drawn(panels.VSRTX_PT_tools).operators
        bench.ops.settle_channel(channel="roughness", keep=keep)
        assert Image.open(file).getpixel((0, 0)) == kept and (bench.canvas.channel("roughness") == kept).all()
        assert Image.open(next(file.parent.glob("roughness-replaced-*"))).getpixel((0, 0)) == aside

    def test_a_file_of_another_size_is_named(self, bench, file):
        self.save(file, 40, size=16)
        assert not external_editor.fetch(bench.context)
        assert [(problem.code, problem.file) for problem in session.problems()] == [("map-size", str(file))]


@pytest.mark.parametrize("by", ["luminance", "inset"])
def test_start_heights_defaults_draw_no_warning_on_a_busy_cutout(bench, by):
    rng = np.random.default_rng(1)
    picture = np.kron(np.indices((16, 16, 1)).sum(axis=0) % 2 * 200, np.ones((2, 2, 4))).astype(np.uint8)
    picture[..., 3] = 255 * (rng.random((32, 32)) < 0.85)
    bench.open(picture=picture, renderpass="OpaqueNoCull").ops.start_height(by=by, depth=0.61)
    bench.ops.validate()
    assert "noisy-normals" in [problem.code for problem in session.problems()]
    bench.ops.start_height(by=by, depth=0.6)
    bench.ops.validate()
    assert "noisy-normals" not in [problem.code for problem in session.problems()]
