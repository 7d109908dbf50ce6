"""Play headless games with no cut, each until it ends or the counter rolls over.

python scripts/measure/roll_over.py SEED [SEED ...]
"""

import json
import sys
from contextlib import closing
from statistics import fmean

from mspacbot import Bot
from mspacbot.editions import find_edition
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.opening import open_connection
from mspacbot.evaluation.breakdown import BreakdownWatcher
from mspacbot.evaluation.jobs import STALL_FRAMES
from mspacbot.loop import Game, Limits

COUNTER_FULL = 999_990
FIRST_LATE_LEVEL = 8


def play(seed: int) -> dict[str, object]:
    with open_connection(ConnectionSettings(emulator="headless", sticky=0.25)) as connection:
        game = Game(connection, Bot("lookahead", seed=seed), seed, Limits(stall=STALL_FRAMES))
        breakdown = BreakdownWatcher(find_edition(connection.edition), connection.delay, lambda *_: None)
        with closing(game.steps()) as steps:
            for step in steps:
                breakdown.see(step)
                if game.world.score >= COUNTER_FULL:
                    break
    kept = breakdown.breakdown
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
