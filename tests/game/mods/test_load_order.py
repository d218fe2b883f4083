from tests.mods import Mod
from vsrtx_blender.game.mods.load_order import mods_in


def test_rounds_start_with_the_games_own_mods_and_cycles_come_last(tmp_path):
    needs = {"a": ["b"], "b": ["a"], "c": ["survival"], "d": ["game"], "e": ["absent"], "f": ["e"], "_g": [], "h": []}
    for name, ids in needs.items():
        Mod(tmp_path / name, name.strip("_"), dependencies=dict.fromkeys(ids, "*"))
    assert [path.name for path in mods_in([tmp_path])] == ["h", "_g", "d", "c", "a", "b"]
