"""Contract: `emissiveFlicker`."""

import subprocess
import sys

import bpy
import numpy as np

from tests.conformance.rig import PITCH, element
from vsrtx_blender.shading.builder import Graph


def flickering(rig, count=1, amplitude=0.3, hz=6, **more):
    rule = {"emissiveNits": 100, "emissiveColor": [1, 1, 1], "emissiveFlicker": {"amplitude": amplitude, "hz": hz}}
    texture = rig.texture((0, 0, 0, 255), None, (0, 0, 255, 255), rule)
    for _ in range(count):
        rig.block(texture=texture, **more)


def gains(rig, frames):
    seen = []
    for frame in frames:
        rig.scene.frame_set(frame)
        seen.append(rig.middles()[:, 0] / 100)
    return np.array(seen)


def test_flicker_swings_by_up_to_its_amplitude(rig, close):
    flickering(rig, 40)
    swings = gains(rig, range(0, 400, 10)) - 1
    assert 0.28 < swings.max() <= 0.3 and -0.3 <= swings.min() < -0.28
    close(1 + swings.mean(), 1)


def test_flicker_is_smooth_at_its_rate(rig):
    flickering(rig, 60, hz=2)
    rig.scene.render.fps = 20  # ten frames to each new value
    swings = gains(rig, range(41)) - 1
    assert abs(np.diff(swings, axis=0)).max() < 1.5 * 0.6 / 10  # the steepest that smoothstep gets
    assert np.corrcoef(swings[:-2].ravel(), swings[2:].ravel())[0, 1] > 0.8
    assert abs(np.corrcoef(swings[:-20].ravel(), swings[20:].ravel())[0, 1]) < 0.3


def test_flicker_is_held_to_30_hz(rig, close):
    flickering(rig, hz=30)
    flickering(rig, hz=90)
    held, fast = rig.load()
    at_30 = gains(rig, range(3, 6))[:, 0]
    held.location.x, fast.location.x = PITCH, 0
    close(gains(rig, range(3, 6))[:, 0], at_30)


def test_each_block_has_one_phase_of_its_own(rig, close):
    overhanging = [element(low=(0, 15.9, 0), high=(8, 16, 16)), element(low=(8, 19.9, 0), high=(16, 20, 16))]
    flickering(rig, 3, elements=overhanging)
    apart = rig.faces()[..., 0]
    close(apart, apart[:, :1, :1])
    assert len(set(apart[:, 0, 0].round(1))) == 3

    first, *others = rig.objects
    for other in others:
        other.hide_render = True
    tree = bpy.data.node_groups.new("Instances", "GeometryNodeTree")
    graph = Graph(tree)
    row = graph.node("GeometryNodeMeshLine", {"Count": 3, "Offset": (PITCH, 0, 0)})[0]
    instances = graph.node(
        "GeometryNodeInstanceOnPoints", {"Points": row, "Instance": graph.input("In", "Geometry", "")}
    )
    graph.output("Out", "Geometry", "", instances[0])
    first.modifiers.new("Instances", "NODES").node_group = tree
    close(rig.faces()[..., 0], apart)

    first.modifiers.clear()
    first.modifiers.new("Merged", "ARRAY").relative_offset_displace = (PITCH, 0, 0)
    first.modifiers[0].count = 3
    close(rig.faces()[..., 0], apart)


def test_flicker_reaches_the_cast_light(rig, close):
    flickering(rig, amplitude=0.8, elements=[element(("up", "down"), (7.5, 15.9, 7.5), (8.5, 16, 8.5))])
    for frame in (1, 9, 20):
        [[gain]] = gains(rig, [frame])
        close(rig.lux(-1, 256)[0], gain * 100 / 16**2 / (2 - 0.1 / 16) ** 2)


_ON_A_FARM = """
import sys, bpy
bpy.context.preferences.filepaths.use_scripts_auto_execute = False
bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False)
for frame in (5, 17):
    bpy.context.scene.frame_set(frame)
    bpy.context.scene.render.filepath = f"{sys.argv[1]}{frame}.exr"
    bpy.ops.render.render(write_still=True)
"""


def test_a_saved_file_flickers_without_the_add_on_or_auto_run(rig, close, tmp_path):
    flickering(rig, amplitude=0.8)
    here = gains(rig, (5, 17))[:, 0]
    assert abs(here[0] - here[1]) > 0.02
    file = tmp_path / "farm.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(file), copy=True)
    subprocess.run([sys.executable, "-c", _ON_A_FARM, file], check=True, cwd=tmp_path, capture_output=True)
    close(np.array([rig.read(f"{file}{frame}.exr")[2, 0, 0] / 100 for frame in (5, 17)]), here)
