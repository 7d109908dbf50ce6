"""Use the installed bot on Windows as a person would. It opens windows and presses keys in them.

.venv\\Scripts\\python scripts\\portability\\check_windows.py [CHECK...]

scripts/portability/test_wine runs it under Wine. Exits with 0 if every check passed.
"""

import ctypes
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import psutil

from mspacbot.capture.screen import Screen
from mspacbot.desktop.processes import end_process_tree
from mspacbot.desktop.system import connect
from mspacbot.desktop.windows import Window
from mspacbot.display.view_window import TITLE as LIVE_VIEW
from mspacbot.emulators import builtin
from mspacbot.keys.sending import SystemKeys

T = TypeVar("T")
BOT = str(Path(sys.executable).with_name("mspacbot.exe"))
HANDA = ("--agent", "handa", "--edition", "atari")
PATIENCE = 600  # seconds; the first start compiles
_STOPPING_SECONDS = 30
_CTRL_C_EVENT = 0
_ARROWS = range(0x25, 0x29)

windows, system = connect(), vars(ctypes)["windll"]


def wait_for(condition: Callable[[], T | None], seconds: float = PATIENCE) -> T:
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def arrow_is_down() -> bool:
    return any(system.user32.GetAsyncKeyState(code) & 0x8000 for code in _ARROWS)


def titled(title: str) -> Window | None:
    return next((window for window in windows.listed() if window.title == title), None)


@contextmanager
def started(*arguments: object) -> Iterator[subprocess.Popen[str]]:
    command, pipe = [BOT, *map(str, arguments), "--json"], subprocess.PIPE
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, text=True) as bot:
        try:
            yield bot
        finally:
            if bot.poll() is None:
                bot.kill()
                wait_for(lambda: not (arrow_is_down() or titled(builtin.TITLE)), _STOPPING_SECONDS)


def ending(bot: subprocess.Popen[str], status: int | None = 0) -> tuple[list[Any], str]:
    """Its JSON lines and its messages."""
    output, errors = bot.communicate(timeout=_STOPPING_SECONDS if status in (None, 130) else PATIENCE)
    assert status in (None, bot.returncode), f"status {bot.returncode}: {output} {errors}"
    assert not any(words in output + errors for words in ("Traceback", "apt install", "--private")), errors
    return [json.loads(line) for line in output.splitlines()], errors


def lines(*arguments: object) -> list[Any]:
    with started(*arguments) as bot:
        return ending(bot)[0]


def assert_all_undone(processes: list[psutil.Process]) -> None:
    assert processes
    wait_for(lambda: not any(process.is_running() for process in processes), 20)
    assert not (arrow_is_down() or titled(builtin.TITLE) or titled(LIVE_VIEW))
    assert not list(Path(os.environ["TMP"]).glob("mspacbot-*"))


def while_steering(bot: subprocess.Popen[str]) -> list[psutil.Process]:
    """Waits until it is, and returns the processes that it has started."""
    wait_for(lambda: arrow_is_down() or bot.poll() is not None)
    assert bot.poll() is None, bot.communicate()
    processes = psutil.Process(bot.pid).children(recursive=True)
    wait_for(arrow_is_down, 60)
    return processes


def press_ctrl_c() -> None:
    assert system.kernel32.GenerateConsoleCtrlEvent(_CTRL_C_EVENT, 0), "there is no console"


def doctor() -> str:
    found = {line["check"]: line["status"] for line in lines("doctor")}
    assert {found[check] for check in ("libraries", "display", "capture", "keys", "ROM", "cache")} == {"ok"}
    return f"{len(found)} findings"


def plain_play() -> str:
    (game,) = lines("play", "--games", 1, "--frames", 1200)
    assert game["score"] > 100, game  # with no key she gets less
    return f"{game['score']} points, {game['fps']} pictures a second"


def attach() -> str:
    emulator = subprocess.Popen([sys.executable, "-m", builtin.__name__])
    try:
        wait_for(lambda: titled(builtin.TITLE))
        (game,) = lines("play", "--attach", *HANDA, "--games", 1, "--frames", 900)
        assert game["score"] > 100 and emulator.poll() is None, game
    finally:
        end_process_tree(emulator.pid)
    return f"{game['score']} points"


def record_and_replay() -> str:
    (game,) = lines("play", *HANDA, "--games", 1, "--frames", 600, "--record", "a game é")
    frames = lines("replay", "a game é", "--video", "game.mp4")
    assert frames[-1]["score"] == game["score"] > 0
    assert all(frame["stick"] == frame["recorded_stick"] for frame in frames)
    assert any(frame["pacman"] for frame in lines("replay", "game.mp4", *HANDA))
    return f"{len(frames)} frames with the same decisions"


def live_view_and_ctrl_c() -> str:
    with started("play", *HANDA, "--show") as bot:
        processes = while_steering(bot)
        game, view = titled(builtin.TITLE), titled(LIVE_VIEW)
        assert game and view and windows.has_focus(game)
        game_box, view_box = windows.box(game), windows.box(view)
        assert game_box and view_box and not game_box.clipped_to(view_box).area
        assert view_box.clipped_to(Screen().box) == view_box
        wait_for(lambda: not Screen().is_largely_black(view_box), 20)
        press_ctrl_c()
        (result,), _ = ending(bot, 130)
    assert result["end"] == "stopped"
    assert_all_undone(processes)
    return "status 130"


def stop_key() -> str:
    with started("play", *HANDA) as bot:
        processes, keys = while_steering(bot), SystemKeys()
        keys.send("f8", down=True)
        keys.send("f8", down=False)
        ending(bot, 130)
    assert_all_undone(processes)
    return "status 130"


def hard_kill() -> str:
    with started("play", *HANDA, "--show") as bot:
        processes = while_steering(bot)
        # The last of the launchers' line is the bot itself, which is frozen at a moment when a key is down.
        itself = [each for each in processes if "--show" in each.cmdline()][-1]
        itself.suspend()
        while not arrow_is_down():
            itself.resume()
            time.sleep(0.05)
            itself.suspend()
        itself.kill()
        ending(bot, None)
    assert_all_undone(processes)
    return f"the key was released and {len(processes)} processes ended"


def two_workers() -> str:
    bench = ("bench", *HANDA, "--games", 2, "--frames", 600, "--workers")
    (two,), (one,) = lines(*bench, 2), lines(*bench, 1)
    assert two["scores"] == one["scores"] and min(two["scores"]) > 0
    with started("bench", *HANDA, "--emulator", "builtin", "--workers", 2) as bot:
        assert "only on Linux" in ending(bot, 1)[1]
    return "the same scores as with one"


def resuming() -> str:
    options = (*HANDA, "--games", 1, "--frames", 600, "--final-games", 0, "--checkpoints", 0, "--workers", 2)
    journal = Path("stopped", "games.jsonl")
    for stop, status in ((lambda _: press_ctrl_c(), 130), (subprocess.Popen.kill, None)):
        size = journal.stat().st_size if journal.exists() else 0
        with started("evolve", "stopped", *options, "--generations", 8) as bot:
            wait_for(lambda: journal.exists() and journal.stat().st_size > size)  # noqa: B023
            processes = psutil.Process(bot.pid).children(recursive=True)
            stop(bot)
            assert len(ending(bot, status)[0]) < 8
        assert_all_undone(processes)
    assert lines("evolve", "stopped", "--generations", 8)
    lines("evolve", "whole", *options, "--generations", 8)
    stopped, whole = (json.loads(Path(run, "best.json").read_text()) for run in ("stopped", "whole"))
    assert stopped == whole
    return "after Ctrl-C and a kill, the result of an unbroken run"


CHECKS = (
    doctor,
    plain_play,
    attach,
    record_and_replay,
    live_view_and_ctrl_c,
    stop_key,
    hard_kill,
    two_workers,
    resuming,
)


def main() -> int:
    signal.signal(signal.SIGINT, lambda *_: None)  # it shares the connection of the bot that it interrupts
    failed, chosen = 0, [{check.__name__: check for check in CHECKS}[name] for name in sys.argv[1:]] or CHECKS
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, chdir(folder):
        os.environ.update(TMP=folder, TEMP=folder, TMPDIR=folder)
        for check in chosen:
            try:
                print(f"ok      {check.__name__}: {check()}")
            except Exception:
                failed += 1
                print(f"FAILED  {check.__name__}: {traceback.format_exc()}")
    print(f"{failed} of {len(chosen)} checks failed." if failed else f"All {len(chosen)} checks passed.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
