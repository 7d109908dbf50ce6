"""A Gymnasium environment: gymnasium.make("mspacbot.gym:MsPacBot-v0"). It needs the extra `gym`."""

import gymnasium

from mspacbot.gym.environment import MsPacBotEnv

__all__ = ["MsPacBotEnv"]

gymnasium.register("MsPacBot-v0", "mspacbot.gym:MsPacBotEnv")
