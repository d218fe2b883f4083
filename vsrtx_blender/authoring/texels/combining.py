"""Builds a recipe's `where` up click by click, so that it still says what the artist meant."""

from typing import Any

Where = Any  # as in a recipe; None selects nothing

VISIBLE = {"not": {"opacity": [0, 0]}}


def combined(old: Where, new: Where, how: str) -> Where:
    """`how` is SET, ADD or SUBTRACT."""
    if how == "SET" or (how == "ADD" and old is None):
        return new
    if old is None or new is None:
        return old
    return _union(old, new) if how == "ADD" else _without(old, new)


def inverted(where: Where) -> Where:
    """Holes too: between the lead of a window they are its panes."""
    if where is None:
        return {"opacity": [0, 1]}
    return where["not"] if isinstance(where, dict) and where.keys() == {"not"} else {"not": where}


def _union(old: Where, new: Where) -> Where:
    options = list(old) if isinstance(old, list) else [old]
    for added in new if isinstance(new, list) else [new]:
        test = next((name for name in ("colour", "similar") if name in added), "")
        twins = (place for place, one in enumerate(options) if test in one and one | {test: 0} == added | {test: 0})
        if (place := next(twins, None)) is not None:
            colours = [*_listed(options[place][test]), *_listed(added[test])]
            options[place] = added | {test: list(dict.fromkeys(colours))}
        elif added not in options:
            options.append(added)
    return options if len(options) > 1 else options[0]


def _without(old: Where, taken: Where) -> Where:
    kept = {"any": old} if isinstance(old, list) else old
    return kept | {"not": _union(kept["not"], taken) if "not" in kept else taken}


def _listed(colours: Any) -> list[str]:
    return colours if isinstance(colours, list) else [colours]
