"""Lots, as a manager is told of them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, cast

from django.db.models import Count, QuerySet
from msgspec import Struct, structs

from annotation.labelling.queries.visibility import revealed_items, sees_everything
from annotation.learning.queries.acceptance import Audit, alarming, audits_of, certificate_holds, judge
from annotation.models.items import Origin, Status
from annotation.models.learning import Acceptance, Candidate
from annotation.models.projects import Member
from modelling.core.scheme import Scheme
from modelling.learning import bounds
from modelling.scoring.metrics import Interval

State = Acceptance.State
# A suspended lot was certified, but its audits no longer bear that out.
Standing = Literal["auditing", "certified", "suspended", "failed", "revoked"]


class LabelAudit(Struct):
    code: str
    predicted: int  # in the whole lot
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


class LotReport(Struct):
    id: int
    state: Standing
    created: datetime
    error_limit: float
    confidence: float
    size: int
    plan: list[int]  # how many audits certify the limit with 0, 1, 2... errors
    waiting: int  # audits that are drawn, or needed, and have no gold yet
    needed: int | None  # that would certify it, if they found no error; None if none can
    disputed: int  # of those waiting, for a harmonizer
    accepted: int
    confirmed: int
    bounded: int  # labels of which the limit is a share: all outside the audit, also those replaced since
    findings: Findings


def lot_reports(member: Member, count: int = 5) -> list[LotReport]:
    """The newest lots, and all whose gold still stands."""
    lots = member.project.acceptances.exclude(state=State.FREEZING).order_by("-id")
    return [
        _report(member, lot)
        for place, lot in enumerate(lots)
        if place < count or lot.state == State.CERTIFIED
    ]


def _report(member: Member, lot: Acceptance) -> LotReport:
    scheme, candidates = member.project.scheme, lot.candidates.all()
    audits = audits_of(scheme, lot)
    suspended = lot.state == State.CERTIFIED and not certificate_holds(lot, audits)
    if not sees_everything(member):
        candidates = candidates.filter(item__in=revealed_items(member))
        seen = set(candidates.filter(position__lt=len(audits)).values_list("item", flat=True))
        audits = [audit if audit.item in seen else structs.replace(audit, gold=None) for audit in audits]
    verdict, live = judge(lot, audits), lot.state not in Acceptance.ENDED
    drawn = audits[: max(lot.drawn, verdict.audits)]
    needed = sum(audit.gold is None for audit in audits[: verdict.audits])
    standing = lot.candidates.values_list("item__gold_origin").annotate(Count("id")).order_by()
    origins = dict(standing) if live else {}
    return LotReport(
        id=lot.id,
        state="suspended" if suspended else cast(Standing, lot.state),
        created=lot.created,
        error_limit=lot.error_limit,
        confidence=lot.confidence,
        size=lot.size,
        plan=lot.plan,
        waiting=sum(audit.gold is None for audit in drawn) if live else 0,
        needed=needed if live and verdict.state != "failed" else None,
        disputed=candidates.filter(position__lt=len(drawn), item__status=Status.DISPUTED).count()
        if live
        else 0,
        accepted=origins.get(Origin.ACCEPTED, 0),
        confirmed=origins.get(Origin.CONFIRMED, 0),
        bounded=lot.size - lot.certified_after if lot.certified_after and live else 0,
        findings=_findings(
            scheme, candidates, [a for a in drawn if a.gold is not None], alarming(lot, audits)
        ),
    )


def _findings(
    scheme: Scheme, candidates: QuerySet[Candidate], done: Sequence[Audit], alarm: bool
) -> Findings:
    predicted = dict(candidates.values_list("labels").annotate(Count("id")).order_by())
    labels = []
    for label in scheme.active:
        present = [audit for audit in done if (audit.gold or 0) & label.bit]
        missed = sum(not audit.predicted & label.bit for audit in present)
        added = sum(bool(audit.predicted & label.bit) for audit in done) - (len(present) - missed)
        total = sum(count for mask, count in predicted.items() if mask & scheme.stored_as(label))
        span = bounds.interval(missed, len(present)) if present else None
        labels.append(LabelAudit(label.code, total, len(present), missed, span, added))
    errors = sum(bool(audit.wrong) for audit in done)
    return Findings(len(done), errors, bounds.interval(errors, len(done)) if done else None, alarm, labels)
