"""Expands a type's variantgroups into the parts of each code."""

import math
from collections.abc import Callable
from enum import IntEnum
from itertools import product

from ... import limits
from ...problems import VsrtxError
from ..formats.fields import Context, Fields
from ..formats.locations import GAME, domain_of, json_location, qualified

Parts = tuple[tuple[str, str], ...]  # (group, state), in the order of the code
PropertyReader = Callable[[str], Fields]


class _Combine(IntEnum):
    ADD = 0
    MULTIPLY = 1
    SELECTIVE_MULTIPLY = 2


def expand_variants(code: str, fields: Fields, read_property: PropertyReader, made_before: int = 0) -> dict[str, Parts]:
    added, factors = _gathered(fields.children("variantgroups"), read_property)
    _check_count(len(added) + math.prod(map(len, factors)), made_before, fields)
    # The first group varies fastest.
    combinations = added + [sum(reversed(states), ()) for states in product(*reversed(factors))]
    variants = {"-".join([code, *(state for _, state in parts if state)]).lower(): parts for parts in combinations}
    if skipped := fields.texts("skipVariants"):
        unwanted = _matching(variants, skipped, domain_of(code), fields.context)
        variants = {name: parts for name, parts in variants.items() if name not in unwanted}
    if fields.has("allowedVariants"):
        wanted = _matching(variants, fields.texts("allowedVariants"), domain_of(code), fields.context)
        variants = {name: parts for name, parts in variants.items() if name in wanted}
    return variants or {code: ()}


def _check_count(count: int, made_before: int, fields: Fields) -> None:
    patterns = sum(map(_is_pattern, fields.texts("skipVariants") + fields.texts("allowedVariants")))
    if count > limits.VARIANTS_PER_TYPE:
        shown = f"{count:,}" if count < 10**15 else "countless"
        message = f"has {shown} variants, past the limit of {limits.VARIANTS_PER_TYPE:,}. Split the type."
    elif count * patterns > limits.VARIANT_MATCHES:
        message = f"needs over {limits.VARIANT_MATCHES:,} pattern matches to pick its variants. Split the type."
    elif made_before + count > limits.VARIANTS:
        message = f"takes the loaded mods past the limit of {limits.VARIANTS:,} variants. Load fewer mods."
    else:
        return
    raise VsrtxError(message, file=fields.context.file, code="too-many-variants")


def _is_pattern(text: str) -> bool:
    return "*" in text or "@" in text


def _gathered(groups: list[Fields], read_property: PropertyReader) -> tuple[list[Parts], list[list[Parts]]]:
    added: list[Parts] = []
    factors: dict[str, list[Parts]] = {}
    selective = [group for group in groups if group.choice("combine", _Combine.MULTIPLY) is _Combine.SELECTIVE_MULTIPLY]
    for group in groups:
        name, listed = group_states(group, read_property)
        states: list[Parts] = [((name, state),) for state in group.texts("states") + listed]
        combine = group.choice("combine", _Combine.MULTIPLY)
        if combine is _Combine.ADD:
            added += states
        elif combine is _Combine.MULTIPLY and states:
            for refinement in selective:
                if refinement.text("onVariant") == name:
                    states = _refined(states, refinement.text("code"), refinement.texts("states"))
            factors[name] = list(dict.fromkeys(factors.get(name, []) + states))
    return added, list(factors.values())


def group_states(group: Fields, read_property: PropertyReader) -> tuple[str, list[str]]:
    """A variant group's name, and the states that it loads from world properties."""
    references = [*filter(None, [group.text("loadFromProperties")]), *group.texts("loadFromPropertiesCombine")]
    properties = [read_property(json_location(qualified(name, GAME), "worldproperties/")) for name in references]
    name = group.text("code") or next((found.text("code") for found in properties if found), "")
    return name, [variant.text("code") for found in properties for variant in found.children("variants")]


def _refined(states: list[Parts], state: str, substates: list[str]) -> list[Parts]:
    refined: list[Parts] = []
    for parts in dict.fromkeys(states):
        is_chosen = "-".join(value for _, value in parts if value) == state
        refined += [(*parts, (state, substate)) for substate in substates] if is_chosen else [parts]
    return refined


def _matching(variants: dict[str, Parts], patterns: list[str], domain: str, context: Context) -> set[str]:
    matching = set()
    for pattern in patterns:
        home, _, path = (f"{domain}:{pattern}" if pattern[:1] == "@" else qualified(pattern, domain)).partition(":")
        if home not in (domain, "*"):
            continue
        if _is_pattern(path):
            matching |= {code for code in variants if context.matches(path, code[len(domain) + 1 :])}
        else:
            matching.add(f"{domain}:{path}")
    return matching
