"""Where our own files are, and how we write the user's."""

import hashlib
import os
import secrets
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .problems import VsrtxError

_PACKAGE = Path(__file__).parent
# A wheel or an extension holds the data inside the package; a checkout holds it alongside.
_DATA = _PACKAGE if (_PACKAGE / "blender_manifest.toml").exists() else _PACKAGE.parent

# Seconds. Windows replaces no file that is open, as in a virus scanner or an editor's preview, most often briefly.
_WAITS = (0.01, 0.05, 0.2, 0.5, 1.0)

SAMPLE_MOD = _DATA / "sample_scenes" / "mod"
NODE_LIBRARY = _DATA / "node_groups"


def given_path(value: object, what: str) -> Path:
    """A path from a script or a text field. An empty one would silently mean the current folder."""
    text = os.fsdecode(value) if isinstance(value, str | bytes | os.PathLike) else ""
    if not text.strip() or "\0" in text:
        raise VsrtxError(f"{value!r:.80} is no path. Give the path of the {what}.", code="bad-argument")
    return Path(os.path.expanduser(text))  # noqa: PTH111 - Path's raises on an unknown user


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache", "vsrtx")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def replace_file(new: Path | str, path: Path | str) -> None:
    _let_change(path)
    for wait in _WAITS if os.name == "nt" else ():
        with suppress(PermissionError):
            return os.replace(new, path)  # noqa: PTH105
        time.sleep(wait)
    return os.replace(new, path)  # noqa: PTH105


def remove_file(path: Path | str) -> None:
    _let_change(path)
    try:
        Path(path).unlink(missing_ok=True)
    except OSError as error:
        message = f"cannot be removed ({error.strerror}). Close what is using it."
        raise VsrtxError(message, file=str(path), code="unwritable") from error


def _let_change(path: Path | str) -> None:
    """Windows neither replaces nor removes a read-only file."""
    if os.name == "nt":
        with suppress(OSError):
            Path(path).chmod(stat.S_IWRITE)


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yields a path to write, with the same suffix, that takes the place of `path` only once it is whole.

    What can be made again need not be `durable`: forced to disk, so that it outlasts a power cut.
    """
    draft = path.with_name(f".vsrtx-{secrets.token_hex(4)}{path.suffix}")
    try:
        if not path.parent.is_dir():
            path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            if durable:
                with draft.open("rb+") as written:
                    os.fsync(written.fileno())
            replace_file(draft, path)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise
    except OSError as error:
        message = f"cannot be written ({error.strerror}). Free some space or choose another place."
        raise VsrtxError(message, file=str(path), code="unwritable") from error


def write_atomically(path: Path, data: bytes, *, durable: bool = True) -> None:
    with replacing(path, durable=durable) as draft:
        draft.write_bytes(data)
