from annotation.models.jobs import Job
from annotation.reports.actions.indexing import index_items
from modelling.core.progress import Progress


def run(job: Job, progress: Progress) -> None:
    index_items(job.project, progress)
