"""The commands that `evolve` prints for its user to paste."""

import itertools
import os
import shlex
from collections.abc import Mapping
from pathlib import Path

from mspacbot.agents.kinds import AgentKind
from mspacbot.agents.parameter_files import given_params
from mspacbot.agents.run_result import BEST
from mspacbot.editions import DEFAULT_EDITION
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.errors import BadInput
from mspacbot.evolution.folder import METHOD_SETTINGS, PROFILE, RunSettings
from mspacbot.evolution.store import StoredRun
from mspacbot.options.commands import EvolveOptions

_CONDITIONS_OF_TUNING = ("sticky", "delay", "ghosts", "level", "hard", "speed")  # `play` goes without them.


def _quoted(word: str) -> str:
    """Quote a word for the shell. A control character becomes an escape, so that no terminal obeys it."""
    if word.isprintable():
        return shlex.quote(word)
    return "$'" + "".join(chr(b) if bytes([b]).isalnum() else f"\\x{b:02x}" for b in os.fsencode(word)) + "'"


def _word(value: object) -> str:
    """Return a value as an argument. A path that looks like an option or the home folder is made absolute."""
    is_ambiguous = isinstance(value, Path) and str(value).startswith(("-", "~"))
    return str(Path.cwd() / str(value) if is_ambiguous else value)


def _command(*arguments: str | Path, options: Mapping[str, object]) -> str:
    words = ["mspacbot", *map(_word, arguments)]
    for name, value in options.items():
        flag, word = f"--{name.replace('_', '-')}", _word(value)
        if value is not None and value is not False:
            words += [flag] if value is True else [f"{flag}={word}"] if word.startswith("-") else [flag, word]
    return " ".join(map(_quoted, words))


def _game_options(folder: Path, game: ConnectionSettings) -> dict[str, object]:
    options = game.as_options() | {"profile": game.profile and folder / PROFILE}
    options["region"] = game.region and ",".join(map(str, game.region))
    return options | ({"attach": True} if options.get("attach") == "" else {})


def resuming_command(options: EvolveOptions) -> str:
    """Return the command that resumes the run. It names any code again, as a run's files never run code."""
    agent = options.agent if ":" in (options.agent or "") else None
    code = {"agent": agent, "measures": options.measures, "program": options.program, "core": options.core}
    return _command("evolve", options.run_dir, options=code)


def playing_command(run: StoredRun) -> str:
    """Return the command that plays the result in the game that checked it, in a window if it can."""
    settings = run.settings
    game = settings.final_game
    options = _game_options(run.folder, game) | dict.fromkeys(_CONDITIONS_OF_TUNING)
    if game.emulator == "mame-headless" or (game.emulator == "headless" and game.edition != DEFAULT_EDITION):
        options["emulator"] = "mame"
    elif game.emulator == "simulated" and game.edition == DEFAULT_EDITION:
        del options["emulator"]
    if run.agent.rules:
        return _command("play", options={"agent": run.result_file, "measures": settings.measures} | options)
    agent = settings.agent if ":" in settings.agent else None
    return _command("play", options={"agent": agent, "params": run.folder / BEST} | options)


def new_run_command(folder: Path, stored: RunSettings, agent: AgentKind) -> str:
    """Return the command that starts a run like the stored one, from its result if the agent takes that."""
    folder = Path(os.path.normpath(folder)) if folder.name.strip(".") else folder.resolve()
    new = next(path for number in itertools.count(2) if not (path := Path(f"{folder}-{number}")).exists())
    options: dict[str, object] = {"agent": agent.name, "params": folder if stored.rules else folder / BEST}
    options["measures"] = agent.measures_file
    try:
        given_params(agent, Path(str(options["params"])), stored.connection.edition)
    except BadInput:
        del options["params"]
    game = stored.final_game
    if not stored.report_connection:  # Naming an emulator keeps the new run out of the simulator.
        options["emulator"] = game.emulator
    options |= _game_options(folder, game)
    options |= {name: getattr(stored, name) for name in METHOD_SETTINGS}
    if stored.tune != agent.space.unheld and set(stored.tune or ()) <= set(agent.space.names):
        options["tune"] = ",".join(stored.tune or ())
    return _command("evolve", new, options=options)
