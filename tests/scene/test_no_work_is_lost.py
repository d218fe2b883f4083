"""Two artists work on clones of one project, in seeded random order, and no piece of their work may vanish.

A piece of work is one texel with a roughness of its own. It must show in its artist's project, or stand in a file that
a message named, unless the artist undid it. VSRTX_LONG_RUN=200 runs that many seeds.
"""

import errno
import itertools
import json
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.mods import Mod
from tests.projects import bricks, map_in, put
from vsrtx_blender import api
from vsrtx_blender.authoring.recipes.pixel_steps import maps_step
from vsrtx_blender.cli import main
from vsrtx_blender.packs.projects import build_project, open_project
from vsrtx_blender.packs.storage import transaction
from vsrtx_blender.packs.writing import PackOptions
from vsrtx_blender.scene import project_link
from vsrtx_blender.scene.conflicts import conflicts

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

NAMES, SIDE, MARK = "abc", 16, 7  # the roughness byte of a piece of work, which nothing else has
ACTIONS = 45


class Killed(BaseException):
    pass


class Artist:
    def __init__(self, home):
        self.home, self.project, self.mod, self.pack = home, home / "project", home / "mod", home / "project/pack"
        self.work = set()  # (name, place) that belongs in the recipes
        self.pack_work = set()  # and in the pack, where it was painted or exported by hand
        self.blends, self.told = [], set()

    def git(self, *words):
        options = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "core.autocrlf=false"]
        return subprocess.run(["git", *options, *map(str, words)], cwd=self.project, capture_output=True).returncode

    def hear(self, problems):
        self.told |= {problem.file for problem in problems if problem.code == "kept"}
        return problems

    def kept(self):
        """Places only: each piece of work has one of its own."""
        found = set()
        for file in (file for named in self.told for file in Path(named).parent.iterdir()):
            if file.suffix == ".json":
                found |= {
                    int(y) * SIDE + int(x)
                    for x, y in re.findall(r'"texels":\s*\[\s*\[\s*(\d+),\s*(\d+)', file.read_text())
                }
            elif file.suffix == ".png":
                found |= marks(np.array(Image.open(file).convert("RGBA")))
        return found


def marks(m):
    return set() if m is None else set(np.flatnonzero(m[..., 0] == MARK).tolist())


def step_at(place):
    return {"roughness": MARK / 255, "where": {"texels": [[place % SIDE, place // SIDE]]}}


class Run:
    def __init__(self, blender, top, seed, monkeypatch):
        self.bpy, self.random, self.patch, self.places = blender, random.Random(seed), monkeypatch, itertools.count()
        self.artists = first, second = [Artist(top / name) for name in ("one", "two")]
        mod = Mod(first.mod)
        for number, name in enumerate(NAMES):
            mod.cube(name, mod.texture(f"block/{name}", bricks(100 + 40 * number)))
        assert main(["init", str(first.project), "-a", str(first.mod), "--name", "Ours"]) == 0
        put(first.project, "family", ["test:block/a", "test:block/b"], {"finish": "stone"}, {"height": [-0.3, 0.3]})
        for words in (["init", "-b", "main"], ["add", "-A"], ["commit", "-m", "Start"]):
            assert first.git(*words) == 0
        shutil.copytree(first.home, second.home)
        self.me = first
        self.sit_down()

    def sit_down(self, blend=None):
        if blend:
            self.bpy.ops.wm.open_mainfile(filepath=str(blend))
        else:
            self.bpy.ops.wm.read_homefile(use_empty=True)
        self.assets = api.open_project(self.me.project)
        self.me.hear(self.assets.problems)
        self.undoable = []
        self.bpy.ops.ed.undo_push()

    def texture(self, name):
        return api.edit(self.assets, f"test:textures/block/{name}")

    def new_work(self):
        return self.random.choice(NAMES), next(self.places)

    def paint(self):
        name, place = piece = self.new_work()
        if self.random.random() < 0.7:
            self.texture(name).apply(**step_at(place))
        else:
            m = self.texture(name).get_map("m")
            m.reshape(-1, 4)[place, 0] = MARK
            step, files = maps_step(name, {"m": m})  # as `set_map` makes of a map that differs throughout
            canvas = (texture := self.texture(name)).reread()
            texture.commit(canvas.with_steps([*canvas.steps, step], files))
        self.me.work.add(piece)
        self.undoable.append(piece)
        self.bpy.ops.ed.undo_push()

    def undo(self):
        if self.undoable:
            self.bpy.ops.ed.undo()
            piece = self.undoable.pop()
            if piece and piece[1] not in marks(self.texture(piece[0]).get_map("m")):
                self.me.work.discard(piece)

    def edit_outside(self):
        name, place = piece = self.new_work()
        file = self.me.project / f"test/block/{name}.json"
        recipe = json.loads(file.read_text()) if file.exists() else {"inherit": name != "c", "steps": []}
        recipe = {"recipe": 2, "texture": f"test:block/{name}"} | recipe | {"draft": False}
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(recipe | {"steps": [*recipe["steps"], step_at(place)]}, indent=1))
        self.me.work.add(piece)

    def revert(self):
        self.texture(self.random.choice(NAMES)).revert()
        self.bpy.ops.ed.undo_push()
        self.undoable = []

    def draft(self):
        assert main(["draft", "-o", str(self.me.project)]) == 0

    def save_blend(self):
        api.load(self.assets, f"test:{self.random.choice(NAMES)}")
        self.bpy.ops.ed.undo_push()  # Blender crashes on an undo past objects that were saved but never pushed
        self.undoable.append(None)
        self.me.blends.append(self.me.home / f"work{len(self.me.blends)}.blend")
        self.bpy.ops.wm.save_as_mainfile(filepath=str(self.me.blends[-1]), copy=True)

    def open_old_blend(self):
        self.sit_down(self.random.choice(self.me.blends or [None]))

    def swap_artists(self):
        self.me = self.artists[self.me is self.artists[0]]
        self.open_old_blend()

    def pull(self):
        other = self.artists[self.me is self.artists[0]]
        for artist in self.artists:
            artist.git("add", "-A")
            artist.git("commit", "-m", "Work")
        shown = self.shown(other) & other.work  # a draft that is `like` another also shows its pieces
        self.me.git("pull", "--no-rebase", "--no-edit", other.project, "main")
        self.me.git("add", "-A")  # which keeps a file that one side changed and the other removed
        self.assets = api.open_project(self.me.project)
        self.settle([])
        self.me.git("add", "-A")
        self.me.git("commit", "-m", "Merge")
        # What the other artist reverted or chose against is kept on their computer.
        self.me.told |= other.told
        self.me.work |= shown
        self.me.work -= {piece for piece in self.me.work if piece in self.undone}
        self.me.work -= set(filter(self.is_covered, self.me.work - self.shown(self.me)))
        self.undoable = []

    def is_covered(self, piece):
        """Git can merge one artist's whole map on top of the other's step, which is still there to be moved up."""
        steps, step = self.texture(piece[0]).get_steps(), step_at(piece[1])
        return step in steps and any("maps" in later for later in steps[steps.index(step) :])

    def settle(self, problems):
        for conflict in conflicts(self.assets, self.me.pack, problems):
            self.me.hear(self.random.choice([conflict.take_theirs, conflict.keep_mine or conflict.take_theirs])())
            self.bpy.ops.ed.undo_push()
            self.undoable = []

    def paint_in_pack(self):
        name, place = piece = self.new_work()
        if (m := map_in(self.me.pack, f"{name}_m")) is not None:
            m.reshape(-1, 4)[place, 0] = MARK
            Image.fromarray(m).save(next(self.me.pack.rglob(f"{name}_m.png")))
            self.me.pack_work.add(piece)

    def export_without_project(self):
        name, place = piece = self.new_work()
        self.bpy.ops.wm.read_homefile(use_empty=True)
        opens_pack = self.random.random() < 0.5 and (self.me.pack / "assets").exists()
        assets = api.open_assets([self.me.mod, *[self.me.pack] * opens_pack])
        api.edit(assets, f"test:textures/block/{name}").apply(**step_at(place))
        problems = self.me.hear(
            api.export_pack(assets, self.me.pack, name="Ours", overwrite=self.random.random() < 0.3)
        )
        if not any(problem.severity == "error" for problem in problems):
            self.me.pack_work.add(piece)
        self.sit_down()

    def build(self):
        if self.random.random() < 0.3:
            shutil.rmtree(Path(os.environ["XDG_CACHE_HOME"], "vsrtx"), ignore_errors=True)
        options = PackOptions(keep_going=True, overwrite=self.random.random() < 0.2)
        problems = self.me.hear(build_project(open_project(self.me.project), None, options).problems)
        for name in set(NAMES) - {problem.texture[-1:] for problem in problems if problem.code != "kept"}:
            shown, built = self.texture(name).reread().material, map_in(self.me.pack, f"{name}_m")
            assert np.array_equal(shown.m, built), "the pack holds what the workbench shows"
        if self.random.random() < 0.5:
            self.settle(problems)

    def export(self):
        self.me.hear(api.export_pack(self.assets, self.me.pack))

    def build_without_the_mod(self):
        before = {
            name: map_in(self.me.pack, f"{name}_m") for name in NAMES if self.texture(name).reread().result.recipes
        }
        self.me.mod.rename(self.me.home / "away")
        self.me.hear(build_project(open_project(self.me.project)).problems)
        (self.me.home / "away").rename(self.me.mod)
        assert all(np.array_equal(m, map_in(self.me.pack, f"{name}_m")) for name, m in before.items())

    def killed_build(self):
        left, replace_file = itertools.count(-self.random.randrange(4)), transaction.replace_file

        def failing(*paths):
            if next(left) >= 0:
                raise self.random.choice([Killed(), OSError(errno.ENOSPC, "No space left on device")])
            replace_file(*paths)

        with self.patch.context() as patch:
            patch.setattr(transaction, "replace_file", failing)
            try:
                self.me.hear(build_project(open_project(self.me.project)).problems)
            except (Killed, api.VsrtxError):  # with no message, so what it kept is only in the folder
                self.me.told |= {str(file) for file in self.me.project.glob(".vsrtx/kept/*-*/*")}
        transaction.restore_interrupted(self.me.pack)

    def shown(self, artist):
        assets = open_project(artist.project)
        results = {name: assets.project.evaluate(f"test:block/{name}", assets.sources.material) for name in NAMES}
        return {(name, place) for name, result in results.items() for place in marks(result.material.m)}

    def check(self):
        if link := project_link.opened():
            self.me.hear(link.notices)
        shown, kept = self.shown(self.me), self.me.kept()
        assert {piece for piece in self.me.work - shown if piece[1] not in kept} == set()
        in_pack = {(name, place) for name in NAMES for place in marks(map_in(self.me.pack, f"{name}_m"))}
        self.me.work |= self.me.pack_work & shown  # taken into the project
        self.me.pack_work -= shown
        assert {piece for piece in self.me.pack_work - in_pack if piece[1] not in kept} == set()

    def play(self):
        self.undone = set()
        often = [self.paint] * 4 + [self.undo, self.edit_outside, self.build, self.pull] * 2
        rarely = [self.revert, self.draft, self.save_blend, self.open_old_blend, self.swap_artists, self.swap_artists]
        rarely += [
            self.paint_in_pack,
            self.export_without_project,
            self.export,
            self.build_without_the_mod,
            self.killed_build,
        ]
        for action in self.random.choices(often + rarely, k=ACTIONS):
            print(self.me.home.name, action.__name__)
            before, last = set(self.me.work), self.undoable[-1:]
            action()
            if action == self.undo:
                self.undone |= before - self.me.work
                assert before - self.me.work <= set(last)
            self.check()


# The last three undo after an outside edit, and merge away a step's PNG.
@pytest.mark.parametrize("seed", sorted({*range(int(os.environ.get("VSRTX_LONG_RUN", "4"))), 63, 85, 98}))
def test_every_piece_of_work_is_in_the_result_or_kept_where_a_message_said(blender, tmp_path, monkeypatch, seed):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    Run(blender, tmp_path, seed, monkeypatch).play()
