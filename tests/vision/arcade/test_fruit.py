"""The fruit over time, on drawn pictures."""

from itertools import groupby

import pytest

from harness.drawn_arcade import draw, worlds

KINDS = [
    ("red", "orange"),
    ("red", "green"),
    ("orange", "green"),
    ("orange",),
    ("red",),
    ("green",),
    ("pacman",),
]


def test_the_fruit_is_read_where_the_level_no_longer_tells():
    seen = [worlds([draw(maze=3, level=10, fruit=(135, 115, *kind))])[0] for kind in KINDS]
    assert [world.prize for world in seen] == list(range(7))


def test_it_is_followed_round_a_corner_under_a_ghost():
    way = [(x, 115) for x in range(128, 147)] + [(147, y) for y in range(115, 130)]
    places = [place for place in way for _ in range(2)]
    seen = worlds(
        draw(ghosts=[("cyan", place if frame > 20 else (75, 115))], fruit=(*place, "green"))
        for frame, place in enumerate(places)
    )
    assert seen[-1].fruit[:2] == pytest.approx(places[-1], abs=4)


def test_it_is_gone_once_she_has_its_points():
    coming = [draw((147, 115), fruit=(120 + frame // 2, 115, "green")) for frame in range(30)]
    seen = worlds([*coming, draw((140, 115), score=0), draw((139, 115), score=100)])
    assert [world.fruit is not None for world in seen[-2:]] == [True, False]


def test_it_is_gone_once_it_has_left_the_screen():
    seen = worlds(draw(fruit=(210 + frame // 2, 91, "green")) for frame in range(44))
    assert [world.fruit is not None for world in (seen[24], seen[-1])] == [True, False]


@pytest.mark.parametrize("x", [-2, 3, 6])
@pytest.mark.parametrize("kind", KINDS)
def test_half_off_the_screen_it_is_no_ghost_while_she_dies(kind, x):
    fruit = (x, 91, *kind)
    caught = [
        draw(ghosts=[("cyan", (99 + step, 211)), ("red", (111, 115))], fruit=fruit) for step in range(9)
    ]
    dying, over = draw(ghosts=[], fruit=fruit), draw(ghosts=[], fruit=fruit, banner="GAME  OVER", credit=True)
    seen = worlds([*caught, *[caught[-1]] * 20, *[dying] * 60, *[over] * 10])
    assert [phase for phase, _ in groupby(world.phase for world in seen)] == [
        "playing",
        "life_lost",
        "game_over",
    ]


def test_a_banana_that_comes_in_by_the_far_end_of_her_tunnel_is_not_her():
    leaving = [draw((x, 91)) for x in range(14, -8, -1)]
    hidden = [draw((-8 - frame, 91), fruit=(224 - frame, 91, "pacman", "orange")) for frame in range(12)]
    for picture in hidden:
        picture[92:98, 205:] = 0  # a banana has half of her yellow
    seen = worlds([*leaving, *hidden])[-len(hidden) :]
    assert all(232 < world.pacman.x % 256 < 252 for world in seen)


def test_an_apple_at_the_far_end_of_a_tunnel_is_not_the_red_ghost_that_has_just_gone_in():
    apple = (222, 91, "red")
    leaving = [draw(ghosts=[("red", (x, 91))], fruit=apple) for x in range(14, -8, -1)]
    hidden = [draw(ghosts=[("red", (222, 91))]) for _ in range(3)]  # as her sprite beside it can make it look
    for picture in hidden:
        picture[84:92, 214:] = 0
    seen = worlds([*leaving, *hidden])[-len(hidden) :]
    assert all(ghost.x > 235 for world in seen for ghost in world.ghosts)
