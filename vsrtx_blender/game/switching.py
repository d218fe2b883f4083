"""The other variants and choices that an opened target can be switched to."""

from dataclasses import dataclass, field

from .mods.assets import Assets
from .targets import target_of, variant_of
from .types.appearance import Appearance
from .types.catalogue import Variant
from .types.classes import class_of


@dataclass(frozen=True)
class Switches:
    states: dict[str, str] = field(default_factory=dict)  # the present state of each variant group that has several
    variants: dict[str, dict[str, str]] = field(default_factory=dict)  # by group and state, the target that has it
    alternates: int = 1
    choices: dict[str, list[str]] = field(default_factory=dict)
    look: dict[str, str] = field(default_factory=dict)  # their defaults


def switches_of(assets: Assets, target: str) -> Switches:
    variant = variant_of(assets, target)
    if variant is None:
        return Switches()
    nearest = {group: _nearest_by_state(variant, group) for group in variant.parts}
    variants = {
        group: {state: target_of(assets, other) for state, other in others.items()}
        for group, others in nearest.items()
        if len(others) > 1
    }
    kind = class_of(Appearance(assets, variant))
    choices = {name: values for name, values in kind.options({}).items() if len(values) > 1}
    states = {group: variant.parts[group] for group in variants}
    return Switches(states, variants, kind.wearer.alternates, choices, kind.default_look())


def _nearest_by_state(variant: Variant, group: str) -> dict[str, Variant]:
    """Where a type skips a combination, the one that changes the fewest other groups."""
    having: dict[str, list[Variant]] = {}
    for other in variant.type.variants.values():
        having.setdefault(other.parts.get(group, ""), []).append(other)
    own = set(variant.states)
    return {state: max(others, key=lambda other: len(own & set(other.states))) for state, others in having.items()}
