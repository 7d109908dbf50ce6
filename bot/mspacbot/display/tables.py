"""CSV files, for spreadsheets and data frames."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from mspacbot.files.writing import replacing
from mspacbot.model import STICKS, Actor, Ghost, World

Row = Sequence[object]


def _as_text(value: object) -> object:
    """Quote any text that a spreadsheet would take for a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@\t\r")) else value


@contextmanager
def table_writer(path: Path) -> Iterator[Callable[[Row], object]]:
    """Yield a function that adds a row. The file appears once it is whole."""
    with replacing(path) as file:
        text = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="", write_through=True)
        writer = csv.writer(text)
        yield lambda row: writer.writerow(map(_as_text, row))
        text.detach()


def write_table(path: Path, names: Row, rows: Iterable[Row]) -> None:
    with table_writer(path) as add:
        for row in (names, *rows):
            add(row)


def flat_state(world: World, ghost_names: Sequence[str]) -> dict[str, object]:
    """Return the World as a fixed set of columns. What is not seen is None."""

    def place(name: str, actor: Actor | Ghost | None) -> dict[str, object]:
        values = (round(actor.x, 1), round(actor.y, 1), STICKS[actor.heading].name) if actor else (None,) * 3
        return dict(zip((f"{name}_x", f"{name}_y", f"{name}_heading"), values, strict=True))

    score = world.score if world.score_seen else None
    state: dict[str, object] = {"phase": world.phase.value, "score": score, "lives": world.lives}
    state |= {"level": world.level, "dots": len(world.dots), "pills": len(world.pills)}
    state |= {"edible_frames": world.edible_frames, **place("pacman", world.pacman)}
    state |= place("fruit", world.fruit)
    for name in ghost_names:
        ghost = next((each for each in world.ghosts if each.name == name), None)
        state |= place(name, ghost)
        for flag in ("edible", "eaten", "in_pen"):
            state[f"{name}_{flag}"] = ghost and int(getattr(ghost, flag))
    return state
