import msgspec

from annotation.exporting.actions.exports import Prepared, prepare
from annotation.exporting.queries.exports import Export
from annotation.models.jobs import Job
from modelling.core.progress import Progress


def run(job: Job, progress: Progress) -> Prepared:
    return prepare(job.actor(), job, msgspec.convert(job.arguments, Export), progress)
