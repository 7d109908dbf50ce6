"""What the delay compensator and the presets do for the arcade game."""

import pytest

from mspacbot import Stick
from mspacbot.agents.chance_search.presets import UNTUNED
from mspacbot.agents.parameter_files import load_params
from mspacbot.editions.arcade import EDITION as ARCADE
from mspacbot.evaluation.players import choose_player
from mspacbot.keys.delay_compensation import DelayCompensator
from mspacbot.keys.delay_meter import DelayMeter
from mspacbot.maze import LEFT, RIGHT
from mspacbot.model import Actor, Ghost, Phase, World
from mspacbot.vision.arcade.layout import layout_of

MAZE = layout_of(0).board.maze


class Holding:
    def __init__(self, stick=Stick.LEFT):
        self.stick = stick

    def decide(self, situation):
        self.situation = situation
        return self.stick


def world_with(x, y, heading, ghosts=()):
    return World(Phase.PLAYING, pacman=Actor(x, y, MAZE.node_at(x, y), heading), ghosts=ghosts, maze=MAZE)


def test_she_goes_on_through_a_tunnel_though_half_a_sprite_seems_to_turn_back():
    compensator = DelayCompensator(Holding(), ARCADE, 0, DelayMeter(3))
    seen = [(219.5, RIGHT), (221.5, RIGHT), (219.5, LEFT), (235.5, RIGHT), (9.5, RIGHT)]
    keys = [compensator.steer(world_with(x, 91.5, heading), 1) for x, heading in seen]
    assert keys == [RIGHT, RIGHT, RIGHT, RIGHT, LEFT]


@pytest.mark.parametrize("delay", [0, 3])
def test_a_ghost_on_an_intersection_is_not_taken_to_go_straight_on(delay):
    crossing = next(
        node for node, exits in enumerate(MAZE.exits) if len(exits) > 2 and {LEFT, RIGHT} < {*exits}
    )
    ghost, agent = Ghost(*MAZE.points[crossing], crossing, RIGHT, "red", speed=0.6), Holding()
    DelayCompensator(agent, ARCADE, delay, DelayMeter(3)).steer(world_with(111.5, 211.5, LEFT, (ghost,)), 1)
    (expected,) = agent.situation.world.ghosts
    assert (expected.node, expected.beyond) == (crossing, round(0.6 * (delay + 1)))


def steered(*seen, delay=0, stick=Stick.LEFT):
    """Where the agent is told that she will be, after these pictures of her."""
    agent = Holding(stick)
    compensator = DelayCompensator(agent, ARCADE, delay, DelayMeter(3))
    for place in seen:
        compensator.steer(world_with(*place), 1)
    return agent.situation.pacman


def test_a_pixel_of_jitter_is_no_reversal_unless_its_key_was_pressed_or_it_lasts():
    going, back = [(x, 259.5, RIGHT) for x in (59.5, 61.5, 63.5)], (61.5, 259.5, LEFT)
    assert steered(*going, back, delay=2, stick=Stick.UP)[::3] == (63.5, RIGHT)
    assert steered(*going, back, stick=Stick.LEFT).heading == LEFT
    assert steered(*going, back, back, back, stick=Stick.UP).heading == LEFT


def test_a_corner_that_she_cuts_while_the_key_is_on_its_way_gains_her_its_steps():
    her = steered(*[(207.5, 259.5, RIGHT)] * 6, delay=4, stick=Stick.UP)
    assert her[:2] == (211.5, 255.5)  # four steps, where five frames alone give two


def test_a_preset_is_the_editions_own_even_if_that_is_known_only_later():
    player = choose_player(None, "untuned")
    assert [player.params_in(each)["avoid"] for each in ("atari", "arcade")] == [UNTUNED["avoid"], 2000]
    assert load_params("lookahead", "tuned", "arcade") == load_params("lookahead", None, "arcade")
