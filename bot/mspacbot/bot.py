"""Pictures in, stick positions out."""

import numpy as np

from mspacbot.agents import AgentSource, resolve_agent
from mspacbot.agents.parameter_files import ParamsSource, load_params
from mspacbot.delay import MAX_DELAY, DelayMeter
from mspacbot.editions import DEFAULT_EDITION, find_edition
from mspacbot.errors import BadInput
from mspacbot.model import STICKS, Decision, Picture, Stick, World
from mspacbot.pilot import Pilot
from mspacbot_calibration import Colours


class Bot:
    """Vision, tracking and an agent. The same pictures always give the same sticks.

    `agent` is a name, "file.py:Class", a class, or an object, which `reset` leaves as it is.
    `params` is a mapping, a preset's name or a file. `delay` is the frames by which keys arrive
    later than in lock step; None measures it during play. `colours`, from a calibration, are the
    palette to start from; without them it is learnt from the first picture of the maze.
    """

    def __init__(
        self,
        agent: AgentSource = "handa",
        edition: str = DEFAULT_EDITION,
        params: ParamsSource = None,
        delay: float | None = 0,
        seed: int = 0,
        *,
        colours: Colours | None = None,
    ) -> None:
        if delay is not None and not 0 <= delay <= MAX_DELAY:
            raise BadInput(f"The delay is {delay}; make it from 0 to {MAX_DELAY} frames.")
        self._edition, self._kind = find_edition(edition), resolve_agent(agent)
        self._params = load_params(self._kind, params)
        self._delay, self._seed, self._colours = delay, seed, colours or {}
        self._meter = DelayMeter(self._edition.reaction_frames)
        self.reset()

    def reset(self, seed: int | None = None) -> None:
        """Forget the game so far, and take a new seed if one is given. The measured delay is kept."""
        self._seed = self._seed if seed is None else seed
        self._reader = self._edition.new_reader(self._colours)
        self._tracker = self._edition.new_tracker()
        agent = self._kind.build(self._params, self._seed)
        self._pilot = Pilot(agent, self._edition, self._delay, self._meter)

    def act(self, frame: Picture, elapsed: int = 1) -> Stick:
        """The stick to hold, given a native RGB picture taken `elapsed` frames after the last."""
        width, height = self._edition.size
        frame = np.ascontiguousarray(frame)
        if frame.shape != (height, width, 3) or frame.dtype != np.uint8:
            raise BadInput(
                f"A frame must be RGB uint8 of shape {(height, width, 3)}, "
                f"not {frame.dtype} of shape {frame.shape}."
            )
        if elapsed < 1:
            raise BadInput(f"elapsed is {elapsed}; it counts frames, from 1.")
        if not frame.flags.writeable:
            frame = frame.copy()  # numba would compile everything again for a read-only array
        world = self._tracker.update(self._reader.read(frame), int(elapsed))
        return STICKS[self._pilot.steer(world, int(elapsed))]

    @property
    def world(self) -> World:
        """What the last frame shows, tracked through flicker."""
        return self._tracker.world

    @property
    def decision(self) -> Decision | None:
        """The last choice with the rules that fired, or None if there was nothing to choose."""
        return self._pilot.decision

    @property
    def measured_delay(self) -> float | None:
        """Frames beyond lock step, once a few reversals have been timed."""
        return self._meter.delay

    @property
    def in_game(self) -> bool | None:
        """Whether a real game is on. None while the pictures could also be the demo."""
        return self._tracker.in_game
