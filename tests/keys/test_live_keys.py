"""Keys reach the game's window and no other, and none stays down."""

import json
import os
import shutil
import signal
import time

import psutil
import pytest

from harness.support import (
    EXAMPLES,
    FRAMES_TO_SCORE,
    assert_refused,
    hear,
    playing,
    require,
    run,
    wait_for,
    wait_until_steering,
)


def test_nothing_is_typed_without_the_focus_and_it_is_not_taken_back(desktop, bystander):
    with playing("play", "--emulator", "stella") as bot:
        wait_until_steering(bystander)
        bystander.take_focus()
        time.sleep(3)
        assert (bystander.presses(), bystander.any_key_down()) == (0, False)
        assert desktop.windows.has_focus(bystander.known_as)
        desktop.windows.activate(desktop.window_titled("Stella"))
        wait_for(bystander.any_key_down)
        bot.terminate()
        assert "does not have the focus" in bot.communicate()[1]


@pytest.mark.parametrize(
    "number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL], ids=lambda number: number.name
)
def test_every_way_out_releases_the_keys_and_ends_the_emulator(desktop, bystander, number):
    with playing("play", "--emulator", "stella") as bot:
        wait_until_steering(bystander)
        children = psutil.Process(bot.pid).children()
        assert "stella" in [child.name() for child in children]
        bot.send_signal(number)
        output, errors = bot.communicate()
    assert not bystander.any_key_down()
    wait_for(
        lambda: all(not child.is_running() or child.status() == psutil.STATUS_ZOMBIE for child in children)
    )
    assert "Traceback" not in errors
    if number != signal.SIGKILL:
        assert (bot.returncode, json.loads(output)["end"]) == (128 + number, "stopped")


@pytest.mark.parametrize(
    "way", [["--attach"], ["--attach", "Stella"], ["--attach", "notes"], ["--region", "0,0,400,300"]], ids=str
)
def test_with_no_game_on_screen_no_key_is_pressed(bystander, way):
    bystander.take_focus()
    assert_refused(run("play", *way, env=os.environ), 1, "No ")
    assert bystander.presses() == 0


def test_a_bot_that_is_suspended_lets_go_of_its_key_and_then_plays_on(desktop, bystander):
    with playing("play", "--emulator", "stella") as bot:
        wait_until_steering(bystander)
        bot.send_signal(signal.SIGSTOP)
        bystander.take_focus()
        time.sleep(1.5)
        assert (bystander.presses(), bystander.any_key_down()) == (0, False)
        desktop.windows.activate(desktop.window_titled("Stella"))
        bot.send_signal(signal.SIGCONT)
        wait_for(bystander.any_key_down)
        bot.terminate()
        assert "held up" in bot.communicate()[1]


def test_a_closed_window_ends_play_with_a_message(desktop, bystander, kept_faults):
    stella = desktop.start_stella()
    with playing("play", "--attach") as bot:
        wait_until_steering(bystander)
        stella.kill()
        output, errors = bot.communicate()
    assert (bot.returncode, json.loads(output)["end"], bystander.any_key_down()) == (1, "fault", False)
    (clip,) = kept_faults.iterdir()
    assert ("window has closed" in errors, str(clip) in errors) == (True, True)


@pytest.mark.slow
def test_evolve_plays_again_a_game_whose_emulator_was_killed(tmp_path):
    require("Xvfb", "stella")
    options = [
        "--private",  # where she is not left to die after each cut
        "--emulator",
        "stella",
        "--speed",
        2,
        "--games",
        1,
        "--frames",
        FRAMES_TO_SCORE,
        "--generations",
        1,
        "--final-games",
        0,
    ]
    with playing("evolve", tmp_path, "--params", "poor", *options) as bot:
        hear(bot, "Found")
        time.sleep(3)  # into the first game
        next(child for child in psutil.Process(bot.pid).children() if child.name() == "stella").kill()
        errors = bot.communicate()[1]
    assert bot.returncode == 0, errors
    assert "Launching it again" in errors
    games = [json.loads(line) for line in (tmp_path / "games.jsonl").read_text().splitlines()]
    assert [(game["frames"] >= FRAMES_TO_SCORE, game["score"] > 0) for game in games] == [(True, True)] * 2


@pytest.mark.parametrize("desktop", [True, False], ids=["openbox", "no window manager"], indirect=True)
def test_the_live_view_neither_covers_the_game_nor_takes_its_focus(desktop, bystander):
    with playing("play", "--emulator", "stella", "--show"):
        view, game = desktop.window_titled("live view"), desktop.window_titled("Stella")
        wait_until_steering(bystander)
        assert desktop.windows.has_focus(game)
        box = desktop.windows.box(view)
        assert not box.clipped_to(desktop.windows.box(game)).area
        wait_for(
            lambda: (
                desktop.screenshot()[box.top : box.top + box.height, box.left : box.left + box.width].std()
                > 30
            )
        )
    wait_for(lambda: "live view" not in str(desktop.windows.listed()))


def test_an_outside_agent_plays_in_the_window_and_its_error_releases_the_keys(desktop, bystander, tmp_path):
    shutil.copy(EXAMPLES / "greedy.py", tmp_path)
    (tmp_path / "tiring.py").write_text(
        "from greedy import Greedy\nclass Tiring(Greedy):\n    def decide(self, situation):\n"
        "        assert situation.world.score < 150, 'enough'\n        return super().decide(situation)\n"
    )
    with playing(
        "play", "--emulator", "stella", "--speed", 2, "--agent", f"{tmp_path}/tiring.py:Tiring"
    ) as bot:
        output, errors = bot.communicate()
    assert (bot.returncode, bystander.any_key_down()) == (1, False)
    assert json.loads(output.splitlines()[-1])["score"] >= 100
    assert "AssertionError: enough" in errors


def test_it_waits_while_a_person_holds_a_modifier(desktop, bystander):
    with playing("play", "--emulator", "stella", "--agent", "handa", "--speed", 0.5) as bot:
        hear(bot, "Found")
        for key, name in (("Shift_L", "Shift"), ("Alt_L", "Alt")):
            wait_until_steering(bystander)
            code = bystander.hold(key)
            hear(bot, f"{name} key is held")
            for _ in range(30):
                assert int.from_bytes(bytes(bystander.server.query_keymap()), "little") == 1 << code
                time.sleep(0.02)
            bystander.hold(key, down=False)
            wait_for(bystander.any_key_down)


def test_a_display_that_dies_gives_a_message_and_no_traceback():
    require("Xvfb", "stella")
    with playing("play", "--emulator", "stella", "--agent", "handa", "--private") as bot:
        hear(bot, "Found")
        time.sleep(1.5)
        next(child for child in psutil.Process(bot.pid).children() if child.name() == "Xvfb").kill()
        errors = bot.communicate()[1]
    assert (bot.returncode, "Traceback" in errors) == (1, False), errors
    assert errors.splitlines()[-1].startswith("mspacbot: ")
