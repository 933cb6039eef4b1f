from django.core.files.storage import default_storage

from annotation.importing.actions.labels import Options, Report, import_labels
from annotation.models.jobs import Job
from modelling.core.progress import Progress


def run(job: Job, progress: Progress) -> Report:
    with default_storage.open(job.arguments["uploads"][0]["stored"]) as file:
        return import_labels(job.actor(), file, job.title, Options(**job.arguments["options"]), progress)
