"""A harmonizer's decisions."""

from typing import Annotated, Literal

from django.db import transaction
from msgspec import Meta, Struct

from annotation.common.errors import ConflictError, ForbiddenError
from annotation.common.values import Comment, Id
from annotation.labelling.actions.assignments import void
from annotation.labelling.actions.outcomes import lock_item, record_outcome
from annotation.labelling.queries.visibility import annotated_by, queued_for
from annotation.models.items import Gold, Item, Origin, Status
from annotation.models.projects import Member
from annotation.models.work import Handout

Verdict = Literal["gold", "exclude", "return"]


class Decision(Struct, kw_only=True):
    item: Id
    labels: list[str] = []
    verdict: Verdict = "gold"
    reason: Comment = ""
    revises: Id | None = None  # the id of the decision to replace, when that is someone else's


class Run(Struct, kw_only=True):
    items: Annotated[list[Id], Meta(min_length=1, max_length=100)]
    labels: list[str]
    reason: Comment = ""


class Settled(Struct):
    decided: list[int]
    left: list[int]  # no longer in dispute


@transaction.atomic
def decide(member: Member, decision: Decision) -> Gold:
    project = member.project
    item = lock_item(project, decision.item)
    outcome = Gold(
        author_id=member.user_id,
        reason=decision.reason,
        scheme_version=project.scheme.version,
        self_harmonized=_check_standing(member, item),
        spot_check=item.spot_check,
    )
    last = item.history.order_by("id").last()
    if last and last.author_id not in (None, member.user_id) and last.id != decision.revises:
        overtaken = item.decided if last.status != Status.OPEN else item.status == Status.OPEN
        if overtaken and last.origin != Origin.IMPORTED:
            raise ConflictError(f"{last.author} has already settled this item.")

    if decision.verdict == "gold":
        outcome.labels, outcome.origin = project.scheme.mask(decision.labels), Origin.HARMONIZED
    elif decision.verdict == "exclude":
        outcome.status = Status.EXCLUDED
    else:
        outcome.status = Status.OPEN
        _hand_back(member, item, annotated=outcome.self_harmonized)
    record_outcome(project, item, outcome)
    return outcome


@transaction.atomic
def decide_run(member: Member, run: Run) -> Settled:
    settled = Settled([], [])
    for item_id in sorted(set(run.items)):  # always locked in one order, so two runs can't deadlock
        item = lock_item(member.project, item_id)
        _check_standing(member, item)  # before its status is told
        if item.status == Status.DISPUTED:
            decide(member, Decision(item=item_id, labels=run.labels, reason=run.reason))
            settled.decided.append(item_id)
        else:
            settled.left.append(item_id)
    return settled


def _hand_back(member: Member, item: Item, *, annotated: bool) -> None:
    """Every group labels it again, unless some could not label it: then the others' answers stand."""
    unable = item.assignments.exclude(cannot_label="")
    void(unable if unable.exists() else item.assignments.all())
    if member.group_id and not annotated:  # they have seen the other groups' answers: it is for a colleague
        barred = {"group_id": member.group_id, "barred": Handout.Bar.SAW_ANSWERS}
        Handout.objects.update_or_create(item=item, annotator_id=member.user_id, defaults=barred)


def _check_standing(member: Member, item: Item) -> bool:
    """Refuse whoever may not decide this item; returns whether they annotated it themselves."""
    this = Item.objects.filter(id=item.id)
    if this.filter(queued_for(member)).exists():
        raise ForbiddenError("Your group has yet to label this item.")
    own = this.filter(annotated_by(member)).exists()
    if own and not member.project.self_harmonization:
        raise ForbiddenError("You annotated this item, so someone else must decide it.")
    return own
