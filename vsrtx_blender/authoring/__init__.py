"""What the artist makes, with no bpy: `texels` are changed by the steps of `recipes`, which a `project` holds."""
