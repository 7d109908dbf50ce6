"""A ROM set of our own drawings and our own program, for MAME's real mspacman driver.

It proves the launch, the picture and the inputs. It is not the game: its ghosts stand still.
"""

import subprocess
from functools import cache
from pathlib import Path
from zipfile import ZipFile

import cv2
import numpy as np

from harness.drawn_arcade import RGB, draw, write
from mspacbot_calibration.arcade import MARQUEE
from mspacbot_templates.arcade import PLANS

COLOURS = ["black", "white", "pacman", "red", "pink", "cyan", "orange", "edible", "peach"]
_VALUES = np.array([RGB.get(name, (0, 0, 0)) for name in COLOURS])
_LEVELS, _BLUES = np.array([0, 0x21, 0x47, 0x68, 0x97, 0xB8, 0xDE, 0xFF]), np.array([0, 0x51, 0xAE, 0xFF])
# The program knows these by their numbers, as it does the first tiles.
_PALETTES = [[], ["white"], ["pacman", "red"], *([name, "white", "edible"] for name in COLOURS[3:7])]
RENAMED = {
    "mspacman": {},
    "mspacmnf": {"pacman.6f": "pacfast.6f"},
    "mspacmat": {"u6": "u6pacatk"},
    "mspacmab": dict(
        zip(
            ("pacman.6e", "pacman.6f", "pacman.6h", "pacman.6j", "u6", "u7"),
            (f"boot{number}" for number in range(1, 7)),
            strict=True,
        )
    ),
}


def _offset(column, row):
    """Return a tile's offset in the screen's memory."""
    if 2 <= row < 34:
        return 32 * (29 - column) + row - 2
    return (0x3C0 + 32 * row if row < 2 else 32 * (row - 34)) + 29 - column


def _strip(pixels):
    """Eight rows of four pixels of two bits."""
    return np.packbits(np.hstack([pixels >> 1, pixels & 1]).astype(bool), axis=1).tobytes()


class _Graphics:
    def __init__(self):
        self.palettes = [[0, *map(COLOURS.index, names)] for names in _PALETTES]
        self.tiles = []

    def _pens(self, picture):
        """Its pixels as a palette numbers them, turned as the monitor lies, and that palette's number."""
        colours = np.abs(picture[..., None, :] - _VALUES).sum(axis=-1).argmin(axis=-1)
        used = {0, *colours.flat}
        if not any(used <= set(palette) for palette in self.palettes):
            self.palettes.append(sorted(used))
        number, palette = next(each for each in enumerate(self.palettes[1:], 1) if used <= set(each[1]))
        assert len(palette) <= 4
        return np.rot90(np.vectorize(palette.index)(colours)), number

    def tile(self, picture):
        pens, palette = self._pens(picture)
        if (data := _strip(pens[:, 4:]) + _strip(pens[:, :4])) not in self.tiles:
            self.tiles.append(data)
        return self.tiles.index(data), palette

    def sprite(self, picture):
        pens = self._pens(picture)[0]
        return b"".join(
            _strip(pens[top : top + 8, left : left + 4]) for top in (0, 8) for left in (12, 0, 4, 8)
        )

    def screen(self, picture):
        memory, known = np.zeros((2, 1024), np.uint8), {}
        for row, column in np.ndindex(36, 28):
            patch = picture[8 * row : 8 * row + 8, 8 * column : 8 * column + 8]
            if (key := patch.tobytes()) not in known:
                known[key] = self.tile(patch)
            memory[:, _offset(column, row)] = known[key]
        return memory.tobytes()


def _black():
    return np.zeros((288, 224, 3), np.uint8)


def _text_screen(bottom="CREDIT"):
    picture = _black()
    write(picture, "HIGH SCORE", 72, 0)
    write(picture, "00", 40, 9)
    write(picture, bottom, 16, 280)
    return picture


def _attract():
    picture, (left, top, width, height) = _text_screen(), MARQUEE
    write(picture, "HOME MADE", 88, 56, "orange")
    lights = cv2.rectangle(_black(), (left, top), (left + width, top + height), RGB["red"], 2)
    picture[::2, ::2] |= lights[::2, ::2]
    picture[::2, 1::2] |= lights[::2, 1::2]
    return picture


def _push_start():
    picture = _text_screen()
    write(picture, "PRESS TO START", 48, 136, "orange")
    picture[232:248, 40:64] = RGB["edible"]
    return picture


def _maze(banner=""):
    return draw(her=None, ghosts=(), banner=banner)


def _cut(**what):
    """A sprite's 16 pixels square."""
    drawn, bare = draw(**{"her": None, "ghosts": ()} | what), draw(her=None, ghosts=())
    return np.where((drawn != bare).any(axis=2, keepdims=True), drawn, 0)[132:148, 104:120]


def _program(graphics):
    her, digits = _cut(her=(111, 139)), _black()
    write(digits, " 0123456789", 0, 1)
    dot = _maze()[32:40, 8:16]
    quarters = [her[top : top + 8, left : left + 8] for left in (0, 8) for top in (0, 8)]
    for patch in (*(digits[:8, left : left + 8] for left in range(0, 88, 8)), dot, *quarters):
        graphics.tile(patch)
    corridors = bytearray(1024)
    for row, column in np.argwhere(PLANS[0].corridors).tolist():
        corridors[_offset(column, row)] = 0 < column < 27  # no tunnels
    source = Path(__file__).with_suffix(".asm")
    code = subprocess.run(["z80asm", "-o", "-", source], capture_output=True, check=True).stdout
    rows = b"".join(graphics.screen(_text_screen(words))[:64] for words in ("CREDIT", "FREE PLAY"))
    screens = (_attract(), _push_start(), _maze("READY"), _maze(), _maze("GAME  OVER"))
    parts = (code.ljust(0x800, b"\0"), corridors, rows.ljust(0x400, b"\0"), *map(graphics.screen, screens))
    return b"".join(parts).ljust(0x4000, b"\0")


def _colour_byte(red, green, blue):
    levels = (_LEVELS, red), (_LEVELS, green), (_BLUES, blue)
    return sum(int(np.abs(each - value).argmin()) << 3 * place for place, (each, value) in enumerate(levels))


@cache
def _files():
    graphics = _Graphics()
    program = _program(graphics)
    sprites = (
        bytes(64)
        + graphics.sprite(_cut(ghosts=[("red", (111, 139))]))
        + graphics.sprite(_cut(her=(111, 139)))
    )
    look_up = b"".join(bytes(palette).ljust(4, b"\0") for palette in graphics.palettes)
    contents = {
        **{f"pacman.6{chip}": (program[4096 * index :][:4096], 4096) for index, chip in enumerate("efhj")},
        "5e": (b"".join(graphics.tiles), 4096),
        "5f": (sprites, 4096),
        "82s123.7f": (bytes(_colour_byte(*colour) for colour in _VALUES), 32),
        "82s126.4a": (look_up, 256),
        **{name: (b"", size) for name, size in (("u5", 2048), ("u6", 4096), ("u7", 4096))},
        **dict.fromkeys(("82s126.1m", "82s126.3m"), (b"", 256)),
    }
    return {name: data.ljust(size, b"\0") for name, (data, size) in contents.items()}


def files_of(name="mspacman"):
    files = {RENAMED[name].get(file, file): data for file, data in _files().items()}
    return {file: data for file, data in files.items() if (name, file) != ("mspacmab", "u5")}


def write_set(path, files=None):
    """Write the set as a zip, a 7z or a folder, as the end of its name says."""
    files = files_of() if files is None else files
    if path.suffix == ".zip":
        with ZipFile(path, "w") as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        return path
    folder = path.with_name("unpacked") if path.suffix else path
    folder.mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    if path.suffix:
        subprocess.run(["7zz", "a", path, *files], cwd=folder, capture_output=True, check=True)
    return path


def write_switches(folder, name="mspacman", *, free_play=False, lives=3, bonus=True):
    """MAME's settings file for the board's switches."""
    switches = (
        (3, 1, 0 if free_play else 1),
        (12, 8, 4 * (1, 2, 3, 5).index(lives)),
        (48, 0, 0 if bonus else 48),
    )
    ports = "".join(
        f'<port tag=":DSW1" type="DIPSWITCH" mask="{mask}" defvalue="{usual}" value="{value}"/>'
        for mask, usual, value in switches
    )
    (folder / f"{name}.cfg").write_text(
        f'<mameconfig version="10"><system name="{name}"><input>{ports}</input></system></mameconfig>'
    )
