"""Measure the tracker against the emulator's RAM, over real play on all four mazes.

python scripts/measure/atari_vision.py [--frames 60000] [--drop 0.333] [--distortion blend]

Lives are topped up, and a level is ended early once it has had a ninth of the frames.
"""

import argparse
import json

import numpy as np

from harness.distortions import DISTORTIONS
from harness.vision_accuracy import measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=60_000)
    parser.add_argument("--drop", type=float, default=0.0, help="share of frames withheld from the bot")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--distortion", choices=DISTORTIONS, default="none")
    options = parser.parse_args()
    tally = measure(options.frames, options.drop, options.seed, options.distortion)
    print(json.dumps({"frames by maze": dict(tally.mazes)}))
    for name, share in tally.shares().items():
        print(f"{name:16} {np.floor(share * 1e4) / 100:6.2f}% of {tally.checks[name].total()}")


if __name__ == "__main__":
    main()
