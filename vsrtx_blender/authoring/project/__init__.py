"""The project folder: reading it, saving to it, and settling conflicts."""
