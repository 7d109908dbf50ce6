"""Bridge the time between seeing a picture and a key taking effect."""

from itertools import islice

from mspacbot.agents.kinds import Agent, ask
from mspacbot.agents.situation import Situation
from mspacbot.editions.edition import Edition
from mspacbot.game.asking import corner_ahead, is_in_tunnel
from mspacbot.game.belief import Belief
from mspacbot.game.simulator import Simulator
from mspacbot.keys.delay_meter import DelayMeter
from mspacbot.maze import LEFT, NOWHERE, Maze, reverse
from mspacbot.model import NO_NODES, Actor, Decision, Ghost, Phase, Planner, World

_FIRST_GUESS = 1.0
_DOUBTED_FRAMES, _LATE_FRAMES = 2, 8
_PLAYING = Phase.PLAYING
_STEERABLE = (Phase.PLAYING, Phase.READY, Phase.GHOST_EATEN)
_PACMAN, _GHOSTS, _EDIBLE_FRAMES, _HEAD_START = map(
    World._fields.index, ("pacman", "ghosts", "edible_frames", "head_start")
)


class DelayCompensator:
    """Asks the agent about the moment at which its key will land, and not about the picture."""

    def __init__(self, agent: Agent, edition: Edition, delay: float | None, meter: DelayMeter) -> None:
        self.agent, self.edition, self._fixed_delay, self._meter = agent, edition, delay, meter
        self.belief = Belief()
        self._keys = self.belief.keys
        self._hunger = self._level = self._least_food = 0
        self._dot_nodes = NO_NODES
        self._dot_list: list[int] = []
        self._through_tunnel = self._heading = NOWHERE
        self._frames_doubted = 0
        self.situation: Situation | None = None
        self.decision: Decision | None = None
        self.planner: Planner | None = None

    @property
    def delay(self) -> float:
        if self._fixed_delay is not None:
            return self._fixed_delay
        return _FIRST_GUESS if self._meter.delay is None else self._meter.delay

    def steer(self, world: World, elapsed: int, game: Simulator | None = None) -> int:
        """Return the direction to hold from now on, or NOWHERE. In a simulated `game`, keys land at once."""
        if game:
            self.belief.take(game)
        else:
            self.belief.see(world, self.edition, elapsed, self.delay)
            self._meter.see(world, elapsed)
        direction, self.situation, self.decision, self.planner = NOWHERE, None, None, None
        if world.phase in _STEERABLE and world.maze and world.pacman:
            world = self._without_false_reversal(world, world.pacman, elapsed)
            assert world.maze and world.pacman
            # She moves every second frame, so even lock step is a frame behind on average.
            ahead, pacman = self._advance(
                world, world.maze, world.pacman, 0 if game else round(self.delay) + 1
            )
            self._count_hunger(world, elapsed)
            self.situation = Situation(ahead, self.edition, elapsed, world, self._hunger, self.belief)
            self.decision = self._ask(self.situation)
            direction = self.decision.direction
            if not (self.edition.name == "arcade" and is_in_tunnel(pacman.x, 0)):
                self._through_tunnel = NOWHERE
            else:  # She goes straight through, since a reversal could not be seen there.
                if self._through_tunnel == NOWHERE:
                    self._through_tunnel = pacman.heading
                direction = self._through_tunnel
            self._meter.press(direction)
        self._keys.append(direction)
        return direction

    def _count_hunger(self, world: World, elapsed: int) -> None:
        food = len(world.dots) + len(world.pills)
        if food < self._least_food or world.level != self._level:
            self._hunger, self._least_food, self._level = 0, food, world.level
        else:
            self._hunger = 0 if world.edible_frames else self._hunger + elapsed

    def _without_false_reversal(self, world: World, her: Actor, elapsed: int) -> World:
        """Ignore a reversal for which no key was pressed. Her moving mouth can make her seem to go back."""
        if her.heading == reverse(self._heading) and world.phase is _PLAYING:
            self._frames_doubted += elapsed
            pressed = islice(reversed(self._keys), round(self.delay) + _LATE_FRAMES)
            if self._frames_doubted <= _DOUBTED_FRAMES and her.heading not in pressed:
                return world._replace(pacman=her._replace(heading=self._heading))
        self._heading, self._frames_doubted = her.heading, 0
        return world

    def _ask(self, situation: Situation) -> Decision:
        stick, votes = ask(self.agent, situation)
        self.planner = votes.planner
        return Decision(stick.direction, votes.strengths, situation.ways, votes.workings)

    def _advance(self, world: World, maze: Maze, pacman: Actor, frames: int) -> tuple[World, Actor]:
        frames = max(frames - world.frozen_frames, 0) if world.phase is _PLAYING else 0
        node, heading = pacman.node, LEFT if pacman.heading == NOWHERE else pacman.heading
        walked, speeds = 0.5, self.edition.speeds(world.level)
        for age in range(min(frames, len(self._keys)), 0, -1):
            walked += speeds.average
            if speeds.corner_gain and _cuts_corner(maze, node, heading, self._keys[-age]):
                walked += speeds.corner_gain
            while walked >= 1:
                walked -= 1
                world = self._without_dot(world, node)
                node, heading = _step(maze, node, heading, self._keys[-age])
        node, head_start = corner_ahead(maze.neighbours, node, heading)
        her = Actor(*maze.points[node], node, heading)
        flicker = self.edition.ghosts_flicker
        ghosts = tuple([_extrapolate(maze, ghost, frames, flicker) for ghost in world.ghosts])
        edible_frames = world.edible_frames and max(world.edible_frames - frames, 1)
        ahead = list(world)  # This costs a quarter as much as _replace.
        ahead[_PACMAN], ahead[_GHOSTS] = her, ghosts
        ahead[_EDIBLE_FRAMES], ahead[_HEAD_START] = edible_frames, head_start
        return tuple.__new__(World, ahead), her

    def _without_dot(self, world: World, node: int) -> World:
        if world.dot_nodes is not self._dot_nodes:
            self._dot_nodes, self._dot_list = world.dot_nodes, world.dot_nodes.tolist()
        if node not in self._dot_list:
            return world
        index = self._dot_list.index(node)
        dots = world.dots[:index] + world.dots[index + 1 :]
        return world._replace(dots=dots, dot_nodes=world.dot_nodes[world.dot_nodes != node])


def _cuts_corner(maze: Maze, node: int, heading: int, key: int) -> bool:
    onward = maze.beside[node][heading]
    return key % 2 != heading % 2 and onward != NOWHERE and key in maze.exits[onward]


def _step(maze: Maze, node: int, heading: int, key: int) -> tuple[int, int]:
    if key in maze.exits[node]:
        heading = key
    onward = maze.beside[node][heading]
    return (node if onward == NOWHERE else onward), heading


def _extrapolate(maze: Maze, ghost: Ghost, frames: int, flicker: bool) -> Ghost:
    _, _, node, heading, name, edible, flashing, eaten, in_pen, speed, beyond, extrapolated, eyes = ghost
    if heading == NOWHERE or not (steps := round(frames * speed)):
        return ghost
    if not flicker and maze.is_intersection[node]:  # It has not yet shown which exit it takes.
        return ghost._replace(beyond=beyond + steps, extrapolated=extrapolated + steps)
    node, heading, further = maze.extrapolate(node, heading, steps)
    x, y = maze.points[node]
    beyond, extrapolated = beyond + further, extrapolated + steps
    state = x, y, node, heading, name, edible, flashing, eaten, in_pen, speed, beyond, extrapolated, eyes
    return tuple.__new__(Ghost, state)  # This costs a third as much as calling Ghost.
