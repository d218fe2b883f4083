import pytest

from vsrtx_blender.game.mods.bare_mods import bare_mods

# Attributes as ECMA-335 lays them out: a title, two dependencies, and then ModInfo.
OTHERS = b"\n\1\0\5thing\0\0\x10\1\0\4game\x061.20.0\0\0\x0b\1\0\5other\0\0\0"
FULL = b"\x3f\1\0\6My Lib\6mylib2\2\0T\x0e\x0eNetworkVersion\x059.0.0T\x0e\7Version\n1.2.0-rc.1"


def assembly(blobs, names=b"ModInfoAttribute\0"):
    return b"MZ\1\0\1a\1b\0\0BSJB" + (64).to_bytes(4, "little") + b"\0\0\0\0#Blob\0".ljust(56) + blobs + names


@pytest.mark.parametrize(
    ("name", "data", "found"),
    [
        ("a.dll", assembly(OTHERS + FULL), [("mylib2", "1.2.0-rc.1")]),
        ("a.DLL", assembly(OTHERS + b"\n\1\0\1B\3bee\0\0"), [("bee", "")]),
        ("library.dll", assembly(FULL, names=b""), []),
        ("cut.dll", b"ModInfoAttribute\0BSJB", []),
        ("own.dll", assembly(b"\x0b\1\0\1E\4game\0\0"), []),
        ("a.cs", b'[assembly: ModInfo("My Lib 2", Description = "a) //", Version = "1.0")]', [("mylib2", "1.0")]),
        ("a.cs", b'\xef\xbb\xbf[assembly:ModInfo(name: "B",\r\n modID: "bee", NetworkVersion = "9")]', [("bee", "")]),
        ("a.cs", b'// [assembly: ModInfo("Old")]\n/* [assembly: ModInfo("Older")] */', []),
    ],
)
def test_a_bare_file_names_itself_in_its_attribute(tmp_path, name, data, found):
    (tmp_path / name).write_bytes(data)
    assert [(info.id, info.version) for info in bare_mods([tmp_path]).values()] == found


def test_a_long_text_that_never_ends_is_passed_over(tmp_path):
    (tmp_path / "cut.cs").write_text('"' + '\\"' * 100_000 + '\n[assembly: ModInfo("Cut", "cut")]')
    assert [info.id for info in bare_mods([tmp_path]).values()] == ["cut"]
