import msgspec

from annotation.importing.actions.undoing import Undoing
from annotation.models.jobs import Job
from modelling.core.progress import Progress


def run(job: Job, progress: Progress) -> None:
    msgspec.convert(job.arguments, Undoing).run(job.actor(), progress)
