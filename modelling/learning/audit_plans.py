"""Audit plans that stay exact however often the count is looked at.

A plan lists, for 0, 1, 2... errors, after how many audits that many errors certify the limit. Each entry is a
one-sided Clopper-Pearson bound. They share one level, lowered until all the looks together keep the risk.
"""

from bisect import bisect_left
from collections.abc import Sequence
from math import comb, exp, log

import numpy as np
from numpy.typing import NDArray

from modelling.learning.bounds import hopeless_above, log_comb

LOOKS = 24


def _chances(limit: float) -> NDArray:
    """`at_most` for each look's errors, by the number of audits, until even the last is next to none."""
    audits, errors = np.arange(int(3 * LOOKS / limit)), np.arange(1, LOOKS)[:, None]
    ratios = np.maximum(audits - errors + 1, 0) / errors * limit / (1 - limit)
    return np.vstack([(1 - limit) ** audits, ratios]).cumprod(axis=0).cumsum(axis=0)


def audits_needed(errors: int, limit: float, risk: float) -> int:
    """The fewest audits among which `errors` errors certify `limit` at a single look."""
    return int((_chances(limit)[errors] > risk).sum())


def plan_risk(plan: Sequence[int], size: int, limit: float) -> float:
    """The chance, for the worst lot of `size`, that the plan accepts a rest that breaks the limit."""
    ways: list[int] = []  # to place e errors among plan[e] audits so that no earlier look accepts
    for errors, audits in enumerate(plan):
        earlier = sum(ways[e] * comb(audits - plan[e], errors - e) for e in range(errors))
        ways.append(comb(audits, errors) - earlier)

    def risk(wrong: int) -> float:
        return sum(
            exp(log(ways[errors]) + log_comb(size - audits, wrong - errors) - log_comb(size, wrong))
            for errors, audits in enumerate(plan)
            if wrong - errors > limit * (size - audits)
        )

    # With fewer wrong no look can break the limit; with more, every look only gets harder to pass.
    most = min(size, int(limit * size) + len(plan) + 1)
    return max(map(risk, range(int(limit * (size - plan[-1])), most + 1)))


def audit_plan(size: int, limit: float, risk: float) -> list[int]:
    """Empty if the lot is so small that more than half of it would have to be audited."""
    chances = _chances(limit)

    def plan_at(level: float) -> list[int]:
        return [audits for audits in (chances > level).sum(axis=1).tolist() if 2 * audits <= size]

    def is_safe(level: float) -> bool:
        return not (plan := plan_at(level)) or plan_risk(plan, size, limit) <= risk

    levels = risk * 0.95 ** np.arange(100)  # the last is under risk / LOOKS, which is always safe
    return plan_at(levels[bisect_left(levels, True, key=is_safe)])


def expected_audits(plan: Sequence[int], limit: float, rates: NDArray) -> tuple[NDArray, NDArray]:
    """For lots with these error rates: the audits that the plan takes, and its chance to certify."""
    counts = np.arange(len(plan))
    factorials = np.cumprod(np.maximum(counts, 1), dtype=float)
    going_on = np.zeros((*rates.shape, len(plan)))  # by the number of errors so far
    going_on[..., 0] = 1
    audits, certified = np.zeros(rates.shape), np.zeros(rates.shape)
    for allowed, step in enumerate(np.diff(plan, prepend=0)):
        audits += step * going_on.sum(axis=-1)
        mean = step * rates[..., None]
        more = np.exp(-mean) * mean**counts / factorials  # Poisson
        going_on = np.stack(
            [(going_on[..., : n + 1] * more[..., n::-1]).sum(axis=-1) for n in counts], axis=-1
        )
        certified += going_on[..., allowed]
        going_on[..., allowed] = going_on[..., hopeless_above(plan[allowed], limit) + 1 :] = 0
    return audits, certified
