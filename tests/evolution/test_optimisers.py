import itertools
from functools import partial

import numpy as np
import pytest

from mspacbot.agents import AGENTS
from mspacbot.evolution.cma import Cma
from mspacbot.evolution.es import OnePlusOne
from mspacbot.evolution.pbil import Pbil
from mspacbot.evolution.race import Race
from mspacbot.parameter_files import load_params

START = dict(list(load_params("handa", "poor").items())[:6])
SPACE = AGENTS["handa"].space.only(START, load_params("handa", "poor"))
GOAL = np.array([20, 50, 40, 120, 10, 30])


def closeness(params):
    return -float(np.linalg.norm((SPACE.vector(params) - GOAL) / SPACE.steps))


@pytest.mark.parametrize(
    "build", [OnePlusOne, lambda *given: Pbil(*given, learning_rate=0.3), partial(Cma, plain=True)]
)
def test_each_optimiser_climbs_a_hill_within_bounds(build):
    optimiser = build(SPACE, START, 0)
    for _ in range(150):
        candidates = optimiser.ask()
        assert all(SPACE.complete(candidate) == candidate for candidate in candidates)
        optimiser.tell([[closeness(candidate)] for candidate in candidates])
    assert closeness(optimiser.best) > closeness(START) / 10


def test_es_measures_a_lucky_parent_again():
    es = OnePlusOne(SPACE, START, 0)
    lucky = es.ask()[1]
    es.tell([[1], [1000]])
    parent, child = es.ask()
    assert parent == lucky
    assert es.tell([[2], [3]]) == 3
    assert es.best == child


def test_es_keeps_its_step_size_at_one_success_in_five():
    es, scales = OnePlusOne(SPACE, START, 0), []
    for child in (1, -1, -1, -1, -1):
        es.ask()
        es.tell([[0], [child]])
        scales.append(es.scale)
    assert scales == sorted(scales, reverse=True)
    assert (scales[0], scales[-1]) == pytest.approx((1.5, 1))


def test_pbil_samples_and_learns_as_the_paper_says():
    space, start = AGENTS["gallagher"].space, load_params("gallagher", "h1")
    pbil = Pbil(space, start, 0)
    population = np.array([space.vector(candidate) for candidate in pbil.ask()])
    assert len(population) == 25
    assert 0.5 < population[:, 0].std() < 1.5
    assert 0.005 < population[:, 1:].std(axis=0).mean() < 0.011
    assert pbil.tell([[float(index == 7)] for index in range(25)]) == 1 / 25
    assert space.vector(pbil.best) == pytest.approx(0.95 * space.vector(start) + 0.05 * population[7])


def test_annealing_narrows_the_search():
    pbil = Pbil(SPACE, load_params("handa", None), 0, anneal=0.5)
    spreads = []
    for _ in range(8):
        spreads.append(np.std([candidate["chase_x2"] for candidate in pbil.ask()]))
        pbil.tell([[0]] * 25)
    assert spreads[-1] < spreads[0] / 50


def generation(optimiser, games, play):
    """The games that each candidate played."""
    candidates = optimiser.ask()
    played = [[] for _ in candidates]
    while (wanted := optimiser.games_wanted(played, games)) != [*map(len, played)]:
        for candidate, own, count in zip(candidates, played, wanted, strict=True):
            own += [play(candidate) for _ in range(count - len(own))]
    optimiser.tell(played)
    return wanted


@pytest.mark.parametrize(
    ("lead", "games", "wins"), [(-50, 1, False), (3, 9, False), (8, 9, True), (50, 3, True)]
)
def test_a_race_is_short_when_it_is_clear_and_long_when_it_is_close(lead, games, wins):
    race, parents = Race(SPACE, START, 0), itertools.cycle([100, 80, 120])
    played = generation(race, 9, lambda params: next(parents) if params == START else 100 + lead)
    assert (played, race.best != START) == ([max(games, 3), games], wins)


def test_a_race_pools_the_parents_games_until_it_knows_enough():
    race, parents = Race(SPACE, START, 0), itertools.cycle([100, 80, 120])
    played = [generation(race, 3, lambda params: next(parents) if params == START else 0) for _ in range(9)]
    assert played == [[3, 1]] + [[1, 1]] * 6 + [[0, 1]] * 2


@pytest.mark.parametrize(("build", "games"), [(Race, 9), (Cma, 3)])
def test_a_hill_is_climbed_through_noise(build, games):
    dice, optimiser = np.random.default_rng(0), build(SPACE, START, 0)
    for _ in range(100):
        generation(optimiser, games, lambda params: closeness(params) + dice.normal(0, 3))
    assert closeness(optimiser.best) > closeness(START) / 2


@pytest.mark.parametrize("names", [["avoid_x1"], ["avoid_x2", "eat_strength"]])
def test_a_part_of_the_parameters_stays_valid_beside_the_rest(names):
    whole, rest = AGENTS["handa"].space, load_params("handa", None)
    for extreme in (-1e6, 1e6):
        params = rest | whole.only(names, rest).repair(np.full(len(names), extreme))
        assert [name for name in rest if whole.complete(params)[name] != rest[name]] == names


def test_cma_draws_the_same_whichever_eigenvectors_the_processor_finds(monkeypatch):
    space, eigh = AGENTS["handa"].space, np.linalg.eigh
    expected = Cma(space, space.complete({}), seed=1).ask()
    monkeypatch.setattr(np.linalg, "eigh", lambda matrix: (eigh(matrix)[0][::-1], -eigh(matrix)[1][:, ::-1]))
    assert Cma(space, space.complete({}), seed=1).ask() == [pytest.approx(each) for each in expected]
