"""Lights, sky, water, camera, post, shots and sheets."""
