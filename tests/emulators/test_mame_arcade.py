"""The home-made set in MAME's real mspacman driver. She scores only if the stick reaches it."""

import json
import os
import shlex
from pathlib import Path

import pytest

from harness.home_made_set import files_of, write_set, write_switches
from harness.support import assert_refused, lines, require, run, slow
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.mame_roms import identify
from mspacbot.emulators.table import find_program


@pytest.fixture(autouse=True)
def programs():
    require("mame", "z80asm", "7zz")


@pytest.fixture
def screen_size():
    return "800x640"  # just fits a launched window; an attached MAME fills the screen, at the cost of CPU


def split_clone(folder, name="mspacmnf"):
    write_set(folder / "mspacman.zip")
    own = {file: data for file, data in files_of(name).items() if file not in files_of()}
    return write_set(folder / f"{name}.zip", own)


def merged(folder):
    clones = {"mspacmnf/pacfast.6f": files_of()["pacman.6f"]}
    return write_set(folder / "mspacman.zip", files_of() | clones)


SETS = {
    "zip": (lambda folder: write_set(folder / "mspacman.zip"), None),
    "folder": (lambda folder: write_set(folder / "mspacman"), None),
    "split clone": (split_clone, "mspacmnf"),
    "7z": (lambda folder: write_set(folder / "mspacman.7z"), None),
    "renamed": (lambda folder: write_set(folder / "Ms. Pac-Man (1).zip"), None),
    "wrapped": (
        lambda folder: write_set(
            folder / "game.zip", {f"mspacman/{name}": data for name, data in files_of().items()}
        ),
        None,
    ),
    "merged": (merged, None),
    "clone in a merged set": (lambda folder: merged(folder).with_name("mspacmnf"), "mspacmnf"),
    "folder of sets": (lambda folder: split_clone(folder).parent, None),
    "whole clone": (lambda folder: write_set(folder / "mspacmat.zip", files_of("mspacmat")), "mspacmat"),
    "old MAME's": (lambda folder: write_set(folder / "mspacman.zip", files_of("mspacmab")), "mspacmab"),
}


def assert_two_games(done, frames=None):
    assert done.returncode == 0, done.stderr
    games = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(game["end"], game["score"] >= 50) for game in games] == [("game_over", True)] * 2, done.stderr
    assert frames is None or [game["frames"] for game in games] == [frames] * 2


def play_two(*options):
    return run("play", "--agent", "handa", "--games", 2, "--json", *options, env=os.environ)


@pytest.mark.parametrize("kind", SETS)
def test_mame_says_which_machine_a_set_is(tmp_path, kind):
    make, clone = SETS[kind]
    found = identify(str(make(tmp_path)))
    assert (found.clone, found.missing, "5e" in found.wrong) == (clone, (), True)


@pytest.mark.parametrize("kind", [kind if kind in ("zip", "old MAME's") else slow(kind) for kind in SETS])
def test_in_lock_step(tmp_path, kind):
    done = play_two("--emulator", "headless", "--rom", SETS[kind][0](tmp_path))
    assert_two_games(done, frames=540)
    assert done.stderr.count("wrong checksums") == 1


@pytest.mark.parametrize(
    ("kind", "screen_size"), [slow("zip", "800x640"), ("folder", "800x600"), slow("split clone", "800x640")]
)
def test_in_a_launched_window_past_the_warning(desktop, tmp_path, kind):
    done = play_two("--emulator", "mame", "--rom", SETS[kind][0](tmp_path), "--speed", 2)
    assert_two_games(done)
    assert done.stderr.count("wrong checksums") == 1


@pytest.mark.parametrize(
    ("kind", "free_play"),
    [("split clone", True), *[slow(kind, False) for kind in ("zip", "folder", "split clone")]],
)
def test_attached_to_a_mame_with_its_default_settings(desktop, tmp_path, kind, free_play):
    make, clone = SETS[kind]
    make(tmp_path)
    write_switches(tmp_path, name := clone or "mspacman", free_play=free_play, lives=2)
    settings = ["-rompath", str(tmp_path), "-cfg_directory", str(tmp_path), "-sound", "none"]
    desktop.start("env", f"HOME={tmp_path}", find_program("mame"), name, *settings)
    desktop.window_titled(f"[{name}]")
    assert_two_games(play_two("--attach"))


@pytest.mark.slow
def test_free_play_with_five_lives_and_no_bonus_life(tmp_path):
    settings = ConnectionSettings(
        emulator="headless", edition="arcade", rom=str(write_set(tmp_path / "set.zip"))
    )
    write_switches(tmp_path, free_play=True, lives=5, bonus=False)
    program = shlex.join(["env", "SDL_VIDEODRIVER=dummy", *settings.prepare_launch(tmp_path)])
    recording = tmp_path / "recording"
    assert_two_games(play_two("--program", program, "--edition", "arcade", "--record", recording), frames=900)
    frames = lines("replay", recording, "--to", 950)
    assert [frame["lives"] for frame in frames if "death" in frame] == [4, 3, 2, 1, 0]
    assert {frame["phase"] for frame in frames[:20]} - {"unreadable"} == {"push_start"}


@pytest.mark.slow
def test_wrong_checksums_are_said_once_by_many_workers_and_by_the_doctor(tmp_path):
    rom = write_set(tmp_path / "mspacman.zip")
    done = run("bench", "--rom", rom, "--agent", "random", "--games", 2, "--frames", 100, "--workers", 2)
    assert (done.returncode, done.stderr.count("wrong checksums")) == (0, 1), done.stderr
    (finding,) = (line for line in lines("doctor", "--rom", rom) if line["check"] == "ROM")
    assert (finding["status"], "as mspacman" in finding["detail"]) == ("note", True)


def without(*names):
    return {name: data for name, data in files_of().items() if name not in names}


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda path: None, "There is no file"),
        (lambda path: path.write_bytes(b"text"), "finds no file of mspacman"),
        (lambda path: write_set(path, without("u6", "5f")), "it lacks u6, 5f."),
        (lambda path: path.write_bytes(bytes(20_000_001)), "over 20 MB"),
    ],
)
@pytest.mark.parametrize("emulator", ["mame", "headless"])
def test_a_set_that_mame_cannot_run_is_refused_before_any_launch(tmp_path, make, words, emulator):
    make(rom := tmp_path / "mspacman.zip")
    assert_refused(run("play", "--emulator", emulator, "--rom", rom), 2, words)


def test_a_split_clone_without_its_parent_is_told_to_have_it_beside(tmp_path):
    rom = split_clone(tmp_path)
    Path(tmp_path, "mspacman.zip").unlink()
    assert_refused(run("bench", "--rom", rom), 2, "lacks pacman.6e", "mspacman.zip beside it")


@pytest.mark.slow
def test_a_run_goes_on_with_its_own_clone_and_no_other(tmp_path):
    options = "--agent", "handa", "--games", 1, "--frames", 60, "--final-games", 0, "--generations", 1
    for name, rom in (("fast", split_clone(tmp_path)), ("usual", tmp_path / "mspacman.zip")):
        lines("evolve", tmp_path / name, "--rom", rom, *options)
    assert len(lines("evolve", tmp_path / "fast", "--generations", 2)) == 1
    assert_refused(run("evolve", tmp_path / "fast", "--rom", rom), 2, "mspacmnf", "--rom")
    assert_refused(run("compare", tmp_path / "fast", tmp_path / "usual"), 2, "--rom")
