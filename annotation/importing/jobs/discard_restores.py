from annotation.importing.actions.archives.staging import discard_abandoned
from annotation.models.jobs import Job
from modelling.core.progress import Progress


def run(job: Job, progress: Progress) -> None:
    discard_abandoned(job.project)
