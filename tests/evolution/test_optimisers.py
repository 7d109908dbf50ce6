import numpy as np
import pytest

from mspacbot.agents import AGENTS
from mspacbot.agents.parameter_files import load_params
from mspacbot.evolution.cma import Cma
from mspacbot.evolution.es import OnePlusOne
from mspacbot.evolution.pbil import Pbil

SPACE, START = AGENTS["handa"].space, load_params("handa", "poor")
GOAL = np.array([20, 50, 40, 120, 10, 30])


def closeness(params):
    return -float(np.linalg.norm((SPACE.vector(params) - GOAL) / SPACE.steps))


@pytest.mark.parametrize("build", [OnePlusOne, lambda *given: Pbil(*given, learning_rate=0.3), Cma])
def test_each_optimiser_climbs_a_hill_within_bounds(build):
    optimiser = build(SPACE, START, 0)
    for _ in range(150):
        candidates = optimiser.ask()
        assert all(SPACE.complete(candidate) == candidate for candidate in candidates)
        optimiser.tell([closeness(candidate) for candidate in candidates])
    assert closeness(optimiser.best) > closeness(START) / 10


def test_es_measures_a_lucky_parent_again():
    es = OnePlusOne(SPACE, START, 0)
    lucky = es.ask()[1]
    es.tell([1, 1000])
    parent, child = es.ask()
    assert parent == lucky
    assert es.tell([2, 3]) == 3
    assert es.best == child


def test_es_keeps_its_step_size_at_one_success_in_five():
    es, scales = OnePlusOne(SPACE, START, 0), []
    for child in (1, -1, -1, -1, -1):
        es.ask()
        es.tell([0, child])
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
    assert pbil.tell([float(index == 7) for index in range(25)]) == 1 / 25
    assert space.vector(pbil.best) == pytest.approx(0.95 * space.vector(start) + 0.05 * population[7])


def test_annealing_narrows_the_search():
    pbil = Pbil(SPACE, load_params("handa", None), 0, anneal=0.5)
    spreads = []
    for _ in range(8):
        spreads.append(np.std([candidate["chase_x2"] for candidate in pbil.ask()]))
        pbil.tell([0] * 25)
    assert spreads[-1] < spreads[0] / 50
