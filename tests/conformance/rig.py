"""A light table: blocks from a tiny mod stand in a row, loaded as a user would, and Cycles measures them in nits.

Each block's face is at z = 1 and reads like its picture from above, so a tangent-space normal is a world one.
"""

import math

import bpy
import numpy as np
from mathutils import Vector

from tests.conformance.formulas import direction
from tests.mods import Mod, solid
from vsrtx_blender import api
from vsrtx_blender.shading.builder import Graph

PITCH = 3  # metres from one block to the next
GREY = (150, 150, 150, 255)
WHITE = (255, 255, 255, 255)
# An error floor for black texels: Cycles 5.0 reads a colour image's zero as 0.00003.
BLACK = 0.004 if bpy.app.version < (5, 2) else 1e-4
SIX_FACES = ("up", "down", "north", "east", "south", "west")
_OFF_THE_DIAGONAL = 1e-3  # a ray along the seam of two triangles can slip through
_FLOOR_ALBEDO = 1e-3  # too dark to light anything else


def element(faces=("up",), low=(0, 15.9, 0), high=(16, 16, 16), **labels):
    face = {"texture": "#all", "uv": [0, 0, 16, 16], **labels}
    return {"name": "probe", "from": list(low), "to": list(high), "faces": dict.fromkeys(faces, face)}


def picture(pixels):
    """One RGBA becomes a plain picture."""
    return pixels if pixels is None or isinstance(pixels, np.ndarray) else solid(pixels)


def noise(seed, size=4, alpha=None):
    pixels = np.random.default_rng(seed).integers(0, 256, (size, size, 4), np.uint8)
    if alpha is not None:
        pixels[..., 3] = alpha
    return pixels


class Rig:
    def __init__(self, folder):
        self.folder = folder
        self.mod = Mod(folder / "mod")
        self.later = []
        self.objects = []
        self._codes, self._rules = [], {}
        api.prepare_scene()
        self.scene = bpy.context.scene
        self.scene.camera = self.add(bpy.data.cameras.new("Camera"))
        self.scene.render.threads_mode, self.scene.render.threads = "FIXED", 1
        self.scene.render.image_settings.file_format = "OPEN_EXR"
        self.scene.render.image_settings.color_depth = "32"
        self.scene.cycles.use_denoising = self.scene.cycles.use_adaptive_sampling = False
        self.scene.cycles.filter_width = 0.01  # every sample goes through the pixel's middle
        self._sun = self._floor = None

    def texture(self, base=GREY, n=None, m=None, rule=None, folder="block"):
        path = f"{folder}/t{len(self._rules)}"
        self._rules[path] = rule or {}
        return self.mod.texture(path, picture(base), picture(n), picture(m))

    def block(
        self, base=GREY, n=None, m=None, rule=None, *, texture=None, elements=None, code=None, choices=None, **fields
    ):
        """Adds one to the row. `texture` is a name or a composite, and `fields` go into the block type."""
        texture = texture or self.texture(base, n, m, rule)
        domain, _, code = (code or f"test:b{len(self._codes)}").partition(":")
        self.mod.write(f"{domain}:shapes/block/{code}.json", {"elements": elements or [element()]})
        textures = {"all": {"base": texture} if isinstance(texture, str) else texture}
        block = {"code": code, "shape": {"base": f"block/{code}"}, "textures": textures, **fields}
        self.mod.write(f"{domain}:blocktypes/{code}.json", block)
        self._codes.append((f"{domain}:{code}", choices or {}))

    def glass(self, *maps, faces=("up", "down"), depth=0.1, **more):
        """`depth` is in sixteenths."""
        self.block(*maps, elements=[element(faces, (0, 16 - depth, 0))], renderpass="Transparent", **more)

    def self_lit(self, base=GREY, **more):
        """A block that emits its own base colour at 1 nit, so that a dark render shows that colour."""
        self.block(base, rule={"emissiveNits": 1}, elements=[element(glow=255)], **more)

    def pack(self, name):
        """A mod that loads after all so far."""
        self.later.append(Mod(self.folder / name, modid=name))
        return self.later[-1]

    def load(self):
        if len(self.objects) < len(self._codes):
            self.mod.rules({path: rule for path, rule in self._rules.items() if rule})
            assets = self.mod.open(*self.later)
            for index, (code, choices) in list(enumerate(self._codes))[len(self.objects) :]:
                [block] = api.load(assets, code, **choices).objects
                block.location.x = index * PITCH
                self.objects.append(block)
        return self.objects

    def add(self, data, location=(0, 0, 0)):
        thing = bpy.data.objects.new(data.name, data)
        thing.location = location
        self.scene.collection.objects.link(thing)
        return thing

    def sun(self, towards, lux=1.0, degrees_wide=0.0):
        self._sun = self._sun or self.add(bpy.data.lights.new("Sun", "SUN"))
        self._sun.data.energy, self._sun.data.angle = lux, math.radians(degrees_wide)
        self._sun.rotation_euler = Vector(towards).to_track_quat("Z").to_euler()

    def sky(self, nits=lambda x, y, z: 1.0):
        """`nits` gives a number or a triple of them from the node sockets of a direction."""
        world = self.scene.world = bpy.data.worlds.new("Sky")
        world.cycles.sampling_method = "NONE"
        world.node_tree.nodes.clear()
        graph = Graph(world.node_tree)
        colour = nits(*graph.node("ShaderNodeTexCoord")["Generated"].split())
        colour = graph.combine(*colour) if isinstance(colour, tuple) else colour
        graph.node("ShaderNodeOutputWorld", {0: graph.node("ShaderNodeBackground", {0: colour})[0]})

    def backlight(self):
        """One nit from everywhere below the horizon."""
        self.sky(lambda x, y, z: z < 0)

    def faces(self, pixels=4, samples=1):
        """Each block's face from straight above: blocks x pixels x pixels x RGB."""
        row = self._row(pixels, pixels, 0, 1, 0.5, samples)
        return row.reshape(pixels, -1, PITCH * pixels, 3)[:, :, :pixels].swapaxes(0, 1)

    def middles(self, tilt=0, samples=1, height=1.0, distance=0.5):
        """One RGB a block, from a view `tilt` degrees off the vertical."""
        return self._row(1, 5, tilt, height, distance, samples)[2, ::PITCH]

    def lux(self, height=0.0, samples=16):
        """What falls on a floor under each block's middle."""
        if self._floor is None:
            mesh = bpy.data.meshes.new("Floor")
            mesh.from_pydata([(-9, -9, 0), (99, -9, 0), (99, 9, 0), (-9, 9, 0)], [], [(0, 1, 2, 3)])
            mesh.materials.append(bpy.data.materials.new("Floor"))
            tree = mesh.materials[0].node_tree
            tree.nodes.clear()
            graph = Graph(tree)
            graph.node("ShaderNodeOutputMaterial", {0: graph.node("ShaderNodeBsdfDiffuse", {0: _FLOOR_ALBEDO})[0]})
            self._floor = self.add(mesh)
        self._floor.location.z = height
        return self.middles(0, samples, height, 0.01) * math.pi / _FLOOR_ALBEDO

    def _row(self, per_metre, rows, tilt, height, distance, samples):
        span = PITCH * max(len(self.load()), 2)
        camera = self.scene.camera
        camera.data.type, camera.data.ortho_scale, camera.data.clip_start = "ORTHO", span, 1e-3
        camera.location = np.add((span / 2 + _OFF_THE_DIAGONAL, -0.5, height), direction(tilt) * distance)
        camera.rotation_euler = (math.radians(tilt), 0, 0)
        return self.render(span * per_metre, rows, samples)[:, : PITCH * len(self.objects) * per_metre]

    def render(self, width, height, samples):
        self.load()
        render = self.scene.render
        render.resolution_x, render.resolution_y, self.scene.cycles.samples = width, height, samples
        render.filepath = str(self.folder / "probe.exr")
        bpy.ops.render.render(write_still=True)
        return self.read(render.filepath)

    @staticmethod
    def read(file):
        image = bpy.data.images.load(file)
        image.colorspace_settings.is_data = True
        pixels = np.array(image.pixels).reshape(*image.size[:][::-1], 4)[::-1, :, :3]
        bpy.data.images.remove(image)
        return pixels
