"""A Gymnasium environment: gymnasium.make("mspacbot.gym:MsPacBot-v0"). It needs the extra `gym`."""

from functools import partial
from typing import Any

import gymnasium

from mspacbot.gym.environment import MsPacBotEnv, choose_game
from mspacbot.gym.simulated import SimulatedEnv, SimulatedVectorEnv
from mspacbot.options import check_ranges

__all__ = ["MsPacBotEnv"]


def _make(**options: Any) -> gymnasium.Env[Any, Any]:
    if options.get("emulator") == "simulated":
        return SimulatedEnv(*choose_game(**options))
    return MsPacBotEnv(**options)


def _make_vector(num_envs: int, **options: Any) -> gymnasium.vector.VectorEnv[Any, Any, Any]:
    check_ranges(num_envs=num_envs)
    if options.get("emulator") == "simulated":
        return SimulatedVectorEnv(num_envs, *choose_game(**options))
    return gymnasium.vector.SyncVectorEnv([partial(MsPacBotEnv, **options)] * num_envs)


gymnasium.register("MsPacBot-v0", "mspacbot.gym:_make", vector_entry_point="mspacbot.gym:_make_vector")
