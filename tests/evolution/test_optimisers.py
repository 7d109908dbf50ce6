import itertools

import msgspec
import numpy as np
import pytest

from mspacbot.agents import AGENTS
from mspacbot.agents.parameter_files import load_params
from mspacbot.agents.parameters import Parameter, ParameterSpace
from mspacbot.evolution.cma import Cma
from mspacbot.evolution.es import OnePlusOne
from mspacbot.evolution.optimiser import Outcome
from mspacbot.evolution.pbil import Pbil
from mspacbot.evolution.race import Race
from mspacbot.evolution.spsa import Spsa

START = dict(list(load_params("handa", "poor").items())[:6])
SPACE = AGENTS["handa"].space.only(START, load_params("handa", "poor"))
GOAL = np.array([20, 50, 40, 120, 10, 30])


def closeness(params):
    return -float(np.linalg.norm((SPACE.vector(params) - GOAL) / SPACE.steps))


def generation(optimiser, games, play, rng=None, space=SPACE):
    """The candidates, and how many games each played."""
    candidates = optimiser.ask(space, rng or np.random.default_rng(0))
    assert all(space.complete(candidate) == pytest.approx(candidate) for candidate in candidates)
    played = [[] for _ in candidates]
    while (wanted := optimiser.games_wanted(played, games)) != [*map(len, played)]:
        for candidate, own, count in zip(candidates, played, wanted, strict=True):
            own += [Outcome(play(candidate), 0) for _ in range(count - len(own))]
    optimiser.tell(space, candidates, played)
    return candidates, wanted


def stored_and_read(optimiser):
    return msgspec.json.decode(msgspec.json.encode(optimiser), type=type(optimiser))


@pytest.mark.parametrize(
    "optimiser",
    [
        OnePlusOne(best=START),
        Pbil(best=START, population=25, learning_rate=0.3),
        Cma(best=START),
    ],
)
def test_each_optimiser_climbs_a_hill_within_bounds_from_its_stored_state(optimiser):
    rng = np.random.default_rng(0)
    for number in range(150):
        optimiser = optimiser if number % 25 else stored_and_read(optimiser)
        generation(optimiser, 1, closeness, rng)
    assert closeness(optimiser.best) > closeness(START) / 10


def test_cma_goes_on_exactly_from_its_stored_state_or_else_from_its_result():
    cma, rng = Cma(best=START), np.random.default_rng(0)
    for _ in range(10):
        generation(cma, 1, closeness, rng)
    stored, elsewhere = stored_and_read(cma), stored_and_read(cma)
    # On another computer, the same seeds may draw other points.
    elsewhere.told = [(seed + 1, costs) for seed, costs in elsewhere.told]
    assert generation(elsewhere, 1, closeness) == generation(Cma(best=cma.best), 1, closeness)
    assert generation(stored, 1, closeness) == generation(cma, 1, closeness)
    assert stored == cma


def test_es_measures_a_lucky_parent_again():
    es, fitnesses, rng = OnePlusOne(best=START), iter([1, 1000, 2, 3]), np.random.default_rng(0)
    (_, lucky), _ = generation(es, 1, lambda params: next(fitnesses), rng)
    (parent, child), _ = generation(es, 1, lambda params: next(fitnesses), rng)
    assert (parent, es.best) == (lucky, child)


def test_es_keeps_its_step_size_at_one_success_in_five():
    es, scales = OnePlusOne(best=START), []
    for child in (1, -1, -1, -1, -1):
        es.tell(SPACE, [START, START], [[Outcome(0, 0)], [Outcome(child, 0)]])
        scales.append(es.scale)
    assert scales == sorted(scales, reverse=True)
    assert (scales[0], scales[-1]) == pytest.approx((1.5, 1))


def test_pbil_samples_and_learns_as_the_paper_says():
    space, start = AGENTS["gallagher"].space, load_params("gallagher", "h1")
    pbil, fitnesses = Pbil(best=start, population=25, learning_rate=0.05), (index == 7 for index in range(25))
    candidates, _ = generation(pbil, 1, lambda params: next(fitnesses), space=space)
    population = np.array([space.vector(candidate) for candidate in candidates])
    assert len(population) == 25
    assert 0.5 < population[:, 0].std() < 1.5
    assert 0.005 < population[:, 1:].std(axis=0).mean() < 0.011
    assert space.vector(pbil.best) == pytest.approx(0.95 * space.vector(start) + 0.05 * population[7])


def test_annealing_narrows_the_search():
    pbil = Pbil(best=START, population=25, learning_rate=0.05, anneal=0.5)
    spreads = [np.std([each["chase_x2"] for each in generation(pbil, 1, closeness)[0]]) for _ in range(8)]
    assert spreads[-1] < spreads[0] / 50


@pytest.mark.parametrize(
    ("lead", "games", "wins"), [(-50, 1, False), (3, 9, False), (8, 9, True), (50, 3, True)]
)
def test_a_race_is_short_when_it_is_clear_and_long_when_it_is_close(lead, games, wins):
    race, parents = Race(best=START), itertools.cycle([100, 80, 120])
    _, played = generation(race, 9, lambda params: next(parents) if params == START else 100 + lead)
    assert (played, race.best != START) == ([max(games, 3), games], wins)


def test_a_race_pools_the_parents_games_until_it_knows_enough():
    race, parents = Race(best=START), itertools.cycle([100, 80, 120])
    played = [
        generation(race, 3, lambda params: next(parents) if params == START else 0)[1] for _ in range(9)
    ]
    assert played == [[3, 1]] + [[1, 1]] * 6 + [[0, 1]] * 2


@pytest.mark.parametrize(("build", "games"), [(Race, 9), (Cma, 3)])
def test_a_hill_is_climbed_through_noise(build, games):
    rng, optimiser = np.random.default_rng(0), build(best=START)
    for _ in range(100):
        generation(optimiser, games, lambda params: closeness(params) + rng.normal(0, 3), rng)
    assert closeness(optimiser.best) > closeness(START) / 2


@pytest.mark.parametrize("scale", [0.001, 1000])
def test_spsa_finds_the_few_of_30_parameters_that_matter_through_noise_at_any_scale(scale):
    space = ParameterSpace(tuple(Parameter(f"p{index}", 0, -50, 50, 1) for index in range(30)))
    rng, spsa = np.random.default_rng(0), Spsa(best=space.complete({}), centre=space.complete({}), pairs=8)

    def play(params):
        return scale * (rng.normal(0, 100) - ((space.vector(params)[:5] - 6) ** 2).sum())

    for _ in range(100):
        generation(spsa, 1, play, rng, space)
    found = space.vector(spsa.best)
    assert found[:5] == pytest.approx([6] * 5, abs=2)
    assert np.abs(found[5:]).mean() < 2


def test_spsa_climbs_a_hill_from_its_stored_state_to_within_its_reach():
    """Bounds that cut its pairs short shift its result, but by no more than their two steps."""
    rng, spsa = np.random.default_rng(0), Spsa(best=START, centre=START, pairs=8)
    for _ in range(150):
        generation(spsa := stored_and_read(spsa), 1, closeness, rng)
    assert SPACE.vector(spsa.best) / SPACE.steps == pytest.approx(GOAL / SPACE.steps, abs=2)


def test_spsa_stays_put_while_no_game_differs():
    spsa = Spsa(best=START, centre=START, pairs=2)
    generation(spsa, 1, lambda params: 7)
    assert spsa.best == pytest.approx(START)


@pytest.mark.parametrize("names", [["avoid_x1"], ["avoid_x2", "eat_strength"]])
def test_a_part_of_the_parameters_stays_valid_beside_the_rest(names):
    whole, rest = AGENTS["handa"].space, load_params("handa", None)
    for extreme in (-1e6, 1e6):
        params = rest | whole.only(names, rest).repair(np.full(len(names), extreme))
        assert [name for name in rest if whole.complete(params)[name] != rest[name]] == names
