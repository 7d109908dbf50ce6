"""The Bot, which turns each picture of the game into a position of the stick."""

import cv2
import numpy as np

from mspacbot.agents import AgentSource
from mspacbot.agents.own_measures import MeasuresSource
from mspacbot.agents.parameter_files import ParamsSource, agent_for, load_params
from mspacbot.agents.situation import Situation
from mspacbot.editions import DEFAULT_EDITION, find_edition
from mspacbot.editions.edition import Edition
from mspacbot.errors import BadInput
from mspacbot.game.simulator import Simulator
from mspacbot.keys.delay_compensation import DelayCompensator
from mspacbot.keys.delay_meter import DelayMeter
from mspacbot.model import STICKS, Decision, Picture, Planner, Stick, World
from mspacbot.options import DEFAULT_AGENT, MAX_DELAY
from mspacbot.vision.editions import VISION
from mspacbot_calibration import Colours


def _swapped(frame: Picture) -> Picture:
    return np.asarray(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB), np.uint8)


class Bot:
    """Vision, tracking and an agent. The same pictures always give the same sticks.

    `agent` is a name, a rule file, "file.py:Class", a class, or an object, which `reset` leaves as it is.
    `params` is a mapping, a preset's name or a file. `delay` is the frames by which keys arrive
    later than in lock step; None measures it during play. `colours`, from a calibration, are the
    palette to start from; without them it is learnt from the first picture of the maze. `measures`
    supplies those that a rule file declares: a Python file, or a mapping of names to functions and classes.
    """

    def __init__(
        self,
        agent: AgentSource = DEFAULT_AGENT,
        edition: str = DEFAULT_EDITION,
        params: ParamsSource = None,
        delay: float | None = 0,
        seed: int = 0,
        *,
        colours: Colours | None = None,
        measures: MeasuresSource = None,
    ) -> None:
        if delay is not None and not 0 <= delay <= MAX_DELAY:
            raise BadInput(f"The delay is {delay}; make it from 0 to {MAX_DELAY} frames.")
        self._edition = find_edition(edition)
        self._kind = agent_for(agent, params).in_edition(edition).with_measures(measures)
        self._params = load_params(self._kind, params, edition)
        self._delay, self._seed, self._colours = delay, seed, colours or {}
        self._meter = DelayMeter(self._edition.reaction_frames)
        self._shape = (*self._edition.size[::-1], 3)
        self.reset()

    def reset(self, seed: int | None = None) -> None:
        """Forget the game so far, and take a new seed if one is given. The measured delay is kept."""
        self._seed = self._seed if seed is None else seed
        self._reader = VISION[self._edition.name].new_reader(self._colours)
        self._tracker = VISION[self._edition.name].new_tracker()
        self._world, self._in_game = self._tracker.world, self._tracker.in_game
        self._bgr: bool | None = None  # This is None until a picture of the maze tells.
        self._mazes_seen = 0
        agent = self._kind.build(self._params, self._seed, self._edition.name)
        self._compensator = DelayCompensator(agent, self._edition, self._delay, self._meter)

    def change_agent(self, agent: AgentSource, params: ParamsSource = None) -> None:
        """Let another agent play on from the next picture. What has been seen of the game is kept."""
        kind = agent_for(agent, params).in_edition(self._edition.name)
        kind = kind.with_measures(kind.measures or self._kind.measures)
        values = load_params(kind, params, self._edition.name)
        self._compensator.agent = kind.build(values, self._seed, self._edition.name)
        self._kind, self._params = kind, values

    def act(self, frame: Picture, elapsed: int = 1) -> Stick:
        """Return the stick to hold for a native RGB or BGR picture, `elapsed` frames after the last."""
        frame = self._checked(frame)
        if elapsed < 1:
            raise BadInput(f"elapsed is {elapsed}; it counts frames, from 1.")
        detection = self._reader.read(_swapped(frame) if self._bgr else frame)
        if self._bgr is None and detection.board is not None and self._proves_bgr(frame):
            self._reader = VISION[self._edition.name].new_reader(self._colours)
            detection = self._reader.read(_swapped(frame))
        world = self._world = self._tracker.update(detection, int(elapsed))
        self._compensator.edition, self._in_game = self._tracker.edition, self._tracker.in_game
        return STICKS[self._compensator.steer(world, int(elapsed))]

    def act_in(self, game: Simulator, elapsed: int) -> Stick:
        """Return the stick to hold in a simulated game, which the bot knows without pictures."""
        self._world, self._in_game = game.world, True
        return STICKS[self._compensator.steer(self._world, elapsed, game)]

    def simulator(self, seed: int = 0) -> Simulator:
        """Return a game that begins at what the last picture showed, with a best guess of what is hidden."""
        return self._compensator.belief.simulator(seed, as_key_lands=False)

    def _proves_bgr(self, frame: Picture) -> bool:
        """Return whether pictures are BGR.

        The test is slow, so it is made at pictures 1, 2, 4, 8 and so on.
        """
        self._mazes_seen += 1
        if self._mazes_seen.bit_count() == 1:
            self._bgr = VISION[self._edition.name].looks_bgr(frame)
        return bool(self._bgr)

    def _checked(self, frame: Picture) -> Picture:
        given: object = frame
        if isinstance(given, tuple | list) and 1 < len(given) < 6:
            is_pair = len(given) == 2
            what = "the pair (frame, info) of env.reset()" if is_pair else "the whole result of env.step()"
            raise BadInput(f"A frame must be one picture, and this looks like {what}. Give its first item.")
        frame = np.asarray(frame)
        if frame.shape != self._shape or frame.dtype != np.uint8:
            found = f"{frame.dtype} of shape {frame.shape}"
            raise BadInput(f"A frame must be RGB uint8 of shape {self._shape}, not {found}.")
        return frame if frame.flags.carray else frame.copy()  # numba would compile anew for another layout.

    @property
    def world(self) -> World:
        """What the last frame shows, tracked through flicker."""
        return self._world

    @property
    def edition(self) -> Edition:
        """The game's facts, with the speeds and edible times that have been learnt from its pictures."""
        return self._tracker.edition

    @property
    def situation(self) -> Situation | None:
        """What the agent was last given to decide on, or None if there was nothing to choose."""
        return self._compensator.situation

    @property
    def decision(self) -> Decision | None:
        """The last choice with the rules that fired, or None if there was nothing to choose."""
        return self._compensator.decision

    @property
    def planner(self) -> Planner | None:
        """A function that gives the route behind the last choice, if the agent plans one."""
        return self._compensator.planner

    @property
    def measured_delay(self) -> float | None:
        """The frames by which keys come later than in lock step, or None until two reversals are timed."""
        return self._meter.delay

    @property
    def in_game(self) -> bool | None:
        """Whether a real game is on. None while the pictures could also be the demo."""
        return self._in_game
