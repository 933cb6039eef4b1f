"""Turning matches with published text into gold, and reviewing them."""

from django.db import transaction

from annotation.common.actions.events import log
from annotation.common.actions.transactions import in_short_transactions
from annotation.common.errors import ConflictError
from annotation.labelling.actions.outcomes import lock_item, record_outcome
from annotation.manuscripts.queries.matches import reviewable, thresholds
from annotation.models.alignments import ParagraphMatch, Threshold
from annotation.models.items import Gold, Origin, Status
from annotation.models.projects import Member, Project
from modelling.core.errors import UserError


def apply_match(
    project: Project, match: ParagraphMatch, *, holds: bool, author_id: int | None = None
) -> bool:
    """Gives or withdraws aligned gold, and says whether it did. What people decided or dispute stays."""
    item, scheme = lock_item(project, match.item_id), project.scheme
    labels = scheme.current(sum(label.bit for label in scheme.labels if label.code.casefold() == match.role))
    outcome = Gold(scheme_version=scheme.version, author_id=author_id)
    if holds and labels and item.status == Status.OPEN:
        outcome.labels, outcome.origin = labels, Origin.ALIGNED
    elif not holds and item.gold_origin == Origin.ALIGNED:
        outcome.status = Status.OPEN
    else:
        return False
    record_outcome(project, item, outcome)
    return True


@transaction.atomic
def review_match(member: Member, item_id: int, *, right: bool) -> None:
    """A wrong match leaves its paragraph to the groups."""
    lock_item(member.project, item_id)
    match = reviewable(member).select_related("reviewer").get(item=item_id)
    if match.reviewer_id not in (None, member.user_id) and not member.manages:
        raise ConflictError(f"{match.reviewer} has already reviewed this match.")
    match.right, match.reviewer_id = right, member.user_id
    match.save(update_fields=["right", "reviewer"])
    apply_match(member.project, match, holds=right, author_id=member.user_id)


def set_threshold(actor: Member, role: str, value: float) -> None:
    """Unreviewed matches that it passes gain or lose their gold."""
    project, current = actor.project, thresholds(actor.project)
    if role not in current:
        raise UserError(f"{role!r} is not a role. Choose from {', '.join(current)}.")
    low, high = sorted((current[role], value))
    passed = ParagraphMatch.objects.filter(
        project=project, role=role, similarity__gte=low, similarity__lt=high
    )

    def write(ids: list[int]) -> None:
        for match in passed.filter(id__in=ids, right=None):
            apply_match(project, match, holds=match.similarity >= value)

    # The threshold is stored last, so that a change that was cut short can simply be made again.
    in_short_transactions(list(passed.values_list("id", flat=True)), write, first=20)
    with transaction.atomic():
        Threshold.objects.update_or_create(project=project, role=role, defaults={"value": value})
        log(actor, f"Set the threshold for aligning the role {role} to {value:.2f}.")
