"""What was stored with a release still opens, and what was written against one still works."""

import inspect
import json
import shutil

import pytest
from PIL import Image

import mspacbot
from harness.support import RELEASED, lines, maze_pictures, run, slow
from mspacbot import Bot, Phase, Stick, World
from mspacbot.agents.parameter_files import load_params
from mspacbot.evaluation.players import choose_player
from mspacbot.files.profile import read_profile

RUNS = [str(path.relative_to(RELEASED.parent)) for path in sorted(RELEASED.parent.glob("[7f]*/run-*"))]
LAST = RELEASED.parent / "112c7b5"
RETIRED = {"tidy", "lure", "boldness", "detour"}  # with the rules and the preset that they served
PLAYING = (
    "json edition attach region emulator agent params seed delay rom private profile stop-key games seconds "
    "frames speed sticky ghosts"
)
FLAGS = {
    "play": f"{PLAYING} record show",
    "bench": f"{PLAYING} fitness workers scheduler versus versus-params deaths",
    "evolve": f"{PLAYING} fitness workers scheduler optimiser generations population learning-rate anneal "
    "final-games",
    "replay": "json edition agent params seed delay video show",
    "calibrate": "json edition attach region image save",
    "doctor": "json edition rom private",
}


def has(found, names):
    return set(names.split()) <= set(found)


def test_the_recording_replays_whole_and_says_why_decisions_differ():
    done = run("replay", RELEASED / "recording-lookahead", "--json")
    frames = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, "mspacbot 0.1.0 made the recording" in done.stderr) == (0, True)
    assert len(frames) == len((RELEASED / "recording-lookahead/steps.jsonl").read_text().splitlines())
    assert 0.6 < sum(frame["stick"] == frame["recorded_stick"] for frame in frames) / len(frames) < 1
    last = frames[-1]
    assert has(last, "frame rules phase score lives level pacman ghosts fruit dots pills edible_frames")
    assert has(last["pacman"], "x y steps_to_intersection")
    assert has(
        last["ghosts"][0], "x y name edible flashing eaten in_pen steps_to_intersection steps_from_her"
    )


def test_the_recording_of_handa_replays_whole():
    folder = RELEASED.parent / "fe75e5a" / "recording-handa"
    frames = lines("replay", folder)
    assert len(frames) == len((folder / "steps.jsonl").read_text().splitlines())
    assert all(frame["stick"] == frame["recorded_stick"] for frame in frames)


@pytest.mark.parametrize("name", [slow(name) if name.endswith("cma") else name for name in RUNS])
def test_a_run_keeps_every_game_and_goes_on_from_its_result(tmp_path, name):
    folder = shutil.copytree(RELEASED.parent / name, tmp_path / "run")
    journal, best = (folder / "games.jsonl").read_bytes(), json.loads((folder / "best.json").read_text())
    command = ["evolve", folder, "--workers", 1, "--final-games", 0, "--generations"]
    assert lines(*command, best["generation"]) == []
    assert json.loads((folder / "run.json").read_text())["version"] == 3
    again = json.loads((folder / "best.json").read_text())
    kept = {name: value for name, value in best["params"].items() if name not in RETIRED}
    assert {name: again["params"][name] for name in kept} == pytest.approx(kept)
    optimiser = json.loads((folder / "state.json").read_text())["optimiser"]
    assert optimiser["best"].items() <= again["params"].items()
    (line,) = lines(*command, best["generation"] + 1, plots=name.endswith("cma"))
    assert has(line, "generation fitness least mean most")
    assert (
        (folder / "games.jsonl").read_bytes().startswith(journal + b'{"generation":%d' % line["generation"])
    )


@pytest.mark.parametrize("name", RUNS)
def test_the_parameters_load(name):
    path = RELEASED.parent / name / "best.json"
    stored = json.loads(path.read_text())
    loaded = load_params(stored["agent"], path)
    assert stored["params"].keys() - loaded.keys() <= RETIRED
    assert all(loaded[name] == value for name, value in stored["params"].items() if name not in RETIRED)


@pytest.mark.parametrize("name", ["run-discover", "run-rules", "run-spsa"])
def test_a_run_of_format_3_plays_its_result_and_goes_on(tmp_path, name):
    folder = shutil.copytree(LAST / name, tmp_path / "run")
    history = (folder / "generations.jsonl").read_text()
    assert (
        lines("bench", "--agent", folder, "--emulator", "simulated", "--games", 1, "--frames", 500)[0]["mean"]
        > 0
    )
    generation = json.loads(history.splitlines()[-1])["generation"] + 1
    lines("evolve", folder, "--workers", 1, "--final-games", 0, "--generations", generation)
    again = (folder / "generations.jsonl").read_text()
    assert (again.startswith(history), json.loads(again.splitlines()[-1])["generation"]) == (True, generation)


def test_a_recording_of_format_2_replays_to_the_same_sticks():
    steps = map(json.loads, (LAST / "recording-mine/steps.jsonl").read_text().splitlines())
    assert [frame["stick"] for frame in lines("replay", LAST / "recording-mine")] == [
        step["stick"] for step in steps
    ]


@pytest.mark.parametrize("release", ["7391e0e", "fe75e5a"])
def test_the_profile_loads(release):
    path = RELEASED.parent / release / "profile.json"
    stored, profile = json.loads(path.read_text()), read_profile(path)
    assert (profile.edition, profile.viewport.width) == (stored["edition"], stored["viewport"]["width"])
    assert {name: list(rgb) for name, rgb in profile.colours.items()} == stored["colours"]


def test_the_python_names():
    assert has(mspacbot.__all__, "Bot Phase Stick World")
    arguments = [(each.name, each.default) for each in inspect.signature(Bot).parameters.values()]
    assert arguments[:5] == [
        ("agent", "lookahead"),
        ("edition", "atari"),
        ("params", None),
        ("delay", 0),
        ("seed", 0),
    ]
    assert [(stick.name, stick.value) for stick in Stick] == list(
        zip(("NOOP", "UP", "RIGHT", "LEFT", "DOWN"), range(5), strict=True)
    )
    assert has(
        Phase,
        "ready playing life_lost level_change game_over title demo unreadable boot attract push_start "
        "ghost_eaten intermission",
    )
    assert " ".join(World._fields).startswith(
        "phase score lives level pacman ghosts fruit dots pills edible_frames"
    )
    bot = Bot(agent="handa", edition="atari", params={"avoid_x1": 5}, delay=None, seed=1, colours=None)
    bot.act(frame=maze_pictures()[0], elapsed=2)
    assert (list(bot.decision.fired), bot.measured_delay, bot.in_game) == (["Eat"], None, True)
    bot.reset(seed=2)


@pytest.mark.parametrize(
    ("agent", "presets"),
    [("lookahead", "tuned untuned"), ("handa", "hand evolved poor"), ("gallagher", "h1 h2 h3")],
)
def test_the_presets(agent, presets):
    for preset in presets.split():
        assert Bot(agent, params=preset).act(maze_pictures()[0]) is not Stick.NOOP


@pytest.mark.parametrize("command", FLAGS)
def test_the_flags(command):
    words = run(command, "--help").stdout.replace("[", " ").replace("]", " ").split()
    assert has((word.removeprefix("--") for word in words if word.startswith("--")), FLAGS[command])


def test_the_json_keys(tmp_path):
    short = ["--agent", "random", "--frames", 300, "--games", 2]
    game, _ = lines("play", "--emulator", "headless", *short)
    assert has(game, "score level frames seed end step_ms fps delay steps levels disturbed out_of_time")
    assert has(game["step_ms"], "p50 p99")
    (line,) = lines("bench", *short, "--versus", "handa", "--workers", 1)
    for side in (line, line["versus"]):
        assert has(side, "agent games seeds scores mean median best ci95 fitness fitnesses cut_short")
    assert has(line, "difference difference_ci95")
    assert has(
        line["breakdown"],
        "points frames_per_level ghosts_per_pill deaths points_per_10k_frames deaths_per_10k_frames by_game",
    )
    Image.fromarray(maze_pictures()[0]).resize((320, 420)).save(tmp_path / "shot.png")
    assert has(
        lines("calibrate", "--image", tmp_path / "shot.png")[0], "edition x y width height scanlines colours"
    )


@pytest.mark.parametrize("edition", ["atari", "arcade"])
def test_stored_parameters_of_discovered_play_with_the_rules_that_they_were_for(edition, tmp_path):
    content = json.loads((LAST / f"discovered-{edition}.json").read_text())
    content["params"] = {name: 0.9 * value for name, value in content["params"].items()}
    (path := tmp_path / "best.json").write_text(json.dumps(content))
    for agent in ("discovered", None):
        assert choose_player(agent, str(path)).params_in(edition) == pytest.approx(content["params"])
    assert "Shun-prey-slack" in str(choose_player("discovered", content["params"]).rules_in(edition))
    assert "Shun-prey-slack" not in str(choose_player("discovered", {}).rules_in(edition))
    Bot("discovered", edition, path)
