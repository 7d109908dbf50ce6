"""Each plain measure in a set position, on the bottom corridor of the Atari's first maze."""

import numpy as np
import pytest

from harness.support import ghost_at, maze_of, situation
from mspacbot.agents.rule_agent import RuleAgent
from mspacbot.fuzzy.parser import parse_rules
from mspacbot.maze import DOWN, LEFT, RIGHT
from mspacbot.maze.measures import FAR, PLAIN
from mspacbot.maze.tables import steps_onward, tables_of
from mspacbot.model import Actor

ALL = parse_rules(
    "".join(f"TERM {m.name} IS t := (0, 0) (1, 1) RULE {m.name}: IF {m.name} IS t THEN go\n" for m in PLAIN)
)


def measures(way, *place, **things):
    return RuleAgent(ALL, ALL.values).decide(situation(*place, **things)).workings.explain(way)["measures"]


def test_distances_set_out_that_way():
    things = {
        "ghosts": [
            ghost_at(99.5, 163.5, LEFT),
            ghost_at(109.5, 163.5, RIGHT),
            ghost_at(89.5, 163.5, edible=True),
        ],
        "dots": [(85.5, 163.5), (79.5, 163.5)],
        "pills": [(117.5, 163.5)],
        "fruit": Actor(93.5, 163.5, maze_of().node_at(93.5, 163.5), LEFT),
        "edible_frames": 200,
    }
    right, left = (measures(way, 79.5, 163.5, LEFT, **things) for way in (RIGHT, LEFT))
    expected = {"ghost": 20, "second_ghost": 30, "oncoming": 20, "prey": 10, "prey_ahead": 10, "food": 6}
    expected |= {"dot": 6, "pill": 38, "pill_ahead": 38, "fruit": 14, "back": 1, "lead": 6 - 14}
    expected |= {"nearest_ghost": 20, "spread": (20 + 30 + 10 + 200) / 4, "dots_left": 2, "pills_left": 1}
    assert {name: right[name] for name in expected} == expected
    assert all(60 < left[name] < FAR for name in ("ghost", "prey", "food", "pill", "fruit"))
    assert [left[name] for name in ("oncoming", "prey_ahead", "pill_ahead", "back")] == [FAR, FAR, FAR, 0]
    assert left["prey_slack"] < right["prey_slack"] < 200


def test_a_trap_is_seen_before_the_first_intersection_shows_it():
    def ahead(*ghosts):
        return measures(RIGHT, 85.5, 163.5, RIGHT, ghosts=ghosts)

    closing = [ghost_at(137.5, 163.5, LEFT), ghost_at(93.5, 123.5, DOWN)]
    trap, free = ahead(*closing), ahead(closing[0])
    assert trap["lead"] > 10
    assert trap["middle_escape_lead"] < 0 < free["middle_escape_lead"]
    assert trap["room"] < 60 < free["room"]
    assert free["long_escape_lead"] <= free["middle_escape_lead"] <= free["short_escape_lead"]


def test_a_ghost_that_is_leaving_cannot_turn_back_and_one_head_on_leaves_no_lead():
    leaving, coming = (
        measures(RIGHT, 69.5, 163.5, RIGHT, ghosts=[ghost_at(x, 163.5, way)])
        for x, way in ((101.5, RIGHT), (89.5, LEFT))
    )
    assert leaving["lead"] < 0 < leaving["short_escape_lead"]
    assert (coming["short_escape_lead"], coming["room"]) == (-40, 10)


@pytest.mark.parametrize("number", [0, 3])
def test_the_tables_agree_with_a_walk_that_never_turns_back(number):
    maze, rng = maze_of(number), np.random.default_rng(0)
    for start in rng.integers(len(maze.points), size=10).tolist():
        way = int(rng.choice(maze.exits[start]))
        steps, seen, front = {start: 0}, set(), {(maze.beside[start][way], way)}
        for count in range(1, 600):
            seen |= front
            steps = {node: count for node, _ in front} | steps
            onward = ((node, out) for node, came in front for out in maze.exits[node] if out != came ^ 2)
            front = {(maze.beside[node][out], out) for node, out in onward} - seen
        slot = tables_of(maze).leaving[start, way]
        assert {node: steps_onward(tables_of(maze), slot, node) for node in steps} == steps


def test_a_ghost_that_comes_down_a_later_lane_closes_it():
    """Both lanes beyond the intersection at x = 93.5 hold a ghost that she will be there before."""
    found = measures(
        RIGHT, 89.5, 163.5, RIGHT, ghosts=[ghost_at(117.5, 163.5, LEFT), ghost_at(93.5, 143.5, DOWN)]
    )
    assert found["lead"] > 8
    assert (found["short_escape_lead"], found["room"]) == (-40, 14)


def test_each_ghosts_distance_goes_by_its_colour_while_it_is_dangerous():
    ghosts = [ghost_at(*maze_of().points[node]) for node in (20, 30, 40)]
    ghosts = [ghosts[0]._replace(name="orange"), ghosts[1]._replace(name="pink", edible=True), ghosts[2]]
    now = situation(*maze_of().points[5], 1, ghosts, edible_frames=200)
    for way in now.ways:
        found = [now.measures(way)[f"{colour}_ghost"] for colour in ("red", "pink", "cyan", "orange")]
        assert found == [now.steps(ghosts[2], way), FAR, FAR, now.steps(ghosts[0], way)]
