import numpy as np
import pytest

from modelling.learning.forecast import forecast
from modelling.learning.lots import Candidates, Record, in_audit_order, propose
from modelling.learning.rules import Rules

RULES = Rules(policy="bounded")


def candidates(doubts, confirmed=0, evaluation=()):
    rows = [(1, 1 - doubt, False, False, 0) for doubt in doubts]
    rows += [(1, 1, True, False, 0)] * confirmed + [(1, 1 - doubt, False, True, 0) for doubt in evaluation]
    return Candidates.of((item, *row) for item, row in enumerate(rows))


def record(disputes=0.0, lots=()):
    return Record(1000, disputes, lots)


def test_a_lot_waits_while_labelling_saves_more_than_it_costs():
    waiting = propose(candidates([0.01] * 2000 + [0.4] * 200, confirmed=1000), RULES, record())
    assert not waiting.ready
    assert waiting.lot.doubt.max() < 0.4
    ready = propose(candidates([0.01] * 2000, confirmed=1200), RULES, record())
    assert ready.ready
    assert (len(ready.lot), ready.lot.confirmed.sum()) == (3200, 1200)


@pytest.mark.parametrize("past", [record(disputes=0.03), record(lots=["failed"])])
def test_the_experts_own_errors_and_a_failed_audit_call_for_more_labels_first(past):
    left = candidates(np.geomspace(0.001, 0.045, 2000), confirmed=1000)
    assert propose(left, RULES, record()).ready
    assert not propose(left, RULES, past).ready


def test_no_lot_is_frozen_unasked_that_would_probably_fail():
    assert not propose(
        candidates([0.001] * 3000, evaluation=[0.001] * 300), RULES, record(disputes=0.2)
    ).ready


def test_confirmed_gold_alone_is_audited_if_there_is_enough_of_it():
    assert propose(candidates([], confirmed=1000), RULES, record()).ready
    assert not propose(candidates([], confirmed=50), RULES, record()).ready
    assert not propose(candidates([]), RULES, record()).ready


def test_a_lot_takes_in_the_evaluation_set_as_far_as_it_is_like_the_rest_unless_that_is_fixed():
    left = candidates([0.005] * 3000, evaluation=[0.005] * 100 + [0.5] * 50)
    assert propose(left, RULES, record()).lot.evaluation.sum() == 100
    assert not propose(left, Rules(fixed_evaluation_set=True), record()).lot.evaluation.any()


def test_the_order_of_an_audit_is_blind_to_the_evaluation_set_which_moves_to_its_start():
    lot, random = candidates([0.005] * 80, confirmed=100, evaluation=[0.005] * 20), np.random.default_rng(0)
    orders = [in_audit_order(lot, random) for _ in range(300)]
    first = np.concatenate([order.ids[:20] for order in orders])
    assert np.bincount(np.digitize(first, [80, 180])) / len(first) == pytest.approx([0.4, 0.5, 0.1], abs=0.02)
    assert orders[0].evaluation[~orders[0].confirmed].tolist() == [True] * 20 + [False] * 80


@pytest.mark.parametrize(("groups", "disputes", "each"), [(1, 0, 1), (2, 0, 2), (2, 0.1, 2.2), (3, 0, 3)])
def test_the_forecast_counts_the_groups_that_there_are(groups, disputes, each):
    left, rules, past = candidates([0.5] * 100), Rules(groups=groups), record(disputes)
    decisions = forecast(110, left, propose(left, rules, past), rules, past)
    assert list(decisions.values()) == pytest.approx([110 * each] * 3)
