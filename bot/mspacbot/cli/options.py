"""The command line, parsed. What a command does not take keeps the value that it has here."""

from pathlib import Path

from mspacbot.consoles.options import ConsoleOptions
from mspacbot.vocabulary import Fitness, OptimiserName


class Options(ConsoleOptions):
    command: str
    json: bool

    agent: str | None = None
    params: str | None = None
    seed: int | None = None
    stop_key: str | None = None
    games: int | None = None
    seconds: float | None = None
    frames: int | None = None
    show: bool = False
    record: Path | None = None

    fitness: Fitness | None = None
    workers: int | None = None
    scheduler: str | None = None
    versus: str | None = None
    versus_params: str | None = None
    deaths: Path | None = None

    run_dir: Path
    optimiser: OptimiserName | None = None
    generations: int | None = None
    budget: int | None = None
    tune: list[str] | None = None
    checkpoints: int | None = None
    population: int | None = None
    learning_rate: float | None = None
    anneal: float | None = None
    final_games: int | None = None

    run_dirs: list[Path]
    plot: Path | None = None

    source: Path
    video: Path | None = None
    game_only: bool = False
    first_frame: int = 0
    last_frame: int | None = None
    picture: Path | None = None
    image: Path | None = None
    save: Path | None = None
