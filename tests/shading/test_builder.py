import itertools

import pytest

from vsrtx_blender.shading.builder import Graph


def test_arithmetic_on_sockets_is_what_blender_computes(blender):
    tree = blender.data.node_groups.new("Sums", "GeometryNodeTree")
    with Graph(tree) as graph:
        mesh = graph.input("Geometry", "Geometry", "")
        position = graph.node("GeometryNodeInputPosition")[0]
        x, y, z = position.split()
        number = graph.mix(x < y, 1 - x, 2**z / y + (-x).at_least(-0.5))
        moved = (position * number - (1, 0, 0)).at_most(5) + graph.combine(0, position.dot((0, 1, 1)), 0)
        graph.output("Geometry", "Geometry", "", graph.node("GeometryNodeSetPosition", {0: mesh, "Position": moved})[0])
    point = blender.data.objects.new("Point", blender.data.meshes.new("Point"))
    point.data.from_pydata([(1, 2, 3)], [], [])
    point.modifiers.new("Sums", "NODES").node_group = tree
    blender.context.collection.objects.link(point)
    assert point.evaluated_get(blender.context.evaluated_depsgraph_get()).data.vertices[0].co[:] == (2.5, 10, 5)


def test_an_unknown_socket_is_named_with_the_real_ones(blender):
    graph = Graph(blender.data.node_groups.new("Shader", "ShaderNodeTree"))
    with pytest.raises(KeyError, match=r"Colour.*Color"):
        graph.node("ShaderNodeEmission", {"Colour": 1})


def test_links_run_left_to_right_and_nodes_stand_apart(blender):
    from vsrtx_blender.shading.asset_library import GROUPS

    for tree in (group.tree() for group in GROUPS):
        assert all(link.from_node.location.x + link.from_node.width < link.to_node.location.x for link in tree.links)
        assert all((a.location - b.location).length > 90 for a, b in itertools.combinations(tree.nodes, 2))
