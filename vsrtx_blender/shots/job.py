"""What to shoot and how to lay it out. Plain data without bpy, so that another process can be handed it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..contract.settings import LOOKS, Look, Settings
from ..problems import VsrtxError
from ..stage.options import Options

MAX_SUBJECTS = 5000
MAX_SHEET_PIXELS = 150_000_000  # of all the shots in one picture or page
MAX_VIDEO_PIXELS = 34_000_000  # in one frame: 8K

LAYOUTS = {
    "sheet": "Labelled pictures side by side",
    "wipe": "One picture, split between the sides",
    "difference": "A sheet with a heat map of what differs from the first side, and how much",
}
LOOK_NOTES = {"vanilla": "Base colour alone", "fallback": "The contract, no maps", "authored": "Maps and rules"}
_USUAL_LOOKS: dict[str, tuple[Look, ...]] = {"wipe": ("vanilla", "authored"), "difference": ("fallback", "authored")}


@dataclass(frozen=True)
class Subject:
    """A target to open; or, with `objects`, those of the open file under this name."""

    name: str
    objects: tuple[str, ...] = ()


@dataclass(frozen=True)
class Side:
    """One way of showing every subject."""

    label: str
    note: str = ""
    look: Look | None = None  # None: the job's own, as for the stage
    stage: str | None = None
    packs: tuple[str, ...] = ()  # loaded last
    from_disk: bool = False  # opens objects afresh, without the file's edits
    screenshot: str = ""  # shown as it is, in place of a render


@dataclass(frozen=True, kw_only=True)
class Job:
    subjects: tuple[Subject, ...]
    sides: tuple[Side, ...]
    output: str
    origins: tuple[str, ...] = ()
    project: str = ""  # the folder of the recipes that targets are opened with
    options: Options = Options()
    settings: Settings = Settings(minification=True)
    layout: str = "sheet"
    labelled: bool = True  # false: one subject and one side, bare
    title: str = ""
    one_exposure: bool = False  # across stages, which are otherwise metered one by one
    keep_in: str = ""  # a folder that holds on to the shots, for later jobs

    @property
    def suffix(self) -> str:
        return Path(self.output).suffix.lower()

    @property
    def frames(self) -> Sequence[int]:
        return range(1, self.options.frames + 1) if self.suffix == ".mp4" else [self.options.frame]

    @property
    def rendered_sides(self) -> list[Side]:
        """First comes the one that the camera and the exposure are set on: the last that shows the authored look."""
        sides = [side for side in reversed(self.sides) if not side.screenshot]
        return sorted(sides, key=lambda side: self.look_of(side) != "authored")

    def look_of(self, side: Side) -> Look:
        return side.look or self.settings.look

    def check(self) -> None:
        """Refuses before any time is spent."""
        suffixes = (".png", ".html", ".mp4") if self.labelled else (".png", ".exr", ".mp4", ".blend")
        width, height = self.options.size
        count = len(self.subjects) * len(self.sides)
        if self.suffix not in suffixes:
            what = "a sheet" if self.labelled else "a render"
            self._refuse(f"is no kind of file for {what}. End its name with {', '.join(suffixes)}.", "unknown-output")
        if Path(self.output).is_dir():
            self._refuse("is a folder. Name a file.", "unwritable")
        if not self.subjects:
            self._refuse("would show nothing. Name or select something to shoot.", "no-subject")
        if self.layout != "sheet" and len(self.sides) < 2:
            self._refuse(f"needs two sides for a {self.layout}. Add a look, a pack or a stage.", "one-side")
        if len(self.subjects) > MAX_SUBJECTS:
            self._refuse(f"would show {len(self.subjects):,} subjects, past {MAX_SUBJECTS:,}. Name fewer.", "too-large")
        most = MAX_VIDEO_PIXELS if self.suffix == ".mp4" else MAX_SHEET_PIXELS
        if (self.labelled or self.suffix == ".mp4") and count * width * height > most:
            pixels = f"{count:,} x {width} x {height} pixels, past {most:,}"
            self._refuse(f"would hold {pixels}. Choose a smaller size or fewer subjects.", "too-large")
        for side in self.sides:
            if side.screenshot and Path(side.screenshot).resolve() == Path(self.output).resolve():
                self._refuse("is the screenshot itself. Write to another file.", "unwritable")

    def _refuse(self, message: str, code: str) -> None:
        raise VsrtxError(message, file=self.output, code=code)


def usual_looks(layout: str) -> tuple[Look, ...]:
    return _USUAL_LOOKS.get(layout, LOOKS)


def look_sides(looks: Iterable[Look], packs: tuple[str, ...] = ()) -> tuple[Side, ...]:
    """Only the authored look gets the packs: the others show the picture as it was without them."""
    return tuple(
        Side(look.title(), f"With {_names(packs)}", look, packs=packs)
        if packs and look == "authored"
        else Side(look.title(), LOOK_NOTES[look], look)
        for look in dict.fromkeys(looks)
    )


def pack_sides(packs: Iterable[str]) -> tuple[Side, ...]:
    sides = (Side(_names([pack]), Path(pack).parent.name, packs=(pack,), from_disk=True) for pack in packs)
    return (Side("No pack", from_disk=True), *dict.fromkeys(sides))


def stage_sides(stages: Iterable[str], packs: tuple[str, ...] = ()) -> tuple[Side, ...]:
    return tuple(Side(stage.title(), stage=stage, packs=packs) for stage in dict.fromkeys(stages))


def screenshot_side(path: str) -> Side:
    return Side("In game", Path(path).name, screenshot=path)


def _names(packs: Iterable[str]) -> str:
    return ", ".join(Path(pack).name for pack in packs)
