"""The options that the command line, `evaluate` and the Gymnasium environment share.

`--help` reads this file, so it imports nothing heavy.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from cyclopts import Group, Parameter, Token, validators

from mspacbot.errors import BadInput
from mspacbot_templates import EDITION_NAMES

Fitness = Literal["steps", "score", "levels", "pace", "per_life", "net"]
FITNESSES: tuple[Fitness, ...] = get_args(Fitness)
OptimiserName = Literal["es", "race", "pbil", "cma", "spsa"]
OPTIMISERS: tuple[OptimiserName, ...] = get_args(OptimiserName)
EmulatorName = Literal[
    "builtin", "stella", "mame", "retroarch", "headless", "mame-headless", "simulated", "simplified"
]

DEFAULT_AGENT, DEFAULT_WINDOW, DEFAULT_LOCK_STEP = "lookahead", "builtin", "headless"
STICKY, GHOSTS, SPEED, MAX_DELAY = 0.25, 4, 1.0, 30

RANGES: dict[str, tuple[type, float, float]] = {
    "seed": (int, 0, 2**31 - 1),
    "frames": (int, 0, 10**8),
    "frameskip": (int, 1, 1000),
    "num_envs": (int, 1, 100_000),
    "workers": (int, 1, 256),
    "delay": (int, 0, MAX_DELAY),
    "ghosts": (int, 1, GHOSTS),
    "speed": (float, 0.1, 8),
    "sticky": (float, 0, 1),
    "games": (int, 1, 10**6),
    "seconds": (float, 0.001, 10**8),
    "generations": (int, 1, 10**6),
    "budget": (int, 1, 10**8),
    "population": (int, 2, 1000),
    "learning_rate": (float, 0.0001, 1),
    "anneal": (float, 0.5, 1),
    "final_games": (int, 0, 10**6),
    "checkpoints": (int, 0, 50),
}

SOURCE = Group.create_ordered("Where the game runs (choose one)", validator=validators.MutuallyExclusive())
EMULATOR, AGENT, GAMES, TUNING, OUTPUT = map(
    Group.create_ordered, ("Emulator", "Agent", "Games", "Evolution", "Output")
)


def option(group: Group, metavar: str | None, text: str, default: object = None, **more: Any) -> Parameter:
    """Describe an option for `--help`. `default` says what happens when it is left out."""
    shown = False if default is None else str(default)
    more |= {} if metavar else {"allow_repeating": True}  # A flag that is given twice loses nothing.
    return Parameter(group=group, metavar=metavar, help=text, show_default=shown, **more)


def check_ranges(**values: object) -> None:
    """Raise `BadInput` for the first value that lies outside its range in `RANGES`."""
    for name, value in values.items():
        if value is not None and name in RANGES:
            kind, least, most = RANGES[name]
            try:
                plain = getattr(value, "item", lambda: value)()  # noqa: B023  numpy's numbers will do
                msgspec.convert(plain, Annotated[kind, msgspec.Meta(ge=least, le=most)])
            except msgspec.ValidationError:
                noun = "a whole number" if kind is int else "a number"
                raise BadInput(
                    f"{_flag(name)} is {value!r:.40}; make it {noun} from {least:,} to {most:,}."
                ) from None


def refuse(reason: str, **options: object) -> None:
    """Raise `BadInput` with `reason` for the first of these options that was given."""
    for name, value in options.items():
        if value is not None and value is not False:
            raise BadInput(f"{_flag(name)} {reason}.")


def _flag(name: str) -> str:
    return name if name in ("frameskip", "num_envs") else f"--{name.replace('_', '-')}"


def _region(_type: object, tokens: Sequence[Token]) -> tuple[int, ...]:
    words = tokens[0].value.replace(" ", "").split(",")
    numbers = tuple(int(word) for word in words if word.removeprefix("-").isdecimal())
    if len(numbers) != len(words) or len(words) != 4 or min(numbers[2:]) <= 0:
        raise ValueError("it needs X,Y,W,H in whole pixels, such as 100,80,640,456")
    return numbers


Attach = Annotated[str | None, option(SOURCE, "[TITLE]", "Use the running game that has this title.")]
Region = Annotated[
    tuple[int, int, int, int] | None,
    option(
        SOURCE,
        "X,Y,W,H",
        "Use a running game in this part of the screen.",
        converter=_region,
        n_tokens=1,
        allow_leading_hyphen=True,
    ),
]
EditionName = Annotated[
    str | None, option(EMULATOR, "NAME", f"{' or '.join(EDITION_NAMES)}.", "found from the picture")
]
RomPath = Annotated[str | None, option(EMULATOR, "PATH", "Your own cartridge or arcade ROM set.")]
Delay = Annotated[
    int | None, option(EMULATOR, "FRAMES", "How late keys arrive.", "measured; in lock step, 0")
]
Private = Annotated[bool, option(EMULATOR, None, "Use a virtual display, and leave your keyboard alone.")]


@dataclass(kw_only=True)
class ConnectionOptions:
    """The options that choose a game, as the user gave them. None means that one was left out."""

    emulator: Annotated[
        str | None,
        option(
            SOURCE,
            "NAME",
            "Launch this emulator.",
            f"{DEFAULT_WINDOW} for play, else {DEFAULT_LOCK_STEP}",
            choices=get_args(EmulatorName),
        ),
    ] = None
    attach: Attach = None
    region: Region = None
    program: Annotated[str | None, option(SOURCE, "COMMAND", "Play this program through its pipes.")] = None
    edition: EditionName = None
    rom: RomPath = None
    profile: Annotated[Path | None, option(EMULATOR, "FILE", "A file of a game's colours and keys.")] = None
    core: Annotated[
        Path | None, option(EMULATOR, "FILE", "RetroArch's core.", "the one that you installed")
    ] = None
    keys: Annotated[
        str | None,
        option(EMULATOR, "KEYS", "Steer a running game by wasd, numpad or UP,LEFT,DOWN,RIGHT.", "arrows"),
    ] = None
    start_keys: Annotated[
        str | None, option(EMULATOR, "KEY,KEY", "Start a running game by these.", "the emulator's usual keys")
    ] = None
    delay: Delay = None
    speed: Annotated[float | None, option(EMULATOR, "X", "The speed of a game in a window.", SPEED)] = None
    private: Private = False
    visible: Annotated[bool, option(EMULATOR, None, "Show the display of --private in a window.")] = False
    sticky: Annotated[
        float | None, option(EMULATOR, "P", "The chance that a frame repeats the last key.", STICKY)
    ] = None
    ghosts: Annotated[int | None, option(EMULATOR, "N", "Play headless against N ghosts.", GHOSTS)] = None
    level: Annotated[
        str | None,
        option(EMULATOR, "N|A-B", "Begin on level N; or play one level a game, from A to B in turn.", 1),
    ] = None
    hard: Annotated[
        bool, option(EMULATOR, None, "Begin simulated games with the ghosts near, and let keys be late.")
    ] = False

    def __post_init__(self) -> None:
        check_ranges(**vars(self))
