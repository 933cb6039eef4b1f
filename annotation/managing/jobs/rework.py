import msgspec

from annotation.managing.actions.reworking import Rework
from annotation.models.jobs import Job
from modelling.core.progress import Progress


def run(job: Job, progress: Progress) -> None:
    msgspec.convert(job.arguments, Rework).run(job.actor(), progress)
