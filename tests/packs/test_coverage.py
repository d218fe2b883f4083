import json

from tests.mods import Mod
from tests.packs.packing import GREY, MATTE, change, export, painted
from vsrtx_blender.cli import main
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.packs.coverage import coverage


def test_states_come_in_order_of_use(mod, tmp_path):
    names = ["bare", "done", "rough", "repainted", "themed", "delit"]
    for place, name in enumerate(names):
        mod.texture(name, GREY)
        for number in range(len(names) - place):
            mod.cube(f"{name}{number}", name)
    assets, pack, theme = mod.open(), tmp_path / "pack", Mod(tmp_path / "theme", modid="theme")
    changes = [change(assets, f"test:{name}", m=MATTE, draft=name == "rough") for name in names[1:-1]]
    export(assets, [*changes, change(assets, "test:delit", base=painted(GREY, 0, 99), m=MATTE)], pack)
    mod.texture("repainted", GREY // 2)
    theme.texture("test:themed", GREY // 2)
    entries = coverage(open_assets([mod.path, pack, theme.path]))
    assert [(entry.status, entry.blocks) for entry in entries] == [
        ("fallback", 6),
        ("authored", 5),
        ("draft", 4),
        ("out-of-date", 3),
        ("out-of-date", 2),
        ("authored", 1),
    ]


def test_the_command_filters_and_its_report_keeps_names_as_text(mod, tmp_path, capsys):
    mod.texture("block/a&b", GREY, m=MATTE)
    mod.texture("item/c", GREY)
    report = tmp_path / "report.html"
    assert main(["coverage", "block/*", "-a", str(mod.path), "--html", str(report), "--json"]) == 0
    assert [row["texture"] for row in json.loads(capsys.readouterr().out)["textures"]] == ["test:block/a&b"]
    page = report.read_text(encoding="utf-8")
    assert "a&amp;b" in page and page.count("<img") == 2
