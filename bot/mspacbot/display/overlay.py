"""Draw the game with what was detected and planned, and the rules' votes."""

import cv2
import numpy as np

from mspacbot.display.drawing import (
    AGAINST,
    BAR,
    CHOSEN,
    EATEN,
    EDIBLE,
    FAINT,
    FOOD,
    FRUIT,
    GHOSTS,
    PAPER,
    TEXT,
    TRACK,
    Placer,
    Rgb,
    arrow,
    trace,
    write,
)
from mspacbot.display.snapshots import Snapshot
from mspacbot.evaluation.wording import speed_and_delay
from mspacbot.maze import NOWHERE
from mspacbot.model import STICKS, Actor, Ghost, Picture, Plan, World

SIZE = (800, 420)
_GAME_WIDTH, _PANEL_LEFT = 480, 496
_NARROWEST = 324  # a picture that would be narrower has wide pixels
_BRIGHTNESS = 0.6  # of the game, so that the marks stand out


def _has_wide_pixels(picture: Picture) -> bool:
    height, width = picture.shape[:2]
    return bool(width * SIZE[1] / height < _NARROWEST)


def _colour_of(ghost: Ghost) -> Rgb:
    return EATEN if ghost.eaten else EDIBLE if ghost.edible else GHOSTS.get(ghost.name, TEXT)


def _draw_plan(game: Picture, plan: Plan, world: World, place: Placer) -> None:
    """Rings mark where each will be at the same moment; a ghost's has the area of its chance."""
    trace(game, plan.route[plan.soon :], place, CHOSEN, 1)
    trace(game, plan.route[: plan.soon + 1], place, CHOSEN, 3)
    cv2.circle(game, place(*plan.route[plan.soon]), 8, CHOSEN, 2, cv2.LINE_AA)
    for index, ghost in enumerate(world.ghosts):
        colour, shift = _colour_of(ghost), (-6, -3, 3, 6)[index % 4]
        for name, chance, path in plan.ghosts:
            if name == ghost.name and not (ghost.in_pen or ghost.eaten):
                trace(game, path, place, colour, 1 + (chance > 0.5), shift)
                x, y = place(*path[-1])
                cv2.circle(game, (x + shift, y + shift), round(9 * chance**0.5), colour, 2, cv2.LINE_AA)


def _draw_game(snapshot: Snapshot) -> Picture:
    world, (height, width) = snapshot.world, snapshot.picture.shape[:2]
    wide_pixels = _has_wide_pixels(snapshot.picture)
    down = SIZE[1] / height
    across = _GAME_WIDTH / width if wide_pixels else down
    sharp = cv2.INTER_NEAREST if wide_pixels else cv2.INTER_LINEAR
    enlarged = cv2.resize(snapshot.picture, None, fx=across, fy=down, interpolation=sharp)
    game = np.asarray(cv2.convertScaleAbs(enlarged, alpha=_BRIGHTNESS), np.uint8)

    def place(x: float, y: float) -> tuple[int, int]:
        return round((x + 0.5) * across), round((y + 0.5) * down)

    def frame(sprite: Actor | Ghost, colour: Rgb) -> None:
        x, y = place(sprite.x, sprite.y)
        cv2.rectangle(game, (x - 14, y - 13), (x + 14, y + 13), colour, 1)

    if snapshot.plan:
        _draw_plan(game, snapshot.plan, world, place)
    for index, (ghost, path) in enumerate(zip(world.ghosts, snapshot.paths, strict=False)):
        trace(game, path, place, _colour_of(ghost), 1, 2 * index - 3)
    for dot in world.dots:
        cv2.circle(game, place(*dot), 1, FOOD, -1)
    for pill in world.pills:
        cv2.circle(game, place(*pill), 12, FOOD, 1)
    for ghost in world.ghosts:
        frame(ghost, _colour_of(ghost))
    if world.fruit:
        frame(world.fruit, FRUIT)
    if world.pacman:
        frame(world.pacman, CHOSEN)
        if snapshot.direction != NOWHERE and not snapshot.plan:
            arrow(game, place(world.pacman.x, world.pacman.y), snapshot.direction, (16, 32), CHOSEN)
    return game


def _draw_rules(canvas: Picture, snapshot: Snapshot) -> None:
    lefts = [_PANEL_LEFT + 100 + 50 * way for way in range(4)]
    for way, left in enumerate(lefts):
        arrow(canvas, (left + 21, 118), way, (-8, 8), CHOSEN if way == snapshot.direction else FAINT)
    totals = [sum(votes[way] for votes in snapshot.strengths.values()) for way in range(4)]
    rows = [*snapshot.strengths.items(), ("Sum", totals)] if snapshot.strengths else []
    for row, (rule, votes) in enumerate(rows):
        top = 134 + min(32, 246 // len(rows)) * row
        write(canvas, rule, _PANEL_LEFT, top + 15, TEXT if any(votes) else FAINT)
        for way, (left, vote) in enumerate(zip(lefts, votes, strict=True)):
            cv2.rectangle(canvas, (left, top), (left + 45, top + 18), TRACK, -1)
            if vote:
                colour = (
                    CHOSEN if rule == "Sum" and way == snapshot.direction else BAR if vote > 0 else AGAINST
                )
                length = max(round(45 * min(abs(vote), 1)), 1)
                cv2.rectangle(canvas, (left, top + 16), (left + length, top + 18), colour, -1)
                write(canvas, f"{vote:z.2f}"[:5], left + 4, top + 13, TEXT, 0.4)


def render(snapshot: Snapshot) -> Picture:
    world, canvas = snapshot.world, np.full((*SIZE[::-1], 3), PAPER, np.uint8)
    game = _draw_game(snapshot)
    canvas[: game.shape[0], : game.shape[1]] = game
    edible = f"   edible {world.edible_frames / 60:.1f} s" if world.edible_frames else ""
    write(canvas, f"{world.score:,}" if world.score_seen else "no score read", _PANEL_LEFT, 36, size=0.85)
    write(
        canvas,
        f"{world.phase.replace('_', ' ')}   level {world.level}   lives {world.lives}",
        _PANEL_LEFT,
        64,
    )
    write(canvas, f"dots {len(world.dots)}   pills {len(world.pills)}{edible}", _PANEL_LEFT, 86)
    write(canvas, STICKS[snapshot.direction].name, _PANEL_LEFT, 123, CHOSEN, 0.55)
    _draw_rules(canvas, snapshot)
    write(canvas, speed_and_delay(snapshot.fps, snapshot.delay), _PANEL_LEFT, 396, FAINT, 0.38)
    write(canvas, snapshot.caption, _PANEL_LEFT, 413, TEXT, 0.4)
    return canvas


def game_alone(picture: Picture) -> Picture:
    across = 4 if _has_wide_pixels(picture) else 2
    return np.asarray(cv2.resize(picture, None, fx=across, fy=2, interpolation=cv2.INTER_NEAREST), np.uint8)
