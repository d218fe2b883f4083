"""A pack on disk: its files, its modinfo.json and our records in it."""
