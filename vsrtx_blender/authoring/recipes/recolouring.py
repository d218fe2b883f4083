"""Making and taking back the opt-in changes to base colour."""

from ..texels.base_colour import MAX_FLATTEN
from .canvas import Canvas
from .steps import ADJUSTMENTS

_NO_EFFECT = {"where", "name", "enabled"}


def adjusted(canvas: Canvas, adjustment: str, amount: float) -> Canvas:
    if adjustment == "flatten":  # the contract's limit is on the total
        used = sum(float(parsed.fields.get("flatten", 0)) for parsed in canvas.recipe.program if parsed.enabled)
        amount = max(min(amount, MAX_FLATTEN - used), 0)
    return canvas.apply({adjustment: True if adjustment == "metal_gain" else round(amount, 4)})


def with_original_colours(canvas: Canvas) -> Canvas:
    """Painted alpha stays."""
    recolouring = {"colour", *ADJUSTMENTS}
    steps = [
        {key: value for key, value in step.items() if key != "colour"}
        for step in canvas.steps
        if step.get("paint") != "colour" and not (step.keys() & recolouring and step.keys() <= recolouring | _NO_EFFECT)
    ]
    restored, original = canvas.with_steps(steps), canvas.source.base[..., :3]
    return restored.painted("colour", original, (restored.map("base")[..., :3] != original).any(axis=-1))
