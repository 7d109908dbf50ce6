import statistics

import numpy as np
import pytest

from mspacbot.agents.gallagher import rules, table
from mspacbot.agents.gallagher.agent import Gallagher
from mspacbot.games.players import choose_player
from mspacbot.games.simplified import LEVEL_TICKS, layout, play_game
from mspacbot.loop import Limits
from mspacbot.maze import DOWN, LEFT, RIGHT, UP
from mspacbot.parameter_files import load_params
from support import ask, ghost_at, situation

NAMES = table.SPACE.names


def chances(params, ways, heading, right, down):
    out = np.empty(4)
    retreat = rules.chances(
        table.chance_table(params), params["p1"], sum(1 << way for way in ways), heading, right, down, out
    )
    return retreat, out.tolist()


def test_the_85_parameters_stand_in_the_order_of_table_1():
    assert len(set(NAMES)) == 85
    assert {number: NAMES[number - 1] for number in (1, 2, 16, 19, 27, 39, 45, 54, 85)} == {
        1: "p1",
        2: "explore_corridor_go_forward",
        16: "explore_intersection_go_back",
        19: "retreat_corridor_ghost_forward_go_forward",
        27: "retreat_t_a_ghost_back_go_back",
        39: "retreat_t_c_ghost_left_go_forward",
        45: "retreat_t_b_ghost_right_go_forward",
        54: "retreat_intersection_ghost_forward_go_forward",
        85: "retreat_intersection_ghost_back_right_go_right",
    }


@pytest.mark.parametrize(
    ("preset", "corridor", "crossing"),
    [
        ("h1", [0.5, 0.5], [0.25] * 4),
        ("h2", [0.8, 0.2], [0.3, 0.1, 0.3, 0.3]),
        ("h3", [0.99, 0.01], [0.33, 0.01, 0.33, 0.33]),
    ],
)
def test_presets_have_the_values_that_the_paper_quotes(preset, corridor, crossing):
    values = list(load_params("gallagher", preset).values())
    assert values[1:3] + values[14:18] == pytest.approx(corridor + crossing)


def test_every_parameter_is_used_and_no_situation_lacks_one():
    dice, used = np.random.default_rng(0), set()
    params = table.SPACE.repair(np.r_[15, dice.uniform(0.1, 1, 84)])
    by_value = {round(value, 9): name for name, value in params.items()}
    for ways in (
        [DOWN, *(way for way in (UP, RIGHT, LEFT) if bits >> way & 1)] for bits in range(16) if bits & 0b1011
    ):
        for right in (-2, -1, 0, 1, 2, 40):
            for down in range(-2, 3):
                found = chances(params, ways, UP, right, down)[1]
                assert [way for way in range(4) if found[way]] == sorted(ways)
                used |= {by_value[round(chance, 9)] for chance in found if chance}
    assert used == set(NAMES[1:])


@pytest.mark.parametrize("heading", range(4))
def test_turns_and_ghosts_are_seen_from_her_heading(heading):
    right, down = ((2, -3), (3, 2), (-2, 3), (-3, -2))[heading]  # ahead of her and to her right
    retreat, found = chances(load_params("gallagher", "h3"), range(4), heading, right, down)
    assert retreat
    assert np.roll(found, -heading).tolist() == [0, 0, 0.5, 0.5]


def test_the_state_switches_at_a_manhattan_distance_of_p1():
    params = load_params("gallagher", "h3")
    assert chances(params, [UP, DOWN], UP, 7, -8) == (True, [0, 0, 1, 0])
    assert chances(params, [UP, DOWN], UP, 8, -8) == (False, [0.99, 0, 0.01, 0])


def test_the_live_agent_decides_once_a_cell():
    agent = Gallagher(load_params("gallagher", "h1"), seed=0)
    ways = []
    for x in [49.5, 41.5] * 20:
        ways.append({ask(agent, situation(x + step, 163.5, LEFT)).direction for step in (0, 0, 0, -1, -2)})
    assert all(len(way) == 1 for way in ways)
    assert set.union(*ways) == {LEFT, RIGHT}


def test_the_live_agent_retreats_from_the_nearest_ghost():
    ghosts = [ghost_at(109.5, 163.5), ghost_at(25.5, 163.5)]
    decision = ask(Gallagher(load_params("gallagher", "h3"), 0), situation(49.5, 163.5, LEFT, ghosts=ghosts))
    assert decision.fired == {"Retreat": {"RIGHT": 1.0}}


def test_the_simulated_maze_is_the_arcade_ones_size():
    neighbours, cells, dots, _ = layout()
    assert (len(cells), dots.sum(), cells.max(axis=0).tolist()) == (300, 244, [27, 29])
    assert (neighbours >= 0).sum(axis=1).min() == 2


def test_equation_1_and_the_order_of_table_2():
    means = []
    for preset in ("h1", "h2", "h3"):
        games = [play_game(choose_player("gallagher", preset), seed, Limits()) for seed in range(20)]
        means.append(statistics.fmean(game.levels for game in games))
        if preset == "h1":
            for game in games:
                assert game.end == "game_over"
                assert game.levels == pytest.approx(
                    game.score / 2440 + min(game.frames / LEVEL_TICKS, 1), abs=1e-4
                )
    assert means[0] < means[1] < means[2]
