"""Opening one target or many, switching a variant, playing an animation and showing sampled texels."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import bpy
import numpy as np
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty

from ...game.mods.assets import Assets
from ...game.shapes.animation import FRAMES_PER_SECOND
from ...game.switching import switched, switches_of
from ...game.usage import sampled_texels, usage_of
from ...problems import VsrtxError
from ...scene import armature, gallery, temporary_blocks, tiling
from ...scene.linked_data import is_local
from ...scene.loading import CHOICES, TARGET, Loaded, load
from ...scene.working_space import prepare_scene
from .. import session
from ..base import Action, Context, call, why_no_block
from ..waiting import WaitingAction
from ..workbench import focus, lighting, workspace
from . import listing, placing


def opened(context: Context) -> Any:
    """The active object if VSRTX opened it, or the mesh of the active rig."""
    obj = context.view_layer.objects.active
    obj = obj and tiling.original(obj)
    candidates = (obj.children if obj.type == "ARMATURE" else [obj]) if obj else []
    return next((found for found in candidates if found.type == "MESH" and TARGET in found and is_local(found)), None)


def rig_of(context: Context) -> Any:
    body = opened(context)
    return body.parent if body and body.parent and armature.ACTIONS in body.parent else None


def _matches(context: Context, assets: Assets) -> list[str]:
    if found := listing.search(context, assets):
        return found
    raise VsrtxError("Nothing matches the search. Try fewer words, or another kind.")


class VSRTX_OT_open(Action):
    """Add this to the scene, shaded"""

    bl_idname = "vsrtx.open"
    bl_label = "Open"

    if TYPE_CHECKING:
        target: str
        rig: bool
    else:
        target: StringProperty(
            name="Target",
            description="A code, an asset or a file. Empty: the search's first match",
            options={"SKIP_SAVE"},
        )
        rig: BoolProperty(name="With Animations", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return f"Add {properties.target or 'the first match'} to the scene, shaded"

    def run(self, context: Context) -> str:
        assets = session.assets()
        target = self.target or _matches(context, assets)[0]
        placing.to_object_mode(context)
        loaded = (armature.load_rigged if self.rig else load)(assets, target)
        prepare_scene()
        placing.place(context, loaded.objects)
        placing.show(context, loaded.objects)
        return session.opened(f"Opened {target}", loaded.problems)


class VSRTX_OT_open_many(Action):
    """Lay out what the search finds as a labelled gallery, in a collection of its own"""

    bl_idname = "vsrtx.open_many"
    bl_label = "Open Many"

    if TYPE_CHECKING:
        most: int
    else:
        most: IntProperty(name="At Most", default=100, min=1, max=gallery.GALLERY_TARGETS)

    def run(self, context: Context) -> str:
        assets, window = session.assets(), context.window_manager
        browser = window.vsrtx_browser
        found = _matches(context, assets)
        placing.to_object_mode(context)
        collection = bpy.data.collections.new(f"Gallery: {browser.query or browser.domain or browser.kind}")
        context.scene.collection.children.link(collection)
        targets = sorted(found[: self.most])
        window.progress_begin(0, len(targets))
        try:
            loaded = gallery.load_gallery(
                assets, targets, collection=collection, progress=lambda done, _: window.progress_update(done)
            )
        finally:
            window.progress_end()
        if loaded.objects:
            prepare_scene()
            placing.place(context, loaded.objects)
            placing.show_gallery(context, collection)
        return session.opened(f"Opened {len(loaded.objects)} of {len(found):,}", loaded.problems)


class VSRTX_OT_switch_variant(Action):
    """Show this in the selected object's place"""

    bl_idname = "vsrtx.switch_variant"
    bl_label = "Switch Variant"

    if TYPE_CHECKING:
        target: str
        choice: str
        value: str
    else:
        target: StringProperty(name="Target", description="Empty: the same one", options={"SKIP_SAVE"})
        choice: StringProperty(name="Choice", description="alternate, or such as type", options={"SKIP_SAVE"})
        value: StringProperty(name="Value", options={"SKIP_SAVE"})

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return "" if opened(context) else why_no_block(context)

    def run(self, context: Context) -> str:
        body, rig = opened(context), rig_of(context)
        choices, was_temporary = dict(body.get(CHOICES, {})), temporary_blocks.is_temporary(body)
        # The look is part of the target, but the first release kept it beside the alternate.
        alternate, assets = choices.pop("alternate", 0), session.assets()
        if self.choice == "alternate" and self.value.isdecimal():
            alternate = int(self.value)
        elif self.choice:
            choices[self.choice] = self.value
        target, choices = switched(assets, self.target or body[TARGET], choices), {"alternate": alternate}
        placing.to_object_mode(context)
        loaded = (armature.load_rigged if rig else load)(assets, target, **choices)
        if rig:
            body = _replace_rigged(context, body, rig, loaded)
            workspace.stage_opened_block(context)
        else:
            _replace_mesh(body, loaded.objects[0])
        body[CHOICES] = choices
        if (pattern := tiling.pattern_of(body)) != "ALONE":
            lighting.retile(context, body, pattern)
        temporary_blocks.mark([body] if was_temporary else [])
        return session.opened(f"Switched to {body[TARGET]}", loaded.problems)


_listed_values: list[tuple[str, str, str]] = []  # Blender needs us to keep the text of a menu's items


def _values_of_choice(operator: Any, context: Context) -> list[tuple[str, str, str]]:
    body, assets = opened(context), session.assets_if_open()
    switches = listing.answer(switches_of, body[TARGET]) if body and assets else None
    values = switches.choices.get(operator.choice, []) if switches else []
    _listed_values[:] = [(f"={value}", value or "-", "") for value in values]  # An empty key would be a heading.
    return _listed_values


class VSRTX_OT_pick_look(Action):
    """Search this choice's values, and show one in the selected object's place"""

    bl_idname = "vsrtx.pick_look"
    bl_label = "Pick Look"
    bl_options = {"UNDO", "INTERNAL"}
    bl_property = "value"

    if TYPE_CHECKING:
        choice: str
        value: str
    else:
        choice: StringProperty(name="Choice", options={"SKIP_SAVE"})
        value: EnumProperty(name="Value", items=_values_of_choice, options={"SKIP_SAVE"})

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return VSRTX_OT_switch_variant.obstacle(context)

    def invoke(self, context: Context, event: Any) -> Any:
        context.window_manager.invoke_search_popup(self)
        return {"INTERFACE"}

    def run(self, context: Context) -> None:
        call("switch_variant", choice=self.choice, value=self.value[1:])


def _replace_mesh(body: Any, new: Any) -> None:
    """The object stays, and with it its place, parent, modifiers and any stage that shows it."""
    old, was_renamed = body.data, not body.name.startswith(body[TARGET])
    body.data, body[TARGET] = new.data, new[TARGET]
    bpy.data.batch_remove([new, *([] if old.users else [old])])
    if not was_renamed:
        body.name = body[TARGET]
    gallery.relabel(body)


def _replace_rigged(context: Context, body: Any, rig: Any, loaded: Loaded) -> Any:
    """Another variant may have other bones, so the armature is replaced too."""
    new_body, root = loaded.objects[0], loaded.objects[-1]
    root.parent, root.matrix_parent_inverse, root.matrix_basis = rig.parent, rig.matrix_parent_inverse, rig.matrix_basis
    for new in loaded.objects:
        for home in set(body.users_collection) - set(new.users_collection):
            home.objects.link(new)
    if action := armature.actions_of(root).get(playing(rig)):
        armature.play(root, action)
    bpy.data.batch_remove([body, rig])
    new_body.select_set(True)
    context.view_layer.objects.active = new_body
    return new_body


def playing(rig: Any) -> str:
    """The code of the rig's present animation, or nothing."""
    present = rig.animation_data.action if rig.animation_data else None
    return next((code for code, action in armature.actions_of(rig).items() if action == present), "")


class VSRTX_OT_set_animation(Action):
    """Pose the rig with this animation, and set the scene's frame range and rate to the game's for it"""

    bl_idname = "vsrtx.set_animation"
    bl_label = "Set Animation"

    if TYPE_CHECKING:
        code: str
    else:
        code: StringProperty(name="Animation", description="Empty: the rest pose", options={"SKIP_SAVE"})

    @classmethod
    def obstacle(cls, context: Context) -> str:
        return "" if rig_of(context) else "Open something With Animations, and select it"

    def run(self, context: Context) -> None:
        rig, scene = rig_of(context), context.scene
        actions = armature.actions_of(rig)
        if self.code and self.code not in actions:
            raise VsrtxError(f"{rig.name} has no animation {self.code!r}. It has {', '.join(actions)}.")
        armature.play(rig, action := actions.get(self.code))
        if action:
            scene.render.fps, scene.render.fps_base = FRAMES_PER_SECOND, 1
            scene.frame_start, scene.frame_end = 0, int(action.frame_end) - action.use_cyclic
            scene.frame_set(0)


class VSRTX_OT_show_sampled(WaitingAction, focus.TextureAction):
    """Select the texels of the texture in hand that are sampled, and show them in the workbench"""

    bl_idname = "vsrtx.show_sampled"
    bl_label = "Show Sampled Texels"

    if TYPE_CHECKING:
        target: str
    else:
        target: StringProperty(name="Target", description="Empty: all that draw it", options={"SKIP_SAVE"})

    def preparation(self, context: Context) -> Iterator[float]:
        return usage_of(session.assets()).in_steps(focus.in_hand(context).name)

    def run(self, context: Context) -> str:
        texture = focus.in_hand(context)
        uses = [use for use in usage_of(session.assets()).uses(texture.name) if self.target in ("", use.target)]
        if not uses:
            raise VsrtxError(f"{self.target or 'What is loaded'} does not draw {texture.name}.")
        height, width = texture.canvas.source.base.shape[:2]
        sampled = sampled_texels(uses, width, height)
        workspace.show_texture(context, texture, [(column, row) for row, column in np.argwhere(sampled).tolist()])
        return f"{sampled.sum():,} of {sampled.size:,} texels are sampled"


CLASSES = (
    VSRTX_OT_open,
    VSRTX_OT_open_many,
    VSRTX_OT_switch_variant,
    VSRTX_OT_pick_look,
    VSRTX_OT_set_animation,
    VSRTX_OT_show_sampled,
)
