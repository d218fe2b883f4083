"""Channels as grey PNGs for an outside editor, and telling which side has changed since they were sent."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ...files import write_atomically
from ...game.formats import png
from ...problems import Problem, VsrtxError
from ..recipes.canvas import Canvas
from ..texels.picture import Grey

Sent = Mapping[str, str]  # channel -> fingerprint of what both sides last held

_LUMA = np.array([54, 183, 19], np.uint16)  # sums to 256, so a grey stays as it is


@dataclass
class Returned:
    changed: dict[str, Grey] = field(default_factory=dict)  # only in the file
    conflicts: dict[str, Grey] = field(default_factory=dict)  # on both sides; these are the files'
    problems: list[Problem] = field(default_factory=list)


def folder_for(parent: Path, texture: str) -> Path:
    return parent.joinpath(*(re.sub(r"[^\w-]", "_", part) for part in re.split("[:/]", texture)))


def channel_file(folder: Path, channel: str) -> Path:
    return folder / f"{channel}.png"


def grey_of(painted: png.Pixels, under: Grey) -> Grey:
    """Colour counts by its lightness. Erased texels keep what was there."""
    return np.where(painted[..., 3] < 128, under, (painted[..., :3] @ _LUMA + 128) >> 8).astype(np.uint8)


def send(canvas: Canvas, folder: Path, channels: Iterable[str]) -> dict[str, str]:
    """Also writes the picture itself, to trace over."""
    write_atomically(folder / "colour-reference.png", png.encode(canvas.map("base")))
    sent = {}
    for name in channels:
        grey = canvas.channel(name)
        write_atomically(channel_file(folder, name), png.encode(grey))
        sent[name] = png.fingerprint(grey)
    return sent


def set_aside(folder: Path, channel: str, grey: Grey) -> Path:
    """Keeps the side of a conflict that lost."""
    path = folder / f"{channel}-replaced-{png.fingerprint(grey)[:6]}.png"
    write_atomically(path, png.encode(grey))
    return path


def fetch(canvas: Canvas, folder: Path, sent: Sent, channels: Iterable[str]) -> Returned:
    returned = Returned()
    for name in channels:
        if not (path := channel_file(folder, name)).exists():
            continue
        ours = canvas.channel(name)
        try:
            theirs = _read(path, ours)
        except VsrtxError as error:
            returned.problems.append(error.as_problem(texture=canvas.source.name))
            continue
        if png.fingerprint(theirs) != sent.get(name):
            agreed = png.fingerprint(ours) == sent.get(name) or np.array_equal(ours, theirs)
            (returned.changed if agreed else returned.conflicts)[name] = theirs
    return returned


def _read(path: Path, ours: Grey) -> Grey:
    try:
        pixels = png.decode(path.read_bytes(), str(path)).pixels
    except OSError as error:
        message = f"cannot be read ({error.strerror}). Save it again."
        raise VsrtxError(message, file=str(path), code="unreadable") from error
    if pixels.shape[:2] != ours.shape:
        sizes = f"is {pixels.shape[1]} x {pixels.shape[0]} but its texture is {ours.shape[1]} x {ours.shape[0]}"
        raise VsrtxError(f"{sizes}. Save it at 100%, without cropping.", file=str(path), code="map-size")
    return grey_of(pixels, ours)
