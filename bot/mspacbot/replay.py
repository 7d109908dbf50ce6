"""Run a bot over frames that were kept. No display is needed, and no clock is read."""

from collections.abc import Iterator
from pathlib import Path

from mspacbot.bot import Bot
from mspacbot.consoles.base import Frame
from mspacbot.consoles.footage import read_footage
from mspacbot.consoles.recording import Recording
from mspacbot.loop import Step
from mspacbot.model import Actor, Ghost, World
from mspacbot_calibration import Calibration

Replay = Iterator[tuple[Step, str | None]]
"""Each step, with the stick that was recorded for it if there is one."""


def _step(bot: Bot, frame: Frame) -> Step:
    return Step(frame, bot.act(frame.picture, frame.elapsed), bot.world, bot.decision, bot.measured_delay)


def replay_recording(recording: Recording, bot: Bot) -> Replay:
    for picture, recorded in recording:
        if recorded.seed is not None:
            bot.reset(recorded.seed)
        yield (
            _step(bot, Frame(picture, recorded.elapsed, recorded.time))._replace(seed=recorded.seed),
            recorded.stick,
        )


def replay_footage(source: Path, found: Calibration, bot: Bot) -> Replay:
    frames = 0
    for picture, elapsed in read_footage(source, found):
        frames += elapsed
        yield _step(bot, Frame(picture, elapsed, frames / 60)), None


def describe(world: World) -> dict[str, object]:
    """The World as plain values, for JSON."""

    def place(x: float, y: float, *_: object) -> dict[str, object]:
        return {"x": round(x, 1), "y": round(y, 1)}

    def at(actor: Actor | Ghost) -> dict[str, object]:
        steps = world.maze and world.maze.nearest_intersection(actor.node)[1]
        return place(*actor) | {"steps_to_intersection": steps}

    def steps_from_her(ghost: Ghost) -> int | None:
        return (
            int(world.maze.distance[world.pacman.node, ghost.node]) if world.maze and world.pacman else None
        )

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
