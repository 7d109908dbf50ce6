"""The one table of emulators: how each is launched, recognised and started."""

import os
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from mspacbot.editions.arcade.rom import CLONES, PARENT
from mspacbot.errors import BadInput, Fault
from mspacbot.options import DEFAULT_WINDOW

_ON_WINDOWS, _ON_MACOS = sys.platform == "win32", sys.platform == "darwin"
_MAC_APPS = tuple(f"/Applications/{name}.app/Contents/MacOS" for name in ("Stella", "RetroArch"))
_WINDOWS_STELLA = str(Path(os.environ.get("PROGRAMFILES", ""), "Stella"))
_OTHER_PLACES = (_WINDOWS_STELLA,) if _ON_WINDOWS else ("/usr/games", "/usr/local/games", *_MAC_APPS)
_FLATPAKS = {
    "stella": "io.github.stella_emu.Stella",
    "mame": "org.mamedev.MAME",
    "retroarch": "org.libretro.RetroArch",
}
_FLATPAK_PLACES = ("/var/lib/flatpak/exports/bin", "~/.local/share/flatpak/exports/bin")


class Mode(Enum):
    WINDOW = auto()
    LOCK_STEP = auto()
    """It waits for the bot's stick before each frame."""
    SIMULATION = auto()
    """It is simulated, and has no pictures."""


@dataclass(frozen=True)
class Emulator:
    """One emulator of one machine."""

    name: str
    machine: str
    """The machine that it emulates, as an edition's `Rom` names it."""
    mode: Mode = Mode.WINDOW
    program: str = ""
    arguments: str = ""
    """Split at spaces; then {folder}, {rom}, {speed}, {core} and {scripts} (this folder) are filled in.

    So is {arcade_size}: the arcade's picture, doubled if the screen is high enough.
    """
    title: str = ""
    """A pattern for its window's whole title while it runs this game."""
    title_names_game: bool = True
    """False if its title is the same for every game, so that only its picture can tell which one runs."""
    start: tuple[str, ...] = ("space",)
    dismiss: tuple[str, ...] = ()
    """Keys that get past its warning and information screens, and do nothing in the game."""
    rom_folder: str = "."
    """Where in the throw-away folder the ROM must lie."""
    only_agent: str | None = None
    fewer_ghosts: bool = False
    """It takes --ghosts."""
    any_level: bool = False
    """It takes --level."""
    own_delay: int = 0
    """In lock step, the frames by which it is slower to show a key's effect than the game itself."""
    version_from: str = "ale-py"
    """For a program of its own, the arguments that make it say its version; otherwise the package."""
    settings_in_home: str = ""
    """Where under HOME it keeps files of its own, if no argument can prevent that."""
    polls_keyboard: bool = False
    """It reads the keyboard's state, and so misses key events that are addressed to its window."""

    @property
    def has_speed(self) -> bool:
        return "{speed}" in self.arguments

    def own_home(self, folder: Path) -> dict[str, str]:
        """Return the environment variables that keep it away from the user's own settings."""
        if not self.settings_in_home:
            return {}
        (folder / self.settings_in_home).mkdir(parents=True, exist_ok=True)
        # Without this cookie, X would not admit it.
        cookie = os.environ.get("XAUTHORITY", str(Path.home() / ".Xauthority"))
        return {"XAUTHORITY": cookie, "HOME": str(folder), "XDG_CONFIG_HOME": str(folder / ".config")}

    def command(self, folder: Path, arguments: str = "", **values: object) -> list[str]:
        """Return the command that runs the game, or that runs the program with other `arguments`."""
        values |= {"folder": folder, "scripts": Path(__file__).parent}
        words = [word.format(**values) for word in (arguments or self.arguments).split()]
        return [find_program(self.program), *words]


_MAME = (
    "-window -sound none -skip_gameinfo -noreadconfig -cfg_directory {folder} "
    "-video soft -nofilter -nomouse -speed {speed} "
    # On Windows, -resolution is the size when maximised, and raw input ignores made-up keys.
    + ("-maximize -keyboardprovider win32" if _ON_WINDOWS else "-nomaximize")
)
_ARCADE_SET = "{rom.stem} -rompath {rom.parent}"
_MAME_TITLE = r"MAME: .*\[{0}\]|.*\[{0}\].* - MAME [\d.]+( \(.*\))?"  # older, and newer
_TYPE_OK = ("o", "k")  # old versions ask to "type OK", and new ones for any key
_MAME_IN_LOCK_STEP = (
    "-video none -sound none -nothrottle -frameskip 0 -skip_gameinfo -noreadconfig -noplugins "
    "-cfg_directory {folder} -nvram_directory {folder} -autoboot_delay 0 -autoboot_script {scripts}/mame.lua"
)

USERS_PROGRAM = Emulator("--program", "", Mode.LOCK_STEP, version_from="mspacbot")
EMULATORS = (
    Emulator(
        "builtin",
        "a2600",
        program=sys.executable,
        arguments="-P -m mspacbot.emulators.builtin --rom {rom} --speed {speed}",
        title=r"Ms\. Pac-Man \(mspacbot builtin\)",
    ),
    Emulator(
        "stella",
        "a2600",
        program="stella",
        version_from="" if _ON_WINDOWS else "-basedir {folder} -help",  # there it writes on the terminal
        settings_in_home="Library/Application Support/Stella" if _ON_MACOS else "",  # it ignores -basedir
        # Stella saves its flags as settings, hence the private folder.
        arguments="-basedir {folder} -video software -audio.enabled 0 -fullscreen 0 -tia.zoom 2 "
        "-tia.correct_aspect 0 -tv.phosphor byrom -pp NO -uimessages 0 -grabmouse 0 -speed {speed} "
        # Without this, Cocoa hands Stella the ROM as a document, and Stella drops all other arguments.
        + "-NSTreatUnknownArgumentsAsOpen NO " * _ON_MACOS
        + "{rom}",
        title=r'Stella [^ ]+: "Ms\. Pac-Man.*"',
    ),
    Emulator(
        "mame",
        "a2600",
        program="mame",
        version_from="-version",
        arguments="a2600 -cart {rom} -nokeepaspect -resolution 704x446 " + _MAME,
        title=_MAME_TITLE.format("a2600"),
        start=("ctrl_l",),
    ),
    Emulator(
        "mame",
        "mspacman",
        program="mame",
        version_from="-version",
        arguments=f"{_ARCADE_SET} -resolution {{arcade_size}} -nounevenstretch -effect none -throttle "
        f"-frameskip 0 {_MAME}",
        title=_MAME_TITLE.format(f"(?:{'|'.join((PARENT, *CLONES))})"),
        start=("5", "1"),
        dismiss=_TYPE_OK,
    ),
    *(
        Emulator(
            "retroarch",
            machine,
            program="retroarch",
            version_from="--version",
            arguments="--config {scripts}/retroarch.cfg --libretro {core} {rom}",
            title=r"RetroArch (Stella|FinalBurn|FB Alpha|MAME)\b.*",
            title_names_game=False,
            start=start,
            # FinalBurn Neo runs a set with wrong checksums only from here.
            rom_folder="fbneo/patched",
            settings_in_home=".config/retroarch",
            polls_keyboard=True,
        )
        for machine, start in (("a2600", ("z",)), ("mspacman", ("shift_r", "enter")))
    ),
    Emulator("headless", "a2600", Mode.LOCK_STEP, fewer_ghosts=True, any_level=True),
    *(
        Emulator(
            name,
            machine,
            Mode.LOCK_STEP,
            program="mame",
            arguments=f"{game} {_MAME_IN_LOCK_STEP}",
            own_delay=2,
            version_from="-version",
        )
        for name, machine, game in (
            ("headless", "mspacman", _ARCADE_SET),
            ("mame-headless", "mspacman", _ARCADE_SET),
            ("mame-headless", "a2600", "a2600 -cart {rom}"),
        )
    ),
    *(
        Emulator("simulated", each, Mode.SIMULATION, any_level=True, version_from="mspacbot")
        for each in ("a2600", "mspacman")
    ),
    Emulator("simplified", "a2600", Mode.SIMULATION, only_agent="gallagher", version_from="mspacbot"),
)
EMULATOR_NAMES = tuple(dict.fromkeys(emulator.name for emulator in EMULATORS))


def emulators_named(name: str) -> list[Emulator]:
    """Return the emulator's rows, one for each machine. They all have the same mode."""
    if name not in EMULATOR_NAMES:
        raise BadInput(f"There is no emulator {name!r:.80}. Choose from: {', '.join(EMULATOR_NAMES)}.")
    return [emulator for emulator in EMULATORS if emulator.name == name]


def find_emulator(name: str, machine: str) -> Emulator:
    for emulator in emulators_named(name):
        if emulator.machine == machine:
            return emulator
    raise BadInput(f"--emulator {name} cannot run that edition. {ways_to_run(machine)}")


def ways_to_run(machine: str) -> str:
    """Return advice on how to run a game that does not come with the bot."""
    rows = (each for each in EMULATORS if each.machine == machine and each.mode is not Mode.SIMULATION)
    names = " or ".join(f"--emulator {each.name}" for each in rows)
    return (
        f"It needs your own copy of the game: give --rom {machine}.zip with {names}; "
        "or a remake in lock step with --program COMMAND (docs/formats.md); "
        "or start the game yourself and give --attach."
    )


def emulator_titled(title: str, machine: str | None = None) -> Emulator | None:
    """Return the row whose window has this title. `machine` chooses among rows that share a title."""
    rows = (each for each in EMULATORS if each.title and machine in (None, each.machine))
    return next((each for each in rows if re.fullmatch(each.title, title)), None)


def _how_to_get(name: str) -> str:
    flatpak = _FLATPAKS.get(name, name)
    if any(shutil.which(flatpak, path=os.path.expanduser(place)) for place in _FLATPAK_PLACES):  # noqa: PTH111
        return (
            "The bot cannot launch its Flatpak, whose sandbox hides the ROM and the process. "
            "Start the game with "
            f"`flatpak run --socket=x11 --nosocket=wayland --env=SDL_VIDEODRIVER=x11 {flatpak}` "
            "and use `play --attach`"
        )
    if _ON_WINDOWS:
        return "Install it and add its folder to PATH"
    return f"Install it ({'Homebrew: brew' if _ON_MACOS else 'Debian: apt'} install {name})"


def find_program(name: str) -> str:
    program = shutil.which(name, path=os.pathsep.join((*os.get_exec_path(), *_OTHER_PLACES)))
    if not program:
        raise Fault(
            f"{name} is not installed, or not on PATH. {_how_to_get(name)}, "
            f"or use `play --emulator {DEFAULT_WINDOW}`."
        )
    if program.startswith("/snap/bin/") and not Path(tempfile.gettempdir()).is_relative_to(Path.home()):
        raise Fault(
            f"{name} is a Snap, which cannot read the ROM's copy in {tempfile.gettempdir()}. "
            "Set TMPDIR to a folder in your home that is not hidden."
        )
    return program
