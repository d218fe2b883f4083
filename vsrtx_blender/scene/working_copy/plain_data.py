"""Frozen dataclasses to and from the JSON that a .blend stores."""

import dataclasses
import functools
import types
import typing
from enum import Enum
from typing import Any, TypeVar

T = TypeVar("T")

_hints = functools.cache(typing.get_type_hints)


def to_plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {name: to_plain(item) for name, item in vars(value).items()}
    return [to_plain(item) for item in value] if isinstance(value, tuple) else value


def from_plain(kind: type[T], data: Any) -> T:
    """Fields added since the data was stored take their defaults."""
    result: T = _convert(kind, data)
    return result


def _convert(kind: Any, data: Any) -> Any:
    if data is None:
        return None
    if isinstance(kind, types.UnionType):
        return _convert(typing.get_args(kind)[0], data)
    if typing.get_origin(kind) is tuple:
        return tuple(_convert(typing.get_args(kind)[0], item) for item in data)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return kind(**{name: _convert(hint, data[name]) for name, hint in _hints(kind).items() if name in data})
    return kind(data) if isinstance(kind, type) and issubclass(kind, Enum) else data
