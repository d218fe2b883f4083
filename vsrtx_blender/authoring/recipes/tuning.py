"""The numbers in a step that the Steps panel offers as sliders."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...contract.maps import HEIGHT_RANGE
from ...contract.scalars import FIELDS
from ..texels.base_colour import MAX_FLATTEN
from ..texels.channels import CHANNELS
from ..texels.ramps import MAX_GAMMA, MAX_LEVELS, MAX_NOISE_SIZE, MAX_SEED, MAX_SOFTEN, MAX_TIDY
from .steps import MAX_NITS, StepJson


@dataclass(frozen=True)
class Slider:
    key: str
    label: str
    low: float = 0.0
    high: float = 1.0
    is_whole: bool = False
    in_where: bool = False
    can_be_range: bool = False


SLIDERS = (
    *(Slider(name, one.label, one.low, one.high, can_be_range=True) for name, one in CHANNELS.items()),
    Slider("raise", "Raise", -HEIGHT_RANGE, HEIGHT_RANGE),
    Slider("levels", "Levels", 2, MAX_LEVELS, is_whole=True),
    Slider("tidy", "Tidy", 0, MAX_TIDY, is_whole=True),
    Slider("soften", "Soften", 0, MAX_SOFTEN, is_whole=True),
    Slider("seed", "Seed", 0, MAX_SEED, is_whole=True),
    Slider("size", "Size", 1, MAX_NOISE_SIZE, is_whole=True),
    *(Slider(name, name.title(), can_be_range=True) for name in ("from", "to")),
    Slider("gamma", "Gamma", 1 / MAX_GAMMA, MAX_GAMMA),
    Slider("nits", "Average (nits)", 1e-3, MAX_NITS),
    Slider("kelvin", "Temperature (K)", FIELDS["emissiveKelvin"].low, FIELDS["emissiveKelvin"].high),
    Slider("flatten", "Flatten", 0, MAX_FLATTEN),
    Slider("albedo_floor", "Floor"),
    Slider("tolerance", "Tolerance", in_where=True),
    Slider("hue", "Hue", 0, 360, in_where=True, can_be_range=True),
    *(Slider(name, name.title(), in_where=True, can_be_range=True) for name in ("tone", "saturation")),
)


def value_of(step: StepJson, slider: Slider, finish: StepJson) -> list[float] | None:
    """One number, or the two ends of a range. A step shows its finish's values until it has its own."""
    holders = _tests(step.get("where")) if slider.in_where else iter([step, finish])
    value = next((holder[slider.key] for holder in holders if slider.key in holder), None)
    if value is None and slider.key == "levels" and any(isinstance((finish | step).get(one), list) for one in CHANNELS):
        value = 3
    numbers: list[Any] = value if slider.can_be_range and isinstance(value, list) and len(value) == 2 else [value]
    # A ramp's fields are not checked in a step that has no ramp, so they can hold anything.
    fit = (isinstance(one, int | float) and (not slider.is_whole or 0 <= one <= slider.high) for one in numbers)
    return [float(number) for number in numbers] if all(fit) else None


def retuned(step: StepJson, slider: Slider, numbers: list[float]) -> StepJson:
    short = [int(one) if slider.is_whole or float(one).is_integer() else float(f"{one:.4g}") for one in numbers]
    value = short if len(short) > 1 else short[0]
    return step | ({"where": _with(step["where"], slider.key, value)} if slider.in_where else {slider.key: value})


def _tests(where: Any) -> Iterator[dict[str, Any]]:
    if isinstance(where, list):
        yield from (test for option in where for test in _tests(option))
    elif isinstance(where, dict):
        yield where
        yield from _tests([where.get("any"), where.get("not")])


def _with(where: Any, key: str, value: Any) -> Any:
    """Changes the first test that has it, and those that were the same."""
    first = next(test[key] for test in _tests(where) if key in test)

    def changed(part: Any) -> Any:
        if isinstance(part, list):
            return [changed(item) for item in part]
        if not isinstance(part, dict):
            return part
        return {name: value if (name, item) == (key, first) else changed(item) for name, item in part.items()}

    return changed(where)
