"""Where this file's pack is."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ...authoring.project.settings import relative
from ...problems import VsrtxError
from ...scene import project_link
from ..base import Context


class VSRTX_PackSettings(bpy.types.PropertyGroup):
    if TYPE_CHECKING:
        destination: str
        pack_name: str
        overwrite: bool
        over_maps: bool
        metal_gain: bool
        pattern: str
    else:
        destination: StringProperty(
            name="Pack",
            description="The folder or .zip to export to",
            subtype="FILE_PATH",
            options={"PATH_SUPPORTS_BLEND_RELATIVE"},
        )
        pack_name: StringProperty(name="Name", description="The mod's name. Empty: after the mods that it covers")
        overwrite: BoolProperty(
            name="Overwrite Outside Changes",
            description="Once, replace files that someone else made or changed. A copy is kept",
        )
        over_maps: BoolProperty(name="Also Over Maps", description="Also draft textures that already have maps")
        redo_drafts: BoolProperty(
            name="Redo Untouched", description="Make the drafts that nobody has changed again, from your accepted work"
        )
        metal_gain: BoolProperty(
            name="Brighten Metals", description="Lift dark metals as the contract asks. The pack then ships their bases"
        )
        pattern: StringProperty(name="Textures", description="Part of a texture's name, or a whole one with *")


def settings(context: Context) -> Any:
    """A stage is a scene of its own, but the pack belongs to the scene that it was entered from."""
    return (context.scene.get("vsrtx_stage_home") or context.scene).vsrtx.packs


def pack_path(context: Context) -> Path | None:
    """The project's output, else the one that this file exports to."""
    if link := project_link.opened():
        return link.project.output
    return path_of(chosen) if (chosen := settings(context).destination) else None


def set_pack_path(context: Context, chosen: str) -> None:
    if link := project_link.opened():
        link.project.change_settings(output=relative(path_of(chosen), link.project.folder))
    else:
        settings(context).destination = chosen


def path_of(chosen: str) -> Path:
    if chosen.startswith("//") and not bpy.data.filepath:
        raise VsrtxError("is relative to a .blend that is not saved yet. Save it, or give a whole path.", file=chosen)
    return Path(bpy.path.abspath(chosen)).expanduser().resolve()
