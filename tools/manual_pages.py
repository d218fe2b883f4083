"""The manual as web pages, to go beside the download page."""

import html
import re
import shutil
from pathlib import Path

from markdown_it import MarkdownIt

from .build_extension import ROOT

_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="stylesheet" href="{top}../site.css">
</head>
<body class="manual">
<header><a href="{top}../index.html">Download</a> · <a href="{top}README.html#manual">Contents</a></header>
{body}</body>
</html>
"""


def write(folder: Path) -> None:
    """The README and the changelog, and every file that their links lead to, in the same places."""
    waiting, done = [ROOT / "README.md", ROOT / "CHANGELOG.md"], set()
    while waiting:
        if (file := waiting.pop()) in done:
            continue
        done.add(file)
        (copy := folder / file.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        if file.suffix == ".md":
            page, linked = _page(file)
            copy.with_suffix(".html").write_text(page, encoding="utf-8")
            waiting += linked
        elif file.is_file():
            shutil.copy(file, copy)


def _page(file: Path) -> tuple[str, list[Path]]:
    markdown = MarkdownIt().enable("table")
    tokens, titles, linked = markdown.parse(file.read_text(encoding="utf-8")), [], []
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            titles.append(tokens[place + 1].content)
            token.attrs["id"] = re.sub(r"[^\w -]", "", titles[-1].lower()).replace(" ", "-")  # as GitHub has it
        for child in token.children or ():
            for name in child.attrs.keys() & {"href", "src"}:
                if not re.match(r"https?:|#", address := str(child.attrs[name])):
                    linked.append((file.parent / address.partition("#")[0]).resolve())
                    child.attrs[name] = re.sub(r"\.md(?=#|$)", ".html", address)
    body, top = markdown.renderer.render(tokens, markdown.options, {}), "../" * (len(file.relative_to(ROOT).parts) - 1)
    return _PAGE.format(title=html.escape(titles[0]), top=top, body=body), linked
