"""Names a file by its first bytes, for messages about a file of the wrong kind."""

_KINDS = {
    b"\x89PNG": "a PNG",
    b"\xff\xd8\xff": "a JPEG",
    b"GIF8": "a GIF",
    b"8BPS": "a Photoshop file",
    b"gimp xcf": "a GIMP file",
    b"RIFF": "a WebP picture or a WAV sound",
    b"II*\0": "a TIFF",
    b"MM\0*": "a TIFF",
    b"DDS ": "a DDS picture",
    b"PK\x03\x04": "a zip",
    b"Rar!": "a RAR archive",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"BLENDER": "a .blend file",
    b"version https://git-lfs": "a Git LFS pointer",
}


def named_kind(data: bytes) -> str:
    """Such as "a JPEG", or nothing for a file that is not recognised."""
    return next((kind for signature, kind in _KINDS.items() if data.startswith(signature)), "")
