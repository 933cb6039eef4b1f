import msgspec

from annotation.actions.exports import Prepared, prepare
from annotation.models.jobs import Job
from annotation.queries.exports import Export
from modelling.progress import Progress


def run(job: Job, progress: Progress) -> Prepared:
    return prepare(job.actor(), job, msgspec.convert(job.arguments, Export), progress)
