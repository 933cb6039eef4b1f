"""Imports uploaded files, then deletes them."""

from functools import partial

import msgspec
from django.core.files.storage import default_storage
from django.db.models import Q

from annotation.actions.imports import ImportJob, import_files
from annotation.formats.archives import Entry
from annotation.formats.report import Report
from annotation.models.jobs import Job
from modelling.progress import Progress


def run(job: Job, progress: Progress) -> Report:
    request = msgspec.convert(job.arguments, ImportJob)
    entries = [
        Entry(u.name, u.size, partial(default_storage.open, u.stored), named=True) for u in request.uploads
    ]
    try:
        return import_files(job.actor(), entries, request.options, progress)
    finally:
        discard_uploads(job)


def discard_uploads(job: Job) -> None:
    """This job's, unless it has been handed to another worker, and those of imports that never ran."""
    own = Q(id=job.id, state=Job.State.RUNNING, attempts=job.attempts)
    stopped = Q(state__in=(Job.State.CANCELLED, Job.State.FAILED))
    for ended in job.project.jobs.filter(own | stopped, kind=job.kind):
        for upload in ended.arguments["uploads"]:
            default_storage.delete(upload["stored"])
