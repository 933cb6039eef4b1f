from itertools import combinations
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from modelling.learning import audit_plans, bounds
from modelling.learning.lots import attempt_risk


@given(st.integers(1, 400), st.floats(0, 1))
def test_intervals_are_clopper_and_pearsons(audits, share):
    errors = int(share * audits)
    assert bounds.interval(errors, audits) == pytest.approx(
        tuple(binomtest(errors, audits).proportion_ci()), abs=1e-6
    )


def test_a_single_look_needs_the_textbook_number():
    assert [audit_plans.audits_needed(errors, 0.05, 0.05) for errors in range(3)] == [59, 93, 124]


def test_the_risk_of_a_plan_equals_that_found_by_trying_every_lot():
    size, limit, plan = 14, 0.3, [3, 5, 7]

    def breaks(places):
        wrong = [place in places for place in range(size)]
        verdict = bounds.verdict(plan, limit, wrong)
        return verdict.state == "certified" and np.mean(wrong[verdict.audits :]) > limit

    worst = max(sum(map(breaks, combinations(range(size), n))) / comb(size, n) for n in range(size + 1))
    assert audit_plans.plan_risk(plan, size, limit) == pytest.approx(worst)


def test_projects_that_try_again_and_again_break_the_limit_no_more_than_the_confidence_allows():
    random, limit = np.random.default_rng(0), 0.1

    def broken(plans):
        for plan in plans:
            wrong = random.permutation(np.arange(600) <= 60)
            if (verdict := bounds.verdict(plan, limit, wrong.tolist())).state == "certified":
                return wrong[verdict.audits :].mean() > limit
        return False

    plans = [audit_plans.audit_plan(600, limit, attempt_risk(0.95, attempt)) for attempt in (1, 2, 3)]
    careless = [[audit_plans.audits_needed(errors, limit, 0.05) for errors in range(10)]] * 3
    assert (
        np.mean([broken(plans) for _ in range(1000)])
        <= 0.05
        < np.mean([broken(careless) for _ in range(300)])
    )


def test_a_small_lot_has_no_plan():
    assert audit_plans.audit_plan(150, 0.03, 0.025) == audit_plans.audit_plan(0, 0.03, 0.025) == []


def test_the_risks_of_all_attempts_add_up_to_what_the_confidence_allows():
    assert 0.0499 < sum(attempt_risk(0.95, attempt) for attempt in range(1, 1000)) <= 0.05


@given(st.lists(st.booleans(), min_size=12, max_size=12), st.permutations(range(12)))
def test_the_verdict_is_the_same_in_whatever_order_and_however_often_the_audits_are_looked_at(wrong, arrival):
    plan, known = [4, 7, 9, 12], [None] * 12
    final = bounds.verdict(plan, 0.1, wrong)
    for place in arrival:
        known[place] = wrong[place]
        assert bounds.verdict(plan, 0.1, known).state in ("auditing", final.state)


def test_errors_behind_an_open_audit_count_towards_those_needed():
    assert bounds.verdict([3, 6, 9], 0.3, [None, True, False, False, True]) == bounds.Verdict(
        "auditing", 9, 2
    )


def test_the_expected_audits_are_those_of_lots_drawn_by_chance():
    plan, random = audit_plans.audit_plan(4000, 0.03, 0.04), np.random.default_rng(0)
    verdicts = [bounds.verdict(plan, 0.03, (random.random(plan[-1]) < 0.015).tolist()) for _ in range(500)]
    audits, certified = audit_plans.expected_audits(plan, 0.03, np.array([0.015]))
    assert audits[0] == pytest.approx(np.mean([verdict.audits for verdict in verdicts]), rel=0.08)
    assert certified[0] == pytest.approx(np.mean([v.state == "certified" for v in verdicts]), abs=0.05)
