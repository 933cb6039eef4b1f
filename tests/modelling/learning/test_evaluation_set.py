import numpy as np
import pytest

from modelling.learning.evaluation_draw import MOST, draw
from modelling.learning.evaluation_set import FIRST_SCORE, mix_in, moved_forward


def drawn_from(imports):
    members, total = np.zeros(0, int), 0
    for size in imports:
        joining, leaving = draw(total, len(members), size)
        members = np.concatenate([np.delete(members, leaving), total + np.array(joining, int)])
        total += size
    return members


@pytest.mark.parametrize("imports", [[396], [1] * 396, [3, 0, 200, 193]])
def test_it_is_a_tenth_however_the_items_arrive(imports):
    assert len(set(drawn_from(imports))) == 39


@pytest.mark.parametrize("imports", [[20_000], [5000] * 4, [7] * 2857 + [1]])
def test_it_stops_growing_and_late_items_get_their_share(imports):
    members = drawn_from(imports)
    assert len(set(members)) == MOST
    assert np.bincount(members // 5000) == pytest.approx([MOST / 4] * 4, abs=25)


def test_it_keeps_its_share_of_the_queue_and_catches_up_without_flooding():
    ordinary, evaluation = np.zeros(9, int), np.ones(2, int)
    assert mix_in(ordinary, evaluation, 0, 0).nonzero()[0].tolist() == [4, 9]
    assert mix_in(ordinary, evaluation, 4, 0).nonzero()[0].tolist() == [0, 5]
    assert mix_in(ordinary, evaluation, 100, 0).nonzero()[0].tolist() == [0, 2]


def test_what_a_first_score_does_not_need_can_be_held_back():
    order = mix_in(np.zeros(9, int), np.ones(3, int), 1000, FIRST_SCORE - 1, hold_back=True)
    assert order.nonzero()[0].tolist() == [0, 10, 11]


def test_moved_forward_it_keeps_its_number_in_each_stratum():
    strata, members = np.array([[5], [7], [5], [7], [5], [9]]), np.array([0, 0, 1, 1, 1, 0], bool)
    assert moved_forward(members, strata).tolist() == [True, True, True, False, False, False]
