"""One file for each block class that the game builds in C#."""
