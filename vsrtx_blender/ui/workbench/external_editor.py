"""Channels in Aseprite, Krita or any other editor: sent as PNGs, and read back when they are saved."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import EnumProperty, StringProperty

from ...authoring.project import channel_files
from ...authoring.recipes.canvas import Canvas
from ...authoring.texels.channels import CHANNELS
from ...authoring.texels.picture import Grey
from ...files import write_atomically
from ...game.formats.png import fingerprint
from ...problems import VsrtxError
from ...scene import project_link
from ...scene.working_copy import paths, store
from .. import session
from ..base import Context, Layout, Result, paragraph
from . import focus
from .options import options

_LINKS = "outside editor"  # texture -> its folder, and what both sides last held
_IN_PROJECT = "channels"
_SIDES = (("FILE", "The File's", "What the editor saved"), ("BLENDER", "Blender's", "What is shown here"))

_seen: dict[Path, tuple[int, int] | None] = {}  # each file's time and size when it was last read
_conflicts: dict[tuple[str, str], Grey] = {}  # by texture and channel: what the file holds


def _link(texture: str) -> dict[str, Any]:
    return dict(store.read_note(_LINKS, {}).get(texture, {}))


def _set_link(texture: str, link: dict[str, Any] | None) -> None:
    links = store.read_note(_LINKS, {}) | {texture: link}
    store.write_note(_LINKS, {name: one for name, one in links.items() if one})
    store.note_for_undo()


def _agree(texture: str, sent: dict[str, str]) -> None:
    link = _link(texture)
    _set_link(texture, link | {"sent": link["sent"] | sent})


def _with_file(canvas: Canvas, channel: str, grey: Grey) -> Canvas:
    return canvas.painted(channel, grey, grey != canvas.channel(channel), f"Outside edit of {channel}")


def _folder(link: dict[str, Any]) -> Path:
    project = project_link.opened()
    return (
        project.project.folder / link["in_project"]
        if project and "in_project" in link
        else paths.resolved(link["folder"])
    )


def _placed(folder: Path) -> dict[str, str]:
    """A folder in the project goes where the project goes, and any other stays where it is beside the .blend."""
    home = project.project.folder if (project := project_link.opened()) else None
    inside = {"in_project": folder.relative_to(home).as_posix()} if home and folder.is_relative_to(home) else {}
    return {"folder": paths.stored_form(folder)} | inside


def rebase(old_blend: str, new_blend: str) -> None:
    if links := store.read_note(_LINKS):
        moved = {
            name: one | {"folder": paths.rebased(one["folder"], old_blend, new_blend)} for name, one in links.items()
        }
        store.write_note(_LINKS, moved)


def _saved_since_last_look(path: Path) -> bool:
    try:
        status = path.stat()
        now = status.st_mtime_ns, status.st_size
    except OSError:
        now = None
    changed, _seen[path] = _seen.get(path) != now, now
    return changed


def is_watching(context: Context) -> bool:
    return bool(store.read_note(_LINKS) and not focus.obstacle(context) and _link(focus.in_hand(context).name))


def fetch(context: Context) -> bool:
    """Reads back the saved channels of the texture in hand. Returns whether the texture changed."""
    if not is_watching(context):
        return False
    folder = _folder(link := _link(focus.in_hand(context).name))
    saved = [name for name in CHANNELS if _saved_since_last_look(channel_files.channel_file(folder, name))]
    if not saved:
        return False
    before = canvas = focus.canvas(context)
    texture = canvas.source.name
    returned = channel_files.fetch(canvas, folder, link["sent"], saved)
    if returned.problems:
        session.add_problems(returned.problems)
    for name in saved:
        _conflicts.pop((texture, name), None)
    _conflicts.update({(texture, name): grey for name, grey in returned.conflicts.items()})
    for name, grey in returned.changed.items():
        canvas = _with_file(canvas, name, grey)
        _agree(texture, {name: fingerprint(grey)})
    if canvas is not before:
        focus.commit(context, canvas)
    if returned.conflicts and not bpy.app.background:
        operators: Any = bpy.ops
        operators.vsrtx.settle_channel("INVOKE_DEFAULT", channel=next(iter(returned.conflicts)))
    return canvas is not before


def forget() -> None:
    _seen.clear()
    _conflicts.clear()


class VSRTX_OT_send_channels(focus.TextureAction):
    """Write each channel as a grey PNG, and read it back whenever it is saved"""

    bl_idname = "vsrtx.send_channels"
    bl_label = "Send Channels"
    bl_options = {"UNDO"}

    if TYPE_CHECKING:
        directory: str
    else:
        directory: StringProperty(
            name="Folder", description="Each texture gets a folder inside it. Empty: as before", subtype="DIR_PATH"
        )

    def invoke(self, context: Context, event: Any) -> Result:
        if _link(focus.in_hand(context).name) or project_link.opened():
            self.directory = ""
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> str:
        texture = focus.in_hand(context).name
        link = _link(texture)
        parent = paths.resolved(self.directory) if self.directory else None
        if not (parent or link) and (project := project_link.opened()):
            parent = project.project.folder / _IN_PROJECT
            if not parent.exists():
                write_atomically(parent / ".gitignore", b"*\n")
        if parent:
            folder = channel_files.folder_for(parent, texture)
            link = link if link and _folder(link) == folder else _placed(folder) | {"sent": {}}
        if not link:
            raise VsrtxError("Choose a folder for the channels.")
        _set_link(texture, link)
        _seen.clear()
        fetch(context)  # work that is waiting in the files is never written over
        free = [name for name in CHANNELS if (texture, name) not in _conflicts]
        _agree(texture, channel_files.send(focus.canvas(context), _folder(link), free))
        return f"Sent to {_folder(link)}"


class VSRTX_OT_stop_watching(focus.TextureAction):
    """Stop reading this texture's PNGs back. The files stay"""

    bl_idname = "vsrtx.stop_watching"
    bl_label = "Stop Watching"

    def run(self, context: Context) -> None:
        _set_link(focus.in_hand(context).name, None)
        forget()


class VSRTX_OT_settle_channel(focus.TextureAction):
    """Choose between two versions of a channel. The other is kept as a PNG in the same folder"""

    bl_idname = "vsrtx.settle_channel"
    bl_label = "Settle Channel"
    bl_options = {"UNDO"}

    if TYPE_CHECKING:
        channel: str
        keep: str
    else:
        channel: EnumProperty(name="Channel", items=[(name, channel.label, "") for name, channel in CHANNELS.items()])
        keep: EnumProperty(name="Keep", items=_SIDES)

    def invoke(self, context: Context, event: Any) -> Result:
        if self.properties.is_property_set("keep", ghost=False):
            return self.execute(context)
        title = f"{CHANNELS[self.channel].label} Changed on Both Sides"
        result: Result = context.window_manager.invoke_props_dialog(self, title=title, confirm_text="Keep")
        return result

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        layout.row().prop(self, "keep", expand=True)
        layout.label(text="The other is set aside as a PNG.")

    def run(self, context: Context) -> str:
        canvas = focus.canvas(context)
        texture, ours = canvas.source.name, canvas.channel(self.channel)
        if (theirs := _conflicts.get((texture, self.channel))) is None or not _link(texture):
            raise VsrtxError("That channel has not changed on both sides.")
        folder = _folder(_link(texture))
        kept = channel_files.set_aside(folder, self.channel, ours if self.keep == "FILE" else theirs)
        if self.keep == "FILE":
            focus.commit(context, canvas := _with_file(canvas, self.channel, theirs))
        _agree(
            texture,
            {self.channel: fingerprint(theirs)}
            if self.keep == "FILE"
            else channel_files.send(canvas, folder, [self.channel]),
        )
        del _conflicts[texture, self.channel]
        return f"The other version is in {kept.name}"


def draw_conflicts(context: Context, layout: Layout) -> None:
    texture = focus.in_hand(context).name
    for name in [name for owner, name in _conflicts if owner == texture and _link(texture)]:
        box = layout.box()
        paragraph(context, box, f"{CHANNELS[name].label} changed here and in its file. Keep:", "ERROR")
        row = box.row(align=True)
        for keep, text, _ in _SIDES:
            button = row.operator(VSRTX_OT_settle_channel.bl_idname, text=text)
            button.channel, button.keep = name, keep


def draw(context: Context, layout: Layout) -> None:
    if not (link := _link(focus.in_hand(context).name)):
        layout.operator(VSRTX_OT_send_channels.bl_idname, text="Send Channels…", icon="EXPORT")
        paragraph(context, layout, "As grey PNGs, for Aseprite, Krita or any editor. Saving one brings it back.")
        return
    folder, view = _folder(link), options(context).view
    row = layout.row(align=True)
    row.operator(VSRTX_OT_send_channels.bl_idname, text="Send Again", icon="EXPORT")
    row.operator("wm.path_open", text="", icon="FILE_FOLDER").filepath = str(folder)
    row.operator(VSRTX_OT_stop_watching.bl_idname, text="", icon="X")
    layout.prop(context.preferences.filepaths, "image_editor", text="Editor")
    if view in CHANNELS and context.preferences.filepaths.image_editor:
        button = layout.operator("image.external_edit", text=f"Edit {CHANNELS[view].label}", icon="IMAGE")
        button.filepath = str(channel_files.channel_file(folder, view))
    paragraph(context, layout, f"Watching {folder}")


CLASSES = (VSRTX_OT_send_channels, VSRTX_OT_stop_watching, VSRTX_OT_settle_channel)
