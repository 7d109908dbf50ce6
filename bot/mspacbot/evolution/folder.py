"""A run's folder: its files, its settings, and the one process that may write in it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import filelock
import msgspec
from msgspec.structs import replace

from mspacbot.agents.importing import same_agent
from mspacbot.agents.kinds import AgentKind
from mspacbot.agents.migration import is_retired
from mspacbot.agents.parameters import Params
from mspacbot.agents.run_result import BEST_RULES, holds_rules
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.simplified_settings import UNFITTED
from mspacbot.errors import BadInput
from mspacbot.files.jsonfile import read_struct, write_json
from mspacbot.files.writing import remove_drafts, writing_to
from mspacbot.fuzzy.parser import read_rules
from mspacbot.options import Fitness, OptimiserName

VERSION = 3
SETTINGS, GOAL, REPORT, PROFILE = "run.json", "goal.json", "report.json", "profile.json"
GAMES, FINAL_GAMES, GENERATIONS = "games.jsonl", "final-games.jsonl", "generations.jsonl"
PRUNING_GAMES = "pruning-games.jsonl"
GAMES_TABLE, CANDIDATES_TABLE = "games.csv", "candidates.csv"
_LOCK = ".lock"
METHOD_SETTINGS = ("optimiser", "fitness", "games", "seed", "frames", "population", "learning_rate", "anneal")
"""The fields of `RunSettings` that hold the option of the same name as it was given."""
# Code is compared apart from the settings, and where the window is does not change the game.
_MAY_CHANGE = "version versions agent_code measures rules private core title region profile"

PositiveCount = Annotated[int, msgspec.Meta(ge=1, le=10**8)]
Count = Annotated[int, msgspec.Meta(ge=0, le=10**8)]


class RunSettings(msgspec.Struct, frozen=True, kw_only=True):
    """All that decides which games a run plays. Its length and the number of workers are not among it."""

    version: int = VERSION
    agent: str
    optimiser: OptimiserName
    fitness: Fitness
    games: Annotated[int, msgspec.Meta(ge=1, le=10**6)]
    seed: Annotated[int, msgspec.Meta(ge=0, le=2**31 - 1)]
    frames: Count | None = None
    population: Annotated[int, msgspec.Meta(ge=2, le=1000)] | None = None
    learning_rate: Annotated[float, msgspec.Meta(gt=0, le=1)] | None = None
    anneal: Annotated[float, msgspec.Meta(gt=0, le=1)] | None = None
    connection: ConnectionSettings = msgspec.field(name="console")
    params: Params
    """The parameters from which the run starts."""
    tune: tuple[str, ...] | None = None
    """The parameters that vary."""
    versions: dict[str, str] = {}
    """The versions of mspacbot and the emulator with which the run was last played."""
    agent_code: str | None = None
    """A checksum of an outside agent's code, or of the user's own measures."""
    measures: str | None = None
    """The file of those measures. It is only named, and never run from here."""
    rules: str | None = None
    """The rules from which the run starts. Those of handa and lookahead are not stored."""
    discover: bool = False
    report_connection: ConnectionSettings | None = None
    """The game in which the result is checked, if it is not the one in which it is tuned."""

    @property
    def method(self) -> str:
        return "discover" if self.discover else self.optimiser

    @property
    def final_game(self) -> ConnectionSettings:
        """The game in which the result is checked."""
        return self.report_connection or self.connection

    @property
    def in_simulator(self) -> bool:
        """Whether it tunes in the simulator, whose games are quicker to play again than to store."""
        return self.connection.emulator == "simulated"


class Goal(msgspec.Struct, frozen=True, kw_only=True):
    """How far the last command asked the run to go."""

    version: int = VERSION
    generations: PositiveCount | None = None
    budget: PositiveCount | None = None
    final_games: Count | None = None
    checkpoints: Count | None = None


def is_run(folder: Path) -> bool:
    return os.path.exists(folder / SETTINGS)  # noqa: PTH110  Path.exists raises on an overlong name


def read_settings(folder: Path) -> RunSettings:
    settings = read_struct(folder / SETTINGS, "run's settings file", VERSION, RunSettings)
    if settings.version == 1:  # That version did not store these fields.
        simulation = UNFITTED if settings.connection.simulated else None
        game = replace(settings.connection, simulation=simulation)
        settings = replace(
            settings, connection=game, tune=(*settings.params,), versions={"mspacbot": "0.1.0"}
        )
    if settings.agent == "discovered" and not settings.rules and holds_rules(folder):
        # Runs before 0.4.0 did not store this agent's rules, which each release discovers anew.
        settings = replace(settings, rules=str(read_rules(folder / BEST_RULES)))
    edition = settings.connection.edition
    tune = tuple(name for name in settings.tune or () if not is_retired(settings.agent, name, edition))
    return replace(settings, tune=settings.tune and tune)


def read_goal(folder: Path) -> Goal:
    return read_struct(folder / GOAL, "run's goal", VERSION, Goal) if (folder / GOAL).exists() else Goal()


def defining_settings(settings: RunSettings) -> dict[str, Any]:
    """Return each setting that decides what is played, by the name of its option."""
    values: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(settings))
    values |= values.pop("console") | (values.pop("report_connection") or {})
    values["tune"] = ",".join(sorted(settings.tune or ()))
    values["rom"] = values.pop("clone") or "the original game"  # Any copy of a ROM plays the same game.
    return {name: value for name, value in values.items() if name not in _MAY_CHANGE.split()}


def _check_same(folder: Path, stored: RunSettings, settings: RunSettings, agent: AgentKind) -> None:
    space = agent.in_edition(stored.connection.edition).space
    start = {} if stored.discover else space.nearest(stored.params)
    saved = defining_settings(replace(stored, params=start))
    for name, value in defining_settings(settings).items():
        if not (same_agent(value, saved[name]) if name == "agent" else value == saved[name]):
            was = "other values" if name == "params" else "no value" if saved[name] is None else saved[name]
            raise BadInput(
                f"The run in {folder} was started with {was} for --{name.replace('_', '-')}. "
                "Leave that option out to resume it, or choose a new folder."
            )


@contextmanager
def claim_run(folder: Path, settings: RunSettings, agent: AgentKind) -> Iterator[None]:
    """Start a run in `folder` or resume it, with no other process doing so."""
    lock = filelock.FileLock(folder / _LOCK, blocking=False)
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        names = {path.name for path in folder.iterdir() if not path.name.startswith(".")}
        if SETTINGS not in names and names - {f"{SETTINGS}.part"}:
            raise BadInput(f"{folder} holds other files, and no {SETTINGS}. Choose a new or empty folder.")
        try:
            lock.acquire()
        except filelock.Timeout as error:
            raise BadInput(f"Another process is running in {folder}. Stop it first.") from error
    try:
        remove_drafts(folder)
        if is_run(folder):
            _check_same(folder, read_settings(folder), settings, agent)
        else:
            write_json(folder / SETTINGS, settings)
        if profile := settings.final_game.profile:
            write_json(folder / PROFILE, profile)  # The commands that `evolve` prints name this file.
        yield
    finally:
        lock.release()
