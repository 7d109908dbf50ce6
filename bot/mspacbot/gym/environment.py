"""The Gymnasium environment for real emulators. It runs the bot's loop, but the caller holds the stick."""

from collections.abc import Generator
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from typing import Any, SupportsInt

import gymnasium
import numpy as np
from numpy.typing import NDArray

from mspacbot.editions import DEFAULT_EDITION
from mspacbot.emulators.choosing import choose_connection
from mspacbot.emulators.connection import ConnectionSettings, GameConnection
from mspacbot.emulators.opening import open_connection
from mspacbot.errors import BadInput
from mspacbot.evaluation.jobs import scoring_limits
from mspacbot.evaluation.players import choose_player
from mspacbot.evaluation.warm_up import warm_up
from mspacbot.game.observation import SIZE, observation_of
from mspacbot.loop import Game, Limits, Step
from mspacbot.model import Stick
from mspacbot.options import ConnectionOptions, check_ranges

Observation = NDArray[Any]
INFO_KEYS = ("phase", "score", "lives", "level", "elapsed")


def choose_game(
    obs_type: str = "objects",
    frames: int | None = None,
    render_mode: str | None = None,
    frameskip: int = 1,
    **connection: Any,
) -> tuple[ConnectionSettings, Limits, int]:
    """Check the environment's keywords, and return its connection, its limits and its frameskip."""
    check_ranges(frames=frames, frameskip=frameskip)
    options = ConnectionOptions(**connection)
    if options.attach is not None or options.region:  # The spaces must be known before any picture is seen.
        options.edition = options.edition or DEFAULT_EDITION
    settings = choose_connection(options)
    if obs_type not in ("objects", "rgb"):
        raise BadInput(f'obs_type is {obs_type!r:.40}; make it "objects" or "rgb".')
    if settings.simulation or (settings.simulated and (obs_type == "rgb" or render_mode)):
        raise BadInput(
            f'The {settings.emulator} game has no pictures. Use "simulated" with obs_type "objects".'
        )
    if settings.windowed and frameskip > 1:
        raise BadInput("frameskip is for an emulator in lock step. A game in a window does not wait.")
    return settings, scoring_limits(frames), frameskip


class MsPacBotEnv(gymnasium.Env[Observation, SupportsInt]):
    """An action is a `Stick`'s value, and the reward is the change in the score that the screen shows."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 60}  # noqa: RUF012  as Gymnasium declares it

    def __init__(
        self,
        obs_type: str = "objects",
        frames: int | None = None,
        render_mode: str | None = None,
        **more: Any,
    ) -> None:
        self._settings, self._limits, self._frameskip = choose_game(obs_type, frames, render_mode, **more)
        if self._settings.simulated:
            raise BadInput("The simulator's environment comes from gymnasium.make, and not from this class.")
        self._edition = self._settings.game
        self._obs_type, self.render_mode = obs_type, render_mode
        self.action_space = gymnasium.spaces.Discrete(len(Stick))
        self.observation_space = (
            gymnasium.spaces.Box(0, 255, (*self._edition.size[::-1], 3), np.uint8)
            if obs_type == "rgb"
            else gymnasium.spaces.Box(-1, 1, (SIZE,), np.float32)
        )
        self._player = choose_player("random", None)  # Its bot only reads the screen.
        self._stack = ExitStack()
        self._connection: GameConnection | None = None
        self._game: tuple[Game, Generator[Step, None, None]] | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        if self.spec and self._settings.windowed:
            self.spec = replace(self.spec, nondeterministic=True)
        if self._game:
            self._game[1].close()
            if self._settings.windowed and self._settings.emulator and self._game[0].end != "game_over":
                self.close()  # launching it again is quicker than waiting for her to die
        if self._connection is None:
            warm_up(self._player, self._settings)
            self._connection = self._stack.enter_context(open_connection(self._settings))
        seed = int(self.np_random.integers(2**31)) if seed is None else seed
        game = Game(self._connection, self._player.bot(self._connection), seed, self._limits)
        game.take_over(Stick.NOOP)
        self._game = game, game.steps()
        self._step = next(step for step in self._game[1] if game.started)
        return self._observe(game)

    def step(self, action: SupportsInt) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._game is None or self._game[0].end:
            raise gymnasium.error.ResetNeeded("No game is on. Call reset() first.")
        (game, steps), score = self._game, self._game[0].world.score
        game.take_over(Stick(int(action)))
        taken = list(islice(steps, self._frameskip))
        elapsed = sum(each.frame.elapsed for each in taken)
        self._step = taken[-1]._replace(frame=taken[-1].frame._replace(elapsed=elapsed))
        if game.end:
            steps.close()
        observation, info = self._observe(game)
        is_over, is_cut = game.end == "game_over", game.end not in (None, "game_over")
        return observation, float(game.world.score - score), is_over, is_cut, info

    def _observe(self, game: Game) -> tuple[Observation, dict[str, Any]]:
        frame, world = self._step.frame, game.world
        values = self._step.world.phase.value, world.score, world.lives, world.level, frame.elapsed
        info = dict(zip(INFO_KEYS, values, strict=True))
        return frame.picture.copy() if self._obs_type == "rgb" else observation_of(world, self._edition), info

    def render(self) -> Any:
        return self._step.frame.picture.copy() if self.render_mode and self._game else None

    def close(self) -> None:
        if self._game:
            self._game[1].close()
        self._connection = self._game = None
        self._stack.close()
