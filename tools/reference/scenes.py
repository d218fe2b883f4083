"""Small builds from the sample mod, each of which makes several rules act together."""

from dataclasses import dataclass

from .tracer import Camera
from .world import Daylight

LEGEND = {
    code: f"sample:{block}"
    for code, block in {
        "b": "brick",
        "c": "crystal-block",
        "d": "grass",
        "e": "glowing-ore",
        "f": "glass-frosted",
        "g": "granite",
        "G": "gold",
        "i": "lake-ice",
        "l": "leaves",
        "L": "lantern",
        "m": "mossy-stone",
        "o": "opal",
        "p": "planks",
        "r": "rusty-iron",
        "s": "sand",
        "S": "glass-stained",
        "t": "torch-wall-north",
        "w": "glass-wavy",
        "W": "pane-leaded-ew",
    }.items()
}


@dataclass(frozen=True)
class Scene:
    layers: tuple[str, ...]  # from the bottom; in each, rows from north to south, parted by spaces
    camera: Camera
    daylight: Daylight = Daylight()
    effort: int = 1  # times the samples, where a small flame makes noise
    cycles_effort: int = 1  # and again for Cycles, which seldom finds that flame's mirror image in glass


SCENES = {
    "torch-on-wall": Scene(
        ("bbb ppp ppp", "bbb .t. ...", "bbb ... ..."), Camera((2.3, 1.9, 3.6), (1.5, 1.45, 1)), effort=4
    ),
    "grazing-metals": Scene(
        ("Gr Gr Gr Gr", "b. .. .. .."), Camera((1, 1.5, 5), (1, 1.05, 2), 26), Daylight(2000, 20_000, (0.5, 0.35, -1))
    ),
    "stained-glass": Scene(
        ("ssss ssss ssss ssss", "bSWb .... .... ...."),
        Camera((2.6, 3.2, 5.2), (2, 1.1, 1.4), 36),
        Daylight(1500, 50_000, (-0.15, 0.7, -1)),
    ),
    "lantern-in-room": Scene(
        (".... .pp. ....", ".bb. bL.b .bb.", ".... .gg. ...."),
        Camera((1.8, 1.5, 1.15), (3, 1.5, 1.6), 80),
        effort=6,
        cycles_effort=6,
    ),
    "backlit-leaves": Scene(
        ("ddd ddd ddd", "ll. .l. ..."),
        Camera((2.2, 1.9, 4.6), (1.3, 1.3, 1.3), 34),
        Daylight(500, 50_000, (0, 0.5, -1)),
    ),
    "ice-over-bed": Scene(
        ("sss ses sss", "g.g ... g.g", "iii iii iii"),
        Camera((2.2, 5.6, 4.6), (1.5, 2.8, 1.5), 32),
        Daylight(100, 2000, (0.5, 1, 0.3)),
    ),
    "solid-crystal": Scene(
        ("ppp ppp ppp", "bbb .c. ..."),
        Camera((3, 2.7, 4.4), (1.5, 1.4, 1.5), 30),
        Daylight(2000, 20_000, (-0.7, 1, 0.6)),
    ),
    "overlays": Scene(
        ("ddd ddd", "mem ..."), Camera((2.4, 2.6, 4.4), (1.5, 1.3, 0.9), 36), Daylight(20, 100, (-0.8, 0.6, 0.5))
    ),
    "frosted-wavy-opal": Scene(
        ("sss sss sss", "bbb ... fwo"),
        Camera((2, 2.4, 6.6), (1.5, 1.4, 2.5), 40),
        Daylight(2000, 20_000, (0.6, 1, 0.2)),
    ),
}
