"""Real kills and real write failures, in a child process, at every step that touches the disk."""

import errno
import itertools
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.packs.packing import FLAT, GREY, MATTE, change, contents
from vsrtx_blender.game.mods.assets import open_assets
from vsrtx_blender.packs.storage.files import claimed, restore_interrupted
from vsrtx_blender.packs.writing import write_pack
from vsrtx_blender.problems import VsrtxError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, SIGKILL and file size limits")

_TOUCHES = ("open", "os.mkdir", "os.rename", "os.link", "os.remove", "os.rmdir")


def old_changes(assets):
    return [change(assets, "test:a/one", m=MATTE, ior=2), change(assets, "test:b/two", n=FLAT)]


def new_changes(assets):
    return [change(assets, "test:a/one", n=FLAT, m=MATTE // 2, ior=3), change(assets, "test:b/two")]


def in_child(prepare, assets, pack):
    """0 if the export finished, 1 if it was refused cleanly, and -9 if it was killed."""
    if (child := os.fork()) == 0:
        code = 2
        try:
            prepare()
            write_pack(assets, new_changes(assets), pack)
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
    assets = open_assets([mod])
    write_pack(assets, new_changes(assets), pack)
    new = contents(pack)
    for failure in (lambda step: at_step(step, kill), lambda step: at_step(step, no_space), size_limit):
        reached, step = [], 0
        while reached[-6:] != [0] * 6:
            write_pack(assets, old_changes(assets), pack)
            assert not list(pack.parent.glob(".*")), "the next run clears up"
            old = contents(pack)
            reached.append(in_child(failure(step), assets, pack))
            assert reached[-1] in (0, 1, -signal.SIGKILL)
            if not pack.exists():
                assert pack.suffix != ".zip" and reached[-1] == -signal.SIGKILL
                assert contents(pack.parent / f".{pack.name}.vsrtx-work" / "whole") == old
                restore_interrupted(pack)
            assert contents(pack) in ([new] if reached[-1] == 0 else [old, new])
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


@pytest.mark.parametrize("name", ["pack", "pack.zip"])
def test_a_whole_pack_survives_a_kill_or_a_failed_write_at_any_step(source, tmp_path, name):
    """In a fresh interpreter, because forking one that has loaded Blender is slow and unsafe."""
    subprocess.run(command_for(interrupt_everywhere, source.path, tmp_path / "out" / name), check=True)


@pytest.mark.parametrize("name", ["pack", "pack.zip"])
def test_a_disk_that_is_really_full_leaves_the_old_pack(source, tmp_path, name):
    disk = tmp_path / "disk"
    disk.mkdir()
    mounted = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=64k none "$0" && exec "$@"', disk]
    if not shutil.which("unshare") or subprocess.run([*mounted, "true"], capture_output=True).returncode:
        pytest.skip("this system does not let a process mount a small disk of its own")
    subprocess.run([*mounted, *command_for(fill_the_disk, source.path, disk / name)], check=True)


def fill_the_disk(mod, pack):
    assets, ballast = open_assets([mod]), pack.parent / "ballast"
    write_pack(assets, old_changes(assets), pack)
    old = contents(pack)
    ballast.write_bytes(bytes(shutil.disk_usage(pack).free))
    with pytest.raises(VsrtxError, match="No space left"):
        write_pack(assets, new_changes(assets), pack)
    assert contents(pack) == old
    ballast.unlink()
    write_pack(assets, new_changes(assets), pack)
    assert contents(pack) != old


def test_two_exports_at_once_do_not_meet(source, tmp_path):
    assets = source.open()
    with claimed(tmp_path / "pack"), pytest.raises(VsrtxError, match="another export"):
        write_pack(assets, old_changes(assets), tmp_path / "pack")


def test_a_folder_stays_the_same_folder_with_its_links_and_hidden_files(source, tmp_path):
    assets, pack = source.open(), tmp_path / "pack"
    write_pack(assets, old_changes(assets), pack)
    (pack / ".git").mkdir()
    (pack / ".git/HEAD").write_text("main")
    (pack / "link").symlink_to(source.path)
    identity = pack.stat().st_ino
    write_pack(assets, new_changes(assets), pack)
    assert pack.stat().st_ino == identity
    assert (pack / ".git/HEAD").read_text() == "main" and (pack / "link/modinfo.json").exists()
