import json
from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mspacbot.agents import AGENTS
from mspacbot.agents.parameter_files import load_params, owner_of
from mspacbot.cli.app import parse
from mspacbot.display import rule_plots
from mspacbot.errors import BadInput
from mspacbot.evolution import choosing

TEXT = json.dumps({"version": 1, "agent": "handa", "params": {"avoid_x1": 3, "chase_x2": 77.5}}, indent=2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_notepads_files_read_like_any_other(tmp_path, encoding):
    path = tmp_path / "my paramètres.json"
    path.write_text(TEXT, encoding=encoding, newline="\r\n")
    assert load_params("handa", path) == load_params("handa", None) | {"avoid_x1": 3, "chase_x2": 77.5}


def test_a_file_may_hold_the_names_alone_and_tells_its_agent(tmp_path):
    (tmp_path / "best.json").write_text('{"p1": 9}')
    assert owner_of(str(tmp_path)).name == "gallagher"
    assert load_params("gallagher", tmp_path)["p1"] == 9


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"params": {"avoid_x3": 1}}', "no parameter 'avoid_x3'"),
        ('{"avoid_x1": NaN}', "avoid_x1 is nan"),
        ('{"avoid_x1": -1}', "avoid_x1 is -1"),
        ('{"avoid_x1": 1e999}', "avoid_x1 is inf"),
        ('{"avoid_x1": "3,5"}', "avoid_x1 is '3,5'"),
        ('{"avoid_x1": true}', "avoid_x1 is True"),
        ('{"avoid_x1": 50, "avoid_x2": 50}', "avoid_x1 .* less than avoid_x2"),
        ('{"avoid_x1": 1, "avoid_x1": 2}', "'avoid_x1' is given twice"),
        ('{"avoid_x1": 1, "params": {}}', "avoid_x1 stands outside"),
        ('{"avoid_x1": 1,}', "line 1 column 1.*trailing commas"),
        ('{\n"avoid_x1": 1 // near\n}', "line 2 column 15.*comments"),
        ("{'avoid_x1': 1}", "double quotes"),
        ('{"avoid_x1": 1,5}', "decimal commas"),
        ('{"avoid_x1": 1 "avoid_x2": 9}', "Expecting ','"),
        ("", "Expecting value"),
        ('{"Agent": "handa", "params": {}}', "'Agent'. Did you mean 'agent'"),
        ('{"agnet": "handa", "params": {}}', "Did you mean 'agent'"),
        ('{"parameters": {"avoid_x1": 1}}', "Did you mean 'params'"),
        ('{"avoid_x22": 50, "params": {}}', "avoid_x22 stands outside.*Did you mean 'avoid_x2'"),
        ('{"version": 2, "params": {}}', "Upgrade"),
        ('{"version": "one", "params": {}}', "Make it the number 1"),
        ('{"agent": "Handa ", "params": {}}', "one of: lookahead, discovered"),
        ('{"agent": "gallagher", "params": {}}', "Change --agent"),
        ("[1]", "one JSON object"),
        ("[" * 100_000, "not a parameter file"),
        (" " * 1_000_001, "over 1 MB"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_files_are_refused_by_cause(tmp_path, text, words):
    (tmp_path / "p.json").write_text(text)
    with pytest.raises((BadInput), match=words):
        load_params("handa", tmp_path / "p.json")


@pytest.mark.parametrize("name", ["comment", "notes", "remarks", "description", "date", "score", "author"])
def test_notes_beside_the_parameters_are_passed_over(tmp_path, name):
    (tmp_path / "p.json").write_text(f'{{"{name}": "mine", "params": {{"avoid_x1": 3}}}}')
    assert load_params("handa", tmp_path / "p.json")["avoid_x1"] == 3


@pytest.mark.parametrize("agent", ["handa", "gallagher"])
@given(seed=st.integers(0, 2**32 - 1), spread=st.sampled_from([0.1, 10, 1e6]))
def test_any_proposal_is_repaired_into_valid_parameters(agent, seed, spread):
    space = AGENTS[agent].space
    params = space.repair(np.random.default_rng(seed).normal(0, spread, len(space.names)))
    assert space.complete(params) == params
    assert all(sum(params[name] for name in group) == pytest.approx(1) for group in space.groups)


@pytest.mark.parametrize(
    ("agent", "preset"), [(name, preset) for name, kind in AGENTS.items() for preset in kind.presets]
)
def test_presets_are_whole_and_belong_to_one_agent(agent, preset):
    assert list(load_params(agent, preset)) == AGENTS[agent].space.names
    assert owner_of(preset).name == agent


def test_one_value_changes_only_itself_in_the_arcade_game(tmp_path):
    (tmp_path / "one.json").write_text('{"hunt": 3}')
    defaults = load_params("lookahead", None, "arcade")
    assert defaults != load_params("lookahead", None, "atari")
    assert load_params("lookahead", tmp_path / "one.json", "arcade") == defaults | {"hunt": 3}


def test_a_run_in_an_attached_window_starts_from_the_defaults_of_its_edition(tmp_path, monkeypatch):
    monkeypatch.setattr(choosing, "open_connection", lambda _: nullcontext(SimpleNamespace(edition="arcade")))
    settings, _, _ = choosing.choose_run(parse(["evolve", str(tmp_path), "--attach"])[1])
    assert (settings.connection.edition, settings.params) == (
        "arcade",
        load_params("lookahead", None, "arcade"),
    )


def test_the_plot_of_close_is_the_curve_that_the_search_uses():
    params = load_params("lookahead", None)
    (curve,) = next(
        axes for axes in rule_plots.terms(AGENTS["lookahead"].rules).axes if axes.get_title() == "ghost"
    ).lines
    halfway = (params["close_x1"] + params["close_x2"]) / 2
    assert np.interp(halfway, *curve.get_data()) == pytest.approx(0.5**3, abs=0.01)
