"""Exports edits as a pack: a mod that holds only what the artist changed."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ...contract.material import Edit, Material
from ...game.mods.assets import Assets
from ...game.mods.origins import open_container, open_origin
from ...problems import Problem, VsrtxError, has_errors, unique
from ..storage.files import PackFiles, Updates, claimed, opened_for_update, restore_interrupted
from ..storage.identity import MODINFO, id_for, without
from ..storage.records import RECORDS_FILE, digest
from .memory import PackMemory
from .plan import Change, Deferred, PackPlan

__all__ = ["Change", "Deferred", "Preview", "install_pack", "preview_pack", "without", "write_pack"]

Changes = Iterable[tuple[Material, Edit] | Change | Deferred]


@dataclass(frozen=True)
class Preview:
    added: list[str]  # paths inside the pack
    changed: list[str]
    removed: list[str]
    problems: list[Problem]


def write_pack(
    assets: Assets,
    changes: Changes,
    destination: Path,
    *,
    name: str = "",
    overwrite: bool = False,
    prune: bool = False,
    keep_going: bool = False,
) -> list[Problem]:
    """Validates, then writes a folder or a .zip, all or nothing. Raises VsrtxError if the place cannot be written.

    A texture that is not among `changes` stays as the pack has it, unless `prune` takes back what a recipe built.
    Any error stops the export, unless `keep_going` leaves out just the textures at fault. `overwrite` replaces what
    someone else has changed.
    """
    destination = destination.resolve()
    with claimed(destination), _planned(assets, changes, destination, name, overwrite, prune) as (files, updates, plan):
        if keep_going or not has_errors(plan.problems):
            plan.memory.save()  # first, so that a kill cannot leave files of ours that we do not know
            if updates:
                files.update(updates)
        return _errors_first(plan.problems)


def preview_pack(
    assets: Assets, changes: Changes, destination: Path, *, name: str = "", overwrite: bool = False, prune: bool = False
) -> Preview:
    """What `write_pack` would do."""
    restore_interrupted(destination)
    with _planned(assets, changes, destination.resolve(), name, overwrite, prune) as (files, updates, plan):
        written = sorted(path for path, content in updates.items() if content)
        return Preview(
            [path for path in written if path not in files],
            [path for path in written if path in files],
            sorted(updates.keys() - written),
            _errors_first(plan.problems),
        )


def install_pack(pack: Path, mods: Path, *, overwrite: bool = False) -> Path:
    """Copies a pack into a Mods folder as a zip named after its id, which it returns."""
    origin = open_origin(pack.resolve())
    copy = mods.resolve() / f"{id_for(origin.info.id if origin.info else pack.stem)}.zip"
    if copy == origin.path or origin.path.parent == copy.parent:
        return origin.path
    memory, container = PackMemory(copy), open_container(origin.path)
    with opened_for_update(copy) as (files, updates):
        if copy.exists() and not overwrite and not memory.knows("copy", _version(files.names(), files.read)):
            message = "is there already, and is not the copy that was last exported. Remove it, or tick Overwrite."
            raise VsrtxError(message, file=str(copy), code="changed-outside")
        tops = [name for name in container.top_names() if name.lower() in (MODINFO, RECORDS_FILE, "modicon.png")]
        names = [*tops, *origin.members.values()]
        updates.update(dict.fromkeys(files.names()))
        updates.update({name: partial(container.read, name) for name in names})
        memory.learn("copy", _version(names, container.read))
        memory.save()
        files.update(updates)
    _remove_earlier_copies(origin.path, copy)
    return copy


def _remove_earlier_copies(pack: Path, copy: Path) -> None:
    """Those under an id that the pack had before, unless someone has changed them."""
    memory = PackMemory(pack)
    for earlier in copy.parent.glob("*.zip"):
        if earlier != copy and memory.had_id(earlier.stem):
            with suppress(VsrtxError, OSError):
                with closing(PackFiles(earlier)) as files:
                    version = _version(files.names(), files.read)
                if PackMemory(earlier).knows("copy", version):
                    earlier.unlink()


def _version(names: Iterable[str], read: Callable[[str], bytes | None]) -> str:
    return digest(repr(sorted((name.lower(), digest(read(name) or b"")) for name in names)).encode())


@contextmanager
def _planned(
    assets: Assets, changes: Changes, destination: Path, name: str, overwrite: bool, prune: bool
) -> Iterator[tuple[PackFiles, Updates, PackPlan]]:
    with (
        assets.unchanging(),
        closing(PackFiles(destination)) as files,
        closing(Updates()) as updates,
    ):
        plan = PackPlan(assets, files, updates, name, overwrite)
        for change in changes:
            plan.add(change)
        plan.finish(prune)
        yield files, updates, plan


def _errors_first(problems: list[Problem]) -> list[Problem]:
    return sorted(unique(problems), key=lambda problem: problem.severity)
