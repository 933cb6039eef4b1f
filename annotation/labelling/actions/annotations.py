from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from msgspec import Struct

from annotation.common.actions.scheme_lock import hold_scheme
from annotation.common.errors import ConflictError
from annotation.common.queries.prepared import prepared
from annotation.labelling.actions.assignments import adopt_answer
from annotation.labelling.actions.consensus import settle
from annotation.labelling.actions.leases import require_real_work
from annotation.labelling.actions.outcomes import lock_item, lock_items
from annotation.labelling.queries.audits import judged_blind
from annotation.labelling.queries.own_work import correction_obstacle
from annotation.labelling.queries.series import answered_along, open_in_series
from annotation.models.items import Gold, Item
from annotation.models.projects import Member, Project
from annotation.models.work import Annotation, Assignment, CannotLabel, Handout
from modelling.core.errors import UserError
from modelling.core.scheme import Scheme

State = Assignment.State


class Submission(Struct, kw_only=True):
    item: int
    key: UUID
    labels: list[str] = []
    cannot_label: CannotLabel | None = None
    comment: str = ""
    seconds: float | None = None
    scheme_version: int | None = None  # the version that the annotator saw, if not the latest
    also: list[int] = []  # of the item's series, those that get the same labels


@transaction.atomic
def submit(member: Member, submission: Submission) -> tuple[Annotation, bool]:
    """Store an answer or a correction; returns it and whether it is new.

    One that can't count is stored all the same, with its `refusal`, and answers nothing else.
    """
    require_real_work(member)
    project = member.project
    others = _lock_series(project, submission) if submission.also else []
    item = lock_item(project, submission.item)
    assignments = _assignments(item.id)
    own = next((a for a in assignments if a.group_id == member.group_id), None)
    if earlier := next(iter(_sent_before(submission.key.hex, member.user_id)), None):
        if all(a.id != earlier.assignment_id for a in assignments):
            raise ConflictError("This key was already used for another item.")
        return earlier, False

    scheme = _scheme_seen(project, submission.scheme_version)
    if submission.cannot_label and submission.labels:
        raise UserError('Choose labels or "cannot label", not both.')
    if submission.cannot_label and submission.also:
        raise UserError('"Cannot label" is said of one table at a time: leave `also` out.')
    labels = None if submission.cannot_label else scheme.mask(submission.labels)
    if own is None:
        raise ConflictError("This item is not in your group's queue.")

    handout = next(iter(_handout(item.id, member.user_id)), None)
    annotation = Annotation(
        assignment=own,
        author_id=member.user_id,
        key=submission.key,
        labels=labels,
        cannot_label=submission.cannot_label or "",
        scheme_version=scheme.version,
        comment=submission.comment,
        seconds=submission.seconds,
        predicted=handout.predicted if handout else None,
        shown=bool(handout and handout.shown),
        refusal=_refusal(member, item, own, handout, alone=len(assignments) == 1),
    )
    if others and handout and not annotation.refusal:
        _answer_along(member, item, annotation, _still_along(member, item, handout, others))
    annotation.save()
    if not annotation.refusal:
        if handout is None:
            Handout.objects.create(item=item, annotator_id=member.user_id, group_id=own.group_id)
        elif handout.skipped or handout.comment:  # the answer replaces both
            Handout.objects.filter(id=handout.id).update(skipped=False, comment="")
        count_answer(project, item, assignments, annotation)
    return annotation, True


@prepared
def _assignments(item_id: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(item=item_id)


@prepared
def _sent_before(key: str, author_id: int) -> QuerySet[Annotation]:
    return Annotation.objects.filter(key=key, author=author_id)


@prepared
def _handout(item_id: int, user_id: int) -> QuerySet[Handout]:
    return Handout.objects.filter(item=item_id, annotator=user_id)


def _lock_series(project: Project, submission: Submission) -> list[Item]:
    """Locks the item and its `also` in one go, and so in id order. Returns the latter."""
    named = project.items.filter(id__in=[submission.item, *submission.also])
    documents = dict(named.values_list("id", "document"))
    if len(set(documents.values())) > 1:
        raise UserError("`also` takes only ids from the item's `series`, and these are of several documents.")
    hold_scheme(project)
    return [item for item in lock_items(documents) if item.id != submission.item]


def _still_along(member: Member, item: Item, handout: Handout, others: list[Item]) -> list[Item]:
    """Those that are as the member was offered them, or still have the answer that they gave with `item`."""
    ids = [other.id for other in others]
    # Leasing locks no items, so only this keeps a colleague from taking one meanwhile.
    list(Assignment.objects.filter(item__in=ids, group=member.group_id).select_for_update().order_by("id"))
    ordinary = Item.objects.filter(id__in=[item.id, *ids]).exclude(judged_blind())
    since = Gold.objects.filter(item=OuterRef("id"), created__gte=handout.series_offered or timezone.now())
    changed = dict(ordinary.values_list("id", Exists(since)))
    if item.id not in changed:
        return []
    offered = set(open_in_series(member, [item.id]).get(item.id, ())) & set(handout.series)
    given = answered_along(member, [item.id]).get(item.id, ())
    return [
        o for o in others if o.id in changed and (o.id in given or (o.id in offered and not changed[o.id]))
    ]


def _answer_along(member: Member, item: Item, answer: Annotation, others: list[Item]) -> None:
    """Gives each an annotation of its own. The comment and the time spent stay with `answer`."""
    assignments = defaultdict(list)
    for assignment in Assignment.objects.filter(item__in=others):
        assignments[assignment.item_id].append(assignment)
    handouts = {h.item_id: h for h in Handout.objects.filter(item__in=others, annotator=member.user_id)}
    for other in others:
        asked, handout = assignments[other.id], handouts.get(other.id)
        own = next(a for a in asked if a.group_id == member.group_id)
        if own.state == State.ANSWERED and _refusal(member, other, own, handout, alone=len(asked) == 1):
            continue
        if handout is None:
            Handout.objects.create(item=other, annotator_id=member.user_id, group_id=own.group_id)
        along = Annotation.objects.create(
            assignment=own,
            author_id=member.user_id,
            labels=answer.labels,
            scheme_version=answer.scheme_version,
            shown=answer.shown or bool(handout and handout.shown),  # it swayed the whole series
            given_with=item,
        )
        count_answer(member.project, other, asked, along)
        answer.given_with = item


def count_answer(project: Project, item: Item, assignments: Sequence[Assignment], answer: Annotation) -> None:
    """Make a stored annotation its group's answer on a locked item; `assignments` are all the item's."""
    own = next(a for a in assignments if a.id == answer.assignment_id)
    own.final = False
    adopt_answer(own, answer)
    settle(project, item, assignments)


def _scheme_seen(project: Project, version: int | None) -> Scheme:
    if version is None or version == project.scheme.version:
        return project.scheme
    if earlier := project.scheme_versions.filter(number=version).first():
        return earlier.scheme
    raise UserError(f"The scheme has no version {version}.")


def _refusal(
    member: Member, item: Item, assignment: Assignment, handout: Handout | None, *, alone: bool
) -> str:
    if handout and handout.group_id != member.group_id:
        return "You had this item in another group, and nobody labels an item twice."
    if handout and handout.barred:
        return Handout.Bar(handout.barred).label
    if assignment.state == State.DROPPED:
        return f"This item {'has been decided' if item.decided else 'is no longer in the queue'}."
    if assignment.state == State.ANSWERED:
        if assignment.annotator_id != member.user_id:
            return "A colleague has answered this item for your group."
        return correction_obstacle(member, item, assignment, alone=alone)
    if item.corrected and handout and assignment.annotator_id != member.user_id:
        return "This table has been corrected, so it must be seen again as it now is."
    held = assignment.expires is not None and assignment.expires > timezone.now()
    if held and assignment.annotator_id != member.user_id and (handout is None or handout.skipped):
        return "A colleague holds this item."
    return ""
