"""The simulator against the games that it models.

python scripts/measure/simulator.py speed
python scripts/measure/simulator.py ranks [--remake FOLDER] [--games 4]

`ranks` plays 12 rule bases, from weak to strong, in the simulator and from pixels: on the Atari cartridge,
or in your own clone of the jspacman remake.
"""

import argparse
import itertools
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import correlation, fmean
from typing import Any

import gymnasium
import numpy as np
from ale_py.vector_env import AtariVectorEnv

from harness.ground_truth import OpenCartridge
from harness.remake_truth import ADAPTER
from mspacbot import Simulator, Stick, evaluate
from mspacbot.agents import AGENTS
from mspacbot.fuzzy.rules import Rule

NAME, SIMULATED_GAMES = "mspacbot.gym:MsPacBot-v0", 100


def seconds(job: Callable[[], object], times: int) -> float:
    """Return the processor time of one call, after one that may compile."""
    job()
    began = time.process_time()
    for _ in range(times):
        job()
    return (time.process_time() - began) / times


def steps_a_second(games: Any, times: int) -> float:
    games.reset()
    actions = itertools.cycle([games.action_space.sample() for _ in range(50)])
    return float(games.num_envs / seconds(lambda: games.step(next(actions)), times))


def speed() -> None:
    cartridge = OpenCartridge(0)
    frame = seconds(cartridge.step, 1500)
    headless = steps_a_second(gymnasium.make_vec(NAME, 1, frameskip=4), 1000)
    ale = steps_a_second(AtariVectorEnv("ms_pacman", 16, num_threads=1), 100)
    print(f"A frame of ale-py takes {1e6 * frame:.0f} microseconds.")
    print(f"Steps a second: {headless:,.0f} headless, and {ale:,.0f} in ale-py's vector environment.")
    for edition in ("atari", "arcade"):
        game = Simulator(edition)
        copy, step = seconds(game.copy, 20_000), seconds(lambda game=game: game.step(Stick.LEFT), 150)  # type: ignore[misc]
        print(f"{edition}: copy() takes {copy / frame:.3f} of that frame, and step() {step / frame:.3f}.")
        games = gymnasium.make_vec(NAME, 256, emulator="simulated", edition=edition, frameskip=4)
        rate = steps_a_second(games, 2000)
        print(f"  {rate:,.0f} steps a second: {rate / headless:.0f} x headless, {rate / ale:.0f} x ale-py")
    real = seconds(lambda: evaluate("handa", seeds=range(2), workers=1), 1) / 2
    simulated = seconds(lambda: evaluate("handa", seeds=range(400), workers=1, emulator="simulated"), 1) / 400
    print(f"A game of handa: {real:.1f} s, or {1000 * simulated:.1f} ms simulated: 1/{real / simulated:.0f}")


def rule_bases(edition: str) -> list[str]:
    """Return Handa's three presets, his rules less each of three, and six parts of `discovered`."""
    handa, found = AGENTS["handa"], AGENTS["discovered"].in_edition(edition).rules
    assert handa.rules is not None and found is not None
    bases = [handa.rules.with_values(handa.space.complete(values)) for values in handa.presets.values()]
    parts = [(handa.rules, [rule]) for rule in handa.rules.rules[:3]]
    parts += [
        (found, found.rules[round(share * len(found.rules)) :]) for share in (0.1, 0.2, 0.4, 0.6, 0.8, 1)
    ]
    for base, dropped in parts:
        kept = tuple(each for each in base.statements if not (isinstance(each, Rule) and each in dropped))
        bases.append(replace(base, statements=kept))
    return [str(base) for base in bases]


def ranks(remake: Path | None, games: int) -> None:
    edition, scores = "arcade" if remake else "atari", []
    real: dict[str, Any] = {"program": f"node {ADAPTER} {remake}", "sticky": 0} if remake else {}
    with tempfile.TemporaryDirectory() as folder:
        for index, text in enumerate(rule_bases(edition)):
            (path := Path(folder, f"{index}.rules")).write_text(text)
            played = (
                evaluate(
                    path, seeds=range(SIMULATED_GAMES), workers=1, emulator="simulated", edition=edition
                ),
                evaluate(path, seeds=range(games), workers=1, edition=edition, **real),
            )
            scores.append([fmean(game.score for game in each) for each in played])
            print(f"simulated {scores[-1][0]:,.0f}, from pixels {scores[-1][1]:,.0f}", flush=True)
    simulated_ranks, real_ranks = np.argsort(np.argsort(scores, 0), 0).T.tolist()
    print(f"Spearman's rank correlation: {correlation(simulated_ranks, real_ranks):.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("speed", "ranks"))
    parser.add_argument("--remake", type=Path, metavar="FOLDER")
    parser.add_argument("--games", type=int, default=4, help="from pixels, for each rule base")
    options = parser.parse_args()
    speed() if options.what == "speed" else ranks(options.remake, options.games)
