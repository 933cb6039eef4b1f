"""What every worker does each tick, so that no job depends on the broker keeping a message."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.common.actions.jobs import start_once
from annotation.common.actions.uploads import discard_uploads
from annotation.models.documents import Import, Restoration
from annotation.models.jobs import Job, Queue, WorkerSign
from annotation.models.learning import Acceptance, Learning
from annotation.models.projects import Member, Project
from annotation.reports.actions.indexing import start_indexing

LEARN = "learn"
TIDY = "discard_restores"
POLL_SECONDS = 0.1


def queues_with_work() -> set[str]:
    """All that a worker at rest does, so it is plain SQL: building a query costs more than running it."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT queue FROM annotation_job WHERE state = %s"
            " UNION SELECT %s FROM annotation_project WHERE stale AND NOT archived",
            [Job.State.WAITING.value, Queue.QUICK.value],
        )
        return {queue for (queue,) in cursor.fetchall()}


def dispatch(queues: Sequence[str], send: Callable[[int, str], None], most: int | None = None) -> None:
    """Send the waiting jobs of these queues: new ones, those whose worker died, those the broker lost."""
    if Queue.QUICK in queues:
        start_learning()
    take_back_silent(queues)
    waiting = Job.objects.filter(queue__in=queues, state=Job.State.WAITING)
    unsent = waiting.filter(Q(sent=None) | Q(sent__lt=_silent_since()))
    for job_id, queue in unsent.order_by("id").values_list("id", "queue")[:most]:
        if unsent.filter(id=job_id).update(sent=timezone.now()):
            send(job_id, queue)
    if Queue.FILES in queues:
        discard_uploads()


def forget_messages(queue: str) -> None:
    """Those that a runner held went with it. A standby job was never sent."""
    sent = Job.objects.filter(queue=queue, state=Job.State.WAITING, sent__isnull=False)
    sent = sent.exclude(arguments__has_key="standby")
    if sent.exists():
        sent.update(sent=None)


def take_back_silent(queues: Sequence[str]) -> None:
    _take_back(Job.objects.filter(queue__in=queues, heartbeat__lt=_silent_since()), failed=True)


def take_back_from(runner: str, *, failed: bool) -> None:
    """From a process that has ended. One that was asked to end has not failed."""
    _take_back(Job.objects.filter(runner=runner), failed=failed)


def _take_back(jobs: QuerySet[Job], *, failed: bool) -> None:
    running = jobs.filter(state=Job.State.RUNNING)
    if not running.exists():  # on SQLite even an update of no rows takes the write lock
        return
    if failed:
        error = f"Its worker died {Job.MAX_FAILURES} times before it was done."
        running.filter(failures__gte=Job.MAX_FAILURES - 1).update(
            state=Job.State.FAILED, error=error, finished=timezone.now()
        )
    running.update(state=Job.State.WAITING, sent=None, failures=F("failures") + int(failed))


def _silent_since() -> datetime:
    return timezone.now() - timedelta(seconds=settings.JOB_SILENCE_SECONDS)


def start_learning() -> None:
    """One learning job at a time for each project that has changed; and daily, to audit accepted gold."""
    runs = Job.objects.filter(project=OuterRef("pk"), kind=LEARN)
    accepted = Acceptance.objects.filter(project=OuterRef("pk"), state=Acceptance.State.CERTIFIED)
    idle = Exists(accepted) & ~Exists(runs.filter(created__gt=timezone.now() - timedelta(days=1)))
    quiet = Exists(Learning.objects.filter(project=OuterRef("pk"), catch_up__lt=timezone.now()))
    due = Project.objects.filter(
        Q(stale=True) | idle | quiet, ~Exists(runs.filter(state__in=Job.ACTIVE)), archived=False
    )
    # An import marks its project with every lot. It may end first, unless it is a long one or has died.
    now = timezone.now()
    writing = Import.objects.filter(
        report__isnull=True, written__gt=now - timedelta(seconds=5), created__gt=now - timedelta(minutes=2)
    )
    for project in due.exclude(Exists(writing.filter(project=OuterRef("pk")))):
        with transaction.atomic():
            this = due.filter(id=project.id)
            only_answers = this.filter(stale=True, outdated=False).update(stale=False)
            if only_answers or this.update(stale=False, outdated=False):
                Learning.objects.filter(project=project).update(catch_up=None)
                title, arguments = "Learn and order the queue", {"only_answers": bool(only_answers)}
                start_once(Member.operator(project), LEARN, Queue.QUICK, title, arguments)
        if not only_answers:
            start_indexing(project)


def start_tidying() -> None:
    """After restores that were killed. Should that fail, it is tried again hourly."""
    lately = Job.objects.filter(kind=TIDY, created__gt=timezone.now() - timedelta(hours=1))
    for restoration in Restoration.abandoned():
        if not lately.filter(project=restoration.project_id).exclude(state=Job.State.DONE).exists():
            title = "Clear away a restore that was interrupted"
            start_once(Member.operator(restoration.project), TIDY, Queue.FILES, title)


def show_sign_of_life(queues: Sequence[str]) -> None:
    signs = [WorkerSign(queue=queue, seen=timezone.now()) for queue in queues]
    WorkerSign.objects.bulk_create(
        signs, update_conflicts=True, unique_fields=["queue"], update_fields=["seen"]
    )
