"""Asking for background work. A worker's dispatcher finds the row, so no request waits for the broker."""

from typing import Any

import msgspec
from django.db import transaction
from django.utils import timezone

from annotation.common.actions.changes import lock_project
from annotation.common.actions.events import log
from annotation.common.actions.uploads import WITH_UPLOADS
from annotation.common.errors import ConflictError
from annotation.models.jobs import Job, Queue
from annotation.models.projects import Member


def start_job(actor: Member, kind: str, queue: Queue, title: str, arguments: Any = None) -> Job:
    return Job.objects.create(
        project=actor.project,
        author_id=actor.user_id,
        kind=kind,
        queue=queue,
        title=title,
        arguments=msgspec.to_builtins(arguments or {}),
    )


def start_standby(actor: Member, kind: str, queue: Queue, title: str, arguments: Any) -> Job:
    """What a worker must do should the caller die midway. The caller deletes it once it is through."""
    arguments = msgspec.to_builtins(arguments) | {"required": True, "standby": True}
    job = start_job(actor, kind, queue, title, arguments)
    job.sent = timezone.now()  # as if it had been: no worker gets it until it is overdue
    job.save(update_fields=["sent"])
    return job


@transaction.atomic
def start_once(actor: Member, kind: str, queue: Queue, title: str, arguments: Any = None) -> Job:
    """For work that finds out for itself what is left to do. One waiting job is kept, and one that ended."""
    jobs = actor.project.jobs.filter(kind=kind)
    if waiting := jobs.filter(state=Job.State.WAITING).first():
        return waiting
    jobs.filter(id__in=jobs.exclude(state__in=Job.ACTIVE).order_by("-id").values("id")[1:]).delete()
    return start_job(actor, kind, queue, title, arguments)


@transaction.atomic
def cancel_job(actor: Member, job_id: int) -> None:
    """A running job stops when it next reports progress."""
    job = actor.project.jobs.get(id=job_id)
    if job.arguments.get("required"):
        raise ConflictError("This job completes a change that was made: without it, items would be stuck.")
    active = Job.objects.filter(id=job.id, state__in=Job.ACTIVE)
    if not active.update(state=Job.State.CANCELLED, finished=timezone.now()):
        raise ConflictError("This job has already ended.")
    log(actor, f"Cancelled the job “{job.title}”.")


@transaction.atomic
def retry_job(actor: Member, job_id: int) -> Job:
    """It goes on in its author's name, since what they may do was checked when they asked for it."""
    lock_project(actor.project)
    job = actor.project.jobs.get(id=job_id)
    if job.state != Job.State.FAILED:
        raise ConflictError("Only a job that has failed can be run again.")
    if job.kind in WITH_UPLOADS and "uploads" not in job.arguments:
        raise ConflictError("Its files are no longer kept. Upload them again.")
    if job.author_id is None and actor.project.jobs.filter(kind=job.kind, state__in=Job.ACTIVE).exists():
        raise ConflictError("This work has already been started again.")
    job.state, job.failures, job.error, job.sent, job.finished = Job.State.WAITING, 0, "", None, None
    job.save()
    log(actor, f"Ran the job “{job.title}” again.")
    return job
