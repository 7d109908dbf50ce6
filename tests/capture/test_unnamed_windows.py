"""A window that the user has not named gets no key until it has proved to be the game."""

import sys

import cv2
import pytest

from harness.drawn_arcade import draw
from harness.support import maze_pictures
from mspacbot.capture import finding
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.opening import open_connection
from mspacbot.emulators.table import emulator_titled
from mspacbot.errors import Fault
from mspacbot.files.profile import Profile

VIEWER = """
import itertools, sys, time, pygame
pygame.display.init()
pygame.display.set_caption(sys.argv[1])
pictures = [pygame.image.load(name) for name in sys.argv[2:]]
window = pygame.display.set_mode((448, 576) if pictures[0].get_height() == 288 else (640, 420))
for count, picture in enumerate(itertools.cycle(pictures)):
    pygame.transform.scale(picture.convert(), window.get_size(), window)
    window.fill((count % 256,) * 3, (300, 4, 2, 16))  # a caret that fades
    pygame.display.flip()
    if any(event.type == pygame.KEYDOWN for event in pygame.event.get()):
        sys.exit()
    time.sleep(0.03)
"""


def show(desktop, folder, title, pictures):
    """The viewer ends at the first key."""
    files = [str(folder / f"{number}.png") for number in range(len(pictures))]
    for file, picture in zip(files, pictures, strict=True):
        cv2.imwrite(file, picture[..., ::-1])
    viewer = desktop.start(sys.executable, "-c", VIEWER, title, *files)
    desktop.window_titled(title)
    return viewer


def attach(**settings):
    def look():
        with open_connection(ConnectionSettings(emulator=None, edition=None, **settings)) as connection:
            return connection.edition

    return finding.keep_trying(look, 10)  # the viewer may not have drawn yet


@pytest.mark.parametrize(
    ("title", "picture", "profile"),
    [
        ("notes", lambda: maze_pictures()[0], None),
        ("Stella and Ms. Pac-Man.odt", lambda: draw(banner="GAME  OVER"), Profile(start=("5",))),
    ],
    ids=["atari", "arcade"],
)
def test_a_screenshot_gets_no_key_unless_its_window_is_named(
    desktop, tmp_path, monkeypatch, title, picture, profile
):
    monkeypatch.setattr(finding, "WATCH_SECONDS", 1)
    viewer = show(desktop, tmp_path, title, [picture()])
    with pytest.raises(Fault, match="stands still"):
        attach(profile=profile)
    assert attach(title=title)
    assert viewer.poll() is None


def test_a_game_under_an_unknown_title_is_taken_once_it_moves(desktop, tmp_path):
    show(desktop, tmp_path, "my port", [draw((x, 211)) for x in range(110, 90, -1)])
    assert attach() == "arcade"


@pytest.mark.parametrize(
    ("title", "machine"),
    [
        ('Stella 6.7: "Ms. Pac-Man (1983) (Atari)"', "a2600"),
        ("Atari 2600 (NTSC) [a2600] - MAME 0.251 (LP64)", "a2600"),
        ("Ms. Pac-Man [mspacman] - MAME 0.251 (LP64)", "mspacman"),
        ("MAME: Ms. Pac-Man [mspacman]", "mspacman"),
    ],
)
def test_only_an_emulators_whole_title_is_trusted(title, machine):
    assert emulator_titled(title).machine == machine
    assert [emulator_titled(title + tail) for tail in (".png", " - Mozilla Firefox")] == [None, None]


def test_a_page_about_retroarch_is_not_retroarch():
    assert emulator_titled("RetroArch - Wikipedia - Mozilla Firefox") is None
