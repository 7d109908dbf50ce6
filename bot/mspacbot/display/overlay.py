"""Draw the game with what was detected and planned, and the rules' votes."""

import textwrap

import cv2
import numpy as np

from mspacbot.display.drawing import (
    AGAINST,
    BAR,
    CHOSEN,
    FAINT,
    FOOD,
    FRUIT,
    TEXT,
    TRACK,
    Placer,
    Rgb,
    arrow,
    blank,
    colour_of,
    trace,
    write,
)
from mspacbot.display.snapshots import Snapshot
from mspacbot.evaluation.wording import speed_and_delay
from mspacbot.maze import NOWHERE
from mspacbot.model import STICKS, Actor, Ghost, Picture, Plan, World

PANEL = (440, 420)
SIZE, STACKED_SIZE = (2 * PANEL[0], PANEL[1]), (PANEL[0], 2 * PANEL[1])
"""The game's panel and the rules' panel, side by side or one above the other."""
_GAME_HEIGHT = 336
_BRIGHTNESS = 0.6  # The game is dimmed, so that the marks stand out.
_LINES, _LINE_LETTERS = 33, 78  # The rules' panel holds this much text.


def _has_wide_pixels(picture: Picture) -> bool:
    height, width = picture.shape[:2]
    return bool(width / height < 0.77)


def _draw_plan(game: Picture, plan: Plan, world: World, place: Placer) -> None:
    """Draw the planned paths, with a ring where each will be a second ahead. A ring's area is its chance."""
    trace(game, plan.route[plan.soon :], place, CHOSEN, 1)
    trace(game, plan.route[: plan.soon + 1], place, CHOSEN, 3)
    cv2.circle(game, place(*plan.route[plan.soon]), 8, CHOSEN, 2, cv2.LINE_AA)
    for index, ghost in enumerate(world.ghosts):
        colour, shift = colour_of(ghost), (-6, -3, 3, 6)[index % 4]
        for name, chance, path in plan.ghosts:
            if name == ghost.name and not (ghost.in_pen or ghost.eaten):
                trace(game, path, place, colour, 1 + (chance > 0.5), shift)
                x, y = place(*path[-1])
                cv2.circle(game, (x + shift, y + shift), round(9 * chance**0.5), colour, 2, cv2.LINE_AA)


def _draw_game(snapshot: Snapshot) -> Picture:
    world, (height, width) = snapshot.world, snapshot.picture.shape[:2]
    wide_pixels = _has_wide_pixels(snapshot.picture)
    down = _GAME_HEIGHT / height
    across = PANEL[0] / width if wide_pixels else down
    sharp = cv2.INTER_NEAREST if wide_pixels else cv2.INTER_LINEAR
    enlarged = cv2.resize(snapshot.picture, None, fx=across, fy=down, interpolation=sharp)
    game = np.asarray(cv2.convertScaleAbs(enlarged, alpha=_BRIGHTNESS), np.uint8)

    def place(x: float, y: float) -> tuple[int, int]:
        return round((x + 0.5) * across), round((y + 0.5) * down)

    def frame(sprite: Actor | Ghost, colour: Rgb) -> None:
        x, y = place(sprite.x, sprite.y)
        cv2.rectangle(game, (x - 12, y - 11), (x + 12, y + 11), colour, 1)

    if snapshot.plan:
        _draw_plan(game, snapshot.plan, world, place)
    for index, (ghost, path) in enumerate(zip(world.ghosts, snapshot.paths, strict=False)):
        trace(game, path, place, colour_of(ghost), 1, 2 * index - 3)
    for dot in world.dots:
        cv2.circle(game, place(*dot), 1, FOOD, -1)
    for pill in world.pills:
        cv2.circle(game, place(*pill), 12, FOOD, 1)
    for ghost in world.ghosts:
        frame(ghost, colour_of(ghost))
    if world.fruit:
        frame(world.fruit, FRUIT)
    if world.pacman:
        frame(world.pacman, CHOSEN)
        if snapshot.direction != NOWHERE and not snapshot.plan:
            arrow(game, place(world.pacman.x, world.pacman.y), snapshot.direction, (16, 32), CHOSEN)
    return game


def _rule_lines(snapshot: Snapshot) -> list[tuple[str, list[float] | None]]:
    """Return a line for each rule's votes, and lines for its text. If they do not fit, keep the strongest."""
    strengths = snapshot.strengths
    shown = sorted(strengths, key=lambda rule: -max(map(abs, strengths[rule])))[: _LINES // 2 - 1]
    lines: list[tuple[str, list[float] | None]] = []
    for rule in (each for each in strengths if each in shown):
        most = 1 + (len(shown) < _LINES // 2 - 1)
        text = textwrap.wrap(snapshot.texts.get(rule, ""), _LINE_LETTERS, max_lines=most, placeholder="...")
        lines += [(rule, strengths[rule]), *((line, None) for line in text)]
    return lines


def _rules_panel(snapshot: Snapshot) -> Picture:
    canvas, lefts = blank(*PANEL), [190 + 62 * way for way in range(4)]
    write(canvas, STICKS[snapshot.direction].name, 8, 15, CHOSEN, 0.5)
    for way, left in enumerate(lefts):
        arrow(canvas, (left + 28, 10), way, (-7, 7), CHOSEN if way == snapshot.direction else FAINT)
    totals = [sum(votes[way] for votes in snapshot.strengths.values()) for way in range(4)]
    lines = [*_rule_lines(snapshot), ("Sum", totals)] if snapshot.strengths else []
    for row, (text, votes) in enumerate(lines, 1):
        base = 18 + min(22 * row, (PANEL[1] - 22) * row // len(lines))
        if votes is None:
            write(canvas, text, 8, base - 1, FAINT, 0.38)
            continue
        write(canvas, text[:24], 8, base, TEXT if any(votes) else FAINT)
        for way, (left, vote) in enumerate(zip(lefts, votes, strict=True)):
            cv2.rectangle(canvas, (left, base - 10), (left + 56, base + 1), TRACK, -1)
            if vote:
                chosen = row == len(lines) and way == snapshot.direction
                colour = CHOSEN if chosen else BAR if vote > 0 else AGAINST
                length = round(56 * min(abs(vote), 1))
                cv2.rectangle(canvas, (left, base), (left + length, base + 1), colour, -1)
                write(canvas, f"{vote:z.3f}"[:6], left + 4, base - 1, colour if chosen else TEXT, 0.4)
    return canvas


def _game_panel(snapshot: Snapshot) -> Picture:
    world, canvas, game = snapshot.world, blank(*PANEL), _draw_game(snapshot)
    left = (PANEL[0] - game.shape[1]) // 2
    canvas[: game.shape[0], left : left + game.shape[1]] = game
    score = f"{world.score:,}" if world.score_seen else "no score read"
    edible = f"   edible {world.edible_frames / 60:.1f} s" if world.edible_frames else ""
    state = f"{world.phase.replace('_', ' ')}   level {world.level}   lives {world.lives}"
    key = "Yellow line: her route. Rings: where each is in a second."
    write(canvas, f"{score}   {state}{edible}", 8, 352)
    write(canvas, f"{speed_and_delay(snapshot.fps, snapshot.delay)}   {snapshot.caption}", 8, 370, TEXT, 0.38)
    write(canvas, "Boxes and white marks: what the bot sees. Red bars vote against.", 8, 392, FAINT, 0.38)
    write(canvas, key if snapshot.plan else "Lines: shortest paths.", 8, 408, FAINT, 0.38)
    return canvas


def render(snapshot: Snapshot, stacked: bool = False) -> Picture:
    return np.concatenate([_game_panel(snapshot), _rules_panel(snapshot)], axis=0 if stacked else 1)


def game_alone(picture: Picture) -> Picture:
    across = 4 if _has_wide_pixels(picture) else 2
    return np.asarray(cv2.resize(picture, None, fx=across, fy=2, interpolation=cv2.INTER_NEAREST), np.uint8)
