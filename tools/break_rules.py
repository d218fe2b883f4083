"""Shows that the conformance tests can fail: `python -m tools.break_rules [WORD]`.

Each fault in broken_rules.toml is made in a copy of the code, and that rule's own test must then fail an assertion.
"""

import argparse
import contextlib
import importlib.util
import io
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("vsrtx_blender", "tests")
CAUGHT = "caught"


class _Outcome:
    verdict = "NO SUCH TEST"

    def pytest_runtest_makereport(self, call: pytest.CallInfo[Any]) -> None:
        if call.excinfo:
            self.verdict = CAUGHT if call.excinfo.errisinstance(AssertionError) else f"CRASHED: {call.excinfo.value!r}"
        elif call.when == "call":
            self.verdict = "MISSED"


def _rewrite(source: Path, code: str) -> None:
    source.write_text(code, encoding="utf-8")
    Path(importlib.util.cache_from_source(str(source))).unlink(missing_ok=True)


def verdict(copy: Path, test: str, file: str, right: str, wrong: str) -> str:
    """Runs in this process, with our modules imported afresh: starting Blender costs more than a test."""
    source = copy / "vsrtx_blender" / file
    code = source.read_text(encoding="utf-8")
    if right not in code:
        return f"STALE: {file} no longer holds {right!r}"
    for module in [name for name in sys.modules if name.partition(".")[0] in PACKAGES]:
        del sys.modules[module]
    _rewrite(source, code.replace(right, wrong))
    outcome = _Outcome()
    with contextlib.redirect_stdout(io.StringIO()):
        pytest.main([str(copy / "tests" / "conformance"), "-x", "--tb=no", "-k", f"test_{test}"], plugins=[outcome])
    _rewrite(source, code)
    return outcome.verdict


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="", help="only tests with this in their name")
    word = parser.parse_args().word
    listed = tomllib.loads(Path(__file__).with_name("broken_rules.toml").read_text(encoding="utf-8"))
    faults = {test: fault for test, fault in listed.items() if word in test}
    if not faults:
        parser.error(f"no test has {word!r} in its name")
    sys.dont_write_bytecode = False
    caught = 0
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        for package in PACKAGES:
            shutil.copytree(ROOT / package, copy / package)
        shutil.copy(ROOT / "pyproject.toml", copy)
        if failed := pytest.main([str(copy / "tests" / "conformance"), "-k", " or ".join(faults)]):
            return failed  # a test that fails anyway proves nothing
        for test, fault in faults.items():
            outcome = verdict(copy, test, *fault)
            print(f"{test:<56} {outcome}", flush=True)
            caught += outcome == CAUGHT
    print(f"{caught} of {len(faults)} faults caught")
    return int(caught != len(faults))


if __name__ == "__main__":
    sys.exit(main())
