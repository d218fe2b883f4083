"""How every benchmark measures and reports: the best of a few runs, as a ratio to a baseline from the same run."""

import time
from collections.abc import Callable


def best_of(work: Callable[[], object], runs: int = 3, before: Callable[[], object] = lambda: None) -> float:
    seconds = []
    for _ in range(runs):
        before()
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def processor_time(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def report(what: str, measured: float, target: float, unit: str) -> None:
    verdict = "ok" if measured <= target else "MISSED"
    print(f"{what:<64} {measured:>9.3g} {unit:<4} target {target:g}  {verdict}", flush=True)
