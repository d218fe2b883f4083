"""vsrtx-project.json: a project's name, sources and output. It holds no absolute path."""

import os
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ...problems import VsrtxError
from .. import json_values
from ..recipes import documents

PROJECT_FILE = "vsrtx-project.json"
FORMAT = 1

_BACKSLASH = re.compile(rb"""(\\["'/]|\\u[0-9a-fA-F]{4})|\\{1,2}""")  # the group is an escape, the rest a separator


@dataclass(frozen=True)
class ProjectSettings:
    name: str = ""
    modid: str = ""
    version: str = ""
    sources: tuple[str, ...] = ()  # in load order: paths from the project, or the ids of installed mods
    output: str = ""

    def as_json(self) -> dict[str, Any]:
        return {"project": FORMAT, **asdict(self), "sources": list(self.sources)}


def read_settings(file: Path) -> ProjectSettings:
    with json_values.within(file=str(file)):
        # A path pasted on Windows has single backslashes, which JSON5 would drop without a word.
        document = documents.loads(
            _BACKSLASH.sub(lambda found: found[1] or b"/", documents.read_bytes(file)), str(file)
        )
        given = json_values.fields("the file", document, ("project", *asdict(ProjectSettings())), [])
        if json_values.whole("project", given.get("project", FORMAT), 1, 1_000_000) > FORMAT:
            raise VsrtxError("was written by a newer VSRTX. Update yours.", code="newer-format")
        sources = json_values.one_or_more(given.get("sources", []))
        name, modid, version, output = (
            _text(key, given.get(key, "")) for key in ("name", "modid", "version", "output")
        )
        paths = tuple(_text("sources", source) for source in sources)
        return ProjectSettings(name, modid, version, paths, output)


def _text(name: str, value: Any) -> str:
    is_text = isinstance(value, str | int | float) and not isinstance(value, bool) and "\0" not in str(value)
    return str(value).strip() if is_text else json_values.wrong(name, value, "text, in quotes")


def settings_text(file: Path, settings: ProjectSettings) -> bytes:
    if not file.exists():
        return documents.text(settings.as_json())
    before: Mapping[str, Any] = read_settings(file).as_json()
    return documents.rewritten(documents.read_bytes(file), before, settings.as_json(), str(file))


def is_path(source: str) -> bool:
    return "/" in source or source in (".", "..") or source.lower().endswith(".zip")


def relative(path: Path, folder: Path) -> str:
    try:
        text = Path(os.path.relpath(path.resolve(), folder)).as_posix()
    except ValueError:
        message = "is on another drive than the project, so no path that colleagues share can name it. Move one."
        raise VsrtxError(message, file=str(path), code="other-drive") from None
    return text if text.startswith("../") or text in (".", "..") else f"./{text}"


def project_around(place: Path) -> Path | None:
    return next((folder for folder in (place, *place.parents) if os.path.isfile(folder / PROJECT_FILE)), None)  # noqa: PTH113
