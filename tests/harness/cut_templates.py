"""Cut the Atari edition's sprites, digits, colours and maze outlines from the emulator.

python -m harness.cut_templates
"""

import json
import random
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from harness import ground_truth as ram
from harness.ground_truth import OpenCartridge

TARGET = Path(__file__).parents[2] / "templates" / "mspacbot_templates" / "atari.json"
FRUITS = ("cherry", "strawberry", "orange", "pretzel", "apple", "pear", "banana")
READY_FRAMES = 270

Picture = NDArray[np.uint8]
Colour = tuple[int, ...]
Rows = tuple[str, ...]


def draw(mask: NDArray[np.bool_] | np.bool_) -> Rows:
    return tuple("".join(".#"[int(bit)] for bit in row) for row in np.asarray(mask))


def label(patch: Picture, *ignored: Colour) -> Colour:
    """The commonest colour of a patch, black and `ignored` aside."""
    counts = Counter(map(tuple, patch.reshape(-1, 3).tolist()))
    return next((colour for colour, _ in counts.most_common() if any(colour) and colour not in ignored), ())


def next_look(game: OpenCartridge, x_address: int, y_address: int, action: str) -> Picture:
    before = game.truth().ram
    left, top = before[x_address] - 12, before[y_address] + 1
    return np.roll(game.step(action), -left, axis=1)[top : top + 10, :8]


def watch_sprite(x_address: int, y_address: int, pokes: dict[int, int]) -> Counter[tuple[Colour, Rows]]:
    """Count the looks of one sprite during random play, with `pokes` held in RAM."""
    game, rng = OpenCartridge(), random.Random(0)
    frame = game.step(frames=READY_FRAMES)
    scenery = tuple(frame[3, 5].tolist()), tuple(frame[1, 5].tolist())
    looks: Counter[tuple[Colour, Rows]] = Counter()
    action = "LEFT"
    for _ in range(1500):
        game.set_lives(2)
        for address, bits in pokes.items():
            keep = 0x3F if address != ram.EDIBLE_TIMER else 0xC0
            game.poke(address, game.truth().ram[address] & keep | bits)
        if rng.random() < 0.1:
            action = rng.choice(["UP", "DOWN", "LEFT", "RIGHT"])
        patch = next_look(game, x_address, y_address, action)
        if colour := label(patch, *scenery):
            looks[colour, draw((patch == colour).all(axis=2))] += 1
    return looks


def ghost_looks(index: int, state: int = 0, timer: int = 0) -> list[tuple[Colour, Rows]]:
    pokes = {ram.GHOST_STATE + index: state, ram.EDIBLE_TIMER: timer} if state else {}
    return [look for look, _ in watch_sprite(ram.GHOST_X + index, ram.GHOST_Y + index, pokes).most_common()]


def cut_actors(colours: dict[str, Colour], sprites: dict[str, list[Rows]]) -> None:
    hers = [look for look, _ in watch_sprite(ram.HER_X, ram.HER_Y, {}).most_common(12)]
    colours["pacman"], sprites["pacman"] = hers[0][0], sorted(rows for _, rows in hers)
    for index, name in enumerate(ram.GHOST_NAMES):
        # The three in the pen share a place, so each is the commonest colour not yet named.
        looks = ghost_looks(index)
        colours[name] = next(colour for colour, _ in looks if colour not in colours.values())
    sprites["ghost"] = sorted(rows for _, rows in looks[:2])
    edible = ghost_looks(3, ram.EDIBLE_BIT, timer=40)
    colours["edible"], sprites["edible"] = edible[0][0], sorted(rows for _, rows in edible[:2])
    late = ghost_looks(3, ram.EDIBLE_BIT, timer=5)
    colours["flashing"] = next(colour for colour, _ in late if colour not in colours.values())
    sprites["eyes"] = [cut_eyes(colours["red"])]


def cut_eyes(red: Colour) -> Rows:
    game = OpenCartridge()
    game.step("RIGHT", frames=READY_FRAMES + 90)
    game.poke(ram.GHOST_STATE + 3, ram.EATEN_BIT | game.truth().ram[ram.GHOST_STATE + 3] & 3)
    looks: Counter[Rows] = Counter()
    for _ in range(20):
        patch = next_look(game, ram.GHOST_X + 3, ram.GHOST_Y + 3, "NOOP")
        if (mask := (patch == red).all(axis=2)).any():
            looks[draw(mask)] += 1
    return looks.most_common(1)[0][0]


def cut_panel(colours: dict[str, Colour], sprites: dict[str, list[Rows]]) -> None:
    game = OpenCartridge()
    sprites["digits"], sprites["fruit"] = [], []
    for digit in range(10):
        game.set_score(100 + 10 * digit)
        patch = game.step(frames=2)[187:194, 87:95]
        colours["score"] = label(patch)
        sprites["digits"].append(draw(patch.any(axis=2)))
    for index, name in enumerate(FRUITS):
        game.poke(ram.FRUIT_AND_LIVES, index << 4 | 2)
        frame = game.step(frames=2)
        patch = frame[173:183, 126:134]
        colours[f"fruit {name}"] = label(patch)
        sprites["fruit"].append(draw(patch.any(axis=2)))
    colours["life"] = label(frame[173:183, 12:20])
    sprites["life"] = [draw(frame[173:183, 12:20].any(axis=2))]


def cut_mazes(colours: dict[str, Colour]) -> list[Rows]:
    """Walls in cells of 4x12 px, read on the last line of each cell, which no dot or pill touches."""
    outlines = []
    game = OpenCartridge()
    for maze in range(4):
        while game.truth().maze != maze:
            game.end_level_at_next_dot()
            game.step("LEFT")
        frame = game.step(frames=4)
        colours["background"], colours[f"wall {maze + 1}"] = label(frame[2:3, 4:8]), label(frame[1:2])
        walls = (frame[13:170:12, 2::4] == frame[1, 0]).all(axis=2)
        walls[5:8, 16:24] = True  # the pen is no corridor
        outlines.append(draw(walls))
    return outlines


def cut() -> str:
    colours: dict[str, Colour] = {}
    sprites: dict[str, list[Rows]] = {}
    cut_actors(colours, sprites)
    cut_panel(colours, sprites)
    mazes = cut_mazes(colours)
    named = {name: "#" + bytes(colour).hex() for name, colour in colours.items()}
    return json.dumps({"colours": named, "sprites": sprites, "mazes": mazes}, indent=1) + "\n"


if __name__ == "__main__":
    TARGET.write_text(cut())
