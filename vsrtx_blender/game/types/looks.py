"""A look is what attributes choose for a type. In a target it follows the code: `game:crate[type=wood-oak]`."""

import re
from urllib.parse import unquote

Look = dict[str, str]  # choice -> value

VIEW, INVENTORY = "view", "inventory"  # the choice that every block with an inventory shape has

_IN_TARGET = re.compile(r"([^\[\]]+)\[([^\[\]]*=[^\[\]]*)\]")
_ESCAPES = str.maketrans({mark: f"%{ord(mark):02X}" for mark in "%,=[]"})


def with_look(target: str, look: Look) -> str:
    if not look:
        return target
    pairs = ",".join(f"{name.translate(_ESCAPES)}={value.translate(_ESCAPES)}" for name, value in look.items())
    return f"{target}[{pairs}]"


def split_look(target: str) -> tuple[str, Look]:
    if (found := _IN_TARGET.fullmatch(target.strip())) is None:
        return target, {}
    pairs = (pair.partition("=") for pair in found[2].split(",") if pair.strip())
    return found[1], {unquote(name.strip()): unquote(value.strip().strip("\"'")) for name, _, value in pairs}
