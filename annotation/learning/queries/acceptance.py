"""What a lot's audits have found, and whether they certify it. That is worked out whenever it is asked."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce
from msgspec import Struct

from annotation.models.items import SCORED_ORIGINS, Gold, Origin, Status
from annotation.models.learning import Acceptance, Candidate
from annotation.models.projects import Project
from modelling.core.scheme import Scheme
from modelling.learning import bounds

NOT_CERTIFIED = "Not certified: no audit bounds the errors of this gold now."


class Audit(Struct):
    item: int
    predicted: int
    gold: int | None  # 0 for an excluded item, which no label fits; None while it is open

    @property
    def wrong(self) -> bool | None:
        return None if self.gold is None else self.gold != self.predicted or not self.gold


def audits_of(scheme: Scheme, lot: Acceptance) -> list[Audit]:
    """All that are or may be drawn, in that order; of a lot that has ended, as they were then."""
    candidates = lot.candidates.filter(position__lt=max(lot.drawn, lot.plan[-1]))
    outcomes = Gold.objects.filter(item__in=candidates.values("item")).order_by("id")
    if lot.ended:
        outcomes = outcomes.filter(created__lte=lot.ended)
    known, golds, overruled = scheme.known(lot.scheme_version), defaultdict(list), set()
    for item, status, labels, origin, author in outcomes.values_list(
        "item", "status", "labels", "origin", "author"
    ):
        by_experts = status == Status.EXCLUDED or origin in SCORED_ORIGINS
        golds[item].append(scheme.current(labels or 0) & known if by_experts else None)
        if author or origin == Origin.IMPORTED:
            overruled.add(item)
    audits = []
    for item, labels in candidates.order_by("position").values_list("item", "labels"):
        predicted, history = scheme.current(labels), golds.get(item, [None])
        # Annotators never see the model, but whoever overrules them might have: that can't undo an error.
        misses = [gold for gold in history if gold not in (None, predicted)] if item in overruled else []
        audits.append(Audit(item, predicted, (misses or history)[-1]))
    return audits


def judge(lot: Acceptance, audits: Sequence[Audit]) -> bounds.Verdict:
    return bounds.verdict(lot.plan, lot.error_limit, [audit.wrong for audit in audits])


def alarming(lot: Acceptance, audits: Sequence[Audit]) -> bool:
    """Whether the audits since certification show more errors than the limit allows."""
    later = audits[lot.certified_after : lot.drawn] if lot.certified_after else []
    results = [audit.wrong for audit in later if audit.wrong is not None]
    return bounds.interval(sum(results), len(results))[0] > lot.error_limit


def certificate_holds(lot: Acceptance, audits: Sequence[Audit]) -> bool:
    """Audits can be revised or withdrawn after a lot was certified, and further ones can contradict them."""
    was_certified = lot.state == Acceptance.State.CERTIFIED
    return was_certified and judge(lot, audits).state == "certified" and not alarming(lot, audits)


def certified_lots(project: Project) -> list[Acceptance]:
    lots = project.acceptances.filter(state=Acceptance.State.CERTIFIED)
    return [lot for lot in lots if certificate_holds(lot, audits_of(project.scheme, lot))]


def certifying(lots: Sequence[Acceptance]) -> Subquery:
    """As a column of items: the id of the lot among these that holds the item or its original."""
    original = Coalesce(OuterRef("twin_of_id"), OuterRef("id"))
    return Subquery(
        Candidate.objects.filter(acceptance__in=[lot.id for lot in lots] or [0], item=original).values(
            "acceptance"
        )[:1]
    )


def certificate(lot: Acceptance) -> str:
    limit, confidence = 100 * lot.error_limit, 100 * lot.confidence
    return f"Certified: at most {limit:g}% of its lot is wrong, at {confidence:g}% confidence."


def withdrawn_since(project: Project) -> Callable[[datetime], bool]:
    """Tells whether a lot that had been certified by some time, and not revoked, is certified no longer."""
    fallen = list(project.acceptances.exclude(id__in=[lot.id for lot in certified_lots(project)]))
    return lambda then: any(lot.certified and lot.certified <= then <= (lot.ended or then) for lot in fallen)
