"""Protocol Buffers' wire format, in which some block entities keep a list."""

import io
from collections.abc import Iterator
from typing import Any

_FIXED_SIZES = {1: 8, 5: 4}


def message_fields(data: bytes) -> Iterator[tuple[int, Any]]:
    """Each field's number, with a whole number or bytes. Raises ValueError on damage."""
    stream = io.BytesIO(data)
    while stream.tell() < len(data):
        number, kind = divmod(_varint(stream), 8)
        if kind == 0:
            yield number, _varint(stream)
            continue
        size = _varint(stream) if kind == 2 else _FIXED_SIZES.get(kind, -1)
        if not 0 <= size <= len(data) - stream.tell():
            raise ValueError("a field is cut off, or of no known kind")
        yield number, stream.read(size)


def _varint(stream: io.BytesIO) -> int:
    value = 0
    for shift in range(0, 70, 7):
        if not (byte := stream.read(1)):
            break
        value |= (byte[0] & 127) << shift
        if byte[0] < 128:
            return value
    raise ValueError("a number is cut off")
