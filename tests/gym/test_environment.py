import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

from harness.ground_truth import OpenCartridge
from harness.support import require
from mspacbot import Simulator, Stick
from mspacbot.game.observation import observation_of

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


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("edition", ["atari", "arcade"])
def test_the_simulated_one_passes_them_too(edition):
    with gymnasium.make(NAME, emulator="simulated", edition=edition, frameskip=4) as env:
        check_env(env.unwrapped, skip_render_check=True)


@pytest.mark.parametrize("edition", ["atari", "arcade"])
def test_each_game_of_the_vector_is_the_simulators_and_begins_anew_after_its_end(edition):
    games = gymnasium.make_vec(NAME, num_envs=3, emulator="simulated", edition=edition, frameskip=8)
    games.reset(seed=10)
    games.action_space.seed(0)
    twin = Simulator(edition, seed=12)
    while not twin.over:
        actions = games.action_space.sample()
        observations, rewards, ended, cut, info = games.step(actions)
        assert (rewards[2], ended[2], cut[2]) == (twin.step(Stick(actions[2]), 8), twin.over, False)
        assert observations[2] == pytest.approx(observation_of(twin.world, twin.edition))
    assert info["score"][2] == twin.world.score > 0
    assert games.step(actions)[-1]["lives"][2] == 2
    with pytest.raises(ValueError, match="from 0 to 4"):
        games.step([0, 1, 5])


def test_frameskip_holds_the_action_in_lock_step():
    def play(frameskip):
        with gymnasium.make(NAME, sticky=0, frameskip=frameskip) as env:
            env.reset(seed=0)
            steps = [env.step(Stick.RIGHT.value) for _ in range(360 // frameskip)]
        return sum(step[1] for step in steps), steps[-1][0].tolist(), steps[-1][-1]["elapsed"] / frameskip

    assert play(4) == play(1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"frameskip": 0}, "frameskip is 0"), ({"emulator": "simulated", "obs_type": "rgb"}, "no pictures")],
)
def test_bad_keywords_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        gymnasium.make(NAME, **options)
