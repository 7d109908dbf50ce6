"""Play games in a row in a real emulator on Xvfb, and check each reported score against the screen.

python scripts/measure/live.py lean --games 8 [--agent handa] [--frames N] [--keep DIR]

The check does not use the bot's vision. It takes the last recorded picture of each game, and
compares its score line, pixel for pixel, with what ale-py draws when the reported score is put in RAM.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from harness.screen_score import last_pictures, shows_score
from harness.x_desktop import open_desktop
from mspacbot.evaluation.statistics import summarise

LAUNCHED = {"lean": "stella", "mame": "mame", "builtin": "builtin"}
ATTACHED = {"default": "", "phosphor": "-video software -tia.zoom 2 -tv.phosphor always -tv.scanlines 50"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `mspacbot play`.")
    parser.add_argument("setup", choices=[*LAUNCHED, *ATTACHED])
    parser.add_argument("--keep", type=Path, help="keep the recording in this folder")
    options, passed_on = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch, open_desktop() as desktop:
        folder = options.keep or Path(scratch)
        if options.setup in ATTACHED:
            desktop.start_stella(ATTACHED[options.setup])
        source = ["--attach"] if options.setup in ATTACHED else ["--emulator", LAUNCHED[options.setup]]
        command = [
            sys.executable,
            "-m",
            "mspacbot",
            "play",
            "--json",
            "--record",
            str(folder),
            *source,
            *passed_on,
        ]
        games = []
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bot:
            for line in bot.stdout or ():
                print(line, end="", flush=True)
                games.append(json.loads(line))
        on_screen = [
            shows_score(picture, game["score"])
            for picture, game in zip(last_pictures(folder), games, strict=False)
        ]
        minutes = sum(game["frames"] for game in games) / 3600
        summary = summarise([game["score"] for game in games])
        report = {
            "setup": options.setup,
            "games": len(games),
            "mean": summary.mean,
            "ci95": summary.ci95,
            "scores equal to the screen's": sum(on_screen),
            "least fps": min(game["fps"] for game in games),
            "worst p99": max(game["step_ms"]["p99"] for game in games),
            "delay": float(np.mean([game["delay"] for game in games if game["delay"] is not None])),
            "MB a minute": sum(file.stat().st_size for file in folder.iterdir()) / 1e6 / minutes,
        }
        print(json.dumps(report))


if __name__ == "__main__":
    main()
