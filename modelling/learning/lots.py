"""Bounded acceptance: which labels to freeze as a lot, when, and in what order to audit them.

A lot holds all that the model has a hand in: gold that it confirmed, and its labels for unlabelled items.
The estimates here only choose the moment. However wrong they are, the audit's plan keeps its risk.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Self

import numpy as np
from numpy.typing import NDArray

from modelling.learning import audit_plans
from modelling.learning.evaluation_set import moved_forward
from modelling.learning.rules import Rules
from modelling.learning.training_set import Ids

FIRST_SHARE = 0.75  # of a project's risk goes to its first lot: most need no other
FEWEST_EXAMPLES = 100  # a model that has seen fewer offers no lot unasked
READY_BUT_FOR = 10  # a lot is frozen unasked when no more items than this are worth labelling first
MISJUDGED = np.array([0.6, 0.9, 1.2])  # factors by which a lot's error rate may differ from the estimate
NOISE = 0.5  # errors that an audit finds in right labels, for each dispute per answer
FOLLOW_UP = 0.02  # of a certified lot is audited at once, and as much again each month
DOUBT_BANDS = (0.003, 0.01, 0.03, 0.1)


@dataclass(frozen=True)
class Candidates:
    """Parallel arrays."""

    ids: Ids
    labels: NDArray[np.int64]
    doubt: NDArray[np.float64]  # the model's; none for gold that an expert gave too
    confirmed: NDArray[np.bool_]
    evaluation: NDArray[np.bool_]
    batch: NDArray[np.int64]

    @classmethod
    def of(cls, rows: Iterable[tuple]) -> Self:
        """From (id, labels, confidence, confirmed, evaluation, batch)."""
        kinds = (np.int64, np.int64, np.float64, np.bool_, np.bool_, np.int64)
        table = np.array(sorted(rows), [(f"column{number}", kind) for number, kind in enumerate(kinds)])
        ids, labels, confidence, confirmed, evaluation, batch = (
            table[name] for name in table.dtype.names or ()
        )
        return cls(ids, labels, np.where(confirmed, 0, 1 - confidence), confirmed, evaluation, batch)

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: NDArray) -> "Candidates":
        return Candidates(*(column[rows] for column in vars(self).values()))


@dataclass(frozen=True)
class Record:
    """A project's past."""

    trained_on: int
    disputes: float  # per answer
    lots: Sequence[str]  # their states, oldest first


@dataclass(frozen=True)
class Proposal:
    lot: Candidates
    plan: list[int]  # empty if the lot is too small to audit
    ready: bool
    decisions: float  # expected, until all the candidates outside the evaluation set are certified or gold


def attempt_risk(confidence: float, attempt: int) -> float:
    """A project's lots share its risk: three quarters for the first, then 1/8, 1/24, 1/48 and so on."""
    return (1 - confidence) * (FIRST_SHARE if attempt == 1 else (1 - FIRST_SHARE) / (attempt * (attempt - 1)))


def propose(candidates: Candidates, rules: Rules, record: Record) -> Proposal:
    """The lot to freeze now. It is ready once labelling more would cost more than it saves in audits."""
    risk = attempt_risk(rules.confidence, len(record.lots) + 1)
    unlabelled = ~candidates.confirmed & ~candidates.evaluation
    doubtful = np.flatnonzero(unlabelled)[np.argsort(-candidates.doubt[unlabelled], kind="stable")]
    movable = candidates.evaluation & (not rules.fixed_evaluation_set)
    counts = np.unique((np.linspace(0, 1, 50) ** 2 * len(doubtful)).astype(np.intp))
    # The evaluation set's items are in a lot if the model is as sure of them as of another in it.
    most_doubt = np.append(candidates.doubt[doubtful], -1)[counts]
    options = _Options(
        doubt=candidates.doubt[doubtful],
        labelled_first=counts,
        confirmed=int(candidates.confirmed.sum()),
        shared=np.searchsorted(np.sort(candidates.doubt[movable]), most_doubt, side="right"),
    )
    plan = audit_plans.audit_plan(int((~candidates.evaluation).sum()), rules.error_limit, risk)
    costs, chances = _costs(options, plan, rules, record)
    best = costs.argmin()

    kept = ~candidates.evaluation | (movable & (candidates.doubt <= most_doubt[best]))
    kept[doubtful[: counts[best]]] = False
    plan = audit_plans.audit_plan(int(kept.sum()), rules.error_limit, risk)
    due = record.trained_on >= FEWEST_EXAMPLES and counts[best] <= READY_BUT_FOR and chances[best] > 0.5
    # With only confirmed gold left, an audit asks for no answer that would not be needed without it.
    ready = plan and (due or not len(doubtful))
    return Proposal(candidates.take(kept), plan, bool(ready), float(costs[best]))


@dataclass(frozen=True)
class _Options:
    doubt: NDArray  # of the unlabelled items, highest first
    labelled_first: NDArray[np.intp]  # how many of those, for each option
    confirmed: int
    shared: NDArray[np.intp]  # items of the evaluation set in the lot, for each option


def _costs(options: _Options, plan: list[int], rules: Rules, record: Record) -> tuple[NDArray, NDArray]:
    """The decisions that each option is expected to take, and its chance to be certified."""
    all_groups, counts = rules.groups * (1 + record.disputes), options.labelled_first
    disagreements = np.concatenate([[0], np.cumsum(options.doubt)])[counts]
    labelling = counts + disagreements * (all_groups - 1)
    confirmed = options.confirmed + (counts - disagreements) * (rules.groups > 1)
    accepted = len(options.doubt) - counts
    by_experts = accepted * all_groups + confirmed * (all_groups - 1)
    if not plan:
        return labelling + by_experts, np.zeros(len(counts))

    failures = len(list(takewhile("failed".__eq__, reversed(record.lots))))
    errors = (options.doubt.sum() - disagreements) * 2**failures
    size = np.maximum(confirmed + accepted, 1)
    rates = errors / size + NOISE * record.disputes
    audits, passed = audit_plans.expected_audits(plan, rules.error_limit, rates * MISJUDGED[:, None])
    audited = np.minimum(audits / size, 1)
    auditing = by_experts * audited - np.minimum(audited * accepted, options.shared) * all_groups
    rest = by_experts * (1 - audited)
    # After a failed audit the experts label the rest or, if that is cheaper, the safest option is taken.
    safest = (labelling + (auditing + (1 - passed) * rest).mean(axis=0)).min()
    after_failure = np.minimum(rest, np.maximum(safest - labelling, 0) + by_experts * audited)
    return labelling + (auditing + (1 - passed) * after_failure).mean(axis=0), passed.mean(axis=0)


def in_audit_order(lot: Candidates, random: np.random.Generator) -> Candidates:
    """Shuffled, with the evaluation set moved onto the first audits of like items, which then serve both."""
    lot = lot.take(random.permutation(len(lot)))
    strata = np.column_stack([lot.confirmed, lot.batch, lot.labels, np.digitize(lot.doubt, DOUBT_BANDS)])
    return replace(lot, evaluation=moved_forward(lot.evaluation, strata))


def follow_up_audits(certified: int, days: int) -> int:
    """How many of the labels that were certified so many days ago should have been audited since."""
    return min(certified, int(np.ceil(FOLLOW_UP * certified)) * (1 + days // 30))
