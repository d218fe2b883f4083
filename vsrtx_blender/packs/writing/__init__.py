"""The one writer of packs. A pack is a mod that holds only what the artist changed."""

from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...authoring.project.kept import keep
from ...game.mods.assets import Assets
from ...long_work import LongWork, Pausable, PointOfNoReturn
from ...problems import Problem, has_errors, unique
from ..storage.files import PackFiles, Updates
from ..storage.records import records_in
from ..storage.transaction import claimed, update
from .plan import PackOptions, PackPlan
from .work import Work

__all__ = ["PackOptions", "PackReport", "write_pack"]


@dataclass(frozen=True)
class PackReport:
    problems: list[Problem]  # errors first
    is_written: bool = False
    mod_id: str = ""
    made: dict[str, dict[str, str]] = field(default_factory=dict)  # by texture: the versions of our maps and fields
    added: list[str] = field(default_factory=list)  # paths inside the pack
    changed: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    drafts: int = 0  # textures of the pack that nobody has accepted


@Pausable
def write_pack(
    assets: Assets,
    work: Work,
    destination: Path,
    options: PackOptions | None = None,
    drawn_in: Assets | None = None,
) -> LongWork[PackReport]:
    """Validates, then writes a folder or a .zip, all or nothing. Raises VsrtxError if the place cannot be written.

    `drawn_in` has the same blocks as `assets`, and may know each texture's users already.
    """
    destination, options = destination.resolve(), options or PackOptions()
    with (
        claimed(destination),
        assets.unchanging(),
        closing(PackFiles(destination)) as files,
        closing(Updates()) as updates,
    ):
        yield None
        records = records_in(files)
        yield None
        plan = PackPlan(assets, drawn_in or assets, work, files, records, updates, options)
        yield from plan.make()
        yield None
        report = _report(assets, files, updates, plan, options)
        if options.dry_run or (has_errors(plan.problems) and not options.keep_going):
            return replace(report, problems=[problem for problem in report.problems if problem.code != "kept"])
        for replaced in plan.kept:
            yield PointOfNoReturn()
            keep(plan.home, replaced)
        yield from update.in_steps(files, updates)
        yield from plan.remember()
        return replace(report, is_written=True)


def _report(assets: Assets, files: PackFiles, updates: Updates, plan: PackPlan, options: PackOptions) -> PackReport:
    # A mod that cannot be read stops nothing, and where an error means that nothing was written, it cannot be one.
    unread = [problem if options.keep_going else replace(problem, severity="warning") for problem in assets.problems]
    # A fault in a file is said once, not for each texture that it is for.
    of_files = {(problem.file, problem.message) for problem in plan.problems if not problem.texture}
    found = [
        replace(problem, texture="") if problem.code == "bad-recipe" else problem
        for problem in plan.problems
        if not (problem.texture and (problem.file, problem.message) in of_files)
    ]
    written = sorted(path for path, content in updates.items() if content)
    return PackReport(
        sorted(unique([*unread, *found]), key=lambda problem: problem.severity),
        mod_id=plan.mod_id,
        made=plan.made,
        added=[path for path in written if path not in files],
        changed=[path for path in written if path in files],
        removed=sorted(updates.keys() - written),
        drafts=plan.drafts,
    )
