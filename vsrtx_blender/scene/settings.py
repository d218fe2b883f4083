"""The file's preview settings. Scenes share materials, so they share these too."""

from typing import Any

from ..contract.settings import Settings, changed
from . import bindings
from .bindings import SETTINGS_NOTE
from .bindings import current_settings as current
from .working_copy import store
from .working_copy.plain_data import to_plain

__all__ = ["change", "current"]


def change(**fields: Any) -> Settings:
    """Takes effect on what is already loaded."""
    before = current()
    after = changed(before, fields)
    if after != before:
        store.write_note(SETTINGS_NOTE, to_plain(after))
        bindings.refresh()
    return after
