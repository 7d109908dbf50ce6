"""The command line's grammar."""

import argparse
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

from mspacbot.cli.options import Options
from mspacbot.consoles.emulators import DEFAULT_LOCK_STEP, DEFAULT_WINDOW, EMULATOR_NAMES
from mspacbot.consoles.options import RANGES
from mspacbot.errors import writing_output
from mspacbot.vocabulary import FITNESSES, OPTIMISERS
from mspacbot_templates import EDITION_NAMES

AGENTS = "lookahead, handa, gallagher, random, or your own as FILE.py:CLASS or MODULE:CLASS"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")

    def print_help(self, file: object = None) -> None:
        with writing_output():
            print(self.format_help(), end="", flush=True)


def _between(kind: type[int] | type[float], low: float, high: float) -> Callable[[str], float]:
    def convert(text: str) -> float:
        try:
            if low <= (value := kind(text)) <= high:
                return value
        except ValueError:
            pass
        noun = "a whole number" if kind is int else "a number"
        raise argparse.ArgumentTypeError(f"{text!r} is not {noun} from {low:,} to {high:,}")

    return convert


def _region(text: str) -> tuple[int, int, int, int]:
    try:
        x, y, width, height = map(int, text.split(","))
        if width > 0 and height > 0:
            return x, y, width, height
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not X,Y,W,H in whole pixels, such as 100,80,640,456")


def _names(text: str) -> list[str]:
    if names := text.replace(",", " ").split():
        return names
    raise argparse.ArgumentTypeError("it needs names, such as avoid_x1,avoid_x2")


def _add_finding(parser: argparse.ArgumentParser) -> "argparse._MutuallyExclusiveGroup":
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--attach", nargs="?", const="", metavar="TITLE", help="use a running game, by part of its title"
    )
    source.add_argument(
        "--region", type=_region, metavar="X,Y,W,H", help="use a running game in this part of the screen"
    )
    return source


def _add_agent(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--agent", help=f"who plays: {AGENTS} (default: the one that --params is for, else the first)"
    )
    parser.add_argument("--params", metavar="FILE_OR_PRESET", help="the agent's parameters")
    parser.add_argument("--seed", type=_between(*RANGES["seed"]), metavar="N", help="default: 0")
    parser.add_argument(
        "--delay",
        type=_between(*RANGES["delay"]),
        metavar="FRAMES",
        help="how late keys arrive (default: measured; in lock step, 0)",
    )


def _add_playing(parser: argparse.ArgumentParser, games: str, emulator: str) -> None:
    source = _add_finding(parser)
    source.add_argument("--program", metavar="COMMAND", help="any program in lock step: see docs/programs.md")
    source.add_argument(
        "--emulator",
        choices=EMULATOR_NAMES,
        help=f"default: {emulator}",
    )
    _add_agent(parser)
    add = parser.add_argument
    add("--rom", metavar="FILE", help="your own copy of the cartridge, or of the set mspacman.zip")
    add(
        "--private",
        action="store_true",
        help="run the window on a virtual display, leaving your keyboard alone",
    )
    add("--visible", action="store_true", help="with --private: show that display in a window")
    add("--profile", type=Path, metavar="FILE", help="a profile: a program's window, colours and keys")
    add("--stop-key", metavar="KEY", help="stops the bot from any window (default: f8)")
    add("--games", type=_between(int, 1, 1_000_000), metavar="N", help=games)
    add(
        "--seconds",
        type=_between(float, 0.001, 10**8),
        metavar="S",
        help="stop after playing this long in all",
    )
    add(
        "--frames",
        type=_between(*RANGES["frames"]),
        metavar="N",
        help="cut each game off after this many frames; 0 for no cut",
    )
    add(
        "--speed", type=_between(*RANGES["speed"]), metavar="X", help="a window emulator's speed (default: 1)"
    )
    add(
        "--sticky",
        type=_between(*RANGES["sticky"]),
        metavar="P",
        help="in lock step: chance that a key repeats (default: 0.25)",
    )
    add(
        "--ghosts",
        type=_between(*RANGES["ghosts"]),
        metavar="1..4",
        help="in lock step: how many ghosts (default: 4)",
    )


def _add_many_games(parser: argparse.ArgumentParser, fitness: str) -> None:
    parser.add_argument("--fitness", choices=FITNESSES, help=f"default: {fitness}")
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--workers",
        type=_between(*RANGES["workers"]),
        metavar="N",
        help="processes (default: all cores; 1 in a window)",
    )
    where.add_argument("--scheduler", metavar="ADDRESS", help="play on a Dask cluster")


def _add_checkpoints(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--checkpoints",
        type=_between(int, 0, 50),
        metavar="N",
        help="points of the learning curve between the start and the result (default: 3)",
    )


def _build() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="mspacbot", description="Plays Ms. Pac-Man by watching the screen and pressing keys."
    )
    parser.add_argument("--version", action="version", version=f"mspacbot {version('mspacbot')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        added.add_argument("--json", action="store_true", help="print only JSON lines")
        added.add_argument(
            "--edition", help=f"{' or '.join(EDITION_NAMES)} (default: found from the picture)"
        )
        return added

    play = command("play", "Play, restarting after each game over")
    _add_playing(play, "how many games (default: until stopped)", DEFAULT_WINDOW)
    play.add_argument(
        "--record", type=Path, metavar="DIR", help="keep frames, times and keys in a new folder"
    )
    play.add_argument("--show", action="store_true", help="open the live view")

    calibrate = command("calibrate", "Find the game on the screen or in an image")
    _add_finding(calibrate).add_argument("--image", type=Path, metavar="FILE", help="a screenshot")
    calibrate.add_argument("--save", type=Path, metavar="FILE", help="write a profile for --profile")
    calibrate.add_argument(
        "--picture", type=Path, metavar="FILE", help="draw what was found, as .png or .jpg"
    )
    calibrate.add_argument("--show", action="store_true", help="show what was found in a window")

    evolve = command("evolve", "Tune an agent's parameters; RUN_DIR alone resumes")
    evolve.add_argument("run_dir", type=Path, metavar="RUN_DIR")
    _add_playing(
        evolve,
        "games for each candidate (default: 5; with pbil, 10; with race, at most 9)",
        DEFAULT_LOCK_STEP,
    )
    _add_many_games(evolve, "levels for gallagher, else score")
    add = evolve.add_argument
    add("--optimiser", choices=OPTIMISERS, help="default: es; pbil for gallagher")
    length = evolve.add_mutually_exclusive_group().add_argument
    length("--generations", type=_between(int, 1, 10**6), metavar="N", help="the run's total (default: 50)")
    length("--budget", type=_between(int, 1, 10**8), metavar="GAMES", help="the run's total of tuning games")
    add(
        "--tune",
        type=_names,
        metavar="NAME,NAME",
        help="vary only these parameters; `all` includes held ones",
    )
    add("--population", type=_between(int, 2, 1000), metavar="N", help="pbil (default: 25) and cma")
    add("--learning-rate", type=_between(float, 0.0001, 1), metavar="A", help="pbil (default: 0.05)")
    add(
        "--anneal",
        type=_between(float, 0.5, 1),
        metavar="F",
        help="pbil: multiply rate and deviations by F each generation",
    )
    add(
        "--final-games",
        type=_between(int, 0, 10**6),
        metavar="N",
        help="fresh games for the report (default: as --games)",
    )
    _add_checkpoints(evolve)

    compare = command("compare", "Play several runs' results on the same fresh seeds")
    compare.add_argument("run_dirs", type=Path, nargs="+", metavar="RUN_DIR")
    _add_playing(compare, "fresh games for each run (default: 20)", "the runs' own")
    _add_many_games(compare, "the runs' own")
    compare.add_argument("--plot", type=Path, metavar="FILE", help="draw their curves, as .png, .svg or .pdf")
    _add_checkpoints(compare)

    replay = command("replay", "Run vision and an agent over a recording, a video or images")
    replay.add_argument("source", type=Path, metavar="SOURCE")
    _add_agent(replay)
    replay.add_argument(
        "--video", type=Path, metavar="FILE", help="write what the bot sees, as .mp4, .webm or .gif"
    )
    replay.add_argument(
        "--game-only", action="store_true", help="with --video: the game alone, without flicker"
    )
    replay.add_argument("--show", action="store_true", help="open the viewer, which can pause, step and jump")
    frame = _between(int, 0, 10**10)
    replay.add_argument(
        "--from",
        dest="first_frame",
        type=frame,
        default=0,
        metavar="FRAME",
        help="begin here (the first is 0)",
    )
    replay.add_argument("--to", dest="last_frame", type=frame, metavar="FRAME", help="end with this one")

    bench = command("bench", "Play many games, and give statistics")
    _add_playing(bench, "how many games (default: 30)", DEFAULT_LOCK_STEP)
    _add_many_games(bench, "score")
    bench.add_argument("--versus", metavar="AGENT", help="compare with this agent on the same seeds")
    bench.add_argument("--versus-params", metavar="FILE_OR_PRESET", help="compare with these parameters")
    bench.add_argument(
        "--deaths",
        type=Path,
        metavar="DIR",
        help="record the last seconds before each death, in a new folder",
    )

    doctor = command("doctor", "Check this computer, and say how to mend what is missing")
    doctor.add_argument("--rom", metavar="FILE", help="check this ROM too")
    doctor.add_argument(
        "--private", action="store_true", help="check a private display, and not your desktop"
    )
    return parser


def parse(arguments: list[str]) -> Options:
    if "--region" in arguments[:-1]:  # argparse takes -1920,0,640,480 for an option
        at = arguments.index("--region")
        arguments = [*arguments[:at], f"--region={arguments[at + 1]}", *arguments[at + 2 :]]
    return _build().parse_args(arguments, Options())
