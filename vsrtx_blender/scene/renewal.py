"""Brings a file's shading up to date when it is opened."""

import bpy

from ..shading import asset_library, groups, images
from . import bindings


def renew_shading() -> None:
    """Replaces an earlier release's node groups, and packs the images that Unpack Resources took out."""
    if groups.outdated() or images.any_unpacked():
        bindings.refresh()
        present = {tree.get(groups.NAME_KEY) for tree in bpy.data.node_groups if not tree.library}
        for group in asset_library.GROUPS:  # on the artist's own materials
            if group.name in present:
                group.tree()
        while unused := [tree for tree in groups.outdated() if not tree.users]:
            bpy.data.batch_remove(unused)
