"""FCL files, measures of one's own, and the tools that show which rules matter, in every command."""

import json
import shutil
from pathlib import Path

import pytest

from harness.support import CLIPS, assert_refused, lines, run
from mspacbot import Bot, evaluate
from mspacbot.capture.recording import Recording
from mspacbot.fuzzy.parser import read_rules

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
FCL = EXAMPLES / "controller.fcl"
SIMULATED = ["--emulator", "simulated", "--frames", 1500, "--workers", 1]
OWN_RULES = """MEASURE reversal MEASURE calls
TERM reversal IS true := (0, 0) (1, 1) FIXED TERM calls IS many := (0, 0) (9000, 1)
TERM food IS near := (0, 1) (300, 0)
RULE Eat: IF food IS near THEN go
RULE On: IF reversal IS true THEN shun WITH 0.1
RULE Count: IF calls IS many THEN go
"""
OWN_CODE = '''
from pathlib import Path
Path(__file__).with_name("ran").touch()

def reversal(situation, way):
    """1 if she would turn back."""
    return situation.measures(way)["back"] == 1

class Calls:
    def __init__(self):
        self.count, self.last = 0, None

    def __call__(self, situation, way):
        self.count, self.last = self.count + (situation is not self.last), situation
        return self.count
'''


@pytest.fixture
def own(tmp_path):
    (tmp_path / "my.rules").write_text(OWN_RULES)
    (tmp_path / "mine.py").write_text(OWN_CODE)
    return ["--agent", tmp_path / "my.rules", "--measures", tmp_path / "mine.py"]


def scores(agent, **more):
    return [game.score for game in evaluate(agent, None, range(2), 1500, 1, emulator="simulated", **more)]


def test_at_gives_outputs_and_strengths_and_names_what_it_lacks(own):
    (line,) = lines("rules", own[1], "--at", "Reversal=1", "food=150", "--at", "calls=900")
    assert line == {
        "outputs": {"way_sum": pytest.approx(0.5)},
        "rules": {"Eat": 0.5, "On": 1, "Count": pytest.approx(0.1)},
    }
    assert_refused(run("rules", own[1], "--at", "food=1"), 2, "reversal=0 calls=0")
    assert_refused(run("rules", own[1], "--at", "fod=1"), 2, "'food'")
    assert_refused(run("rules", own[1], "--at", "food=1,5"), 2, "NAME=VALUE")


def test_printed_fcl_plays_as_its_agent_does(tmp_path):
    (tmp_path / "handa.fcl").write_text(run("rules", "handa", "--fcl").stdout)
    assert scores(tmp_path / "handa.fcl") == scores("handa")


def test_an_fcl_file_is_explained_by_its_outputs():
    (line,) = lines("replay", CLIPS / "death", "--agent", FCL, "--explain", 20)
    assert line["stick"] == max(line["ways"], key=lambda name: line["ways"][name]["sum"])
    for way in line["ways"].values():
        (alone,) = lines(
            "rules", FCL, "--at", *(f"{name}={value}" for name, value in way["measures"].items())
        )
        assert way["sum"] == pytest.approx(sum(alone["outputs"].values()))
        assert way["outputs"] == alone["outputs"]
        assert [*map(bool, way["rules"].values())] == [*map(bool, alone["rules"].values())]


def test_an_fcl_file_is_tuned_into_fcl_with_rounded_numbers(tmp_path):
    start, folder = Path(shutil.copy(FCL, tmp_path)), tmp_path / "run"
    short = ["--final-games", 0, "--workers", 1, "--generations"]
    done = run(
        "evolve", folder, "--agent", start, *SIMULATED[:4], "--optimiser", "cma", "--games", 1, *short, 1
    )
    assert f"--agent {folder / 'best.fcl'}" in done.stderr
    assert len(lines("evolve", folder, "--agent", start, *short, 2)) == 1
    best = read_rules(folder / "best.fcl")
    assert best.values == json.loads((folder / "best.json").read_text())["params"] != read_rules(start).values
    assert all(value == round(value, 4) for value in best.values.values())
    assert run("rules", folder).stdout == (folder / "best.fcl").read_text()
    assert not [*folder.glob("*.bak"), *folder.glob("*.rules")]


def test_own_measures_play_as_built_in_ones_do_and_begin_each_game_afresh(own, tmp_path):
    (tmp_path / "built-in.rules").write_text(OWN_RULES.replace("reversal", "back").replace("calls", "lives"))
    (line,) = lines("bench", *own, *SIMULATED[:4], "--games", 2, "--workers", 2)
    assert line["scores"] == scores(own[1], measures=own[3]) == scores(tmp_path / "built-in.rules")
    bot, counts = Bot(own[1], measures=own[3]), []
    for _ in range(2):
        bot.reset()
        for picture, _ in Recording(CLIPS / "tunnel"):
            bot.act(picture)
        counts.append(bot.decision.workings.explain(bot.decision.direction)["measures"]["calls"])
    assert counts[0] == counts[1] > 50


def test_measures_that_are_missing_or_wrong_are_named(own):
    assert_refused(run("bench", *own[:2], *SIMULATED), 2, "reversal, calls", "--measures FILE.py")
    assert lines("rules", *own[2:])[-2] == {"name": "reversal", "meaning": "1 if she would turn back."}
    with pytest.raises(TypeError, match="reversal returned None"):
        scores(own[1], measures=dict.fromkeys(["reversal", "calls"], lambda situation, way: None))
    with pytest.raises(ValueError, match="food, which is a built-in measure"):
        Bot(own[1], measures={"food": max})


def test_recordings_and_runs_name_their_measures_and_never_run_them(own, tmp_path):
    game, folder = tmp_path / "game", tmp_path / "run"
    lines("play", *own, "--emulator", "headless", "--games", 1, "--frames", 150, "--record", game)
    short = ["--final-games", 0, "--games", 1, "--generations"]
    lines("evolve", folder, *own, *SIMULATED, *short, 1)
    (tmp_path / "ran").unlink()
    for command in (["replay", game], ["evolve", folder], ["compare", folder]):
        assert_refused(run(*command), 2, f"--measures {own[3]}")
    assert not (tmp_path / "ran").exists()
    assert all(each["stick"] == each["recorded_stick"] for each in lines("replay", game, *own[2:]))
    assert len(lines("evolve", folder, *own[2:], "--workers", 1, *short, 2)) == 1
    own[3].write_text(OWN_CODE.replace("== 1", "== 0"))
    assert_refused(run("evolve", folder, *own[2:]), 2, "has changed", "--measures")


def test_worth_finds_a_harmful_rule_and_the_plot_is_drawn(tmp_path):
    text = run("rules", "handa").stdout + "TERM back IS true := (0, 0) (1, 1)\n"
    (tmp_path / "my.rules").write_text(text + "RULE Dither: IF back IS true THEN go WITH 9")
    games = [*SIMULATED, "--games", 3]
    (line,) = lines(
        "bench", "--agent", tmp_path / "my.rules", *games, "--worth", "--plot", tmp_path / "b.svg"
    )
    (without,) = lines("bench", "--agent", "handa", *games)
    assert line["worth"]["Dither"]["mean"] == pytest.approx(line["mean"] - without["mean"], abs=0.001)
    assert line["worth"]["Dither"]["ci95"][0] < line["worth"]["Dither"]["mean"] < 0
    assert line["worth"]["Eat"] == {"mean": 0, "ci95": [0, 0]}
    assert f"Maze 1: {sum(line['breakdown']['deaths'].values())} deaths" in (tmp_path / "b.svg").read_text()
    assert_refused(run("bench", "--agent", "random", *games, "--worth"), 2, "no rules")


def test_the_surface_and_the_votes_over_time_are_drawn(tmp_path):
    run("rules", FCL, "--surface", "ghost,FOOD", "--at", "prey=70", "--plot", tmp_path / "s.svg")
    assert "prey = 70" in (tmp_path / "s.svg").read_text()
    assert_refused(run("rules", FCL, "--surface", "ghost", "--plot", tmp_path / "s.svg"), 2, "two different")
    run("replay", CLIPS / "death", "--plot", tmp_path / "v.svg")
    assert "Eat (up to 0.05)" in (tmp_path / "v.svg").read_text()


def test_the_example_is_handa_until_it_waits_by_a_pill():
    rules, measures = EXAMPLES / "ambush.rules", EXAMPLES / "ambush.py"
    without = evaluate(
        rules,
        {"spare_weight": 0, "bite_weight": 0},
        range(2),
        1500,
        1,
        emulator="simulated",
        measures=measures,
    )
    assert [game.score for game in without] == scores("handa") != scores(rules, measures=measures)
