"""Cycles' settings for light in real units and for crisp texels."""

from typing import Any

from ..shading.wiring import update
from .device import can_denoise, find_device
from .options import SAMPLES, Options

_NOISE_TO_STOP_AT = {"draft": 0.05, "good": 0.02, "final": 0.006}
_DIFFUSE_BOUNCES = {"draft": 3, "good": 4, "final": 8}


_LARGE = 300_000  # pixels. In a smaller picture, more of them lie on an edge and need the samples
_OPEN_STAGES = ("studio", "noon", "sunset", "night", "backlit")  # lit by a few suns and a sky


def set_sampling(scene: Any, options: Options, plain: bool) -> None:
    """`plain` is of the subject. Under plain light too, it needs fewer samples."""
    lamps = options.stage not in _OPEN_STAGES or options.chosen("held_light") != "none"
    blurred = options.chosen("fog") or options.chosen("water") or options.f_stop or options.motion_blur
    plain = plain and not (lamps or blurred) and options.denoise and can_denoise()
    in_large = options.samples or SAMPLES[options.quality] // (4 if plain else 1)
    is_small = plain and not options.samples and options.size[0] * options.size[1] < _LARGE
    update(scene.cycles, samples=in_large * (1 + is_small), preview_samples=in_large, use_light_tree=not plain)
    if can_denoise():  # a plain shot's guides are clean, and filtering them first would treble the denoiser's work
        update(scene.cycles, denoising_prefilter="NONE" if plain else "ACCURATE")


def set_light_paths(scene: Any, quality: str) -> None:
    cycles = scene.cycles
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = 0  # in nits, any clamp dims a flame behind glass
    cycles.light_sampling_threshold = 0
    cycles.diffuse_bounces, cycles.glossy_bounces = _DIFFUSE_BOUNCES[quality], 6
    cycles.max_bounces = cycles.transmission_bounces = 24
    cycles.transparent_max_bounces = 256  # a flame is many particles deep
    cycles.volume_biased = True  # ray marching: the other way surveys the fog for seconds before every render
    cycles.volume_bounces = 2 if quality == "final" else 0


def set_quality(scene: Any, options: Options, white_nits: float) -> None:
    render, cycles = scene.render, scene.cycles
    render.engine = "CYCLES"
    render.resolution_x, render.resolution_y = options.size
    render.resolution_percentage = 100
    set_light_paths(scene, options.quality)
    cycles.device = "GPU" if find_device(options.device).backend else "CPU"
    cycles.seed = options.seed
    # Under a value of 1, Cycles forgives noise by the root of the value, and would stop early by night.
    cycles.adaptive_threshold = _NOISE_TO_STOP_AT[options.quality] * min(white_nits, 1) ** 0.5
    cycles.pixel_filter_type = "BOX"  # the default filter spreads a texel's edge over 1.4 pixels
    cycles.use_denoising = cycles.use_preview_denoising = options.denoise and can_denoise()
    if can_denoise():
        cycles.denoising_input_passes = cycles.preview_denoising_input_passes = "RGB_ALBEDO_NORMAL"
        cycles.denoising_quality = "BALANCED" if options.quality == "draft" else "HIGH"
