"""Bounded acceptance: freeze the model's labels, audit a random draw, then accept the rest or give up.

Each step can be taken again after a crash. A batch's state changes first; its items follow in short
transactions, and `applied` says that they all have.
"""

import secrets
from collections import defaultdict
from collections.abc import Mapping

import msgspec
import numpy as np
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotation.common.actions.events import log
from annotation.common.actions.projects import mark_stale
from annotation.common.actions.transactions import in_short_transactions
from annotation.common.errors import ConflictError
from annotation.labelling.actions.assignments import update_queue
from annotation.labelling.actions.outcomes import lock_items, record_outcomes
from annotation.learning.queries.acceptance import Outlook, judge
from annotation.learning.queries.pool import learning_of, unsettled, untouched
from annotation.models.items import Gold, Item, Origin, Status
from annotation.models.learning import Acceptance, Candidate, Learning
from annotation.models.projects import Member, Project
from annotation.models.suggestions import Suggestion
from annotation.models.work import Assignment
from modelling.learning import bounds, policies

State, AssignmentState = Acceptance.State, Assignment.State


def look_ahead(project: Project, gold: int, singles: int) -> None:
    """Note what each policy would save, and under bounded acceptance freeze a batch when it is time."""
    learning, earlier = (
        learning_of(project),
        list(project.acceptances.order_by("id").values_list("state", flat=True)),
    )
    rows = list(untouched(project).values_list("id", "suggestion__labels", "suggestion__confidence"))
    confidences = np.array([confidence for *_, confidence in rows])
    proposal = policies.propose(confidences, learning.error_limit, learning.confidence, earlier)
    unlabelled = unsettled(project).filter(status=Status.OPEN).count()
    fewest = bounds.audits_needed(
        0, learning.error_limit, policies.attempt_risk(learning.confidence, len(earlier) + 1)
    )
    decisions = policies.forecast(confidences, unlabelled - len(rows), proposal)
    outlook = Outlook(
        gold + singles,
        singles > 0,
        unlabelled,
        decisions,
        len(proposal.rows),
        [*proposal.plan, fewest][0],
        bool(proposal.plan),
    )
    Learning.objects.filter(project=project).update(outlook=msgspec.to_builtins(outlook))

    last = earlier[-1] if earlier else None
    due = learning.audit_wanted or (
        proposal.ready and last != State.REVOKED and gold >= policies.FEWEST_EXAMPLES
    )
    if project.policy == Project.Policy.BOUNDED and due and last != State.AUDITING:
        Learning.objects.filter(project=project).update(audit_wanted=False)
        if proposal.plan:
            _freeze(project, learning, proposal.plan, [rows[row][:2] for row in proposal.rows])


def _freeze(
    project: Project, learning: Learning, plan: list[int], predictions: list[tuple[int, int]]
) -> None:
    batch = project.acceptances.create(
        error_limit=learning.error_limit,
        confidence=learning.confidence,
        plan=plan,
        scheme_version=project.scheme.version,
        size=len(predictions),
    )
    secrets.SystemRandom().shuffle(predictions)

    def write(chunk: list[Candidate]) -> None:
        Candidate.objects.bulk_create(chunk)
        items = [candidate.item_id for candidate in chunk]
        lock_items(items)
        Suggestion.objects.filter(item__in=items).delete()  # so that harmonizers don't see it either
        update_queue(project, items)

    candidates = (
        Candidate(acceptance=batch, item_id=item, position=position, labels=labels)
        for position, (item, labels) in enumerate(predictions)
    )
    in_short_transactions(candidates, write)
    if _move(
        batch, State.AUDITING, f"Froze {batch.size:,} of the model's labels for an audit.", applied=True
    ):
        _draw(batch, plan[0])


def advance(project: Project) -> None:
    """Act on the audits that have come in."""
    project.acceptances.filter(state=State.FREEZING).update(state=State.REVOKED)  # its worker stopped
    end_outdated_audit(Member.operator(project))
    for batch in project.acceptances.filter(
        Q(applied=False) | Q(state__in=[State.AUDITING, State.CERTIFIED])
    ):
        if batch.state in (State.AUDITING, State.CERTIFIED):
            _judge(project, batch)
        if not batch.applied:
            _apply(batch)
        if batch.certified and batch.certified_after and batch.state == State.CERTIFIED:
            days, rest = (timezone.now() - batch.certified).days, batch.size - batch.certified_after
            _draw(batch, batch.certified_after + policies.follow_up_audits(rest, days))


def _judge(project: Project, batch: Acceptance) -> None:
    """A certified batch is judged too: the audits that it rests on may have been withdrawn or revised."""
    verdict = judge(project.scheme, batch, batch.candidates.all())
    if verdict.state == "auditing":
        _draw(batch, verdict.audits + verdict.needed)
    elif batch.state == State.CERTIFIED:
        if verdict.state == "failed":
            _move(batch, State.REVOKED, "Revoked a batch whose audits, since revised, no longer certify it.")
    elif verdict.state == "failed":
        _move(batch, State.FAILED, "An audit failed to certify the error limit; nothing was accepted.")
    else:
        text = f"An audit certified the error limit for a batch of {batch.size:,}."
        _move(batch, State.CERTIFIED, text, certified=timezone.now(), certified_after=verdict.audits)


def end_outdated_audit(actor: Member) -> None:
    """Nothing is accepted on terms other than those now in force."""
    terms = learning_of(actor.project)
    outdated = actor.project.acceptances.filter(state=State.AUDITING).exclude(
        project__policy=Project.Policy.BOUNDED, error_limit=terms.error_limit, confidence=terms.confidence
    )
    for batch in outdated:
        revoke(actor, batch.id)


def revoke(actor: Member, batch_id: int) -> None:
    """Stop a batch's audit, or withdraw all its accepted gold. The items return to the queue."""
    batch = actor.project.acceptances.get(id=batch_id)
    text = f"Revoked a batch of {batch.size:,} of the model's labels."
    if batch.state in (State.FAILED, State.REVOKED) or not _move(batch, State.REVOKED, text, actor):
        raise ConflictError("This batch has changed or ended in the meantime.")
    _apply(batch)
    mark_stale(actor.project)


@transaction.atomic
def _move(
    batch: Acceptance, state: Acceptance.State, text: str, actor: Member | None = None, **fields: object
) -> bool:
    changes = {"state": state, "applied": False} | fields
    if not Acceptance.objects.filter(id=batch.id, state=batch.state).update(**changes):
        return False
    vars(batch).update(changes)
    log(actor or Member.operator(batch.project), text)
    return True


def _unchanged(batch: Acceptance) -> bool:
    """Locks the batch, so that a revocation can't slip between the check and the writes."""
    return Acceptance.objects.select_for_update().filter(id=batch.id, state=batch.state).first() is not None


@transaction.atomic
def _draw(batch: Acceptance, until: int) -> None:
    if until <= batch.drawn or not _unchanged(batch):
        return
    new = batch.candidates.filter(position__gte=batch.drawn, position__lt=until)
    items = lock_items(list(new.values_list("item", flat=True)))
    batch.drawn = until
    batch.save(update_fields=["drawn"])
    update_queue(batch.project, [item.id for item in items])


def _apply(batch: Acceptance) -> None:
    def write(chunk: list[tuple[int, int]]) -> None:
        if _unchanged(batch):
            (_accept if batch.state == State.CERTIFIED else _release)(batch, dict(chunk))
            update_queue(batch.project, dict(chunk))

    in_short_transactions(list(batch.candidates.order_by("item").values_list("item", "labels")), write)
    Acceptance.objects.filter(id=batch.id, state=batch.state).update(applied=True)


def _accept(batch: Acceptance, labels: Mapping[int, int]) -> None:
    """What an expert has begun in the meantime, or was drawn for the audit, is left to the experts."""
    begun = Assignment.objects.filter(item=OuterRef("id")).exclude(state=AssignmentState.QUEUED)
    returned = Gold.objects.filter(item=OuterRef("id"), author__isnull=False)
    drawn = batch.candidates.filter(position__lt=batch.drawn).values("item")
    locked = [item.id for item in lock_items(labels)]
    items = Item.objects.filter(~Exists(begun), ~Exists(returned), id__in=locked, status=Status.OPEN)
    by_labels = defaultdict(list)
    for item in items.exclude(id__in=drawn).only("id"):
        by_labels[labels[item.id]].append(item)
    for mask, alike in by_labels.items():
        if batch.project.scheme.allows(mask):
            gold = Gold(labels=mask, origin=Origin.ACCEPTED, scheme_version=batch.scheme_version)
            record_outcomes(batch.project, alike, gold)


def _release(batch: Acceptance, labels: Mapping[int, int]) -> None:
    accepted = [item for item in lock_items(labels) if item.gold_origin == Origin.ACCEPTED]
    revoked = Gold(status=Status.OPEN, scheme_version=batch.scheme_version, reason="Acceptance was revoked.")
    record_outcomes(batch.project, accepted, revoked)
