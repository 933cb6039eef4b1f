"""Turning matches with published text into gold, and reviewing them."""

from django.db import transaction
from django.db.models import QuerySet

from annotation.common.actions.changes import check_seen, lock_project, stale
from annotation.common.actions.events import log
from annotation.common.actions.transactions import in_short_transactions
from annotation.common.errors import ConflictError
from annotation.labelling.actions.outcomes import lock_item, lock_items, record_outcome
from annotation.manuscripts.queries.matches import reviewable, settlement, thresholds
from annotation.models.alignments import ParagraphMatch, Threshold
from annotation.models.items import Gold, Item, Origin, Status
from annotation.models.projects import Member, Project
from modelling.core.errors import UserError
from modelling.roles.labels import labels_of_role


def _give_gold(project: Project, item: Item, labels: int, author_id: int | None = None) -> None:
    gold = Gold(labels=labels, origin=Origin.ALIGNED, scheme_version=project.scheme.version)
    gold.author_id = author_id
    record_outcome(project, item, gold)


def withdraw_gold(project: Project, item: Item, author_id: int | None = None) -> None:
    """Of a locked item, if that gold came by alignment."""
    if item.gold_origin == Origin.ALIGNED:
        reopened = Gold(status=Status.OPEN, scheme_version=project.scheme.version, author_id=author_id)
        record_outcome(project, item, reopened)


def follow_threshold(project: Project, item: Item, match: ParagraphMatch, threshold: float) -> None:
    """Gives or withdraws a locked item's aligned gold. What people decided, dispute or sent back stays."""
    labels = labels_of_role(project.scheme, match.role)
    if match.similarity < threshold:
        withdraw_gold(project, item)
    elif labels and item.status == Status.OPEN and not item.history.exclude(author=None, reason="").exists():
        _give_gold(project, item, labels)


@transaction.atomic
def review_match(member: Member, item_id: int, *, right: bool) -> None:
    """A wrong match leaves its paragraph to the groups. A verdict that can't take effect is refused."""
    project = member.project
    item = lock_item(project, item_id)
    match = reviewable(member).select_related("reviewer").get(item=item_id)
    if match.reviewer_id not in (None, member.user_id) and not member.manages:
        raise ConflictError(f"{match.reviewer} has already reviewed this match.")
    labels = labels_of_role(project.scheme, match.role)
    if right and not labels:
        raise ConflictError(f"The scheme no longer has a label for the role {match.role}.")
    agrees = project.scheme.current(item.gold or 0) == labels
    if (outcome := settlement(project.scheme, item)) and right != agrees:
        raise ConflictError(f"{outcome} To change that, open the paragraph and decide it there.")
    match.right, match.reviewer_id = right, member.user_id
    match.save(update_fields=["right", "reviewer"])
    if not right:
        withdraw_gold(project, item, member.user_id)
    elif item.status == Status.OPEN:
        _give_gold(project, item, labels, member.user_id)


def set_threshold(actor: Member, role: str, value: float, seen: str | None = None) -> None:
    """Unreviewed matches that it passes gain or lose their gold. `seen` is the threshold as shown."""
    project, current = actor.project, thresholds(actor.project)
    if role not in current:
        raise UserError(f"{role!r} is not a role. Choose from {', '.join(current)}.")
    check_seen(seen, str(current[role]), _threshold_now(role, current[role]))
    if value == current[role]:
        return
    low, high = sorted((current[role], value))
    passed = ParagraphMatch.objects.filter(
        project=project, role=role, similarity__gte=low, similarity__lt=high
    )
    # The threshold is stored last, so that a change that was cut short can simply be made again.
    _follow_all(project, passed, value)
    with transaction.atomic():
        latest = thresholds(lock_project(project))[role]
        if latest == current[role]:
            Threshold.objects.update_or_create(project=project, role=role, defaults={"value": value})
            log(actor, f"Set the threshold for aligning the role {role} to {value:.2f}.")
            return
    _follow_all(project, passed, latest)  # a colleague's was stored meanwhile
    raise stale(_threshold_now(role, latest))


def _threshold_now(role: str, value: float) -> str:
    return f"The threshold for {role} is now {value}."


def _follow_all(project: Project, matches: QuerySet[ParagraphMatch], threshold: float) -> None:
    def write(ids: list[int]) -> None:
        items = {item.id: item for item in lock_items(ids)}
        for match in matches.filter(item__in=ids, right=None):
            follow_threshold(project, items[match.item_id], match, threshold)

    in_short_transactions(list(matches.values_list("item", flat=True)), write, first=20)
