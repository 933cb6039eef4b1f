"""How far the groups agree with gold and with each other, computed afresh on each call."""

from dataclasses import replace
from itertools import combinations

from django.db.models import Q
from msgspec import Struct, structs
from numpy.typing import NDArray

from annotation.models.items import Status
from annotation.models.projects import Member
from annotation.reports.queries.tallies import CLUSTER, flag, tally
from modelling.scoring.agreement import Alpha, Comparison, Confusion, Tally
from modelling.scoring.quality import too_few

FLATTERY = (
    "F1 against gold flatters: where the groups agree, their answer is gold by definition. "
    "The figures between groups have no such bias."
)


class Pair(Comparison):
    reference: str
    other: str


class Scope(Struct):
    items: int  # on which an answer meets another, or gold
    too_few: bool  # to quote
    awaiting_decision: int  # disagreements that the figures against gold lack
    groups: dict[str, Comparison]  # each against gold
    between: list[Pair]
    alpha: Alpha
    confusions: list[Confusion]


class Agreement(Scope):
    """Over all items. The queue favours hard ones, so the figures to quote are those in `evaluation`."""

    evaluation: Scope
    note: str = FLATTERY


def agreement(member: Member) -> Agreement:
    groups = list(member.project.groups.all())
    keys = [CLUSTER, flag(Q(evaluation=True)), flag(Q(status=Status.DISPUTED))]
    found, (clusters, evaluation, disputed) = tally(member, groups, keys)
    found, names, drawn = replace(found, clusters=clusters), [group.name for group in groups], evaluation == 1
    everything = _scope(found, names, disputed)
    return Agreement(
        **structs.asdict(everything), evaluation=_scope(found.where(drawn), names, disputed[drawn])
    )


def _scope(found: Tally, names: list[str], disputed: NDArray) -> Scope:
    compared = found.where(found.compared)
    assert compared.clusters is not None
    items, answers = int(compared.counts.sum()), dict(zip(names, compared.answers, strict=True))
    return Scope(
        items=items,
        too_few=too_few(items, compared.clusters),
        awaiting_decision=int(found.counts @ disputed),
        groups={name: compared.compare(compared.gold, marks) for name, marks in answers.items()},
        between=[
            Pair(**structs.asdict(compared.compare(answers[one], answers[other])), reference=one, other=other)
            for one, other in combinations(names, 2)
        ],
        alpha=compared.alpha(),
        confusions=compared.confusions(),
    )
