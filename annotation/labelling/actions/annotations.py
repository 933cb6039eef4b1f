from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from msgspec import Struct

from annotation.common.errors import ConflictError
from annotation.labelling.actions.assignments import adopt_answer
from annotation.labelling.actions.consensus import settle
from annotation.labelling.actions.leases import require_real_work
from annotation.labelling.actions.outcomes import lock_item
from annotation.labelling.queries.own_work import correction_obstacle
from annotation.models.items import Item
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


@transaction.atomic
def submit(member: Member, submission: Submission) -> tuple[Annotation, bool]:
    """Store an answer or a correction; returns it and whether it is new.

    One that can't count is stored all the same, with its `refusal`.
    """
    require_real_work(member)
    project = member.project
    item = lock_item(project, submission.item)
    assignments = list(Assignment.objects.filter(item=item))
    own = next((a for a in assignments if a.group_id == member.group_id), None)
    if earlier := Annotation.objects.filter(key=submission.key, author=member.user_id).first():
        if all(a.id != earlier.assignment_id for a in assignments):
            raise ConflictError("This key was already used for another item.")
        return earlier, False

    scheme = _scheme_seen(project, submission.scheme_version)
    if submission.cannot_label and submission.labels:
        raise UserError('Choose labels or "cannot label", not both.')
    labels = None if submission.cannot_label else scheme.mask(submission.labels)
    if own is None:
        raise ConflictError("This item is not in your group's queue.")

    handout = Handout.objects.filter(item=item, annotator=member.user_id).first()
    annotation = Annotation.objects.create(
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
    if not annotation.refusal:
        if handout is None:
            Handout.objects.create(item=item, annotator_id=member.user_id, group_id=own.group_id)
        elif handout.skipped or handout.comment:  # the answer replaces both
            Handout.objects.filter(id=handout.id).update(skipped=False, comment="")
        count_answer(project, item, assignments, annotation)
    return annotation, True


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
