"""The real RetroArch with real cores, on Xvfb."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from harness.home_made_set import write_set
from harness.screen_score import last_pictures, shows_score
from harness.support import FRAMES_TO_SCORE, assert_refused, lines, require, run, without_display
from harness.wayland_desktop import open_wayland_desktop
from mspacbot.doctor import _launch
from mspacbot.editions.atari.rom import find_rom
from mspacbot.emulators.retroarch_cores import find_core

CORES = Path(sys.prefix, "cores")  # scripts/test puts them there
BY_HAND = "env", "DBUS_FATAL_WARNINGS=0", "retroarch", "-L"  # Debian's aborts where there is no session bus


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A user's, whose RetroArch has both cores in a folder that its settings name."""
    require("retroarch", "z80asm")
    (settings := tmp_path / "home/.config/retroarch").mkdir(parents=True)
    (settings / "retroarch.cfg").write_text(
        f'libretro_directory = "{CORES}"\nvrr_runloop_enable = "true"\n'  # or with no sound it runs too fast
    )
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    return tmp_path / "home"


def contents(folder):
    return {path: path.read_bytes() for path in (folder / ".config").rglob("*") if path.is_file()}


@pytest.mark.slow
def test_a_whole_atari_game_by_attach_alone(home, desktop, tmp_path):
    desktop.start(*BY_HAND, str(CORES / "stella_libretro.so"), shutil.copy(find_rom(None), tmp_path))
    desktop.window_titled("RetroArch Stella")
    options = "--agent", "random", "--games", 1, "--record", tmp_path / "game", "--json"
    done = run("play", "--attach", *options, env=os.environ)
    assert (done.returncode, "F10 stops the bot" in done.stderr) == (0, True), done.stderr
    game, (picture,) = json.loads(done.stdout), last_pictures(tmp_path / "game")
    assert (game["end"], game["score"] > 0, shows_score(picture, game["score"])) == ("game_over", True, True)


def test_the_home_made_set_by_attach_alone(home, desktop, tmp_path):
    (patched := home / ".config/retroarch/system/fbneo/patched").mkdir(parents=True)
    with (home / ".config/retroarch/retroarch.cfg").open("a") as settings:
        settings.write(f'system_directory = "{patched.parents[1]}"\n')
    desktop.start(*BY_HAND, str(CORES / "fbneo_libretro.so"), str(write_set(patched / "mspacman.zip")))
    desktop.window_titled("RetroArch FinalBurn")
    (game,) = lines("play", "--attach", "--agent", "handa", "--games", 1, env=os.environ)
    assert (game["end"], game["score"] >= 50) == ("game_over", True)


@pytest.mark.parametrize("edition", ["atari", pytest.param("arcade", marks=pytest.mark.slow)])
def test_launched_with_the_users_core_and_not_their_settings(home, desktop, tmp_path, edition):
    before = contents(home)
    rom = ["--rom", write_set(tmp_path / "mspacman")] if edition == "arcade" else []
    options = "--agent", "handa", "--games", 1, "--frames", FRAMES_TO_SCORE
    (game,) = lines("play", "--emulator", "retroarch", *rom, *options, env=os.environ)
    assert game["score"] > 0
    assert contents(home) == before


def test_a_run_is_resumed_and_finds_its_core_afresh(home, desktop, tmp_path):
    shutil.copy(os.environ["XAUTHORITY"], home / ".Xauthority")  # where X looks by itself, as under ssh
    env = {name: value for name, value in os.environ.items() if name != "XAUTHORITY"}
    core = shutil.copy(CORES / "stella_libretro.so", tmp_path)
    options = "--agent", "handa", "--games", 1, "--frames", 60, "--final-games", 0, "--seconds", 0.01
    lines("evolve", tmp_path / "run", "--emulator", "retroarch", "--core", core, *options, env=os.environ)
    Path(core).write_text("not a core")
    lines("evolve", tmp_path / "run", "--seconds", 0.01, env=os.environ)
    assert lines("play", "--emulator", "retroarch", "--games", 1, "--frames", 60, env=env)


def test_on_wayland_it_is_played_both_launched_and_attached(home, tmp_path):
    require("sway", "Xwayland", "xhost", "Xvfb")
    options = "--agent", "handa", "--games", 1, "--frames", FRAMES_TO_SCORE
    with open_wayland_desktop() as wayland:
        (launched,) = lines("play", "--emulator", "retroarch", "--private", *options, env=os.environ)
        with (home / ".config/retroarch/retroarch.cfg").open("a") as settings:
            settings.write('video_context_driver = "x"\n')
        wayland.start(*BY_HAND, str(CORES / "stella_libretro.so"), shutil.copy(find_rom(None), tmp_path))
        wayland.window_titled("RetroArch Stella")
        (attached,) = lines("play", "--attach", *options, env=os.environ)
    assert min(launched["score"], attached["score"]) > 0


@pytest.mark.parametrize("part", ["current", "common"])
def test_a_snaps_core_is_found(home, part):
    (home / ".config/retroarch/retroarch.cfg").unlink()
    (cores := home / "snap/retroarch" / part / ".config/retroarch/cores").mkdir(parents=True)
    (cores / "stella_libretro.so").touch()
    assert find_core("a2600", None) == cores / "stella_libretro.so"


def test_the_doctor_starts_it_and_so_finds_a_broken_core(home):
    require("Xvfb")
    (home / ".config/retroarch/retroarch.cfg").write_text(f'libretro_directory = "{home}"\n')
    (home / "stella_libretro.so").write_text("not a core")
    assert _launch("retroarch").status == "failed"
    shutil.copy(CORES / "stella_libretro.so", home)
    assert _launch("retroarch").status == "ok"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--emulator", "retroarch"], "has no stella core"),
        (["--emulator", "retroarch", "--core", "missing.so"], "There is no core missing.so"),
        (["--emulator", "retroarch", "--speed", 2], "--speed is not for"),
        (["--emulator", "stella", "--core", "any.so"], "--core is for --emulator retroarch"),
    ],
)
def test_mistakes_are_explained(tmp_path, options, words):
    require("retroarch")
    env = without_display() | {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    assert_refused(run("play", *options, env=env), 2, words)
