"""A new user's first hour, with mouse and keyboard: open, assign finishes, paint, bake, undo, save, reopen, export.

    python -m tools.window.session --folder DIR [--corpus DIR]

It works on a metal, a plant and a glass, checks what each gesture did, and leaves screenshots in the folder.
Python only readies the preferences and reads the outcome.
"""

import argparse
import shutil
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vsrtx_blender.authoring.recipes.finishes import built_in
from vsrtx_blender.authoring.recipes.steps import plain_name
from vsrtx_blender.game.formats import png

from .artist import FLAT, MODEL, Artist
from .driver import add_window_flags, opened

_PREPARE = """
from pathlib import Path
from vsrtx_blender.ui import preferences
for mod in {mods}:
    preferences.add_mod(Path(mod))
bpy.context.preferences.filepaths.save_version = 0
bpy.context.preferences.view.filebrowser_display_type = "SCREEN"  # there is no window manager to place a second window
bpy.context.preferences.view.show_tooltips = False
bpy.data.objects.remove(bpy.data.objects["Cube"])
show_sidebar()
"""
_PREVIEW = """
from vsrtx_blender.ui.stage import live, stored_options
before = stored_options.options_of(bpy.context.scene)
stored_options.set_options(bpy.context.scene, before.changed(samples={samples}))
live.update_stage(bpy.context.scene)
bpy.context.scene.render.preview_pixel_size = "{pixel_size}"
bpy.ops.ed.undo_push(message="Preview Quality")
"""
_STATE = "[canvas().map(kind) for kind in ('n', 'm')]"


@dataclass(frozen=True)
class Specimen:
    name: str
    target: str
    finish: str
    second_finish: str


SAMPLES = (
    Specimen("metal", "sample:gold", "Iron", "Rust"),
    Specimen("plant", "sample:fern", "Leaf", "Bark"),
    Specimen("glass", "sample:glass", "Frosted Glass", "Ice"),
)
CORPUS = (
    Specimen("metal", "vinteng:machineryblock-steel", "Iron", "Rust"),
    Specimen("plant", "wildcraft:crop-basil-1", "Leaf", "Bark"),
    Specimen("glass", "vinteng:industrialglass-plain", "Frosted Glass", "Ice"),
)
_CORPUS_MODS = ("vintageengineering", "wildcraft")


def prepare(artist: Artist, mods: list[Path]) -> None:
    artist.window.python(_PREPARE.format(mods=list(map(str, mods))))


def open_block(artist: Artist, target: str) -> None:
    x, y = artist.find("Blocks", MODEL)
    artist.window.click(x + 80, y - 20)
    artist.window.press("ctrl+a")
    artist.window.type(target.partition(":")[2])
    artist.window.press("Return")
    artist.wait_for(f"[row.name for row in bpy.context.window_manager.vsrtx_browser.results][:1] == [{target!r}]", 30)
    artist.window.click(x + 32, y + 32)
    artist.wait_for(f"getattr(bpy.context.view_layer.objects.active, 'name', '') == {target!r}", 30)


def enter_workbench(artist: Artist) -> None:
    artist.click("Open Workbench", MODEL)
    artist.wait_for("bpy.context.workspace.name == 'VSRTX' and 'colour' in channel_images.existing()")
    preview(artist, samples=2, pixel_size=4)


def preview(artist: Artist, samples: int, pixel_size: int) -> None:
    artist.window.python(_PREVIEW.format(samples=samples, pixel_size=pixel_size))


def choose_finish(artist: Artist, label: str) -> None:
    x, y = artist.find("Finish", FLAT)
    artist.window.click(x + 100, y + 31)
    artist.click(label, FLAT, "WINDOW")
    artist.wait_for(f"options.options(bpy.context).finish == {plain_name(label)!r}", 5)


def pick_swatch(artist: Artist, label: str) -> None:
    x, y = artist.find("Finish", FLAT)
    artist.window.click(x - 10, y + 42)
    artist.click(label)
    artist.wait_for(f"options.options(bpy.context).finish == {plain_name(label)!r}", 10)


def channel(artist: Artist, name: str) -> png.Pixels:
    time.sleep(0.3)  # a brush's stroke is taken a moment after it ends
    return np.array(artist.ask(f"canvas().channel({name!r})"), np.uint8)


def roughness_byte(finish: str) -> int:
    return int(built_in()[plain_name(finish)].values["roughness"] * 255 + 0.5)


def assign_finishes(artist: Artist, specimen: Specimen, column: int, row: int) -> None:
    artist.click("Colour", FLAT)
    choose_finish(artist, specimen.finish)
    artist.click("Apply to All", FLAT)
    meant = channel(artist, "alpha") <= (254 if specimen.name == "glass" else 255)  # glass leaves its frame alone
    assert (channel(artist, "roughness")[meant] == roughness_byte(specimen.finish)).all()
    artist.click("Select", FLAT)
    artist.window.click(*artist.texel(column, row))
    selected = np.array(artist.ask("focus.selection(bpy.context)"))
    assert selected[row, column]
    choose_finish(artist, specimen.second_finish)
    artist.click("Apply to", FLAT)
    assert (channel(artist, "roughness")[selected & meant] == roughness_byte(specimen.second_finish)).all()
    artist.window.move(*artist.texel(column, row))
    artist.window.press("alt+a")


def paint_and_undo(artist: Artist, column: int, row: int) -> None:
    window = artist.window
    artist.click("From Brightness", FLAT)
    states = [artist.ask(_STATE)]
    for tool, line in (("Pencil", row), ("Brush", row - 2)):
        artist.click(tool, FLAT)
        expected = channel(artist, "height")
        expected[line, column - 3 : column + 4] = 159  # half a texel
        window.drag(artist.texel(column - 3, line), artist.texel(column + 3.3, line))
        assert (channel(artist, "height") == expected).all(), f"The {tool} is not one texel wide"
        assert not artist.ask("canvas().stale")
        states.append(artist.ask(_STATE))
    for key, place in (("ctrl+z", 1), ("ctrl+z", 0), ("ctrl+shift+z", 1), ("ctrl+shift+z", 2)):
        window.press(key)
        artist.wait_for(f"[pixels.tolist() for pixels in {_STATE}] == {states[place]}", 5)


def bake_by_hand(artist: Artist) -> None:
    """With the pencil on the model, and the bake switched off."""
    artist.click("Pencil", FLAT)
    artist.click("Bake as I Paint", FLAT)
    x, y = artist.on_model()
    before = channel(artist, "height")
    artist.window.drag((x, y), (x + 40, y + 20))
    assert (channel(artist, "height") != before).any() and artist.ask("canvas().stale")
    x, y = artist.find("Bake as I Paint", FLAT)
    artist.window.click(x + 125, y)  # Bake Normals, which is red and so cannot be read
    assert not artist.ask("canvas().stale")
    artist.click("Bake as I Paint", FLAT)


def work_on(artist: Artist, specimen: Specimen) -> None:
    alpha = channel(artist, "alpha")
    places = np.argwhere(alpha[4:-4, 4:-4] > 0) + 4
    row, column = places[len(places) // 2].tolist()
    assign_finishes(artist, specimen, column, row)
    paint_and_undo(artist, column, row)
    bake_by_hand(artist)
    artist.click("Probe", FLAT)
    artist.window.click(*artist.texel(column, row))
    artist.find("Reflectance", FLAT)
    artist.window.screenshot().save(artist.window.folder / f"{specimen.name}.png")


def choose_file(artist: Artist, path: Path) -> None:
    """In the file browser."""
    browsing = "any(area.type == 'FILE_BROWSER' for area in bpy.context.window.screen.areas)"
    artist.wait_for(browsing, 20)
    left, top, right, bottom = artist.ask("box(region('FILE_BROWSER', 'EXECUTE'))")
    artist.window.click(left + 400, (top + bottom) / 2)
    for start, text in (((), path.name), (("ctrl+l",), path.parent)):
        artist.window.press(*start, "ctrl+a")
        artist.window.type(str(text))
        artist.window.press("Return")
    for _ in range(2):  # the first click may only leave the text field
        if artist.ask(browsing):
            artist.window.click(right - 60, (top + bottom) / 2)


def save_reopen_export(artist: Artist, output: Path) -> None:
    window, every_map = artist.window, "{name: editing.store.read_edit(name).maps for name in editing.unexported()}"
    edits = artist.ask(every_map)
    window.press("ctrl+shift+s")
    choose_file(artist, output / "work.blend")
    artist.wait_for("bpy.data.is_saved and not bpy.data.is_dirty", 20)
    window.python(
        "bpy.app.handlers.load_post.append(bpy.app.handlers.persistent(lambda *_: loads.append(1))); loads = []"
    )
    window.press("ctrl+o")
    choose_file(artist, output / "work.blend")
    artist.wait_for("loads", 30)
    assert artist.ask(every_map) == edits and artist.ask("editing.unexported()") == sorted(edits)

    artist.click("Export...", MODEL)
    choose_file(artist, output / "pack.zip")
    artist.wait_for("not editing.unexported()", 30)
    with zipfile.ZipFile(output / "pack.zip") as pack:
        for texture, maps in edits.items():
            for kind in ("n", "m"):
                member = f"assets/{texture.replace(':', '/materials/textures/')}_{kind}.png"
                assert png.decode(pack.read(member), member).pixels.tolist() == maps[kind], member
    window.screenshot().save(window.folder / "exported.png")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.window.session", description=__doc__)
    add_window_flags(parser)
    parser.add_argument("--corpus", type=Path, help=f"a folder that holds the mods {' and '.join(_CORPUS_MODS)}")
    args = parser.parse_args()
    args.share += [args.corpus] if args.corpus else []
    output = args.folder.resolve() / "session"
    shutil.rmtree(output, ignore_errors=True)
    output.mkdir(parents=True)
    with opened(args) as (window, _):
        artist = Artist(window)
        prepare(artist, [args.corpus.resolve() / mod for mod in _CORPUS_MODS] if args.corpus else [])
        for number, specimen in enumerate(CORPUS if args.corpus else SAMPLES):
            open_block(artist, specimen.target)
            if number == 0:
                enter_workbench(artist)
                artist.click("Steps", MODEL)  # folded, so that Open stays on the screen
            work_on(artist, specimen)
            print(f"{specimen.target}: finishes, painting, undo, bake and probe work", flush=True)
        save_reopen_export(artist, output)
        assert "Traceback" not in window.log, window.log
        print("Saved, reopened and exported with every byte kept")


if __name__ == "__main__":
    main()
