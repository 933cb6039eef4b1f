"""How far a project has come. Outcomes that are hidden from the caller count as awaiting labels."""

import math
from collections import Counter, defaultdict
from datetime import date, datetime, timedelta

from django.db.models import Case, Count, F, Q, Value, When
from django.utils import timezone
from msgspec import Struct

from annotation.common.queries.counting import count_by, count_of
from annotation.common.queries.jobs import unattended_queues
from annotation.labelling.queries.hidden_outcomes import hidden_by_own_answers
from annotation.labelling.queries.visibility import decidable_items, revealed
from annotation.models.documents import Batch
from annotation.models.items import Item, Status
from annotation.models.jobs import Job
from annotation.models.projects import Group, Member, Project
from annotation.models.work import Assignment
from annotation.reports.queries.team import nobody_can_label, nobody_may_harmonize, why_nobody_can_label

State = Assignment.State
PACE_WINDOW = timedelta(days=7)
FARTHEST_DAYS = 3650
FOLLOW_BATCH = "follow_batch"


class Tally(Struct):
    total: int
    finished: int  # gold or excluded
    by_status: dict[str, int]

    @classmethod
    def of(cls, counts: Counter[str]) -> "Tally":
        finished = counts[Status.GOLD] + counts[Status.EXCLUDED]
        return cls(counts.total(), finished, {status: counts[status] for status in Status.values})


class BatchProgress(Struct):
    id: int
    name: str
    priority: int
    due: date | None
    paused: bool
    order: str
    overdue: bool
    items: Tally
    updating: bool  # its queue has yet to follow its latest change
    seen: str


class GroupProgress(Struct):
    id: int
    name: str
    assisted: bool
    annotators: int
    asked: int
    answered: int
    held: int
    per_day: float | None  # None with no answer in the last week
    finish: date | None
    seen: str


class Dashboard(Struct):
    items: Tally
    disagreements: int  # that the caller may decide
    finish: date | None  # of labelling; None unless every group with work left has a pace
    groups: list[GroupProgress]
    batches: list[BatchProgress]
    nobody_may_harmonize: int
    own_not_final: int  # outcomes that are hidden from the caller because they can correct their answer
    nobody_can_label: dict[str, int]  # by group
    why_nobody_can_label: dict[str, list[str]]  # what each of its members has done
    queues_without_worker: list[str]


def dashboard(member: Member) -> Dashboard:
    project = member.project
    groups, batches = group_progress(project), batch_progress(member)
    finishes = [group.finish for group in groups if group.answered < group.asked]
    stuck = nobody_can_label(project)
    stuck_counts = {group: count for (group,), count in count_by(stuck, "group").items()}
    stuck_groups = project.groups.filter(id__in=stuck_counts)
    return Dashboard(
        items=Tally.of(sum((Counter(batch.items.by_status) for batch in batches), Counter())),
        disagreements=open_disagreements(member),
        finish=max(filter(None, finishes), default=None) if all(finishes) else None,
        groups=groups,
        batches=batches,
        nobody_may_harmonize=count_of(nobody_may_harmonize(member)),
        own_not_final=hidden_by_own_answers(member),
        nobody_can_label={group.name: stuck_counts[group.id] for group in stuck_groups},
        why_nobody_can_label={group.name: why_nobody_can_label(stuck, group) for group in stuck_groups},
        queues_without_worker=unattended_queues(),
    )


def open_disagreements(member: Member) -> int:
    return count_of(decidable_items(member).filter(status=Status.DISPUTED))


def batch_progress(member: Member) -> list[BatchProgress]:
    """In the order in which they are served."""
    plain = Q(status__in=[Status.OPEN, Status.HELD])
    seen = Case(When(plain | revealed(member), then=F("status")), default=Value(Status.OPEN))
    items = Item.objects.filter(project=member.project)
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for (batch_id, status), count in count_by(items, "document__batch", seen).items():
        counts[batch_id][status] = count
    batches = member.project.batches.order_by("-priority", "id")
    following = member.project.jobs.filter(kind=FOLLOW_BATCH, state__in=Job.ACTIVE)
    updating = {job.arguments["batch"] for job in following}
    return [_batch_progress(batch, Tally.of(counts[batch.id]), batch.id in updating) for batch in batches]


def _batch_progress(batch: Batch, items: Tally, updating: bool) -> BatchProgress:
    overdue = bool(batch.due and batch.due < timezone.localdate() and items.finished < items.total)
    return BatchProgress(
        batch.id,
        batch.name,
        batch.priority,
        batch.due,
        batch.paused,
        batch.order,
        overdue,
        items,
        updating,
        batch.seen,
    )


def _pace(group: Group, now: datetime) -> float | None:
    """That of the last week, or of as many of its days as the group has been at work."""
    recent = group.assignments.filter(state=State.ANSWERED, answered__gte=now - PACE_WINDOW)
    first = recent.order_by("answered").values_list("answered", flat=True).first()
    return recent.count() / max(1, (now - first) / timedelta(days=1)) if first else None


def group_progress(project: Project) -> list[GroupProgress]:
    now = timezone.now()
    working = Q(members__active=True, members__trainee=False)
    groups = list(project.groups.annotate(size=Count("members", filter=working)).order_by("id"))
    assignments = Assignment.objects.filter(group__in=groups)
    counts = count_by(assignments, "group", "state")
    progress = []
    for group in groups:
        answered, held = counts[group.id, State.ANSWERED], counts[group.id, State.LEASED]
        pace = _pace(group, now)
        left = held + counts[group.id, State.QUEUED]
        days = left / pace if left and pace else math.inf
        finish = timezone.localdate(now + timedelta(days=days)) if days < FARTHEST_DAYS else None
        progress.append(
            GroupProgress(
                group.id,
                group.name,
                group.assisted,
                group.size,
                answered + left,
                answered,
                held,
                pace,
                finish,
                group.seen,
            )
        )
    return progress
