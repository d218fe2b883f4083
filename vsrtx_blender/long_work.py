"""Work of seconds, written once as a generator. A command runs it through; a window pauses it wherever it yields.

Closing the generator cancels it, so whatever it must not leave behind belongs in a `with` or a `finally`.
"""

from collections.abc import Callable, Generator, Iterator
from functools import update_wrapper
from typing import Generic, NamedTuple, ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_Yielded = TypeVar("_Yielded")


class Progress(NamedTuple):
    doing: str
    done: int
    total: int


class Preparation(NamedTuple):
    """Yields the share done of work that the next step may otherwise do in one piece. Only a window runs it."""

    doing: str
    shares: Iterator[float]


class PointOfNoReturn:
    """Files are about to change. From here on a window runs the work to its end."""


Pause = Progress | Preparation | PointOfNoReturn | None  # None comes before a step that may be long
LongWork = Generator[Pause, None, _Result]


class Pausable(Generic[_Arguments, _Result]):
    """Decorates a generator of long work. A call runs it to the end, and `in_steps` gives the generator."""

    def __init__(self, in_steps: Callable[_Arguments, LongWork[_Result]]) -> None:
        self.in_steps = in_steps
        update_wrapper(self, in_steps)

    def __call__(self, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        return finished(self.in_steps(*args, **kwargs))


def finished(work: Generator[_Yielded, None, _Result], progress: Callable[[_Yielded], object] = id) -> _Result:
    try:
        while True:
            progress(next(work))
    except StopIteration as stop:
        result: _Result = stop.value
        return result
    finally:
        work.close()
