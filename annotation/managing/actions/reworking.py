"""A manager's changes to many items. A few are changed at once, more by a job; each is safe to run again.

Each `apply` returns how many of its items it took effect on.
"""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from msgspec import Struct

from annotation.common.actions.events import CountingEntry
from annotation.common.actions.jobs import start_job
from annotation.common.actions.projects import mark_stale
from annotation.common.actions.scheme_lock import hold_scheme
from annotation.common.actions.transactions import in_short_transactions
from annotation.labelling.actions.assignments import update_queue, void
from annotation.labelling.actions.consensus import settle
from annotation.labelling.actions.outcomes import NO_LONGER_VALID, lock_items, record_outcome, record_outcomes
from annotation.labelling.queries.harmonizing import IS_DECISION, standing_decisions
from annotation.models.items import Gold, Item, Origin, Status
from annotation.models.jobs import Queue
from annotation.models.projects import Member, Project
from annotation.models.work import Assignment, Handout
from modelling.core.progress import Progress

State = Assignment.State
AT_ONCE = 200
REWORK = "rework"  # the kind of job
FROM_OUTSIDE = (Origin.IMPORTED, Origin.ALIGNED)  # gold that rests on no answer
WITHDRAWN = "Work that this rested on was withdrawn."


class Reopen(Struct, tag=True):
    """A new round: every group labels the item again."""

    reason: str
    asked: datetime
    spare_excluded: bool = False

    def apply(self, actor: Member, items: Sequence[Item]) -> int:
        done = Gold.objects.filter(item__in=items, created__gte=self.asked, reason=self.reason)
        skip = set(done.values_list("item", flat=True))
        items = [item for item in items if item.id not in skip]
        if self.spare_excluded:
            items = [item for item in items if item.status != Status.EXCLUDED]
        void(Assignment.objects.filter(item__in=items))
        _record(actor, items, Status.OPEN, self.reason)
        Handout.objects.filter(item__in=items).update(skipped=False, barred="")
        return len(items)


class Exclude(Struct, tag=True):
    reason: str

    def apply(self, actor: Member, items: Sequence[Item]) -> int:
        items = [item for item in items if item.status != Status.EXCLUDED]
        _record(actor, items, Status.EXCLUDED, self.reason)
        return len(items)


class Enrol(Struct, tag=True):
    """Queue what is being labelled for a new group."""

    def apply(self, actor: Member, items: Sequence[Item]) -> int:
        update_queue(actor.project, [item.id for item in items])
        return len(items)


class Withdraw(Struct, tag=True):
    """Void one person's answers and decisions of a period."""

    user: int
    start: datetime
    end: datetime

    def answers(self, project: Project) -> QuerySet[Assignment]:
        own = Assignment.objects.filter(group__project=project, state=State.ANSWERED, annotator=self.user)
        return own.filter(answered__gte=self.start, answered__lt=self.end)

    def decisions(self, project: Project) -> QuerySet[Gold]:
        own = standing_decisions().filter(item__project=project, author=self.user)
        return own.filter(created__gte=self.start, created__lt=self.end)

    def items(self, project: Project) -> list[int]:
        answered = self.answers(project).values_list("item", flat=True)
        return sorted({*answered, *self.decisions(project).values_list("item", flat=True)})

    def apply(self, actor: Member, items: Sequence[Item]) -> int:
        project = actor.project
        answers = self.answers(project).filter(item__in=items)
        answered = set(answers.values_list("item", flat=True))
        decided = set(self.decisions(project).filter(item__in=items).values_list("item", flat=True))
        void(answers)
        for item in items:
            stands = item.status == Status.EXCLUDED or item.gold_origin in FROM_OUTSIDE
            if item.id in decided and (earlier := self._replaced(project, item)):
                _reinstate(project, item, earlier)
            elif item.id in decided or (item.id in answered and not stands):
                if item.status != Status.OPEN:
                    _record(actor, [item], Status.OPEN, WITHDRAWN)
                settle(project, item, list(item.assignments.all()))
        Handout.objects.filter(item__in=answered, annotator=self.user).update(barred=Handout.Bar.WITHDRAWN)
        return len(answered | decided)

    def _replaced(self, project: Project, item: Item) -> Gold | None:
        """Gold from outside that the withdrawn decisions replaced."""
        own = Q(author=self.user, created__gte=self.start, created__lt=self.end)
        earlier = item.history.exclude(own & IS_DECISION).order_by("id").last()
        stands = earlier and earlier.origin in FROM_OUTSIDE and project.scheme.allows(earlier.labels or 0)
        return earlier if stands else None


class Resettle(Struct, tag=True):
    """Bring outcomes in line with a changed scheme, or with fewer groups."""

    def apply(self, actor: Member, items: Sequence[Item]) -> int:
        project, scheme = actor.project, actor.project.scheme
        Enrol().apply(actor, items)  # a new group's job may still be waiting
        for item in items:
            history = list(item.history.order_by("-id")[:2])
            if history and history[0].reason == NO_LONGER_VALID and item.status == Status.DISPUTED:
                earlier = history[-1]
                if scheme.allows(earlier.labels or 0):  # the change has been undone
                    _reinstate(project, item, earlier)
                continue
            settle(project, item, list(item.assignments.all()))
            if item.gold is not None and not scheme.allows(item.gold):
                _record(actor, [item], Status.DISPUTED, NO_LONGER_VALID)
        return len(items)


class Rework(Struct):
    change: Reopen | Exclude | Enrol | Withdraw | Resettle
    items: list[int]  # originals, not twins
    required: bool = False  # it completes a change that has been made, so its job can't be cancelled
    entry: CountingEntry | None = None

    def run(self, actor: Member, progress: Progress) -> None:
        def write(places: list[int]) -> None:
            progress(places[0], len(self.items))
            self.apply(actor, [self.items[place] for place in places])

        in_short_transactions(range(len(self.items)), write, first=10)

    def apply(self, actor: Member, ids: Sequence[int]) -> int:
        hold_scheme(actor.project)
        locked = lock_items(ids)
        actor.project.refresh_from_db()
        count = self.change.apply(actor, locked)
        if self.entry:
            self.entry.add(count)
        mark_stale(actor.project)
        return count


class Changed(Struct):
    count: int  # that changed or, with a job, that it sets out to change
    job: int | None = None  # that is making the change, if it is a large one


@transaction.atomic
def rework(actor: Member, work: Rework, title: str, entry: str = "") -> Changed:
    """`title` names the job, if one is needed; `entry` goes into the audit log, with COUNT in it."""
    if entry:
        work.entry = CountingEntry.begin(actor, entry, actor.project.kind)
    if len(work.items) > AT_ONCE:
        return Changed(len(work.items), start_job(actor, REWORK, Queue.FILES, title, work).id)
    return Changed(work.apply(actor, work.items))


def _reinstate(project: Project, item: Item, earlier: Gold) -> None:
    earlier.pk, earlier.spot_check, earlier.undoes = None, False, None
    record_outcome(project, item, earlier)


def _record(actor: Member, items: Sequence[Item], status: Status, reason: str) -> None:
    outcome = Gold(status=status, reason=reason, author_id=actor.user_id)
    outcome.scheme_version = actor.project.scheme.version
    record_outcomes(actor.project, items, outcome)
