"""Colour spaces, displays and views, by their names in Blender's OpenColorIO configuration and in the ACES ones."""

from contextlib import suppress
from typing import Any

from ..problems import VsrtxError

_ACES_NAMES = {
    "sRGB": ("sRGB Encoded Rec.709 (sRGB)", "sRGB - Texture", "Utility - sRGB - Texture", "sRGB - Display"),
    "Linear Rec.2020": ("Utility - Linear - Rec.2020",),
    "Rec.2100-PQ": ("Rec.2100-PQ - Display",),
    "Standard": ("Un-tone-mapped",),
    "ACES 2.0": ("ACES 2.0 - SDR 100 nits (Rec.709)",),
    "ACES 2.0 - HDR 1000 nits": ("ACES 2.0 - HDR 1000 nits (Rec.2020)", "ACES 2.0 - HDR 1000 nits (P3 D65)"),
}


def choose(settings: Any, member: str, name: str) -> None:
    """Sets a colour space, a display or a view. Python can learn which there are only by trying."""
    for known_as in (name, *_ACES_NAMES.get(name, ())):
        with suppress(TypeError):
            if getattr(settings, member) != known_as:
                setattr(settings, member, known_as)
            return
    advice = "Choose another tone map, or start" if member == "view_transform" else "Start"
    message = f"The colour configuration in use has no {name}. {advice} Blender without the OCIO environment variable."
    raise VsrtxError(message, code="colour-config")
