"""Programs in lock step: the user's own, and MAME."""

import shlex
import sys
import time

import psutil
import pytest

from harness.support import (
    ROOT,
    assert_refused,
    cluster,
    lines,
    playing,
    require,
    run,
    wait_for,
)
from mspacbot import evaluate
from mspacbot.emulators import piped
from mspacbot.errors import Fault

STAND_INS = ROOT / "tests" / "stand_ins"
CARTRIDGE = shlex.join([sys.executable, str(STAND_INS / "ale_program.py")])
PICTURE = "sys.stdout.buffer.write(b'160 210 rgb\\n' + bytes(100800)); sys.stdout.flush()"


def outcomes(games):
    return [(game.score, game.frames, game.steps, game.levels) for game in games]


def test_a_program_plays_to_game_over_and_the_seed_decides():
    first, other, again = outcomes(games := evaluate("random", seeds=[0, 1, 0], program=CARTRIDGE, workers=1))
    assert first == again != other
    assert {game.end for game in games} == {"game_over"}


def test_the_delay_is_what_was_asked_for():
    (game,) = evaluate("handa", seeds=[0], frames=2000, program=CARTRIDGE, sticky=0, delay=4)
    assert game.delay == pytest.approx(4, abs=1.5)


@pytest.mark.slow
def test_a_run_of_a_program_goes_on_only_when_it_is_named_again(tmp_path):
    options = ["--agent", "handa", "--games", 1, "--frames", 350, "--final-games", 0]
    lines("evolve", tmp_path / "run", "--program", CARTRIDGE, *options, "--generations", 1, "--workers", 1)
    for command in ("evolve", "compare"):
        assert_refused(run(command, tmp_path / "run"), 2, "only if you name it too")
    with cluster(tmp_path, 1) as (address, _):
        (line,) = lines(
            "evolve", tmp_path / "run", "--program", CARTRIDGE, "--generations", 2, "--scheduler", address
        )
    assert (line["generation"], line["fitness"] > 0) == (2, True)


def program(code, marker):
    """It has a child of its own, which must not be left behind."""
    child = f"subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)', {marker!r}])"
    return shlex.join([sys.executable, "-c", f"import subprocess, sys, time\n{child}\n{code}", marker])


def left_behind(marker):
    return [each for each in psutil.process_iter(["cmdline"]) if (each.info["cmdline"] or [""])[-1] == marker]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (f"{PICTURE}; sys.exit('no such level')", "ended with status 1.*no such level"),
        (f"{PICTURE}; time.sleep(99)", "no whole picture for 1 s"),
        ("print('Welcome!', flush=True); time.sleep(99)", "sent b'Welcome!"),
        ("print('99999 99999 rgb', flush=True); time.sleep(99)", "16 to 2048"),
        ("print('160 210 rgb\\nhalf a picture')", "ended with status 0"),
        (f"while True: {PICTURE}; input()", "did not begin a game"),
    ],
    ids=["dies", "hangs", "rubbish", "huge", "cut off", "no game"],
)
def test_a_program_that_fails_is_named_and_ended(monkeypatch, tmp_path, code, words):
    monkeypatch.setattr(piped, "PICTURE_SECONDS", 1)
    with pytest.raises(Fault, match=words):
        evaluate("random", seeds=[0], program=program(code, str(tmp_path)), edition="atari")
    wait_for(lambda: not left_behind(str(tmp_path)), 5)


@pytest.mark.parametrize("how", ["terminate", "kill"])
def test_a_bot_that_is_stopped_ends_a_program_that_hangs(tmp_path, how):
    with playing("play", "--agent", "random", "--program", program("time.sleep(99)", str(tmp_path))) as bot:
        wait_for(lambda: len(left_behind(str(tmp_path))) == 2)
        time.sleep(0.2)
        getattr(bot, how)()
        assert "Traceback" not in bot.communicate(timeout=20)[1]
    wait_for(lambda: not left_behind(str(tmp_path)), 5)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--program", "no-such-program"], "Cannot start"),
        (["--program", "'unclosed"], "cannot be split"),
        (["--program", "true", "--ghosts", 1], "cannot go with --program"),
        (["--edition", "arcade"], "--program COMMAND"),
    ],
)
def test_mistakes_are_explained(arguments, words):
    assert_refused(run("bench", "--agent", "random", "--games", 1, *arguments), 2, words)


@pytest.mark.slow
def test_mame_plays_the_cartridge_as_ale_does_and_the_same_seed_gives_the_same_game():
    require("mame")
    games = evaluate("handa", seeds=[0, 1, 0], frames=1500, emulator="mame-headless", workers=1)
    first, other, again = outcomes(games)
    assert first == again != other
    # The table's `own_delay`. Wavering can only make a reversal seem later, so the least timing counts.
    assert min(game.delay for game in games) == pytest.approx(2, abs=1)
    # `levels` counts dots, which show that she is steered. A score is mostly luck with the ghosts.
    (in_ale,) = evaluate("handa", seeds=[0], frames=1500, workers=1)
    assert min(game.levels for game in games) > 0.85 * in_ale.levels
