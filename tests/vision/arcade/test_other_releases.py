"""Pictures as other releases and ports of the arcade game draw them."""

import cv2
import numpy as np
import pytest

from harness.arcade_screenshots import world_in
from harness.drawn_arcade import RGB, draw, worlds, write
from harness.synthetic_desktops import make_desktop
from mspacbot_calibration import GameNotFound, calibrate
from mspacbot_calibration.arcade import MARQUEE, wall_pixels


def with_white_ghost(picture, x, y):
    """Its face is red: two eyes and a zigzag."""
    for left in (x - 3, x + 2):
        picture[y - 2 : y, left : left + 2] = RGB["red"]
    for step in range(12):
        picture[y + 2 + (step + 1) // 2 % 2, x - 5 + step] = RGB["red"]
    return picture


@pytest.mark.parametrize("shift", [0, 0.25, 0.5])
def test_a_white_ghosts_blurred_face_is_not_pinky(shift):
    picture = with_white_ghost(draw(ghosts=[("white", (150, 115))]), 150, 115)
    moved = cv2.warpAffine(picture, np.array([[1, 0, shift], [0, 1, shift]], float), (224, 288))
    (ghost,) = world_in(cv2.GaussianBlur(moved, (0, 0), 0.5)).ghosts
    assert (ghost.edible, ghost.flashing) == (True, True)


def test_pinky_is_seen_under_a_white_ghost():
    picture = with_white_ghost(draw(ghosts=[("pink", (145, 115)), ("white", (150, 115))]), 150, 115)
    assert [ghost.name for ghost in world_in(picture).ghosts if ghost.dangerous] == ["pink"]


def test_small_ghosts_are_not_taken_for_vanished_ones():
    picture, places = draw(ghosts=()), {"red": 75, "pink": 95, "cyan": 125, "orange": 147}
    for name, x in places.items():
        sprite = draw(None, [(name, (111, 115))])[108:123, 104:120]
        picture[110:122, x - 5 : x + 7] = cv2.resize(sprite, (12, 12), interpolation=cv2.INTER_NEAREST_EXACT)
    world = world_in(picture)
    assert (world.phase, world.fruit) == ("playing", None)
    assert {ghost.name: ghost.x for ghost in world.ghosts} == pytest.approx(places, abs=2.5)


def test_a_port_with_other_proportions_is_refused():
    wider_middle = np.insert(draw(), [112] * 6, draw()[:, 111:112], axis=1)
    with pytest.raises(GameNotFound, match="another port"):
        calibrate(cv2.resize(wider_middle, None, fx=3, fy=3))


def attract_screen(lights="red"):
    picture, (left, top, width, height) = np.zeros((288, 224, 3), np.uint8), MARQUEE
    for y in range(top, top + height, 4):
        for x in range(left, left + width, 4):
            if x in (left, left + width - 2) or y in (top, top + height - 2):
                picture[y : y + 2, x : x + 2] = RGB[lights]
    write(picture, "MS ACE MAM", 88, 56, "orange")
    return picture


@pytest.mark.parametrize("seed", range(3))
def test_the_attract_screen_needs_no_credit(seed):
    assert world_in(make_desktop(attract_screen(), seed)[0]).phase == "attract"


def test_another_frame_of_lights_is_not_hers():
    with pytest.raises(GameNotFound):
        calibrate(attract_screen("cyan"))


def test_a_port_with_a_bottom_row_of_its_own_is_refused():
    picture = draw(level=0)
    write(picture, "SCORE HIGH READY", 40, 277)
    with pytest.raises(GameNotFound, match="another port"):
        calibrate(np.pad(picture.repeat(2, 0).repeat(2, 1), ((30, 30), (30, 30), (0, 0))))


def test_ready_in_a_ports_own_lettering_is_read():
    picture = draw()
    write(picture, "GO OVER", 84, 160, "pacman")
    assert worlds([picture])[0].phase == "ready"


def test_the_maze_that_is_drawn_under_an_intermission_is_not_play():
    cleared = draw(her=(60, 211), ghosts=[], eaten=slice(16, 272))
    between = np.zeros_like(cleared)
    cv2.circle(between, (100, 150), 6, RGB["pacman"], -1)
    drawn_under = draw(her=(111, 163), ghosts=[], maze=1, eaten=slice(16, 272), level=0)
    seen = worlds([*[cleared] * 30, *[between] * 60, *[drawn_under] * 3])
    assert {(world.phase, world.fruit) for world in seen[-4:]} == {("intermission", None)}


@pytest.mark.parametrize(("eaten", "top"), [(None, 0), (slice(16, 272), 0), (None, 18)])
def test_play_whose_walls_are_painted_out_is_not_an_intermission(eaten, top):
    picture = draw(score=120, eaten=eaten)
    picture[wall_pixels(0)] = picture[:top] = 0
    assert worlds([picture])[0].phase == "unreadable"
