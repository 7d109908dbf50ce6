"""Rule files in every command: printed, edited, explained and tuned."""

import csv
import json
import os
import time

import pytest

from harness.support import CLIPS, assert_refused, hear, lines, run, start, wait_for
from mspacbot import Bot
from mspacbot.capture.recording import Recording
from mspacbot.display.live_view import place_beside
from mspacbot.display.overlay import STACKED_SIZE
from mspacbot.evaluation.players import choose_player
from mspacbot.evaluation.rule_reloading import RuleReloader
from mspacbot.maze.measures import MEASURES, RENAMED
from mspacbot_calibration.viewport import Box

ALWAYS_BACK = "TERM back IS yes := (0, 0) (1, 1)\nRULE Dither: IF back IS yes THEN go WITH 500\n"


def printed(tmp_path, *arguments):
    (path := tmp_path / "my.rules").write_text(run("rules", *arguments).stdout)
    return path


def decisions(agent, params=None):
    bot = Bot(agent, params=params)
    return [(bot.act(picture), bot.decision.fired) for picture, _ in Recording(CLIPS / "lookahead_hunt")]


@pytest.mark.parametrize(("agent", "params"), [("handa", "evolved"), ("lookahead", "untuned")])
def test_printed_rules_play_as_the_agent_does_and_an_added_rule_takes_effect(tmp_path, agent, params):
    path = printed(tmp_path, agent, "--params", params)
    usual = decisions(agent, params)
    assert decisions(path) == usual
    path.write_text(path.read_text() + ALWAYS_BACK)
    changed = decisions(path)
    assert all("Dither" in fired for _, fired in changed)
    assert sum(new[0] != old[0] for new, old in zip(changed, usual, strict=True)) > len(usual) / 2


def test_the_search_ranks_its_routes_by_an_added_rule(tmp_path):
    path = printed(tmp_path, "lookahead")
    path.write_text(
        path.read_text() + "RULE Fast: IF route_dots IS many AND lives IS any THEN shun WITH 900\n"
    )
    path.write_text(path.read_text() + "TERM lives IS any := (-2, 0) (-1, 1)")
    grazing = [
        sum(sum(fired.get("Graze", {}).values()) for _, fired in decisions(each))
        for each in (path, "lookahead")
    ]
    assert grazing[0] < grazing[1] / 2


def test_the_arcades_multipliers_stand_in_its_rules():
    text = run("rules", "lookahead", "--edition", "arcade").stdout
    assert "WITH 0.4 * avoid" in text


def test_measures_plots_and_refusals(tmp_path):
    assert [line["name"] for line in lines("rules", "--measures")] == [
        name for name in MEASURES if name not in RENAMED
    ]
    assert run("rules", "handa", "--plot", tmp_path / "terms.pdf").returncode == 0
    drawn = (tmp_path / "terms.pdf").read_bytes()
    assert (b"/FontFile2" in drawn, b"/Type3" in drawn) == (True, False)
    assert_refused(run("rules", "gallagher"), 2, "no rule base")
    (tmp_path / "bad.rules").write_text("\nRULE a: IF gost IS near THEN go")
    assert_refused(run("play", "--agent", tmp_path / "bad.rules"), 2, "line 2", "'ghost'")


def test_an_explanation_can_be_checked_by_hand():
    (line,) = lines("replay", CLIPS / "death", "--explain", 20)
    assert line["stick"] == max(line["ways"], key=lambda way: line["ways"][way]["sum"])
    for way in line["ways"].values():
        close = [min(max((30 - way["measures"][f"each_ghost_{n}"]) / 22, 0), 1) for n in range(1, 5)]
        assert way["rules"]["Avoid"] == pytest.approx(-sum(close))
        assert way["degrees"]["each_ghost_1 IS close"] == pytest.approx(close[0])
        assert way["sum"] == pytest.approx(sum(way["rules"].values()))
    assert any(way["rules"]["Avoid"] for way in line["ways"].values())
    assert "nearest_ghost IS close" in run("replay", CLIPS / "death", "--explain", 20).stdout
    assert_refused(run("replay", CLIPS / "death", "--explain", 9999), 2, "past the last")


def test_the_table_has_the_rewards_of_the_game(tmp_path):
    frames = lines("replay", CLIPS / "pill_and_ghosts", "--table", tmp_path / "t.csv")
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))
    assert [(row["game"], row["stick"]) for row in rows] == [("0", frame["stick"]) for frame in frames]
    assert [int(row["reward"]) for row in rows if int(row["reward"]) > 10] == [50, 200, 400, 800]
    later = zip(rows, rows[8:], strict=False)
    taken = [(row["taken"], then["pacman_heading"]) for row, then in later if row["taken"]]
    assert sum(way == heading for way, heading in taken) > 0.75 * len(taken) > 200
    assert all(row[f"{row['taken'].lower()}_dots_left"] for row in rows if row["taken"])
    assert float(rows[0]["observation_1"]) == pytest.approx(float(rows[0]["pacman_x"]) / 160, abs=1e-3)
    assert_refused(run("replay", CLIPS / "tunnel", "--table", tmp_path / "t.csv", "--from", 999), 2, "past")
    assert len((tmp_path / "t.csv").read_text().splitlines()) == len(rows) + 1


def test_bench_counts_firings_and_changed_decisions(tmp_path):
    path = printed(tmp_path, "handa")
    path.write_text(
        path.read_text() + "TERM lives IS any := (-2, 0) (-1, 1) RULE Idle: IF lives IS any THEN go"
    )
    (line,) = lines("bench", "--agent", path, "--games", 1, "--frames", 900, "--workers", 1)
    rules = line["breakdown"]["rules"]
    assert rules["Idle"] == {"fired": 1, "decisive": 0}
    assert 0 < rules["Eat"]["decisive"] < rules["Eat"]["fired"]


def save(path, text):
    path.with_suffix(".new").write_text(text)
    os.replace(path.with_suffix(".new"), path)


def test_saved_rules_take_over_in_play_and_the_recording_replays_without_the_file(tmp_path):
    path, game = printed(tmp_path, "handa"), tmp_path / "game"
    text = path.read_text()
    with start("play", "--emulator", "headless", "--agent", path, "--record", game, "--json") as bot:
        wait_for((game / "steps.jsonl").exists)
        save(path, text + "RULE oops")
        hear(bot, "The old rules play on")
        save(path, text)
        hear(bot, "in order again")
        save(path, text + ALWAYS_BACK)
        hear(bot, "new rules")
        time.sleep(0.2)
        bot.terminate()
    path.unlink()
    frames = lines("replay", game)
    assert all(frame["stick"] == frame["recorded_stick"] for frame in frames)
    added = ["Dither" in frame["rules"] for frame in frames if frame["rules"]]
    assert (added[0], added[-1]) == (False, True)


def test_an_edited_number_overrules_params(tmp_path):
    path, taken = printed(tmp_path, "handa"), []
    reloader = RuleReloader(choose_player(path, {"avoid_x1": 2, "avoid_x2": 50}), "atari", taken.append)
    save(path, path.read_text().replace("avoid_x2 := 30", "avoid_x2 := 40"))
    wait_for(lambda: reloader.see(None) or taken)
    assert [taken[0].params_in("atari")[name] for name in ("avoid_x1", "avoid_x2")] == [2, 40]


def test_a_rule_file_is_tuned_into_best_rules_and_the_run_needs_it_no_more(tmp_path):
    path, folder = printed(tmp_path, "handa"), tmp_path / "run"
    short = ["--final-games", 0, "--workers", 1, "--generations"]
    lines("evolve", folder, "--agent", path, "--emulator", "simulated", "--frames", 2000, *short, 6)
    path.write_text(path.read_text() + ALWAYS_BACK)
    assert_refused(run("evolve", folder, "--agent", path), 2, "has changed", "run-2")
    path.unlink()
    assert len(lines("evolve", folder, *short, 8)) == 2
    best = json.loads((folder / "best.json").read_text())["params"]
    assert best["avoid_x2"] != 30
    assert lines("rules", folder)[0]["params"] == lines("rules", "--params", folder)[0]["params"] == best
    assert not list(folder.glob("*.bak"))


def test_the_live_view_is_full_size_beside_a_launched_game_on_a_small_screen():
    assert place_beside(Box(480, 222, 640, 456), Box(0, 0, 1600, 900))[2:] == STACKED_SIZE
