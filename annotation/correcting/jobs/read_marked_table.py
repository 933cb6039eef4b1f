import msgspec

from annotation.correcting.actions.marking import Added, Marked, read_marked
from annotation.models.jobs import Job
from modelling.core.progress import Progress


def run(job: Job, progress: Progress) -> Added:
    return read_marked(job.actor(), msgspec.convert(job.arguments, Marked))
