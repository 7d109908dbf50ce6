"""Check the ghosts' turns in footage of the arcade game against the model, and list those that it misses.

python scripts/measure/arcade_turns.py VIDEO [VIDEO ...]

A turn is a ghost's way out of a tile that has a choice, seen while it is not blue. It is explained if the
model makes that choice from a picture in which the ghost left the tile before, or from one beside that
picture. In scatter, red's and pink's turns are explained by any of their four corners.
"""

import sys
from collections import Counter, deque
from pathlib import Path

from mspacbot import Bot, Phase, Simulator
from mspacbot.capture.footage import find_footage, read_footage
from mspacbot.game.arcade_ghosts import choose_turn
from mspacbot.maze import reverse
from mspacbot.model import STICKS, Ghost

Tile = tuple[int, int]


def tile_of(ghost: Ghost) -> Tile:
    return int(ghost.x) // 8, int(ghost.y + 1) // 8


def way_between(one: Tile, other: Tile) -> int | None:
    return {(0, -1): 0, (1, 0): 1, (0, 1): 2, (-1, 0): 3}.get((other[0] - one[0], other[1] - one[1]))


def choices(game: Simulator, index: int, tile: Tile, heading: int, in_scatter: bool) -> set[int]:
    """Return the exits that the model may choose for a ghost that is about to enter that tile."""
    found = set()
    for seed in range(24 if in_scatter else 1):
        state = game.copy(seed).states[0]
        ghost, state["mode_clock"] = state["movers"][index], 0 if in_scatter else 2000
        ghost["x"], ghost["y"], ghost["heading"], ghost["blue"] = (
            8 * tile[0] + 3,
            8 * tile[1] + 4,
            heading,
            False,
        )
        choose_turn(state, game.setups[0]["mazes"][state["figures"]["maze"]], index)
        found.add(int(ghost["turn"]))
    return found


def check(source: Path) -> Counter[str]:
    bot, counts, frame = Bot("random", "arcade"), Counter[str](), 0
    paths: dict[str, deque[tuple[Tile, list[Simulator]]]] = {}
    for picture, elapsed in read_footage(source, find_footage(source, "arcade")):
        bot.act(picture, elapsed)
        world, frame = bot.world, frame + elapsed
        if world.phase is not Phase.PLAYING or not (world.pacman and world.maze):
            paths.clear()
            continue
        game = bot.simulator()
        for ghost in world.ghosts:
            path = paths.setdefault(ghost.name, deque(maxlen=3))
            if not ghost.dangerous or ghost.extrapolated:
                path.clear()
                continue
            is_new = not path or path[-1][0] != tile_of(ghost)
            path.append((tile_of(ghost), [game])) if is_new else path[-1][1].append(game)
            if not is_new or len(path) < 3:
                continue
            (first, games), (fork, _), (last, _) = path
            heading, taken = way_between(first, fork), way_between(fork, last)
            is_fork = world.maze.is_intersection[world.maze.node_at(8 * fork[0] + 3.5, 8 * fork[1] + 3.5)]
            if heading is None or taken is None or not is_fork or taken == reverse(heading):
                continue
            index, middle = game.edition.ghost_names.index(ghost.name), len(games) // 2
            chase, scatter = (
                any(
                    taken in choices(each, index, fork, heading, mode)
                    for each in games[max(middle - 1, 0) :][:3]
                )
                for mode in (False, True)
            )
            clock = games[middle].states[0]["mode_clock"] - game.states[0]["figures"]["scatter_frames"]
            verdict = "scatter" if clock < 0 and scatter else "chase" if chase and clock >= -30 else "missed"
            counts[verdict] += 1
            if verdict == "missed":
                print(f"  frame {frame}: {ghost.name} went {STICKS[taken].name} at {fork}, clock {clock}")
    return counts


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(name, dict(check(Path(name))))
