"""Random actions in the Gymnasium environment."""

import gymnasium

with gymnasium.make("mspacbot.gym:MsPacBot-v0", emulator="headless", obs_type="objects") as env:
    observation, info = env.reset(seed=0)
    total, done = 0, False
    while not done:
        observation, reward, ended, cut, info = env.step(env.action_space.sample())
        total, done = total + reward, ended or cut
print(total)
