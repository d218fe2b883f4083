"""Everything that decides a picture but its subject. Needs no bpy; flags, panels and docs read `OPTIONS`."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Literal

from ..game.shapes.animation import FRAMES_PER_SECOND
from ..problems import VsrtxError, did_you_mean

MIN_PICTURE_SIDE, MAX_PICTURE_SIDE = 4, 16384
MAX_SAMPLES = 65536
MAX_SECONDS = 600
MAX_METRES = 100_000
STUDIO_LUX = 1000.0

Point = tuple[float, float, float]
Kind = Literal["choice", "flag", "integer", "number", "point", "size"]

STAGES = {
    "studio": "Neutral white light that rakes the surface, over a chequered floor",
    "noon": "High sun and a few clouds over a meadow",
    "sunset": "Low, golden sun from the side",
    "night": "Full moon and stars",
    "cave": "Underground, by the light of a held torch",
    "backlit": "The sun behind the subject, for leaves, cloth, ice and glass",
    "underwater": "A sunlit lake bed",
    "lava": "A cavern lit by fire",
    "void": "Stars, a planet and a glowing disc",
}
DIMMABLE = ("studio", "void")  # the stages whose light `studio_lux` sets
SAMPLES = {"draft": 16, "good": 32, "final": 512}

# What an option left at None takes: these, unless the stage has its own below.
_USUAL: dict[str, Any] = {
    "studio_lux": STUDIO_LUX,
    "hour": 12.0,
    "weather": 0.3,
    "fog": 0.0,
    "water": False,
    "held_light": "none",
    "azimuth": 325.0,
    "elevation": 20.0,
    "fov": 42.0,
    "white_point": 6500.0,
}
_OWN: dict[str, dict[str, Any]] = {
    "studio": {"elevation": 24.0, "fov": 26.0},
    "noon": {"elevation": 17.0, "fov": 48.0},
    "sunset": {"hour": 17.64, "weather": 0.45, "white_point": 8000.0, "elevation": 9.0, "fov": 48.0},
    "night": {"hour": 21.5, "weather": 0.0, "elevation": 9.0, "fov": 48.0},
    "cave": {"held_light": "torch", "white_point": 3700.0},
    "backlit": {"hour": 17.1, "weather": 0.2, "elevation": 8.0, "fov": 48.0},
    "underwater": {"water": True, "weather": 0.0},
    "lava": {"white_point": 4500.0},
}


@dataclass(frozen=True)
class Option:
    """How one field of `Options` is shown and checked."""

    name: str
    default: Any  # None: the stage, the quality, the subject or the meter decides
    group: str
    label: str
    kind: Kind
    help: str
    low: float = 0.0
    high: float = 1.0
    unit: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)  # value -> what it means

    @property
    def expected(self) -> str:
        span = f"from {self.low:g} to {self.high:g}"
        return {
            "choice": f"one of {', '.join(self.choices)}",
            "flag": "true or false",
            "integer": f"a whole number {span}",
            "number": f"a number {span}",
            "point": f"three numbers {span}, such as 2,-3,1.5",
            "size": f"a width and a height {span}, such as 960x720",
        }[self.kind]

    def parse(self, value: Any) -> Any:
        """The strict form of a value from Python, JSON or a command line."""
        if value is None and self.default is None:
            return None
        try:
            return self._strict(value)
        except (KeyError, TypeError, ValueError):
            hint = did_you_mean(str(value), self.choices, most=1)
            message = f"{self.name} is {value!r:.80}. Make it {self.expected}.{hint}"
            raise VsrtxError(message, code="bad-option") from None

    def _strict(self, value: Any) -> Any:
        text = str(value).strip().lower()
        match self.kind:
            case "choice":
                return {choice: choice for choice in self.choices}[text]
            case "flag":
                return {"true": True, "1": True, "false": False, "0": False}[text]
            case "point":
                x, y, z = text.split(",") if isinstance(value, str) else value
                return self._number(x), self._number(y), self._number(z)
            case "size":
                width, height = text.split("x") if isinstance(value, str) else value
                return self._number(width), self._number(height)
        return self._number(value)

    def _number(self, value: Any) -> float:
        number, whole = float(str(value)), self.kind in ("integer", "size")
        if not (math.isfinite(number) and self.low <= number <= self.high) or (whole and not number.is_integer()):
            raise ValueError(value)
        return int(number) if whole else number


def _option(default: Any, group: str, label: str, kind: Kind, help: str, *limits: Any) -> Any:
    return field(default=default, metadata={"option": (group, label, kind, help, *limits)})


def _choice(default: str | None, group: str, label: str, help: str, **choices: str) -> Any:
    return _option(default, group, label, "choice", help, 0, 0, "", choices)


def _point(group: str, label: str, help: str) -> Any:
    return _option(None, group, label, "point", help, -MAX_METRES, MAX_METRES, "m")


@dataclass(frozen=True, kw_only=True)
class Options:
    """Values are checked, and text is read, on construction. Places are in Blender's axes; bearings from north, +Y."""

    stage: str = _choice("studio", "Stage", "Stage", "The light and the surroundings", **STAGES)
    ground: bool = _option(True, "Stage", "Ground", "flag", "Show the floor and scenery. Turn off around a whole build")
    studio_lux: float | None = _option(
        None,
        "Stage",
        "Lights",
        "number",
        "The studio's or the void's. Unset, it suits an emitter",
        0.01,
        200_000,
        "lux",
    )
    flames: bool = _option(True, "Stage", "Flames", "flag", "Draw a block's glowing particles. They light nothing")
    wind: float = _option(0.0, "Stage", "Wind", "number", "Sway the faces that have a wind mode. 1 is a breeze", 0, 4)

    hour: float | None = _option(None, "Sky", "Time", "number", "The sun rises at 6 and sets at 18", 0, 24, "h")
    sun_azimuth: float | None = _option(
        None, "Sky", "Bearing", "number", "Where the sun stands, or the moon by night", 0, 360, "°"
    )
    weather: float | None = _option(None, "Sky", "Weather", "number", "Cloud cover, from clear to overcast")
    fog: float | None = _option(None, "Sky", "Fog", "number", "Drifting ground fog, in which light makes shafts")

    water: bool | None = _option(None, "Water", "Water", "flag", "Flood the stage")
    water_level: float | None = _option(
        None, "Water", "Level", "number", "Height of the surface", -MAX_METRES, MAX_METRES, "m"
    )
    waves: float = _option(1.0, "Water", "Waves", "number", "Steepness of the waves, and with it the caustics", 0, 3)
    rain: float = _option(0.0, "Water", "Rain", "number", "Rings from raindrops, from none to a downpour")
    murk: float = _option(1.0, "Water", "Murk", "number", "How fast the water tints and hides what is in it", 0, 10)

    held_light: str | None = _choice(
        None,
        "Held Light",
        "Held Light",
        "A light to move over the subject",
        none="No held light",
        torch="A flickering flame at 1,900 K",
        beam="A steady white beam, aimed at the subject",
    )
    held_lumens: float = _option(100.0, "Held Light", "Flux", "number", "A torch gives about 100", 0, 1e7, "lm")
    held_position: Point | None = _point("Held Light", "Position", "Where the light is held")

    azimuth: float | None = _option(
        None,
        "Camera",
        "Bearing",
        "number",
        "Where the camera stands: 325, or 215 if the subject faces south",
        0,
        360,
        "°",
    )
    elevation: float | None = _option(None, "Camera", "Elevation", "number", "How far it looks down", -89, 89, "°")
    zoom: float = _option(1.0, "Camera", "Zoom", "number", "1 fits the subject; more moves closer", 0.1, 20)
    fov: float | None = _option(None, "Camera", "Angle", "number", "The field of view, from top to bottom", 1, 150, "°")
    camera_position: Point | None = _point("Camera", "Position", "Stand here, whatever the bearing, elevation and zoom")
    camera_target: Point | None = _point("Camera", "Target", "Look at this point, and focus on it")
    f_stop: float = _option(0.0, "Camera", "F-Stop", "number", "Depth of field. 0 keeps everything sharp", 0, 64)
    cats_eye: float = _option(0.0, "Camera", "Cat's Eye", "number", "Squeezes blurred lights towards the corners")
    motion_blur: float = _option(0.0, "Camera", "Motion Blur", "number", "The share of a frame that is exposed")

    lux: float | None = _option(
        None, "Exposure", "Reading", "number", "Expose for this light instead of metering", 1e-6, 1e9, "lux"
    )
    compensation: float = _option(
        0.0, "Exposure", "Offset", "number", "Exposure compensation: brighten or darken", -16, 16, "stops"
    )
    adaptation: float = _option(
        0.5, "Exposure", "Adaptation", "number", "How slowly exposure follows the light in an animation", 0, 60, "s"
    )

    tone_map: str = _choice(
        "neutral",
        "Post",
        "Tone Map",
        "How nits become display colours",
        neutral="Base colours come out as painted, and only highlights roll off",
        agx="AgX: bright colours fade to white, as on film",
        aces="ACES 2.0",
        filmic="Filmic",
        standard="No curve: highlights clip",
    )
    white_point: float | None = _option(
        None, "Post", "White Point", "number", "The colour of light that shows as white", 1800, 20000, "K"
    )
    contrast: float = _option(1.0, "Post", "Contrast", "number", "About middle grey", 0.25, 2)
    saturation: float = _option(1.0, "Post", "Saturation", "number", "0 is grey", 0, 2)
    hue: float = _option(0.0, "Post", "Hue", "number", "Turns every colour, from red towards yellow", -180, 180, "°")
    black_point: float = _option(0.0, "Post", "Black Point", "number", "The share of white that shows black", -0.1, 0.5)
    gamma: float = _option(1.0, "Post", "Gamma", "number", "Over 1 lifts the mid-tones, and white stays", 0.25, 4)
    bloom: float = _option(0.25, "Post", "Bloom", "number", "Glow around whatever is brighter than white")
    dither: float = _option(1.0, "Post", "Dither", "number", "Noise that hides banding in 8-bit pictures", 0, 2)
    hdr: bool = _option(False, "Post", "HDR", "flag", "Write PNGs as 16-bit Rec.2100 PQ, for a 1,000-nit display")

    motion: str = _choice(
        "none",
        "Animation",
        "Motion",
        "What moves, besides flames, waves, clouds and wind",
        none="The subject and the light stay put",
        turntable="The subject turns once",
        sweep="The held light crosses the subject and comes back",
    )
    seconds: float = _option(4.0, "Animation", "Length", "number", "Of the animation", 0.1, MAX_SECONDS, "s")
    fps: int = _option(
        FRAMES_PER_SECOND, "Animation", "Frame Rate", "integer", "Rigged subjects move at true speed only at 30", 1, 120
    )
    frame: int = _option(1, "Animation", "Frame", "integer", "The frame that a still shows", 0, 100_000)

    quality: str = _choice(
        "good",
        "Quality",
        "Quality",
        "Time against noise",
        **{name: f"Up to {n} samples" for name, n in SAMPLES.items()},
    )
    samples: int | None = _option(None, "Quality", "Samples", "integer", "Overrides the quality's", 1, MAX_SAMPLES)
    size: tuple[int, int] = _option(
        (960, 720), "Quality", "Size", "size", "Of the picture", MIN_PICTURE_SIDE, MAX_PICTURE_SIDE, "px"
    )
    denoise: bool = _option(True, "Quality", "Denoise", "flag", "OpenImageDenoise, guided so that texels stay crisp")
    seed: int = _option(0, "Quality", "Seed", "integer", "Of the render's noise", 0, 1_000_000)
    device: str = _choice(
        "auto",
        "Quality",
        "Device",
        "What renders",
        auto="A GPU where Cycles has one, else the CPU",
        cpu="The CPU",
        gpu="A GPU, or an error",
    )

    def __post_init__(self) -> None:
        for name, option in OPTIONS.items():
            object.__setattr__(self, name, option.parse(getattr(self, name)))
        if self.camera_position is not None and self.camera_position == self.camera_target:
            raise VsrtxError("The camera stands on its own target. Move one of them.", code="bad-option")

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Options":
        for name in data.keys() - OPTIONS.keys():
            raise VsrtxError(f"{name!r} is no stage option.{did_you_mean(name, OPTIONS)}", code="bad-option")
        return cls(**data)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def frames(self) -> int:
        return max(1, round(self.seconds * self.fps))

    @property
    def quality_text(self) -> str:
        return f"{self.samples} sample{'s' * (self.samples > 1)}" if self.samples else f"{self.quality} quality"

    @property
    def presets(self) -> dict[str, Any]:
        """What the stage and the quality choose for the options that are left to them."""
        return _USUAL | _OWN.get(self.stage, {}) | {"samples": SAMPLES[self.quality]}

    def chosen(self, name: str) -> Any:
        """The option's value, or its preset where it has none."""
        value = getattr(self, name)
        value = self.presets[name] if value is None else value
        return "torch" if (name, value, self.motion) == ("held_light", "none", "sweep") else value

    def changed(self, **values: Any) -> "Options":
        return replace(self, **values)


OPTIONS = {each.name: Option(each.name, each.default, *each.metadata["option"]) for each in fields(Options)}
