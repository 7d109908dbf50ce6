"""What the delay compensator and the presets do for the arcade game."""

import pytest

from mspacbot import Stick
from mspacbot.agents.parameter_files import load_params
from mspacbot.editions.arcade import EDITION as ARCADE
from mspacbot.keys.delay_compensation import DelayCompensator
from mspacbot.keys.delay_meter import DelayMeter
from mspacbot.maze import LEFT, RIGHT
from mspacbot.model import Actor, Ghost, Phase, World
from mspacbot.vision.arcade.layout import layout_of

MAZE = layout_of(0).board.maze


class Leftward:
    def decide(self, situation):
        self.situation = situation
        return Stick.LEFT


def world_with(x, y, heading, ghosts=()):
    return World(Phase.PLAYING, pacman=Actor(x, y, MAZE.node_at(x, y), heading), ghosts=ghosts, maze=MAZE)


def test_she_goes_on_through_a_tunnel_though_half_a_sprite_seems_to_turn_back():
    compensator = DelayCompensator(Leftward(), ARCADE, 0, DelayMeter(3))
    seen = [(219.5, RIGHT), (221.5, RIGHT), (219.5, LEFT), (235.5, RIGHT), (9.5, RIGHT)]
    keys = [compensator.steer(world_with(x, 91.5, heading), 1) for x, heading in seen]
    assert keys == [RIGHT, RIGHT, RIGHT, RIGHT, LEFT]


@pytest.mark.parametrize("delay", [0, 3])
def test_a_ghost_on_an_intersection_is_not_taken_to_go_straight_on(delay):
    crossing = next(
        node for node, exits in enumerate(MAZE.exits) if len(exits) > 2 and {LEFT, RIGHT} < {*exits}
    )
    ghost, agent = Ghost(*MAZE.points[crossing], crossing, RIGHT, "red", speed=0.6), Leftward()
    DelayCompensator(agent, ARCADE, delay, DelayMeter(3)).steer(world_with(111.5, 211.5, LEFT, (ghost,)), 1)
    (expected,) = agent.situation.world.ghosts
    assert (expected.node, expected.beyond) == (crossing, round(0.6 * (delay + 1)))


def test_the_arcades_preset_is_the_default_there_and_nowhere_else():
    preset, tuned = load_params("lookahead", "arcade"), load_params("lookahead", "tuned")
    assert preset != tuned
    assert [load_params("lookahead", None, edition) for edition in ("arcade", "atari")] == [preset, tuned]
