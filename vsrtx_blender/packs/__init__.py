"""What ships, with no bpy: writing, validation, coverage and conversion."""
