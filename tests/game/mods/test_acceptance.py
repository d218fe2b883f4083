"""What is expected here was read from the game's ModInfo, ModDependency, ModContainer and FolderOrigin."""

import json
import random
import re
import unicodedata
import zipfile
from pathlib import Path

import pytest

from vsrtx_blender.game.mods.acceptance import file_problems, loading_after, mod_problems, unmet_dependencies
from vsrtx_blender.game.mods.modinfo import ModInfo, ModType, id_for, read_modinfo

GOOD = {"type": "content", "name": "Pack", "modid": "pack"}


def found(info=GOOD, *names, zipped=True):
    problems = file_problems(Path("pack"), ["modinfo.json", *names], json.dumps(info).encode(), zipped=zipped)
    return [problem.code + "?" * (problem.severity == "warning") for problem in problems]


def info_of(**fields):
    return read_modinfo(json.dumps(GOOD | fields).encode(), "modinfo.json")


def zipped(file, files):
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file


@pytest.mark.parametrize(
    "info",
    [
        {"TYPE": "Theme", "Name": "x"},
        {"type": 1, "name": "3D Stone", "modid": "My-Mod"},
        GOOD | {"side": "client", "textureSize": "64", "authors": None, "requiredOnServer": "False", "version": 1.2},
        GOOD | {"dependencies": {"game": "", "lib2": None}, "dependency": {"Not Read": 1}, "author": "x"},
    ],
)
def test_a_modinfo_that_the_game_reads(info):
    assert found(info) == []


@pytest.mark.parametrize(
    "info",
    [
        [],
        {"name": "x"},
        {"type": "content"},
        {"type": "content", "name": "3D Stone"},
        GOOD | {"type": "texturepack"},
        GOOD | {"name": None},
        GOOD | {"version": [1, 0]},
        GOOD | {"authors": "me"},
        GOOD | {"side": "both"},
        GOOD | {"textureSize": "64px"},
        GOOD | {"requiredOnClient": "no"},
        GOOD | {"dependencies": ["game"]},
        GOOD | {"dependencies": None},
        GOOD | {"dependencies": {"game": {"min": "1"}}},
        *(GOOD | {"dependencies": {need: "*"}} for need in ("Game", "my-mod", "my_mod", "3d", "", "mod\n")),
    ],
)
def test_a_modinfo_that_it_does_not(info):
    assert found(info) == ["bad-modinfo"]


def test_a_code_mods_files():
    code = GOOD | {"type": "code"}
    assert found(code, "a.dll", "native/b.dll") == found(code, "src/deep/a.cs") == []
    assert found(code) == found(code, "native/b.dll") == found(code, zipped=False) == ["no-code"]
    assert found(code, "a.dll", "lib/b.dll") == found(GOOD, "notes.cs") == ["stray-code"]
    assert found(code, "a.dll", "lib/b.dll", zipped=False) == []
    assert found(code, "Core.cs", "bin/a.dll", zipped=False) == ["no-code?"]


def test_names_of_assets():
    for name in ("blå.png", "a~1.png", "a++b.png", "a@90.png", "a@180/b.png", "a@270.png", "stone.png~"):
        assert found(GOOD, f"assets/game/textures/{name}") == ["reserved-characters"]
    harmless = ("textures/a+b@45.png", "textures/.a~", "textures/a~.psd", "materials/textures/å_n.png", "lang/å.json")
    assert found(GOOD, *(f"assets/game/{name}" for name in harmless)) == []
    assert found(GOOD, "assets/game/textures/a.png", "assets/game/textures/A.png") == ["same-name"]


def test_the_place_of_modinfo(tmp_path):
    info = json.dumps(GOOD)
    for files, codes in (
        ({"modinfo.json": info}, []),
        ({"pack/modinfo.json": info, "__MACOSX/pack/._modinfo.json": ""}, ["wrapped-zip"]),
        ({"./modinfo.json": info}, ["wrapped-zip"]),
        ({"assets/game/textures/a.png": ""}, ["no-modinfo"]),
        ({"modinfo.json": "{"}, ["broken-json"]),
    ):
        assert [problem.code for problem in mod_problems(zipped(tmp_path / "a.zip", files))] == codes
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/ModInfo.json").write_text(info)
    assert [problem.code for problem in mod_problems(tmp_path / "folder")] == ["modinfo-case"]


def test_dependencies_go_by_case_and_version():
    mods = [info_of(modid="Caps"), info_of(modid="old", version="1.2.0-rc.1"), info_of(modid="unversioned")]
    enabled = {mod.spelt_id: mod for mod in mods}
    needs = {"game": "1.22.0", "caps": "*", "old": "1.2.0", "unversioned": "9.0.0", "absent": ""}
    assert unmet_dependencies(info_of(dependencies=needs), enabled) == ["caps", "old", "absent"]
    assert unmet_dependencies(info_of(dependencies={"old": "*"}), enabled) == []


def test_what_it_takes_to_load_after_other_mods():
    def after(*mods):
        info = loading_after(mods)
        return info.type, list(info.dependencies), info.texture_size

    assert after(info_of(modid="b"), info_of(modid="a"), ModInfo("game", "")) == (ModType.CONTENT, ["a", "b"], 32)
    assert after(info_of(modid="PlainStone"), info_of(modid="my-mod")) == (ModType.THEME, [], 32)
    assert after(info_of(type="theme", textureSize=16), info_of(modid="a")) == (ModType.THEME, ["a", "pack"], 16)
    odd_theme = info_of(type="theme", modid="GiV", textureSize=64, dependencies={"game": "1.20.0"})
    assert after(odd_theme) == (ModType.THEME, ["game"], 64)


def test_ids_are_valid_and_distinct_in_any_script():
    assert [id_for(name) for name in ("My Pack!", "3D", "Game", "Con", "")] == [
        *("mypack", "materials3d", "game2", "con2", "materials")
    ]
    assert id_for("Pack", {"pack", "pack2"}) == "pack3"
    assert id_for("Café") == id_for(unicodedata.normalize("NFD", "CAFÉ")) != id_for("Cafe")
    rng = random.Random(0)
    names = {"".join(rng.choices("абвгдあいう石砖αβγéèøשלום🧱🪨a1", k=rng.randint(1, 6))) for _ in range(3000)}
    ids = {id_for(name) for name in names}
    assert len(ids) == len(names) and all(re.fullmatch("[a-z][a-z0-9]*", mod) for mod in ids)


def test_real_mods_pass_but_for_their_code_and_fail_once_damaged(corpus, tmp_path):
    mods = [path for path in corpus.iterdir() if path.is_dir()]
    assert len(mods) == 10
    for path in mods:
        text = (path / "modinfo.json").read_text(encoding="utf-8-sig")
        assert [problem.code for problem in mod_problems(path)] == ["no-code"] * ('"code"' in text)
        files = dict.fromkeys((file.relative_to(path).as_posix() for file in path.rglob("*.*")), "")
        whole = files | {"modinfo.json": text, "mod.dll": ""}
        for damaged, codes in (
            (whole, []),
            ({f"{path.name}/{name}": data for name, data in whole.items()}, ["wrapped-zip"]),
            (whole | {"modinfo.json": text.replace('"type"', '"kind"')}, ["bad-modinfo"]),
            (whole | {"assets/game/textures/a~1.png": ""}, ["reserved-characters"]),
            (whole | {"lib/other.dll": ""}, ["stray-code"]),
        ):
            assert [problem.code for problem in mod_problems(zipped(tmp_path / "mod.zip", damaged))] == codes
