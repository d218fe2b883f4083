"""Finished shots on disk, each named after everything that decided it, so that a stale one is never found."""

import secrets
import shutil
from pathlib import Path

from PIL import Image

from ..files import replacing
from ..game.formats.png import Pixels
from ..problems import VsrtxError
from .job import Job


class ShotCache:
    def __init__(self, job: Job) -> None:
        output = Path(job.output)
        self._own = output.with_name(f".{output.name[-100:]}.vsrtx-shots")
        self._folder = Path(job.keep_in) if job.keep_in else self._own
        for folder in {output.parent, self._folder if job.keep_in else output.parent}:
            _check_writable(folder)

    def path(self, key: str) -> Path:
        return self._folder / f"{key}.png"

    def has(self, key: str) -> bool:
        try:
            with Image.open(self.path(key)) as picture:
                picture.verify()
        except (OSError, SyntaxError):
            return False
        return True

    def put(self, key: str, pixels: Pixels) -> None:
        with replacing(self.path(key)) as draft:
            Image.fromarray(pixels[..., :3]).save(draft, compress_level=1)

    def clear(self) -> None:
        """Once the result is written. A folder that the user named is left as it is."""
        shutil.rmtree(self._own, ignore_errors=True)


def _check_writable(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Not tempfile, which in older Pythons tries name after name where Windows denies access.
        (probe := folder / f".vsrtx-{secrets.token_hex(4)}").touch()
        probe.unlink()
    except OSError as error:
        message = f"cannot be written to ({error.strerror}). Choose another place."
        raise VsrtxError(message, file=str(folder), code="unwritable") from error
