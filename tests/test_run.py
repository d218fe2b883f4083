import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_uvs_answer_is_read_as_utf8_whatever_the_code_page(tmp_path):
    """Python stands in for uv, whose first argument is `python`."""
    place = "C:/Users/José 中文/python.exe"
    (tmp_path / "python").write_text(f"import sys; sys.stdout.buffer.write({place.encode()!r})")
    code = f"import run, sys; sys.exit(run.installed_python(sys.executable, '3.13') != {place!a})"
    plain = {"PYTHONPATH": str(ROOT), "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=os.environ | plain).returncode == 0
