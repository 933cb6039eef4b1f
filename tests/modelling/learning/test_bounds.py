from itertools import combinations
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from modelling.learning import bounds, policies
from modelling.research.simulation.project import audit


@given(st.integers(1, 400), st.floats(0, 1))
def test_intervals_are_clopper_and_pearsons(audits, share):
    errors = int(share * audits)
    assert bounds.interval(errors, audits) == pytest.approx(
        tuple(binomtest(errors, audits).proportion_ci()), abs=1e-6
    )


def test_a_single_look_needs_the_textbook_number():
    assert [bounds.audits_needed(errors, 0.05, 0.05) for errors in range(3)] == [59, 93, 124]


def test_the_risk_of_a_plan_equals_that_found_by_trying_every_batch():
    size, limit, plan = 14, 0.3, [3, 5, 7]

    def breaks(places):
        wrong = [place in places for place in range(size)]
        verdict = bounds.verdict(plan, limit, wrong)
        return verdict.state == "certified" and np.mean(wrong[verdict.audits :]) > limit

    worst = max(sum(map(breaks, combinations(range(size), n))) / comb(size, n) for n in range(size + 1))
    assert bounds.plan_risk(plan, size, limit) == pytest.approx(worst)


def test_projects_that_try_again_and_again_break_the_limit_no_more_than_the_confidence_allows():
    random, limit = np.random.default_rng(0), 0.1

    def broken(plans):
        for plan in plans:
            wrong = random.permutation(np.arange(600) <= 60)
            if (verdict := audit(plan, limit, wrong.tolist().__getitem__)).state == "certified":
                return wrong[verdict.audits :].mean() > limit
        return False

    plans = [bounds.audit_plan(600, limit, policies.attempt_risk(0.95, attempt)) for attempt in (1, 2, 3)]
    careless = [[bounds.audits_needed(errors, limit, 0.05) for errors in range(10)]] * 3
    assert (
        np.mean([broken(plans) for _ in range(1000)])
        <= 0.05
        < np.mean([broken(careless) for _ in range(300)])
    )


def test_a_small_batch_has_no_plan():
    assert bounds.audit_plan(150, 0.03, 0.025) == bounds.audit_plan(0, 0.03, 0.025) == []


def test_a_failed_audit_makes_the_next_batch_surer_and_its_plan_longer():
    confidences = np.linspace(0.9, 1, 5000)
    first, second = (policies.propose(confidences, 0.05, 0.95, earlier) for earlier in ([], ["failed"]))
    assert set(second.rows) < set(first.rows)
    assert second.plan[0] > first.plan[0]
    assert not first.ready
