"""How much each texture is used, and what to open to see it, for a window that cannot wait for `usage`."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from ..long_work import Preparation
from .formats.textures import picture_location
from .mods.assets import Assets
from .shapes.model import RenderPass
from .usage import usage_of

_SEE_THROUGH = (RenderPass.TRANSPARENT, RenderPass.LIQUID)


@dataclass(frozen=True)
class Standing:
    variants: int = 0  # and looks, of blocks, items and entities that draw it
    render_pass: RenderPass | None = None  # the plainest one's, if that lets light through


def finding_users(assets: Assets) -> Preparation:
    return Preparation("Reading the game", usage_of(assets).in_steps())


class Survey:
    """Get one with `assets.derived(Survey)`. It answers from as much as `work` has been through."""

    def __init__(self, assets: Assets) -> None:
        self.standings: dict[str, Standing] = {}
        self.is_done = False
        self.work = self._work()
        self._usage = usage_of(assets)

    def standing(self, texture: str) -> Standing:
        return self.standings.get(texture) or Standing()

    def example(self, texture: str) -> tuple[str, int]:
        """A target that draws it and which of its alternates does, or else the texture itself, on a cube."""
        if (found := self._usage.plainest(texture)) is None and self._usage.targets(texture):
            found = self._usage.plainest(texture)
        return (found.target, found.alternate) if found else (picture_location(texture).removesuffix(".png"), 0)

    def finding_example(self, texture: str) -> Iterator[float]:
        """Yields the share done until `example` can answer at once."""
        return takewhile(lambda _: self._usage.plainest(texture) is None, self._usage.in_steps(texture))

    def _work(self) -> Iterator[float]:
        """Yields the share done."""
        yield from self._usage.in_steps()
        for texture in self._usage.textures():
            plainest = self._usage.plainest(texture)
            drawn = plainest.render_pass if plainest and plainest.render_pass in _SEE_THROUGH else None
            self.standings[texture] = Standing(sum(self._usage.counts(texture)), drawn)
            yield 1
        self.is_done = True
