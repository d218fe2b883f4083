"""Where our own files are, and how we write the user's."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .problems import VsrtxError

_PACKAGE = Path(__file__).parent
# A wheel or an extension holds the data inside the package; a checkout holds it alongside.
_DATA = _PACKAGE if (_PACKAGE / "blender_manifest.toml").exists() else _PACKAGE.parent

SAMPLE_MOD = _DATA / "sample_scenes" / "mod"
NODE_LIBRARY = _DATA / "node_groups"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write, with the same suffix, that takes the place of `path` only once it is whole."""
    draft = path.with_name(f".vsrtx-{secrets.token_hex(4)}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        message = f"cannot be written ({error.strerror}). Free some space or choose another place."
        raise VsrtxError(message, file=str(path), code="unwritable") from error


def write_atomically(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)
