"""The Atari tracker against the emulator's RAM, over real play on all four mazes."""

import itertools
import random
from collections import Counter, defaultdict

from harness import ground_truth as ram
from harness.distortions import DISTORTIONS
from harness.ground_truth import OpenCartridge, Truth, gap
from mspacbot import Bot, Phase, World

TOLERANCE = 4.0
NEAR_THE_END = 10  # dots and pills


class Tally:
    def __init__(self) -> None:
        self.checks: defaultdict[str, Counter[bool]] = defaultdict(Counter)
        self.mazes: Counter[int] = Counter()

    def check(self, name: str, right: bool) -> None:
        self.checks[name][right] += 1

    def compare(self, world: World, truth: Truth) -> None:
        self.mazes[truth.maze + 1] += 1
        self.check("playing", world.phase is Phase.PLAYING)
        self.check("pacman", world.pacman is not None and gap(world.pacman[:2], truth.pacman) <= TOLERANCE)
        self.check("score", world.score == truth.score)
        self.check("lives", world.lives == truth.lives)
        # Edible ghosts have no colour, so each true ghost is paired with a different believed one.
        believed = [*world.ghosts, *[None] * (4 - len(world.ghosts))]
        misses = [[gap(ghost[:2], truth.ghost(i)) if ghost else 99 for ghost in believed] for i in range(4)]
        order = min(
            itertools.permutations(range(4)), key=lambda order: sum(misses[i][order[i]] for i in range(4))
        )
        for index, paired in enumerate(order):
            ghost = believed[paired]
            self.check("ghosts", misses[index][paired] <= TOLERANCE)
            self.check(f"ghost {ram.GHOST_NAMES[index]}", misses[index][paired] <= TOLERANCE)
            self.check("edible", ghost is not None and ghost.edible == truth.edible(index))
        if truth.ram[ram.FRUIT_X] or world.fruit:
            place = truth.centre(ram.FRUIT_X, ram.FRUIT_Y)
            self.check("fruit", world.fruit is not None and gap(world.fruit[:2], place) <= TOLERANCE)
        if any(truth.edible(index) for index in range(4)):
            self.check("edible time", abs(world.edible_frames - 8 * (truth.ram[ram.EDIBLE_TIMER] & 63)) <= 16)

    def shares(self) -> dict[str, float]:
        return {name: counts[True] / counts.total() for name, counts in self.checks.items()}


def measure(
    frames: int,
    drop: float = 0.0,
    seed: int = 0,
    distortion: str = "none",
) -> Tally:
    """Play until `frames` frames in which the ghosts are on the move have been compared."""
    game, bot, rng, tally = OpenCartridge(seed, sticky=0.25), Bot("handa"), random.Random(seed), Tally()
    action, elapsed, level_frames, forced = "NOOP", 0, 0, False
    history, distort = [game.truth()] * 5, DISTORTIONS[distortion]()
    while tally.mazes.total() < frames:
        if game.truth().lives < 1:
            game.set_lives(2)
        level_frames += 1
        if level_frames > max(frames // 9, 1000) and not forced:
            game.end_level_at_next_dot()
            forced = True
        picture = distort(game.step(action))
        shown = game.truth()
        if shown.ram[ram.DOTS_EATEN] == 0 and level_frames > 300:
            level_frames, forced = 0, False
        history = [*history[1:], shown]
        elapsed += 1
        if rng.random() < drop:
            continue
        action, elapsed = bot.act(picture, elapsed).name, 0
        # RAM, not the bot, says which frames count: some ghost has just moved, and by no jump.
        if 0 < max(gap(shown.ghost(index), history[0].ghost(index)) for index in range(4)) < 7:
            tally.compare(bot.world, shown)
            if not forced and shown.food_left <= NEAR_THE_END:
                tally.check("last dots kept", len(bot.world.dots) + len(bot.world.pills) >= shown.food_left)
    return tally
