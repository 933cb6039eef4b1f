from functools import partial

import msgspec
from django.core.files.storage import default_storage

from annotation.formats.base.archives import InputFile
from annotation.formats.base.report import Report
from annotation.importing.actions.imports import ImportJob, import_files
from annotation.models.jobs import Job
from modelling.core.progress import Progress


def run(job: Job, progress: Progress) -> Report:
    request = msgspec.convert(job.arguments, ImportJob)
    entries = [
        InputFile(u.name, u.size, partial(default_storage.open, u.stored), named=True)
        for u in request.uploads
    ]
    record = job.project.imports.filter(id=request.record or 0).first()
    return import_files(job.actor(), entries, request.options, progress, request.roles, record)
