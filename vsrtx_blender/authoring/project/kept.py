""".vsrtx/kept: where work goes that lost a conflict or was reverted."""

from collections.abc import Mapping
from pathlib import Path

from ...files import digest, write_atomically

OWN_FOLDER = ".vsrtx"


def own_folder(home: Path) -> Path:
    """For what belongs to this computer and not in git."""
    if not (ignore := home / OWN_FOLDER / ".gitignore").exists():
        write_atomically(ignore, b"*\n")
    return ignore.parent


def kept_path(home: Path, files: Mapping[str, bytes]) -> Path:
    """Named after the content, so that nothing there is ever replaced."""
    first = Path(next(iter(files)))
    version = digest(repr([(name, digest(data)) for name, data in files.items()]).encode())[:8]
    return home / OWN_FOLDER / "kept" / f"{first.stem[:60]}-{version}" / first.name


def keep(home: Path, files: Mapping[str, bytes]) -> Path:
    """Puts files that belong together in one folder. Returns the path of the first."""
    own_folder(home)
    first = kept_path(home, files)
    for name, data in files.items():
        write_atomically(first.with_name(Path(name).name), data)
    return first
