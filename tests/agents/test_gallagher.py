import json
import math
import shutil
import statistics

import msgspec
import numpy as np
import pytest

from harness.support import RELEASED, ask, assert_refused, ghost_at, lines, run, situation
from mspacbot.agents.gallagher import rules, table
from mspacbot.agents.gallagher.agent import Gallagher
from mspacbot.agents.parameter_files import load_params
from mspacbot.emulators.simplified import Outcome, equation_1, layout
from mspacbot.emulators.simplified_settings import FITTED
from mspacbot.evaluation.jobs import scoring_limits
from mspacbot.evaluation.players import choose_player
from mspacbot.evaluation.simulated import play_simplified
from mspacbot.maze import DOWN, LEFT, RIGHT, UP

NAMES = table.SPACE.names
BRIEF = "--workers", 1, "--final-games", 0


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
    rng, used = np.random.default_rng(0), set()
    params = table.SPACE.repair(np.r_[15, rng.uniform(0.1, 1, 84)])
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


def test_shorter_ticks_divide_every_corridor_and_the_tunnel():
    (coarse, _, _, _), (neighbours, places, dots, starts) = layout(), layout(8)
    assert len(places) == 300 + 7 * (coarse >= 0).sum() // 2
    assert (dots.sum(), (places[dots] % 8).any()) == (244, False)
    assert places[list(starts)].tolist() == [[104, 184], [104, 88]]
    assert (neighbours >= 0).sum(axis=1).min() == 2


def test_equation_1_caps_each_levels_time():
    assert equation_1(Outcome(244 + 61, [3000, 500], 0, 0, True), 1000) == (1 + 1) + (0.25 + 0.5)


@pytest.mark.parametrize(("preset", "published"), [("h1", 0.215), ("h2", 0.613), ("h3", 1.372)])
def test_the_means_of_table_2(preset, published):
    player, limits = choose_player("gallagher", preset), scoring_limits(None, math.inf)
    mean = statistics.fmean(play_simplified(player, seed, limits).levels for seed in range(200))
    assert mean == pytest.approx(published, rel=0.25)


def test_a_run_stores_its_simulation_and_is_compared_under_it(tmp_path):
    new, old = tmp_path / "new", shutil.copytree(RELEASED / "run-pbil", tmp_path / "old")
    lines(
        "evolve", new, "--emulator", "simplified", "--games", 1, "--population", 2, "--generations", 1, *BRIEF
    )
    stored = json.loads((new / "run.json").read_text())
    assert stored["console"]["simulation"] == msgspec.to_builtins(FITTED)

    few = "--games", 3, "--workers", 1
    assert_refused(run("compare", old, new, *few), 2, "different settings", "--emulator simplified")
    (alone,) = lines("compare", old, *few)
    beside, _ = lines("compare", old, new, "--emulator", "simplified", *few)
    assert alone["fitnesses"] != beside["fitnesses"]

    stored["console"]["simulation"]["ticks_per_cell"] = 0
    (new / "run.json").write_text(json.dumps(stored))
    assert_refused(run("evolve", new), 2, "ticks_per_cell")
