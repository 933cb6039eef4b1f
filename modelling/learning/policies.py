"""Which labels to offer for bounded acceptance, and what each policy saves."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from modelling.learning.bounds import audit_plan
from modelling.learning.confirming import SURE

SINGLE, DOUBLE = 1.0, 2.2  # expert decisions for one label, and for two with their share of harmonizing
FEWEST_EXAMPLES = 100  # a model that has seen fewer offers no batch unasked
HEADROOM = 0.5  # of the limit, for the errors expected in a batch: nearer the limit, audits rarely end
READY = 0.9  # of the unlabelled items, which a batch must hold to be frozen unasked
FOLLOW_UP = 0.02  # of a batch's accepted gold is audited at once, and as much again each month


def attempt_risk(confidence: float, attempt: int) -> float:
    """A project's batches share its risk: a half for the first, a sixth for the second, and so on."""
    return (1 - confidence) / (attempt * (attempt + 1))


def sure_enough(confidences: NDArray, limit: float, failures: int) -> NDArray[np.intp]:
    """The most items whose expected error rate is well within the limit; each failed audit halves that."""
    order = np.argsort(-confidences, kind="stable")
    expected = np.cumsum(1 - confidences[order]) / np.arange(1, len(order) + 1)
    return order[expected <= HEADROOM * limit / 2**failures]


class Proposal(Struct):
    rows: NDArray[np.intp]
    plan: list[int]  # empty if there are too few rows to audit
    ready: bool


def propose(confidences: NDArray, limit: float, confidence: float, earlier: Sequence[str]) -> Proposal:
    """The batch that could be frozen now, from the model's confidence in each unlabelled item.

    What lies outside it needs experts anyway, and labelling that first improves the model. So a batch is
    ready only when little is left outside. `earlier` holds the states of the project's batches so far.
    """
    failures = len(list(takewhile("failed".__eq__, reversed(earlier))))
    rows = sure_enough(confidences, limit, failures)
    plan = audit_plan(len(rows), limit, attempt_risk(confidence, len(earlier) + 1))
    return Proposal(rows, plan, bool(plan) and len(rows) >= READY * len(confidences))


def follow_up_audits(accepted: int, days: int) -> int:
    """How many of a batch's accepted items should have been audited, so many days after it was certified."""
    return min(accepted, int(np.ceil(FOLLOW_UP * accepted)) * (1 + days // 30))


def forecast(confidences: NDArray, others: int, proposal: Proposal) -> dict[str, float]:
    """The decisions that each policy still needs, if the model got no better and experts made no errors.

    `others` counts the items that need every group under any policy, such as the evaluation set.
    """
    everything = DOUBLE * (len(confidences) + others)
    confirmed, accepted = float(confidences[confidences >= SURE].sum()), 0
    if plan := proposal.plan:
        rate = 1 - confidences[proposal.rows].mean()
        accepted = len(proposal.rows) - next((n for e, n in enumerate(plan) if rate * n <= e), plan[-1])
        accepted -= follow_up_audits(accepted, 0)
    return {
        "two-groups": everything,
        "second-annotator": everything - (DOUBLE - SINGLE) * confirmed,
        "bounded": everything - DOUBLE * accepted,
    }
