import json

import pytest

from tools.build_sample_mod import build, generated_files, read_grid
from vsrtx_blender.files import SAMPLE_MOD
from vsrtx_blender.game.formats import png
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.packs.validation import validate_pack


def meanings(files):
    """PNG bytes differ between builds of zlib, so compare what they hold."""
    return {
        path: json.loads(data) if path.suffix == ".json" else png.fingerprint(png.decode(data, str(path)).pixels)
        for path, data in files.items()
    }


def test_the_committed_mod_is_what_its_sources_make(tmp_path):
    assert meanings(generated_files(SAMPLE_MOD)) == meanings(build(tmp_path)), "run python -m tools.build_sample_mod"


def test_the_validator_finds_nothing():
    assert validate_pack(open_assets([SAMPLE_MOD]), SAMPLE_MOD) == []


def test_a_grid_reads_from_the_top_left(tmp_path):
    grid = tmp_path / "grid.txt"
    grid.write_text("Title.\n\n. #01020300 a hole\no #ff8000 flame\n\n.o\n..\n")
    assert read_grid(grid).tolist() == [[[1, 2, 3, 0], [255, 128, 0, 255]], [[1, 2, 3, 0], [1, 2, 3, 0]]]


@pytest.mark.parametrize(("rows", "cause"), [("ox", "'x' is not in the legend"), ("oo\no", "rows of one length")])
def test_a_broken_grid_is_named(tmp_path, rows, cause):
    grid = tmp_path / "grid.txt"
    grid.write_text(f"Title.\n\no #ff8000 flame\n\n{rows}\n")
    with pytest.raises(SystemExit, match=f"grid.txt.*{cause}"):
        read_grid(grid)
