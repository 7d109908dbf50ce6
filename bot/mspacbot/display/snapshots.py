"""A step with all that is drawn of it, small enough to send to another process."""

from collections.abc import Mapping
from typing import NamedTuple

from mspacbot.evaluation.timing import PictureRate
from mspacbot.loop import Step
from mspacbot.maze import NOWHERE
from mspacbot.model import Picture, Plan, Planner, World

_MOST_RULES = 16

Path = list[tuple[float, float]]


class Snapshot(NamedTuple):
    picture: Picture
    world: World
    plan: Plan | None
    paths: list[Path]
    """The shortest path from her to each ghost, if the agent has no plan to show."""
    strengths: dict[str, list[float]]
    texts: Mapping[str, str]
    """Each rule in words, if the agent has a rule base."""
    direction: int
    fps: float | None
    delay: float | None
    caption: str = ""


def _paths_to_ghosts(world: World) -> list[Path]:
    maze, her = world.maze, world.pacman
    return [
        [maze.points[node] for node in maze.path(her.node, ghost.node)]
        if maze and her and not (ghost.in_pen or ghost.eaten)
        else []
        for ghost in world.ghosts
    ]


class SnapshotMaker:
    """Watches every step, in order to know the rate of pictures, and makes snapshots of those asked for."""

    def __init__(self) -> None:
        self._rate = PictureRate()
        self._silent: dict[str, list[float]] = {}  # a rule keeps its row once it has fired
        self._texts: Mapping[str, str] = {}
        self._planner: Planner | None = None
        self._plan: Plan | None = None

    def see(self, step: Step) -> None:
        self._rate.see(step)
        if step.decision and step.decision.workings and step.decision.workings.texts is not self._texts:
            self._texts, self._silent = step.decision.workings.texts, {}
        if step.decision and len(self._silent) < _MOST_RULES:
            self._silent.update(dict.fromkeys(step.decision.strengths, [0.0] * 4))

    def make(self, step: Step, caption: str = "") -> Snapshot:
        if step.planner is not self._planner:
            self._planner, self._plan = step.planner, step.planner() if step.planner else None
        decision = step.decision
        return Snapshot(
            picture=step.frame.picture,
            world=step.world._replace(maze=None),
            plan=self._plan,
            paths=[] if self._plan else _paths_to_ghosts(step.world),
            strengths=self._silent | dict(decision.strengths) if decision else {},
            texts=self._texts,
            direction=decision.direction if decision else NOWHERE,
            fps=self._rate.latest,
            delay=step.delay,
            caption=caption,
        )
