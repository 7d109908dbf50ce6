"""--keys, and the key that saves a clip, in a real Stella."""

import json
import os
import re
import shlex
import time

import cv2
import numpy as np
import pytest
from Xlib import XK

from harness.support import FRAMES_TO_SCORE, hear, lines, playing, run, wait_until_steering
from harness.x_desktop import LEAN
from mspacbot.capture.footage import read_footage
from mspacbot.files.profile import read_profile
from mspacbot.keys.controls import advice_on_keys, controls_for, with_keys


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("WASD", "w a s d"),
        ("i, j, k, l", "i j k l"),
        ("numpad", "kp_8 kp_4 kp_2 kp_6"),
        ("Num8,numpad4,KP_5,kp6", "kp_8 kp_4 kp_5 kp_6"),
        ("l,comma,.,slash", "l , . /"),
    ],
)
def test_keys_as_people_type_them(tmp_path, text, keys):
    arrows = with_keys(None, text, None).keys
    assert [arrows.up, arrows.left, arrows.down, arrows.right] == keys.split()
    (tmp_path / "p.json").write_text(
        json.dumps({"keys": dict(zip(("up", "left", "down", "right"), keys.split(), strict=True))})
    )
    assert read_profile(tmp_path / "p.json").keys == arrows


def test_the_pad_and_punctuation_are_the_keys_that_x_has_there(desktop, bystander):
    names = {f"kp_{digit}": f"KP_{digit}" for digit in range(10)}
    marks = "minus equal bracketleft bracketright semicolon apostrophe grave backslash comma period slash"
    for name, symbol in (names | dict(zip("-=[];'`\\,./", marks.split(), strict=True))).items():
        assert desktop.windows.key_code(name) == bystander.server.keysym_to_keycode(
            XK.string_to_keysym(symbol)
        )


@pytest.mark.slow
def test_the_command_that_is_offered_for_keys_that_do_nothing_plays(desktop):
    desktop.start_stella(f"{LEAN} -speed 2")
    options = ["--agent", "handa", "--speed", 2, "--games", 1, "--frames"]
    done = run("play", "--attach", "--keys", "q,w,e,r", *options, FRAMES_TO_SCORE, env=os.environ)
    assert (done.returncode, "(q, r, w, e)" in done.stderr) == (1, True), done.stderr
    command = shlex.split(re.search("mspacbot (play .*)$", done.stderr)[1])
    (game,) = lines(*command, *options, 300, env=os.environ)
    assert game["end"] != "fault"
    assert "Add --show" in done.stderr


def test_a_key_saves_a_video_but_not_from_another_window(desktop, bystander, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with playing("play", "--emulator", "stella", "--agent", "handa") as bot:
        hear(bot, "saves the last half minute")
        wait_until_steering(bystander)
        time.sleep(1)
        bystander.tap("v")
        hear(bot, "Saved")
        bystander.take_focus()
        hear(bot, "Waiting")
        time.sleep(2)
        bystander.tap("v")
        bot.terminate()
        assert "Saving" not in bot.communicate()[1]
    (video,) = tmp_path.glob("mspacbot-*.mp4")
    assert cv2.VideoCapture(str(video)).get(cv2.CAP_PROP_FRAME_COUNT) > 30
    assert cv2.VideoCapture(str(video)).get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"h264")
    pictures = [picture for picture, _ in read_footage(video)]
    assert not np.array_equal(pictures[0], pictures[-1])


@pytest.mark.parametrize(
    ("starting", "ending"),
    [
        (True, "--keys l,comma,period,slash --start-keys 5,1"),
        (False, "--keys arrows --start-keys shift_r,enter"),
    ],
)
def test_the_offered_command_keeps_the_keys_that_worked_and_is_safe_to_paste(starting, ending):
    controls = controls_for(with_keys(None, "l,comma,.,/", None), ("shift_r", "enter"), None)
    assert advice_on_keys('My game"; $(ls)', controls, starting=starting).endswith(
        f'--attach "My game" {ending}'
    )
