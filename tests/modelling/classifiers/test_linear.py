import numpy as np
from scipy.sparse import random_array

from modelling.classifiers import linear


def examples(count):
    """A common label that half of the features tell of, and one that a single example has."""
    matrix = random_array((count, 40), density=0.3, format="csr", dtype=np.float32, random_state=0)
    common = matrix @ np.repeat([1, -1], 20) > 0
    return matrix, np.c_[common, np.arange(count) == 7].astype(np.int8)


def test_fitting_the_hardest_rows_gives_the_machines_of_all_rows(monkeypatch):
    matrix, targets = examples(2000)
    sizes, fit = [], linear.LinearSVC.fit

    def answers():
        weights, bias = linear.fit_svms(matrix, targets, np.ones(len(targets)), 0)
        return matrix @ weights + bias > 0

    of_all = answers()
    monkeypatch.setattr(linear, "MOST_ROWS", 100)
    monkeypatch.setattr(
        linear.LinearSVC, "fit", lambda svm, *given: sizes.append(len(given[1])) or fit(svm, *given)
    )
    assert (answers() != of_all).mean() < 0.001 and max(sizes) <= 802


def test_a_row_of_no_weight_is_as_if_absent():
    matrix, targets = examples(200)
    kept = np.arange(200) % 5 > 0
    weighted = linear.fit_svms(matrix, targets, kept * 1.0, 0)
    assert np.array_equal(weighted[0], linear.fit_svms(matrix[kept], targets[kept], np.ones(160), 0)[0])
