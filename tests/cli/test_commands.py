import json
import os
import statistics
import sys
from pathlib import Path

import pytest
from PIL import Image

from harness.support import assert_refused, lines, maze_pictures, run, without_display
from mspacbot.files.profile import read_profile

NOTHING_INSTALLED = without_display() | {"PATH": str(Path(sys.executable).parent)}


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("play --rom missing.bin", 2, "missing.bin"),
        ("play --emulator stella --rom {here}", 2, "not the ROM"),
        ("play --params {here}", 2, "not a parameter file"),
        ("play --params h4", 2, "The presets are"),
        ("play --agent handa --params h1", 2, "preset of gallagher"),
        ("play --profile {here}", 2, "not a profile"),
        ("play --attach", 1, "no display"),
        ("play --region -10,0,640", 2, "X,Y,W,H"),
        ("play --emulator stella --sticky 0.1", 2, "--emulator headless"),
        ("play --edition arcade", 2, "your own copy"),
        ("play --stop-key space", 2, "itself presses"),
        ("play --attach --keys wasd --stop-key w", 2, "itself presses"),
        ("play --attach --clip-key f8", 2, "another --clip-key"),
        ("play --attach --keys wad", 2, "four keys"),
        ("play --attach --keys w,w,s,d", 2, "a key of its own"),
        ("play --attach --start-keys retrun", 2, "'retrun' is not a key"),
        ("play --emulator stella --keys wasd", 2, "a game that you started"),
        ("bench --sticky nan", 2, "from 0 to 1"),
        ("bench --workers 2 --scheduler x", 2, "cannot go with"),
        ("bench --sed 1", 2, "--seed"),
        ("play --attach --emulator stella", 2, "exclusive"),
        ("bench --agent nobody", 2, "Choose from"),
        ("bench --agent handa --emulator simplified", 2, "gallagher"),
        ("evolve run --agent random", 2, "no parameters"),
        ("calibrate", 1, "no display"),
        ("calibrate --image {here}", 2, "not a PNG"),
    ],
)
def test_mistakes_get_a_short_message(tmp_path, arguments, status, words):
    done = run(*(word.format(here=__file__) for word in arguments.split()), cwd=tmp_path)
    assert_refused(done, status, words)
    assert not done.stdout
    assert len(done.stderr.splitlines()) <= 2
    assert not list(tmp_path.iterdir())


def test_control_characters_in_a_path_do_not_reach_the_terminal():
    done = run("replay", "\x1b[31m[bold]red")
    assert_refused(done, 2, "\\x1b[31m[bold]red")


def test_without_a_display_or_xvfb_play_is_headless_and_says_so():
    done = run("play", "--frames", 400, "--games", 2, "--json", "--show", env=NOTHING_INSTALLED)
    assert "using the headless emulator" in done.stderr
    assert "no display for the live view" in done.stderr
    games = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(game["frames"], game["end"], game["level"]) for game in games] == [(400, "time_limit", 1)] * 2
    assert all(game["score"] > 0 and game["step_ms"]["p50"] <= game["step_ms"]["p99"] for game in games)


def test_a_game_cut_short_by_the_clock_is_reported():
    (game,) = lines("play", "--emulator", "headless", "--seconds", 0.3)
    assert game["end"] == "time_limit"


def test_bench_compares_two_agents_on_the_same_seeds():
    (line,) = lines("bench", "--games", 3, "--frames", 1000, "--seed", 7, "--versus", "random")
    other = line["versus"]
    assert line["seeds"] == other["seeds"] == [7, 8, 9]
    assert line["mean"] == line["fitness"] == pytest.approx(statistics.fmean(line["scores"]))
    assert line["ci95"][1] - line["mean"] == pytest.approx(
        4.3027 * statistics.stdev(line["scores"]) / 3**0.5, rel=1e-3
    )
    assert (
        line["difference_ci95"][0]
        < line["difference"]
        == pytest.approx(line["mean"] - other["mean"], abs=0.01)
    )
    assert line["mean"] > 2 * other["mean"]
    (alone,) = lines(
        "bench", "--agent", "random", "--games", 3, "--frames", 1000, "--seed", 7, "--workers", 1
    )
    assert alone["scores"] == other["scores"]


def test_bench_tells_two_players_of_one_agent_apart():
    done = run(
        "bench", "--params", "poor", "--versus-params", "hand", "--games", 1, "--frames", 50, "--workers", 1
    )
    assert done.stdout.count("handa, player 1") == done.stdout.count("handa, player 2") >= 2


def test_gallagher_plays_the_cartridge_with_one_ghost(tmp_path):
    (game,) = lines(
        "play",
        "--emulator",
        "headless",
        "--params",
        "h3",
        "--ghosts",
        1,
        "--games",
        1,
        "--frames",
        1200,
        "--record",
        tmp_path,
    )
    assert game["score"] >= 200
    frames = lines("replay", tmp_path)
    assert {len(frame["ghosts"]) for frame in frames[20:]} == {1}
    assert all(frame["stick"] == frame["recorded_stick"] for frame in frames)


def test_calibrate_shows_and_saves_what_it_found(tmp_path):
    desktop = Image.new("RGB", (900, 700), "teal")
    desktop.paste(Image.fromarray(maze_pictures()[2]).resize((480, 420), Image.Resampling.NEAREST), (70, 90))
    desktop.save(tmp_path / "écran 1.png")
    (found,) = lines("calibrate", "--image", tmp_path / "écran 1.png", "--save", tmp_path / "profile.json")
    assert [found[name] for name in ("x", "y", "width", "height")] == pytest.approx(
        [70, 90, 480, 420], abs=0.6
    )
    profile = read_profile(tmp_path / "profile.json")
    assert (found["edition"], profile.viewport.box, profile.colours["wall 3"]) == (
        "atari",
        (70, 90, 480, 420),
        (170, 170, 170),
    )
    assert "#aaaaaa wall 3" in run("calibrate", "--image", tmp_path / "écran 1.png").stdout
    (keys := tmp_path / "keys.json").write_text('{"start": ["retrun"]}')
    assert_refused(run("calibrate", "--image", tmp_path / "écran 1.png", "--save", keys), 2, "retrun")
    keys.write_text(keys.read_text().replace("retrun", "return"))
    lines("calibrate", "--image", tmp_path / "écran 1.png", "--save", keys)
    assert (read_profile(keys).start, read_profile(keys).viewport) == (("enter",), profile.viewport)
    Image.new("RGB", (900, 700), "navy").save(tmp_path / "empty.png")
    assert_refused(run("calibrate", "--image", tmp_path / "empty.png"), 1, "No Ms. Pac-Man maze")


def test_help_loads_nothing_heavy():
    done = run("play", "--help", fresh=True, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "--attach [TITLE]" in done.stdout
    assert "mspacbot.cli.app" in done.stderr
    assert " numpy\n" not in done.stderr
