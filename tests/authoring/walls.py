"""Pictures whose joints, rivets and paint are known, because they are drawn from masks."""

import numpy as np

RED, GREY, PALE, DARK = (165, 75, 55), (120, 120, 124), (205, 200, 190), (45, 42, 40)


def courses(side=32, height=8, length=16, shift=0):
    """The joints of a running bond."""
    y, x = np.indices((side, side))
    return ((y + shift) % height == 0) | ((x + (y + shift) // height * length // 2) % length == 3)


def rivets(side=32):
    mask = np.zeros((side, side), bool)
    mask[4::8, 6::16] = True
    return mask


def picture(ground, *layers, side=32, grain=5, seed=0):
    """Each layer is a mask and its colour."""
    pixels = np.full((side, side, 4), 255, np.int16)
    pixels[..., :3] = ground
    for mask, colour in layers:
        pixels[mask, :3] = colour
    pixels[..., :3] += np.random.default_rng(seed).integers(-grain, grain + 1, (side, side, 1))
    return pixels.clip(0, 255).astype(np.uint8)


def wall(brick=RED, mortar=PALE, joints=None, **options):
    return picture(brick, (courses(options.get("side", 32)) if joints is None else joints, mortar), **options)


def scribble(seed, side=16):
    """A few colours at random, some of them holes or faint."""
    chance = np.random.default_rng(seed)
    palette = chance.integers(0, 256, (chance.integers(1, 12), 4)).astype(np.uint8)
    palette[:, 3] = chance.choice([0, 3, 90, 255, 255, 255], len(palette))
    return palette[chance.integers(0, len(palette), chance.integers(1, side, 2))]
