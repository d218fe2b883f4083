"""Lights, sky, water, camera and post."""
