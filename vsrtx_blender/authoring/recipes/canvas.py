"""One texture being edited. Every change gives a new canvas, so one call is one undo step."""

import base64
import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...contract.colour import Floats
from ...contract.fallback import surface_map
from ...contract.maps import MAP_KINDS, MapKind, encode_normals, flat_normals
from ...contract.material import Edit, Material, edited
from ...contract.scalars import MaterialClass
from ...game.formats.png import Pixels, fingerprint
from ...game.shapes.model import Gloss
from ...problems import VsrtxError
from .. import json_values
from ..texels.bake import BakeSettings, bake_normals
from ..texels.bake_checks import infer_bake, stale_texels
from ..texels.channels import CHANNELS
from ..texels.layers import Layers
from ..texels.picture import Grey, Mask
from ..texels.selection import placed
from .documents import FORMAT
from .finishes import Finish, built_in, values_by_name
from .steps import plain_name, read_step


@dataclass(frozen=True, eq=False)
class Canvas:
    """The edit is the truth. The steps only say how it came about, so that its recipe can be read."""

    source: Material
    edit: Edit
    hand_set: Mask  # normals that baking leaves alone
    bake: BakeSettings = field(default_factory=BakeSettings)
    steps: tuple[dict[str, Any], ...] = ()
    own_finishes: dict[str, dict[str, Any]] = field(default_factory=dict)  # those of the steps that are not built in
    gloss: Gloss = Gloss.NONE  # with `drawn_as`, how the texture is drawn, which a first _m starts from
    drawn_as: MaterialClass | None = None

    @classmethod
    def open(
        cls,
        source: Material,
        edit: Edit | None = None,
        notes: str = "",
        *,
        gloss: Gloss = Gloss.NONE,
        drawn_as: MaterialClass | None = None,
    ) -> "Canvas":
        edit = edit or Edit(source.name, fingerprint(source.base))
        if any(pixels.shape != source.base.shape for pixels in edit.maps.values()):
            message = "changed size since you edited it. Load the old picture, or revert the edit."
            raise VsrtxError(message, file=source.name, code="resized")
        canvas = cls(source, edit, np.zeros(source.base.shape[:2], np.bool_), gloss=gloss, drawn_as=drawn_as)
        return canvas._with_notes(json.loads(notes)) if notes else canvas._with_inferred_bake()

    def notes(self) -> str:
        """What `open` needs, beside the edit, to give this canvas again."""
        hand_set = zlib.compress(np.packbits(self.hand_set).tobytes(), 1) if self.hand_set.any() else b""
        stored = {"steps": self.steps, "finishes": self.own_finishes, "hand_set": base64.b64encode(hand_set).decode()}
        return json.dumps({"format": FORMAT, "bake": self.bake.as_json(), **stored})

    @property
    def material(self) -> Material:
        return edited(self.source, self.edit)

    def map(self, kind: MapKind) -> Pixels:
        """Read-only. A map that the texture lacks is seeded so that it looks the same."""
        pixels = self.edit.maps[kind] if kind in self.edit.maps else self._seed(kind, self._layers())
        view = pixels.view()
        view.flags.writeable = False
        return view

    def channel(self, name: str) -> Grey:
        channel = CHANNELS[json_values.choice("the channel", name, CHANNELS)]
        return channel.read(self.map(channel.kind))

    def with_channel(self, name: str, grey: Grey) -> "Canvas":
        channel = CHANNELS[json_values.choice("the channel", name, CHANNELS)]
        values = self._fitting(f"the {name} channel", grey, self.hand_set.shape, np.uint8)
        return self._after(lambda layers: layers.fill(channel, values))

    def with_map(self, kind: MapKind, pixels: Pixels) -> "Canvas":
        """Normals that this changes count as hand-set, unless they are what the bake gives."""
        json_values.choice("the map", kind, MAP_KINDS)
        values = self._fitting(f"the {kind} map", pixels, self.source.base.shape, np.uint8)
        canvas = self._after(lambda layers: np.copyto(layers.write(kind), values))
        if kind != "n":
            return canvas
        changed = (values != self.map("n"))[..., :3].any(axis=-1)
        unbaked = (values != bake_normals(values, self.bake, self.map("base"))).any(axis=-1)
        return replace(canvas, hand_set=np.where(changed, unbaked, self.hand_set))

    def with_normals(self, normals: Floats, mask: Mask) -> "Canvas":
        """Sets unit vectors by hand."""
        chosen = self._fitting("the selection", mask, self.hand_set.shape, np.bool_)
        n = self.map("n").copy()
        n[chosen, :3] = encode_normals(np.broadcast_to(normals, (*chosen.shape, 3))[chosen])
        return replace(self._after(lambda layers: np.copyto(layers.write("n"), n)), hand_set=self.hand_set | chosen)

    def with_scalars(self, scalars: Mapping[str, Any]) -> "Canvas":
        """None takes back the artist's own value."""
        return self._after(lambda layers: layers.set_scalars(json_values.scalars(scalars)))

    def without(self, kind: MapKind) -> "Canvas":
        """Takes back every change to one map."""
        canvas = self._after(lambda layers: layers.maps.pop(kind, None))
        return canvas._with_inferred_bake() if kind == "n" else canvas

    def apply(
        self, step: Mapping[str, Any], mask: Mask | None = None, *, finishes: Mapping[str, Finish] | None = None
    ) -> "Canvas":
        """Runs a recipe step, on `mask` if one is given."""
        recorded = json.loads(json.dumps(dict(step), default=lambda value: np.asarray(value).tolist()))
        if mask is not None:
            chosen = self._fitting("the selection", mask, self.hand_set.shape, np.bool_)
            if not chosen.any():
                return self
            recorded = placed(self.source.base, recorded, chosen)
        own = dict(self.own_finishes)
        name = plain_name(str(recorded.get("finish")))
        if finishes and name in finishes and (name in own or finishes[name] != built_in().get(name)):
            own[name] = finishes[name].values
        canvas = self._after(read_step(recorded, values_by_name(built_in()) | own).run)
        earlier = self.steps[:-1] if self.steps and _overwrites(recorded, self.steps[-1]) else self.steps
        return replace(canvas, steps=(*earlier, recorded), own_finishes=own)

    def with_bake(self, settings: BakeSettings) -> "Canvas":
        return replace(self, bake=BakeSettings.from_json(settings.as_json()))

    def baked(self, settings: BakeSettings | None = None) -> "Canvas":
        canvas = self.with_bake(settings) if settings else self
        return canvas._after(lambda layers: np.copyto(layers.write("n"), canvas._fresh_normals))

    @cached_property
    def stale(self) -> bool:
        """Whether the normals are behind the height or the settings. The game reads only the normals."""
        if "n" not in self.edit.maps:
            return self.source.n is not None and bool(stale_texels(self.source.n, self.map("base")).any())
        return not np.array_equal(self._fresh_normals, self.edit.maps["n"])

    @cached_property
    def _fresh_normals(self) -> Pixels:
        return bake_normals(self.map("n"), self.bake, self.map("base"), self.hand_set)

    def _layers(self) -> Layers:
        return Layers(self.source, self.edit, self._seed, self.hand_set)

    def _after(self, work: Callable[[Layers], object]) -> "Canvas":
        layers = self._layers()
        work(layers)
        return replace(self, edit=layers.edit(), hand_set=layers.hand_set)

    def _seed(self, kind: MapKind, layers: Layers) -> Pixels:
        if (pixels := self.source.map(kind)) is not None:
            return pixels
        if kind == "n":
            return flat_normals(self.source.base)
        scalars = ({"class": self.drawn_as} if self.drawn_as else {}) | layers.resolved_scalars
        return surface_map(Material(self.source.name, layers.read("base"), scalars=scalars), self.gloss)

    def _fitting(self, what: str, values: Any, shape: tuple[int, ...], dtype: type) -> Any:
        array = np.asarray(values)
        if array.shape != shape or array.dtype != dtype:
            message = f"{what} is {array.dtype} of shape {array.shape}. Make it {np.dtype(dtype)} of shape {shape}."
            raise VsrtxError(message, file=self.source.name, code="map-size")
        return array

    def _with_inferred_bake(self) -> "Canvas":
        if "n" not in self.edit.maps and self.source.n is None:
            return replace(self, hand_set=np.zeros_like(self.hand_set))
        bake, hand_set = infer_bake(self.map("n"), self.map("base"))
        return replace(self, bake=bake, hand_set=hand_set)

    def _with_notes(self, notes: dict[str, Any]) -> "Canvas":
        if notes["format"] > FORMAT:
            message = "was edited in a newer VSRTX. Update VSRTX to go on editing it."
            raise VsrtxError(message, file=self.source.name, code="newer-recipe")
        hand_set = self.hand_set
        if notes["hand_set"]:
            bits = np.frombuffer(zlib.decompress(base64.b64decode(notes["hand_set"])), np.uint8)
            hand_set = np.unpackbits(bits, count=hand_set.size).reshape(hand_set.shape).astype(np.bool_)
        bake = BakeSettings.from_json(notes["bake"])
        return replace(self, hand_set=hand_set, bake=bake, steps=tuple(notes["steps"]), own_finishes=notes["finishes"])


def _overwrites(step: dict[str, Any], earlier: dict[str, Any]) -> bool:
    """Trying one value after another on the same texels leaves one step."""
    builds_on_it = step.keys() & {"paint", "flatten"}
    return not builds_on_it and step.keys() == earlier.keys() and step.get("where") == earlier.get("where")
