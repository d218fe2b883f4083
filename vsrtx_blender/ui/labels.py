"""Short names for textures that stay different from one another, however little room there is."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import takewhile


def short_names(textures: Iterable[str]) -> dict[str, str]:
    """Each one's last part, with as many folders as tell it from the others."""
    parts = {name: name.replace(":", "/", 1).split("/") for name in textures}
    short: dict[str, str] = {}
    for count in range(1, max(map(len, parts.values()), default=0) + 1):
        ends = {name: "/".join(own[-count:]) for name, own in parts.items()}
        taken = Counter(ends.values())
        short |= {name: end for name, end in ends.items() if name not in short and taken[end] == 1}
    return {name: short.get(name, name) for name in parts}


def clipped(labels: Iterable[str], fits: Callable[[str], bool]) -> dict[str, str]:
    """Each cut in the middle to fit. Those that would then be the same show where they differ instead."""
    cut = {label: _without_middle(label, fits) for label in labels}
    alike: dict[str, list[str]] = {}
    for label, text in cut.items():
        alike.setdefault(text, []).append(label)
    for group in (group for group in alike.values() if len(group) > 1):
        start, end = _shared_start(group), _shared_start([label[::-1] for label in group])
        start = max(group[0].rfind(mark, 0, start) for mark in "-_/") + 1
        rests = {label: "…" * bool(start) + label[start : len(label) - end] + "…" * bool(end) for label in group}
        again = clipped(rests.values(), fits) if start > 1 or end > 1 else {}
        cut |= {label: again.get(rest, cut[label]) for label, rest in rests.items()}
    return cut


def two_lines(label: str, fits: Callable[[str], bool]) -> tuple[str, str]:
    """As much as fits, up to the end of a word if the rest then fits too, and the rest."""
    longest = next((end for end in range(min(len(label), 80), 0, -1) if fits(label[:end])), 1)
    word = max(label.rfind(mark, 0, longest) for mark in "-_") + 1
    end = word if word and longest < len(label) and fits(label[word:]) else longest
    return label[:end], label[end:]


def _shared_start(labels: list[str]) -> int:
    return len(list(takewhile(lambda letters: len(set(letters)) == 1, zip(*labels, strict=False))))


def _without_middle(label: str, fits: Callable[[str], bool]) -> str:
    cuts = (f"{label[: keep // 2]}…{label[-((keep + 1) // 2) :]}" for keep in range(min(len(label) - 2, 80), 0, -1))
    return label if fits(label) else next(filter(fits, cuts), "…")
