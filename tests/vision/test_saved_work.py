"""What the reader keeps from earlier frames saves work, and changes no result."""

import os
import pickle
import subprocess
import sys

import cv2
import numpy as np
import pytest

from harness.distortions import DISTORTIONS
from harness.support import CLIPS, maze_pictures
from mspacbot.capture.recording import Recording
from mspacbot.model import SpriteKind
from mspacbot.vision.atari.layout import layout_of
from mspacbot.vision.atari.reader import AtariReader
from mspacbot.vision.backdrop import Backdrop
from mspacbot_calibration import atari


def pictures_of(clip, distortion="none"):
    distort = DISTORTIONS[distortion]()
    return [distort(picture) for picture, _ in Recording(CLIPS / clip)]


def evidence(detection):
    food = None if detection.food is None else detection.food.tolist()
    return detection.scene, detection.panel, detection.sprites, food


@pytest.mark.parametrize("clip", ["pill_and_ghosts", "tunnel", "death", "level_change"])
def test_a_reader_that_has_seen_earlier_frames_agrees_with_a_new_one(clip):
    reader, buffer, looks = AtariReader({}), np.empty((210, 160, 3), np.uint8), set()
    for index, picture in enumerate(pictures_of(clip)):
        buffer[:] = picture
        detection = reader.read(buffer)
        buffer[:] = 0
        if index % 3:  # a new reader is slow to start
            continue
        exhaustive = AtariReader({name: tuple(rgb) for name, rgb in reader._colours.items()})
        assert evidence(detection) == evidence(exhaustive.read(picture))
        looks |= {sprite.kind for sprite in detection.sprites}
    assert {SpriteKind.PACMAN, SpriteKind.GHOST} <= looks


@pytest.mark.parametrize("noise", [0, 40])
def test_comparing_changed_rows_gives_what_comparing_whole_pictures_gives(noise):
    pictures, rng = pictures_of("pill_and_ghosts")[::4], np.random.default_rng(0)
    walls = atari.read_walls(pictures[0])
    layout = layout_of(walls.outline)
    backdrop = Backdrop(
        layout.walls, layout.food, np.zeros_like(layout.walls), walls.background, walls.colour
    )
    bare, full = (
        np.where(drawn[..., None], walls.colour, walls.background).round().astype(np.uint8)
        for drawn in (layout.walls, layout.walls | layout.food)
    )
    threshold = 0.19 * backdrop.contrast
    for whole in pictures:
        picture = whole[: atari.MAZE_BOTTOM].copy()
        for y, x in rng.integers(0, picture.shape[:2], (noise, 2)):
            picture[y, x, rng.integers(3)] = rng.integers(256)
        backdrop.compare(picture)
        change = cv2.cvtColor(cv2.absdiff(picture, bare), cv2.COLOR_RGB2GRAY)
        unexplained = (change > threshold) & (cv2.absdiff(picture, full).sum(axis=2) > 2 * threshold)
        assert np.array_equal(backdrop.change, change)
        assert np.array_equal(backdrop.open_floor, ~layout.walls & (change <= threshold))
        assert np.array_equal(backdrop.points, np.argwhere(unexplained & ~layout.walls)[:, ::-1])


def test_a_pickled_reader_goes_on_alike_and_keeps_what_it_learns():
    pictures = pictures_of("pill_and_ghosts", "profile")
    reader = AtariReader({})
    for picture in pictures[:20]:
        reader.read(picture)
    copy, early_colour = pickle.loads(pickle.dumps(reader)), reader._colours["pacman"].tolist()
    for picture in pictures[20:]:
        assert evidence(copy.read(picture)) == evidence(reader.read(picture))
    assert copy._colours["pacman"].tolist() == reader._colours["pacman"].tolist() != early_colour


def test_a_picture_need_not_be_contiguous():
    picture = maze_pictures()[0]
    assert evidence(AtariReader({}).read(np.asfortranarray(picture))) == evidence(
        AtariReader({}).read(picture)
    )


def test_the_kernels_read_the_same_without_the_compiler():
    pictures = [picture for clip in ("tunnel", "pill_and_ghosts") for picture in pictures_of(clip)[::120]]
    program = (
        "import pickle, sys; reader, pictures = pickle.load(sys.stdin.buffer);"
        "pickle.dump([reader.read(picture) for picture in pictures], sys.stdout.buffer)"
    )
    reader = AtariReader({})
    reader.read(pictures[0])
    output = subprocess.check_output(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", program],
        input=pickle.dumps((reader, pictures)),
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
    )
    assert [*map(evidence, pickle.loads(output))] == [evidence(reader.read(picture)) for picture in pictures]
