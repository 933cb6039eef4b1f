import numpy as np
import pytest

from modelling.learning.anchoring import Pair, anchoring
from modelling.learning.label_errors import SUSPECT, suspicion
from modelling.learning.stopping import Point, advice


@pytest.mark.parametrize(
    ("gain", "noise", "evaluated", "verdict"),
    [
        (0.08, 0.05, 20, "too-few"),
        (0.08, 0.05, 200, "go-on"),
        (0.01, 0.1, 40, "unclear"),
        (0.004, 0.02, 600, "stop"),
    ],
)
def test_advice(gain, noise, evaluated, verdict):
    curve = [
        Point(labels, score, score - noise, score + noise)
        for labels, score in [(100, 0.8), (200, 0.8 + gain)]
    ]
    assert advice(curve, evaluated).verdict == verdict
    assert advice(curve[:1], evaluated).verdict == advice([], evaluated).verdict == "too-few"


def test_the_intervals_of_anchoring_hold_the_truth_about_95_times_in_100():
    random, held = np.random.default_rng(0), []
    for _ in range(400):
        draws = random.random((60, 3)).tolist()
        found = anchoring([Pair(1, 2, 1 + (a > 0.3), 1 + (b > 0.1), 5, 5 + 4 * c) for a, b, c in draws])
        held.append(
            [e.low <= truth <= e.high for e, truth in [(found.excess, 0.2), (found.seconds_saved, 2)]]
        )
    assert np.mean(held, axis=0) == pytest.approx(0.955, abs=0.03)
    assert anchoring([Pair(1, 1, 1, 1)] * 50).excess is None


def test_a_slip_in_a_series_is_a_suspect_and_the_rest_of_the_series_is_not():
    targets = np.array([[0, 1]] + 4 * [[1, 0]], np.int8)
    unseen = np.array([[0.9, 0.1]] + 4 * [[0.4, 0.6]], np.float32)
    chances, rivals = suspicion(unseen, targets, np.ones((5, 1), np.float32))
    assert (chances >= SUSPECT).tolist() == [True, False, False, False, False]
    assert rivals[1:].tolist() == [0, 0, 0, 0]


def test_of_two_in_conflict_the_disputed_one_is_a_suspect_and_unknown_labels_are_not():
    targets = np.array([[1, 0], [0, 1], [1, -1], [1, 0]], np.int8)
    unseen = np.array([[0.7, 0.3], [0.95, 0.05], [0.9, 1], [0.9, 0.1]], np.float32)
    chances, rivals = suspicion(unseen, targets, np.eye(2, dtype=np.float32)[[0, 0, 1, 1]])
    assert (chances >= SUSPECT).tolist() == [False, True, False, False]
    assert rivals.tolist() == [1, 0, -1, -1]
