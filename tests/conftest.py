import os

import pytest
from hypothesis import HealthCheck, settings

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its threads spin in each of the hundreds of processes
pytest.register_assert_rewrite("support")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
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


def pytest_terminal_summary(terminalreporter):
    """A green run must not pass for one that has read real screenshots."""
    reasons = (report.longrepr[2] for report in terminalreporter.stats.get("skipped", []))
    skipped = [reason for reason in reasons if "screenshots" in reason or "pictures" in reason]
    if skipped:
        terminalreporter.write_line(
            f"NOT TESTED: {len(skipped)} tests of other people's pictures were skipped, "
            "because those pictures are not part of this project.",
            yellow=True,
            bold=True,
        )
