import statistics

import numpy as np
import pytest

from mspacbot.evaluation.statistics import summarise, summarise_gain


@pytest.mark.parametrize(
    ("count", "quantile"),
    [(2, 12.7062), (3, 4.3027), (10, 2.2622), (30, 2.0452), (100, 1.9842), (10_001, 1.9602)],
)
def test_the_interval_is_students(count, quantile):
    values = [1000.0 * value for value in range(count)]
    summary, error = summarise(values), statistics.stdev(values) / count**0.5
    assert (summary.ci95[1] - summary.mean) / error == pytest.approx(quantile, abs=1e-4)


def games_until_sure(gains, sequential):
    for count in range(2, len(gains) + 1, 4):
        if summarise_gain([0] * count, gains[:count], sequential).differs_from_0:
            return count
    return None


def test_looking_after_every_few_games_misleads_students_interval_but_not_the_sequential_one():
    equal = np.random.default_rng(0).normal(0, 1, (60, 80)).tolist()
    students, sequential = (sum(bool(games_until_sure(each, way)) for each in equal) for way in (False, True))
    assert sequential <= 3 < 8 < students


def test_a_clear_lead_is_sure_after_a_few_games_and_equal_games_never():
    assert games_until_sure(np.random.default_rng(0).normal(2, 1, 80).tolist(), sequential=True) <= 14
    assert games_until_sure([0] * 30, sequential=True) is None
