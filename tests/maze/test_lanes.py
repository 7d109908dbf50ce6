import numpy as np
import pytest

from harness.support import maze_of
from mspacbot.maze.lanes import lanes_of
from mspacbot.vision.arcade.layout import layout_of


@pytest.mark.parametrize("number", range(4))
@pytest.mark.parametrize("edition", ["atari", "arcade"])
def test_lanes_cover_every_step_once_each_way(edition, number):
    maze = maze_of(number) if edition == "atari" else layout_of(number).board.maze
    slots = lanes_of(maze).slots
    within = np.flatnonzero(np.arange(len(slots)) != slots["end"])
    steps = list(zip(slots["node"][within].tolist(), slots["node"][within + 1].tolist(), strict=True))
    assert sorted(steps) == sorted(
        (node, to) for node, beside in enumerate(maze.beside) for to in beside if to >= 0
    )
    assert (slots["node"][slots["opposite"]] == slots["node"]).all()
    assert (slots["node"][slots["onward"][:, 0]] == slots["node"][slots["end"]]).all()
