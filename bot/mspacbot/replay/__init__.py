"""Run a bot over frames that were kept. No display is needed, and no clock is read."""

from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mspacbot.agents import stored_agent
from mspacbot.agents.situation import Situation
from mspacbot.bot import Bot
from mspacbot.capture.footage import read_footage
from mspacbot.capture.recording import RecordedStep, Recording
from mspacbot.emulators.connection import Frame
from mspacbot.evaluation.deaths import LAST_FRAMES, Cause, cause_of_death, loses_life
from mspacbot.evaluation.highlights import highlight
from mspacbot.loop import Step
from mspacbot.model import Actor, Ghost, Phase, Picture, Stick, World
from mspacbot_calibration import Calibration


class ReplayedFrame(NamedTuple):
    number: int
    step: Step
    recorded: str | None
    """The stick that was recorded for it, if there is one."""
    death: Cause | None
    """The cause of death, on the frame at which a life is lost."""
    last_death: Cause | None
    """That cause, from that frame until she plays again."""
    highlight: str | None = None
    situation: Situation | None = None

    @property
    def caption(self) -> str:
        return f"frame {self.number:,}" + (f"   death: {self.last_death}" if self.last_death else "")


Replay = Iterator[ReplayedFrame]


class _Replayer:
    def __init__(self, bot: Bot, delay: float | None, first: int = 0) -> None:
        self._bot, self._delay, self._number = bot, delay, first - 1
        self._picture: Picture | None = None
        self._last_death: Cause | None = None
        self._last: deque[Step] = deque(maxlen=LAST_FRAMES)

    def see(self, frame: Frame, recorded: str | None = None, seed: int | None = None) -> ReplayedFrame:
        bot, death, achieved = self._bot, None, None
        if seed is not None:
            bot.reset(seed)
            self._last.clear()
        fresh = self._picture is None or not np.array_equal(frame.picture, self._picture)
        self._picture, self._number = frame.picture, self._number + 1
        step = Step.of(bot, frame._replace(fresh=fresh), bot.act(frame.picture, frame.elapsed))
        step = step._replace(seed=seed, delay=step.delay if self._delay is None else self._delay)
        if step.world.phase is not Phase.UNREADABLE:
            # She died by the keys that were pressed then, whatever this bot would press.
            self._last.append(step._replace(stick=Stick[recorded]) if recorded else step)
            if len(self._last) > 1 and loses_life(step, self._last[-2].world):
                death = cause_of_death(self._last, self._delay)
            elif len(self._last) > 1:
                achieved = highlight(self._last[-2].world, step.world, bot.edition)
        self._last_death = death or (None if step.world.phase is Phase.PLAYING else self._last_death)
        return ReplayedFrame(self._number, step, recorded, death, self._last_death, achieved, bot.situation)


def replay_recording(
    recording: Recording,
    bot: Bot,
    entries: Iterable[tuple[Picture, RecordedStep]] | None = None,
    first: int = 0,
    *,
    follow_rules: bool = True,
) -> Replay:
    """Replay the whole recording, or only `entries`, of which the first is the frame numbered `first`.

    With `follow_rules`, the bot takes up each rule file that was saved during play.
    """
    replayer = _Replayer(bot, recording.header.delay, first)
    for picture, step in recording if entries is None else entries:
        if step.rules and follow_rules:
            bot.change_agent(stored_agent(recording.header.agent, recording.folder, step.rules))
        yield replayer.see(Frame(picture, step.elapsed, step.time, ended=step.ended), step.stick, step.seed)


def replay_footage(source: Path, found: Calibration, bot: Bot) -> Replay:
    replayer, frames = _Replayer(bot, 0), 0  # no keys are known, so none is blamed for being late
    for picture, elapsed in read_footage(source, found):
        frames += elapsed
        moment = replayer.see(Frame(picture, elapsed, frames / 60))
        yield moment._replace(step=moment.step._replace(delay=None))


def describe(world: World) -> dict[str, object]:
    """Return the World as plain values, for JSON."""

    def place(x: float, y: float, *_: object) -> dict[str, object]:
        return {"x": round(x, 1), "y": round(y, 1)}

    def at(actor: Actor | Ghost) -> dict[str, object]:
        steps = world.maze and world.maze.nearest_intersection(actor.node)[1]
        return place(*actor) | {"steps_to_intersection": steps}

    def steps_from_her(ghost: Ghost) -> int | None:
        maze, her = world.maze, world.pacman
        return int(maze.distance[her.node, ghost.node]) if maze and her else None

    return {
        "phase": world.phase.value,
        "score": world.score,
        "score_seen": world.score_seen,
        "lives": world.lives,
        "level": world.level,
        "pacman": world.pacman and at(world.pacman),
        "ghosts": [
            at(ghost)
            | {"steps_from_her": steps_from_her(ghost)}
            | {name: getattr(ghost, name) for name in ("name", "edible", "flashing", "eaten", "in_pen")}
            for ghost in world.ghosts
        ],
        "fruit": world.fruit and place(*world.fruit),
        "dots": [place(*dot) for dot in world.dots],
        "pills": [place(*pill) for pill in world.pills],
        "edible_frames": world.edible_frames,
    }
