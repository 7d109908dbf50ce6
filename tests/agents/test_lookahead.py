"""Set positions with one right move, on the Atari's first maze."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

from harness.ground_truth import OpenCartridge
from harness.support import ask, built, ghost_at, maze_of, situation
from mspacbot import Bot, evaluate
from mspacbot.agents.chance_search.ghost_aims import Turn, at_unseen_turn, learn
from mspacbot.agents.parameter_files import load_params
from mspacbot.editions.atari import EDITION as ATARI
from mspacbot.game.atari_turns import CHASING, corners_of, model_table
from mspacbot.keys.delay_compensation import DelayCompensator
from mspacbot.keys.delay_meter import DelayMeter
from mspacbot.maze import DOWN, LEFT, RIGHT, UP
from mspacbot.maze.lanes import lanes_of
from mspacbot.options import DEFAULT_AGENT

PARAMS = load_params("lookahead", None)


def decide(position, foreseen=None, **params):
    agent = built("lookahead", params)
    agent.foreseen = agent.foreseen if foreseen is None else foreseen
    return ask(agent, position)


def ghosts(*places, **state):
    return [
        ghost_at(*place, **state)._replace(name=name)
        for place, name in zip(places, ATARI.ghost_names[::-1], strict=False)
    ]


FAR_DOTS = (
    [(x, 163.5) for x in np.arange(101.5, 150, 8)]
    + [(x, 79.5) for x in np.arange(101.5, 142, 8)]
    + [(x, 7.5) for x in np.arange(53.5, 110, 8)]
)


def test_it_is_the_default_and_says_which_rules_fired():
    decision = decide(situation(33.5, 163.5, RIGHT, ghosts((17.5, 163.5, RIGHT)), FAR_DOTS))
    assert DEFAULT_AGENT == "lookahead"
    assert decision.fired["Avoid"]["LEFT"] < -1 < 0 < decision.fired["Graze"]["RIGHT"]


def test_a_pincer_is_left_by_the_side():
    dots = [(x, 163.5) for x in (41.5, 49.5, 57.5, 65.5, 73.5)]
    behind, ahead = (13.5, 163.5, RIGHT), (85.5, 163.5, LEFT)
    assert decide(situation(33.5, 163.5, RIGHT, ghosts(behind), dots)).direction == RIGHT
    pincer = situation(33.5, 163.5, RIGHT, ghosts(behind, ahead, (65.5, 143.5, DOWN)), dots)
    assert decide(pincer).direction == UP
    assert decide(pincer, avoid=0, escape=0, care=0).direction == RIGHT


def test_she_waits_by_a_pill_until_the_ghosts_have_bunched():
    brink = maze_of().points[maze_of().node_at(9.5, 29)]
    far = ghosts((149.5, 139.5, DOWN), (33.5, 163.5, LEFT), (109.5, 7.5, LEFT), (101.5, 79.5, RIGHT))
    near = ghosts((20.5, 31.5, LEFT), (17.5, 39.5, UP), (17.5, 47.5, UP), (29.5, 31.5, LEFT))
    early, ripe = (situation(*brink, UP, each, FAR_DOTS, [(9.5, 19.5)]) for each in (far, near))
    assert [decide(each, reserve=2500).direction for each in (early, ripe)] == [DOWN, UP]
    assert decide(early).fired["Spare"]["UP"] < 0


@pytest.mark.parametrize(("frames", "way"), [(300, LEFT), (30, RIGHT)])
def test_a_chase_is_given_up_when_the_time_will_not_do(frames, way):
    prey = ghosts((41.5, 163.5, LEFT), edible=True)
    assert decide(situation(73.5, 163.5, LEFT, prey, FAR_DOTS, edible_frames=frames), tour=0).direction == way


def test_she_escapes_through_the_tunnel():
    dots = [(17.5, 67.5), (17.5, 79.5)]
    assert decide(situation(17.5, 55.5, DOWN, (), dots)).direction == DOWN
    trap = ghosts((17.5, 35.5, DOWN), (17.5, 79.5, UP))
    assert decide(situation(17.5, 55.5, DOWN, trap, dots)).direction == LEFT


def test_without_trust_a_ghost_that_might_come_counts_as_coming():
    crossing = situation(
        33.5, 163.5, RIGHT, ghosts((65.5, 135.5, DOWN)), [(41.5, 163.5), (49.5, 163.5), (57.5, 163.5)]
    )
    trusting, wary = (decide(crossing, foreseen).strengths["Avoid"] for foreseen in (1, 0.3))
    assert np.sum(wary) < np.sum(trusting) <= 0


def test_a_stray_dot_is_fetched_first():
    position = situation(85.5, 163.5, RIGHT, (), [(41.5, 163.5), *FAR_DOTS], level=8)
    assert (decide(position).direction, decide(position, tour=0).direction) == (LEFT, RIGHT)


def test_she_takes_more_care_on_her_last_two_lives():
    near = ghosts((57.5, 163.5, LEFT))
    care = [
        decide(situation(33.5, 163.5, RIGHT, near, FAR_DOTS, lives=n)).strengths["Care"] for n in range(4)
    ]
    assert care[0][RIGHT] == care[1][RIGHT] < care[2][RIGHT] == care[3][RIGHT] == 0


def test_a_ghost_that_follows_her_counts_as_further_off_but_not_one_that_she_runs_through():
    def fear(steps):
        position = situation(73.5, 163.5, RIGHT, ghosts((64.5, 163.5, RIGHT)), FAR_DOTS)
        return decide(position, follower_steps=steps, ticks=2).strengths["Avoid"]

    assert fear(0)[RIGHT] < 2 * fear(5)[RIGHT]
    assert fear(0)[LEFT] == pytest.approx(fear(5)[LEFT], rel=0.05)


@pytest.mark.parametrize("y", [24, 25, 27, 28, 29])
def test_a_pill_that_she_reaches_first_is_safe_wherever_in_a_tick_she_comes_to_it(y):
    """The ghost is 12 steps from it by then."""
    maze = maze_of()
    pill, her = maze.node_at(9.5, 19.5), maze.node_at(9.5, y)
    steps = 12 + round(0.9 * maze.distance[her, pill])
    ghost = maze.extrapolate(pill, UP, steps)[0]
    oncoming = ghosts((*maze.points[ghost], maze.towards(ghost, pill)[0]))
    position = situation(*maze.points[her], UP, oncoming, FAR_DOTS, [maze.points[pill]])
    assert decide(position, avoid=1, close_x1=4, close_x2=10, ticks=6).strengths["Avoid"][UP] > -0.02


def test_herd_speaks_for_keeping_the_ghosts_near_while_a_pill_is_worth_sparing():
    pack = ghosts(*((x, 163.5, RIGHT) for x in (45.5, 41.5, 37.5)))
    early, late = (
        decide(
            situation(73.5, 163.5, RIGHT, pack, FAR_DOTS, [(9.5, 19.5)], level=level),
            ticks=6,
            long_fright_x1=80,
        )
        for level in (1, 8)
    )
    assert early.strengths["Herd"][RIGHT] > late.strengths["Herd"][RIGHT] == 0


def test_prey_beyond_an_intersection_counts_for_less_as_it_may_turn():
    fleeing = situation(
        73.5, 163.5, LEFT, ghosts((41.5, 163.5, LEFT), edible=True), FAR_DOTS, edible_frames=300
    )
    sure, doubtful = (decide(fleeing, prey_doubt=doubt).strengths["Hunt"][LEFT] for doubt in (0, 1))
    assert 0 < doubtful < 0.8 * sure


def test_escape_speaks_against_a_way_from_which_no_route_is_safe():
    behind, ahead = (13.5, 163.5, RIGHT), (85.5, 163.5, LEFT)
    pincer = situation(33.5, 163.5, RIGHT, ghosts(behind, ahead, (65.5, 143.5, DOWN)), FAR_DOTS)
    decision = decide(pincer, avoid=0, care=0)
    assert decision.direction == UP
    assert decision.strengths["Escape"][RIGHT] < -5 < -1 < decision.strengths["Escape"][UP]


def test_the_dot_on_a_corner_that_she_is_asked_about_early_needs_no_second_visit():
    def gain(dots):
        position = situation(33.5, 163.5, RIGHT, (), [*dots, *FAR_DOTS], head_start=2)
        return decide(position, ticks=2).strengths["Graze"]

    without, with_it = gain([]), gain([(33.5, 163.5)])
    assert min(with_it[way] - without[way] for way in (UP, RIGHT)) > 0.05


@pytest.mark.parametrize("extrapolated", [0, 3])
def test_a_ghost_that_was_not_seen_to_pass_an_intersection_may_have_turned(extrapolated):
    """It is hunting her, and she is up the side corridor."""
    maze, agent = maze_of(), built("lookahead", {"ticks": 4, "escape": 0})
    ghost = ghost_at(36.5, 163.5, RIGHT, extrapolated=extrapolated)
    position = situation(*maze.points[maze.node_at(33.5, 139.5)], DOWN, [ghost], FAR_DOTS)
    assert (ask(agent, position).strengths["Avoid"][DOWN] < -1) == bool(extrapolated)


def test_a_reversal_is_pressed_for_three_frames_unless_it_shows_sooner():
    agent = built("lookahead", None)
    threatened = situation(73.5, 163.5, RIGHT, ghosts((93.5, 163.5, LEFT)), FAR_DOTS)
    calm = [situation(x, 163.5, RIGHT, (), FAR_DOTS) for x in (74.5, 75.5, 76.5)]
    assert [ask(agent, each).direction for each in (threatened, *calm)] == [LEFT, LEFT, LEFT, RIGHT]


def test_the_cartridges_ghosts_are_foreseen():
    game, agent = OpenCartridge(1, sticky=0.25), built("lookahead", None)
    bot, shares, stick = Bot(agent), [], "NOOP"
    for _ in range(4000):
        stick = bot.act(game.step(stick)).name
        shares.append(agent.foreseen)
    assert np.mean(shares[2000:]) > 0.78


def test_the_smallest_search_still_decides():
    assert decide(situation(73.5, 163.5, LEFT, (), FAR_DOTS), ticks=1, beam=1, commit=0).direction == RIGHT
    with pytest.raises(ValueError, match="beam"):
        Bot("lookahead", params={"beam": 0})


def test_patience_runs_out_by_frames_however_many_pictures_show_them():
    def spare_after(pictures, elapsed):
        steering = DelayCompensator(built("lookahead", None), ATARI, 0, DelayMeter(0))
        for picture in range(pictures):
            her = maze_of().points[maze_of().node_at(9.5, 29 + 2 * (picture % 2))]
            steering.steer(situation(*her, UP, (), FAR_DOTS, [(9.5, 19.5)]).world, elapsed)
        return steering.decision.strengths["Spare"][UP], steering.situation.hunger

    assert spare_after(601, 1) == spare_after(201, 3) == (0, 600)
    assert spare_after(101, 3)[0] < 0


def test_a_seeded_game_is_better_than_handas_agent_can_play():
    """On this seed Handa's has lost a life by then, and has under 15,000 points."""
    (game,) = evaluate("lookahead", seeds=[1000], frames=9000)
    assert game.per_life == game.score > 17_000


def test_more_food_than_the_search_has_room_for_is_refused():
    with pytest.raises(ValueError, match="MOST_FOOD"):
        decide(situation(73.5, 163.5, LEFT, (), maze_of().points[:257]))


def test_too_few_routes_are_refused():
    agent = built("lookahead", None)
    agent._routes = agent._routes[:20]
    with pytest.raises(ValueError, match="room for its routes"):
        agent.decide(situation(73.5, 163.5, LEFT, (), FAR_DOTS))


def test_the_kernels_run_as_plain_python(tmp_path):
    position = situation(
        33.5, 163.5, RIGHT, ghosts((17.5, 163.5, RIGHT), (85.5, 163.5, LEFT)), FAR_DOTS, level=8
    )
    # The maze's table comes along, as plain Python takes a minute over it.
    (tmp_path / "position").write_bytes(pickle.dumps((position, maze_of().distance, PARAMS)))
    code = """import pickle, sys
from mspacbot.agents.chance_search.agent import search
from mspacbot.agents import AGENTS
position, position.maze.distance, params = pickle.load(sys.stdin.buffer)
assert not hasattr(search, "signatures")
pickle.dump(AGENTS["lookahead"].build(params, 0).decide(position).strengths, sys.stdout.buffer)"""
    with (tmp_path / "position").open("rb") as file:
        plain = subprocess.check_output(
            [sys.executable, "-c", code], stdin=file, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}
        )
    for rule, votes in decide(position).strengths.items():
        assert pickle.loads(plain)[rule] == pytest.approx(votes, abs=1e-3)


def test_a_ghost_that_is_extrapolated_through_an_intersection_for_the_delay_is_put_back_on_it():
    seen = ghost_at(33.5, 163.5, RIGHT, extrapolated=3, beyond=1)
    expected = ghost_at(35.5, 163.5, RIGHT, extrapolated=5, beyond=1)
    assert at_unseen_turn(expected, seen, maze_of()) == seen._replace(beyond=3)


def test_the_simulator_and_the_fit_work_out_even_a_faint_aim():
    maze, aims = maze_of(), np.array([0, 0, 0.999, 0, 0.001, 0], np.float32)
    lane = int(lanes_of(maze).slots["end"][0])

    def least_belief(*faint_aim):
        model = model_table(ATARI, 1, *faint_aim)[0]
        turns = [Turn(lane, way, 0, False, 0) for way in range(lanes_of(maze).slots["exits"][lane])]
        learnt = [learn(aims, turn, maze, model, corners_of(ATARI, maze)) for turn in turns]
        return min(after[CHASING] * chances[way] for way, (after, chances) in enumerate(learnt))

    assert least_belief() < least_belief(0.008) / 2


def test_ghosts_that_she_could_still_dodge_count_for_less():
    pack = ghosts((41.5, 103.5, DOWN), (109.5, 103.5, DOWN), (125.5, 139.5, LEFT))
    position = situation(73.5, 163.5, LEFT, pack, FAR_DOTS)
    assert [decide(position, undodged=share).direction for share in (1, 0.1)] == [LEFT, RIGHT]
