"""The contract's formulas, written afresh: nothing here comes from the product."""

import numpy as np

# ITU-R BT.2087 and BT.2020.
TO_REC2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
LUMA = np.array([0.2627, 0.6780, 0.0593])
FROM_XYZ = np.array([[1.716651, -0.355671, -0.253366], [-0.666684, 1.616481, 0.015769], [0.01764, -0.042771, 0.942103]])
# The Planckian locus for the CIE 1931 observer.
LOCUS = {1500: (0.5857, 0.3931), 2000: (0.5267, 0.4133), 4000: (0.3805, 0.3768), 6500: (0.3135, 0.3237)}

WATER = np.exp(-np.array([0.1119, 0.0567, 0.0337]))  # left of white after a metre of the stages' lake, in Rec.2020
UP = np.array([0.0, 0.0, 1.0])


def unit(vectors):
    vectors = np.asarray(vectors, float)
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def direction(tilt, azimuth=-90):
    """Degrees from straight up, and anticlockwise from +X. The rig's camera leans towards -Y."""
    tilt, azimuth = np.radians(tilt), np.radians(azimuth)
    return np.array([np.sin(tilt) * np.cos(azimuth), np.sin(tilt) * np.sin(azimuth), np.cos(tilt)])


def linear(stored):
    value = np.asarray(stored)[..., :3] / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def working(stored):
    return linear(stored) @ TO_REC2020.T


def normalised(colour):
    return np.asarray(colour) / (colour @ LUMA)


def blackbody(kelvin):
    x, y = LOCUS[kelvin]
    return FROM_XYZ @ (x / y, 1, (1 - x - y) / y)


def facet(stored):
    normal = unit(np.clip((np.asarray(stored, float)[..., :3] - 128) / 127, -1, 1))
    azimuth = np.arctan2(normal[..., 1], normal[..., 0])
    steepest = np.stack([np.cos(azimuth), np.sin(azimuth), np.full_like(azimuth, 3**-0.5)], axis=-1) * 0.75**0.5
    return np.where(normal[..., 2:] < 0.5, steepest, normal)


def lerp(low, high, share):
    return low + (np.asarray(high) - low) * share


def reflected(colour, sun, view=UP, *, roughness=0.85, metalness=0.0, normal=UP, translucency=0.0):
    """Nits per lux. Schlick, height-correlated GGX and the diffuse share are our reading: see docs/fidelity.md."""
    colour = np.minimum(colour, 0.9)
    roughness, metalness, translucency = (np.asarray(x, float)[..., None] for x in (roughness, metalness, translucency))
    half = unit(sun + view)
    to_sun, to_view, to_half = (np.asarray(normal @ vector)[..., None] for vector in (sun, view, half))
    alpha = np.maximum(roughness, 0.045) ** 2

    f0 = 0.04 * np.minimum((colour @ LUMA)[..., None] / 0.04, 1) ** 2
    grazing, edge = f0 / 0.04, (1 - view @ half) ** 5
    schlick = lerp(lerp(f0, grazing, edge), lerp(colour, 1, edge), metalness)
    spread = alpha**2 / (np.pi * (to_half**2 * (alpha**2 - 1) + 1) ** 2)
    hidden = sum(np.sqrt(1 + alpha**2 * (1 / cosine**2 - 1)) for cosine in (to_sun, to_view)) / 2
    specular = schlick * spread / hidden / (4 * to_view)

    kept = (1 - metalness) * (1 - lerp(f0, grazing, (1 - roughness) ** 2 * (1 - to_view) ** 5))
    diffuse = colour * kept / np.pi * abs(to_sun)
    return np.where(to_sun > 0, specular + diffuse * (1 - translucency), diffuse * translucency)


def fresnel(degrees, ior=1.5):
    outside = np.cos(np.radians(degrees))
    inside = np.sqrt(1 - (1 - outside**2) / ior**2)
    across, along = (
        (outside - ior * inside) / (outside + ior * inside),
        (ior * outside - inside) / (ior * outside + inside),
    )
    return (across**2 + along**2) / 2


def face_tint(stored):
    return lerp(1, working(stored), stored[3] / 255)


def through_two_faces(tint, degrees=0, ior=1.5, between=1.0):
    """What the eye gets, reflections between the faces included. `tint` is one face's."""
    mirrored = fresnel(degrees, ior)
    return (1 - mirrored) ** 2 * tint**2 * between / (1 - (mirrored * between) ** 2)


def refract(ray, normal, ratio):
    cosine = -np.sum(ray * normal, axis=-1, keepdims=True)
    return ratio * ray + (ratio * cosine - np.sqrt(1 - ratio**2 * (1 - cosine**2))) * normal
