"""Play headless games with no cut, each until it ends or the counter rolls over.

python scripts/roll_over.py SEED [SEED ...]
"""

import json
import sys
from contextlib import closing
from statistics import fmean

from mspacbot import Bot
from mspacbot.consoles.base import ConsoleSettings
from mspacbot.consoles.opening import open_console
from mspacbot.editions import find_edition
from mspacbot.games.breakdown import Bookkeeper
from mspacbot.games.jobs import STALL_FRAMES
from mspacbot.loop import Game, Limits

COUNTER_FULL = 999_990
FIRST_LATE_LEVEL = 8


def play(seed: int) -> dict[str, object]:
    with open_console(ConsoleSettings(emulator="headless", sticky=0.25)) as console:
        game = Game(console, Bot("lookahead", seed=seed), seed, Limits(stall=STALL_FRAMES))
        books = Bookkeeper(find_edition(console.edition), console.delay, lambda *_: None)
        with closing(game.steps()) as steps:
            for step in steps:
                books.see(step)
                if game.world.score >= COUNTER_FULL:
                    break
    kept = books.breakdown
    late = [level for level in kept.level_frames if level >= FIRST_LATE_LEVEL]
    return {
        "seed": seed,
        "score": game.world.score,
        "frames": game.frames,
        "end": game.end or "rolled over",
        "levels cleared": len(kept.level_frames),
        "deaths": [(death.level, death.cause) for death in kept.deaths],
        "frames a late level": late and round(fmean(kept.level_frames[level] for level in late)),
        "points a late level, without luck": late
        and round(fmean(kept.level_points[level] for level in late)),
    }


if __name__ == "__main__":
    for seed in sys.argv[1:]:
        print(json.dumps(play(int(seed))), flush=True)
