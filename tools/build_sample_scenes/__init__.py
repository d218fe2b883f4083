"""Builds the sample scenes from sample_scenes/layouts: `python -m tools.build_sample_scenes`."""
