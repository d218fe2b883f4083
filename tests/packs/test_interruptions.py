"""Real kills and real write failures, in a child process, at every step that touches the disk."""

import errno
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.packs.packing import GREY, build, contents
from vsrtx_blender.packs.storage.transaction import claimed, restore_interrupted
from vsrtx_blender.problems import VsrtxError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, SIGKILL and file size limits")

_TOUCHES = ("open", "os.mkdir", "os.rename", "os.link", "os.remove", "os.rmdir")


OLD = {"a/one": {"roughness": 1, "scalars": {"ior": 2}}, "b/two": {"height": 0.5}}
NEW = {"a/one": {"roughness": 0.5, "height": 1, "scalars": {"ior": 3}}, "b/two": {"scalars": {"class": "cutout"}}}


def build_from(steps, mod, pack):
    for name, step in steps.items():
        recipe = {"recipe": 2, "texture": f"test:{name}", "steps": [step]}
        if not (file := mod.parent / f"recipes-{len(str(steps))}" / f"{name[0]}.json").exists():
            file.parent.mkdir(exist_ok=True)
            file.write_text(json.dumps(recipe))
    assert build(file.parent, mod, to=pack, name="Mine") == []


def shipped(pack):
    return {name: data for name, data in contents(pack).items() if not name.startswith(".vsrtx-work/")}


def in_child(prepare, mod, pack):
    """0 if the export finished, 1 if it was refused cleanly, and -9 if it was killed."""
    if (child := os.fork()) == 0:
        code = 2
        try:
            prepare()
            build_from(NEW, mod, pack)
            code = 0
        except VsrtxError:
            code = 1
        finally:
            os._exit(code)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def at_step(step, fail):
    def prepare():
        touches = itertools.count()

        def hook(event, arguments):
            if event in _TOUCHES and ".vsrtx-work" in str(arguments) and next(touches) == step:
                fail()

        sys.addaudithook(hook)

    return prepare


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def no_space():
    raise OSError(errno.ENOSPC, "No space left on device")


def size_limit(step):
    def prepare():
        import resource

        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (step * 151, step * 151))

    return prepare


def interrupt_everywhere(mod, pack):
    build_from(NEW, mod, pack)
    new = contents(pack)
    for failure in (lambda step: at_step(step, kill), lambda step: at_step(step, no_space), size_limit):
        reached, step = [], 0
        while reached[-6:] != [0] * 6:
            build_from(OLD, mod, pack)
            assert not list(pack.parent.rglob("*.vsrtx-work")), "the next run clears up"
            old = contents(pack)
            reached.append(in_child(failure(step), mod, pack))
            assert reached[-1] in (0, 1, -signal.SIGKILL)
            restore_interrupted(pack)
            assert shipped(pack) in ([new] if reached[-1] == 0 else [old, new])
            step += 1
        assert any(reached)


def command_for(function, *paths):
    script = f"from tests.packs.test_interruptions import Path, sys, {function.__name__} as run"
    return [sys.executable, "-c", f"{script}; run(*map(Path, sys.argv[1:]))", *map(Path, paths)]


@pytest.fixture
def source(mod):
    mod.texture("a/one", GREY)
    mod.texture("b/two", GREY)
    return mod


@pytest.mark.parametrize("name", ["pack", "pack.zip", "../mod"])
def test_a_whole_pack_survives_a_kill_or_a_failed_write_at_any_step(source, tmp_path, name):
    """In a fresh interpreter, because forking one that has loaded Blender is slow and unsafe."""
    subprocess.run(command_for(interrupt_everywhere, source.path, (tmp_path / "out" / name).resolve()), check=True)


@pytest.mark.parametrize("name", ["pack", "pack.zip"])
def test_a_disk_that_is_really_full_leaves_the_old_pack(source, tmp_path, name):
    disk = tmp_path / "disk"
    disk.mkdir()
    mounted = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=64k none "$0" && exec "$@"', disk]
    if not shutil.which("unshare") or subprocess.run([*mounted, "true"], capture_output=True).returncode:
        pytest.skip("this system does not let a process mount a small disk of its own")
    subprocess.run([*mounted, *command_for(fill_the_disk, source.path, disk / name)], check=True)


def fill_the_disk(mod, pack):
    ballast = pack.parent / "ballast"
    build_from(OLD, mod, pack)
    old = contents(pack)
    ballast.write_bytes(bytes(shutil.disk_usage(pack).free))
    with pytest.raises(VsrtxError, match="No space left"):
        build_from(NEW, mod, pack)
    assert contents(pack) == old
    ballast.unlink()
    build_from(NEW, mod, pack)
    assert contents(pack) != old


def test_two_exports_at_once_do_not_meet(source, tmp_path):
    mod = source.path
    with claimed(tmp_path / "pack"), pytest.raises(VsrtxError, match="another export"):
        build_from(OLD, mod, tmp_path / "pack")


def test_a_folder_stays_the_same_folder_with_its_links_and_hidden_files(source, tmp_path):
    mod, pack = source.path, tmp_path / "pack"
    build_from(OLD, mod, pack)
    (pack / ".git").mkdir()
    (pack / ".git/HEAD").write_text("main")
    (pack / "link").symlink_to(source.path)
    (pack / "README.md").write_text("Mine")
    identity = pack.stat().st_ino, (pack / "README.md").stat().st_ctime_ns
    build_from(NEW, mod, pack)
    assert (pack.stat().st_ino, (pack / "README.md").stat().st_ctime_ns) == identity
    assert (pack / ".git/HEAD").read_text() == "main" and (pack / "link/modinfo.json").exists()


@pytest.mark.parametrize("left", [b"", bytes(100)])
def test_a_map_that_a_power_cut_left_empty_is_written_again(source, tmp_path, left):
    build_from(OLD, source.path, pack := tmp_path / "pack")
    whole = contents(pack)
    for file in pack.rglob("*.png"):
        file.write_bytes(left)
    build_from(OLD, source.path, pack)
    assert contents(pack) == whole


def test_a_journal_in_someone_elses_pack_writes_nothing_outside_it(tmp_path):
    (tmp_path / "pack/.vsrtx-work").mkdir(parents=True)
    (tmp_path / "pack/.vsrtx-work/journal").write_bytes(b'x\n[["../escaped", null, 1]]')
    with pytest.raises(VsrtxError, match="damaged"):
        restore_interrupted(tmp_path / "pack")
    assert not (tmp_path / "escaped").exists()
