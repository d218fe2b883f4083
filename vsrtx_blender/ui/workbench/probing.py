"""The texel that was last probed, and its values."""

import functools
from dataclasses import dataclass

from ...scene import faces, material_report
from ...scene.bindings import Shader
from ...scene.faces import Hit, Texel
from ..base import Context
from . import focus


@dataclass
class Probe:
    texture: str = ""
    texel: Texel = (0, 0)
    hit: Hit | None = None


probe = Probe()


def probed(context: Context) -> dict[str, str]:
    """The probed texel as it is now."""
    if focus.obstacle(context) or probe.texture != focus.in_hand(context).name:
        return {}
    return {"Texel": "{}, {}".format(*probe.texel)} | _facts(focus.reading(context), probe.texel, probe.hit)


@functools.lru_cache(maxsize=1)
def _facts(reading: material_report.MaterialReport, texel: Texel, hit: Hit | None) -> dict[str, str]:
    """On the model, a texel has its overlays and its face's labels."""
    if hit and (shader := Shader()).can_shade(hit.binding):
        shade = shader.shade(hit.binding)
        return material_report.texel_facts(shade, faces.texel_at(hit.uv, shade.base.shape))
    high, wide = reading.shade.base.shape[:2]
    return material_report.texel_facts(reading.shade, (texel[0] % wide, texel[1] % high))
