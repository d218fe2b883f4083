import numpy as np
import pytest

from tests.conformance.formulas import direction, face_tint, facet, normalised, reflected, through_two_faces, working
from tests.conformance.rig import Rig
from tests.mods import solid
from tools import build_node_groups
from vsrtx_blender.files import NODE_LIBRARY
from vsrtx_blender.shading import groups, surface
from vsrtx_blender.shading.asset_library import GROUPS
from vsrtx_blender.shading.builder import Graph
from vsrtx_blender.shading.images import image_of

LIBRARY = NODE_LIBRARY / build_node_groups.FILE_NAME


def append(blender, **names):
    with blender.data.libraries.load(str(LIBRARY)) as (offered, taken):
        for kind, wanted in names.items():
            setattr(taken, kind, wanted or getattr(offered, kind))


def described(tree):
    """All that decides what a group does, whatever the Blender version calls its nodes' unused sockets."""

    def value(socket):
        held = getattr(socket, "default_value", 0)
        return np.round(np.array(held, float), 5).tolist()

    def source(socket):
        if not socket.is_linked:
            return value(socket)
        return list(tree.nodes).index(socket.links[0].from_node), socket.links[0].from_socket.identifier

    modes = ("operation", "attribute_name", "attribute_type", "distribution", "use_clamp", "label")
    nodes = [
        (node.bl_idname, [getattr(node, mode, None) for mode in modes], [source(s) for s in node.inputs if s.enabled])
        for node in tree.nodes
    ]
    drivers = [curve.driver.expression for curve in tree.animation_data.drivers] if tree.animation_data else []
    sockets = [(item.name, item.description, value(item)) for item in tree.interface.items_tree]
    return tree.description, tree[groups.VERSION_KEY], sockets, nodes, drivers


def test_the_library_is_current(blender):
    append(blender, node_groups=None)
    shipped = {tree.name: described(tree) for tree in blender.data.node_groups}
    assets = {tree.name: tree.asset_data.catalog_id for tree in blender.data.node_groups if tree.asset_data}
    blender.ops.wm.read_homefile(use_empty=True)
    assert set(assets) == {group.tree().name for group in GROUPS}
    built = {tree.name: described(tree) for tree in blender.data.node_groups}
    assert shipped == built, "run python -m tools.build_node_groups on Blender 5.0"
    assert all(identifier in (NODE_LIBRARY / "blender_assets.cats.txt").read_text() for identifier in assets.values())


def test_every_group_and_socket_is_described(blender):
    for tree in (group.tree() for group in GROUPS):
        assert tree.description and all(item.description for item in tree.interface.items_tree)


def test_an_older_group_is_replaced_and_keeps_its_links_and_values(blender):
    old = surface.cutout.tree()
    old.name = "Renamed by the artist"
    tree = blender.data.materials.new("Own").node_tree
    graph = Graph(tree)
    node = surface.cutout(graph, {"Shader": graph.node("ShaderNodeEmission")[0], "Alpha": 0.25}).raw
    assert node.node_tree == old
    old[groups.VERSION_KEY] = groups.VERSION - 1
    new = surface.cutout.tree()
    assert [group.name for group in blender.data.node_groups] == ["Renamed by the artist"]
    assert node.node_tree == new and new[groups.VERSION_KEY] == groups.VERSION
    assert node.inputs["Shader"].is_linked and node.inputs["Alpha"].default_value == 0.25


def test_an_artists_group_of_the_same_name_is_left_alone(blender):
    own = blender.data.node_groups.new("VSRTX Cutout", "ShaderNodeTree")
    assert surface.cutout.tree() != own and not own.nodes


@pytest.fixture
def own_cube(blender, tmp_path):
    """Dresses Blender's own cube in a material from the library."""
    rig = Rig(tmp_path)
    blender.ops.mesh.primitive_cube_add(size=1, location=(0.5, -0.5, 0.5))
    rig.objects.append(blender.context.object)

    def dress(name, maps, **inputs):
        append(blender, materials=[name])
        material = blender.data.materials[name]
        rig.objects[0].data.materials.append(material)
        for node in material.node_tree.nodes:
            if node.label in maps:
                node.image = image_of(solid(maps[node.label]), "colour" if node.label == "Base" else "data")
            for key, value in inputs.items() if node.type == "GROUP" else ():
                node.inputs[key.replace("_", " ")].default_value = value
        return rig

    return dress


def test_the_librarys_material_works_on_any_mesh(own_cube):
    base, n, m = (200, 120, 60, 0), (128, 128, 255, 0), (100, 0, 51, 255)
    colour = {"Use_Emitter_Colour": True, "Emitter_Colour": (0.2, 0.4, 0.1, 1)}
    rig = own_cube("VSRTX Material", {"Base": base, "_n": (170, *n[1:]), "_m": m}, Nits=2, **colour)
    rig.sun(direction(0))
    lit = reflected(working(base), direction(0), roughness=100 / 255, normal=facet((170, *n[1:])))
    assert rig.middles()[0] == pytest.approx(lit + 2 * 0.2**2 * normalised((0.2, 0.4, 0.1)), rel=0.01)


def test_the_librarys_material_without_maps_is_flat_matte_and_dark(own_cube):
    rig = own_cube("VSRTX Material", {"Base": (200, 120, 60, 255)}, Nits=1000)
    nodes = rig.objects[0].active_material.node_tree.nodes
    for node in [node for node in nodes if node.label in ("_n", "_m")]:
        nodes.remove(node)
    rig.sun(direction(30))
    assert rig.middles()[0] == pytest.approx(reflected(working((200, 120, 60)), direction(30)), rel=0.01)


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        ({}, through_two_faces(face_tint((200, 120, 60, 128)))),
        ({"Solid": True, "Use_Absorption": True, "Absorption": (0.5, 0.5, 0.5, 1), "Distance": 0.5}, [0.96**2 / 4] * 3),
    ],
)
def test_the_librarys_glass_works_on_any_mesh(own_cube, inputs, expected):
    rig = own_cube("VSRTX Glass Material", {"Base": (200, 120, 60, 128)}, **inputs)
    rig.backlight()
    assert rig.middles(samples=4096)[0] == pytest.approx(expected, rel=0.01)
