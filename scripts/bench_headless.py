"""The headless scores, and the gain from a second core.

python scripts/bench_headless.py [scores] [cores]
"""

import json
import subprocess
import sys
import time
from typing import Any

SCORES = (
    "--agent lookahead --games 10 --seed 1000",
    "--agent lookahead --games 10 --seed 1000 --delay 3",
    "--agent lookahead --params bold --games 20 --seed 1000",
    "--agent lookahead --params bold --games 10 --seed 1000 --delay 3",
    "--agent handa",
    "--agent handa --delay 3",
    "--agent random",
    "--agent gallagher --params h3",
)
CORES = "--agent handa --games 30 --frames 10000"


def bench(options: str, *more: str) -> dict[str, Any]:
    line: dict[str, Any] = json.loads(
        subprocess.check_output(
            [sys.executable, "-m", "mspacbot", "bench", "--json", *options.split(), *more]
        )
    )
    return line


def report(name: str, line: dict[str, Any]) -> None:
    figures = {key: line[key] for key in ("games", "mean", "ci95", "median", "best", "cut_short")}
    del line["breakdown"]["by_game"]
    print(name, json.dumps(figures | line["breakdown"]), flush=True)


def main() -> None:
    parts = sys.argv[1:] or ["scores", "cores"]
    if "scores" in parts:
        for options in SCORES:
            report(options, bench(options))
    if "cores" in parts:
        seconds = []
        for workers in (1, 2):
            start = time.monotonic()
            bench(f"{CORES} --workers {workers}")
            seconds.append(time.monotonic() - start)
        print(
            f"{CORES}: {seconds[0]:.1f} s on one core, {seconds[1]:.1f} s on two, "
            f"{seconds[0] / seconds[1]:.2f} times as fast"
        )


if __name__ == "__main__":
    main()
