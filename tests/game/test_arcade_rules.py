"""Each rule that docs/game.md states of the arcade game. Tiles are (column, row)."""

from collections import Counter

import pytest

from mspacbot import Phase, Simulator, Stick
from mspacbot.game.state import CYAN, FRUIT, GONE, HER, ORANGE, OUT, PINK, RED, UNDECIDED, WAITING
from mspacbot.maze import DOWN, LEFT, RIGHT, UP


def put(game, index, tile, heading, off=(0, 0), **fields):
    place = {"x": 8 * tile[0] + 3 + off[0], "y": 8 * tile[1] + 4 + off[1], "heading": heading}
    for name, value in (place | {"status": OUT, "turn": UNDECIDED} | fields).items():
        game.states["movers"][name][0, index] = value


def staged(level=1, seed=0, food=False, **fields):
    """A game in chase, without ghosts, and with her standing in the bottom left corner."""
    game = Simulator("arcade", seed, level)
    game.states["movers"]["status"][0, :FRUIT] = GONE
    game.states["food"] &= food
    for name, value in ({"mode_clock": 2000} | fields).items():
        game.states[name] = value
    put(game, HER, (1, 32), LEFT)
    return game


def of(game, index, field):
    return int(game.states["movers"][field][0, index])


def pixels_in_16_frames(game, index, tile):
    moved = 0
    for _ in range(16):
        put(game, index, tile, RIGHT, (1, 0), turn=RIGHT)
        game.step(Stick.NOOP)
        moved += of(game, index, "x") - (8 * tile[0] + 4)
    return moved


@pytest.mark.parametrize(
    ("level", "speeds"),
    [
        (1, (16, 18, 15, 10, 16, 17)),
        (2, (18, 19, 17, 11, 18, 19)),
        (5, (20, 20, 19, 12, 20, 21)),
        (21, (18, 18, 19, 12, 20, 21)),
        (140, (18, 18, 19, 12, 20, 21)),
    ],
)
def test_speeds(level, speeds):
    def moved(index, blue=False, stage=0):
        game = staged(level, edible_ticks=500 * blue, fast_red=stage)
        put(game, HER, (26, 32), RIGHT)
        put(game, ORANGE, (13, 17), UP, status=WAITING, blue=blue, pen_dots=-99)
        game.states["movers"]["blue"][0, RED] = blue
        return pixels_in_16_frames(game, index, (3, 32))

    hers, reds = (moved(HER), moved(HER, True)), (moved(RED), moved(RED, True))
    assert (*hers, *reds, moved(RED, stage=1), moved(RED, stage=2)) == speeds


@pytest.mark.parametrize(("level", "tile", "pixels"), [(1, (1, 11), 8), (3, (5, 4), 9), (4, (5, 4), 17)])
def test_tunnels_slow_ghosts_up_to_level_3_and_never_her(level, tile, pixels):
    assert pixels_in_16_frames(staged(level), PINK, tile) == pixels
    assert pixels_in_16_frames(staged(level), HER, tile) > 15


def test_she_cuts_a_corner_diagonally_from_the_edge_of_its_tile():
    game, places = staged(), []
    put(game, HER, (6, 26), RIGHT, (-5, 0))
    for _ in range(6):
        game.step(Stick.DOWN)
        places.append((of(game, HER, "x") - 51, of(game, HER, "y") - 212))
    assert places == [(-4, 0), (-3, 0), (-2, 1), (-1, 2), (0, 3), (0, 4)]


def test_a_dot_stops_her_for_a_frame_and_a_pill_for_three_and_a_half():
    game = staged(food=True)
    put(game, HER, (3, 32), RIGHT)
    game.states["food"][0, game.edition.board(0).food.index((27.5, 259.5))] = False
    assert (game.step(Stick.RIGHT, 18), of(game, HER, "x") - 27) == (20, 16)
    game = staged(level=21, food=True)
    put(game, HER, (1, int(game.world.pills[0].y) // 8 + 1), UP, (0, -4))
    while not game.step(Stick.UP):
        pass
    y, waiting = of(game, HER, "y"), of(game, HER, "wait")
    assert waiting in (6, 7)  # She ate it in the first or the second tick of that frame.
    assert [(game.step(Stick.UP), y > of(game, HER, "y"))[1] for _ in range(5)][2::2] == [False, True]


@pytest.mark.parametrize(("apart", "phase"), [(1, Phase.PLAYING), (2, Phase.LIFE_LOST)])
def test_actors_that_swap_tiles_pass_through_each_other(apart, phase):
    game = staged(level=5)
    put(game, HER, (3, 32), RIGHT, (5 - apart, 0))
    put(game, RED, (4, 32), LEFT, (-3, 0))
    game.step(Stick.RIGHT, 4)
    assert game.world.phase is phase


@pytest.mark.parametrize(("side", "points"), [(-1, 200), (1, 0)])
def test_under_a_pill_she_eats_a_ghost_that_is_just_left_of_her_in_another_tile(side, points):
    game = staged(edible_ticks=100)
    put(game, HER, (3, 32), LEFT, (4 + (side < 0), 0))
    put(game, RED, (3, 32), RIGHT, (4 + (side < 0) + 3 * side, 0), blue=True)
    assert game.step(Stick.NOOP) == points
    assert game.world.frozen_frames == 60 * (points > 0)


def turn_at_the_crossing(index, her, facing=LEFT, red=None, **more):
    """Its choice at the crossing (6, 7), which it nears from the right."""
    game = staged(**more)
    put(game, HER, her, facing, wait=9)
    if red:
        put(game, RED, red, LEFT)
    put(game, index, (7, 7), LEFT, (-1, 0))
    game.step(Stick.NOOP)
    return game.world.ghosts[-1].eyes


@pytest.mark.parametrize(
    ("index", "her", "facing", "red", "turn"),
    [
        (RED, (1, 7), LEFT, None, LEFT),
        (RED, (6, 4), LEFT, None, UP),
        (RED, (3, 4), LEFT, None, UP),  # a tie
        (PINK, (6, 4), LEFT, None, LEFT),
        (PINK, (3, 4), RIGHT, None, UP),
        (PINK, (1, 5), UP, None, LEFT),  # four to the left too, or it would go up
        (CYAN, (3, 4), LEFT, (1, 7), UP),
        (CYAN, (6, 4), LEFT, (21, 4), LEFT),
        (ORANGE, (6, 4), LEFT, None, DOWN),  # near her, he makes for his corner
        (ORANGE, (21, 4), LEFT, None, UP),
    ],
)
def test_a_ghost_chooses_a_tile_early_by_its_target_and_its_eyes_show_that(index, her, facing, red, turn):
    assert turn_at_the_crossing(index, her, facing, red) == turn


def test_in_scatter_red_draws_his_corner_until_he_is_fast():
    turns = [
        {turn_at_the_crossing(RED, (1, 7), seed=seed, mode_clock=0, fast_red=stage) for seed in range(20)}
        for stage in (0, 1)
    ]
    assert turns == [{UP, DOWN}, {LEFT}]


def test_a_blue_ghost_turns_clockwise_from_a_random_way_so_a_fork_is_3_to_1():
    turns = Counter()
    for seed in range(400):
        game = staged(seed=seed, edible_ticks=100)
        put(game, RED, (4, 7), LEFT, (-1, 0), blue=True)
        game.step(Stick.NOOP)
        turns[of(game, RED, "turn")] += 1
    assert (turns.keys(), turns[LEFT]) == ({LEFT, DOWN}, pytest.approx(100, abs=30))


def frames_of_reversals(game, frames):
    found = []
    for frame in range(1, frames + 1):
        put(game, HER, (1, 32), LEFT)
        put(game, RED, (9, 7), RIGHT, (1, 0), reverses=False)
        game.step(Stick.NOOP)
        found += [frame] * of(game, RED, "reverses")
    return found


@pytest.mark.parametrize(("level", "frames"), [(1, [420, 1620]), (2, [420, 1620]), (6, [300, 1500])])
def test_ghosts_reverse_twice_by_the_clock(level, frames):
    assert frames_of_reversals(staged(level, mode_clock=0), 4000) == frames


def test_the_clock_stops_under_a_pill():
    game = staged(mode_clock=0, edible_ticks=200)
    game.states["movers"]["blue"][0, RED] = True
    assert frames_of_reversals(game, 600) == [519]


def test_a_pill_reverses_ghosts_at_the_next_centre_even_where_it_turns_nobody_blue():
    game = staged(level=21, food=True)
    put(game, HER, (1, int(game.world.pills[0].y) // 8 + 1), UP, (0, -4))
    put(game, RED, (3, 32), RIGHT, (1, 0))
    seen = [(game.step(Stick.UP), game.world.ghosts[0])[1] for _ in range(14)]
    assert (max(ghost.x for ghost in seen), seen[-1].heading) == (35.5, LEFT)
    assert not any(ghost.edible for ghost in seen)


@pytest.mark.parametrize(
    ("level", "eaten", "orange", "stage"),
    [(1, 223, GONE, 0), (3, 204, GONE, 1), (3, 224, GONE, 2), (19, 124, GONE, 1), (19, 200, WAITING, 0)],
)
def test_red_speeds_up_by_244_less_the_dots_eaten_once_orange_is_out(level, eaten, orange, stage):
    game = staged(level, eaten=eaten, shared_dots=0)
    put(game, ORANGE, (15, 17), UP, status=orange)
    put(game, RED, (20, 32), RIGHT)
    game.step(Stick.NOOP, 2)
    assert game.states["fast_red"] == stage


def dots_at_release(game):
    """She is put on one dot after another, and the ghosts that are out are taken away."""
    released, first = {}, game.world.score
    for x, y in [(None, None), *game.world.dots[:100]]:
        if x:
            put(game, HER, (int(x) // 8, int(y) // 8), LEFT, (1, 0), wait=0)
            game.states["figures"]["patterns"][0, 0] = 1
            game.states["movers"]["ticks"] = 0
        game.step(Stick.LEFT if x else Stick.NOOP)
        for index in range(FRUIT):
            if of(game, index, "status") != WAITING:
                released.setdefault(index, (game.world.score - first) // 10)
                game.states["movers"]["status"][0, index] = GONE
    return [released[index] for index in (PINK, CYAN, ORANGE)]


@pytest.mark.parametrize(("level", "dots"), [(1, [0, 30, 90]), (2, [0, 0, 50]), (3, [0, 0, 0])])
def test_the_pen_lets_ghosts_go_by_dots(level, dots):
    assert dots_at_release(Simulator("arcade", 0, level)) == dots


def test_after_a_death_the_pen_goes_by_a_shared_count():
    game = Simulator("arcade", 0, 3)
    while game.world.lives == 2 or game.world.phase is not Phase.PLAYING:
        game.step(Stick.NOOP)
    assert dots_at_release(game) == [7, 17, 32]


@pytest.mark.parametrize(("level", "frames"), [(1, 240), (5, 180)])
def test_without_a_dot_the_next_ghost_leaves_by_the_clock_and_goes_out_leftwards(level, frames):
    game = staged(level, shared_dots=0)
    put(game, PINK, (13, 17), UP, (4, 0), status=WAITING)
    game.step(Stick.NOOP, frames - 1)
    assert of(game, PINK, "status") == WAITING
    game.step(Stick.NOOP, 65)
    assert (of(game, PINK, "y"), of(game, PINK, "x") < 111) == (116, True)


def fruit_after(eaten, level, seed=0):
    game = staged(level, seed, food=True, eaten=eaten - 1)
    put(game, HER, (3, 32), RIGHT)
    game.step(Stick.RIGHT, 2)
    return game.world.fruit and game.edition.prize_points[game.world.prize]


def test_fruit_comes_after_64_and_176_dots_and_from_level_8_is_drawn_afresh():
    assert [fruit_after(eaten, 2) for eaten in (63, 64, 65, 176)] == [None, 200, None, 200]
    drawn = [fruit_after(64, 8, seed) for seed in range(1500)]
    assert (len(set(drawn)), sum(drawn) / len(drawn)) == (7, pytest.approx(1234, abs=110))


def test_an_eaten_ghost_goes_home_and_comes_out_again():
    game = staged(edible_ticks=2000)
    put(game, PINK, (1, 32), LEFT, blue=True)
    assert game.step(Stick.NOOP) == 200
    seen = [(game.step(Stick.NOOP), game.world.ghosts[0])[1] for _ in range(330)]
    looks = list(dict.fromkeys((ghost.eaten, ghost.in_pen, ghost.edible) for ghost in seen))
    assert looks == [(True, False, False), (True, True, False), (False, True, False), (False, False, False)]
