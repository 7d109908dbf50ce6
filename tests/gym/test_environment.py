import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

from harness.ground_truth import OpenCartridge
from harness.support import require
from mspacbot import Stick

NAME = "mspacbot.gym:MsPacBot-v0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("obs_type", ["objects", "rgb"])
def test_it_passes_gymnasiums_checks(obs_type):
    with gymnasium.make(NAME, obs_type=obs_type) as env:
        check_env(env.unwrapped)


def test_rewards_add_up_to_the_cartridges_score_and_the_game_ends():
    twin, total, ended = OpenCartridge(seed=3), 0, False
    twin.step()
    with gymnasium.make(NAME, sticky=0) as env:
        env.reset(seed=3)
        while not ended:
            observation, reward, ended, cut, _ = env.step(Stick.RIGHT.value)
            twin.step("RIGHT")
            total += reward
            assert (cut, observation in env.observation_space) == (False, True)
    assert (total, twin.ale.game_over()) == (twin.truth().score, True)
    assert total > 0


def test_objects_show_where_she_is_and_frames_cut_the_game():
    with gymnasium.make(NAME, frames=20) as env:
        env.reset(seed=0)
        steps = [env.step(0) for _ in range(19)]
    assert [cut for _, _, _, cut, _ in steps] == [False] * 18 + [True]
    assert steps[-1][0][:3].tolist() == pytest.approx([1, 79.5 / 160, 103.5 / 210])


@pytest.mark.slow
def test_over_a_real_window():
    require("Xvfb", "stella")
    with gymnasium.make(NAME, emulator="stella", private=True, speed=2) as env:
        check_env(env.unwrapped, skip_render_check=True, skip_close_check=True)
        env.reset()
        assert any(env.step(Stick.RIGHT.value)[1] == 10 for _ in range(2000))
