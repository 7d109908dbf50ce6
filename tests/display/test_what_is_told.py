import json
import os
import pty
import re
import subprocess
from contextlib import suppress

import cv2
import numpy as np
from PIL import Image

from harness.support import (
    COMMAND,
    assert_refused,
    lines,
    maze_pictures,
    require,
    run,
    wait_for,
    without_display,
)
from harness.x_desktop import open_desktop
from mspacbot.display.drawing import CHOSEN, FRUIT


def test_a_terminal_is_shown_how_the_game_stands():
    ours, theirs = pty.openpty()
    command = [
        *COMMAND,
        "play",
        "--emulator",
        "headless",
        "--agent",
        "handa",
        "--games",
        "1",
        "--frames",
        "900",
    ]
    with subprocess.Popen(
        [*command, "--json"], stdout=subprocess.PIPE, stderr=theirs, env=without_display() | {"TERM": "xterm"}
    ) as bot:
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # the terminal has closed
            while more := os.read(ours, 4096):
                shown += more
        game = json.loads(bot.stdout.read())
    os.close(ours)
    expected = rf"handa: {game['score']:,} points, level 1, 2 spare lives, [\d,]+ pictures a second, delay"
    assert re.search(expected, shown.decode())


def places_of(picture, colour):
    rows, columns = np.nonzero((np.array(Image.open(picture)) == colour).all(axis=2))
    return columns, rows


def test_the_picture_shows_the_rectangle_and_her_or_else_the_capture(tmp_path):
    desktop = np.full((600, 900, 3), (60, 110, 40), np.uint8)
    Image.fromarray(desktop).save(tmp_path / "empty.png")
    desktop[50:470, 100:740] = cv2.resize(maze_pictures()[0], (640, 420), interpolation=cv2.INTER_NEAREST)
    Image.fromarray(desktop).save(tmp_path / "game.png")
    out = tmp_path / "out.PNG"
    lines("calibrate", "--image", tmp_path / "game.png", "--picture", out)
    columns, rows = places_of(out, FRUIT)
    assert abs(np.ptp(columns[rows > 60]) - 640) < 10
    assert abs(np.ptp(rows[rows > 60]) - 420) < 10
    assert len(places_of(out, CHOSEN)[0]) > 200
    assert_refused(run("calibrate", "--image", tmp_path / "empty.png", "--picture", out), 1, "No Ms. Pac-Man")
    assert len(places_of(out, (60, 110, 40))[0]) == 600 * 900
    assert_refused(run("calibrate", "--image", out, "--picture", out), 2, "screenshot itself")


def test_a_profile_keeps_the_title_of_the_window_that_was_found(tmp_path):
    require("Xvfb", "openbox", "stella")
    with open_desktop("1280x800") as desktop:
        desktop.start_stella()
        files = ["--save", tmp_path / "profile.json", "--picture", tmp_path / "seen.png"]
        wait_for(lambda: run("calibrate", *files, env=dict(os.environ)).returncode == 0)
        title = desktop.window_titled("Ms. Pac-Man").title
    assert json.loads((tmp_path / "profile.json").read_text())["title"] == title
    assert len(places_of(tmp_path / "seen.png", FRUIT)[0]) > 2000
