"""What Vintage Story does with its files. No bpy."""
