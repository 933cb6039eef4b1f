"""Taking back a return or an exclusion, with all that it did."""

from collections.abc import Sequence

from django.db import transaction

from annotation.common.actions.events import log
from annotation.common.errors import ConflictError
from annotation.labelling.actions.assignments import adopt_answer
from annotation.labelling.actions.consensus import outcome_of, settle
from annotation.labelling.actions.harmonizing import check_seen, check_standing
from annotation.labelling.actions.outcomes import lock_item, record_outcome
from annotation.labelling.queries.cases import can_be_undone
from annotation.models.items import Gold, Item, Origin, Status
from annotation.models.learning import Acceptance
from annotation.models.projects import Member, Project
from annotation.models.work import Assignment


@transaction.atomic
def undo(member: Member, item_id: int, seen: str | None = None) -> Gold:
    """The item is again what it was, but an answer that a group has given since stays."""
    project = member.project
    item = lock_item(project, item_id)
    standing = _not_undone(item)
    last = standing.pop() if standing else None
    # Their own return has put it into their group's queue.
    if not (last and last.returned and last.author_id == member.user_id and item.status == Status.OPEN):
        check_standing(member, item)
    check_seen(member, item, seen)
    if last is None or not can_be_undone(item, last):
        raise ConflictError("There is no return or exclusion to undo.")

    assignments = item.assignments.in_bulk()
    for voided in last.voided.select_related("annotation"):
        assignment = assignments[voided.annotation.assignment_id]
        if assignment.state != Assignment.State.ANSWERED:
            adopt_answer(assignment, voided.annotation)
    outcome = _before(project, item, standing[-1] if standing else None, list(assignments.values()))
    outcome.undoes = last
    record_outcome(project, item, outcome)
    if outcome.origin in (
        Origin.CONFIRMED,
        Origin.ACCEPTED,
    ):  # they hold only while no answer contradicts them
        settle(project, item, list(item.assignments.all()))
    what = "return" if last.returned else "exclusion"
    log(member, f"Undid the {what} of {item.label or item.source_id} of {item.document.name}.")
    return outcome


def _not_undone(item: Item) -> list[Gold]:
    """Its history, oldest first, as if what was undone had never happened."""
    rows: list[Gold] = []
    for row in item.history.order_by("id"):
        if row.undoes_id:
            rows.pop()
        else:
            rows.append(row)
    return rows


def _before(project: Project, item: Item, earlier: Gold | None, assignments: Sequence[Assignment]) -> Gold:
    by_answers = outcome_of(project.scheme, assignments, len(assignments))
    if earlier is None:
        held = not assignments and not item.fingerprint and project.kind == Project.Kind.TABLE
        return Gold(status=Status.HELD, scheme_version=project.scheme.version) if held else by_answers
    if earlier.status == Status.GOLD:
        stands = earlier.origin != Origin.AGREED and project.scheme.allows(earlier.labels or 0)
        if earlier.origin == Origin.ACCEPTED:
            stands &= item.candidacies.filter(acceptance__state=Acceptance.State.CERTIFIED).exists()
    else:
        stands = earlier.status == Status.EXCLUDED or earlier.status == by_answers.status == Status.OPEN
    if not stands:
        return by_answers
    earlier.pk, earlier.spot_check = None, False
    return earlier
