"""Bounded acceptance: freeze a lot, audit a random draw from it, then accept the rest or give up.

Each step can be taken again after a crash. A lot's state changes first; its items follow in short
transactions, and `applied` says that they all have.
"""

from collections import defaultdict
from collections.abc import Mapping

import msgspec
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from numpy.random import default_rng

from annotation.common.actions.changes import check_seen
from annotation.common.actions.events import log
from annotation.common.actions.projects import mark_stale
from annotation.common.actions.transactions import in_short_transactions
from annotation.common.errors import ConflictError
from annotation.labelling.actions.assignments import update_queue
from annotation.labelling.actions.outcomes import lock_items, record_outcomes, set_evaluation
from annotation.learning.queries.acceptance import audits_of, judge
from annotation.learning.queries.candidates import (
    Outlook,
    awaiting_a_lot,
    candidates_of,
    may_freeze_unasked,
    only_confirmed_gold_is_left,
    record_of,
)
from annotation.learning.queries.pool import learning_of, rules_of, unsettled
from annotation.models.items import Gold, Item, Origin, Status
from annotation.models.learning import Acceptance, Candidate, Learning
from annotation.models.projects import Member, Project
from annotation.models.work import Assignment
from modelling.learning import audit_plans, lots
from modelling.learning.forecast import forecast
from modelling.learning.rules import Rules

State, AssignmentState = Acceptance.State, Assignment.State


def look_ahead(project: Project, gold: int, singles: int) -> None:
    """Note what each policy would save, and under bounded acceptance freeze a lot when it is time."""
    rules = rules_of(project)
    proposal = _note_outlook(project, rules, gold, singles)
    if project.policy != Project.Policy.BOUNDED or project.acceptances.filter(state=State.AUDITING).exists():
        return
    wanted = Learning.objects.filter(project=project, audit_wanted=True).update(audit_wanted=False)
    if proposal.plan and (wanted or (proposal.ready and may_freeze_unasked(project))):
        _freeze(project, rules, lots.in_audit_order(proposal.lot, default_rng()), proposal.plan)
    elif only_confirmed_gold_is_left(project):
        _ask_the_other_groups(project)
    else:
        return
    _note_outlook(project, rules, gold, singles)


def _note_outlook(project: Project, rules: Rules, gold: int, singles: int) -> lots.Proposal:
    candidates, record = candidates_of(project), record_of(project, gold)
    proposal = lots.propose(candidates, rules, record)
    unlabelled = unsettled(project).filter(status=Status.OPEN).count()
    risk = lots.attempt_risk(rules.confidence, len(record.lots) + 1)
    outlook = Outlook(
        trained_on=gold + singles,
        from_single_annotations=singles > 0,
        unlabelled=unlabelled,
        decisions=forecast(unlabelled, candidates, proposal, rules, record),
        sure=len(proposal.lot),
        audits=proposal.plan[0] if proposal.plan else audit_plans.audits_needed(0, rules.error_limit, risk),
        auditable=bool(proposal.plan),
        confirmed=int(candidates.confirmed.sum()),
    )
    Learning.objects.filter(project=project).update(outlook=msgspec.to_builtins(outlook))
    return proposal


def _freeze(project: Project, rules: Rules, candidates: lots.Candidates, plan: list[int]) -> None:
    lot = project.acceptances.create(
        error_limit=rules.error_limit,
        confidence=rules.confidence,
        plan=plan,
        scheme_version=project.scheme.version,
        size=len(candidates),
    )

    def write(chunk: list[Candidate]) -> None:
        Candidate.objects.bulk_create(chunk)
        update_queue(project, [item.id for item in lock_items([candidate.item_id for candidate in chunk])])

    rows = enumerate(zip(candidates.ids.tolist(), candidates.labels.tolist(), strict=True))
    in_short_transactions(
        (
            Candidate(acceptance=lot, item_id=item, position=place, labels=labels)
            for place, (item, labels) in rows
        ),
        write,
    )
    _move_evaluation_set(lot, set(candidates.ids[candidates.evaluation].tolist()))
    if _move(lot, State.AUDITING, f"Froze {lot.size:,} of the model's labels for an audit.", applied=True):
        _draw(lot, plan[0])


@transaction.atomic
def _move_evaluation_set(lot: Acceptance, members: set[int]) -> None:
    before = set(lot.candidates.filter(item__evaluation=True).values_list("item", flat=True))
    items = lock_items(before ^ members)
    for evaluation in (True, False) if items else ():
        moving = [item for item in items if (item.id in members) == evaluation]
        set_evaluation(lot.project, moving, evaluation=evaluation)


def _ask_the_other_groups(project: Project) -> None:
    reason = "Too little confirmed gold was left for an audit, so every group labels it."
    reopened = Gold(status=Status.OPEN, scheme_version=project.scheme.version, reason=reason)

    def write(ids: list[int]) -> None:
        record_outcomes(project, [i for i in lock_items(ids) if i.gold_origin == Origin.CONFIRMED], reopened)

    in_short_transactions(list(awaiting_a_lot(project).order_by("id").values_list("id", flat=True)), write)


def advance(project: Project) -> bool:
    """Act on the audits that have come in. Returns whether a lot's items were accepted or released."""
    stopped = project.acceptances.filter(state=State.FREEZING)  # with its worker
    stopped.update(state=State.REVOKED, ended=timezone.now())
    end_outdated_audit(Member.operator(project))
    changed = False
    for lot in project.acceptances.filter(Q(applied=False) | ~Q(state__in=Acceptance.ENDED)):
        if lot.state not in Acceptance.ENDED:
            _judge(project, lot)
        if not lot.applied:
            _apply(lot)
            changed = True
        if lot.certified and lot.certified_after and lot.state == State.CERTIFIED:
            days, rest = (timezone.now() - lot.certified).days, lot.size - lot.certified_after
            _draw(lot, lot.certified_after + lots.follow_up_audits(rest, days))
    return changed


def _judge(project: Project, lot: Acceptance) -> None:
    """A certified lot is judged too: the audits that it rests on may have been withdrawn or revised."""
    verdict = judge(lot, audits_of(project.scheme, lot))
    if verdict.state == "auditing":
        _draw(lot, verdict.audits)
    elif verdict.state == "failed" and lot.state == State.CERTIFIED:
        _move(lot, State.REVOKED, "Revoked a lot whose audits, since revised, no longer certify it.")
    elif verdict.state == "failed":
        _move(lot, State.FAILED, "An audit failed to certify the error limit; nothing was accepted.")
    elif lot.state == State.AUDITING:
        text = f"An audit certified the error limit for a lot of {lot.size:,}."
        _move(lot, State.CERTIFIED, text, certified=timezone.now(), certified_after=verdict.audits)
    elif lot.certified_after != verdict.audits:
        lot.certified_after = verdict.audits
        lot.save(update_fields=["certified_after"])


def end_outdated_audit(actor: Member) -> None:
    """Nothing is accepted on terms other than those now in force."""
    terms = learning_of(actor.project)
    outdated = actor.project.acceptances.filter(state=State.AUDITING).exclude(
        project__policy=Project.Policy.BOUNDED, error_limit=terms.error_limit, confidence=terms.confidence
    )
    for lot in outdated:
        revoke(actor, lot.id)


def revoke(actor: Member, lot_id: int, seen: str | None = None) -> None:
    """Stop a lot's audit, or withdraw all its accepted gold, which returns to the queue."""
    lot = actor.project.acceptances.get(id=lot_id)
    check_seen(seen, lot.state, f"The lot is now {lot.state}.")
    text = f"Revoked a lot of {lot.size:,} of the model's labels."
    if lot.state in Acceptance.ENDED or not _move(lot, State.REVOKED, text, actor):
        raise ConflictError("This lot has changed or ended in the meantime.")
    _apply(lot)
    mark_stale(actor.project)


@transaction.atomic
def _move(
    lot: Acceptance, state: Acceptance.State, text: str, actor: Member | None = None, **fields: object
) -> bool:
    ended = timezone.now() if state in Acceptance.ENDED else None
    changes = {"state": state, "applied": False, "ended": ended} | fields
    if not Acceptance.objects.filter(id=lot.id, state=lot.state).update(**changes):
        return False
    lot.refresh_from_db(fields=list(changes))
    log(actor or Member.operator(lot.project), text)
    return True


def _unchanged(lot: Acceptance) -> bool:
    """Locks the lot, so that a revocation can't slip between the check and the writes."""
    return Acceptance.objects.select_for_update().filter(id=lot.id, state=lot.state).first() is not None


def _draw(lot: Acceptance, until: int) -> None:
    if until <= lot.drawn:
        return
    with transaction.atomic():
        if not _unchanged(lot):
            return
        new = lot.candidates.filter(position__gte=lot.drawn, position__lt=until)
        items = lock_items(list(new.values_list("item", flat=True)))
        lot.drawn = until
        lot.save(update_fields=["drawn"])
        update_queue(lot.project, [item.id for item in items])


def _apply(lot: Acceptance) -> None:
    def write(chunk: list[tuple[int, int]]) -> None:
        if _unchanged(lot):
            (_accept if lot.state == State.CERTIFIED else _release)(lot, dict(chunk))
            update_queue(lot.project, dict(chunk))

    in_short_transactions(list(lot.candidates.order_by("item").values_list("item", "labels")), write)
    Acceptance.objects.filter(id=lot.id, state=lot.state).update(applied=True)


def _accept(lot: Acceptance, labels: Mapping[int, int]) -> None:
    """The audits, the evaluation set and what an expert has begun meanwhile are left to the experts."""
    begun = Assignment.objects.filter(item=OuterRef("id")).exclude(state=AssignmentState.QUEUED)
    returned = Gold.objects.filter(item=OuterRef("id"), author__isnull=False)
    drawn = lot.candidates.filter(position__lt=lot.drawn).values("item")
    locked = [item.id for item in lock_items(labels)]
    items = Item.objects.filter(~Exists(begun), ~Exists(returned), id__in=locked, status=Status.OPEN)
    by_labels = defaultdict(list)
    for item in items.filter(evaluation=False).exclude(id__in=drawn).only("id"):
        by_labels[labels[item.id]].append(item)
    for mask, alike in by_labels.items():
        if lot.project.scheme.allows(mask):
            gold = Gold(labels=mask, origin=Origin.ACCEPTED, scheme_version=lot.scheme_version)
            record_outcomes(lot.project, alike, gold)


def _release(lot: Acceptance, labels: Mapping[int, int]) -> None:
    """Confirmed gold stays, uncertified, for the next lot."""
    accepted = [item for item in lock_items(labels) if item.gold_origin == Origin.ACCEPTED]
    revoked = Gold(status=Status.OPEN, scheme_version=lot.scheme_version, reason="Acceptance was revoked.")
    record_outcomes(lot.project, accepted, revoked)
