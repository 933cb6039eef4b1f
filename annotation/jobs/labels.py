from django.core.files.storage import default_storage

from annotation.actions.labels import Options, Report, import_labels
from annotation.models.jobs import Job
from modelling.progress import Progress


def run(job: Job, progress: Progress) -> Report:
    member = job.actor()
    try:
        with default_storage.open(job.arguments["path"]) as file:
            return import_labels(member, file, job.title, Options(**job.arguments["options"]), progress)
    finally:
        default_storage.delete(job.arguments["path"])
