"""Exact bounds on an error rate, and audit plans that stay exact however often the count is looked at.

A plan lists, for 0, 1, 2... errors, after how many audits that many errors certify the limit. Each entry is a
one-sided Clopper-Pearson bound. They share one level, lowered until all the looks together keep the risk.
"""

from bisect import bisect_left
from collections.abc import Sequence
from math import comb, exp, inf, lgamma, log, log1p
from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

LOOKS = 24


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
            exp(log(ways[errors]) + _log_comb(size - audits, wrong - errors) - _log_comb(size, wrong))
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
        going_on[..., allowed] = going_on[..., _hopeless_above(plan[allowed], limit) + 1 :] = 0
    return audits, certified


class Verdict(Struct, frozen=True):
    state: Literal["auditing", "certified", "failed"]
    audits: int  # the first so many decide it, or would certify it if those still open found no error
    errors: int


def verdict(plan: Sequence[int], limit: float, wrong: Sequence[bool | None]) -> Verdict:
    """`wrong` holds the audits' results in the order drawn, with None for those still open.

    No look counts until all its audits are in: those that take long are disputed, and hold more errors.
    """
    for allowed, audits in enumerate(plan):
        errors = wrong[:audits].count(True)
        if errors > _hopeless_above(audits, limit):
            break
        if errors <= allowed:
            complete = audits <= len(wrong) and None not in wrong[:audits]
            return Verdict("certified" if complete else "auditing", audits, errors)
    return Verdict("failed", audits, errors)


def _hopeless_above(audits: int, limit: float) -> int:
    """Errors. Giving up early adds no risk."""
    return int(limit * audits) + 2
