import re
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from harness.support import CLIPS, COMMAND, lines, require, wait_for
from harness.x_desktop import open_desktop
from mspacbot import Bot
from mspacbot.capture.recording import Recorder, Recording
from mspacbot.display.playback import Playback
from mspacbot.display.preview import Preview
from mspacbot.display.snapshots import SnapshotMaker
from mspacbot.display.timeline import Timeline
from mspacbot.replay import replay_recording

DEATH = Recording(CLIPS / "death")
WHOLE = slice(0, None)


def snapshots_of(recording, first=0):
    snapshots = SnapshotMaker()
    for moment in replay_recording(recording, Bot()):
        snapshots.see(moment.step)
        yield (moment, snapshots.make(moment.step, str(moment.number))) if moment.number >= first else None


def read_whole(timeline):
    while not timeline.is_whole:
        timeline.read_on()
    return timeline


@pytest.mark.parametrize("preview", [Preview(DEATH, Bot), None])
def test_every_snapshot_comes_back_as_it_was(preview):
    made = list(snapshots_of(DEATH, first=7))
    with closing(read_whole(Timeline(iter(made), slice(7, None), preview))) as timeline:
        assert (len(timeline), timeline.first_frame) == (233, 7)
        for index in reversed(range(len(timeline))):
            kept, snapshot = timeline[index], made[7 + index][1]
            assert np.array_equal(kept.picture, snapshot.picture)
            assert (kept.world.ghosts, *kept[2:]) == (snapshot.world.ghosts, *snapshot[2:])


def test_it_plays_at_the_games_speed_and_obeys_its_keys(request):
    # As in a clip from lock step, whose recorded times are those of the computer.
    hurried = [
        (
            moment._replace(step=moment.step._replace(frame=moment.step.frame._replace(time=0, elapsed=1))),
            snapshot,
        )
        for moment, snapshot in snapshots_of(DEATH)
    ]
    timeline = Timeline(iter(hurried), WHOLE, None)
    request.addfinalizer(timeline.close)
    playback = Playback(read_whole(timeline))

    def after(*keys, seconds=0.5):
        for key in keys:
            playback.press(key)
        playback.advance(seconds)
        return playback.index

    assert after() == 30
    assert after("down", "down", seconds=1) == 45
    assert after("space") == 45
    assert [after("right"), after("left", "left")] == [46, 44]
    assert after("space", "up", "up") == 74
    assert after(seconds=60) == 239
    assert not playback.is_over


def test_it_reads_on_to_the_next_death_and_closes_only_if_untouched(request):
    timeline = Timeline(snapshots_of(DEATH), WHOLE, None)
    request.addfinalizer(timeline.close)
    timeline.read_on()
    playback, untouched = Playback(timeline), Playback(timeline)
    playback.press("space")
    playback.press("n")
    while playback.seeking_death:
        timeline.read_on()
        playback.advance(0.01)
    (death,) = timeline.deaths
    assert 0 < playback.index <= death == len(timeline) - 1
    read_whole(timeline)
    playback.go_to(death)
    playback.press("n")
    playback.advance(0.01)
    assert (playback.index, playback.state) == (death, "no more deaths")
    untouched.advance(60)
    assert untouched.is_over


@pytest.mark.slow
def test_a_recordings_deaths_and_any_frame_are_there_before_it_has_been_read(tmp_path):
    lines("play", "--emulator", "headless", "--agent", "random", "--games", 2, "--record", tmp_path)
    recording = Recording(tmp_path)
    timeline = Timeline(snapshots_of(recording), WHOLE, Preview(recording, Bot))
    while not timeline.is_searched:
        timeline.read_on()
    assert timeline.read == 0
    length, deaths, early = len(timeline), timeline.deaths, timeline[timeline.deaths[-1]]
    assert re.search("death: .*preview", early.caption)
    read_whole(timeline)
    assert (length, deaths, len(deaths)) == (timeline.read, timeline.deaths, 6)
    assert np.array_equal(early.picture, timeline[deaths[-1]].picture)


def test_a_picture_that_was_seen_twice_counts_once(tmp_path):
    with closing(Recorder(tmp_path, DEATH.header)) as recorder:
        for number, (picture, step) in enumerate(list(DEATH)[:30]):
            for again in (0, 1):
                recorder.add(picture, type(step)((2 * number + again) / 60, step.stick))
    *_, (_, snapshot) = snapshots_of(Recording(tmp_path))
    assert snapshot.fps == pytest.approx(30, abs=1)


@pytest.mark.slow
def test_the_window_pauses_steps_and_quits():
    require("Xvfb", "openbox")

    def tap(key):
        code = f"from pynput.keyboard import Controller, Key; Controller().tap(Key.{key})"
        subprocess.run([sys.executable, "-c", code], check=True)

    with (
        open_desktop("1280x800") as desktop,
        subprocess.Popen([*COMMAND, "replay", CLIPS / "game_over_into_demo", "--show"]) as replay,
    ):
        try:
            window = desktop.window_titled("mspacbot replay")
            wait_for(lambda: desktop.windows.has_focus(window))
            left, top, width, _ = desktop.windows.box(window)

            def view():
                return desktop.screenshot()[top : top + 420, left : left + width].tobytes()

            def comes_to_rest():
                looks = []
                return wait_for(lambda: looks.append(view()) or looks[-25:] == looks[-1:] * 25) and looks[-1]

            wait_for(lambda: any(view()))
            tap("space")
            paused = comes_to_rest()
            tap("right")
            wait_for(lambda: view() != paused)
            tap("left")
            wait_for(lambda: view() == paused)
            tap("esc")
            assert replay.wait(60) == 0
        finally:
            replay.kill()
