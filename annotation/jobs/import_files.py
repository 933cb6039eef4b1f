from functools import partial

import msgspec
from django.core.files.storage import default_storage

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
    return import_files(job.actor(), entries, request.options, progress)
