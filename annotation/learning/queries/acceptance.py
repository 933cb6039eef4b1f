"""Frozen batches of the model's labels, and what their audits have found."""

from datetime import datetime
from itertools import takewhile

from django.db.models import Count, QuerySet
from msgspec import Struct

from annotation.labelling.queries.visibility import revealed_items, sees_everything
from annotation.models.items import SCORED_ORIGINS, Item, Origin, Status
from annotation.models.learning import Acceptance, Candidate
from annotation.models.projects import Member
from modelling.core.scheme import Scheme
from modelling.learning import bounds
from modelling.scoring.metrics import Interval


class Outlook(Struct):
    """What the policies would do with the unlabelled items, by the latest model."""

    trained_on: int
    from_single_annotations: bool
    unlabelled: int
    decisions: dict[str, float]  # by policy
    sure: int  # items that a batch would hold now
    audits: int  # that would certify it, if none found an error
    auditable: bool  # whether the batch is large enough to be worth that many


class Audit(Struct):
    predicted: int
    gold: int | None  # 0 for an excluded item, which no label fits; None while it is open

    @property
    def wrong(self) -> bool:
        return self.gold != self.predicted or not self.gold


def audits(scheme: Scheme, acceptance: Acceptance, candidates: QuerySet[Candidate]) -> list[Audit]:
    """In the order drawn."""
    known = scheme.known(acceptance.scheme_version)
    rows = candidates.order_by("position").values_list(
        "labels", "item__status", "item__gold_origin", "item__gold"
    )
    return [
        Audit(
            scheme.current(labels),
            scheme.current(gold or 0) & known
            if status == Status.EXCLUDED or origin in SCORED_ORIGINS
            else None,
        )
        for labels, status, origin, gold in rows
    ]


def judge(scheme: Scheme, acceptance: Acceptance, candidates: QuerySet[Candidate]) -> bounds.Verdict:
    drawn = audits(scheme, acceptance, candidates.filter(position__lt=acceptance.plan[-1]))
    complete = takewhile(lambda audit: audit.gold is not None, drawn)
    return bounds.verdict(acceptance.plan, acceptance.error_limit, [audit.wrong for audit in complete])


def accepted_items(acceptance: Acceptance) -> QuerySet[Item]:
    return Item.objects.filter(candidacies__acceptance=acceptance, gold_origin=Origin.ACCEPTED)


class LabelAudit(Struct):
    code: str
    predicted: int  # in the whole batch
    audited: int  # audits whose gold has the label
    missed: int  # of those, by the model
    missed_interval: Interval | None
    added: int  # by the model, in audits whose gold lacks it


class Findings(Struct):
    audits: int
    errors: int
    interval: Interval | None  # of the error rate, for description; the plan alone certifies
    alarm: bool  # the audits since certification show more errors than the limit allows
    labels: list[LabelAudit]


class BatchReport(Struct):
    id: int
    state: Acceptance.State
    created: datetime
    error_limit: float
    confidence: float
    size: int
    plan: list[int]  # how many audits certify the limit with 0, 1, 2... errors
    waiting: int  # audits that are drawn and have no gold yet
    accepted: int
    findings: Findings


def batch_reports(member: Member, count: int = 5) -> list[BatchReport]:
    """The newest batches, and all whose gold still stands."""
    batches = member.project.acceptances.exclude(state=Acceptance.State.FREEZING).order_by("-id")
    return [
        _report(member, batch)
        for place, batch in enumerate(batches)
        if place < count or batch.state == Acceptance.State.CERTIFIED
    ]


def _report(member: Member, batch: Acceptance) -> BatchReport:
    scheme, candidates = member.project.scheme, batch.candidates.all()
    if not sees_everything(member):
        candidates = candidates.filter(item__in=revealed_items(member))
    drawn = candidates.filter(position__lt=batch.drawn)
    done = [audit for audit in audits(scheme, batch, drawn) if audit.gold is not None]
    later = done[batch.certified_after :] if batch.certified_after else []
    later_low, _ = bounds.interval(sum(audit.wrong for audit in later), len(later))
    predicted = dict(candidates.values_list("labels").annotate(Count("id")).order_by())
    labels = []
    for label in scheme.active:
        present = [audit for audit in done if (audit.gold or 0) & label.bit]
        missed = sum(not audit.predicted & label.bit for audit in present)
        added = sum(bool(audit.predicted & label.bit) for audit in done) - (len(present) - missed)
        total = sum(count for mask, count in predicted.items() if mask & scheme.stored_as(label))
        span = bounds.interval(missed, len(present)) if present else None
        labels.append(LabelAudit(label.code, total, len(present), missed, span, added))
    errors = sum(audit.wrong for audit in done)
    span = bounds.interval(errors, len(done)) if done else None
    return BatchReport(
        batch.id,
        Acceptance.State(batch.state),
        batch.created,
        batch.error_limit,
        batch.confidence,
        batch.size,
        batch.plan,
        batch.drawn - len(done),
        accepted_items(batch).count() if batch.state == Acceptance.State.CERTIFIED else 0,
        Findings(len(done), errors, span, later_low > batch.error_limit, labels),
    )
