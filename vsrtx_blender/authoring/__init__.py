"""What the artist makes, with no bpy.

The modules here edit one texture: a `canvas` takes `steps` and `finishes` on a `selection`, and is `bake`d. The
subpackages take it from there:

- `recipes` keeps edits as text, drafts them and builds them;
- `pack` exports them, once `validation` has checked them, through `storage`;
- `coverage` tells what is left to do;
- `interchange` converts to and from other formats.
"""
