import gc
import os
from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Its threads would spin in each of hundreds of processes.
os.environ["OPENCV_FOR_THREADS_NUM"] = "1"  # Its threads do not survive a fork.
gc.set_threshold(50_000)  # numba's many objects make each collection slow.
pytest.register_assert_rewrite("harness.support")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=30,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def kept_faults(monkeypatch, tmp_path_factory):
    """Where recordings of faults go, so that none goes to the developer's home."""
    state = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("XDG_STATE_HOME", str(state))
    return state / "mspacbot" / "faults"


@pytest.fixture
def screen_size():
    return "1600x900"


@pytest.fixture
def desktop(request, screen_size):
    """A display that this test started; DISPLAY names it. Parametrise with False for no window manager."""
    from harness.support import require
    from harness.x_desktop import open_desktop

    require("Xvfb", "openbox", "stella")
    with open_desktop(screen_size, getattr(request, "param", True)) as opened:
        yield opened


@pytest.fixture
def bystander(desktop):
    from harness.bystander import Bystander

    with closing(Bystander(desktop)) as window:
        yield window


def pytest_terminal_summary(terminalreporter):
    """A green run must not pass for one that has read real screenshots."""
    reasons = (report.longrepr[2] for report in terminalreporter.stats.get("skipped", []))
    skipped = [reason for reason in reasons if "pictures" in reason]
    if skipped:
        terminalreporter.write_line(
            f"NOT TESTED: {len(skipped)} tests of other people's pictures were skipped, "
            "because those pictures are not part of this project.",
            yellow=True,
            bold=True,
        )
