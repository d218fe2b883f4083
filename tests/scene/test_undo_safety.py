"""Undo after shading has changed with no undo step of its own."""

import numpy as np
import pytest

from tests.projects import A, bricks, put
from vsrtx_blender import api
from vsrtx_blender.authoring.recipes.canvas import Canvas
from vsrtx_blender.cli import main
from vsrtx_blender.scene import bindings, project_link, settings, texture_sources, undo_notes
from vsrtx_blender.scene.recipe_store import RecipeStore

GLOWING = {"finish": "ember", "where": {"rect": [0, 0, 2, 2]}}
MOVES = ("undo", "undo", "undo", "redo", "undo", "redo", "redo")


def shading_of(blender):
    """What each node of the block holds, and the count of links. It never follows a pointer to freed memory."""
    data = blender.data
    live = {one.as_pointer(): one.name for one in (*data.images, *data.node_groups, *data.materials)}
    materials = data.objects["test:a"].data.materials
    assert all(material.as_pointer() in live for material in materials)
    return [
        (
            {
                node.name: live[(node.image if node.type == "TEX_IMAGE" else node.node_tree).as_pointer()]
                for node in material.node_tree.nodes
                if node.type in ("TEX_IMAGE", "GROUP")
            },
            len(material.node_tree.links),
        )
        for material in materials
    ]


def other_steps(blender, count=4):
    for _ in range(count):
        blender.context.scene.collection.objects.link(blender.data.objects.new("Empty", None))
        blender.ops.ed.undo_push()


def opened(blender, mod, project=None):
    mod.cube("a", mod.texture("block/a", bricks(100)))
    if project:
        assert main(["init", str(project), "-a", str(mod.path)]) == 0
        put(project, "a", A, {"roughness": 0.2})
    assets = api.open_project(project) if project else mod.open()
    blender.ops.ed.undo_push()
    api.load(assets, "test:a")
    blender.ops.ed.undo_push()
    other_steps(blender)
    return assets


@pytest.mark.parametrize("steps", [[{"roughness": 0.9}], [GLOWING, {"height": [0, 1]}], [{"finish": "ice"}]])
def test_blocks_keep_up_with_the_files_through_undo_and_redo(blender, mod, tmp_path, steps):
    assets = opened(blender, mod, tmp_path / "project")
    before = shading_of(blender)
    put(tmp_path / "project", "a", A, *steps)
    project_link.current().follow()
    followed, m = shading_of(blender), api.edit(assets, "test:textures/block/a").get_map("m")
    assert followed != before
    for move in MOVES:
        getattr(blender.ops.ed, move)()
        assert shading_of(blender) == followed
        assert np.array_equal(api.edit(assets, "test:textures/block/a").get_map("m"), m)


def draft(mod, assets):
    RecipeStore(assets).save([Canvas.open(texture_sources.source_of(assets, A)).apply(GLOWING).recipe])


def repaint(mod, assets):
    mod.texture("block/a", bricks(30))
    texture_sources.reload(mod.open())


def script(mod, assets):
    api.edit(assets, "test:textures/block/a").apply(finish="ice")


def view(mod, assets):
    settings.change(view="roughness")


@pytest.mark.parametrize("undoes_an_edit", [False, True])
@pytest.mark.parametrize("change", [draft, repaint, script, view])
def test_without_a_project_blocks_show_what_the_file_holds(blender, mod, change, undoes_an_edit):
    mod.texture("block/b", bricks(50))
    assets = opened(blender, mod)
    if undoes_an_edit:  # which takes the working copy back, but not this block's material
        api.edit(assets, "test:textures/block/b").apply(roughness=0)
        blender.ops.ed.undo_push()
    before = shading_of(blender)
    change(mod, assets)
    assert shading_of(blender) != before
    for move in MOVES:
        getattr(blender.ops.ed, move)()
        shown = shading_of(blender)
        bindings.refresh()
        assert shading_of(blender) == shown
        assert not bindings.keeps_its_look(blender.data.objects["test:a"])


def test_what_the_artist_did_to_a_group_that_came_from_outside_goes_only_with_its_own_step(blender, mod, tmp_path):
    def tree():
        return blender.data.objects["test:a"].data.materials[0].node_tree

    def own_work():
        group = tree().nodes[added]
        sources = [link.from_node.name for link in group.inputs["Rate"].links]
        return sources, group.inputs["Amplitude"].default_value, group.label

    opened(blender, mod, tmp_path / "project")
    put(tmp_path / "project", "a", A, GLOWING, {"scalars": {"emissiveFlicker": {"amplitude": 0.5, "hz": 2}}})
    project_link.current().follow()
    (added,) = (node.name for node in tree().nodes if "Flicker" in node.name and "Preview" not in node.name)
    value, group = tree().nodes.new("ShaderNodeValue"), tree().nodes[added]
    tree().links.new(value.outputs[0], group.inputs["Rate"])
    group.inputs["Amplitude"].default_value, group.label = 0.25, "Mine"
    blender.ops.ed.undo_push()
    other_steps(blender, 2)
    for _ in range(2):
        blender.ops.ed.undo()
        assert own_work() == (["Value"], 0.25, "Mine")
    blender.ops.ed.undo()
    assert own_work() == ([], 0.5, "")
    blender.ops.ed.redo()
    assert own_work() == (["Value"], 0.25, "Mine")


def test_a_slot_that_a_step_holds_gets_its_own_material_back(blender, mod):
    assets = opened(blender, mod)
    draft(mod, assets)  # an emitter's dark part gets a slot
    other_steps(blender)
    shown = shading_of(blender)
    repaint(mod, assets)
    other_steps(blender, 1)
    for _ in range(3):
        blender.ops.ed.undo()
        assert shading_of(blender) == shown and len(blender.data.materials) == 2


def test_a_change_that_a_step_holds_is_guarded_no_longer(blender, mod):
    script(mod, opened(blender, mod))
    shown, uid = shading_of(blender), blender.data.objects["test:a"].data.materials[0].session_uid
    assert uid in undo_notes.notes
    other_steps(blender)
    blender.ops.ed.undo()
    assert uid not in undo_notes.notes and shading_of(blender) == shown and not blender.data.lattices
