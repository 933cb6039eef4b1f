from collections.abc import Callable

from annotation.actions.indexing import index_items
from annotation.models.jobs import Job


def run(job: Job, progress: Callable[[int, int], None]) -> None:
    index_items(job.project, progress)
