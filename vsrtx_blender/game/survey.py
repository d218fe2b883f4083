"""How much each texture is used, and what to open to see it. Unlike `usage`, it builds no geometry and can pause."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from ..problems import VsrtxError
from .formats.textures import picture_location
from .mods.assets import Assets
from .shapes.model import RenderPass
from .types.appearance import Appearance
from .types.blocks import Block, DrawType
from .types.catalogue import TYPE_FOLDERS, Variant, read_type
from .types.choices import Choices
from .types.drawing import appearance_of, variant_model
from .usage import named_textures

_EXAMPLES = 4
_SEE_THROUGH = (RenderPass.TRANSPARENT, RenderPass.LIQUID)


@dataclass
class Standing:
    variants: int = 0  # of blocks, items and entities that name it
    examples: list[tuple[tuple[int, ...], Variant]] = field(default_factory=list)  # the plainest first
    render_pass: RenderPass | None = None  # the plainest example's, if that lets light through


class Survey:
    """Get one with `assets.derived(Survey)`. It answers from as much as `work` has been through."""

    def __init__(self, assets: Assets) -> None:
        self.standings: dict[str, Standing] = {}
        self.is_done = False
        self.work = self._work()
        self._assets = assets

    def standing(self, texture: str) -> Standing:
        return self.standings.get(texture) or Standing()

    def example(self, texture: str) -> tuple[str, int]:
        """A target that draws it and which of its alternates does, or else the texture itself, on a cube."""
        for _, variant in self.standing(texture).examples:
            for alternate in range(appearance_of(self._assets, variant).alternates):
                model = variant_model(self._assets, variant, Choices(alternate))
                drawn = (model.surfaces[number] for number in set(model.quads.surface.tolist()))
                if any(texture in one.layers for face in drawn for one in (face.texture, face.grass) if one):
                    return f"{variant.kind}:{variant.code}", alternate
        return picture_location(texture).removesuffix(".png"), 0

    def _work(self) -> Iterator[float]:
        """Yields the share done. A type that cannot be read is reported where it is listed."""
        files = [(kind, file) for kind, folder in TYPE_FOLDERS.items() for file in self._assets.under(folder)]
        for done, (kind, location) in enumerate(files):
            with suppress(VsrtxError):
                found = read_type(self._assets, kind, location) if location.endswith(".json") else None
                for variant in found.variants.values() if found else ():
                    self._add(variant, appearance_of(self._assets, variant))
                    yield done / len(files)
        self.is_done = True

    def _add(self, variant: Variant, appearance: Appearance) -> None:
        textures = {layer for composite in named_textures(appearance) for layer in composite.layers}
        is_cube = isinstance(appearance, Block) and appearance.draw_type is DrawType.CUBE
        rank = (variant.kind != "block", not is_cube, len(textures))
        for texture in textures:
            standing = self.standings.setdefault(texture, Standing())
            standing.variants += 1
            standing.examples = sorted([*standing.examples, (rank, variant)], key=lambda one: one[0])[:_EXAMPLES]
            if standing.examples[0][1] is variant:
                standing.render_pass = appearance.render_pass if appearance.render_pass in _SEE_THROUGH else None
