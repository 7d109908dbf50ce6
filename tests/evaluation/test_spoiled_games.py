"""Games in a window that must not count, on a connection that shows a real recording."""

import itertools
from contextlib import nullcontext
from functools import cache

import pytest

from harness.support import CLIPS
from mspacbot.capture.recording import Recording
from mspacbot.emulators.connection import ConnectionSettings, Frame
from mspacbot.emulators.levels import Levels
from mspacbot.errors import Fault
from mspacbot.evaluation import faults, jobs
from mspacbot.evaluation.health import LEAST_SEEN, FramesSeen
from mspacbot.evaluation.players import choose_player
from mspacbot.evaluation.workers import open_workers
from mspacbot.loop import Limits, Step
from mspacbot.model import Phase, Stick, World


@cache
def clip(name):
    return [picture for picture, _ in Recording(CLIPS / name)]


class Window:
    edition, delay, colours, lock_step, focus_elsewhere = "atari", 0, {}, False, False
    levels = Levels()

    def __init__(self, pictures, elapsed=1):
        self._pictures, self._elapsed = pictures, elapsed

    def prepare(self, seed):
        self._left = itertools.chain(self._pictures, itertools.repeat(self._pictures[-1]))

    def grab(self):
        return Frame(next(self._left), self._elapsed, 0.0)

    def now(self):
        return 0.0

    def hold(self, *_, **__):
        pass

    release = search = press_start = press_afresh = keys_ignored = hold


def play(monkeypatch, open_window, games=1, frames=250, **settings):
    monkeypatch.setattr(jobs, "open_connection", lambda settings, _: nullcontext(open_window(settings)))
    job = jobs.Job(ConnectionSettings(**settings), choose_player("random", None), 0, Limits(frames))
    with open_workers() as workers:
        return [result for _, result in workers(enumerate([job] * games))]


def test_a_launched_emulator_is_slowed_until_the_bot_keeps_up_and_later_tried_faster(monkeypatch):
    speeds = []

    def launch(settings):
        speeds.append(settings.speed)
        return Window(clip("pill_and_ghosts"), elapsed=int(4 * settings.speed))

    monkeypatch.setattr(jobs, "_GAMES_BEFORE_SPEEDING_UP", 2)
    assert len(play(monkeypatch, launch, games=3, emulator="stella", speed=2)) == 3
    assert speeds == [2, 1, 0.5, 1, 0.5]


@pytest.mark.parametrize("frames", [250, 900], ids=["short", "long"])
@pytest.mark.parametrize("settings", [{"emulator": None}, {"emulator": "stella", "speed": 0.1}], ids=str)
def test_a_game_that_cannot_be_slowed_stops_the_run(monkeypatch, settings, frames):
    with pytest.raises(Fault, match="saw only 20% of the frames"):
        play(monkeypatch, lambda _: Window(clip("pill_and_ghosts"), elapsed=5), frames=frames, **settings)


def test_a_picture_that_the_game_freezes_hides_no_frames():
    seen, playing = FramesSeen(), World(phase=Phase.PLAYING)
    moving = [Frame(None, 2, 0.0)] * 100  # a program that draws every second frame
    frozen = [Frame(None, 1, 0.0, fresh=False, still=count / 60) for count in range(60)]
    for frame in moving + frozen:
        seen.see(Step(frame, Stick.NOOP, playing, None, None))
    assert seen.end_period() > LEAST_SEEN


def test_the_last_seconds_before_each_fault_are_kept_and_named(monkeypatch, kept_faults, caplog):
    demo = [picture.copy() for picture in clip("game_over_into_demo")[1800:]]
    for picture in demo:
        picture[185:] = 0  # as at power-on, no score is shown
    monkeypatch.setattr(jobs, "_WINDOW_ATTEMPTS", 3)
    monkeypatch.setattr(faults, "KEPT_FAULTS", 2)
    with pytest.raises(Fault, match="lost to faults"):
        play(monkeypatch, lambda _: Window(clip("tunnel") + demo), frames=None, emulator=None)
    kept = list(kept_faults.iterdir())
    assert [str(folder) in caplog.text for folder in kept] == [True, True]
    pictures = [picture for picture, _ in Recording(kept[0])]
    assert any((picture == clip("tunnel")[-1]).all() for picture in pictures)
    assert not pictures[-1][185:].any()
