import json

import numpy as np
import pytest

from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.game.schematics import read_schematic, schematic_document
from vsrtx_blender.game.targets import list_targets, open_target
from vsrtx_blender.problems import VsrtxError

SCHEMATIC = {
    "GameVersion": "1.19.0-rc.2",
    "BlockCodes": {"5": "test:stone", "6": "moss"},
    "Indices": [0, 1 | 2 << 10 | 3 << 20],
    "BlockIds": [5, 5],
    "DecorIndices": [0],
    "DecorIds": [6 | (4 + 6 * (17 + (3 << 12))) << 24],
    "BlockEntities": {str(1 | 2 << 10 | 3 << 20): "!!"},
}


def opened(mod, **changes):
    mod.cube("stone", "stone")
    mod.write("worldgen/schematics/hut.json", SCHEMATIC | changes)
    return open_target(mod.open(), "test:worldgen/schematics/hut")


def test_positions_and_decors_are_unpacked():
    build = read_schematic(SCHEMATIC, "f")
    assert build.cells.tolist() == [[0, 0, 0], [1, 3, 2]]
    assert build.codes[6] == "game:moss"
    assert list(build.trees) == [(1, 3, 2)]
    decors = build.decors
    assert np.ravel([decors.ids, decors.sides, decors.spots, decors.turns]).tolist() == [6, 4, 17, 3]


def test_a_build_is_written_as_it_was_read():
    document = json.loads(json.dumps(schematic_document(read_schematic(SCHEMATIC, "f"))))
    assert [document[f"Size{axis}"] for axis in "XYZ"] == [2, 4, 3]
    assert all(document[key] == SCHEMATIC[key] for key in list(SCHEMATIC)[2:])


def test_only_renames_after_the_saving_version_apply(mod):
    renames = {
        "game:v1.18": ["/bir remapq wrong old force"],
        "game:v1.19": ["/bir remapq newer old force", "/iir remapq wrong newer force", ""],
        "game:v1.20.1": ["/bir remapq test:stone game:newer force"],
    }
    mod.write("game:config/remaps.json", renames)
    model = opened(mod, BlockCodes={"5": "old"}, DecorIds=None, DecorIndices=None)
    assert [surface.texture.base for surface in model.surfaces] == ["test:stone"] * 6


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"BlockIds": [5]}, "2 Indices but 1 BlockIds"),
        ({"Indices": "12"}, "Indices that are not"),
        ({"Indices": [0, None]}, "Indices that are not"),
        ({"Indices": [[0], [1]]}, "Indices that are not"),
        ({"Indices": [0, float("nan")]}, "Indices that are not"),
        ({"BlockIds": [5, 10**30]}, "BlockIds that are not"),
        ({"DecorIds": [-1]}, "DecorIds that are not"),
        ({"BlockCodes": ["stone"]}, "BlockCodes that are not"),
        ({"BlockCodes": {"five": "stone"}}, "BlockCodes that are not"),
        ({"BlockEntities": {"0": 7}}, "BlockEntities that are not"),
    ],
)
def test_a_broken_schematic_names_its_file_and_fault(mod, changes, cause):
    with pytest.raises(VsrtxError, match=rf"hut\.json: has {cause}"):
        opened(mod, **changes)


def test_an_id_with_no_code_is_a_placeholder_and_an_empty_schematic_opens(mod):
    assert "id 1000000000000" in opened(mod, BlockIds=[5, 10**12]).problems[0].message
    assert not len(opened(mod, Indices=[], BlockIds=[], DecorIndices=[], DecorIds=[]).quads)


def test_every_corpus_schematic_opens(corpus):
    assets = open_assets([corpus / "betterruins", corpus / "tpnet"])
    targets = list_targets(assets, "schematic")
    assert len(targets) == 48
    for target in targets:
        model = open_target(assets, target)
        assert len(model.quads), target
        assert not {"broken-tree", "bad-field"} & {problem.code for problem in model.problems}, target
