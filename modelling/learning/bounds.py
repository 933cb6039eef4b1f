"""Exact bounds on an error rate, and audit plans that stay exact however often the count is looked at.

A plan lists, for 0, 1, 2... errors, after how many audits that many errors certify the limit. Each entry is a
one-sided Clopper-Pearson bound. They share one level, lowered until all the looks together keep the risk.
"""

from bisect import bisect_left
from collections.abc import Sequence
from math import comb, exp, inf, lgamma, log, log1p
from typing import Literal

from msgspec import Struct

LOOKS = 16


def _log_comb(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) if 0 <= k <= n else -inf


def at_most(errors: int, audits: int, rate: float) -> float:
    """The binomial chance of no more than `errors`."""
    terms = (_log_comb(audits, k) + k * log(rate) + (audits - k) * log1p(-rate) for k in range(errors + 1))
    return sum(map(exp, terms))


def upper_bound(errors: int, audits: int, risk: float) -> float:
    low, high = 0.0, 1.0
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if at_most(errors, audits, middle) > risk else (low, middle)
    return high


def interval(errors: int, audits: int) -> tuple[float, float]:
    """Clopper and Pearson's 95% interval."""
    return upper_bound(errors - 1, audits, 0.975) if errors else 0.0, upper_bound(errors, audits, 0.025)


def audits_needed(errors: int, limit: float, risk: float) -> int:
    """The fewest audits among which `errors` errors certify `limit` at a single look."""
    return bisect_left(range(10**7), True, key=lambda audits: at_most(errors, audits, limit) <= risk)


def plan_risk(plan: Sequence[int], size: int, limit: float) -> float:
    """The chance, for the worst batch of `size`, that the plan accepts a rest that breaks the limit."""
    ways: list[int] = []  # to place e errors among plan[e] audits so that no earlier look accepts
    for errors, audits in enumerate(plan):
        earlier = sum(ways[e] * comb(audits - plan[e], errors - e) for e in range(errors))
        ways.append(comb(audits, errors) - earlier)

    def risk(wrong: int) -> float:
        return sum(
            exp(log(ways[errors]) + _log_comb(size - audits, wrong - errors) - _log_comb(size, wrong))
            for errors, audits in enumerate(plan)
            if wrong - errors > limit * (size - audits)
        )

    # With fewer wrong no look can break the limit; with more, every look only gets harder to pass.
    most = min(size, int(limit * size) + len(plan) + 1)
    return max(map(risk, range(int(limit * (size - plan[-1])), most + 1)))


def audit_plan(size: int, limit: float, risk: float) -> list[int]:
    """Empty if the batch is so small that more than half of it would have to be audited."""
    level = risk
    while True:
        looks = (audits_needed(errors, limit, level) for errors in range(LOOKS))
        plan = [audits for audits in looks if 2 * audits <= size]
        if not plan or plan_risk(plan, size, limit) <= risk:
            return plan
        level *= 0.85


class Verdict(Struct, frozen=True):
    state: Literal["auditing", "certified", "failed"]
    audits: int
    errors: int
    needed: int = 0  # further audits, if none of them finds an error


def verdict(plan: Sequence[int], limit: float, wrong: Sequence[bool]) -> Verdict:
    """`wrong` holds the audits' results in the order drawn, up to the first that is still open.

    Later ones must wait: audits that take long are the disputed ones, and those hold more of the errors.
    """
    for allowed, audits in enumerate(plan):
        if audits <= len(wrong) and sum(wrong[:audits]) <= allowed:
            return Verdict("certified", audits, sum(wrong[:audits]))
    errors = sum(wrong)
    if errors >= len(plan) or errors > max(5, limit * len(wrong)):  # giving up early adds no risk
        return Verdict("failed", len(wrong), errors)
    return Verdict("auditing", len(wrong), errors, plan[errors] - len(wrong))
