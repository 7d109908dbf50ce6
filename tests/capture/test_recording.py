import shutil
import tracemalloc
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.support import CLIPS, maze_pictures
from mspacbot.capture.recording import CHUNK_FRAMES, RecordedStep, Recorder, Recording
from mspacbot.errors import BadInput

HEADER = Recording(CLIPS / "tunnel").header


def record(folder, frames):
    with closing(Recorder(folder, HEADER)) as recorder:
        for number in range(frames):
            recorder.add(maze_pictures()[number // 50 % 4], RecordedStep(number / 60, "UP", 1 + number % 2))


def test_frames_and_steps_come_back_exactly(tmp_path):
    record(tmp_path, 250)
    back = list(Recording(tmp_path))
    assert [step for _, step in back] == [RecordedStep(n / 60, "UP", 1 + n % 2) for n in range(250)]
    assert all(np.array_equal(picture, maze_pictures()[n // 50 % 4]) for n, (picture, _) in enumerate(back))


@pytest.mark.parametrize("name", ["frames-000002.zlib", "steps.jsonl"])
def test_a_recording_that_was_cut_off_opens_to_its_last_whole_chunk(tmp_path, name):
    record(tmp_path, 250)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-20])
    assert len(list(Recording(tmp_path))) == 2 * CHUNK_FRAMES


@pytest.mark.parametrize("damage", [lambda path: path.write_bytes(b"nonsense"), Path.unlink])
def test_damage_in_the_middle_is_an_error(tmp_path, damage):
    record(tmp_path, 250)
    damage(tmp_path / "frames-000001.zlib")
    with pytest.raises(BadInput, match="frames-000001"):
        list(Recording(tmp_path))


def test_a_folder_in_use_is_left_alone(tmp_path):
    (tmp_path / "mine.txt").write_text("precious")
    with pytest.raises(BadInput, match="not empty"):
        Recorder(tmp_path, HEADER)
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]


def test_memory_does_not_grow_with_length(tmp_path):
    peaks = []
    for chunks in (3, 30):
        folder = Path(shutil.copytree(CLIPS / "tunnel", tmp_path / str(chunks)))
        (folder / "steps.jsonl").write_text((folder / "steps.jsonl").read_text() * chunks)
        for number in range(1, chunks):
            shutil.copy(folder / "frames-000000.zlib", folder / f"frames-{number:06d}.zlib")
        tracemalloc.start()
        assert sum(1 for _ in Recording(folder)) == chunks * CHUNK_FRAMES
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.1 * peaks[0]


@given(
    st.sampled_from(["header.json", "steps.jsonl", "frames-000000.zlib"]),
    st.floats(0, 1),
    st.binary(max_size=4),
)
def test_any_damage_gives_frames_or_a_clear_error(tmp_path, name, where, junk):
    shutil.copytree(CLIPS / "tunnel", tmp_path, dirs_exist_ok=True)
    content = (tmp_path / name).read_bytes()
    at = int(where * len(content))
    (tmp_path / name).write_bytes(content[:at] + junk + content[at + 2 :])
    try:
        assert len(list(Recording(tmp_path))) == CHUNK_FRAMES
    except BadInput as error:
        assert str(tmp_path) in str(error) or "edition" in str(error)
