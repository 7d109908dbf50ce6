"""Real screenshots of the arcade game. They belong to others, and lie beside the project if anywhere."""

import cv2
import numpy as np
import pytest

from harness.arcade_screenshots import LABELS, load, mistakes, native, world_in
from harness.support import ROOT, assert_refused, lines, needs_pictures, run
from harness.synthetic_desktops import make_desktop
from mspacbot.model import STICKS, SpriteKind
from mspacbot.vision.arcade.layout import layout_of
from mspacbot.vision.arcade.reader import ArcadeReader

FOLDER = ROOT.parent / "shared/frames/arcade"
pytestmark = needs_pictures(FOLDER)


@pytest.mark.parametrize(("seed", "pattern"), list(enumerate(LABELS)))
def test_as_it_is_blurred_and_on_a_desktop(seed, pattern):
    screenshot = load(FOLDER, pattern)
    picture = native(screenshot)
    blurred = cv2.GaussianBlur(cv2.resize(picture, (648, 864)), (0, 0), 1.2)
    bezel = np.pad(
        cv2.resize(picture, (291, 374), interpolation=cv2.INTER_AREA),
        ((40, 40), (90, 90), (0, 0)),
        constant_values=230,
    )
    for version in (screenshot, blurred, bezel, make_desktop(picture, 1000 + seed)[0]):
        assert mistakes(version, LABELS[pattern]) == []


@pytest.mark.parametrize(("number", "dots"), [(1, 220), (2, 240), (3, 238), (4, 234)])
def test_every_dot_of_each_maze(number, dots):
    world = world_in(load(FOLDER, f"mazes/maze{number}_all_dots.gif"))
    assert world.maze is layout_of(number - 1).board.maze
    assert (len(world.dots), len(world.pills), world.pacman, world.ghosts, world.fruit) == (
        dots,
        4,
        None,
        (),
        None,
    )


def test_the_fruit_below_the_maze_are_told_apart_when_put_into_it():
    picture, kinds = native(load(FOLDER, "play/maze3_ready*")), []
    for left in range(192, 96, -16):
        picture[108:124, 44:60] = picture[272:288, left : left + 16]
        kinds += [
            each.colour for each in ArcadeReader({}).read(picture).sprites if each.kind is SpriteKind.FRUIT
        ]
    assert kinds == ["cherry", "strawberry", "orange", "pretzel", "apple", "pear"]


def test_fruit_lives_and_blue_ghosts():
    world = world_in(load(FOLDER, "derived/maze2*_04_*"))
    assert (world.fruit[:2], world.lives) == (pytest.approx((122, 116), abs=3), 3)
    assert [ghost.edible for ghost in world_in(load(FOLDER, "remake/blue_ghosts*")).ghosts] == [True] * 4


@pytest.mark.parametrize(
    ("pattern", "phase"),
    [
        ("screens/title_native*", "attract"),
        ("screens/title_2x*", "attract"),
        ("screens/attract*", "attract"),
        ("screens/push_start*", "push_start"),
        ("remake/push_start*", "push_start"),
        ("screens/act1*", "intermission"),
        ("screens/boot*", "boot"),
        ("play/maze1_player_one*", "ready"),
    ],
)
def test_screens_between_play(pattern, phase):
    (line,) = lines("replay", *FOLDER.glob(pattern))
    assert (line["phase"], line["stick"]) == (phase, "NOOP")


@pytest.mark.parametrize("name", ["pacman_attract", "jrpacman_start", "mspacman_atari7800"])
def test_other_games_are_refused(name):
    image = FOLDER / "negatives" / f"{name}.png"
    assert_refused(run("calibrate", "--image", image), 1, "cannot be played")
    assert_refused(run("replay", image), 1, "cannot be played")


def test_ghosts_are_placed_on_the_middle_lines_and_their_eyes_are_read_where_they_overlap():
    """The places and the directions are model-labelled."""
    sprites = ArcadeReader({}).read(native(load(FOLDER, "derived/maze1_level2_score4230_11*"))).sprites
    assert [(each.colour, each.x, each.y, STICKS[each.eyes].name) for each in sprites[:5]] == [
        ("red", 75.5, 103.5, "DOWN"),
        ("pink", 72.5, 115.5, "RIGHT"),
        ("cyan", 100.5, 163.5, "LEFT"),
        ("orange", 75.5, 148.5, "UP"),
        ("pacman", 84.5, 115.5, "RIGHT"),
    ]
