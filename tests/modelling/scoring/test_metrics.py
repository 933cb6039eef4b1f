import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support

from modelling.core.reduction import single_classes
from modelling.core.splits import stratified
from modelling.scoring import metrics
from modelling.scoring.metrics import Counts
from modelling.scoring.quality import resampled


@given(st.integers(1, 30), st.integers(0, 1000))
def test_figures_equal_scikit_learns(count, seed):
    truth, answers = (np.random.default_rng(seed).random((2, count, 4)) < 0.3).astype(int)
    counts = Counts.of(truth, answers)

    def theirs(average):
        return precision_recall_fscore_support(truth, answers, average=average, zero_division=np.nan)

    np.testing.assert_allclose([counts.precision, counts.recall, counts.f1, counts.support], theirs(None))
    np.testing.assert_allclose([counts.micro_f1, counts.macro_f1], [theirs("micro")[2], theirs("macro")[2]])
    if truth.any():
        assert counts.weighted_f1 == pytest.approx(theirs("weighted")[2])


def test_unknown_is_left_out_and_undefined_is_none():
    scores = metrics.scores(Counts.of(np.array([[1, -1], [1, 0]]), np.array([[1, 1], [0, 0]])), ["a", "b"])
    assert scores.per_label == {
        "a": metrics.LabelScore(1, 0.5, 2 / 3, 2),
        "b": metrics.LabelScore(None, None, None, 0),
    }
    assert scores.macro_f1 == 2 / 3


def test_intervals_match_theory_and_widen_when_items_come_in_groups():
    truth = np.tile([1, 0], (400, 1))
    answers = np.repeat([[1, 0], [0, 1]], [320, 80], axis=0)
    assert metrics.interval(resampled(truth, answers).micro_f1) == pytest.approx((0.761, 0.839), abs=0.01)
    low, high = metrics.interval(resampled(truth, answers, np.arange(400) // 16).micro_f1)
    assert high - low == pytest.approx(4 * 0.078, abs=0.05)


def test_calibration_error():
    confidence = np.array([0.95] * 10 + [0.5] * 10)
    assert metrics.calibration_error(confidence, np.arange(20) % 2) == pytest.approx(0.225)


def test_the_commonest_combination_is_a_class_and_others_take_their_most_frequent_label():
    sets = [["a", "b"], ["a", "b"], ["a", "b", "c"], ["c", "d"], ["d"], ["d"]]
    assert single_classes(sets) == ["a|b", "a|b", "a|b", "d", "d", "d"]


def test_a_stratified_split_keeps_proportions_and_loses_nothing():
    classes = np.array(["x"] * 50 + ["y"] * 10)
    parts = stratified(classes, (0.6, 0.2, 0.2), seed=1)
    assert [(len(part), (classes[part] == "y").sum()) for part in parts] == [(36, 6), (12, 2), (12, 2)]
    assert sorted(np.concatenate(parts)) == list(range(60))
