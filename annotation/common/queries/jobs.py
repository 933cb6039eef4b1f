from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import Q
from django.utils import timezone
from msgspec import Struct

from annotation.models.items import Item
from annotation.models.jobs import Job, Queue, WorkerSign
from annotation.models.projects import Event, Member

READ_PDF = "read_pdf"  # a part of an import, which shows its progress


class JobStatus(Struct):
    id: int
    kind: str
    title: str
    state: str
    progress: float
    error: str
    result: Any
    created: datetime
    finished: datetime | None
    kept: int | None  # the items that it had imported or changed when it was cancelled, or failed


def job_status(member: Member, job: Job) -> JobStatus:
    # Someone else's result may rest on labels that are hidden from a member of a group.
    result = job.result if job.author_id == member.user_id or member.group_id is None else None
    return JobStatus(
        job.id,
        job.kind,
        job.title,
        job.state,
        job.progress,
        job.error,
        result,
        job.created,
        job.finished,
        _kept(job),
    )


def _kept(job: Job) -> int | None:
    if job.state not in (Job.State.CANCELLED, Job.State.FAILED):
        return None
    if entry := job.arguments.get("entry"):
        return Event.objects.filter(id=entry["event"]).values_list("count", flat=True).first()
    if job.kind == "import_files" and (record := job.arguments.get("record")):
        return Item.objects.filter(imported_by=record).count()
    return None


def recent_jobs(member: Member, kind: str = "", count: int = 20) -> list[JobStatus]:
    """The latest, and however old, those that failed halfway through a change that must be completed."""
    jobs = member.project.jobs.filter(kind=kind) if kind else member.project.jobs.exclude(kind=READ_PDF)
    latest = Q(id__in=jobs.order_by("-id").values("id")[:count])
    shown = jobs.filter(latest | Q(state=Job.State.FAILED, arguments__required=True))
    return [job_status(member, job) for job in shown.defer("arguments").order_by("-id")]


def unattended_queues() -> list[str]:
    since = timezone.now() - timedelta(seconds=settings.JOB_SILENCE_SECONDS)
    alive = set(WorkerSign.objects.filter(seen__gte=since).values_list("queue", flat=True))
    return [queue for queue in Queue.values if queue not in alive]
