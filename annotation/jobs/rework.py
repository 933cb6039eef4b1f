import msgspec

from annotation.actions.reworking import Rework
from annotation.models.jobs import Job
from modelling.progress import Progress


def run(job: Job, progress: Progress) -> None:
    msgspec.convert(job.arguments, Rework).run(job.actor(), progress)
