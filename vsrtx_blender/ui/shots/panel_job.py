"""Reads the panel, the selection and the Stage panel into a job."""

import itertools
import os
import re
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ...contract.settings import LOOKS
from ...files import given_path
from ...game.mods.assets import open_assets
from ...problems import VsrtxError
from ...scene import bindings, project_link, settings
from ...scene.loading import TARGET
from ...scene.working_copy import store
from ...shots.job import Job, Side, Subject, look_sides, pack_sides, screenshot_side, stage_sides
from ...shots.screenshots import shaped_like
from ...shots.typed_subjects import subjects_of
from ...stage.options import STAGES, Options
from .. import session
from ..base import Context
from ..stage.live import wanted
from ..stage.operators import subject_in

VIDEOS = ("turntable", "sweep")


def what_is_missing(context: Context) -> str:
    """Quick enough for a poll."""
    panel = context.scene.vsrtx.shots
    if panel.subjects == "pattern" and not panel.pattern.strip():
        return "Type a pattern, such as mymod:*"
    if panel.sides in ("looks", "stages") and len(getattr(panel, panel.sides)) < 2:
        return f"Shift-click to choose two or more {panel.sides}"
    if panel.sides == "packs" and not any(pack.path for pack in panel.packs):
        return "Add a pack to compare"
    return "Choose a screenshot" if panel.sides == "screenshot" and not panel.screenshot else ""


def job_of(context: Context) -> Job:
    panel = context.scene.vsrtx.shots
    subjects, sides = _subjects(context, panel), _sides(panel)
    title = panel.title or (panel.pattern.strip() if panel.subjects == "pattern" else "")
    layout = panel.layout if len(sides) > 1 else "sheet"
    folder = _folder(panel)
    name = f"{title or (subjects[0].name if len(subjects) == 1 else 'selection')} {_kind(panel, layout)}"
    return Job(
        subjects=subjects,
        sides=sides,
        output=str(
            _unused(folder, name, ".mp4" if panel.result in VIDEOS else ".html" if panel.result == "page" else ".png")
        ),
        project=str(link.project.folder)
        if (link := project_link.opened()) and panel.subjects == "pattern" and panel.sides != "packs"
        else "",
        origins=_origins(sides) if panel.subjects == "pattern" or panel.sides == "packs" else (),
        options=_options(context, panel, len(subjects)),
        settings=replace(settings.current(), minification=panel.minification),
        layout=layout,
        labelled=len(subjects) * len(sides) > 1 or panel.result == "page",
        title=title,
        one_exposure=panel.one_exposure,
        keep_in=str(folder / "single shots") if panel.keep_shots else "",
    )


def _subjects(context: Context, panel: Any) -> tuple[Subject, ...]:
    if panel.subjects == "pattern":
        return subjects_of(session.assets(), [panel.pattern.strip()])
    objects = list(dict.fromkeys(subject_in(context)))
    if not objects:
        raise VsrtxError("There is nothing to shoot. Open a block, or select one.", code="no-subject")
    if panel.sides == "packs" and not any(TARGET in thing for thing in objects):
        raise VsrtxError("Packs change only what VSRTX opened. Select an opened block.", code="no-subject")
    if panel.sides == "looks" and (fixed := next(filter(bindings.keeps_its_look, objects), None)):
        raise VsrtxError(
            "is from another file, so it has only the look that it had there. Open it here.", file=fixed.name
        )
    if panel.subjects == "together":
        return (_subject(objects),)
    tops = [thing for thing in objects if thing.parent not in objects and thing.type not in ("CAMERA", "LIGHT")]
    return tuple(_subject([top, *top.children_recursive]) for top in sorted(tops or objects, key=lambda top: top.name))


def _subject(objects: list[Any]) -> Subject:
    names = sorted({thing[TARGET] for thing in objects if TARGET in thing}) or sorted(thing.name for thing in objects)
    more = f" and {len(names) - 1} more" if len(names) > 1 else ""
    return Subject(names[0] + more, tuple(sorted(thing.name_full for thing in objects)))


def _sides(panel: Any) -> tuple[Side, ...]:
    match panel.sides:
        case "looks":
            return look_sides(look for look in LOOKS if look in panel.looks)
        case "stages":
            return stage_sides(stage for stage in STAGES if stage in panel.stages)
        case "packs":
            packs = pack_sides(str(_path(pack.path)) for pack in panel.packs if pack.path)
            edits = [Side("Your edits", look="authored")] if store.edited_textures() else []
            return (*(replace(side, look="authored") for side in packs), *edits)
        case "screenshot":
            return screenshot_side(str(_path(panel.screenshot))), *look_sides([settings.current().look])
    return (Side(""),)


def _origins(sides: tuple[Side, ...]) -> tuple[str, ...]:
    """The load order, less the packs that are being compared."""
    packs = open_assets([pack for side in sides for pack in side.packs]).paths
    return tuple(str(path) for path in session.assets().paths if path not in packs)


def _options(context: Context, panel: Any, subjects: int) -> Options:
    options: Options = wanted(context.scene)
    if subjects > 1:
        options = options.changed(size=tuple(panel.tile_size))
    if panel.result in VIDEOS:
        options = options.changed(motion=panel.result)
    return (
        shaped_like(options, str(_path(panel.screenshot)), options.size[0]) if panel.sides == "screenshot" else options
    )


def _kind(panel: Any, layout: str) -> str:
    words = panel.sides, layout, panel.result
    return " ".join(word for word in words if word not in ("nothing", "sheet", "picture", "page"))


def _path(text: str) -> Path:
    return given_path(bpy.path.abspath(text), "file or folder").resolve()


def _folder(panel: Any) -> Path:
    if not bpy.data.is_saved and (not panel.folder or panel.folder.startswith("//")):
        return Path(tempfile.gettempdir(), "vsrtx-shots")
    return _path(panel.folder or "//shots")


def _unused(folder: Path, name: str, suffix: str) -> Path:
    """Earlier results stay. A job that was stopped wrote none, so it comes back to the same name, and resumes."""
    stem = re.sub(r"[\W_]+", "-", name).strip("-")[-60:] or "shot"
    paths = (folder / f"{stem}-{number:02}{suffix}" for number in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))
