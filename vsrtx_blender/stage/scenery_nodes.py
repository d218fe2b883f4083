"""The node builder, with the words that scenery is written in."""

from typing import Any

import bpy
import numpy as np
from numpy.typing import ArrayLike

from ..contract import blackbody
from ..contract.colour import Floats, Rgb, as_rgb
from ..shading.builder import Graph, Inputs, Node, Operand, Socket
from ..shading.working_space import emitted, from_rec709, luminance_weights

SUBJECT_SIZE = "Subject Size"  # names of Value nodes that the stage keeps up to date
METERED_WHITE = "Metered White"


def working(rec709: ArrayLike) -> Rgb:
    """A linear Rec.709 colour in whichever space the file works in."""
    return as_rgb(from_rec709() @ np.asarray(rec709))


def kelvin(temperature: float) -> Rgb:
    return emitted(blackbody.colour(temperature))


def brightness(colour: ArrayLike) -> Floats:
    """The luminance of colours in the file's working space."""
    return np.asarray(np.asarray(colour) @ luminance_weights())


class SceneryNodes(Graph):
    def __init__(self, owner: Any, fps: int = 24) -> None:
        """Starts the tree of a material or a world afresh."""
        super().__init__(owner.node_tree)
        self.tree.nodes.clear()
        self._fps = fps
        self._world = isinstance(owner, bpy.types.World)
        self._output = self.node("ShaderNodeOutputWorld" if self._world else "ShaderNodeOutputMaterial")

    def __enter__(self) -> "SceneryNodes":
        return self

    def finish(
        self, surface: Socket | None = None, volume: Socket | None = None, preview: Socket | None = None
    ) -> None:
        """`preview` is for Material Preview, which takes 1 for white, in place of a surface that emits in nits."""
        self._output.feed({"Surface": surface, "Volume": volume})
        if preview is not None:
            self._output.raw.target = "CYCLES"
            self.node("ShaderNodeOutputMaterial", {"Surface": preview}, target="EEVEE")

    def place(self) -> Socket:
        """In a material, the point in stage units; in a world, the direction."""
        return self.node("ShaderNodeTexCoord")["Generated" if self._world else "Object"]

    def geometry(self, name: str) -> Socket:
        return self.node("ShaderNodeNewGeometry")[name]

    def ray(self, kind: str) -> Socket:
        return self.node("ShaderNodeLightPath")[f"Is {kind} Ray"]

    def seen(self) -> Socket:
        """1 for the camera's rays, also after mirrors and clear glass."""
        return self.ray("Camera").at_least(self.ray("Singular"))

    def value(self, name: str) -> Socket:
        value = self.node("ShaderNodeValue", name=name, label=name)[0]
        value.raw.default_value = 1.0
        return value

    def metre(self, on_ground: bool) -> Socket:
        """On the stage's own ground, water and fog scale with the subject; around a build a metre is a metre."""
        return self.value(SUBJECT_SIZE if on_ground else "Metre")

    def white(self) -> Socket:
        """The nits that the exposure shows as white. For what only the camera sees, or the meter would chase it."""
        return self.value(METERED_WHITE)

    def seconds(self) -> Socket:
        """So simple a driver runs without Python."""
        clock = self.value("Seconds")
        clock.raw.driver_add("default_value").driver.expression = f"frame / {self._fps}"
        return clock

    def ramp(self, value: Operand, zero: Operand, one: Operand) -> Socket:
        """A smooth step, in either direction."""
        return self.node("ShaderNodeMapRange", {0: value, 1: zero, 2: one}, interpolation_type="SMOOTHSTEP")[0]

    def noise(self, at: Socket, detail: float = 2.0, dimensions: int = 3, roughness: float = 0.55) -> Socket:
        inputs: Inputs = {"Vector": at, "Scale": 1.0, "Detail": detail, "Roughness": roughness}
        return self.node("ShaderNodeTexNoise", inputs, noise_dimensions=f"{dimensions}D")[0]

    def random(self, at: Socket) -> Node:
        return self.node("ShaderNodeTexWhiteNoise", {"Vector": at})

    def cells(self, at: Socket, dimensions: int = 3, feature: str = "F1") -> Node:
        inputs: Inputs = {"Vector": at, "Scale": 1.0}
        return self.node("ShaderNodeTexVoronoi", inputs, voronoi_dimensions=f"{dimensions}D", feature=feature)

    def snapped(self, per_unit: float) -> Socket:
        """The corner of the texel, or block, that the point lies in: scenery is pixel art too."""
        return ((self.place() - self.geometry("True Normal") * 0.002) * per_unit).apply("FLOOR") / per_unit

    def diffuse(self, colour: Operand, normal: Socket | None = None) -> Socket:
        return self.node("ShaderNodeBsdfDiffuse", {"Color": colour, "Normal": normal})[0]

    def glossy(self, colour: Operand, roughness: Operand, normal: Socket | None = None) -> Socket:
        inputs: Inputs = {"Color": colour, "Roughness": roughness, "Normal": normal}
        return self.node("ShaderNodeBsdfAnisotropic", inputs, distribution="GGX")[0]

    def emission(self, colour: Operand, nits: Operand = 1.0) -> Socket:
        return self.node("ShaderNodeBackground" if self._world else "ShaderNodeEmission", {0: colour, 1: nits})[0]

    def clear(self, passes: Operand = 1.0) -> Socket:
        return self.node("ShaderNodeBsdfTransparent", {"Color": passes})[0]
