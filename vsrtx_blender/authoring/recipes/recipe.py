"""A recipe: the whole truth about the material of a texture, or of a family of them."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from ...contract.scalars import Scalars
from ...limits import IMAGE_SIDE
from .. import json_values
from ..texels.bake import BakeSettings
from ..texels.seed import Seed
from . import documents
from .finishes import Finish, built_in, read_finishes, values_by_name
from .pixel_files import PixelFiles
from .steps import ParsedStep, StepContext, StepJson, read_step

MAX_STEPS = 10_000

_REMEMBERED_STEP = 20_000  # characters
_PLACES = re.compile(r'"(?:rect|texels|rows|region|file)":', re.IGNORECASE)
FIELDS = (
    "texture",
    "like",
    "adapt",
    "inherit",
    "draft",
    "drafted",
    "pictures",
    "size",
    "results",
    "seed",
    "finishes",
    "steps",
    "bake",
    "scalars",
)


@dataclass(frozen=True)
class DraftNote:
    reason: str = ""
    certainty: float = 0.5  # 0 to 1
    digest: str = ""  # of the draft as it was written, to tell whether anyone has changed it

    def as_json(self) -> dict[str, Any]:
        return {"reason": self.reason, "certainty": self.certainty} | ({"digest": self.digest} if self.digest else {})

    @classmethod
    def from_json(cls, value: Any) -> "DraftNote":
        given = json_values.fields("drafted", value, ("reason", "certainty", "digest"), [])
        certainty = json_values.number("certainty", given.get("certainty", cls.certainty), 0, 1)
        return cls(str(given.get("reason", "")), certainty, str(given.get("digest", "")))


@dataclass(frozen=True, eq=False)
class Recipe:
    textures: tuple[str, ...]  # names or patterns, each with its domain
    steps: tuple[StepJson, ...] = ()
    bake: BakeSettings | None = None  # None for the inherited settings, else the usual ones
    bake_after: int | None = None  # the steps past this many are not baked yet
    scalars: Scalars = field(default_factory=dict)
    seed: Seed | None = None  # None for what the loaded rules give
    like: str = ""  # the texture whose finished maps it starts from
    inherit: bool = False  # it starts from the family's recipe, which it would otherwise replace
    finishes: dict[str, dict[str, Any]] = field(default_factory=dict)
    pictures: dict[str, str] = field(default_factory=dict)  # texture -> fingerprint of the picture it was made for
    size: tuple[int, ...] = ()  # that picture's width and height
    results: dict[str, str] = field(default_factory=dict)  # texture -> fingerprint of the base it ships, if changed
    draft: bool = False
    file: str = ""
    format: int = documents.FORMAT  # of that file
    unknown: tuple[str, ...] = ()  # keys that mean nothing to us
    files: PixelFiles = field(default_factory=dict, repr=False)
    shared_finishes: Mapping[str, Finish] = field(default_factory=built_in, repr=False)
    drafted: DraftNote | None = None  # counts only while it is a draft
    adapt: bool = False  # it runs the steps of the texture that it is `like`, in place of taking its maps

    @cached_property
    def step_texts(self) -> list[str]:
        return [json.dumps(step) for step in self.steps]

    def names_places(self, step: int) -> bool:
        """Whether that step counts on the picture's size."""
        return bool(_PLACES.search(self.step_texts[step]))

    @cached_property
    def finishes_text(self) -> str:
        """The finishes that are not built in."""
        usual = built_in()
        shared = {} if self.shared_finishes is usual else self.shared_finishes
        return json.dumps({k: one.values for k, one in shared.items() if one is not usual.get(k)} | self.finishes)

    @property
    def finish_values(self) -> dict[str, dict[str, Any]]:
        return _finish_values(self.finishes_text)

    @cached_property
    def program(self) -> list[ParsedStep]:
        program = []
        for number, (step, text) in enumerate(zip(self.steps, self.step_texts, strict=True), 1):
            with json_values.within(f"step {number}", self.file):
                if len(text) <= _REMEMBERED_STEP and '.png"' not in text.lower():
                    program.append(_common_step(text, self.finishes_text))
                else:
                    program.append(read_step(step, StepContext(self.finish_values, self.files)))
        return program

    def as_json(self) -> dict[str, Any]:
        bake: Any = (self.bake.as_json() if self.bake else {}) | {"after": self.bake_after}
        bake = False if bake == {"after": 0} else {name: value for name, value in bake.items() if value is not None}
        given = {
            "recipe": documents.FORMAT,
            "texture": self.textures[0] if len(self.textures) == 1 else list(self.textures),
            "like": self.like,
            "adapt": self.adapt,
            "inherit": self.inherit,
            "draft": self.draft,
            "drafted": self.draft and self.drafted and self.drafted.as_json(),
            "pictures": self.pictures,
            "size": list(self.size),
            "results": self.results,
            "seed": self.seed and self.seed.as_json(),
            "finishes": self.finishes,
            "steps": list(self.steps),
            "bake": bake,
            "scalars": self.scalars,
        }
        return {k: value for k, value in given.items() if value or k == "steps" or (k == "bake" and value is False)}


@lru_cache(maxsize=16)
def _finish_values(own: str) -> dict[str, dict[str, Any]]:
    return values_by_name(built_in()) | dict(json.loads(own))


@lru_cache(maxsize=2048)
def _common_step(text: str, finishes: str) -> ParsedStep:
    """Across a pack most steps are the same few, and an edit leaves all but one as they were."""
    return read_step(json.loads(text), StepContext(_finish_values(finishes)))


def parse_recipe(
    data: bytes, file: str, finishes: Mapping[str, Finish] | None = None, files: PixelFiles | None = None
) -> Recipe:
    """The steps are left unread until they are needed."""
    with json_values.within(file=file):
        unknown: list[str] = []
        given = documents.parse(data, file, FIELDS, unknown)
        steps = json_values.items("steps", given.get("steps", []))
        check_step_count(len(steps))
        if given.get("like") and json_values.flag("inherit", given.get("inherit", False)):
            json_values.refuse("has both like and inherit, but can start from only one. Remove the other.")
        size = json_values.numbers("size", given["size"], 2, 1, IMAGE_SIDE) if "size" in given else ()
        return Recipe(
            texture_names(given),
            tuple(steps),
            *_bake(given.get("bake", True)),
            json_values.scalars(given["scalars"]) if "scalars" in given else {},
            Seed.from_json(given["seed"]) if "seed" in given else None,
            texture_name(given["like"], "like") if given.get("like") else "",
            json_values.flag("inherit", given.get("inherit", False)),
            values_by_name(read_finishes(given.get("finishes", {}))),
            _fingerprints("pictures", given),
            tuple(map(int, size)),
            _fingerprints("results", given),
            json_values.flag("draft", given.get("draft", False)),
            file,
            json_values.whole("recipe", given["recipe"], 1, documents.FORMAT),
            tuple(unknown),
            files or {},
            finishes or built_in(),
            DraftNote.from_json(given["drafted"]) if "drafted" in given else None,
            adapt=json_values.flag("adapt", given.get("adapt", False)),
        )


def recipe_text(recipe: Recipe) -> bytes:
    return documents.text(recipe.as_json())


def check_step_count(count: int) -> None:
    if count > MAX_STEPS:
        json_values.refuse(f"steps is past the limit of {MAX_STEPS}. Join some into a paint step.")


def _bake(value: Any) -> tuple[BakeSettings | None, int | None]:
    if not isinstance(value, dict):
        return None, None if json_values.flag("bake", value) else 0
    settings = {key: item for key, item in value.items() if key.lower() != "after"}
    after = [json_values.whole("after", value[key], 0, MAX_STEPS) for key in value.keys() - settings.keys()]
    return BakeSettings.from_json(settings) if settings else None, after[0] if after else None


def texture_names(given: Mapping[str, Any]) -> tuple[str, ...]:
    return tuple(map(texture_name, json_values.one_or_more(given.get("texture")) or [None]))


def texture_name(value: Any, field_name: str = "texture") -> str:
    domain, _, path = str(value).strip().lower().replace("\\", "/").partition(":")
    if not (isinstance(value, str) and domain and path):
        json_values.wrong(field_name, value, 'a texture with its domain, such as "game:block/stone/rock/granite1"')
    return f"{domain}:{path.removeprefix('textures/').removesuffix('.png')}"


def _fingerprints(name: str, given: dict[str, Any]) -> dict[str, str]:
    listed = json_values.mapping(name, given.get(name, {}))
    return {texture_name(key): str(value).lower() for key, value in listed.items()}
