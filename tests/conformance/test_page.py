import re
from pathlib import Path

from tools.measure_fidelity import PAGE, ROW


def test_the_fidelity_page_lists_every_probe():
    probes = (file.read_text(encoding="utf-8") for file in Path(__file__).parent.glob("test_*.py"))
    names = [name for code in probes for name in re.findall(r"^def test_(\w+)\([^)]*rig", code, re.MULTILINE)]
    assert sorted(ROW.findall(PAGE.read_text(encoding="utf-8"))) == sorted(names)
