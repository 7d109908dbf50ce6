"""numba's cache never gives stale code."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(("written", "read"), [("{}", "SIZE"), ("(0, {})", "SIZE[1]")])
def test_a_kernel_is_compiled_again_when_a_constant_in_another_file_changes(tmp_path, written, read):
    (tmp_path / "uses.py").write_text(
        "from constants import SIZE\nfrom mspacbot.compiled import kernel\n"
        f"@kernel\ndef size(): return {read}\nprint(size(), len(size.stats.cache_hits))"
    )
    answers = []
    for size in (1, 1, 22):
        (tmp_path / "constants.py").write_text(f"SIZE = {written.format(size)}")
        answers.append(subprocess.check_output([sys.executable, tmp_path / "uses.py"], text=True).strip())
    assert answers == ["1 0", "1 1", "22 0"]


def test_a_kernel_is_compiled_again_when_one_that_it_calls_through_another_changes(tmp_path):
    head = "from mspacbot.compiled import kernel\n"
    (tmp_path / "middle.py").write_text(f"{head}from inner import one\n@kernel\ndef two(): return 2 * one()")
    (tmp_path / "outer.py").write_text(
        f"{head}from middle import two\n@kernel\ndef four(): return 2 * two()\n"
        "print(four(), len(four.stats.cache_hits))"
    )
    answers = []
    for size in (1, 1, 22):
        (tmp_path / "inner.py").write_text(f"{head}@kernel\ndef one(): return {size}")
        answers.append(subprocess.check_output([sys.executable, tmp_path / "outer.py"], text=True).strip())
    assert answers == ["4 0", "4 1", "88 0"]
