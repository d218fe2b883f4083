"""What the material contract says. No bpy."""
