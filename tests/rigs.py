"""A small animated shape, and the game's pose rule written out one matrix at a time."""

import numpy as np

SIDES = ("north", "east", "south", "west", "up", "down")


def box(name, start, end, children=(), **fields):
    faces = {side: {"texture": "#skin", "uv": [0, 0, 4, 4]} for side in SIDES}
    return {"name": name, "from": start, "to": end, "faces": faces, "children": list(children), **fields}


def xyz(name, values):
    return {name + axis: float(value) for axis, value in zip("XYZ", values, strict=True)}


def arm(seed, version, stretch=False, scale=False):
    """Three nested boxes, the outer and inner of them keyed at frames 0 and 6 of 10."""
    random = np.random.default_rng(seed)

    def placed():
        fields = xyz("rotation", random.uniform(-90, 90, 3)) | {"rotationOrigin": random.uniform(0, 8, 3).tolist()}
        return fields | (xyz("scale", random.uniform(0.5, 2, 3)) if scale else {})

    def pose():
        fields = xyz("rotation", random.uniform(-170, 170, 3)) | xyz("offset", random.uniform(-4, 4, 3))
        return fields | (xyz("stretch", random.uniform(0.3, 2, 3)) if stretch else {})

    hand = box("hand", [1, 5, 1], [3, 7, 2], **placed())
    elements = [
        box("upper", [4, 0, 4], [8, 6, 7], [box("lower", [1, 6, 0], [3, 11, 2], [hand], **placed())], **placed()),
        box("stand", [20, 0, 0], [22, 2, 2]),
    ]
    keyframes = [{"frame": frame, "elements": {"upper": pose(), "hand": pose()}} for frame in (0, 6)]
    wave = {"code": "wave", "quantityframes": 10, "version": version, "keyframes": keyframes}
    return {"textures": {"skin": "skin"}, "elements": elements, "animations": [wave]}


def _move(offset):
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


def _turn(degrees):
    matrix = np.eye(4)
    for (a, b), angle in zip(((1, 2), (2, 0), (0, 1)), np.radians(degrees), strict=True):
        step = np.eye(4)
        step[[a, a, b, b], [a, b, a, b]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
        matrix = matrix @ step
    return matrix


def _read(fields, name, default):
    return np.array([fields.get(name + axis, default) for axis in "XYZ"], float)


def posed_corners(shape, frame):
    """The eight corners of each of `arm`'s boxes, by name, in metres."""
    animation = shape["animations"][0]
    part = frame / 6 if frame <= 6 else (10 - frame) / 4
    corners = {}

    def visit(element, parent):
        keys = [keyframe["elements"].get(element["name"], {}) for keyframe in animation["keyframes"]]
        d, r, s = (
            _read(keys[0], name, rest) * (1 - part) + _read(keys[1], name, rest) * part
            for name, rest in (("offset", 0), ("rotation", 0), ("stretch", 1))
        )
        o, f = np.array(element.get("rotationOrigin", [0, 0, 0])) / 16, np.array(element["from"]) / 16
        angles, scale, shift = _read(element, "rotation", 0), _read(element, "scale", 1), _move(f - o + d / 16)
        if animation["version"] == 0:
            world = parent @ _move(o) @ _turn(angles + r) @ np.diag([*(scale * s), 1]) @ shift
        else:
            world = parent @ _move(o) @ np.diag([*scale, 1]) @ _turn(angles) @ shift @ np.diag([*s, 1]) @ _turn(r)
        own = np.array(list(np.ndindex(2, 2, 2))) * (np.array(element["to"]) / 16 - f)
        corners[element["name"]] = own @ world[:3, :3].T + world[:3, 3]
        for child in element["children"]:
            visit(child, world)

    for root in shape["elements"]:
        visit(root, np.eye(4))
    return corners
