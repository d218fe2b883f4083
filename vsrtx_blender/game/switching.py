"""The other variants and choices that an opened target can be switched to."""

from dataclasses import dataclass, field

from .mods.assets import Assets
from .targets import target_of, variant_of
from .types.appearance import Appearance
from .types.catalogue import Catalogue, Variant
from .types.classes import lanterns

_LININGS = ("plain", "silver", "gold", "electrum")


@dataclass(frozen=True)
class Switches:
    states: dict[str, str] = field(default_factory=dict)  # the present state of each variant group that has several
    variants: dict[str, dict[str, str]] = field(default_factory=dict)  # by group and state, the target that has it
    alternates: int = 1
    choices: dict[str, list[str]] = field(default_factory=dict)  # a lantern's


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
    appearance = Appearance(assets, variant)
    choices = _lantern_choices(appearance) if lanterns.is_lantern(variant) else {}
    return Switches({group: variant.parts[group] for group in variants}, variants, appearance.alternates, choices)


def _nearest_by_state(variant: Variant, group: str) -> dict[str, Variant]:
    """Where a type skips a combination, the one that changes the fewest other groups."""
    having: dict[str, list[Variant]] = {}
    for other in variant.type.variants.values():
        having.setdefault(other.parts.get(group, ""), []).append(other)
    own = set(variant.states)
    return {state: max(others, key=lambda other: len(own & set(other.states))) for state, others in having.items()}


def _lantern_choices(lantern: Appearance) -> dict[str, list[str]]:
    catalogue = lantern.assets.derived(Catalogue)
    panes = ("quartz", "plain", "smoky", *lanterns.GLASS_HUES)
    choices = {
        "metal": lanterns.metals(lantern),
        "lining": [lining for lining in _LININGS if lining == "plain" or lining in lantern.textures.codes],
        "glass": [glass for glass in panes if catalogue.find("block", f"game:glass-{glass}")],
    }
    return {name: values for name, values in choices.items() if len(values) > 1}
