"""The options that a scene's panel asks for, kept on the scene as stamped JSON."""

import json
from functools import lru_cache
from typing import Any

from ...stage.options import OPTIONS, Options
from ...stage.staging import Stage

_STORED, _FORMAT = "vsrtx_stage_wishes", 1  # the key that saved files hold


def options_of(scene: Any) -> Options:
    if _STORED in scene:
        return _parsed(scene[_STORED])
    return Stage(scene).options if Stage.is_stage(scene) else _parsed('{"options": {}}')


def set_options(scene: Any, options: Options) -> None:
    scene[_STORED] = json.dumps({"format": _FORMAT, "options": options.as_json()})


def on_stage(options: Options, stage: str) -> Options:
    """Another stage brings its own time of day, weather and camera."""
    return options if stage == options.stage else options.changed(stage=stage, **dict.fromkeys(_LEFT_TO_THE_STAGE))


_LEFT_TO_THE_STAGE = {*Options().presets, "sun_azimuth", "lux"} - {"samples", "studio_lux"}


@lru_cache(maxsize=8)
def _parsed(text: str) -> Options:
    return Options(**{name: value for name, value in json.loads(text)["options"].items() if name in OPTIONS})
