import pickle
import subprocess
import sys

import ale_py
import gymnasium
import numpy as np
import pytest

from harness.drawn_arcade import draw
from harness.support import CLIPS, EXAMPLES, maze_pictures, situation, without_display
from mspacbot import Bot, Stick
from mspacbot.capture.recording import Recording
from mspacbot.editions.atari import EDITION as ATARI
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.headless import HeadlessConnection
from mspacbot.keys.delay_compensation import DelayCompensator
from mspacbot.keys.delay_meter import DelayMeter
from mspacbot.maze import LEFT, UP
from mspacbot.model import STICKS
from mspacbot.replay import describe


def test_the_bot_needs_no_display_and_no_emulator():
    code = "import sys, mspacbot; mspacbot.Bot(); print({'ale_py', 'pynput', 'mss'} & {*sys.modules})"
    assert (
        subprocess.check_output([sys.executable, "-c", code], env=without_display(), text=True) == "set()\n"
    )


def test_the_bot_is_a_gymnasium_policy():
    gymnasium.register_envs(ale_py)
    env, bot, earned = gymnasium.make("ALE/MsPacman-v5", frameskip=1), Bot(), 0
    assert env.unwrapped.get_action_meanings()[:5] == [stick.name for stick in Stick]
    frame, _ = env.reset(seed=0)
    for _ in range(1200):
        frame, reward, *_ = env.step(bot.act(frame).value)
        earned += reward
    bot.act(frame)
    assert bot.world.score == earned > 500
    bot.reset()
    assert (bot.world.score, bot.world.pacman) == (0, None)


@pytest.mark.parametrize("frame", [np.zeros((84, 84), np.uint8), np.zeros((210, 160, 3)), None])
def test_a_wrong_frame_is_refused(frame):
    with pytest.raises(ValueError, match=r"\(210, 160, 3\)"):
        Bot().act(frame)


def test_a_frame_may_be_a_view_or_read_only_and_is_not_changed():
    frame = maze_pictures()[0][..., ::-1].copy()[..., ::-1]
    frame.flags.writeable = False
    bot = Bot()
    bot.act(frame)
    assert len(bot.world.dots) == 150
    assert np.array_equal(frame, maze_pictures()[0])


@pytest.mark.parametrize("delay", [0, 3, 6])
def test_the_delay_is_measured_during_play(delay):
    connection, bot = HeadlessConnection(ConnectionSettings(delay=delay, sticky=0)), Bot(delay=None)
    connection.prepare(0)
    for _ in range(2000):
        connection.hold(bot.act(connection.grab().picture))
    assert bot.measured_delay == pytest.approx(delay, abs=1.5)


def test_she_never_hovers_over_a_dot_that_has_gone():
    # Overrating the delay makes her overshoot, which hides the eaten dot under her for good.
    connection, bot, scores = HeadlessConnection(ConnectionSettings(sticky=0)), Bot(delay=2), []
    connection.prepare(1)
    for _ in range(1500):
        connection.hold(bot.act(connection.grab().picture))
        scores.append(bot.world.score)
    assert max(map(scores.count, set(scores))) < 400


class TurnsUpWhenItCan:
    def __init__(self):
        self.asked_at = []

    def decide(self, situation):
        self.asked_at.append(situation.pacman[:2])
        return Stick.UP if Stick.UP in situation.ways else STICKS[situation.pacman.heading]


def test_the_agent_is_asked_about_where_she_will_be():
    agent = TurnsUpWhenItCan()
    compensator = DelayCompensator(agent, ATARI, 5, DelayMeter(2.5))
    for _ in range(8):
        compensator.steer(situation(85.5, 163.5, LEFT).world, 1)
    assert agent.asked_at[-1] == (81.5, 163.5)


def test_a_turn_is_pressed_early_and_held_until_taken():
    compensator = DelayCompensator(TurnsUpWhenItCan(), ATARI, 2, DelayMeter(2.5))
    walk = [(x + 0.5, 163.5, LEFT) for x in range(80, 64, -1)] + [(65.5, 159.5, UP)]
    keys = [compensator.steer(situation(*place).world, 1) for place in walk]
    assert keys == [LEFT] * 10 + [UP] * 7


@pytest.mark.parametrize("agent", ["lookahead", "gallagher", f"{EXAMPLES}/fruit_rule.py:FruitLover"])
def test_a_bot_pickled_in_mid_game_goes_on_alike_in_another_process(agent):
    pictures = [picture for picture, _ in Recording(CLIPS / "level_change")]
    bot = Bot(agent)
    for picture in pictures[:40]:
        bot.act(picture)
    code = """import pickle, sys
bot, pictures = pickle.load(sys.stdin.buffer)
pickle.dump([(bot.act(picture), bot.world[:10]) for picture in pictures], sys.stdout.buffer)"""
    there = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps((bot, pictures[40:])))
    assert pickle.loads(there) == [(bot.act(picture), bot.world[:10]) for picture in pictures[40:]]


def test_a_pickled_world_is_small_and_keeps_its_maze():
    bot = Bot("lookahead")
    bot.act(maze_pictures()[0])
    assert len(pickled := pickle.dumps(bot.world)) < 10_000
    assert pickle.loads(pickled).maze is bot.world.maze


def test_there_is_a_decision_whenever_a_key_can_count():
    bot, decided = Bot(), {}
    for picture, _ in Recording(CLIPS / "death"):
        bot.act(picture)
        decided.setdefault(bot.world.phase, set()).add(bot.decision is not None)
    assert decided == {"playing": {True}, "life_lost": {False}, "ready": {True}}


def test_the_pair_from_reset_is_named():
    with pytest.raises(ValueError, match=r"the pair \(frame, info\)"):
        Bot().act((maze_pictures()[0], {}))


def sticks_and_worlds(bot, pictures):
    return [(bot.act(picture), describe(bot.world)) for picture in pictures]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("edition", ["atari", "arcade"])
def test_bgr_frames_are_played_as_rgb_ones_are(edition):
    if edition == "atari":
        games = [[picture] * 2 for picture in maze_pictures()]
        games += [[picture for picture, _ in Recording(CLIPS / name)][:300] for name in ("death", "mame")]
    else:
        games = [[draw(her=(111 - x, 211), maze=maze) for x in range(20)] for maze in range(4)]
    bot = Bot(edition=edition)
    for pictures in games:
        bot.reset()
        expected = sticks_and_worlds(bot, pictures)
        bot.reset()
        assert sticks_and_worlds(bot, (picture[..., ::-1] for picture in pictures)) == expected
        assert expected[-1][1]["pacman"]


@pytest.mark.parametrize("full", [False, True])
def test_the_manuals_loop_moves_her_rightly_in_both_action_spaces(full):
    code = (EXAMPLES.parent / "python.md").read_text().split("```")[1].removeprefix("python")
    names = {}
    exec(code.replace("frameskip=1", f"frameskip=1, full_action_space={full}, max_episode_steps=900"), names)
    assert names["bot"].world.score > 400
