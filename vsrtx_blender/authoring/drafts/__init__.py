"""First recipes, proposed for textures that have none."""
