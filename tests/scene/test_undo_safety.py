"""Undo after a recipe has changed on disk, which has no undo step."""

import numpy as np
import pytest

from tests.projects import bricks, put
from vsrtx_blender import api
from vsrtx_blender.cli import main

GLOWING = {"finish": "ember", "where": {"rect": [0, 0, 2, 2]}}


def shading_of(block):
    """Following a pointer to freed memory crashes here, or in the next undo."""
    materials = [slot.material for slot in block.material_slots]
    trees = [material.node_tree for material in materials]
    held = [
        {node.name: getattr(node, "image", None) or getattr(node, "node_tree", None) for node in tree.nodes}
        for tree in trees
    ]
    return [{name: one and one.name for name, one in nodes.items()} for nodes in held], [len(t.links) for t in trees]


@pytest.mark.parametrize("steps", [[{"roughness": 0.9}], [GLOWING, {"height": [0, 1]}], [{"finish": "ice"}]])
def test_blocks_keep_up_with_the_files_through_undo_and_redo(blender, mod, tmp_path, steps):
    from vsrtx_blender.scene import project_link

    mod.cube("a", mod.texture("block/a", bricks(100)))
    project = tmp_path / "project"
    assert main(["init", str(project), "-a", str(mod.path)]) == 0
    put(project, "a", "test:block/a", {"roughness": 0.2})
    assets = api.open_project(project)
    blender.ops.ed.undo_push()
    name = api.load(assets, "test:a").objects[0].name
    for _ in range(4):
        blender.ops.ed.undo_push()
        blender.context.scene.collection.objects.link(blender.data.objects.new("Empty", None))
    blender.ops.ed.undo_push()
    before = shading_of(blender.data.objects[name])
    put(project, "a", "test:block/a", *steps)
    project_link.current().follow()
    followed, m = shading_of(blender.data.objects[name]), api.edit(assets, "test:textures/block/a").get_map("m")
    assert followed != before
    for action in ("undo", "undo", "undo", "redo", "undo", "redo", "redo"):
        getattr(blender.ops.ed, action)()
        assert shading_of(blender.data.objects[name]) == followed
        assert np.array_equal(api.edit(assets, "test:textures/block/a").get_map("m"), m)
