"""The climate and season colour maps that the game and its mods declare."""

from typing import Any

from ...problems import VsrtxError
from ..formats import relaxed_json
from ..formats.fields import Context, Fields
from ..formats.locations import GAME, domain_of, qualified
from ..mods import stand_ins
from ..mods.assets import Assets
from ..mods.patches import read_document
from ..shapes.model import ColourMap

_FILE = "config/colormaps.json"


def colour_map(assets: Assets, code: str, context: Context) -> ColourMap | None:
    if not code:
        return None
    maps = assets.derived(_declared)
    if code not in maps and not assets.has_game:
        # The game has a map for nearly every tree, and any of them is nearer the truth than grey leaves.
        return maps.get("seasonalFoliage" if code.lower().startswith("season") else "climatePlantTint")
    if code not in maps:
        context.warn("missing-colour-map", f"names the colour map {code!r}, which no {_FILE} declares.")
    return maps.get(code)


def _declared(assets: Assets) -> dict[str, ColourMap]:
    maps = {} if assets.has_game else _listed(stand_ins.COLOUR_MAPS, GAME)
    for location in sorted(assets.under(_FILE), key=lambda location: domain_of(location) != GAME):
        origin = assets.versions(location)[-1].origin
        try:
            # An install may have one list under game/ and another under survival/.
            for member in origin.replaced.get(location, ()):
                maps |= _listed(relaxed_json.loads(origin.read_member(member), member), GAME)
            maps |= _listed(read_document(assets, location)[0], domain_of(location))
        except VsrtxError as error:
            assets.problems.append(error.as_problem("warning"))
    return maps


def _listed(document: Any, domain: str) -> dict[str, ColourMap]:
    return {
        entry.text("code"): ColourMap(
            entry.text("code"),
            qualified(entry.child("texture").text("base"), domain),
            max(entry.integer("padding"), 0),
            bool(entry.integer("extraFlags") & 1),
        )
        for entry in Fields([{"maps": document}]).children("maps")
    }
