"""Works the window as a person does: reads the labels on the screen (with Tesseract), and aims at what is shown."""

import csv
import difflib
import io
import json
import os
import subprocess
import time
from collections.abc import Callable
from typing import Any

from PIL import Image, ImageOps

from .driver import Window

Point = tuple[float, float]

MODEL, FLAT = "VIEW_3D", "IMAGE_EDITOR"

_ENLARGED = 3
_HELPERS = """
import json
from bpy_extras.view3d_utils import region_2d_to_origin_3d, region_2d_to_vector_3d
from vsrtx_blender.scene import editing, faces, channel_images
from vsrtx_blender.ui.workbench import focus, options

def region(editor, kind="WINDOW"):
    area = next(area for area in bpy.context.window.screen.areas if area.type == editor)
    return next(region for region in area.regions if region.type == kind)

def on_screen(region, x, y):
    return region.x + x, bpy.context.window.height - 1 - region.y - y

def box(region):
    return *on_screen(region, 0, region.height - 1), *on_screen(region, region.width, -1)

def points_on_model():
    view, shader = region("VIEW_3D"), faces.Shader()
    for x in range(4, view.width - region("VIEW_3D", "UI").width, 8):
        for y in range(view.height // 5, view.height * 4 // 5, 8):
            ray = (place(view, view.data, (x, y)) for place in (region_2d_to_origin_3d, region_2d_to_vector_3d))
            if faces.first_hit(*ray, shader):
                yield on_screen(view, x, y)

def canvas():
    return focus.in_hand(bpy.context).canvas
"""


class Artist:
    def __init__(self, window: Window) -> None:
        self.window = window
        window.python(_HELPERS)

    def ask(self, expression: str) -> Any:
        """Reads Blender's state, and never changes it."""
        return json.loads(self.window.python(f"print(json.dumps({expression}, default=lambda value: value.tolist()))"))

    def wait_for(self, expression: str, seconds: float = 120) -> None:
        self._until(lambda: self.ask(expression), seconds, f"{expression} never came true")

    def _until(self, attempt: Callable[[], Any], seconds: float, failure: str) -> Any:
        deadline = time.monotonic() + seconds
        while not (outcome := attempt()):
            if time.monotonic() > deadline:
                self.window.screenshot().save(self.window.folder / "failure.png")
                raise AssertionError(f"{failure}; see failure.png\n{self.window.log}")
            time.sleep(0.3)
        return outcome

    def find(self, label: str, editor: str = "", region: str = "UI") -> Point:
        """In a region of an editor, else anywhere. Of equal matches, the highest."""
        box = self.ask(f"box(region({editor!r}, {region!r}))") if editor else None

        def look() -> Point | None:
            found = _find(self.window.screenshot().crop(box), label)
            return found and (found[0] + (box[0] if box else 0), found[1] + (box[1] if box else 0))

        point: Point = self._until(look, 15, f"No {label!r} on the screen")
        return point

    def click(self, label: str, editor: str = "", region: str = "UI") -> None:
        self.window.click(*self.find(label, editor, region))

    def texel(self, column: float, row: float) -> Point:
        high, wide = self.ask("canvas().hand_set.shape")
        uv = (column + 0.5) / wide, 1 - (row + 0.5) / high
        x, y = self.ask(f"on_screen(flat := region('IMAGE_EDITOR'), *flat.view2d.view_to_region(*{uv}, clip=False))")
        return x, y

    def on_model(self) -> Point:
        """A point where a texel shows, towards the middle of the model."""
        points = self.ask("list(points_on_model())")
        x, y = points[len(points) * 2 // 5]
        return x, y


def _find(picture: Image.Image, label: str) -> Point | None:
    # Red alone tells white text from both grey and blue buttons.
    ink = picture.getchannel("R").resize(
        (picture.width * _ENLARGED, picture.height * _ENLARGED), Image.Resampling.BICUBIC
    )
    stream = io.BytesIO()
    ImageOps.invert(ink.point(lambda value: max(value - 110, 0) * 255 // 110)).save(stream, "PPM")
    command = ["tesseract", "-", "-", "--psm", "11", "tsv"]
    table = subprocess.run(
        command, input=stream.getvalue(), capture_output=True, check=True, env={**os.environ, "OMP_THREAD_LIMIT": "1"}
    ).stdout.decode()
    words = [
        row for row in csv.DictReader(io.StringIO(table), delimiter="\t", quoting=csv.QUOTE_NONE) if row["text"].strip()
    ]
    length = len(label.split())

    def likeness(start: int) -> float:
        return difflib.SequenceMatcher(
            None, label, " ".join(row["text"] for row in words[start : start + length])
        ).ratio()

    best = max(range(len(words)), key=likeness, default=None)
    if best is None or likeness(best) < 0.85:
        return None
    left, top, width, height = (int(words[best][key]) for key in ("left", "top", "width", "height"))
    return (left + width / 2) / _ENLARGED, (top + height / 2) / _ENLARGED
