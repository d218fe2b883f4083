"""Edits as text files: reading, saving, drafting and building them."""
