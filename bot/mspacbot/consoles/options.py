"""Where to play, as a user says it: on the command line, to `evaluate`, or to the Gymnasium environment."""

from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING

from mspacbot.errors import BadInput

if TYPE_CHECKING:
    from mspacbot_calibration.profile import Profile

RANGES: dict[str, tuple[type[int] | type[float], float, float]] = {
    "seed": (int, 0, 2**31 - 1),
    "frames": (int, 0, 10**8),
    "workers": (int, 1, 256),
    "delay": (int, 0, 30),
    "ghosts": (int, 1, 4),
    "speed": (float, 0.1, 8),
    "sticky": (float, 0, 1),
}


def check_ranges(**values: object) -> None:
    for name, value in values.items():
        kind, least, most = RANGES[name]
        if value is not None and not (
            isinstance(value, Integral if kind is int else Real) and least <= float(value) <= most
        ):
            noun = "a whole number" if kind is int else "a number"
            raise BadInput(f"{name} is {value!r:.40}; make it {noun} from {least:,} to {most:,}.")


def refuse(reason: str, **options: object) -> None:
    """Refuse the first of these options that was given."""
    for name, value in options.items():
        if value is not None and value is not False:
            raise BadInput(f"--{name.replace('_', '-')} {reason}.")


@dataclass(kw_only=True)
class ConsoleOptions:
    emulator: str | None = None
    edition: str | None = None
    rom: str | None = None
    sticky: float | None = None
    delay: int | None = None
    ghosts: int | None = None
    speed: float | None = None
    private: bool = False
    visible: bool = False
    program: str | None = None
    attach: str | None = None
    region: tuple[int, int, int, int] | None = None
    profile: "Path | Profile | None" = None

    def __post_init__(self) -> None:
        check_ranges(sticky=self.sticky, delay=self.delay, ghosts=self.ghosts, speed=self.speed)
