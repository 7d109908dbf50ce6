import subprocess
import sys

import pytest

from harness.support import ROOT, without_display


@pytest.mark.parametrize("agent", ["lookahead", "handa", "gallagher"])
def test_nothing_is_left_to_compile_once_a_game_runs(agent):
    command = [sys.executable, "-m", "harness.late_kernels", agent]
    env = without_display() | {"PYTHONPATH": str(ROOT / "tests")}
    assert subprocess.check_output(command, text=True, env=env) == ""
