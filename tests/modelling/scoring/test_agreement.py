import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from modelling.scoring.agreement import Tally
from modelling.scoring.bootstrap import Weights, estimate


def tally(*raters, counts=None, clusters=None):
    """Of one label."""
    marks = np.array(raters, dtype=np.int8)[:, :, None]
    counts = np.ones(marks.shape[1], dtype=int) if counts is None else np.array(counts)
    return Tally(["X"], np.full_like(marks[0], -1), marks, counts, clusters)


def alpha_by_definition(units):
    units = [[mark for mark in unit if mark >= 0] for unit in units]
    units = [unit for unit in units if len(unit) > 1]
    marks = [mark for unit in units for mark in unit]
    if len(set(marks)) < 2:
        return None
    observed = sum(sum(a != b for a in unit for b in unit) / (len(unit) - 1) for unit in units) / len(marks)
    expected = sum(a != b for a in marks for b in marks) / (len(marks) * (len(marks) - 1))
    return 1 - observed / expected


def test_alpha_of_a_case_worked_by_hand():
    # 20 marks, 6 of them yes, and 4 units that clash: 1 - 19 * 4 / (6 * 14).
    found = tally([0, 1, 0, 0, 0, 0, 0, 0, 1, 0], [1, 1, 1, 0, 0, 1, 0, 0, 0, 0])
    assert found.alpha().macro.value == pytest.approx(2 / 21)


@given(st.integers(2, 5).flatmap(lambda n: st.lists(st.tuples(*[st.integers(-1, 1)] * n), min_size=1)))
def test_alpha_follows_its_definition_with_any_raters_and_gaps(units):
    assert tally(*zip(*units, strict=True)).alpha().macro.value == pytest.approx(alpha_by_definition(units))


@pytest.mark.filterwarnings("ignore")
@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 1), st.integers(1, 9)), min_size=1))
def test_kappa_equals_scikit_learns(rows):
    one, other, counts = zip(*rows, strict=True)
    found = tally(one, other, counts=counts)
    expected = cohen_kappa_score(one, other, labels=[0, 1], sample_weight=counts)
    assert found.compare(*found.answers).macro.kappa == (
        None if np.isnan(expected) else pytest.approx(expected)
    )


def share_interval(values, clusters):
    weights = Weights(np.ones(len(values)), clusters)
    return estimate((weights @ values[:, None] / (weights @ np.ones((len(values), 1))))[:, 0]).interval


def test_intervals_draw_whole_clusters():
    values = np.repeat([0, 1] * 50, 16)
    assert share_interval(values, np.arange(1600)) == pytest.approx((0.4755, 0.5245), abs=0.004)
    assert share_interval(values, np.arange(1600) // 16) == pytest.approx((0.402, 0.598), abs=0.015)


def test_a_few_clusters_or_no_variation_give_no_interval():
    assert share_interval(np.ones(90), np.arange(90)) is None
    assert share_interval(np.arange(90) % 2, np.arange(90) // 10) is None
