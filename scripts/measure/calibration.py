"""Calibrate and play in Stella under many settings, and calibrate on many made-up desktops.

python scripts/measure/calibration.py [--desktops 200] [--seconds 15]

Stella's true rectangle comes from its window: it shows 160x228, and the native picture starts at row 11.
"""

import argparse
import json
import subprocess
import sys
import time

from harness.ground_truth import OpenCartridge
from harness.synthetic_desktops import make_desktop, worst_edge
from harness.x_desktop import open_desktop
from mspacbot_calibration import GameNotFound, calibrate

STELLA = (
    ("-tia.zoom 2 -tia.correct_aspect 0", False),
    ("-tia.zoom 2.5 -palette z26", True),
    ("-tia.zoom 4 -tia.correct_aspect 0 -palette custom -pal.phase_ntsc 29 -pal.hue 0.15", True),
    ("-fullscreen 1", True),
    ("-tia.zoom 2 -tia.inter 1", False),
    ("-tia.zoom 2 -tv.scanlines 100", True),
    ("-tia.zoom 3 -tv.scanlines 75 -tv.scanmask aperture", True),
    ("-tia.zoom 2 -tv.filter 1", True),
    ("-tia.zoom 2 -tv.filter 2 -tv.phosphor always -tv.phosblend 70", True),
    ("-tia.zoom 2 -tv.filter 3 -tv.scanlines 50 -tv.phosphor always", True),
    ("-tia.zoom 2 -tv.filter 4", True),
)


def measure_stella(flags: str, window_manager: bool, seconds: float) -> str:
    with open_desktop(window_manager=window_manager) as desktop:
        desktop.start_stella(f"-video software -uimessages 0 {flags}")
        time.sleep(2)
        box = desktop.windows.box(desktop.window_titled("Ms. Pac-Man"))
        assert box is not None
        width = min(box.width, box.height * 4 / 3) if "-fullscreen" in flags else box.width
        truth = (
            box.left + (box.width - width) / 2,
            box.top + box.height * 11 / 228,
            width,
            box.height * 210 / 228,
        )
        shot, start = desktop.screenshot(), time.perf_counter()
        try:
            found = calibrate(shot)
        except GameNotFound as error:
            return f"NOT FOUND: {error}"
        report = f"{worst_edge(found.viewport, truth):.2f} px in {time.perf_counter() - start:.2f} s"
        command = [
            sys.executable,
            "-m",
            "mspacbot",
            "play",
            "--attach",
            "--json",
            "--games",
            "1",
            "--seconds",
            str(seconds),
        ]
        played = subprocess.run(command, capture_output=True, text=True, check=False)
        game = json.loads(played.stdout or "{}")
        waits = played.stderr.count("Waiting")
        return f"{report}; score {game.get('score')}, {game.get('fps')} pictures a second, {waits} waits"


def measure_desktops(count: int) -> str:
    game, errors, times, missed = OpenCartridge(sticky=0.25), [], [], []
    for seed in range(count):
        if seed % max(count // 8, 1) == 0 and seed:
            game.end_level_at_next_dot()
        game.set_lives(2)
        desktop, truth = make_desktop(
            game.step(("LEFT", "UP", "RIGHT", "DOWN")[seed % 4], frames=37), 1000 + seed
        )
        start = time.perf_counter()
        try:
            errors.append(worst_edge(calibrate(desktop).viewport, truth))
        except GameNotFound:
            missed.append(seed)
        times.append(time.perf_counter() - start)
    worst = f"worst edge {max(errors):.2f} px; slowest {max(times):.2f} s"
    return f"{len(errors)} of {count} found (missed: {missed}); {worst}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--desktops", type=int, default=200)
    parser.add_argument(
        "--seconds", type=float, default=15, help="of play under each of Stella's settings; 0 for none"
    )
    options = parser.parse_args()
    if options.desktops:
        print(measure_desktops(options.desktops), flush=True)
    for flags, window_manager in STELLA if options.seconds else ():
        print(
            f"{flags}{'' if window_manager else ' (no window manager)'}:",
            measure_stella(flags, window_manager, options.seconds),
            flush=True,
        )


if __name__ == "__main__":
    main()
