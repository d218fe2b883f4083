"""Blender data: meshes, images, loaded targets and the textures being edited."""
