"""Games that begin on a later level, trials of one level, and what is built on them."""

import json
import shlex
import sys
from itertools import pairwise

import pytest

from harness.support import ROOT, assert_refused, lines, run, slow
from mspacbot import Bot, Phase, evaluate
from mspacbot.editions.arcade import EDITION as ARCADE
from mspacbot.editions.atari import EDITION as ATARI
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.headless import HeadlessConnection
from mspacbot.emulators.levels import Levels, parse_levels
from mspacbot.errors import Fault
from mspacbot.evaluation.fitness import net
from mspacbot.evaluation.points import PointsWithoutLuck
from mspacbot.model import Actor, World


@pytest.mark.parametrize("emulator", ["headless", "simulated"])
def test_a_game_begins_on_its_level_with_no_score(emulator):
    games = [evaluate("random", seeds=[n], frames=100, level=n, emulator=emulator)[0] for n in (2, 7, 9, 12)]
    assert [(game.level, game.score, game.end) for game in games] == [
        (n, 0, "time_limit") for n in (2, 7, 9, 12)
    ]


@pytest.mark.parametrize("emulator", [slow("headless"), "simulated"])
def test_a_trial_is_one_level_and_the_seeds_take_the_levels_in_turn(emulator):
    games = evaluate("lookahead", seeds=[4, 5], level="8-9", emulator=emulator, workers=1)
    assert [(game.end, game.level) for game in games] == [("cleared", 9), ("cleared", 10)]
    assert all(2600 < game.frames < 5000 and game.pace > 3000 for game in games)


@pytest.mark.parametrize("emulator", ["headless", "simulated"])
def test_net_takes_off_the_frames_and_the_deaths(emulator):
    (game,) = evaluate("random", seeds=[0], level="3-3", emulator=emulator)
    costs = ATARI.frame_points * game.frames + 3 * ATARI.life_points
    assert (game.end, game.net) == ("game_over", pytest.approx(game.score - costs))


def test_an_arcade_fruit_that_she_misses_costs_its_own_worth_and_not_a_bananas():
    points, maze = PointsWithoutLuck(ARCADE), ARCADE.board(0).maze
    bare = World(Phase.PLAYING, score=10, level=9, prize=6, score_seen=True)
    cherry = bare._replace(score=20, prize=0, fruit=Actor(*maze.points[0], 0, 0))
    for before, world in pairwise([bare, cherry, bare._replace(score=30), bare._replace(score=40, level=10)]):
        points.see(world, before)
    assert points.by_level[9] == 30 + 2 * (ARCADE.mean_random_prize - 100)


def test_to_stall_costs_a_life():
    assert net(500, 10, 0, "stalled", ATARI) == net(500, 10, 1, "cleared", ATARI) == 500 - 17 - 4000


def test_a_late_levels_fruit_varies_with_the_seed_and_the_bot_counts_its_way_there():
    seen = set()
    for seed in range(3):
        connection, bot = HeadlessConnection(ConnectionSettings(level="9")), Bot("random")
        connection.prepare(seed)
        for _ in range(800):
            bot.act(*connection.grab()[:2])
        seen.add((bot.world.phase, bot.world.level, bot.world.prize))
    assert {each[:2] for each in seen} == {(Phase.READY, 9)}
    assert len(seen) > 2


def test_a_program_that_does_not_skip_levels_is_found_out():
    program = shlex.join([sys.executable, str(ROOT / "tests/stand_ins/ale_program.py")])
    with pytest.raises(Fault, match="did not skip to level 3"):
        evaluate("random", seeds=[0], program=program, level=3)


def test_levels_as_people_type_them():
    assert [*map(parse_levels, (8, " 8 ", "1 - 20", "1\u201320"))] == [Levels(8)] * 2 + [Levels(1, 20)] * 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        *((["--level", level], "from 1 to 99") for level in ("0", "100", "9-8", "late", "8.5")),
        (["--level", 3, "--emulator", "simplified"], "headless cartridge"),
        (["--level", 3, "--attach", "Stella"], "headless cartridge"),
        (["--sequential"], "--versus"),
    ],
)
def test_what_cannot_be_done_is_refused(arguments, words):
    assert_refused(run("bench", *arguments), 2, words)


@pytest.mark.slow
def test_a_sequential_comparison_stops_once_it_is_sure_however_many_workers_play():
    command = ["bench", "--emulator", "simulated", "--agent", "handa", "--versus", "random", "--level", "1-4"]
    one, two = (lines(*command, "--games", 900, "--sequential", "--workers", count)[0] for count in (1, 2))
    assert one == two
    assert one["seeds"] == one["versus"]["seeds"] == list(range(one["games"]))
    assert (one["games"] < 50, one["difference_ci95"][0] > 0, one["cut_short"]) == (True, True, 0)


def test_plain_evolve_tunes_on_simulated_trials_reports_from_the_cartridge_and_resumes(
    tmp_path, tmp_path_factory
):
    short = ["--population", 2, "--workers", 1, "--params", tmp_path_factory.mktemp("start") / "weak.json"]
    short[-1].write_text('{"ticks": 2, "beam": 1}')  # With so short a search, a trial is soon over.
    (line,) = lines("evolve", tmp_path, *short, "--generations", 1, "--final-games", 1)
    settings, report = (json.loads((tmp_path / name).read_text()) for name in ("run.json", "report.json"))
    assert (line["simulated"], settings["optimiser"], settings["fitness"]) == (True, "spsa", "net")
    assert settings["console"]["level"] == settings["report_connection"]["level"] == ATARI.trial_levels
    assert (report["simulated"], report["games"]) == (False, 1)
    (line,) = lines("evolve", tmp_path, "--workers", 1, "--generations", 2, "--final-games", 0)
    assert (line["generation"], line["games"], line["simulated"]) == (2, 4, True)
    assert_refused(run("evolve", tmp_path, "--level", "1-5"), 2, "1-29", "--level")


def test_spsa_needs_pairs(tmp_path):
    assert_refused(run("evolve", tmp_path, "--population", 5), 2, "even")
