"""Real emulators on Xvfb, played through real key presses."""

import itertools
import json
import os
import shutil
import time

import pytest

from harness.screen_score import last_pictures, shows_score
from harness.support import FRAMES_TO_SCORE, assert_refused, lines, require, run, slow, without_display
from harness.x_desktop import LEAN
from mspacbot import Bot
from mspacbot.emulators import table as emulators
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.opening import open_connection
from mspacbot.errors import Fault
from mspacbot.model import Stick

FAST = ["--agent", "random", "--speed", 4]  # a game is soon over


@pytest.mark.parametrize("emulator", ["headless", "mame-headless", "builtin", "stella", "mame"])
def test_the_connection_contract(emulator):
    """Native pictures come, the start key starts a game, and she goes where the stick points."""
    require("Xvfb", *{emulator.partition("-")[0]} - {"builtin", "headless"})
    bot = Bot()
    with open_connection(
        ConnectionSettings(emulator=emulator, private="headless" not in emulator, speed=2)
    ) as connection:
        connection.prepare(0)
        for stick, arrived in ((Stick.RIGHT, lambda her: her.x > 100), (Stick.LEFT, lambda her: her.x < 95)):
            for count in itertools.count():
                frame = connection.grab()
                assert (frame.picture.shape, frame.elapsed >= 1, count < 1500) == ((210, 160, 3), True, True)
                bot.act(frame.picture, frame.elapsed)
                connection.hold(stick if bot.in_game else Stick.NOOP)
                if not bot.in_game:
                    connection.press_start()
                elif bot.world.pacman and arrived(bot.world.pacman):
                    break
        assert bot.world.score > 0


@pytest.mark.parametrize("emulator", ["stella", slow("builtin")])
def test_a_second_game_follows_game_over(desktop, tmp_path, emulator):
    games = lines("play", "--emulator", emulator, "--games", 2, *FAST, "--record", tmp_path, env=os.environ)
    assert [game["end"] for game in games] == ["game_over"] * 2
    for game, picture in zip(games, last_pictures(tmp_path), strict=True):
        assert game["score"] > 0
        assert shows_score(picture, game["score"])
        assert not shows_score(picture, game["score"] + 10)
    frames = lines("replay", tmp_path)
    assert all(frame["stick"] == frame["recorded_stick"] for frame in frames)
    assert min(len(frame["dots"]) for frame in frames if frame["phase"] == "playing") < 150
    assert "Pac-Man" not in str(desktop.windows.listed())


@pytest.mark.parametrize(
    ("desktop", "ways"),
    [(True, ["--attach", "--profile"]), slow(False, ["--region"])],
    ids=["openbox", "no window manager"],
    indirect=["desktop"],
)
def test_a_running_game_by_title_region_and_profile(desktop, ways, tmp_path):
    stella = desktop.start_stella(f"{LEAN} -speed 2 -palette z26 -tv.scanlines 40 -tv.phosphor always")
    time.sleep(1)
    box = desktop.windows.box(desktop.window_titled("Ms. Pac-Man"))
    (found,) = lines("calibrate", "--save", tmp_path / "stella.json", env=os.environ)
    assert [found[name] for name in ("x", "y", "width", "height")] == pytest.approx(
        [box.left, box.top + 22, 640, 420], abs=2
    )
    region = ",".join(map(str, box))
    title = "ms.\N{NO-BREAK SPACE}pac-man "
    for way in ways:
        value = {"--attach": title, "--region": region, "--profile": tmp_path / "stella.json"}[way]
        (game,) = lines(
            "play",
            way,
            value,
            "--agent",
            "handa",
            "--speed",
            2,
            "--games",
            1,
            "--frames",
            FRAMES_TO_SCORE,
            env=os.environ,
        )
        assert game["score"] > 0
    assert stella.poll() is None


def test_play_with_no_options_and_no_display_takes_a_private_one():
    require("Xvfb")
    done = run("play", "--speed", 2, "--frames", FRAMES_TO_SCORE, "--games", 1, "--json")
    assert "private Xvfb" in done.stderr
    assert json.loads(done.stdout)["score"] > 0


@pytest.mark.slow
def test_live_evolution_on_two_private_displays(tmp_path):
    require("Xvfb", "stella")
    options = [
        "--emulator",
        "stella",
        "--speed",
        2,
        "--workers",
        2,
        "--games",
        1,
        "--frames",
        FRAMES_TO_SCORE,
        "--final-games",
        0,
    ]
    assert len(lines("evolve", tmp_path, *options, "--generations", 1)) == 1
    games = [json.loads(line) for line in (tmp_path / "games.jsonl").read_text().splitlines()]
    assert [game["score"] > 0 for game in games] == [True] * 2


def test_a_missing_emulator_is_named(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda *_, **__: None)
    with pytest.raises(Fault, match=r"stella is not installed.*apt install stella"):
        emulators.find_program("stella")


def test_a_display_that_does_not_answer_is_named():
    done = run("play", "--attach", env=without_display() | {"DISPLAY": "nonsense"})
    assert_refused(done, 1, "Cannot open the display")
