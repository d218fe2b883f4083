"""Blocks, items and entities: their variants, textures and tints."""
