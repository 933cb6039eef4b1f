import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import random_array
from sklearn.metrics.pairwise import cosine_similarity

from modelling.learning import neighbours
from modelling.learning.selection import STRATEGIES, Choice


def order(name, probabilities, sketches, labelled=(), count=3):
    choice = Choice(
        probabilities, sketches.__getitem__, sketches[list(labelled)], count, np.random.default_rng(0)
    )
    return STRATEGIES[name](choice).tolist()


@given(st.sampled_from(list(STRATEGIES)), st.integers(0, 30), st.integers(1, 4))
def test_every_strategy_orders_every_item_once(name, size, labels):
    random = np.random.default_rng(size)
    probabilities = random.random((size, labels), np.float32).round(1)
    assert sorted(order(name, probabilities, random.random((size, 5), np.float32))) == list(range(size))


@pytest.mark.parametrize(("name", "expected"), [("margin", [1, 2, 0]), ("entropy", [2, 1, 0])])
def test_uncertain_items_come_first(name, expected):
    probabilities = np.array([[0.99, 0, 0], [1, 0.5, 0], [0.7, 0.3, 0.3]], np.float32)
    assert order(name, probabilities, np.eye(3)) == expected


def test_coverage_takes_one_of_each_unexplored_cluster_the_largest_first():
    cluster = np.repeat(range(4), [30, 3, 20, 10])
    chosen = order("coverage", np.full((63, 2), 0.5, np.float32), np.eye(4)[cluster], labelled=[0])[:3]
    assert cluster[chosen].tolist() == [2, 3, 1]


def test_sketches_keep_similarities_and_blocks_change_nothing(monkeypatch):
    matrix = random_array((40, 5000), density=0.1, format="csr", rng=0)
    sketches = neighbours.sketch(matrix)
    assert np.abs(sketches @ sketches.T - cosine_similarity(matrix)).max() < 0.15
    monkeypatch.setattr(neighbours, "BLOCK", 100)
    rows, _ = neighbours.nearest(sketches, sketches, 3)
    assert (rows == np.argsort(-sketches @ sketches.T)[:, :3]).all()
