"""Each write fails at each point in turn. The old data stays whole, and the work can be taken up again."""

import errno
import io
import itertools
import json
import os
import random
import resource
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from harness.support import CLIPS, assert_refused, maze_pictures, run, without_display
from mspacbot.capture.recording import CHUNK_FRAMES, RecordedStep, Recorder, Recording
from mspacbot.cli import main
from mspacbot.display import plots
from mspacbot.errors import WriteFailed
from mspacbot.files.jsonfile import write_json

RUN = "--emulator simplified --population 2 --games 1 --generations 2 --checkpoints 0 --final-games 1"


class Disk:
    """Full for a moment at its `fails_at`-th operation under `folder`. A write then takes only a part."""

    def __init__(self, monkeypatch, folder):
        self.rng, disk = random.Random(0), self
        self.arm(-1)
        real_open, real_replace = Path.open, Path.replace

        class File(io.FileIO):
            was_short = False

            def write(self, data):
                if self.was_short:
                    raise OSError(errno.ENOSPC, "No space left on device")
                if not disk.strikes():
                    return super().write(data)
                self.was_short = True
                return super().write(data[: disk.rng.randrange(len(data))])

        def open_file(path, mode="r", buffering=-1, *more, **options):
            if mode not in ("wb", "ab") or folder not in path.parents:
                return real_open(path, mode, buffering, *more, **options)
            self.operate()
            return File(path, mode) if buffering == 0 else io.BufferedWriter(File(path, mode))

        monkeypatch.setattr(Path, "open", open_file)
        monkeypatch.setattr(Path, "replace", lambda *paths: self.operate() or real_replace(*paths))
        monkeypatch.setattr(os, "fsync", lambda number: self.operate())

    def arm(self, fails_at):
        self.count, self.fails_at, self.struck = itertools.count(), fails_at, False

    def strikes(self):
        self.struck |= (now := next(self.count) == self.fails_at)
        return now

    def operate(self):
        if self.strikes():
            raise OSError(errno.ENOSPC, "No space left on device")

    def each_point(self):
        for point in itertools.count():
            self.arm(point)
            yield point


def run_on_a_small_disk(*arguments):
    """A limit on a file's size stands for a disk that fills."""
    return run(
        *arguments,
        env=without_display() | {"PYTHONDONTWRITEBYTECODE": "1"},  # Python would leave it cut short
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
    )


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".lock"}


@pytest.mark.slow
def test_a_run_resumes_to_the_same_result_whichever_write_fails(tmp_path, monkeypatch, caplog):
    def evolve(folder):
        caplog.clear()
        return main._run(["evolve", str(folder), *RUN.split(), "--workers", "1", "--json"])

    class Drawn:  # matplotlib would take minutes over all these runs
        def __init__(self, *_):
            pass

        def savefig(self, file, format):
            file.write(b"picture" * 2000)

    for name in ("learning_curve", "parameter_paths", "before_and_after"):
        monkeypatch.setattr(plots, name, Drawn)
    assert evolve(tmp_path / "unbroken") == 0
    disk, whole = Disk(monkeypatch, tmp_path), contents(tmp_path / "unbroken")
    for point in disk.each_point():
        status = evolve(folder := tmp_path / str(point))
        if not disk.struck:
            break
        assert (status, str(folder) in caplog.text, "Make room" in caplog.text) == (1, True, True)
        for name, content in contents(folder).items():
            assert name in whole
            if name.endswith(".jsonl"):
                assert whole[name].splitlines(True)[: len(content.splitlines())] == content.splitlines(True)
            elif name.endswith(".json"):
                assert json.loads(content)["version"]
        assert evolve(folder) == 0
        assert contents(folder) == whole
    assert point > 30


def test_a_recording_keeps_its_whole_chunks_whichever_write_fails(tmp_path, monkeypatch):
    disk, header = Disk(monkeypatch, tmp_path), Recording(CLIPS / "tunnel").header
    for point in disk.each_point():
        folder = tmp_path / str(point)
        try:
            with closing(Recorder(folder, header)) as recorder:
                for number in range(2 * CHUNK_FRAMES):
                    recorder.add(maze_pictures()[0], RecordedStep(number, "UP"))
        except WriteFailed as error:
            assert str(folder) in str(error)
        else:
            assert not disk.struck
            break
        assert not list(folder.glob(".*"))
        if chunks := len(list(folder.glob("*.zlib"))):
            lines = (folder / "steps.jsonl").read_text().splitlines()
            assert len(list(Recording(folder))) == len(lines) == chunks * CHUNK_FRAMES
    assert point > 12


@pytest.mark.parametrize("name", ["out.mp4", "out.gif"])
def test_a_video_replaces_the_old_one_only_when_it_is_whole(tmp_path, monkeypatch, name):
    clip = shutil.copytree(CLIPS / "tunnel", tmp_path / "clip")
    (folder := tmp_path / "videos").mkdir()
    (folder / name).write_bytes(b"the old video")
    done = run_on_a_small_disk("replay", clip, "--video", folder / name, "--to", 30)
    assert_refused(done, 1, str(folder / name), "Make room")
    Disk(monkeypatch, folder).arm(2)
    assert main._run(["replay", str(clip), "--to", "30", "--video", str(folder / name)]) == 1
    assert contents(folder) == {name: b"the old video"}


def test_a_link_is_followed_and_the_files_mode_is_kept(tmp_path):
    (real := tmp_path / "real.json").touch(0o600)
    (link := tmp_path / "link.json").symlink_to(real)
    write_json(link, [1])
    assert (link.is_symlink(), json.loads(real.read_text()), real.stat().st_mode & 0o777) == (
        True,
        [1],
        0o600,
    )


def test_a_recording_that_fails_is_an_error_after_the_game(tmp_path):
    done = run_on_a_small_disk(
        "play",
        "--emulator",
        "headless",
        "--agent",
        "random",
        "--games",
        1,
        "--frames",
        300,
        "--json",
        "--record",
        tmp_path,
    )
    assert_refused(done, 1, str(tmp_path), "Make room")
    assert json.loads(done.stdout)["frames"] == 300


def test_deaths_that_cannot_be_recorded_do_not_lose_the_figures(tmp_path):
    done = run_on_a_small_disk("bench", "--agent", "random", "--games", 1, "--json", "--deaths", tmp_path)
    assert_refused(done, 1, "not recorded")
    assert (json.loads(done.stdout)["games"], contents(tmp_path)) == (1, {})
