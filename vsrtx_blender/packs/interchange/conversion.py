"""Converts a folder or a zip of textures from one format to another, by way of the contract's encoding."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...contract.library import Library
from ...contract.scalars import FIELDS, Scalars
from ...game.formats.textures import picture_location
from ...game.mods.acceptance import loading_after
from ...game.mods.assets import Assets
from ...game.mods.discovery import ModSettings
from ...game.mods.modinfo import MODINFO, ModInfo, ModType, read_modinfo
from ...game.survey import finding_users
from ...long_work import LongWork, Pausable, Progress
from ...problems import Problem, VsrtxError, has_errors
from ..storage.identity import load_order_problems
from ..storage.records import check_name, check_paths
from ..storage.transaction import opened_for_update, update
from ..writing.planned_load_checks import loading_problems
from . import bedrock, contract_packs, java_packs, labpbr, seus
from .sets import Losses, MapSet, Readers, SourceFiles, note

FORMATS = {
    "contract": "Vintage Story pack",
    "labpbr": "LabPBR 1.3",
    "seus": "SEUS (old PBR)",
    "bedrock": "Bedrock texture sets",
}

_SOUGHT = {"contract": "maps under materials/textures/", "bedrock": ".texture_set.json"}


@dataclass(frozen=True)
class ConversionOptions:
    nits: float | None = None  # no other format says how bright an emitter is
    domain: str = ""  # for imported textures; by default their namespace, else game
    tint_metals: bool = False  # multiply LabPBR's preset metals into the base colour
    heightmaps: bool = False  # give Bedrock height rather than normals
    overwrite: bool = False
    game: ModSettings | None = None  # as in PackOptions


@dataclass
class Conversion:
    textures: list[str] = field(default_factory=list)
    lost: Losses = field(default_factory=lambda: defaultdict(list))
    problems: list[Problem] = field(default_factory=list)

    def losses(self) -> list[str]:
        return [
            f"Lost: {what}, on {names[0]}" + (f" and {len(names) - 1} more" if names[1:] else "")
            for what, names in self.lost.items()
        ]


@Pausable
def convert(
    assets: Assets,
    source: Path,
    out: Path,
    formats: tuple[str, str],
    options: ConversionOptions = ConversionOptions(),
) -> LongWork[Conversion]:
    """A texture with an error is reported and left out. `assets` supply the pictures that a pack of maps lacks."""
    source, out, (given, wanted) = source.resolve(), out.resolve(), formats
    _check_call(source, out, formats, options)
    result, library = Conversion(), Library(assets)
    with assets.unchanging():
        yield None
        readers = _readers(assets, source, given, options, result)
    by_domain = len({name.partition(":")[0] for name in readers}) > 1
    scalars: dict[str, Scalars] = {}
    owners: dict[str, str] = {}  # of the files so far
    yield finding_users(assets) if given == "contract" else None
    with opened_for_update(out) as (files, updates):
        for done, (name, read) in enumerate(readers.items()):
            yield Progress("Converting", done, len(readers))
            try:
                check_name(name)
                known = len(result.problems)
                texture = read()
                if has_errors(result.problems[known:]):
                    continue
                if texture.base is None and given != "contract":
                    _fit_to_loaded_picture(texture, library, needed=wanted == "bedrock")
                yield from _adapt(texture, library, formats, options, result.problems)
                contents = dict(_written(texture, wanted, by_domain, options))
                _claim(name, contents, owners)
            except VsrtxError as error:
                result.problems.append(error.as_problem(texture=name))
                continue
            for path, data in contents.items():
                updates.put(path, data, files.read(path))
            result.textures.append(name)
            scalars |= {name: texture.scalars} if texture.scalars else {}
            for what in texture.lost:
                result.lost[what].append(name)
        yield None
        covered = _covered(assets, result.textures, out)
        described = _pack_files(source.stem, wanted, scalars, covered)
        for path, data in described.items():
            if path not in files or path.startswith("assets/"):  # a pack that is there keeps its own description
                updates.put(path, data, files.read(path))
        if not options.overwrite and (taken := [path for path in updates if path in files]):
            message = f"and {len(taken) - 1} more " if taken[1:] else ""
            message += "would be replaced. Choose an empty place, or Overwrite (--overwrite)."
            raise VsrtxError(message, file=files.shown(taken[0]), code="changed-outside")
        if wanted == "bedrock":
            listed = files.read(bedrock.NAMES_FILE)
            updates.put(bedrock.NAMES_FILE, bedrock.names_file(listed, result.textures, by_domain), listed)
        if result.textures and wanted == "contract":
            modinfo, file = files.read(MODINFO) or described[MODINFO], files.shown(MODINFO)
            result.problems += loading_problems(files, updates, modinfo, options.game)
            result.problems += load_order_problems(read_modinfo(modinfo, file), loading_after(covered), file)
        if result.textures:
            yield from update.in_steps(files, updates)
    result.lost = dict(sorted(result.lost.items()))
    return result


def _check_call(source: Path, out: Path, formats: tuple[str, str], options: ConversionOptions) -> None:
    if formats[0] == formats[1]:
        raise VsrtxError("would be converted to the format that it has. Choose another.", file=str(source))
    if source == out:
        raise VsrtxError("is the source, whose _n maps mean something else. Choose another place.", file=str(out))
    try:
        FIELDS["emissiveNits"].parse(options.nits or 0)
    except ValueError:
        raise VsrtxError(f"The brightness must be {FIELDS['emissiveNits'].expected}.", code="out-of-range") from None


def _readers(assets: Assets, source: Path, given: str, options: ConversionOptions, result: Conversion) -> Readers:
    domain = options.domain.lower()
    if given == "contract":
        readers = contract_packs.readers(assets, source, result.problems)
    elif given == "bedrock":
        readers = bedrock.readers(SourceFiles(source), domain, result.lost)
    else:
        result.problems += java_packs.layout_problems(files := SourceFiles(source), given)
        if given == "seus":
            readers = seus.readers(files, domain, result.lost)
        else:
            readers = labpbr.readers(files, domain, options.tint_metals, result.lost)
    if not readers:
        sought = _SOUGHT.get(given, "_n.png or _s.png")
        message = f"has no {sought}, so it is not in that format. Choose the one that it is in."
        raise VsrtxError(message, file=str(source), code="nothing-to-convert")
    return readers


def _fit_to_loaded_picture(texture: MapSet, library: Library, needed: bool) -> None:
    """Many resource packs hold only maps, for pictures that are the game's."""
    if not (loaded := library.material(texture.name)).found:
        return
    if any(pixels is not None and pixels.shape != loaded.base.shape for pixels in (texture.n, texture.m)):
        height, width = loaded.base.shape[:2]
        message = f"is {width} x {height}, and its maps are not. Make them that size, or add a picture of theirs."
        raise VsrtxError(message, file=texture.name, code="map-size")
    texture.base = loaded.base if needed else None


def _adapt(
    texture: MapSet, library: Library, formats: tuple[str, str], options: ConversionOptions, problems: list[Problem]
) -> LongWork[None]:
    texture.lost |= texture.scalars.keys() - {"roughness", "metalness"}
    if (m := texture.m) is None:
        return
    if m[..., 3].min() < 255:
        yield finding_users(library.assets) if formats[1] == "contract" else None
        into_glass = formats[1] == "contract" and contract_packs.is_glass(
            library.assets, library.material(texture.name)
        )
        if texture.is_glass or into_glass:
            note(texture.lost, "translucency on glass", True)
            m[..., 3] = 255
    if formats[1] == "contract" and m[..., 2].any():
        if options.nits is None:
            message = "emits, but its format does not say how brightly. Give the brightness in nits (--nits)."
            problems.append(Problem("warning", "mask-without-nits", texture.name, message, texture.name))
        else:
            texture.scalars["emissiveNits"] = FIELDS["emissiveNits"].parse(options.nits)


def _written(texture: MapSet, wanted: str, by_domain: bool, options: ConversionOptions) -> Iterator[tuple[str, bytes]]:
    if wanted == "bedrock":
        return bedrock.written(texture, by_domain, options.heightmaps)
    return {"contract": contract_packs.written, "labpbr": labpbr.written, "seus": seus.written}[wanted](texture)


def _claim(texture: str, paths: Collection[str], owners: dict[str, str]) -> None:
    check_paths(texture, paths)
    for path in filter(owners.__contains__, paths):
        message = f"would be written to {path}, as {owners[path]} is. Rename one, or convert them apart."
        raise VsrtxError(message, file=texture, code="same-name")
    owners |= dict.fromkeys(paths, texture)


def _covered(assets: Assets, textures: list[str], out: Path) -> list[ModInfo]:
    """The mods that must load first, or their pictures would replace ours and drop the maps."""
    origins = {file.origin for texture in textures for file in assets.versions(picture_location(texture))}
    mods = [(origin.info, origin.loads_late) for origin in origins if origin.info and origin.path != out]
    return [replace(info, type=ModType.THEME) if is_late else info for info, is_late in mods]


def _pack_files(name: str, wanted: str, scalars: dict[str, Scalars], covered: list[ModInfo]) -> dict[str, bytes]:
    if wanted == "contract":
        return contract_packs.pack_files(name, scalars, covered)
    return {"labpbr": labpbr.pack_files, "seus": java_packs.pack_files, "bedrock": bedrock.pack_files}[wanted](name)
