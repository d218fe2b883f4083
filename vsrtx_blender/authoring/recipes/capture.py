"""The recipe of a canvas: its steps, then paint for whatever they do not explain."""

import string
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...contract.maps import MapKind
from ...game.formats.png import Pixels, fingerprint
from ..texels import rows
from ..texels.bake import bake_normals
from ..texels.channels import CHANNELS, Channel
from ..texels.layers import Layers
from ..texels.picture import Grey, Mask
from ..texels.selection import placed
from .canvas import Canvas
from .recipe import MAX_STEPS, Recipe, run_steps
from .steps import StepJson, plain_name

_SYMBOLS = string.ascii_lowercase


def capture(canvas: Canvas) -> Recipe:
    """A recipe that compiles to exactly the canvas's edit."""
    edit = canvas.edit
    steps = canvas.steps if len(canvas.steps) < MAX_STEPS // 2 else ()
    recipe, layers = _with_scalars(canvas, steps)
    if layers.maps.keys() - {"base"} - edit.maps.keys():  # the steps made a map that was reverted since
        recipe, layers = _with_scalars(canvas, ())

    added = _colour_steps(canvas, layers)
    for kind in ("m", "n"):
        if kind in edit.maps:
            added += _grey_steps(canvas, layers, kind)
    if "n" in edit.maps:
        n = edit.maps["n"]
        baked = _differing(n, bake_normals(n, canvas.bake, canvas.map("base")))
        unbaked = _differing(n, layers.read("n"))
        if np.count_nonzero(unbaked & ~canvas.hand_set) < np.count_nonzero(baked & ~canvas.hand_set):
            recipe = replace(recipe, bake=None)
        hand_set = canvas.hand_set | (baked if recipe.bake else unbaked)
        added += _rgb_steps(canvas, "normal", n, hand_set & (unbaked | ~layers.hand_set))
        if (released := layers.hand_set & ~hand_set).any():
            added.append(placed(canvas.source.base, {"normal": "baked"}, released))
    own_colours = None in edit.scalars.values()
    if own_colours != layers.own_colours and (own_colours or any("emissive" in name for name in canvas.source.scalars)):
        added.append({"own_colours": own_colours})

    used = {plain_name(word) for word in _strings(recipe.steps)} if recipe.finishes else set()
    return replace(
        recipe,
        steps=(*recipe.steps, *added),
        finishes={name: values for name, values in recipe.finishes.items() if name in used},
        pictures={edit.texture: edit.picture},
        results={edit.texture: fingerprint(edit.maps["base"])} if "base" in edit.maps else {},
    )


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
    else:
        yield str(value)


def _with_scalars(canvas: Canvas, steps: tuple[StepJson, ...]) -> tuple[Recipe, Layers]:
    """States only the scalars that the steps get wrong. Stating one can change what they do, hence the loop."""
    wanted = canvas.edit.scalars
    recipe = Recipe((canvas.edit.texture,), steps, canvas.bake, finishes=canvas.own_finishes)
    while True:
        layers = run_steps(recipe, canvas.source)[0]
        wrong = {
            name: wanted.get(name)
            for name in {*wanted, *layers.scalars}
            if wanted.get(name) != layers.scalars.get(name)
        }
        if wrong.keys() <= recipe.scalars.keys():
            return recipe, layers
        recipe = replace(recipe, scalars=dict(sorted((recipe.scalars | wrong).items())))


def _colour_steps(canvas: Canvas, layers: Layers) -> list[StepJson]:
    base = canvas.map("base")
    recoloured = _differing(base, layers.read("base"))
    return _rgb_steps(canvas, "colour", base, recoloured) + _grey_steps(canvas, layers, "base")


def _differing(one: Pixels, other: Pixels) -> Mask:
    differs: Mask = (one != other)[..., :3].any(axis=-1)
    return differs


def _rgb_steps(canvas: Canvas, target: str, pixels: Pixels, mask: Mask) -> list[StepJson]:
    if not mask.any():
        return []
    if (pixels[mask, :3] == (first := pixels[mask][0, :3])).all():
        return [placed(canvas.source.base, {target: f"#{first.tobytes().hex()}"}, mask)]
    return [{"paint": target, **rows.write_hex(pixels[..., :3], mask)}]


def _grey_steps(canvas: Canvas, layers: Layers, kind: MapKind) -> list[StepJson]:
    steps = []
    channels = [channel for channel in CHANNELS.values() if channel.kind == kind]
    for channel in channels:
        wanted = canvas.channel(channel.name)
        differs = wanted != channel.read(layers.read(kind))
        commonest = int(np.bincount(wanted.ravel()).argmax())
        # An _m starts from the rules that are loaded, so a recipe that has not set it yet says all of it.
        unsaid = kind != "base" and kind not in layers.maps and (channel.index == 0 or kind == "n" or commonest)
        if unsaid or np.count_nonzero(wanted != commonest) < np.count_nonzero(differs) / 2:
            steps.append({channel.name: channel.value(commonest)})
            differs = wanted != commonest
        if differs.any():
            steps.append(_painted(canvas, channel, wanted, differs))
    return steps


def _painted(canvas: Canvas, channel: Channel, wanted: Grey, mask: Mask) -> StepJson:
    greys = np.unique(wanted[mask]).tolist()
    if len(greys) == 1:
        return placed(canvas.source.base, {channel.name: channel.value(greys[0])}, mask)
    if len(greys) > len(_SYMBOLS):
        return {"paint": channel.name, **rows.write_hex(wanted, mask)}
    symbols = np.zeros(256, np.uint8)
    symbols[greys] = list(_SYMBOLS[: len(greys)].encode())
    legend = {symbol: channel.value(grey) for symbol, grey in zip(_SYMBOLS, greys, strict=False)}
    return {"paint": channel.name, "legend": legend, **rows.write_symbols(symbols[wanted], mask)}
