import subprocess
import sys

import pytest

from harness.support import ROOT, without_display


@pytest.mark.parametrize("agents", ["lookahead", "handa", "gallagher", "discovered lookahead"])
def test_nothing_is_left_to_compile_once_a_game_runs(agents):
    command = [sys.executable, "-m", "harness.late_kernels", *agents.split()]
    # `-m` finds the harness in the current folder.
    assert subprocess.check_output(command, text=True, env=without_display(), cwd=ROOT / "tests") == ""
