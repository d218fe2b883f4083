"""Minecraft keeps an animation's frames in one picture, and we take the first."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from ... import limits
from ...game.formats import relaxed_json
from ...game.formats.fields import Fields
from ...game.formats.png import Pixels
from ...problems import VsrtxError
from .sets import SourceFiles

Frame = tuple[int, int]  # height and width; 0 where the picture's size decides
SQUARE: Frame = (0, 0)


def java_frame(files: SourceFiles, pictures: Iterable[str]) -> Frame | None:
    """From the first .mcmeta beside these that describes an animation."""
    for name in (f"{picture}.mcmeta" for picture in pictures if f"{picture}.mcmeta" in files.names):
        if animation := Fields([relaxed_json.loads(files.read(name), files.shown(name))]).child("animation"):
            return max(animation.integer("height"), 0), max(animation.integer("width"), 0)
    return None


def flipbooks(files: SourceFiles) -> set[str]:
    """The pictures, without their suffix, that a Bedrock pack says are animated."""
    stems = set()
    for name in (name for name in files.names if name.endswith("textures/flipbook_textures.json")):
        with suppress(VsrtxError):  # Bedrock, too, goes on without it
            listed = Fields([{"all": relaxed_json.loads(files.read(name), name)}]).children("all")
            top = name.removesuffix("textures/flipbook_textures.json")
            stems |= {top + entry.text("flipbook_texture").lower() for entry in listed}
    return stems


def first_frames(
    files: SourceFiles, names: Mapping[str, str], frame: Frame | None, lost: set[str]
) -> dict[str, Pixels]:
    """The pictures of one texture, all of one size. Without a `frame`, only their unlike lengths can show a strip."""
    whole = {key: files.picture(name) for key, name in names.items()}
    sizes = [pixels.shape[:2] for pixels in whole.values()]
    if frame is None and len(set(sizes)) > 1 and all(height % width == 0 for height, width in sizes):
        frame = SQUARE
    cut: dict[str, Pixels] = {}
    for key, pixels in whole.items():
        cut[key] = pixels if frame is None else _first(pixels, frame)
        (height, width), (own_height, own_width) = next(iter(cut.values())).shape[:2], cut[key].shape[:2]
        if own_height > limits.IMAGE_SIDE:
            message = f"is {own_width} x {own_height}, past the limit of {limits.IMAGE_SIDE} a side. Scale it down."
            raise VsrtxError(message, file=files.shown(names[key]), code="too-large")
        if (own_height, own_width) != (height, width):
            message = f"is {own_width} x {own_height} but its texture is {width} x {height}. Make them the same size."
            raise VsrtxError(message, file=files.shown(names[key]), code="map-size")
        if cut[key].shape != pixels.shape:
            lost.add("animation, but for its first frame")
    return cut


def _first(pixels: Pixels, frame: Frame) -> Pixels:
    height, width = (min(pixels.shape[:2]),) * 2 if frame == SQUARE else frame
    return pixels[: height or None, : width or None].copy()
