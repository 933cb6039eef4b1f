"""What every worker does each tick, so that no job depends on the broker keeping a message."""

from collections.abc import Callable, Sequence
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotation.common.actions.jobs import start_once
from annotation.common.actions.uploads import discard_uploads
from annotation.models.documents import Import
from annotation.models.jobs import Job, Queue, WorkerSign
from annotation.models.learning import Acceptance, Learning
from annotation.models.projects import Member, Project
from annotation.reports.actions.indexing import start_indexing

LEARN = "learn"


def dispatch(queues: Sequence[str], send: Callable[[int, str], None]) -> None:
    """Send the waiting jobs of these queues: new ones, those whose worker died, those the broker lost."""
    now = timezone.now()
    silent_since = now - timedelta(seconds=settings.JOB_SILENCE_SECONDS)
    if Queue.QUICK in queues:
        start_learning()
    # Read first: on SQLite even an update of no rows takes the write lock.
    jobs = Job.objects.filter(queue__in=queues)
    abandoned = jobs.filter(state=Job.State.RUNNING, heartbeat__lt=silent_since)
    if abandoned.exists():
        error = f"Its worker stopped {Job.MAX_ATTEMPTS} times before it was done."
        abandoned.filter(attempts__gte=Job.MAX_ATTEMPTS).update(
            state=Job.State.FAILED, error=error, finished=now
        )
        abandoned.update(state=Job.State.WAITING, sent=None)
    unsent = jobs.filter(Q(sent=None) | Q(sent__lt=silent_since), state=Job.State.WAITING)
    for job_id, queue in unsent.order_by("id").values_list("id", "queue"):
        if unsent.filter(id=job_id).update(sent=now):
            send(job_id, queue)
    if Queue.FILES in queues:
        discard_uploads()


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


def show_sign_of_life(queues: Sequence[str]) -> None:
    signs = [WorkerSign(queue=queue, seen=timezone.now()) for queue in queues]
    WorkerSign.objects.bulk_create(
        signs, update_conflicts=True, unique_fields=["queue"], update_fields=["seen"]
    )
