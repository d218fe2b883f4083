"""Rubble: clutter whose every type comes in every rock. After BlockRockTyped."""

from functools import cached_property

from ....problems import VsrtxError
from ...formats.fields import Fields
from ..catalogue import Catalogue
from .clutter import Clutter

_ROCKS = "game:worldproperties/block/rock.json"


class RockRubble(Clutter):
    names = ("class:blockrocktyped",)
    signs = ()
    listed_once = True

    @cached_property
    def types(self) -> dict[str, Fields]:
        try:
            rocks = [
                rock.text("code") for rock in self.assets.derived(Catalogue).world_property(_ROCKS).children("variants")
            ]
        except VsrtxError as error:
            self.appearance.context.warn("missing-property", f"takes its rocks from {_ROCKS}, which {error.message}")
            return {}
        entries = [(entry.text("code"), entry.layers[0]) for entry in self.attributes.children("types")]
        return {f"{code}-{rock}": self.record(entry, {"rock": rock}) for code, entry in entries for rock in rocks}
