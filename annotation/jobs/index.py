from annotation.actions.indexing import index_items
from annotation.models.jobs import Job
from modelling.progress import Progress


def run(job: Job, progress: Progress) -> None:
    index_items(job.project, progress)
