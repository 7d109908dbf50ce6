"""Sprites that are partly or wholly out of sight: in a tunnel, or under each other."""

from itertools import groupby

import cv2
import numpy as np
import pytest

from harness.drawn_arcade import RGB, draw, worlds
from mspacbot.vision.arcade.reader import ArcadeReader

TUNNEL = 91  # of the first maze
FAR = ("pink", (111, 163))


def named(world, name):
    return next(ghost for ghost in world.ghosts if ghost.name == name)


def test_a_reader_sees_each_picture_as_a_new_one_would():
    covered = draw()
    covered[24:272][draw(None, ())[24:272].max(axis=2) == 0] = 200  # the floor alone
    dim = draw(score=70, maze=1) // 2
    pictures = [draw(), draw((100, 211), score=10), covered, draw(banner="READY"), draw(maze=1), dim, draw()]
    reader = ArcadeReader({})
    for picture in pictures:
        one, other = reader.read(picture), ArcadeReader({}).read(picture)
        assert (one.scene, one.panel, one.sprites) == (other.scene, other.panel, other.sprites)
        assert one.board is other.board
        assert np.array_equal(one.food, other.food)


def test_she_is_no_fruit_as_she_leaves_the_screen():
    seen = worlds(draw((x, TUNNEL)) for x in range(212, 234))
    assert [world.fruit for world in seen] == [None] * len(seen)
    assert [world.pacman.x for world in seen] == pytest.approx(np.arange(212.5, 234), abs=3)


@pytest.mark.parametrize("look", ["red", "edible"])
def test_a_ghost_stays_what_it_is_as_it_leaves_the_screen(look):
    seen = worlds(
        draw(ghosts=[(look, (x, TUNNEL)), ("pink", (111, 139 + x % 2))]) for x in range(12, -10, -1)
    )
    for world in seen:
        leaving = [(ghost.edible, ghost.eaten) for ghost in world.ghosts if not ghost.in_pen]
        assert leaving == [(look == "edible", False)]
        assert world.fruit is None


def test_a_tunnel_is_timed_and_no_ghost_comes_out_of_it_unseen():
    def crossing(xs):
        return [draw(ghosts=[("cyan", (x, TUNNEL)), FAR]) for x in xs]

    xs = [*range(12, -16, -1), *range(240, 210, -1)]
    seen = worlds(crossing(xs) * 2 + crossing(xs[:28]) + crossing([240]) * 40)
    second = [named(world, "cyan").x for world in seen[len(xs) + 20 : 2 * len(xs)]]
    assert second == pytest.approx(np.array(xs[20:]) % 256 + 0.5, abs=3)
    assert 224 < named(seen[-1], "cyan").x < 230


@pytest.mark.parametrize("caught_at", [222, 230, 238])
def test_a_death_out_of_sight_in_a_tunnel_counts_once(caught_at):
    chase = [draw((x, TUNNEL), [("cyan", (x - 6, TUNNEL)), FAR]) for x in range(206, caught_at)]
    seen = worlds([*chase, *[chase[-1]] * 60, *[draw(None, [])] * 20])
    assert [phase for phase, _ in groupby(world.phase for world in seen)] == ["playing", "life_lost"]


def test_eyes_are_seen_over_her():
    (world,) = worlds([draw((147, 135), [("eyes", (147, 137))])])
    assert [ghost.eaten for ghost in world.ghosts] == [True]


def test_hidden_eyes_go_on_into_the_pen():
    coming = [draw(ghosts=[("eyes", (147, y)), FAR]) for y in range(140, 120, -2)]
    seen = worlds(coming + [draw(ghosts=[FAR])] * 36)
    round_the_corner, home = (next(ghost for ghost in seen[at].ghosts if ghost.eaten) for at in (19, -1))
    assert round_the_corner[:2] == pytest.approx((133.5, 115.5), abs=4)
    assert (home[:2], home.in_pen) == (pytest.approx((111.5, 139.5), abs=2), True)


def test_a_hidden_ghost_is_not_taken_for_eyes_far_away():
    before = draw(ghosts=[("cyan", (137, 115)), ("red", (142, 115))])
    after = draw(ghosts=[("red", (140, 115)), ("eyes", (27, 211))])
    others = [cv2.max(each, draw(ghosts=[FAR, ("orange", (147, 163))])) for each in (before, after)]
    assert named(worlds(others)[-1], "cyan").dangerous


def test_a_ghost_that_has_come_back_to_life_stays_dangerous_under_a_blue_one():
    seen = worlds(draw(ghosts=[("cyan", (126, 115)), ("edible", (x, 115))]) for x in range(142, 125, -1))
    assert named(seen[-1], "cyan").dangerous


@pytest.mark.parametrize("colour", ["red", "orange"])
def test_a_fruit_that_comes_in_is_not_a_blue_ghost_come_back_to_life(colour):
    blue = [("edible", (x, 115)) for x in (76, 96, 126, 146)]
    seen = worlds(draw(ghosts=blue, fruit=(x, TUNNEL, colour)) for x in range(-8, 12))
    assert all(ghost.edible for world in seen for ghost in world.ghosts)
    assert all(world.fruit for world in seen[9:])


def test_an_orange_beside_sue_does_not_move_her():
    picture = draw(ghosts=())
    cv2.circle(picture, (147, 146), 6, RGB["orange"], -1)
    picture = np.where(
        (sue := draw(ghosts=[("orange", (147, 138))])).any(axis=2, keepdims=True), sue, picture
    )
    assert worlds([picture])[0].ghosts[0].y == pytest.approx(138.5, abs=1)
