"""Live evolution in Stella on Xvfb, with a fault about every minute.

python scripts/measure/soak.py runs/soak [--minutes 60]

Exits with 0 if at least 5 generations were completed, no finished game was lost, no key strayed,
no process was left, and memory ended within 10% of its level at five minutes.
"""

import argparse
import itertools
import json
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import psutil

from harness.bystander import Bystander
from harness.x_desktop import Desktop, open_desktop
from mspacbot.desktop.windows import bring_to_front

EVOLVE = "--emulator stella --agent handa --params poor --games 1 --frames 1800 --generations 10000 --json"
FAULTS = ("move", "cover", "steal focus", "kill the emulator", "load the CPU")
GRACE_MS = 100  # a held key repeats into the next window until the bot has seen the focus go


class FaultInjector:
    def __init__(self, desktop: Desktop, person: Bystander, bot: psutil.Process) -> None:
        self._desktop, self._person, self._bot, self.rng = desktop, person, bot, random.Random(0)
        self.keys_left_down = self.focus_taken_back = 0
        self.presses: list[tuple[str, int]] = []
        """Each that the person's window got: the fault, and the milliseconds since it."""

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
            person.take_focus()
            time.sleep(seconds)
            self.presses += [(fault, ms) for ms in person.press_times()]
            self.keys_left_down += person.any_key_down()
            self.focus_taken_back += not desktop.windows.has_focus(person.known_as)
            bring_to_front(desktop.windows, game)
        elif fault == "kill the emulator":
            stella = next(child for child in self._bot.children() if child.name() == "stella")
            person.start_counting()  # the focus will fall to the person's window
            stella.kill()
            time.sleep(seconds)
            self.presses += [(fault, ms) for ms in person.press_times()]
        else:
            hogs = [desktop.start(sys.executable, "-c", "while True: pass") for _ in range(4)]
            time.sleep(seconds)
            for hog in hogs:
                hog.kill()
                hog.wait()


def _games(folder: Path) -> list[str]:
    return (folder / "games.jsonl").read_text().splitlines()


def _alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def soak(folder: Path, minutes: float, desktop: Desktop, person: Bystander) -> dict[str, object]:
    command = [sys.executable, "-m", "mspacbot", "evolve", str(folder), *EVOLVE.split()]
    child = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    bot, began = psutil.Process(child.pid), time.monotonic()
    saboteur, faults, offspring = FaultInjector(desktop, person, bot), Counter[str](), set[psutil.Process]()
    memory, finished = [], set[str]()
    for fault in itertools.cycle(FAULTS):
        time.sleep(saboteur.rng.uniform(40, 70))
        if child.poll() is not None:
            break
        offspring.update(bot.children(recursive=True))
        finished.update(_games(folder))
        memory.append((time.monotonic() - began, bot.memory_info().rss / 1e6))
        if memory[-1][0] > 60 * minutes:
            break
        saboteur.strike(fault)
        faults[fault] += 1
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
        "stray keys": sum(ms > GRACE_MS for _, ms in saboteur.presses),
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
        "presses in the other window": saboteur.presses,
        "MB at five minutes": round(at_five),
        "MB at the end": round(memory[-1][1]),
        "passed": passed,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder for the run")
    parser.add_argument("--minutes", type=float, default=60)
    options = parser.parse_args()
    with open_desktop("1280x800") as desktop, closing(Bystander(desktop)) as person:
        report = soak(options.folder, options.minutes, desktop, person)
    print(json.dumps(report))
    return 0 if report["passed"] else 1


if __name__ == "__main__":
    sys.exit(main())
