"""A progress bar with the time left, on standard error."""

from collections.abc import Callable, Iterator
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


@contextmanager
def progress_bar(label: str, shown: bool) -> Iterator[Callable[[float], None]]:
    """Gives a function that takes the share done. Nothing is drawn unless standard error is a terminal."""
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
        redirect_stdout=Console().is_terminal,
        disable=not (shown and console.is_terminal),
    ) as progress:
        task = progress.add_task(label, total=1)

        def show(share: float) -> None:
            # The estimate leaves out the first update, and so the work of a run that is resumed.
            progress.update(task, completed=share)

        yield show
