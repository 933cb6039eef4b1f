"""A harmonizer's decisions."""

from typing import Literal

from django.db import transaction
from msgspec import Struct

from annotation.common.errors import ConflictError, ForbiddenError
from annotation.labelling.actions.assignments import void
from annotation.labelling.actions.outcomes import lock_item, record_outcome
from annotation.labelling.queries.audits import audited, has_whole_worklist
from annotation.labelling.queries.cases import cases, in_words, latest_annotations, seen_now
from annotation.labelling.queries.visibility import annotated_by, queued_for
from annotation.models.items import MODEL_ORIGINS, Gold, Item, Origin, Status
from annotation.models.projects import Member
from annotation.models.work import Annotation, Handout, VoidedAnswer

Verdict = Literal["gold", "exclude", "return"]


class Decision(Struct, kw_only=True):
    item: int
    labels: list[str] = []
    verdict: Verdict = "gold"
    reason: str | None = None  # left out, a revision keeps the reason that it had
    revises: int | None = None  # the id of the decision to replace, when that is someone else's
    seen: str | None = None  # the case's, as it was shown; it makes `revises` needless


class Run(Struct, kw_only=True):
    items: list[int]
    labels: list[str]
    reason: str = ""
    seen: dict[str, str] = {}  # by the item's id


class Settled(Struct):
    decided: list[int]
    left: list[int]  # no longer in dispute, or no longer as seen


@transaction.atomic
def decide(member: Member, decision: Decision) -> Gold:
    project = member.project
    item = lock_item(project, decision.item)
    outcome = Gold(
        author_id=member.user_id,
        scheme_version=project.scheme.version,
        self_harmonized=check_standing(member, item),
        spot_check=item.spot_check,
    )
    check_seen(member, item, decision.seen)
    last = item.history.order_by("id").last()
    if (
        last
        and decision.seen is None
        and last.id != decision.revises
        and _settled_by_other(member, item, last)
    ):
        raise ConflictError(f"{last.author} has already settled this item.")

    if decision.verdict == "gold":
        outcome.labels, outcome.origin = project.scheme.mask(decision.labels), Origin.HARMONIZED
        _check_audit_is_blind(member, item, outcome.labels)
    elif decision.verdict == "exclude":
        outcome.status = Status.EXCLUDED
    else:
        outcome.status, outcome.returned = Status.OPEN, True
    outcome.reason = _reason_kept(item, last, outcome) if decision.reason is None else decision.reason
    voided = _hand_back(member, item, annotated=outcome.self_harmonized) if outcome.returned else []
    record_outcome(project, item, outcome)
    VoidedAnswer.objects.bulk_create(VoidedAnswer(decision=outcome, annotation=answer) for answer in voided)
    return outcome


@transaction.atomic
def decide_run(member: Member, run: Run) -> Settled:
    settled = Settled([], [])
    for item_id in sorted(set(run.items)):  # always locked in one order, so two runs can't deadlock
        item = lock_item(member.project, item_id)
        check_standing(member, item)  # before its status is told
        seen = run.seen.get(str(item_id))
        if item.status == Status.DISPUTED and (seen is None or seen == seen_now(member.project, item)):
            decide(member, Decision(item=item_id, labels=run.labels, reason=run.reason))
            settled.decided.append(item_id)
        else:
            settled.left.append(item_id)
    return settled


def check_standing(member: Member, item: Item) -> bool:
    """Refuse whoever may not decide this item; returns whether they annotated it themselves."""
    this = Item.objects.filter(id=item.id)
    if this.filter(queued_for(member)).exists():
        raise ForbiddenError("Your group has yet to label this item.")
    own = this.filter(annotated_by(member)).exists()
    if own and not member.project.self_harmonization:
        raise ForbiddenError("You annotated this item, so someone else must decide it.")
    return own


def _check_audit_is_blind(member: Member, item: Item, labels: int) -> None:
    """Nobody who has the model's answer in view may bear it out. To contradict it can't flatter the model."""
    if item.gold_origin in MODEL_ORIGINS:
        in_view = labels == member.project.scheme.current(item.gold or 0)
    else:
        in_view = item.status == Status.OPEN and has_whole_worklist(member)
    if in_view and Item.objects.filter(audited(), id=item.id).exists():
        raise ForbiddenError(
            "This item is under audit, and you may know the model's labels for it. Leave it to the groups."
        )


def check_seen(member: Member, item: Item, seen: str | None) -> None:
    """Refuse a write to a locked item that is no longer as its author saw it, and say how it now is."""
    if seen is None or seen == seen_now(member.project, item):
        return
    last = item.history.order_by("id").last()
    case = next(iter(cases(member, [item.id])), None)
    if case and last and _settled_by_other(member, item, last):
        change = f"{last.author} has already settled this item."
    else:
        change = "This item, or the scheme, has changed since you opened it."
    raise ConflictError(f"{change} {in_words(case)}" if case else change)


def _settled_by_other(member: Member, item: Item, last: Gold) -> bool:
    if last.author_id in (None, member.user_id) or last.origin == Origin.IMPORTED:
        return False
    return item.status == Status.OPEN if last.status == Status.OPEN else item.decided


def _reason_kept(item: Item, last: Gold | None, outcome: Gold) -> str:
    revised = last and (last.status, last.origin, last.returned) == (
        outcome.status,
        outcome.origin,
        outcome.returned,
    )
    return last.reason if last and revised and item.status == last.status else ""


def _hand_back(member: Member, item: Item, *, annotated: bool) -> list[Annotation]:
    """Every group labels it again, unless some could not label it: then the others' answers stand.

    Returns the answers that no longer count.
    """
    unable = item.assignments.exclude(cannot_label="")
    asked_again = unable if unable.exists() else item.assignments.all()
    voided = list(latest_annotations().filter(assignment__in=asked_again))
    void(asked_again)
    if member.group_id and not annotated:
        barred = {"group_id": member.group_id, "barred": Handout.Bar.SAW_ANSWERS}
        Handout.objects.update_or_create(item=item, annotator_id=member.user_id, defaults=barred)
    return voided
