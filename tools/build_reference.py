"""Writes docs/reference.md from the commands and the API themselves: `python -m tools.build_reference`."""

import argparse
import dataclasses
import inspect
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from vsrtx_blender import api
from vsrtx_blender.cli import build_parser
from vsrtx_blender.contract.scalars import CLASSES, FIELDS
from vsrtx_blender.contract.settings import Settings
from vsrtx_blender.scene.editing import EditableTexture

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"

_TEXTURE_METHODS = (
    "get_map",
    "set_map",
    "get_channel",
    "set_channel",
    "get_scalars",
    "set_scalars",
    "apply",
    "bake",
    "revert",
)

_TEMPLATE = """\
# Commands and API

## Commands

Run them as `vsrtx …` after a pip install, `python3 run.py vsrtx …` in a checkout, or `blender -c vsrtx …` with the
extension installed. [Opening](opening.md) explains targets and the load order. A `PACK` loads last.

No command prompts. The exit code is 0 for success, warnings included, 1 when errors were found and 2 for a wrong call.
Progress and problems go to stderr, and data to stdout.

{commands}

## Python

```python
from vsrtx_blender import api   # as an extension: from bl_ext.REPOSITORY.vsrtx import api

assets = api.open_assets(["path/to/game", "mymod.zip"])
api.prepare_scene()
loaded = api.load(assets, "mymod:lantern-up")             # .objects, .problems

brick = api.edit(assets, "mymod:textures/block/brick")
m = brick.get_map("m")                                    # uint8, height x width x RGBA, row 0 on top
m[..., 0] = 200
brick.set_map("m", m)
brick.set_scalars(emissiveNits=800, emissiveKelvin=1900)
problems = api.export_pack(assets, "out/mypack.zip")
```

Unusable input raises `api.VsrtxError`, whose text is fit to show. A problem has a `severity` ("error" or "warning"), a
stable `code`, a `file` and a `message`, and its `texture` and `texels` where it has them.

One block is one metre, and Blender's axes are the game's (x, -z, y). A scene value of 1 is one nit. The face attribute
`vsrtx_element` indexes the element names in `mesh["vsrtx_elements"]`.

{functions}

What `edit` returns has these methods:

{methods}

`change_settings` takes these, which the View panel explains:

{settings}

## Material fields

{fields}
"""


def _table(head: tuple[str, ...], rows: Iterator[tuple[str, ...]]) -> str:
    lines = [head, ("---",) * len(head), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def _argument(action: argparse.Action) -> tuple[str, str]:
    value = "|".join(map(str, action.choices)) if action.choices else action.metavar or action.dest.upper()
    shown = [", ".join(action.option_strings), "" if action.nargs == 0 else str(value)]
    return f"`{' '.join(filter(None, shown))}`", (action.help or "") % vars(action)


def _commands() -> Iterator[str]:
    """A flag that several commands take in the same sense is described once, at the end."""
    chooser = next(action for action in build_parser()._actions if isinstance(action, argparse._SubParsersAction))
    rows = {name: [_argument(action) for action in parser._actions[1:]] for name, parser in chooser.choices.items()}
    takers = {row: tuple(name for name in rows if row in rows[name]) for own in rows.values() for row in own}
    shared = {row: names for row, names in takers.items() if len(names) > 1 and row[0].startswith("`-")}
    for choice in chooser._choices_actions:
        summary = str(choice.help)
        own = (row for row in rows[choice.dest] if row not in shared)
        yield f"### vsrtx {choice.dest}\n\n{summary[0].upper()}{summary[1:]}.\n\n{_table(('Argument', 'Meaning'), own)}"
    for names in dict.fromkeys(shared.values()):
        flags = (row for row in shared if shared[row] == names)
        yield f"### Flags shared by {', '.join(names)}\n\n{_table(('Flag', 'Meaning'), flags)}"


def _call(function: Callable[..., Any]) -> tuple[str, str]:
    signature = inspect.signature(function)
    bare = [part.replace(annotation=part.empty) for part in signature.parameters.values() if part.name != "self"]
    summary = " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())
    return f"`{function.__name__}{inspect.Signature(bare)}`", summary


def page() -> str:
    functions = [member for name in api.__all__ if inspect.isfunction(member := getattr(api, name))]
    fields = (
        (
            f"`{field.name}`",
            f"{field.expected} {field.unit}".strip(),
            field.help + ("" if field.classes == CLASSES else f". Read for {', '.join(field.classes)} only"),
        )
        for field in FIELDS.values()
    )
    settings = ((f"`{field.name}`", f"`{field.default!r:.40}`") for field in dataclasses.fields(Settings))
    return _TEMPLATE.format(
        commands="\n\n".join(_commands()),
        functions=_table(("Function", "What it does"), map(_call, functions)),
        methods=_table(
            ("Method", "What it does"), (_call(getattr(EditableTexture, name)) for name in _TEXTURE_METHODS)
        ),
        settings=_table(("Setting", "Default"), settings),
        fields=_table(("Field", "Value", "Meaning"), fields),
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
