import statistics

import pytest

from mspacbot.evaluation.statistics import summarise


@pytest.mark.parametrize(
    ("count", "quantile"),
    [(2, 12.7062), (3, 4.3027), (10, 2.2622), (30, 2.0452), (100, 1.9842), (10_001, 1.9602)],
)
def test_the_interval_is_students(count, quantile):
    values = [1000.0 * value for value in range(count)]
    summary, error = summarise(values), statistics.stdev(values) / count**0.5
    assert (summary.ci95[1] - summary.mean) / error == pytest.approx(quantile, abs=1e-4)
