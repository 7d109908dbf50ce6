"""Live evolution in Stella on Xvfb, with a fault about every minute.

python scripts/measure/soak.py runs/soak [--minutes 60] [--gap 50]

Exits with 0 if at least 5 generations were completed, no finished game was lost, no key strayed or stayed
down for a quarter of a second into a stall, no process was left, and memory ended within 10% of its
level at five minutes.
"""

import argparse
import itertools
import json
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import psutil

from harness.bystander import Bystander
from harness.x_desktop import Desktop, open_desktop
from mspacbot.desktop.windows import bring_to_front

EVOLVE = "--emulator stella --params poor --games 1 --frames 1800 --generations 10000 --json"
AGENT = "harness.stalling_agent:Stalling"
STALLS = ("suspend", "hang", "compile")
FAULTS = ("move", "cover", "steal focus", "kill the emulator", "load the CPU", *STALLS)
RELEASE_MS = 250


def _wait_for(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not (met := bool(condition())) and time.monotonic() < deadline:
        time.sleep(0.002)
    return met


class FaultInjector:
    def __init__(self, desktop: Desktop, person: Bystander, bot: psutil.Process, stall_order: Path) -> None:
        self._desktop, self._person, self._bot, self.rng = desktop, person, bot, random.Random(0)
        self._stall_order = stall_order
        self.keys_left_down = self.focus_taken_back = 0
        self.release_ms: list[int] = []
        """For each stall that began with a key down, the milliseconds until the key came up."""

    def _stall(self, fault: str, seconds: float) -> None:
        """Stall the bot while it holds a key, and have the person turn to their own window meanwhile."""
        person = self._person
        _wait_for(person.any_key_down, 60)
        if fault == "suspend":
            self._bot.suspend()
        else:
            (draft := self._stall_order.with_suffix(".new")).write_text(f"{fault},{seconds}")
            draft.replace(self._stall_order)
            _wait_for(lambda: not self._stall_order.exists(), 60)
        began, was_down = time.monotonic(), person.any_key_down()
        self._desktop.windows.activate(person.known_as)
        _wait_for(lambda: not person.any_key_down(), seconds)
        self.release_ms += [round(1000 * (time.monotonic() - began))] * was_down
        time.sleep(seconds)
        self._bot.resume()
        time.sleep(1)

    def strike(self, fault: str) -> None:
        desktop, person, seconds = self._desktop, self._person, self.rng.uniform(2, 8)
        game = desktop.window_titled("Stella")
        if fault == "move":
            person.place(game, x=self.rng.randint(170, 600), y=self.rng.randint(30, 300))
        elif fault == "cover":
            person.cover(desktop.windows.box(game))
            time.sleep(seconds)
            person.cover(None)
        elif fault == "steal focus":
            bring_to_front(desktop.windows, person.known_as)
            time.sleep(seconds)
            self.keys_left_down += person.any_key_down()
            self.focus_taken_back += not desktop.windows.has_focus(person.known_as)
            bring_to_front(desktop.windows, desktop.window_titled("Stella"))
        elif fault in STALLS:
            self._stall(fault, seconds)
            bring_to_front(desktop.windows, desktop.window_titled("Stella"))
        elif fault == "kill the emulator":
            _wait_for(person.any_key_down, 60)
            # The focus falls to the person's window.
            next(child for child in self._bot.children() if child.name() == "stella").kill()
        else:
            hogs = [desktop.start(sys.executable, "-c", "while True: pass") for _ in range(4)]
            time.sleep(seconds)
            for hog in hogs:
                hog.kill()
                hog.wait()


def _games(folder: Path) -> list[str]:
    return path.read_text().splitlines() if (path := folder / "games.jsonl").exists() else []


def _alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def soak(folder: Path, minutes: float, gap: float, desktop: Desktop, person: Bystander) -> dict[str, object]:
    command = [sys.executable, "-m", "mspacbot", "evolve", str(folder), "--agent", AGENT, *EVOLVE.split()]
    stall_order = folder.absolute() / "stall"
    environment = os.environ | {"STALL_ORDER": str(stall_order)}
    child = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
    bot, began = psutil.Process(child.pid), time.monotonic()
    saboteur = FaultInjector(desktop, person, bot, stall_order)
    faults, offspring = Counter[str](), set[psutil.Process]()
    memory, finished, compiled = [], set[str](), 0
    presses, last_fault = Counter[str](), "none"  # all that the person's window gets, by the fault before
    for fault in itertools.cycle(FAULTS):
        time.sleep(gap * saboteur.rng.uniform(0.75, 1.25))
        presses[last_fault] += person.presses() - presses.total()
        if child.poll() is not None:
            break
        offspring.update(bot.children(recursive=True))
        finished.update(_games(folder))
        memory.append((time.monotonic() - began, (bot.memory_info().rss - compiled) / 1e6))
        if memory[-1][0] > 60 * minutes:
            break
        before = bot.memory_info().rss
        saboteur.strike(fault)
        if fault == "compile":  # numba never frees what the agent compiles, and that is no leak of the bot's
            compiled += bot.memory_info().rss - before
        faults[last_fault := fault] += 1
    ended_early = child.poll() is not None
    child.send_signal(signal.SIGINT)
    generations = len(child.communicate()[0].splitlines())
    kept = [json.loads(line) for line in _games(folder)]
    played = {(game["generation"], game["candidate"]) for game in kept}
    at_five = min(memory, key=lambda sample: abs(sample[0] - 300))[1]
    failures = {
        "ended early": ended_early,
        "games lost": len(finished - set(_games(folder))) + max(2 * generations - len(played), 0),
        "games twice": len(kept) - len(played),
        "stray keys": person.presses(),
        "late releases": sum(ms > RELEASE_MS for ms in saboteur.release_ms),
        "keys left down": saboteur.keys_left_down + person.any_key_down(),
        "focus taken back": saboteur.focus_taken_back,
        "processes left": sum(map(_alive, offspring)),
    }
    passed = generations >= 5 and abs(memory[-1][1] / at_five - 1) <= 0.1 and not any(failures.values())
    return {
        "minutes": round(memory[-1][0] / 60, 1),
        "faults": faults,
        "generations": generations,
        "games": len(kept),
        **failures,
        "presses in the other window": +presses,
        "ms until a stalled key came up": saboteur.release_ms,
        "MB at five minutes": round(at_five),
        "MB at the end": round(memory[-1][1]),
        "passed": passed,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder for the run")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--gap", type=float, default=50, help="the mean seconds between faults")
    options = parser.parse_args()
    with open_desktop("1280x800") as desktop, closing(Bystander(desktop)) as person:
        report = soak(options.folder, options.minutes, options.gap, desktop, person)
    print(json.dumps(report))
    return 0 if report["passed"] else 1


if __name__ == "__main__":
    sys.exit(main())
