from dataclasses import fields
from typing import get_args

import pytest

from tests.mods import solid
from tests.ui.layout import drawn
from vsrtx_blender import api
from vsrtx_blender.contract.settings import Settings, View
from vsrtx_blender.scene import settings, working_space
from vsrtx_blender.ui.view.panels import PANELS, VSRTX_PT_view


@pytest.fixture
def load(addon, mod):
    code = mod.cube("stone", mod.texture("block/stone", solid((90, 90, 90, 255))))
    return lambda: api.load(mod.open(), code).objects[0]


def test_every_setting_and_view_is_on_the_panel(addon):
    view = addon.context.scene.vsrtx.view
    for view.view in get_args(View):
        shown = {name for panel in PANELS for name in drawn(panel).properties}
        assert shown >= {field.name for field in fields(Settings)}
        assert settings.current().view == view.view


def test_the_controls_change_the_files_settings_and_what_is_loaded(addon, load):
    stone, view = load(), addon.context.scene.vsrtx.view
    view.look, view.soften_steep_facets, view.celsius, view.use_season = "vanilla", True, 30, True
    view.lanterns = "Lantern-*,  mymod:lamp-* "
    expected = {"look": "vanilla", "soften_steep_facets": True, "celsius": 30, "year_fraction": 0.5}
    assert settings.current() == Settings(**expected, lanterns=("game:lantern-*", "mymod:lamp-*"))
    assert "VSRTX Vanilla" in stone.active_material.node_tree.nodes
    assert stone.active_material.cycles.use_bump_map_correction
    view.use_season = False
    assert settings.current().year_fraction is None


def test_glow_and_heat_go_to_the_selected_objects(addon, load):
    active, selected, other = load(), load(), load()
    for thing in (active, selected, other):
        thing.select_set(thing is not other)
    addon.context.view_layer.objects.active = active
    view = addon.context.scene.vsrtx.view
    view.kelvin, view.glow = 1300, 40
    assert [thing.get("vsrtx_kelvin") for thing in (active, selected, other)] == [1300, 1300, None]
    assert (view.glow, active["vsrtx_glow"]) == (40, 40)


def test_a_file_with_the_artists_materials_is_offered_the_switch(addon, load):
    addon.data.materials.new("The artist's own")
    load()
    assert drawn(VSRTX_PT_view).operators == ["vsrtx.use_rec2020"]
    addon.ops.vsrtx.use_rec2020()
    assert working_space.is_rec2020() and not drawn(VSRTX_PT_view).operators
