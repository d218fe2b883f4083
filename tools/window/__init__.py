"""A real Blender window with this checkout's add-on, on a virtual display. Linux: needs Xvfb and xdotool."""
