"""Selections, generators and the bake: arrays in, arrays out."""
