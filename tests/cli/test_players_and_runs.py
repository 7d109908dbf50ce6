"""Commands play the players that they name, and `evolve` does what it says that it will."""

import json
import re
import shlex
import shutil
import subprocess

import pytest

from harness.support import EXAMPLES, assert_refused, lines, run
from mspacbot.agents import AGENTS, resolve_agent
from mspacbot.agents.parameter_files import load_params
from mspacbot.cli.app import parse
from mspacbot.display import progress
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.errors import BadInput
from mspacbot.evaluation.players import choose_player
from mspacbot.evolution.commands import playing_command
from mspacbot.evolution.folder import RunSettings, claim_run
from mspacbot.evolution.store import StoredRun
from mspacbot.files.profile import Arrows, Profile, read_profile

QUICK = ["--emulator", "simulated", "--frames", 900]
ONE_GENERATION = [*QUICK, "--generations", 1, "--games", 1, "--final-games", 0]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_versus_params_alone_are_for_the_same_agent_unless_they_name_another(tmp_path):
    (tmp_path / "x.json").write_text('{"recovery_frames": 5}')
    (tmp_path / "other.json").write_text('{"agent": "discovered", "params": {}}')
    (tmp_path / "my.rules").write_text(str(AGENTS["handa"].rules))
    sources = ["--versus-params", "x.json", "--versus-params", "other.json"]
    for agent in ("handa", "my.rules"):
        found = lines("bench", *QUICK, "--games", 1, "--agent", agent, *sources, cwd=tmp_path)
        assert [line["versus"]["agent"] for line in found] == [agent, "discovered"]


def test_each_of_several_players_is_compared_with_the_first():
    command = ["bench", *QUICK, "--games", 3, "--agent", "random"]
    both = lines(*command, "--versus", "handa", "--versus", "discovered")
    assert both == [lines(*command, "--versus", name)[0] for name in ("handa", "discovered")]
    unpaired = run(*command, "--versus", "handa", "--versus", "handa", "--versus-params", "poor")
    assert_refused(unpaired, 2, "one --versus-params for each")


@pytest.mark.parametrize(
    "words", ["bench --games 1 --games=2", "play --agent handa --agent random", "evolve r --seed 1 --seed 2"]
)
def test_an_option_of_one_value_is_refused_when_it_is_given_twice(words):
    with pytest.raises(BadInput, match="multiple times"):
        parse(words.split())


def test_compare_takes_two_python_agents_even_of_one_name(tmp_path):
    agents = []
    for name, sign in (("a", "-"), ("b", "+")):
        (tmp_path / name).mkdir()
        edit(shutil.copy(EXAMPLES / "greedy.py", tmp_path / name / "greedy.py"), "- meal", f"{sign} meal")
        agents += ["--agent", f"{name}/greedy.py:Greedy"]
        lines("evolve", f"run-{name}", *agents[-2:], *ONE_GENERATION, cwd=tmp_path)
    first, second = lines("compare", "run-a", "run-b", *agents, "--games", 3, cwd=tmp_path)
    (alone,) = lines("compare", "run-b", *agents[2:], "--games", 3, cwd=tmp_path)
    assert first["fitnesses"] != second["fitnesses"] == alone["fitnesses"]


def test_an_edited_result_counts_however_the_run_is_named(tmp_path):
    folder = tmp_path / "run"
    lines("evolve", folder, "--agent", "handa", *ONE_GENERATION)
    assert choose_player(None, str(folder)).agent is AGENTS["handa"]
    shutil.copytree(folder, tmp_path / "copy")
    edit(folder / "best.json", '"recovery_frames": 24.0', '"recovery_frames": 7')
    edit(folder / "best.rules", "eat_strength := 0.05", "eat_strength := 0.5")
    for values in (load_params("handa", folder), resolve_agent(folder).rules.values):
        assert (values["recovery_frames"], values["eat_strength"]) == (7, 0.5)
    edit(folder / "best.rules", "THEN go", "THEN shun")
    assert choose_player(None, str(folder)).rules_in(None) == choose_player(folder, None).rules_in(None)
    edited, unedited = lines("compare", folder, tmp_path / "copy", "--games", 3, "--plot", tmp_path / "c.svg")
    assert edited["fitness"] < unedited["fitness"] / 2
    assert "mean simulated score" in (tmp_path / "c.svg").read_text()
    edit(folder / "best.rules", "recovery_frames := 24", "recovery_frames := 8")
    with pytest.raises(BadInput, match="recovery_frames different values"):
        resolve_agent(folder)


@pytest.mark.parametrize("name", ["-x", "~", "a b\x1b[31m'"])
def test_printed_commands_do_what_they_say(tmp_path, name):
    def pasted(done):
        assert "\x1b" not in done.stdout + done.stderr
        command = re.search(r": mspacbot (.*)", done.stdout + done.stderr)[1]
        return subprocess.check_output(["bash", "-c", f"printf '%s\\n' {command}"], text=True).splitlines()

    options = ["--agent", "handa", "--edition", "arcade", *ONE_GENERATION]
    stopped = run("evolve", f"./{name}", *options, "--seconds", 0.001, cwd=tmp_path)
    playing = pasted(run(*pasted(stopped), cwd=tmp_path))
    meant = ["play", "--agent", tmp_path / name, "--edition", "arcade", "--emulator", "simulated"]
    assert lines(*playing, "--games", 1, cwd=tmp_path) == lines(*meant, "--games", 1)


@pytest.mark.parametrize(
    ("game", "wanted"),
    [
        ({}, {"emulator": None, "edition": None}),
        (
            {"emulator": "headless", "edition": "arcade", "rom": "/my set.zip"},
            {"emulator": "mame", "edition": "arcade", "rom": "/my set.zip"},
        ),
        ({"emulator": None, "program": "remake --fast"}, {"program": "remake --fast", "attach": None}),
        ({"emulator": None, "region": (-5, 0, 9, 9)}, {"region": (-5, 0, 9, 9)}),
        ({"emulator": None, "title": "-t", "profile": Profile(keys=Arrows(up="w"))}, {"attach": "-t"}),
    ],
)
def test_the_result_is_played_in_the_runs_own_game(tmp_path, game, wanted):
    method = {"agent": "handa", "optimiser": "es", "fitness": "score", "games": 1, "seed": 0, "params": {}}
    settings = RunSettings(**method, tune=("avoid_x1",), connection=ConnectionSettings(**game))
    with claim_run(tmp_path, settings, AGENTS["handa"]):
        _, options = parse(shlex.split(playing_command(StoredRun(tmp_path, AGENTS["handa"])))[1:])
    assert {name: getattr(options, name) for name in wanted} == wanted
    assert (options.profile and read_profile(options.profile)) == game.get("profile")


@pytest.mark.parametrize("length", [["--generations", 2], ["--budget", 130]])
@pytest.mark.parametrize("method", ["--optimiser=es", "--optimiser=cma", "--optimiser=spsa", "--discover"])
def test_the_plan_counts_the_games_that_are_played(tmp_path, method, length):
    more = ["--population", 7] * (method == "--discover")
    done = run(
        "evolve",
        tmp_path,
        method,
        "--agent",
        "handa",
        *QUICK,
        "--games",
        4,
        *length,
        *more,
        "--final-games",
        0,
    )
    played = json.loads((tmp_path / "state.json").read_text())["last"]["games"]
    assert f"simulator, in {played} games." in done.stdout
    assert ("the best so far" in done.stdout) == method.endswith("=es")


def test_progress_comes_in_lines_where_there_is_no_terminal(monkeypatch, caplog):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", -1)
    with caplog.at_level("INFO"), progress.progress_bar("Pruning", shown=True) as bar:
        bar.show(0.25)
    assert caplog.messages == ["Pruning: 25%."]


def test_a_run_of_an_earlier_releases_discovered_rules_goes_on_with_them(tmp_path):
    old, folder = tmp_path / "old.rules", tmp_path / "run"
    old.write_text(
        "TERM lead2 IS poor := (-11, 1) (23, 0) RULE Shun-lead2: IF lead2 IS poor THEN shun WITH 2"
    )
    short = ["--final-games", 0, "--games", 1, "--generations"]
    lines("evolve", folder, "--agent", old, "--emulator", "simulated", "--frames", 600, *short, 1)
    for name, changes in (("run.json", {"rules": None}), ("best.json", {})):
        content = json.loads((folder / name).read_text())
        (folder / name).write_text(json.dumps(content | {"agent": "discovered"} | changes))
    assert len(lines("evolve", folder, *short, 2)) == 1
    assert [*resolve_agent(folder).rules.values] == ["lead2_poor_x1", "lead2_poor_x2", "shun_lead2_weight"]
