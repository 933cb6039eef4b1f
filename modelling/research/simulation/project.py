"""A project without a database: answers go in, and gold comes out by the rules of the app.

`judge`, `learn` and `look_ahead`, in this order, are what the app's worker does after a change.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from modelling.core.scheme import Scheme
from modelling.learning import bounds, lots
from modelling.learning.corpus import Describe, Tables, sample_of
from modelling.learning.learner import Learner
from modelling.learning.pool import Pool
from modelling.learning.rules import BOUNDED, Rules, confirms
from modelling.learning.training_set import Ids, Labelled, training_sets

BY_GROUPS, CONFIRMED, ACCEPTED = ORIGINS = "two groups", "confirmed", "accepted"


@dataclass
class Lot:
    labels: dict[int, int]  # by item, in the order of the audit
    plan: list[int]
    verdict: bounds.Verdict
    drawn: int


class Project:
    """Its items are the originals: a twin only mirrors one of them."""

    def __init__(
        self, scheme: Scheme, describe: Describe, ids: Ids, evaluation: Ids, rules: Rules, seed: int
    ) -> None:
        self.scheme, self.describe, self.ids, self.rules, self.seed = scheme, describe, ids, rules, seed
        self.evaluation = set(evaluation.tolist())
        self.random = np.random.default_rng([seed, len(ids)])
        self.answers: dict[int, dict[int, int]] = defaultdict(dict)  # by item and group
        self.gold: dict[int, int] = {}
        self.origin: dict[int, str] = {}
        self.harmonized: set[int] = set()
        self.for_all_groups: set[int] = set()  # frozen, or returned to the queue
        self.lots: list[Lot] = []
        self.corpus: Tables | None = None
        self.learn()

    def answer(self, item: int, group: int, labels: int) -> None:
        answers = self.answers[item]
        answers[group] = labels
        if len(answers) == self.rules.groups:
            self.gold.pop(item, None)
            self.origin.pop(item, None)
            if set(answers.values()) == {labels} and self.scheme.allows(labels):
                self.gold[item], self.origin[item] = labels, BY_GROUPS
        elif len(answers) == 1 and item not in self.evaluation and item not in self.for_all_groups:
            vote = self.votes(np.array([item])).get(item) if self.rules.one_expert_may_do else None
            if vote and confirms(self.rules.policy, labels, *vote):
                self.gold[item], self.origin[item] = labels, CONFIRMED

    def harmonize(self, item: int, labels: int) -> None:
        self.gold[item], self.origin[item] = labels, BY_GROUPS
        self.harmonized.add(item)

    def is_disputed(self, item: int) -> bool:
        return item not in self.gold and len(self.answers.get(item, ())) == self.rules.groups

    def decisions(self, item: int) -> int:
        return len(self.answers.get(item, ())) + (item in self.harmonized)

    def learn(self) -> None:
        learned = sorted(item for item in self.gold if self.origin[item] != ACCEPTED)
        singles = sorted(i for i, given in self.answers.items() if len(given) == 1 and i not in self.gold)
        self.training_gold, training_set = training_sets(
            self._labelled({item: self.gold[item] for item in learned}),
            self._labelled({item: next(iter(self.answers[item].values())) for item in singles}),
        )
        sample = sample_of(np.setdiff1d(self.ids, list(self.evaluation)))
        if not self.corpus or not np.array_equal(self.corpus.held, np.union1d(sample, training_set.ids)):
            self.corpus = Tables(self.scheme, self.describe, sample, training_set.ids)
        self.learner = Learner(self.corpus, self.rules, self.seed)
        self.learner.update(training_set)

    def _labelled(self, labels: dict[int, int]) -> Labelled:
        rows = (
            (item, mask, self.scheme.version) for item, mask in labels.items() if item not in self.evaluation
        )
        return Labelled.of(self.scheme, rows)

    def votes(self, ids: Ids) -> dict[int, tuple[int, float]]:
        """The model's labels and its confidence. Cue words alone have no vote."""
        if not self.learner.training_set:
            return {}
        return dict(
            zip(ids.tolist(), map(self.scheme.decide, self.learner.probabilities(ids).tolist()), strict=True)
        )

    def pool(self) -> Pool:
        frozen = [item for lot in self.lots if lot.verdict.state == "auditing" for item in lot.labels]
        ids = np.setdiff1d(self.ids, [*self.gold, *frozen])
        begun = [item for item, given in self.answers.items() if given]
        ever_begun = len(begun), len(self.evaluation.intersection(begun))
        evaluation, nothing = np.isin(ids, list(self.evaluation)), np.zeros(len(ids))
        return Pool(ids, evaluation, np.isin(ids, begun), nothing > 0, nothing, ever_begun)

    def audits(self) -> list[int]:
        """Those that are drawn and open."""
        live = (lot for lot in self.lots if lot.verdict.state != "failed")
        return [
            item
            for lot in live
            for item in list(lot.labels)[: lot.drawn]
            if self.origin.get(item) != BY_GROUPS
        ]

    def proposal(self) -> lots.Proposal:
        pool = self.pool()
        votes = self.votes(pool.ids[~pool.begun])
        rows = [(item, *vote, False, item in self.evaluation, 0) for item, vote in votes.items()]
        rows += [(item, self.gold[item], 1, True, False, 0) for item in self._uncertified()]
        disputes = len(self.harmonized) / max(1, sum(map(len, self.answers.values())))
        record = lots.Record(len(self.training_gold), disputes, [lot.verdict.state for lot in self.lots])
        return lots.propose(lots.Candidates.of(rows), self.rules, record)

    def look_ahead(self) -> None:
        """Freeze a lot if it is time."""
        if self.rules.policy != BOUNDED or any(lot.verdict.state == "auditing" for lot in self.lots):
            return
        proposal, pool = self.proposal(), self.pool()
        if proposal.ready:
            self._freeze(lots.in_audit_order(proposal.lot, self.random), proposal.plan)
        elif (pool.begun | pool.evaluation).all():
            for item in self._uncertified():
                del self.gold[item], self.origin[item]
                self.for_all_groups.add(item)

    def _uncertified(self) -> list[int]:
        covered = {item for lot in self.lots if lot.verdict.state != "failed" for item in lot.labels}
        return [item for item, origin in self.origin.items() if origin == CONFIRMED and item not in covered]

    def _freeze(self, lot: lots.Candidates, plan: list[int]) -> None:
        ids = lot.ids.tolist()
        self.evaluation = self.evaluation.difference(ids).union(lot.ids[lot.evaluation].tolist())
        self.for_all_groups.update(ids)
        verdict = bounds.verdict(plan, self.rules.error_limit, [])
        self.lots.append(Lot(dict(zip(ids, lot.labels.tolist(), strict=True)), plan, verdict, verdict.audits))

    def judge(self) -> None:
        """Act on the audits that have come in."""
        if not self.lots or (lot := self.lots[-1]).verdict.state != "auditing":
            return
        wrong = [
            self.gold[item] != labels if self.origin.get(item) == BY_GROUPS else None
            for item, labels in list(lot.labels.items())[: lot.plan[-1]]
        ]
        lot.verdict = bounds.verdict(lot.plan, self.rules.error_limit, wrong)
        lot.drawn = max(lot.drawn, lot.verdict.audits)
        if lot.verdict.state == "failed":
            self.for_all_groups.difference_update(lot.labels)
        elif lot.verdict.state == "certified":
            for item, labels in list(lot.labels.items())[lot.drawn :]:
                if not self.answers.get(item) and item not in self.evaluation:
                    self.gold[item], self.origin[item] = labels, ACCEPTED
            rest = len(lot.labels) - lot.verdict.audits
            lot.drawn = max(lot.drawn, lot.verdict.audits + lots.follow_up_audits(rest, 0))
