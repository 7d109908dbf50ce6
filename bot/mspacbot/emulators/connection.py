"""What every connection does, and the settings that choose one."""

import time
from collections import deque
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from mspacbot.editions import DEFAULT_EDITION, find_edition
from mspacbot.editions.arcade.rom import Clone
from mspacbot.editions.edition import Edition
from mspacbot.emulators.levels import Levels, parse_levels
from mspacbot.emulators.simplified_settings import SimplifiedSettings
from mspacbot.emulators.table import USERS_PROGRAM, Emulator, Mode, find_emulator
from mspacbot.files.profile import Profile
from mspacbot.files.writing import writing_to
from mspacbot.game.simulator import Simulator
from mspacbot.model import Picture, Stick
from mspacbot.options import DEFAULT_LOCK_STEP, GHOSTS, MAX_DELAY, SPEED, STICKY, ConnectionOptions
from mspacbot_calibration import Colours


class Frame(NamedTuple):
    picture: Picture
    """The game's own pixels, in RGB."""
    elapsed: int
    """Game frames since the last picture."""
    time: float
    """When the picture was in hand, in seconds."""
    fresh: bool = True
    """Whether the picture differs from the last one."""
    ended: bool = False
    """The connection itself knows that the game is over."""
    trouble: str = ""
    """Why the game cannot be seen or steered just now."""
    still: float = 0.0
    """Seconds for which the picture has not changed."""
    game: Simulator | None = None
    """The simulator's game, which it gives in place of a picture."""


class GameConnection:
    """Gives the loop a game's pictures, and takes its stick. The methods without a body are optional."""

    edition: str
    delay: float | None
    """Frames by which keys are late, where the connection knows it."""
    colours: Colours
    lock_step: bool
    levels: Levels
    focus_elsewhere = False
    """A person has turned to another window."""

    def prepare(self, seed: int) -> None:
        """Get ready for another game."""

    def grab(self) -> Frame:
        """Wait for the next picture."""
        raise NotImplementedError

    def hold(self, stick: Stick) -> None:
        raise NotImplementedError

    def release(self) -> None:
        """Let go of every key at once, without ever raising an error."""
        self.hold(Stick.NOOP)

    def press_start(self, *, insist: bool = True) -> None:
        """Ask for a new game. Harmless during one, and may be called on every frame.

        With `insist`, no game can be on, so presses that keep doing nothing are a `Fault`.
        """

    def press_afresh(self) -> None:
        """Have the next `hold` press its key again: after a pause, an emulator forgets what is down."""

    def keys_ignored(self, *, always: bool) -> None:
        """Report that she stands still against the stick. If she has `always` done so, that is a `Fault`."""

    def search(self) -> None:
        """The last picture was unreadable: look for the game again."""

    def now(self) -> float:
        """Return the time by the clock of `Frame.time`."""
        return time.perf_counter()


class LockStepConnection(GameConnection):
    """The base of the connections to games that wait for the bot, and are given the stick on every frame."""

    lock_step = True

    def __init__(self, settings: "ConnectionSettings") -> None:
        self._settings, self.edition, self.levels = settings, settings.game.name, settings.levels
        own_delay = settings.launched.own_delay if settings.launched else 0
        self.delay: float | None = min((settings.delay or 0) + own_delay, MAX_DELAY)
        self.colours: Colours = {}

    def prepare(self, seed: int) -> None:
        self._held = Stick.NOOP.name
        self._on_their_way = deque([self._held] * (self._settings.delay or 0))

    def _arriving(self) -> str:
        """Send off what is held, and return the name of the input that reaches the game after the delay."""
        self._on_their_way.append(self._held)
        return self._on_their_way.popleft()

    def hold(self, stick: Stick) -> None:
        self._held = stick.name


class ConnectionSettings(msgspec.Struct, frozen=True, kw_only=True):
    emulator: str | None = DEFAULT_LOCK_STEP
    """None stands for a game that is already running."""
    edition: str | None = DEFAULT_EDITION
    """None means that the edition is to be found from the picture of a running game."""
    rom: str | None = None
    clone: Clone | None = None
    """Which variant of the arcade game the ROM is, if it is not the original."""
    core: str | None = None
    """The path of RetroArch's core. Loading it runs code, so a resumed run looks for it afresh."""
    sticky: float = STICKY
    delay: int | None = None
    ghosts: int = GHOSTS
    level: str | None = None
    """The level or range of levels, as `--level` gives it."""
    hard: bool = False
    """A simulated game begins in a hard position, and its keys are sometimes late."""
    speed: float = SPEED
    private: bool = False
    visible: bool = False
    """The private display has a window on the user's desktop."""
    title: str | None = None
    region: tuple[int, int, int, int] | None = None
    profile: Profile | None = None
    program: str | None = None
    """The user's command. Stored in a run, it is started only when the command line names it too."""
    simulation: SimplifiedSettings | None = None
    """The settings of Gallagher and Ryan's game. A run stores them, so that a new fit changes no run."""

    @property
    def game(self) -> Edition:
        """The edition's facts. While the edition is unknown, they are those of the default edition."""
        return find_edition(self.edition or DEFAULT_EDITION)

    @property
    def launched(self) -> Emulator | None:
        """The emulator that the bot launches. None for a game that is already running."""
        if self.emulator is None:
            return None if self.program is None else USERS_PROGRAM
        return find_emulator(self.emulator, self.game.rom.machine)

    @property
    def levels(self) -> Levels:
        return parse_levels(self.level)

    @property
    def mode(self) -> Mode:
        return emulator.mode if (emulator := self.launched) else Mode.WINDOW

    @property
    def windowed(self) -> bool:
        return self.mode is Mode.WINDOW

    @property
    def simulated(self) -> bool:
        return self.mode is Mode.SIMULATION

    @property
    def can_be_slowed(self) -> bool:
        return (emulator := self.launched) is not None and emulator.has_speed

    def as_options(self) -> dict[str, Any]:
        """Return the options that choose these settings, except the profile and any default values."""
        usual, names = ConnectionSettings(), (each.name for each in fields(ConnectionOptions))
        options = {n: getattr(self, n) for n in names if getattr(self, n, None) != getattr(usual, n, None)}
        options |= {"attach": self.title or ""} if not (self.launched or self.region) else {}
        return {name: value for name, value in options.items() if name not in ("profile", "visible")}

    def prepare_launch(self, folder: Path, arcade_size: str = "") -> list[str]:
        """Put the ROM and the emulator's settings in a temporary folder, and return its command."""
        emulator = self.launched
        assert emulator is not None
        with writing_to(folder):
            (roms := folder / emulator.rom_folder).mkdir(parents=True, exist_ok=True)
            rom = self.game.rom.place(self.rom, roms, self.clone)
        return emulator.command(folder, rom=rom, speed=self.speed, core=self.core, arcade_size=arcade_size)
