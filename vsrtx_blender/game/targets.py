"""Everything that can be opened, by the name that the user types."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..problems import VsrtxError, did_you_mean
from . import near_misses
from .file_kinds import FOLDERS, document_kind, suffix_of
from .formats.locations import GAME, domain_of, path_of, qualified
from .formats.textures import Composite, texture_at
from .loose_files import with_file
from .mods.assets import Assets
from .mods.patches import read_document
from .mods.remaps import Remaps
from .schematics import schematic_model
from .shapes.model import Model
from .shapes.shape_files import collector_paused
from .types.catalogue import TYPE_FOLDERS, Catalogue, Variant, read_type
from .types.choices import Choices, refuse_unknown, variant_model
from .types.looks import split_look, with_look
from .types.shape_models import shape_model, texture_model
from .types.traits import reading_all_types
from .types.type_models import looks_of

KINDS = ("block", "item", "entity", "shape", "texture", "schematic")

Target = str | os.PathLike[str]
_FILE_KINDS = KINDS[3:]


def list_targets(assets: Assets, kind: str = "block") -> list[str]:
    if kind not in KINDS:
        raise VsrtxError(f"There is no kind called {kind!r}. Use {', '.join(KINDS)}.", code="unknown-kind")
    assets.refresh()
    if kind in _FILE_KINDS:
        locations = assets.under(FOLDERS[kind])
        return [location.removesuffix(suffix_of(kind)) for location in locations if location.endswith(suffix_of(kind))]
    with collector_paused():
        variants = assets.derived(Catalogue).variants(kind).values()
        names = ((target_of(assets, variant), looks_of(assets, variant)) for variant in variants)
        return [target for name, looks in names for target in (name, *(with_look(name, look) for look in looks))]


def reading_types(assets: Assets, kind: str) -> Iterator[float]:
    """For a window's job: most of the work of the first `list_targets` of a kind of type. Yields the share done."""
    catalogue = assets.derived(Catalogue)
    yield from (0.0 for _ in reading_all_types(assets))  # A name depends on the other kinds, and so do a pot's looks.
    for found in catalogue.types(kind):
        for variant in islice(found.variants.values(), 1):
            looks_of(assets, variant)
        yield 0.5
    catalogue.variants(kind)
    yield 1.0


def target_of(assets: Assets, variant: Variant) -> str:
    """Its code, with its kind in front if the code alone would open something else."""
    catalogue, code = assets.derived(Catalogue), variant.code
    is_taken = any(catalogue.find(kind, code) for kind in KINDS[: KINDS.index(variant.kind)])
    return f"{variant.kind}:{code}" if is_taken or domain_of(code) in TYPE_FOLDERS else code


def assets_for(
    assets: Assets, target: Target, locate: Callable[[Path], str] | None = None, *, pictures: bool = True
) -> Assets:
    """These assets, plus the mod or the lone file that a path names. Textures must be looked up in the result."""
    assets.refresh(pictures=pictures)
    file = _file(target) or _file(split_look(str(target))[0])
    return with_file(assets, file, locate)[0] if file else assets


def open_target(assets: Assets, target: Target, **choices: Any) -> Model:
    look: dict[str, str] = {}
    if not _file(target):
        target, look = split_look(str(target))
    chosen = Choices.of({**look, **choices})
    with assets.unchanging():
        if file := _file(target):
            return _open_file(*with_file(assets, file), chosen)
        if variant := variant_of(assets, str(target)):
            return variant_model(assets, variant, chosen, target_of(assets, variant))
        if found := _asset_file(assets, str(target)):
            return _open_file(assets, *found, chosen)
        raise _unknown(assets, str(target))


def variant_of(assets: Assets, target: str) -> Variant | None:
    """The block, item or entity that a target names. Without a domain: the game's, else any mod's."""
    kinds, code = _split_kind(split_look(target)[0])
    if path_of(qualified(code, GAME)).startswith(tuple(FOLDERS.values())):
        return None
    catalogue = assets.derived(Catalogue)
    found = (catalogue.find(kind, name) for name in _in_any_domain(assets, code) for kind in kinds)
    renamed = (catalogue.find(kind, assets.derived(Remaps).renamed(kind, qualified(code, GAME))) for kind in kinds)
    return next(filter(None, chain(found, renamed)), None)


def _file(target: Target) -> Path | None:
    path = os.path.expanduser(target)  # noqa: PTH111 - unlike Path's, these never raise on what was typed
    return Path(os.path.abspath(path)) if os.path.isfile(path) else None  # noqa: PTH100, PTH113


def _split_kind(target: str) -> tuple[list[str], str]:
    kind, _, code = target.strip().lower().partition(":")
    return ([kind], code) if kind in TYPE_FOLDERS and code else (list(TYPE_FOLDERS), target.strip().lower())


def _in_any_domain(assets: Assets, name: str) -> list[str]:
    return [qualified(name, GAME)] if ":" in name else [qualified(name, domain) for domain in (GAME, *assets.domains)]


def _asset_file(assets: Assets, target: str) -> tuple[str, str] | None:
    """Takes `mod:shapes/block/anvil`, and also `mod:block/anvil`, as types and shapes write it."""
    for name in _in_any_domain(assets, target):
        for kind, folder in FOLDERS.items():
            stem = name.removesuffix(suffix_of(kind))
            location = stem + suffix_of(kind)
            if path_of(stem).startswith(folder) and assets.get(location):
                return kind, location
        for kind in _FILE_KINDS:
            location = name.replace(":", f":{FOLDERS[kind]}", 1).removesuffix(suffix_of(kind)) + suffix_of(kind)
            if "/" in name and assets.get(location):
                return kind, location
    return None


def _open_file(assets: Assets, kind: str, location: str, choices: Choices) -> Model:
    name = location.removesuffix(suffix_of(kind))
    if kind in _FILE_KINDS:
        refuse_unknown(choices.look, [])
    if kind == "texture":
        return texture_model(name, Composite(texture_at(location)))
    if kind == "shape":
        return shape_model(assets, location, choices.alternate)
    if kind == "schematic":
        document, failed_patches = read_document(assets, location)
        file = assets.versions(location)[-1].path
        if (real_kind := document_kind(document, file, "")) != kind:
            raise VsrtxError(f"is a {real_kind}, not a schematic. Open it by its path.", file=file, code="wrong-kind")
        model = schematic_model(assets, document, name, file)
        return replace(model, problems=(*failed_patches, *model.problems))
    look = dict(choices.look)
    variant = _variant_in_file(assets, kind, location, look.pop("variant", ""))
    return variant_model(assets, variant, replace(choices, look=look), target_of(assets, variant))


def _variant_in_file(assets: Assets, kind: str, location: str, code: str) -> Variant:
    found = read_type(assets, kind, location)
    if found is None:
        message = 'is switched off or empty, so the game ignores it. Remove "enabled": false to see it.'
        raise VsrtxError(message, file=assets.versions(location)[-1].path, code="disabled-type")
    if not found.variants:
        raise found.failure
    code = qualified(code, domain_of(found.code)) if code else next(iter(found.variants))
    if code not in found.variants:
        message = f"has no variant {code}.{did_you_mean(code, found.variants)}"
        raise VsrtxError(message, file=found.file, code="unknown-target")
    return found.variants[code]


def _unknown(assets: Assets, target: str) -> VsrtxError:
    if near_misses.is_meant_as_path(target):
        return near_misses.unknown_path(target)
    kinds, name = _split_kind(target)
    if "/" not in name:
        return near_misses.unknown_code(assets, name, kinds)
    named = [kind for kind in _FILE_KINDS if (path_of(name) or name).startswith(FOLDERS[kind])]
    known = [known for kind in named or _FILE_KINDS for known in list_targets(assets, kind)]
    return near_misses.unknown_file(assets, name, known)
