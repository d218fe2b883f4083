"""Everything that can be opened, by the name that the user types."""

import os
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from ..problems import Problem, VsrtxError, did_you_mean
from .assets import Assets
from .catalogue import TYPE_FOLDERS, Catalogue, Variant, read_type
from .choices import Choices
from .drawing import variant_model
from .locations import GAME, domain_of, path_of, qualified
from .loose_files import FOLDERS, document_kind, with_file
from .model import Model
from .patches import read_document
from .shape_models import shape_model, texture_model
from .textures import Composite, texture_at

KINDS = ("block", "item", "entity", "shape", "texture", "schematic")

Target = str | os.PathLike[str]
_FILE_KINDS = KINDS[3:]


def list_targets(assets: Assets, kind: str = "block") -> list[str]:
    if kind not in KINDS:
        raise VsrtxError(f"There is no kind called {kind!r}. Use {', '.join(KINDS)}.", code="unknown-kind")
    assets.refresh()
    if kind in _FILE_KINDS:
        locations = assets.under(FOLDERS[kind])
        return [location.removesuffix(_suffix(kind)) for location in locations if location.endswith(_suffix(kind))]
    return [target_of(assets, variant) for variant in assets.derived(Catalogue).variants(kind).values()]


def target_of(assets: Assets, variant: Variant) -> str:
    """Its code, with its kind in front if the code alone would open something else."""
    catalogue, code = assets.derived(Catalogue), variant.code
    is_taken = any(catalogue.find(kind, code) for kind in KINDS[: KINDS.index(variant.kind)])
    return f"{variant.kind}:{code}" if is_taken or domain_of(code) in TYPE_FOLDERS else code


def assets_for(assets: Assets, target: Target) -> Assets:
    """These assets, plus the mod or the lone file that a path names. Textures must be looked up in the result."""
    assets.refresh()
    file = _file(target)
    return with_file(assets, file)[0] if file else assets


def open_target(assets: Assets, target: Target, **choices: Any) -> Model:
    chosen = Choices.of(choices)
    with assets.unchanging():
        if file := _file(target):
            return _open_file(*with_file(assets, file), chosen)
        if variant := variant_of(assets, str(target)):
            return replace(variant_model(assets, variant, chosen), name=target_of(assets, variant))
        if found := _asset_file(assets, str(target)):
            return _open_file(assets, *found, chosen)
        raise _unknown(assets, str(target))


def variant_of(assets: Assets, target: str) -> Variant | None:
    """The block, item or entity that a target names. Without a domain: the game's, else any mod's."""
    kinds, code = _split_kind(target)
    if path_of(qualified(code, GAME)).startswith(tuple(FOLDERS.values())):
        return None
    catalogue = assets.derived(Catalogue)
    found = (catalogue.find(kind, name) for name in _in_any_domain(assets, code) for kind in kinds)
    return next(filter(None, found), None)


def _suffix(kind: str) -> str:
    return ".png" if kind == "texture" else ".json"


def _file(target: Target) -> Path | None:
    path = os.path.expanduser(target)  # noqa: PTH111 - these two never raise, whatever was typed
    return Path(path).resolve() if os.path.isfile(path) else None  # noqa: PTH113


def _split_kind(target: str) -> tuple[list[str], str]:
    kind, _, code = target.strip().lower().partition(":")
    return ([kind], code) if kind in TYPE_FOLDERS and code else (list(TYPE_FOLDERS), target.strip().lower())


def _in_any_domain(assets: Assets, name: str) -> list[str]:
    return [qualified(name, GAME)] if ":" in name else [qualified(name, domain) for domain in (GAME, *assets.domains)]


def _asset_file(assets: Assets, target: str) -> tuple[str, str] | None:
    """Takes `mod:shapes/block/anvil`, and also `mod:block/anvil`, as types and shapes write it."""
    for name in _in_any_domain(assets, target):
        for kind, folder in FOLDERS.items():
            stem = name.removesuffix(_suffix(kind))
            location = stem + _suffix(kind)
            if path_of(stem).startswith(folder) and assets.get(location):
                return kind, location
        for kind in _FILE_KINDS:
            location = name.replace(":", f":{FOLDERS[kind]}", 1).removesuffix(_suffix(kind)) + _suffix(kind)
            if "/" in name and assets.get(location):
                return kind, location
    return None


def _open_file(assets: Assets, kind: str, location: str, choices: Choices) -> Model:
    name = location.removesuffix(_suffix(kind))
    if kind == "texture":
        return texture_model(name, Composite(texture_at(location)))
    if kind == "shape":
        return shape_model(assets, location, choices.alternate)
    if kind == "schematic":
        from .schematics import schematic_model

        document = read_document(assets, location)[0]
        file = assets.versions(location)[-1].path
        if (real_kind := document_kind(document, file, "")) != kind:
            raise VsrtxError(f"is a {real_kind}, not a schematic. Open it by its path.", file=file, code="wrong-kind")
        return schematic_model(assets, document, name, file)
    variant = _variant_in_file(assets, kind, location, choices.variant)
    return replace(variant_model(assets, variant, choices), name=target_of(assets, variant))


def _variant_in_file(assets: Assets, kind: str, location: str, code: str) -> Variant:
    found = read_type(assets, kind, location)
    if found is None:
        message = 'is switched off or empty, so the game ignores it. Remove "enabled": false to see it.'
        raise VsrtxError(message, file=assets.versions(location)[-1].path, code="disabled-type")
    if not found.variants:
        raise _as_error(found.problems[-1])
    code = qualified(code, domain_of(found.code)) if code else next(iter(found.variants))
    if code not in found.variants:
        message = f"has no variant {code}.{did_you_mean(code, found.variants)}"
        raise VsrtxError(message, file=found.file, code="unknown-target")
    return found.variants[code]


def _as_error(problem: Problem) -> VsrtxError:
    return VsrtxError(problem.message, file=problem.file, code=problem.code)


def _unknown(assets: Assets, target: str) -> VsrtxError:
    if os.path.isdir(target):  # noqa: PTH112
        return VsrtxError("is a folder. Add it to the mods, then open something in it.", file=target, code="wrong-kind")
    kinds, name = _split_kind(target)
    if ":" not in name[2:] and (name.endswith((".json", ".png")) or name.startswith(("/", ".", "~")) or "\\" in name):
        return VsrtxError("does not exist. Check the path.", file=target, code="unknown-target")
    name = qualified(name, GAME) if ":" in name else name
    if "/" in name:
        named = [kind for kind in _FILE_KINDS if (path_of(name) or name).startswith(FOLDERS[kind])]
        known = [known for kind in named or _FILE_KINDS for known in list_targets(assets, kind)]
        return VsrtxError(f"{target} is not a loaded file.{_advice(assets, name, known)}", code="unknown-target")
    catalogue = assets.derived(Catalogue)
    for found in (found for kind in kinds for found in catalogue.types_for(kind, name)):
        if not found.variants:
            return _as_error(found.problems[-1])
    known = [code for kind in kinds for code in catalogue.variants(kind)]
    message = f"{target} is not a loaded {' or '.join(kinds).replace(' or', ',', len(kinds) // 3)}."
    message += _advice(assets, name, known)
    broken = [problem for kind in kinds for problem in catalogue.unreadable(kind)]
    if broken:
        suspect = max(broken, key=lambda problem: _likeness(Path(problem.file).stem.lower(), path_of(name) or name))
        message += f" It may be in a file that could not be read: {suspect.file}: {suspect.message}"
    return VsrtxError(message, code="unknown-target")


def _likeness(first: str, second: str) -> int:
    return SequenceMatcher(None, first, second).find_longest_match().size


def _advice(assets: Assets, name: str, known: list[str]) -> str:
    word = path_of(name) or name
    containing = [other for other in known if word in other]
    advice = f" Did you mean {', '.join(containing[:3])}?" if containing else did_you_mean(name, _alike(name, known))
    if domain_of(name) == GAME and not assets.has_game:
        advice += " No game is loaded."
    elif ":" in name and domain_of(name) not in assets.domains:
        advice += f" No loaded mod has the domain {domain_of(name)!r}."
    return advice


def _alike(name: str, known: list[str], most: int = 300) -> list[str]:
    """The names that share the most letter triples, since comparing a whole game's names closely takes seconds."""
    triples = {name[start : start + 3] for start in range(len(name[:80]) - 2)}
    return sorted(known, key=lambda other: -sum(map(other.__contains__, triples)))[:most]
