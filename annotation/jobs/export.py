import msgspec

from annotation.actions.exports import Prepared, Progress, prepare
from annotation.models.jobs import Job
from annotation.queries.exports import Export


def run(job: Job, progress: Progress) -> Prepared:
    member = job.project.members.get(user=job.author_id)
    return prepare(member, job, msgspec.convert(job.arguments, Export), progress)
