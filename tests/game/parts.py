"""Pieces of shapes and types for tests."""

from vsrtx_blender.game.shapes.model import SIDES


def box(name="box", start=(0, 0, 0), end=(16, 16, 16), code="a", sides=SIDES, **fields):
    faces = {side: {"texture": f"#{code}"} for side in sides}
    return {"name": name, "from": list(start), "to": list(end), "faces": faces, **fields}


def shape(*elements, **fields):
    return {"textures": {"a": "a"}, "elements": list(elements or [box()]), **fields}


def textures_by_side(model):
    pairs = zip(model.quads.side, model.quads.surface, strict=True)
    return {SIDES[side]: model.surfaces[surface].texture.name for side, surface in pairs}


def drawn_elements(model):
    return [model.element_names[index] for index in dict.fromkeys(model.quads.element)]


def bounds(model):
    corners = model.quads.positions.reshape(-1, 3).astype(float)
    return corners.min(axis=0).round(5).tolist(), corners.max(axis=0).round(5).tolist()


def problem_codes(model):
    return [problem.code for problem in model.problems]
