"""A contact sheet of 100 different blocks against 100 bare renders of one, and the memory that the sheet takes.

python -m tools.bench_shots [--blocks N]
"""

import argparse
import json
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import bpy
import numpy as np
from PIL import Image

from vsrtx_blender import api
from vsrtx_blender.files import SAMPLE_MOD
from vsrtx_blender.shots.job import Job, Side, Subject
from vsrtx_blender.shots.progress import Status
from vsrtx_blender.shots.running import run
from vsrtx_blender.stage.options import Options
from vsrtx_blender.stage.staging import Stage

from .timing import report

OPTIONS = Options(size=(128, 128), samples=8, device="cpu")
_BRICK = SAMPLE_MOD / "assets" / "sample"
_WARM_UP = 0.2  # the share of the sheet after which memory should stop growing


def write_mod(folder: Path, count: int) -> list[str]:
    """The sample's brick with its maps, each with pixels of its own, so that nothing is shared but the cost."""
    home = folder / "assets" / "bench"
    for part in ("blocktypes", "textures", "materials/textures"):
        (home / part).mkdir(parents=True)
    for name in (names := [f"brick{number}" for number in range(count)]):
        block = {"code": name, "drawtype": "cube", "textures": {"all": {"base": name}}}
        (home / "blocktypes" / f"{name}.json").write_text(json.dumps(block))
        for picture in ("textures/{}.png", "materials/textures/{}_n.png", "materials/textures/{}_m.png"):
            pixels = np.asarray(Image.open(_BRICK / picture.format("block/brick")).convert("RGBA"))
            Image.fromarray(np.roll(pixels, divmod(names.index(name), 32), (0, 1))).save(home / picture.format(name))
    return [f"bench:{name}" for name in names]


def timed(work: Callable[[], object]) -> np.ndarray:
    """Seconds by the clock and on the CPU."""
    start = np.array([time.perf_counter(), time.process_time()])
    work()
    return np.asarray([time.perf_counter(), time.process_time()] - start)


def bare_renders(mod: Path, target: str, count: int) -> np.ndarray:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    api.change_settings(minification=True)
    with Stage.build(api.load(api.open_assets([mod]), target).objects, OPTIONS) as stage:
        bpy.ops.render.render(scene=stage.scene.name)  # the first one also loads the denoiser
        return timed(lambda: [bpy.ops.render.render(scene=stage.scene.name) for _ in range(count)])


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--blocks", type=int, default=100)
    count = parser.parse_args().blocks
    peaks: dict[int, float] = {}

    def watch(status: Status) -> None:
        peaks[status.done] = peak_megabytes()

    with tempfile.TemporaryDirectory() as folder:
        targets = write_mod(mod := Path(folder, "mod"), count)
        job = Job(
            subjects=tuple(map(Subject, targets)),
            sides=(Side(""),),
            output=f"{folder}/sheet.png",
            origins=(str(mod),),
            options=OPTIONS,
        )
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        sheet = timed(lambda: run(job, watch))
        bare = bare_renders(mod, targets[0], count)
    print(f"The sheet took {sheet[0]:.1f} s, and the bare renders {bare[0]:.1f} s.")
    report(f"Contact sheet of {count} blocks, against as many bare renders", sheet[0] / bare[0], 1.3, "x")
    report("The same, in CPU time", sheet[1] / bare[1], 1.3, "x")
    report(
        "Peak memory at its end, against that a fifth of the way in",
        peaks[count] / peaks[round(count * _WARM_UP)],
        1.1,
        "x",
    )


if __name__ == "__main__":
    main()
