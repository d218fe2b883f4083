"""In any state of Blender, an operator does what it does in a plain file, or says why not."""

import contextlib
import functools
import json
import os
import subprocess
import sys
from pathlib import Path

import bpy
import pytest

from tests.ui import matrix
from tests.ui.states import PLAIN, STATES

EDITING = {"open", "apply_finish", "start_height", "bake", "switch_variant", "tile", "open_stage", "export_pack"}
WITH_SLOW_OPERATORS = list(STATES) if os.environ.get("VSRTX_WHOLE_MATRIX") else ["edit mode on a stage"]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    with contextlib.chdir(folder := tmp_path_factory.mktemp("matrix")), matrix.registered_add_on():
        yield matrix.Matrix(folder)


@pytest.fixture(scope="module")
def outcomes(table):
    return functools.cache(lambda state: table.outcomes(state, matrix.action_names(state in WITH_SLOW_OPERATORS)))


def faults(found):
    return {name: outcome["fault"] for name, outcome in found.items() if "fault" in outcome}


def differences(found, usual, kinds):
    return {
        f"{name}: {kind}": (did[kind], usually[kind])
        for name in found.keys() & usual.keys()
        if (did := found[name].get("did")) and (usually := usual[name].get("did"))
        for kind in kinds or did
        if did[kind] != usually[kind]
    }


@pytest.mark.parametrize("name", STATES)
def test_every_operator_works_or_says_why_not(outcomes, name):
    state, found = STATES[name], outcomes(name)
    assert faults(found) == {}
    if state.can_edit:
        assert {operator: found[operator] for operator in EDITING if "did" not in found[operator]} == {}
    if state.like:
        assert differences(found, outcomes(state.like), () if state.can_edit else ["files"]) == {}


def test_the_matrix_sees_what_an_operator_does(outcomes):
    found = outcomes(PLAIN)
    assert all(found["apply_finish"]["did"][kind] for kind in ("maps", "shown", "files"))
    assert found["open"]["did"]["blocks"] == ["test:rock [1. 1. 1.]"]
    assert {*matrix.ARGUMENTS, *matrix.SLOW} <= set(matrix.action_names(slow=True))


@pytest.mark.parametrize("name", ["linked object", "overridden collection", "instanced collection", "linked scene"])
def test_what_is_linked_says_so(outcomes, name):
    assert "linked from another file" in outcomes(name)["apply_finish"]["refused"]


def test_a_block_appended_without_a_project_says_what_it_needs(outcomes):
    assert "Open a project" in outcomes("appended without a project")["apply_finish"]["refused"]


@pytest.mark.parametrize("name", ["linked object", "overridden collection"])
def test_what_is_linked_can_be_shot_but_only_as_it_is(table, name):
    assert "did" in table.outcomes(name, ["render_shots"])["render_shots"]
    bpy.context.scene.vsrtx.shots.sides = "looks"
    with pytest.raises(RuntimeError, match="only the look that it had there"):
        bpy.ops.vsrtx.render_shots()


def test_under_another_colour_configuration(outcomes, tmp_path):
    environment = os.environ | {"OCIO": "ocio://cg-config-latest"}  # ACES, which OpenColorIO has built in
    command = [sys.executable, "-m", "tests.ui.matrix", PLAIN, tmp_path]
    subprocess.run(command, cwd=Path(__file__).parents[2], env=environment, check=True)
    found = json.loads((tmp_path / "outcomes.json").read_text())
    assert faults(found) == {}
    assert {operator: found[operator] for operator in EDITING if "did" not in found[operator]} == {}
    assert differences(found, outcomes(PLAIN), ["blocks", "maps", "files"]) == {}


def test_no_field_is_scaled_by_the_scene_s_units(outcomes):
    """A block is a metre whatever the scene's unit scale, which Blender would apply to a typed length."""
    described = [cls.bl_rna for cls in matrix.registered(bpy.types.PropertyGroup)]
    described += [getattr(bpy.ops.vsrtx, name).get_rna_type() for name in matrix.operator_names()]
    scaled = ("LENGTH", "AREA", "VOLUME", "VELOCITY", "POWER")
    assert [
        f"{rna.identifier}.{prop.identifier}" for rna in described for prop in rna.properties if prop.unit in scaled
    ] == []
