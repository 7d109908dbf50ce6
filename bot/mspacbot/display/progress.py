"""A progress bar with the time left, on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

_DAY = 86_400  # the estimate looks back this far, since one game can take many minutes


class Bar:
    def __init__(self, progress: Progress) -> None:
        self._progress, self._task = progress, progress.add_task("", total=1)

    def show(self, share: float) -> None:
        # The estimate leaves out the first update, and so the work of a run that is resumed.
        self._progress.update(self._task, completed=share)

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """While a line is printed, which would otherwise run into it."""
        self._progress.stop()
        yield
        self._progress.start()


@contextmanager
def progress_bar(label: str, shown: bool) -> Iterator[Bar]:
    """Nothing is drawn unless standard error is a terminal."""
    console = Console(stderr=True, markup=False, highlight=False)
    columns = (
        label,
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("left:"),
        TimeRemainingColumn(),
    )
    with Progress(
        *columns,
        console=console,
        transient=True,
        refresh_per_second=2,
        speed_estimate_period=_DAY,
        redirect_stdout=False,
        disable=not (shown and console.is_terminal),
    ) as progress:
        yield Bar(progress)
