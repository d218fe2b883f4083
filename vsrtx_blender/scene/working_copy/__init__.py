"""What a .blend stores, with its upgrades."""
