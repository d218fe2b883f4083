"""A layer of cloud, painted on the sky, and the shadows that it drifts over the ground."""

import numpy as np

from ...contract.colour import Floats
from ...shading.builder import Socket
from ..framing import as_point
from ..owned_data import SetBuilder, aim, show_only_to
from ..scenery_nodes import SceneryNodes
from ..solids import sheet

_SHADOW_DISTANCE, _SHADOW_REACH = 70.0, 60.0  # stage units


def sun_let_through(cover: float) -> float:
    """Broken cloud leaves the sun whole between its shadows; a closing deck puts it out."""
    return float(np.interp(cover, (0.55, 1.0), (1.0, 0.0)))


def _density(shader: SceneryNodes, noise: Socket, cover: float, softness: float) -> Socket:
    edge = float(np.interp(cover, (0, 0.1, 0.5, 0.9, 1), (0.9, 0.62, 0.47, 0.33, 0.05)))
    return shader.ramp(noise, edge, edge + softness)


def clouded(
    shader: SceneryNodes,
    way: Socket,
    behind: Socket,
    sun: Floats,
    cover: float,
    shade: Floats,
    lit: Floats,
    deck: Floats,
    detail: int,
) -> Socket:
    """The last three are nits: of a cloud's shaded side, of white in the sun, and of a closed deck."""
    height = way.split()[2].at_least(0)
    at = way * (1.5, 1.5, 0) / (height + 0.22) + shader.seconds() * (0.012, 0.004, 0) + (3.1, 7.7, 0)
    body = shader.noise(at, detail=detail, dimensions=2, roughness=0.58)
    sunward = shader.noise(at + (sun * (0.12, 0.12, 0)).tolist(), detail=2, dimensions=2)
    relief = shader.ramp(body - sunward, -0.1, 0.12) if detail else 0.45
    silver_lining = shader.ramp(way.dot(sun.tolist()), 0.6, 1.0) ** 2 * 0.9 + 1
    fair = silver_lining * (relief * 0.5 + 0.3) * lit.tolist() + shade.tolist()
    nits = shader.mix(1 - sun_let_through(cover), fair, (1.55 - body * 1.1) * deck.tolist())
    return shader.mix(_density(shader, body, cover, 0.13) * shader.ramp(height, 0.0, 0.07), behind, nits)


def add_cloud_shadows(builder: SetBuilder, sun: Floats, cover: float) -> None:
    """A screen across the sun's rays. The subject keeps a gap in it, so that two shots can be compared."""
    if not cover or not sun_let_through(cover):
        return
    with builder.material("Cloud Shadows") as (material, shader):
        place = shader.place() * (1, 1 / max(float(sun[2]), 0.25), 0)  # as it falls on level ground
        reach = shader.place().apply("LENGTH")
        noise = shader.noise(place * 0.09 + shader.seconds() * (0.02, 0.01, 0), detail=2, dimensions=2)
        shadow = (
            _density(shader, noise, cover, 0.08) * shader.ramp(reach, 1.2, 3.0) * shader.ramp(reach, _SHADOW_REACH, 40)
        )
        is_sunlight = shader.geometry("Incoming").dot(sun.tolist()).apply("ABSOLUTE") > 0.99
        shader.finish(shader.mix(is_sunlight * (reach > 1.2), shader.clear(), shader.clear(1 - 0.85 * shadow)))
    screen = builder.mesh("Cloud Shadows", sheet(_SHADOW_REACH, 0), material)
    screen.location, screen.display_type = as_point(sun * _SHADOW_DISTANCE), "BOUNDS"
    aim(screen, sun)
    show_only_to(screen, "shadow")
