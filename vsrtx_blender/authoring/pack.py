"""Exports edits as a pack: a mod that holds only what the artist changed."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..contract.material import Edit, Material
from ..game.assets import Assets
from ..limits import MIB
from ..problems import Problem, has_errors, unique
from .mod_identity import without
from .pack_files import PackFiles, claimed, restore_interrupted
from .pack_plan import Change, Deferred, PackPlan

__all__ = ["Change", "Deferred", "Preview", "preview_pack", "without", "write_pack"]

Changes = Iterable[tuple[Material, Edit] | Change | Deferred]

_SPOOL_IN_MEMORY = 32 * MIB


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

    A texture that is not among `changes` stays as the pack has it, unless `prune` takes back what we wrote for it.
    Any error stops the export, unless `keep_going` leaves out just the textures at fault. `overwrite` replaces what
    someone else has changed.
    """
    destination = destination.resolve()
    with claimed(destination), _planned(assets, changes, destination, name, overwrite, prune) as (files, plan):
        if keep_going or not has_errors(plan.problems):
            plan.memory.save()  # first, so that a kill cannot leave files of ours that we do not know
            if plan.updates:
                files.update(plan.updates)
        return _errors_first(plan.problems)


def preview_pack(
    assets: Assets, changes: Changes, destination: Path, *, name: str = "", overwrite: bool = False, prune: bool = False
) -> Preview:
    """What `write_pack` would do."""
    restore_interrupted(destination)
    with _planned(assets, changes, destination.resolve(), name, overwrite, prune) as (files, plan):
        written = sorted(path for path, content in plan.updates.items() if content)
        return Preview(
            [path for path in written if path not in files],
            [path for path in written if path in files],
            sorted(plan.updates.keys() - written),
            _errors_first(plan.problems),
        )


@contextmanager
def _planned(
    assets: Assets, changes: Changes, destination: Path, name: str, overwrite: bool, prune: bool
) -> Iterator[tuple[PackFiles, PackPlan]]:
    with (
        assets.unchanging(),
        closing(PackFiles(destination)) as files,
        tempfile.SpooledTemporaryFile(_SPOOL_IN_MEMORY) as spool,
    ):
        plan = PackPlan(assets, files, spool, name, overwrite)
        for change in changes:
            plan.add(change)
        plan.finish(prune)
        yield files, plan


def _errors_first(problems: list[Problem]) -> list[Problem]:
    return sorted(unique(problems), key=lambda problem: problem.severity)
