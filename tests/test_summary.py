import os
import subprocess
import sys

from support import ROOT


def test_a_run_says_when_it_had_none_of_the_others_pictures(tmp_path):
    test = "tests/arcade/test_screenshots.py::test_every_dot_of_each_maze"
    env = os.environ | {"ARCADE_SCREENSHOTS": str(tmp_path / "none")}
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", test]
    assert "NOT TESTED: 4 tests of other" in subprocess.check_output(command, text=True, env=env, cwd=ROOT)
