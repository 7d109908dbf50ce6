"""Draw the game with what was detected, the paths to ghosts, and the rules' votes."""

from collections import deque
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.loop import Step
from mspacbot.maze import NOWHERE
from mspacbot.model import STICKS, Actor, Ghost, Picture, World

SIZE = (800, 420)
_GAME_WIDTH, _PANEL_LEFT = 480, 496
_NARROWEST = 324  # a picture that would be narrower has wide pixels
_AGAINST = (235, 96, 96)
_PAPER, _TEXT, _FAINT, _CHOSEN, _BAR = (
    (24, 26, 32),
    (235, 235, 235),
    (140, 144, 152),
    (255, 214, 64),
    (96, 150, 235),
)
_FOOD, _FRUIT, _EDIBLE, _EATEN = (255, 255, 255), (120, 255, 120), (130, 200, 255), (170, 170, 170)
_GHOSTS = {"red": (255, 80, 80), "pink": (255, 140, 240), "cyan": (90, 240, 210), "orange": (255, 165, 60)}
_ARROWS = ((0, -1), (1, 0), (0, 1), (-1, 0))
_MOST_RULES = 16

Rgb = tuple[int, int, int]


class Slide(NamedTuple):
    """A step, small enough to send to another process."""

    picture: Picture
    world: World
    paths: list[list[tuple[float, float]]]
    """One for each ghost."""
    strengths: dict[str, list[float]]
    direction: int
    fps: float | None
    delay: float | None


class Slides:
    """Watches every step, in order to know the frame rate, and makes slides of those asked for."""

    def __init__(self) -> None:
        self._times: deque[tuple[float, bool]] = deque(maxlen=60)
        self._silent: dict[str, list[float]] = {}  # a rule keeps its row once it has fired

    def see(self, step: Step) -> None:
        self._times.append((step.frame.time, step.frame.fresh))
        if step.decision and len(self._silent) < _MOST_RULES:
            self._silent.update(dict.fromkeys(step.decision.strengths, [0.0] * 4))

    def make(self, step: Step) -> Slide:
        world, maze, decision = step.world, step.world.maze, step.decision
        paths = [
            [maze.points[node] for node in maze.path(world.pacman.node, ghost.node)]
            if maze and world.pacman and not (ghost.in_pen or ghost.eaten)
            else []
            for ghost in world.ghosts
        ]
        seconds = self._times[-1][0] - self._times[0][0]
        fps = sum(fresh for _, fresh in list(self._times)[1:]) / seconds if seconds > 0 else None
        strengths, direction = (
            (self._silent | dict(decision.strengths), decision.direction) if decision else ({}, NOWHERE)
        )
        return Slide(
            step.frame.picture, world._replace(maze=None), paths, strengths, direction, fps, step.delay
        )


class _Zoom(NamedTuple):
    across: float
    down: float

    def __call__(self, x: float, y: float) -> tuple[int, int]:
        return round((x + 0.5) * self.across), round((y + 0.5) * self.down)


def _write(canvas: Picture, text: str, x: int, y: int, colour: Rgb = _TEXT, size: float = 0.45) -> None:
    cv2.putText(canvas, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, size, colour, 1, cv2.LINE_AA)


def _arrow(canvas: Picture, centre: tuple[int, int], way: int, span: tuple[int, int], colour: Rgb) -> None:
    start, end = (
        (centre[0] + _ARROWS[way][0] * reach, centre[1] + _ARROWS[way][1] * reach) for reach in span
    )
    cv2.arrowedLine(canvas, start, end, colour, 2, cv2.LINE_AA, tipLength=0.45)


def _draw_game(slide: Slide) -> Picture:
    world, (height, width) = slide.world, slide.picture.shape[:2]
    wide_pixels = width * SIZE[1] / height < _NARROWEST
    place = _Zoom(_GAME_WIDTH / width if wide_pixels else SIZE[1] / height, SIZE[1] / height)
    sharp = cv2.INTER_NEAREST if wide_pixels else cv2.INTER_LINEAR
    enlarged = cv2.resize(slide.picture, None, fx=place.across, fy=place.down, interpolation=sharp)
    game = np.asarray(cv2.convertScaleAbs(enlarged, alpha=0.75), np.uint8)

    def frame(sprite: Actor | Ghost, colour: Rgb) -> None:
        x, y = place(sprite.x, sprite.y)
        cv2.rectangle(game, (x - 14, y - 13), (x + 14, y + 13), colour, 1)

    for dot in world.dots:
        cv2.circle(game, place(*dot), 1, _FOOD, -1)
    for pill in world.pills:
        cv2.circle(game, place(*pill), 12, _FOOD, 1)
    for index, (ghost, path) in enumerate(zip(world.ghosts, slide.paths, strict=True)):
        colour = _EATEN if ghost.eaten else _EDIBLE if ghost.edible else _GHOSTS.get(ghost.name, _TEXT)
        frame(ghost, colour)
        if path:
            points = np.array([place(*point) for point in path], np.int32) + (2 * index - 3)  # side by side
            tunnels = np.flatnonzero(np.abs(np.diff(points[:, 0])) > 20 * place.across) + 1
            cv2.polylines(game, np.split(points, tunnels), False, colour, 1)
    if world.fruit:
        frame(world.fruit, _FRUIT)
    if world.pacman:
        frame(world.pacman, _CHOSEN)
        if slide.direction != NOWHERE:
            _arrow(game, place(world.pacman.x, world.pacman.y), slide.direction, (16, 32), _CHOSEN)
    return game


def _draw_rules(canvas: Picture, slide: Slide) -> None:
    lefts = [_PANEL_LEFT + 100 + 50 * way for way in range(4)]
    for way, left in enumerate(lefts):
        _arrow(canvas, (left + 21, 118), way, (-8, 8), _CHOSEN if way == slide.direction else _FAINT)
    totals = [sum(votes[way] for votes in slide.strengths.values()) for way in range(4)]
    rows = [*slide.strengths.items(), ("Sum", totals)] if slide.strengths else []
    for row, (rule, votes) in enumerate(rows):
        top = 134 + min(32, 250 // len(rows)) * row
        _write(canvas, rule, _PANEL_LEFT, top + 15, _TEXT if any(votes) else _FAINT)
        for way, (left, vote) in enumerate(zip(lefts, votes, strict=True)):
            cv2.rectangle(canvas, (left, top), (left + 45, top + 21), (44, 47, 56), -1)
            if vote:
                colour = (
                    _CHOSEN if rule == "Sum" and way == slide.direction else _BAR if vote > 0 else _AGAINST
                )
                length = max(round(45 * min(abs(vote), 1)), 1)
                cv2.rectangle(canvas, (left, top + 17), (left + length, top + 21), colour, -1)
                _write(canvas, f"{vote:.2f}"[:5], left + 4, top + 13, _TEXT, 0.4)


def render(slide: Slide) -> Picture:
    world, canvas = slide.world, np.full((*SIZE[::-1], 3), _PAPER, np.uint8)
    game = _draw_game(slide)
    canvas[: game.shape[0], : game.shape[1]] = game
    edible = f"   edible {world.edible_frames / 60:.1f} s" if world.edible_frames else ""
    _write(canvas, f"{world.score:,}" if world.score_seen else "no score read", _PANEL_LEFT, 36, size=0.85)
    _write(
        canvas,
        f"{world.phase.replace('_', ' ')}   level {world.level}   lives {world.lives}",
        _PANEL_LEFT,
        64,
    )
    _write(canvas, f"dots {len(world.dots)}   pills {len(world.pills)}{edible}", _PANEL_LEFT, 86)
    _write(canvas, STICKS[slide.direction].name, _PANEL_LEFT, 123, _CHOSEN, 0.55)
    _draw_rules(canvas, slide)
    fps = "-" if slide.fps is None else f"{slide.fps:.0f}"
    delay = "not yet measured" if slide.delay is None else f"{slide.delay:.1f} frames"
    _write(canvas, f"{fps} frames/s   delay {delay}", _PANEL_LEFT, 404, _FAINT)
    return canvas
