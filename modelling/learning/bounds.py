"""Exact bounds on an error rate, and what audits say under their plan. Exports need this, so no NumPy."""

from collections.abc import Sequence
from math import exp, inf, lgamma, log, log1p
from typing import Literal

from msgspec import Struct


def log_comb(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) if 0 <= k <= n else -inf


def at_most(errors: int, audits: int, rate: float) -> float:
    """The binomial chance of no more than `errors`."""
    terms = (log_comb(audits, k) + k * log(rate) + (audits - k) * log1p(-rate) for k in range(errors + 1))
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
        if errors > hopeless_above(audits, limit):
            break
        if errors <= allowed:
            complete = audits <= len(wrong) and None not in wrong[:audits]
            return Verdict("certified" if complete else "auditing", audits, errors)
    return Verdict("failed", audits, errors)


def hopeless_above(audits: int, limit: float) -> int:
    """Errors. Giving up early adds no risk."""
    return int(limit * audits) + 2
