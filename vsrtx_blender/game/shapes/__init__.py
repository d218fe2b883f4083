"""Shape files to quads, with their animations and rigs."""
