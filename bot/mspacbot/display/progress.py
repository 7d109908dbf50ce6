"""A progress bar with the time left, on standard error."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, ProgressColumn, Task, TaskProgressColumn, TimeElapsedColumn
from rich.text import Text

from mspacbot.evaluation.wording import duration

_DAY = 86_400  # the estimate looks back this far, since one game can take many minutes
_SECONDS_BETWEEN_LINES = 20

log = logging.getLogger(__name__)


class _Outlook(ProgressColumn):
    """The time left, and the games in play."""

    def __init__(self, seconds: float | None, status_folder: Path | None) -> None:
        super().__init__()
        self._seconds, self._status_folder = seconds, status_folder

    def render(self, task: Task) -> Text:
        left = task.time_remaining
        if left is None and self._seconds:
            left = max(self._seconds - (task.elapsed or 0), 0)
        files = sorted(self._status_folder.iterdir()) if self._status_folder else []
        games = [file.read_text() for file in files[:2]]
        words = [f"about {duration(left)} left"] if left is not None else []
        return Text("; ".join([*words, *games]), no_wrap=True)


class Bar:
    def __init__(self, progress: Progress, label: str, in_lines: bool) -> None:
        self._progress, self._task = progress, progress.add_task("", total=1)
        self._label, self._in_lines, self._told_at = label, in_lines, time.monotonic()

    def show(self, share: float) -> None:
        # The estimate leaves out the first update, and so the work of a run that is resumed.
        self._progress.update(self._task, completed=share)
        if self._in_lines and time.monotonic() > self._told_at + _SECONDS_BETWEEN_LINES:
            self._told_at, left = time.monotonic(), self._progress.tasks[0].time_remaining
            outlook = f", about {duration(left)} left" if left else ""
            log.info("%s: %.0f%%%s.", self._label, 100 * share, outlook)

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Hide the bar while a line is printed, which would otherwise run into it."""
        self._progress.stop()
        yield
        self._progress.start()


@contextmanager
def progress_bar(
    label: str, shown: bool, seconds: float | None = None, status_folder: Path | None = None
) -> Iterator[Bar]:
    """Yield a bar. If standard error is no terminal, a line now and then takes its place.

    `seconds` is the time that is expected. Workers write how their games stand in `status_folder`.
    """
    console = Console(stderr=True, markup=False, highlight=False)
    columns = label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn(), _Outlook(seconds, status_folder)
    with Progress(
        *columns,
        console=console,
        transient=True,
        refresh_per_second=2,
        speed_estimate_period=_DAY,
        redirect_stdout=False,
        disable=not (shown and console.is_terminal),
    ) as progress:
        yield Bar(progress, label, shown and not console.is_terminal)
