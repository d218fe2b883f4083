"""What a picture draws: joints, spots and its rim. Stored recipes rely on these exact integers."""

from dataclasses import dataclass

import numpy as np

from .colour_groups import colour_groups
from .picture import Integers, Mask, Picture, best_cut, components, neighbour, windowed

KINDS = ("dark", "light", "colour")  # how joints and spots differ from their ground
MAX_RIM = 16
CLEAR = 54  # the least clarity of lines that are surely drawn

_FAINTEST = 3  # bytes of lightness


@dataclass(frozen=True, eq=False)
class Joints:
    kind: str
    mask: Mask
    clarity: int = 0  # 0 to 100: how much more like drawn lines than like noise


def joints(picture: Picture, kind: str = "") -> Joints:
    """Long, thin lines that stand out from their ground. Without a kind, whichever are the most like joints."""
    return picture.derived(_joints, kind) if kind else picture.derived(_likeliest_joints)


def spots(picture: Picture, kind: str = "") -> Mask:
    """Small marks that stand alone, such as rivets and grains of ore."""
    if kind:
        return picture.derived(_spots, kind)
    return spots(picture, "dark") | spots(picture, "light") | spots(picture, "colour")


def rim(picture: Picture, width: int) -> Mask:
    """The texels within `width` of the picture's edge or of a hole."""
    inside = np.zeros(picture.shape, np.bool_)
    inside[width:-width, width:-width] = True
    if not picture.visible.all():
        inside &= windowed(np.logical_and, picture.visible, width)
    return picture.visible & picture.painted & ~inside


def ground_lightness(picture: Picture) -> Integers:
    """Lightness, with holes at the mean so that their rims are no feature."""
    return picture.derived(_ground_lightness)


def prominence(picture: Picture) -> Integers:
    """How much lighter each texel is than the mean of those around it."""
    return picture.derived(_prominence)


def reach_of(picture: Picture) -> int:
    """Half the width of the widest joint."""
    side = min(picture.shape)
    return 1 if side < 24 else 2 if side < 96 else 3


def _ground_lightness(picture: Picture) -> Integers:
    lightness = picture.lightness.astype(np.int16)
    if not picture.visible.all():
        shown = lightness[picture.visible]
        lightness[~picture.visible] = int(shown.sum(dtype=np.int64)) // len(shown)
    return lightness


def _prominence(picture: Picture) -> Integers:
    lightness, reach = ground_lightness(picture), reach_of(picture) + 1
    above: Integers = lightness - windowed(np.add, lightness, reach) // (2 * reach + 1) ** 2
    return above


def _depth(picture: Picture, kind: str) -> Integers:
    """How far each texel lies in a narrow valley of lightness, or on a narrow ridge."""
    sign = 1 if kind == "dark" else -1
    signal, reach = sign * ground_lightness(picture), reach_of(picture)
    filled = windowed(np.minimum, windowed(np.maximum, signal, reach), reach)
    # Plain ground between two highlights is a valley too, but is no darker than its surroundings or its own kind.
    depth = np.minimum(filled - signal, -2 * sign * prominence(picture))
    groups = colour_groups(picture)
    if len(groups.counts) > 1:
        np.minimum(depth, 3 * (sign * groups.lightness[0] - signal), out=depth, where=groups.numbers == 1)
    shown: Integers = np.maximum(depth, 0) * picture.visible
    return shown


def _marks(picture: Picture, kind: str) -> tuple[Mask, Mask, int]:
    """The texels that stand out, the same with their lines continued, and how cleanly they do, as a percentage."""
    if kind == "colour":
        marks = picture.visible & (colour_groups(picture).numbers > 1)
        return marks, marks, 90
    depth = picture.derived(_depth, kind)
    counts = np.bincount(depth[picture.visible])
    cut, explained = best_cut(counts)
    cut += int(np.append(counts[cut + 1 :], 1).astype(np.bool_).argmax()) // 2  # to the middle of the gap above it
    # The few deepest texels, such as the shadowed side of each joint, lift the cut over the rest of it.
    deepest = int(counts.cumsum().searchsorted(int(counts.sum()) * 15 // 16))
    lower = min(max(best_cut(np.append(counts[:deepest], counts[deepest:].sum()))[0], cut * 2 // 3), cut)
    marks, weaker, faint = (depth > max(least, _FAINTEST) for least in (cut, lower, cut // 3))
    return marks, weaker | _continued(weaker, faint), explained


def _continued(marks: Mask, faint: Mask) -> Mask:
    """Straight runs of five faint texels with three marks among them: a line that fades is still a line."""
    high, wide = marks.shape
    pitch = wide + 8
    # Wrapped and flattened, so that a step in any direction is one slice.
    weights = (faint + marks * np.uint8(8)).take(np.arange(-4, high + 4) % high, 0)
    weights = weights.take(np.arange(-4, wide + 4) % wide, 1).ravel()
    runs = np.zeros(weights.size, np.bool_)
    for step in (1, pitch - 1, pitch, pitch + 1):
        spans = [slice(place * step, weights.size - (4 - place) * step) for place in range(5)]
        total = weights[spans[0]] + weights[spans[1]] + weights[spans[2]] + weights[spans[3]] + weights[spans[4]]
        whole = (total & 7 == 5) & (total >= 3 * 8)
        for span in spans:
            runs[span] |= whole
    return runs.reshape(-1, pitch)[4:-4, 4:-4]


def _mark_sizes(picture: Picture, kind: str) -> Integers:
    return _sizes(picture.derived(_marks, kind)[1])


def _sizes(marks: Mask) -> Integers:
    """For each marked texel, how many are joined to it by sides or corners."""
    if not marks.any():
        return np.zeros(marks.shape, np.int64)
    below = neighbour(marks, 0, 1)
    joined = marks | (below & (neighbour(marks, 1, 1) | neighbour(marks, 1, -1)))
    labels = components(joined & neighbour(joined, 0, 1), joined & neighbour(joined, 1, 1), wrap=True) * marks
    sizes = np.bincount(labels.ravel())
    sizes[0] = 0
    return sizes.take(labels)


def _in_lines(mask: Mask, steps: int) -> list[int]:
    """How many texels begin a straight run of `steps` + 1: down, across, and along each diagonal."""
    runs = [mask] * 4
    for _ in range(steps):
        below = [neighbour(runs[way], 0, 1) for way in (0, 2, 3)]
        ahead = (below[0], neighbour(runs[1], 1, 1), neighbour(below[1], 1, 1), neighbour(below[2], 1, -1))
        runs = [mask & run for run in ahead]
    return [int(np.count_nonzero(run)) for run in runs]


def _joints(picture: Picture, kind: str) -> Joints:
    marks, _, explained = picture.derived(_marks, kind)
    sizes, reach = picture.derived(_mark_sizes, kind), reach_of(picture)
    mask = sizes >= 2 + 3 * reach
    count, shown = int(np.count_nonzero(mask)), int(np.count_nonzero(picture.visible))
    if not count:
        return Joints(kind, mask)
    if kind == "colour" and 8 * np.count_nonzero(windowed(np.logical_and, mask, (reach + 1) // 2)) > count:
        return Joints(kind, np.zeros_like(mask))  # patches, not lines
    # Judged as drawn, or continuing them would make lines of noise.
    drawn, marked = mask & marks, int(np.count_nonzero(marks))
    count = max(int(np.count_nonzero(drawn)), 1)
    # Marks scattered at random fall into line too, the more so the denser they are.
    by_chance = 100 * marked**3 // shown**3
    straight = sum(max(100 * run // count - by_chance, 0) for run in _in_lines(drawn, 3))
    long = 100 * int(np.minimum(sizes[drawn], 16 * reach).sum()) // (16 * reach * marked)
    clarity = (min(straight, 70) + long * 3 // 10) * min(max(explained - 55, 0), 25) // 25
    return Joints(kind, mask, clarity * min(max(100 - 200 * count // shown, 0), 25) // 25)


def _is_network(picture: Picture, kind: str) -> bool:
    """Whether one mark runs the length of the picture both ways, as mortar does and stripes or highlights do not."""
    sizes = picture.derived(_mark_sizes, kind)
    largest, frame = sizes == (most := int(sizes.max())), 2 * reach_of(picture)
    if 4 * most < 5 * sum(picture.shape) or 6 * np.count_nonzero(largest[frame:-frame, frame:-frame]) < most:
        return False
    return all(8 * np.count_nonzero(largest.any(axis=axis)) >= 7 * picture.shape[1 - axis] for axis in (0, 1))


def _likeliest_joints(picture: Picture) -> Joints:
    best = joints(picture, "dark")
    to_beat = best.clarity + 15 if _is_network(picture, "dark") else best.clarity // 2
    to_beat = max(to_beat, CLEAR * 3 // 4)
    for kind in ("light", "colour"):
        if to_beat < 100 and _is_network(picture, kind) and (other := joints(picture, kind)).clarity > to_beat:
            best, to_beat = other, other.clarity - 10
    return best


def _spots(picture: Picture, kind: str) -> Mask:
    reach = reach_of(picture)
    if kind == "colour":
        sizes = picture.derived(_mark_sizes, kind)
        return (sizes > 0) & (sizes <= 12 * reach)
    spread = np.abs(prominence(picture)[picture.visible])
    grain = int(np.partition(spread, len(spread) // 4)[len(spread) // 4])
    # Well clear of the picture's grain, and no piece of a longer line.
    sizes = _sizes(picture.derived(_depth, kind) >= 8 * grain + 14)
    small: Mask = (sizes > 0) & (sizes < 2 + 3 * reach)
    return small & ~joints(picture, kind).mask if small.any() else small
