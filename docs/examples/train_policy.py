"""Train a small policy in the simulator by the cross-entropy method, and then play it from pixels."""

import gymnasium
import numpy as np

import mspacbot

ACTIONS = np.array([1, 2, 4, 3])  # up, right, down and left, as the observation has the ways


def actions_for(observations, weights):
    """Each row of weights scores the four ways of one observation."""
    is_open, food, ghost = observations[:, 48:60].reshape(-1, 4, 3).T
    dx, dy = observations[:, 3], observations[:, 4]
    onward = np.array([-dy, dx, dy, -dx])
    features = np.array([is_open, np.sqrt(food), np.exp(-8 * ghost), onward, abs(onward), ghost])
    return ACTIONS[np.einsum("fwn,nf->nw", features, weights).argmax(axis=1)]


games = gymnasium.make_vec("mspacbot.gym:MsPacBot-v0", num_envs=256, emulator="simulated", frameskip=2)
rng, mean, spread = np.random.default_rng(0), np.zeros(6), np.ones(6)
for generation in range(8):
    weights = rng.normal(mean, spread, (256, 6))
    (observations, _), scores, is_on = games.reset(seed=256 * generation), np.zeros(256), np.ones(256, bool)
    for _ in range(1000):
        observations, rewards, ended, cut, _ = games.step(actions_for(observations, weights))
        scores += rewards * is_on
        is_on &= ~(ended | cut)
    best = weights[np.argsort(scores)[-32:]]
    mean, spread = best.mean(axis=0), best.std(axis=0) + 0.05


class Policy:
    def decide(self, situation):
        return mspacbot.Stick(actions_for(situation.observation[None], mean[None])[0])


print(mspacbot.evaluate(Policy, seeds=[0], frames=2500, workers=1)[0].score)
