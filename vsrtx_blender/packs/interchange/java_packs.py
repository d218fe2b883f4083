"""What the two layouts of Minecraft: Java Edition's _n and _s maps share, and how to tell them apart."""

import json
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ...authoring.texels.picture import Grey
from ...game.formats.png import Pixels, encode
from ...problems import Problem, VsrtxError
from .frame_strips import first_frames, java_frame
from .sets import Losses, MapSet, SourceFiles, name_textures, note, rounded

DECLARATION = "assets/minecraft/optifine/texture.properties"
FIRST_METAL = 230  # in LabPBR's green

_DIELECTRICS = 45  # LabPBR's green up to a diamond's F0


def stems(files: SourceFiles, domain: str, lost: Losses) -> dict[str, str]:
    named = (name for name in files.names if name.endswith(("_n.png", "_s.png")))
    maps = (name for name in named if not _has_maps(files, name.removesuffix(".png")))
    foreign = {name[: -len("_n.png")] for name in maps if "/materials/textures/" not in name}  # those are ours
    return name_textures(foreign, domain, lost)


def pictures(files: SourceFiles, stem: str, lost: set[str]) -> dict[str, Pixels]:
    """By suffix: "", "_n" and "_s"."""
    names = {suffix: f"{stem}{suffix}.png" for suffix in ("", "_n", "_s")}
    present = {suffix: name for suffix, name in names.items() if name in files.names}
    present = {suffix: name for suffix, name in present.items() if not (suffix and _has_maps(files, stem + suffix))}
    return first_frames(files, present, java_frame(files, names.values()), lost)


def _has_maps(files: SourceFiles, stem: str) -> bool:
    """Then it is a picture whatever its name ends in, as a block's north or south side may be."""
    return f"{stem}_n.png" in files.names or f"{stem}_s.png" in files.names


def files_of(texture: MapSet, n: Pixels | None, s: Pixels | None) -> Iterator[tuple[str, bytes]]:
    domain, path = texture.name.split(":", 1)
    note(texture.lost, "the domain", domain == "minecraft")
    stem = f"assets/{'minecraft' if domain == 'game' else domain}/textures/{path}"
    pictures = {"": texture.base, "_n": n, "_s": s}
    return ((f"{stem}{end}.png", encode(pixels)) for end, pixels in pictures.items() if pixels is not None)


def height_in(n: Pixels, lost: set[str]) -> Grey:
    depth = (255 - n[..., 3]) * (n.shape[1] / 16)
    note(lost, "the offset of height", depth)
    note(lost, "relief over 4 texels", np.ptp(depth) > 255)
    return rounded(128 + (depth.min() + depth.max()) / 2 - depth)


def height_out(n: Pixels, lost: set[str]) -> Grey:
    note(lost, "the offset of height", n[..., 3] != 128)
    return rounded(np.maximum(255 - (n[..., 3].max() - n[..., 3]) * (16 / n.shape[1]), 1))


def pack_files(name: str) -> dict[str, bytes]:
    return {"pack.mcmeta": json.dumps({"pack": {"pack_format": 34, "description": name}}, indent=2).encode()}


def layout_problems(files: SourceFiles, given: str) -> Iterator[Problem]:
    """Where the pack may be in the other layout, and that would change the result."""
    declarations = (name for name in files.names if name.endswith("/texture.properties"))
    if any(b"lab-pbr" in files.read(name).lower() for name in declarations):
        is_labpbr, at_stake = True, 1
    else:
        is_labpbr, at_stake = _judged(files)
    if at_stake and given == "seus" and is_labpbr:
        message = "seems to be LabPBR, whose blue is porosity and not emission. Convert it as that (--from labpbr)."
        yield Problem("warning", "other-layout", str(files.path), message)
    elif at_stake and given == "labpbr" and not is_labpbr:
        message = f"may have the older SEUS layout, in which {at_stake} of its _s maps hold emitters or metal that "
        message += "LabPBR reads otherwise. Convert it as that (--from seus), or if it is LabPBR, write "
        yield Problem("warning", "other-layout", str(files.path), f"{message}format=lab-pbr/1.3 in {DECLARATION}.")


def _judged(files: SourceFiles) -> tuple[bool, int]:
    """Whether most _s maps use what only LabPBR has, and how many the two layouts read differently."""
    votes = at_stake = 0
    for name in (name for name in files.names if name.endswith("_s.png")):
        with suppress(VsrtxError):  # its texture reports it
            _, green, blue, alpha = np.moveaxis(files.picture(name), -1, 0)
            has_f0 = np.count_nonzero((green > 0) & (green <= _DIELECTRICS)) > np.count_nonzero(green == 0)
            has_preset = ((green >= FIRST_METAL) & (green < FIRST_METAL + 8)).any()
            votes += 1 if has_f0 or has_preset or ((alpha > 0) & (alpha < 255)).any() else -1
            at_stake += bool((blue > 0).any() or ((green >= 128) & (green < FIRST_METAL)).any())
    return votes > 0, at_stake
