"""The other variants and choices that an opened target can be switched to."""

from dataclasses import dataclass, field

from .mods.assets import Assets
from .targets import target_of, variant_of
from .types.blocks import appearance_of
from .types.catalogue import Variant
from .types.choices import only_looks, options_of
from .types.looks import Look, split_look, with_look
from .types.states import State
from .types.type_models import class_of


@dataclass(frozen=True)
class Switches:
    states: dict[str, str] = field(default_factory=dict)  # the present state of each variant group that has several
    variants: dict[str, dict[str, str]] = field(default_factory=dict)  # by group and state, the target that has it
    alternates: int = 1
    choices: dict[str, list[str]] = field(default_factory=dict)  # the values of each that has several
    look: Look = field(default_factory=dict)  # the present value of each choice


def switches_of(assets: Assets, target: str) -> Switches:
    variant = variant_of(assets, target)
    if variant is None:
        return Switches()
    kind, look = class_of(appearance_of(assets, variant)), split_look(target)[1]
    nearest = {group: _nearest_by_state(variant, group) for group in variant.parts}
    variants = {
        group: {state: _keeping(assets, other, look) for state, other in others.items()}
        for group, others in nearest.items()
        if len(others) > 1
    }
    options = options_of(kind, look)
    present = {name: values[0] for name, values in options.items() if values and not kind.only_listed}
    choices = {name: values for name, values in options.items() if len(values) > 1}
    states, look = {group: variant.parts[group] for group in variants}, present | kind.default | look
    return Switches(states, variants, kind.alternates(State(look)), choices, look)


def switched(assets: Assets, target: str, changes: Look) -> str:
    """The target with these choices changed, and others too where they no longer fit."""
    variant = variant_of(assets, target)
    if variant is None:
        return target
    kind, look = class_of(appearance_of(assets, variant)), split_look(target)[1] | changes
    having = [listed for listed in only_looks(kind) if changes.items() <= listed.items()]
    if having and changes:
        look = max(having, key=lambda listed: len(listed.items() & (kind.default | look).items()))
    return _keeping(assets, variant, look)


def _keeping(assets: Assets, variant: Variant, look: Look) -> str:
    """Its target, with as much of the look as it has."""
    options = options_of(class_of(appearance_of(assets, variant)), look) if look else {}
    kept = {name: look[name] for name, values in options.items() if look.get(name) and look[name] in values}
    return with_look(target_of(assets, variant), kept)


def _nearest_by_state(variant: Variant, group: str) -> dict[str, Variant]:
    """Where a type skips a combination, the one that changes the fewest other groups."""
    having: dict[str, list[Variant]] = {}
    for other in variant.type.variants.values():
        having.setdefault(other.parts.get(group, ""), []).append(other)
    own = set(variant.states)
    return {state: max(others, key=lambda other: len(own & set(other.states))) for state, others in having.items()}
