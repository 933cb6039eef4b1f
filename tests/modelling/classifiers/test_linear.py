import numpy as np
from scipy.sparse import random_array

from modelling.classifiers import linear
from modelling.classifiers.base import UNKNOWN


def examples(count):
    """A common label that half of the features tell of, and one that a single example has."""
    matrix = random_array((count, 40), density=0.3, format="csr", dtype=np.float32, random_state=0)
    common = matrix @ np.repeat([1, -1], 20) > 0
    return matrix, np.c_[common, np.arange(count) == 7].astype(np.int8)


def test_without_room_for_liblinear_the_same_machines_are_found(monkeypatch):
    monkeypatch.setattr(linear, "TOLERANCE", 0.001)
    matrix, targets = examples(300)
    rows = np.arange(300)[:3:-1]
    targets[100:140, 0] = UNKNOWN
    problem = matrix, targets[rows], 0, rows
    by_liblinear = np.vstack(linear.fit_svms(*problem))
    monkeypatch.setattr("sklearn.svm.LinearSVC", None)
    assert np.allclose(np.vstack(linear.fit_svms(*problem, most_bytes=0)), by_liblinear, atol=0.01)


def test_rows_that_are_no_examples_are_as_if_absent():
    matrix, targets = examples(200)
    kept = np.arange(200)[:39:-1]
    in_place = linear.fit_svms(matrix, targets[kept], 0, kept)
    assert np.array_equal(in_place[0], linear.fit_svms(matrix[kept], targets[kept], 0)[0])
