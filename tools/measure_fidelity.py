"""Writes each conformance test's worst error into docs/fidelity.md: `python -m tools.measure_fidelity`."""

import re
import sys
from pathlib import Path

import pytest

from vsrtx_blender.files import write_atomically

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "fidelity.md"
ROW = re.compile(r"(?<= )\| `(\w+)` \|[^|]*\|")  # a test's name without `test_`, then its error


class _Errors:
    def __init__(self) -> None:
        self.worst: dict[str, float] = {}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        name = report.nodeid.partition("::test_")[2].partition("[")[0]
        for _, error in report.user_properties:
            self.worst[name] = max(self.worst.get(name, 0), float(str(error)))

    def filled(self, row: re.Match[str]) -> str:
        error = self.worst.get(row[1])
        return row[0] if error is None else f"| `{row[1]}` | {error:.2%} |"


def main() -> int:
    errors = _Errors()
    if failed := pytest.main([str(ROOT / "tests" / "conformance")], plugins=[errors]):
        return failed
    write_atomically(PAGE, ROW.sub(errors.filled, PAGE.read_text(encoding="utf-8")).encode())
    return 0


if __name__ == "__main__":
    sys.exit(main())
