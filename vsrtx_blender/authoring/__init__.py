"""What the artist makes: bakes, finishes, recipes and packs. No bpy."""
