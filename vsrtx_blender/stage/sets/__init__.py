"""Each stage's light and scenery."""

from collections.abc import Callable
from functools import partial

from ..owned_data import SetBuilder
from .caverns import build_cave, build_lava_cavern
from .outdoors import build_lake_bed, build_meadow
from .studio import build_studio
from .void import build_void

# `turn` is where the sun or the moon stands, in degrees to the right of the view.
SETS: dict[str, Callable[[SetBuilder], None]] = {
    "studio": build_studio,
    "noon": partial(build_meadow, turn=-115),
    "sunset": partial(build_meadow, turn=-74),
    "night": partial(build_meadow, turn=-110),
    "cave": build_cave,
    "backlit": partial(build_meadow, turn=21),
    "underwater": partial(build_lake_bed, turn=-105),
    "lava": build_lava_cavern,
    "void": build_void,
}
