import itertools
from dataclasses import replace

import numpy as np
import pytest

from tests.conformance.formulas import UP, fresnel, working
from tests.conformance.rig import Rig, noise
from vsrtx_blender import api
from vsrtx_blender.contract.scalars import CLASSES
from vsrtx_blender.contract.settings import Settings
from vsrtx_blender.contract.shade import Emission, Glass, Shade
from vsrtx_blender.problems import VsrtxError
from vsrtx_blender.scene.materials import apply_shade, remove_material
from vsrtx_blender.scene.runtime import set_runtime

STONE = Shade("stone", "opaque", noise(1), noise(2), noise(3))


def shaded(blender, shade=STONE, **settings):
    material = blender.data.materials.new(shade.name)
    apply_shade(material, shade, Settings(**settings))
    return material


def our_images(blender):
    return [image for image in blender.data.images if image.name.startswith(".vsrtx")]


def state(material):
    """All that decides how it draws."""

    def source(socket):
        if socket.is_linked:
            return socket.links[0].from_node.name, socket.links[0].from_socket.name
        return np.array(getattr(socket, "default_value", 0)).tolist()

    nodes = {
        node.name: ([getattr(node, key, None) for key in ("image", "node_tree", "target")], [*map(source, node.inputs)])
        for node in material.node_tree.nodes
    }
    return nodes, material.node_tree.nodes.active.name, material.cycles.emission_sampling


def test_images_are_packed_exact_and_shared(blender):
    shaded(blender)
    shaded(blender, replace(STONE, roughness=0.2))
    images = our_images(blender)
    assert len(images) == 3 and all(image.packed_file for image in images)
    held = {np.rint(np.reshape(image.pixels, (4, 4, 4))[::-1] * 255).astype(np.uint8).tobytes() for image in images}
    assert held == {pixels.tobytes() for pixels in (STONE.base, STONE.n, STONE.m)}


def test_a_stroke_rebuilds_nothing_and_leaves_no_orphans(blender):
    material = shaded(blender)
    for node in material.node_tree.nodes:
        node["seen"] = True
    for seed in range(10, 14):
        apply_shade(material, replace(STONE, m=noise(seed)), Settings())
    assert all("seen" in node for node in material.node_tree.nodes)
    assert len(our_images(blender)) == 3
    remove_material(material)
    assert not our_images(blender)


def test_an_unchanged_shade_does_not_restart_the_viewport(blender):
    shade = replace(STONE, material_class="glass", tint=(0.3, 0.6, 0.1), emission=Emission(7.1, glow=0.3))
    blender.ops.mesh.primitive_plane_add()
    blender.context.object.data.materials.append(material := shaded(blender, shade))
    blender.context.view_layer.update()
    updates = []
    blender.app.handlers.depsgraph_update_post.append(lambda _, graph: updates.extend(graph.updates))
    apply_shade(material, shade, Settings())
    blender.context.view_layer.update()
    assert not updates


def test_any_update_gives_the_tree_that_a_fresh_build_does(blender):
    choices = {
        "material_class": CLASSES,
        "n": (None, STONE.n),
        "m": (None, STONE.m),
        "cover": (None, noise(4)),
        "tint": ((1.0, 1.0, 1.0), (0.2, 0.5, 0.1)),
        "emission": (Emission(), Emission(50.0, (1.0, 1.0, 1.0), True, 0.5, True, 0.2, 8.0), Emission(2.0, glow=1.0)),
        "glass": (Glass(), Glass(2.0, True, 0.3, (0.1, 0.5, 1.0)), Glass(absorption=(0.5, 0.5, 0.5))),
        "matte": (False, False, True),
        "paired": (False, True),
    }
    random, material = np.random.default_rng(0), shaded(blender)
    for view, minification in itertools.islice(
        itertools.cycle(itertools.product(["shaded"] * 4 + ["nits"], (0, 1))), 60
    ):
        shade = replace(STONE, **{name: options[random.integers(len(options))] for name, options in choices.items()})
        apply_shade(material, shade, Settings(view=view, minification=minification))
        fresh = shaded(blender, shade, view=view, minification=minification)
        assert state(material) == state(fresh)
        remove_material(fresh)
    assert all(image.users for image in our_images(blender))


def test_the_artists_nodes_stay_and_ours_come_back(blender):
    material = shaded(blender)
    before, nodes = state(material), material.node_tree.nodes
    nodes.remove(nodes["VSRTX Surface"])
    apply_shade(material, STONE, Settings())
    assert state(material) == before
    own = nodes.new("ShaderNodeTexImage")
    own.location = (5, 7)
    apply_shade(material, replace(STONE, material_class="glass"), Settings())
    assert own in list(nodes) and own.location[:] == (5, 7)


def test_a_plain_material_builds_only_its_own_groups(blender):
    shaded(blender, Shade("plain", "opaque", STONE.base))
    assert {tree.name for tree in blender.data.node_groups} == {
        "VSRTX Surface",
        "VSRTX Emission",
        "VSRTX Preview Emission",
        "VSRTX Hot Metal",
    }


def test_mips_survive_saving_and_a_change_of_working_space(blender, tmp_path):
    rig = Rig(tmp_path)
    blender.data.materials.new("The artist's own")
    blender.ops.wm.set_working_color_space(working_space="Linear Rec.709")
    rig.self_lit(base := noise(5, 8))
    api.change_settings(minification=True)
    rig.faces()
    blender.ops.wm.set_working_color_space(working_space="Linear Rec.2020")
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    blender.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    rig.scene = blender.context.scene
    assert rig.faces()[0] == pytest.approx(working(base).reshape(4, 2, 4, 2, 3).mean(axis=(1, 3)), rel=0.01)


def test_a_shared_material_is_a_lamp_while_any_of_its_objects_glows(blender, mod):
    code = mod.cube("ingot", mod.texture("block/ingot", STONE.base))
    first, second = (api.load(mod.open(), code).objects[0] for _ in range(2))
    sampling = []
    for thing, values in (
        (first, {"kelvin": 1400}),
        (second, {"glow": 9}),
        (first, {"kelvin": 0}),
        (second, {"glow": 0}),
    ):
        set_runtime([thing], **values)
        sampling.append(first.active_material.cycles.emission_sampling)
    assert sampling == ["FRONT_BACK"] * 3 + ["NONE"]
    with pytest.raises(VsrtxError, match="from 0 to 255"):
        set_runtime([first], glow=float("nan"))


def test_a_body_that_starts_to_absorb_after_it_was_opened_passes_light(blender, tmp_path):
    rig, left = Rig(tmp_path), (0.2, 0.8, 0.5)
    body = {"solid": True, "absorption": {"color": left, "distance": 1}}
    cube = {"base": (255, 255, 255, 60), "drawtype": "cube", "renderpass": "Transparent"}
    rig.block(**cube, vertexFlags={"glowLevel": 1}, rule={"emissiveNits": 0})
    rig.block(**cube, attributes={"vsrtxMaterial": {"all": body}})
    api.change_settings(look="vanilla")
    rig.load()
    api.edit(rig.mod.open(), "test:textures/block/t0").set_scalars(**body)
    api.change_settings(look="authored", planned_rules=True)
    rig.sun(UP)
    assert rig.lux(-0.5) == pytest.approx((1 - fresnel(0)) ** 2 * np.array([left, left]), rel=0.01)


def test_nodes_that_the_artist_put_into_our_links_stay_there_through_every_change(blender):
    material = shaded(blender)
    nodes, links = material.node_tree.nodes, material.node_tree.links
    output, surface = nodes["VSRTX Output"].inputs["Surface"], nodes["VSRTX Surface"]
    wet, darker = nodes.new("ShaderNodeMixShader"), nodes.new("ShaderNodeGamma")
    for own, into, socket in ((wet, 1, output), (darker, 0, surface.inputs["Base Colour"])):
        links.new(socket.links[0].from_socket, own.inputs[into])
        links.new(own.outputs[0], socket)
    nodes["VSRTX Emission"].inputs["Gain"].default_value = 3
    nodes["VSRTX Base"].interpolation = "Linear"
    before = state(material)
    apply_shade(material, STONE, Settings())
    assert state(material) == before and nodes["VSRTX Base"].interpolation == "Linear"

    apply_shade(material, replace(STONE, material_class="cutout", tint=(1, 0.5, 0)), Settings())
    assert (output.links[0].from_node, wet.inputs[1].links[0].from_node.name) == (wet, "VSRTX Cutout")
    assert darker.inputs[0].links[0].from_node.name == "VSRTX Tint"
    for shade in (replace(STONE, matte=True), STONE):
        apply_shade(material, shade, Settings())
    assert output.links[0].from_node == wet and wet.inputs[1].links[0].from_node.name == "VSRTX Add"
    assert surface.inputs["Base Colour"].links[0].from_node == darker


def test_a_material_that_the_artist_has_rebuilt_is_left_alone(blender):
    material = shaded(blender)
    material.node_tree.nodes.clear()
    own = material.node_tree.nodes.new("ShaderNodeOutputMaterial")
    apply_shade(material, STONE, Settings())
    assert list(material.node_tree.nodes) == [own]


@pytest.mark.parametrize("minification", [False, True])
def test_unpacked_images_come_back_when_the_file_has_travelled_alone(addon, mod, tmp_path, minification):
    api.change_settings(minification=minification)
    api.load(api.open_assets([mod.path]), mod.cube("stone", mod.texture("stone", noise(1, alpha=255), noise(2))))
    (tmp_path / "mine").mkdir()
    addon.ops.wm.save_as_mainfile(filepath=str(tmp_path / "mine/stone.blend"))
    names = [image.name for image in our_images(addon)]
    addon.ops.file.unpack_all(method="USE_LOCAL")
    addon.ops.wm.save_mainfile()
    addon.ops.wm.open_mainfile(filepath=str((tmp_path / "mine/stone.blend").rename(tmp_path / "stone.blend")))
    assert [image.name for image in our_images(addon) if image.packed_file and image.size[0] and image.users] == names
