"""The arcade edition over time, on drawn pictures."""

import itertools
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from harness.drawn_arcade import RGB, draw, worlds, write
from harness.synthetic_desktops import make_desktop, worst_edge
from mspacbot import Bot
from mspacbot.agents import AGENTS
from mspacbot.editions.arcade import EDITION as ARCADE
from mspacbot.emulators.connection import Frame
from mspacbot.evaluation.deaths import loses_life
from mspacbot.maze import LEFT
from mspacbot_calibration import GameNotFound, calibrate
from mspacbot_calibration.arcade import floor_pixels, grown, wall_pixels


def changes(values):
    return [value for value, _ in itertools.groupby(values)]


@pytest.mark.parametrize(
    ("maze", "colours"),
    [
        (0, ("edible", "white")),
        (1, ("sky", "pacman")),
        (2, ("orange", "red")),
        (3, ("edible", "white")),
        (2, ("pink", "cyan")),
    ],
)
def test_walls_and_food_in_a_sprites_colour_are_not_taken_for_it(maze, colours):
    (empty,) = worlds([draw(None, (), maze=maze, colours=colours)])
    assert (empty.pacman, empty.ghosts, empty.fruit, len(empty.pills)) == (None, (), None, 4)
    picture = draw(
        ghosts=[("red", (111, 115)), ("edible", (75, 115))], maze=maze, colours=colours, score=1234560
    )
    (world,) = worlds([picture])
    assert [(ghost.edible, ghost.x) for ghost in world.ghosts] == [
        (False, pytest.approx(111.5, abs=1)),
        (True, pytest.approx(75.5, abs=1)),
    ]
    assert (world.score, world.pacman[:2]) == (1234560, pytest.approx((111.5, 211.5), abs=1))
    desktop, place = make_desktop(picture, maze)
    found = calibrate(desktop)
    assert (found.edition, worst_edge(found.viewport, place, ARCADE.size) < 1) == ("arcade", True)


def test_a_maze_that_is_not_hers_or_is_covered_is_refused():
    other = draw()
    other[24:272] = other[24:272][::-1]
    covered = draw()
    covered[170:230, 20:120] = 200
    for picture in (other, covered):
        with pytest.raises(GameNotFound):
            calibrate(picture)


def test_the_phases_of_a_game():
    def chase(x, look="red"):
        return [(look, (x, 211))]

    points = draw(None, [("edible", (111, 115))], 260, eaten=slice(236, 250))
    write(points, "20", 60, 208, "cyan")
    flash = np.zeros_like(points)
    flash[wall_pixels(0) & grown(floor_pixels(0), 1)] = RGB["white"]
    interlude = np.zeros_like(points)
    cv2.circle(interlude, (100, 100), 6, RGB["pacman"], -1)
    seen = worlds(
        [draw(credit=True, banner="GAME  OVER"), draw(banner="READY")]
        + [draw((110 - step, 211), [("edible", (111, 115)), *chase(68, "edible")], 60) for step in range(6)]
        + [points] * 3
        + [draw((68, 211), [("eyes", (80, 211)), ("white", (109, 115))], 260)]
        + [draw((68, 211), chase(74), 260)] * 10
        + [draw((68, 211), (), 260), draw(banner="READY", score=260)]
        + [draw((100, 211), score=260, eaten=slice(24, 272))] * 16
        + [flash, interlude, draw(banner="READY", score=260, level=2)]
        + [draw(ghosts=(), banner=words, score=260, level=2) for words in ("", "GAME  OVER")]
    )
    assert " ".join(changes(world.phase for world in seen)) == (
        "demo ready playing ghost_eaten playing life_lost ready playing "
        "level_change intermission ready life_lost game_over"
    )
    after_the_meal = seen[11]
    assert sorted((ghost.eaten, ghost.flashing) for ghost in after_the_meal.ghosts if not ghost.in_pen) == [
        (False, True),
        (True, False),
    ]
    assert (seen[2].edible_frames, after_the_meal.edible_frames, seen[-1].level) == (359, 125, 2)


def test_points_across_a_white_ghost_are_not_inky_catching_her():
    before = [draw((60 + step, 211), [("white", (70, 211)), ("white", (72, 211))], 60) for step in range(6)]
    pause = draw(None, [("white", (70, 211))], 260)
    for x in (62, 63):
        write(pause, "20", x, 208, "cyan")
    seen = worlds([draw(banner="READY"), *before, *[pause] * 12])
    assert changes(world.phase for world in seen) == ["ready", "playing", "ghost_eaten"]
    assert not any(ghost.dangerous and ghost.y > 200 for ghost in seen[-1].ghosts)


def test_nor_are_they_as_she_comes_out_of_a_tunnel():
    before = [draw((x, 91), [("white", (8, 91)), ("white", (10, 91 + x % 2))], 60) for x in range(206, 256)]
    pause = draw(None, [("white", (8, 91))], 260)
    for x in (0, 1):
        write(pause, "20", x, 88, "cyan")
    seen = worlds([draw(banner="READY"), *before, *[pause] * 20])
    assert changes(world.phase for world in seen) == ["ready", "playing", "ghost_eaten"]


def test_a_ghost_that_is_eaten_beyond_the_screen_is_a_pause_and_no_death():
    def picture(frame, score):
        return draw((204 + frame, 91), [("edible", (222 + frame // 3, 91)), ("red", (100, 211))], score)

    seen = worlds(
        [draw(banner="READY"), *(picture(frame, 60) for frame in range(28)), *[picture(28, 260)] * 55]
    )
    assert changes(world.phase for world in seen) == ["ready", "playing", "ghost_eaten"]


def test_it_is_no_death_when_all_the_ghosts_are_in_a_tunnel():
    def picture(x):
        return draw((100 + x, 211), [("red", (x, 91)), ("pink", (x + 3, 91))])

    seen = worlds(picture(x) for x in range(20, -16, -1))
    assert changes(world.phase for world in seen) == ["playing"]


def inky_behind_pinky(x):
    return [("cyan", (x - 2, 211)), ("pink", (x, 211))]


def test_an_edge_of_inky_is_no_points_while_she_is_in_a_tunnel():
    seen = worlds(draw((x, 91), inky_behind_pinky(x - 150)) for x in range(206, 240))
    assert changes(world.phase for world in seen) == ["playing"]


@pytest.mark.parametrize("hidden", [[True] * 4, [False, True] * 2])
def test_a_death_under_an_edge_of_inky_counts_once(hidden):
    chase = [draw((60, 211), inky_behind_pinky(x)) for x in range(90, 68, -1)]
    caught = [
        draw(None if under else (60, 211), inky_behind_pinky(69)) for under in hidden for _ in range(12)
    ]
    seen = worlds([*chase, *caught, *[draw((60, 211), [])] * 20])
    steps = [SimpleNamespace(world=world, frame=Frame(None, 1, 0)) for world in seen]
    assert sum(loses_life(step, before.world) for before, step in itertools.pairwise(steps)) == 1


def test_levels_are_counted_once_the_fruit_no_longer_tell():
    full, cleared = draw(maze=2, level=7, score=50), draw(maze=2, level=7, score=50, eaten=slice(24, 272))
    assert [world.level for world in worlds([full, cleared, full, cleared, full])] == [7, 7, 8, 8, 9]
    sixth = [draw(maze=2, level=6, score=50), draw(maze=2, level=6, score=50, eaten=slice(24, 272))]
    assert worlds([*sixth, cleared, full])[-1].level == 7  # its fruit came before its dots


def test_she_is_followed_through_a_tunnel():
    seen = worlds([draw((x, 91)) for x in range(14, 3, -1)] + [draw(None)] * 38)
    assert (seen[-1].phase, seen[-1].pacman.heading) == ("playing", LEFT)
    assert 215 < seen[-1].pacman.x < 235


@pytest.mark.parametrize("agent", AGENTS)
def test_every_agent_steers(agent):
    bot = Bot(agent, "arcade")
    assert bot.act(draw(banner="READY")).name in ("LEFT", "RIGHT")
