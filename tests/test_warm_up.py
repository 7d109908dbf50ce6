import subprocess
import sys

import pytest

from support import ROOT, without_display


@pytest.mark.parametrize("agent", ["lookahead", "handa", "gallagher"])
def test_nothing_is_left_to_compile_once_a_game_runs(agent):
    command = [sys.executable, ROOT / "tests" / "late_kernels.py", agent]
    env = without_display() | {"PYTHONPATH": str(ROOT / "scripts")}
    assert subprocess.check_output(command, text=True, env=env) == ""
