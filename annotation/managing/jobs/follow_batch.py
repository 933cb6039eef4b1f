from annotation.managing.actions.batches import follow
from annotation.models.jobs import Job
from modelling.core.progress import Progress


def run(job: Job, progress: Progress) -> None:
    if batch := job.project.batches.filter(id=job.arguments["batch"]).first():
        follow(batch, progress)
