"""Each rule in the situations that the paper describes, on the first maze."""

import pytest

from harness.support import ask, ghost_at, situation
from mspacbot.agents.handa import Handa
from mspacbot.agents.parameter_files import load_params
from mspacbot.fuzzy.votes import Ramp
from mspacbot.maze import DOWN, LEFT, RIGHT, UP


def decide(*place, params=None, **things):
    return ask(Handa(load_params("handa", params), 0), situation(*place, **things))


def test_membership_shapes():
    ramp = Ramp(10, 30)
    assert [ramp.falling(x) for x in (0, 10, 15, 30, 99)] == [1, 1, 0.75, 0, 0]
    assert [ramp.rising(x) for x in (0, 15, 99)] == [0, 0.25, 1]


def test_avoid_figure_1_between_two_ghosts_she_takes_the_side_way():
    ghosts = [ghost_at(17.5, 67.5, DOWN), ghost_at(17.5, 91.5, UP)]
    decision = decide(17.5, 79.5, UP, ghosts=ghosts, dots=[(17.5, 43.5)])
    votes = decision.fired["Avoid"]
    assert decision.direction == RIGHT
    assert votes == {"UP": votes["DOWN"], "DOWN": pytest.approx(-(30 - 9) / 22, abs=0.001)}


@pytest.mark.parametrize("state", [{"eaten": True}, {"in_pen": True}])
def test_avoid_ignores_harmless_ghosts(state):
    decision = decide(79.5, 163.5, LEFT, ghosts=[ghost_at(69.5, 163.5, **state)], dots=[(57.5, 163.5)])
    assert (decision.direction, list(decision.fired)) == (LEFT, ["Eat"])


def test_avoid_sees_a_ghost_through_the_tunnel():
    decision = decide(5.5, 55.5, LEFT, ghosts=[ghost_at(153.5, 55.5, RIGHT)], dots=[(149.5, 55.5)])
    assert decision.direction == RIGHT


def test_chase_goes_for_the_closer_edible_ghost_and_leaves_the_dot():
    ghosts = [ghost_at(99.5, 163.5, edible=True), ghost_at(29.5, 163.5, edible=True)]
    decision = decide(79.5, 163.5, LEFT, ghosts=ghosts, dots=[(73.5, 163.5)], edible_frames=300)
    assert decision.direction == RIGHT
    assert "Avoid" not in decision.fired


def test_a_ghost_about_to_recover_is_avoided():
    assert (
        decide(79.5, 163.5, RIGHT, ghosts=[ghost_at(92.5, 163.5, edible=True)], edible_frames=5).direction
        == LEFT
    )


def test_eat_is_weak_always_on_and_measures_along_the_maze():
    # The dot straight above is behind a wall.
    decision = decide(79.5, 163.5, LEFT, dots=[(73.5, 127.5), (117.5, 163.5)], ghosts=[ghost_at(9.5, 7.5)])
    assert (decision.direction, decision.fired) == (RIGHT, {"Eat": {"RIGHT": 0.05}})


def test_go_through_figure_3_she_makes_for_the_crossing_that_she_reaches_first():
    # Pinky is behind her. Blinky is a little closer, but beyond the intersection at x = 93.5.
    ghosts = [ghost_at(69.5, 163.5, RIGHT), ghost_at(110.5, 163.5, LEFT)]
    decision = decide(90.5, 163.5, RIGHT, ghosts=ghosts)
    assert decision.strengths["Avoid"][LEFT] > decision.strengths["Avoid"][RIGHT]
    assert decision.strengths["Go-Through"][RIGHT] > 0
    assert decision.direction == RIGHT
    never = {"go_through_x1": 79, "go_through_x2": 80}
    assert decide(90.5, 163.5, RIGHT, ghosts=ghosts, params=never).direction == LEFT


def test_go_through_is_silent_when_the_ghost_gets_there_first():
    assert decide(79.5, 163.5, RIGHT, ghosts=[ghost_at(99.5, 163.5)]).strengths["Go-Through"][RIGHT] == 0


def test_a_power_pill_is_wanted_only_with_ghosts_about():
    food = {"dots": [(33.5, 163.5)], "pills": [(9.5, 151.5)]}
    assert decide(17.5, 163.5, LEFT, **food).direction == RIGHT
    assert (
        decide(17.5, 163.5, LEFT, ghosts=[ghost_at(149.5, 7.5), ghost_at(141.5, 7.5)], **food).direction
        == LEFT
    )
