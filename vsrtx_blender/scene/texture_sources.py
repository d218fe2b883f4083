"""Which picture and loaded maps a texture starts from in this file."""

import os
from itertools import count
from pathlib import Path

from ..contract.material import Material
from ..files import digest
from ..game.formats.png import fingerprint
from ..game.loose_files import LOOSE_DOMAIN
from ..game.mods.assets import Assets
from ..game.mods.containers import read_file
from ..game.targets import assets_for
from ..packs.projects import sources_of
from . import bindings, project_link
from .working_copy import own_recipes, store

_LOOSE_NOTE = "loose pictures"  # name -> digests of its file's path and content


def source_of(assets: Assets, texture: str) -> Material:
    """Never with its recipe's own result in it, even where that has been exported into what is loaded."""
    if link := project_link.opened():
        return assets.derived(link.sources_among).material(texture, link.last_recipe(texture))
    recipe, made_on = own_recipes.recipe_of(texture) or (None, None)
    source = sources_of(assets).material(texture, recipe)
    is_result = recipe and recipe.results and recipe.results.get(texture) == fingerprint(source.base)
    return made_on if made_on and is_result else source


def reload(assets: Assets) -> None:
    """Makes what is open show its textures as these assets have them."""
    shown = {texture for _, binding in bindings.bound_materials() for texture in binding.draw.textures}
    sources = (source_of(assets, texture) for texture in shown)
    bindings.rebind({source.name: store.keep_source(source) for source in sources if source.found})


def assets_with(assets: Assets, target: str, *, pictures: bool = True) -> Assets:
    """As `assets_for`, with a name of its own for each PNG outside any mod."""
    return assets_for(assets, target, _loose_name, pictures=pictures)


def _loose_name(file: Path) -> str:
    """A file keeps its name when it is repainted, or moved, but not both."""
    known, marks = store.read_note(_LOOSE_NOTE, {}), [digest(os.fsencode(file)), digest(read_file(file))]
    stem = file.stem.lower()
    alike = [name for name in known if stem in (name, name.rpartition("-")[0])]
    found = [name for place in (0, 1) for name in alike if known[name][place] == marks[place]]
    free = (name for number in count(1) if (name := f"{stem}-{number}" if number > 1 else stem) not in known)
    name = found[0] if found else next(free)
    store.write_note(_LOOSE_NOTE, known | {name: marks})
    return f"{LOOSE_DOMAIN}:textures/{name}.png"
