import msgspec

from annotation.actions.reworking import Rework
from annotation.models.jobs import Job
from annotation.models.projects import Member
from modelling.progress import Progress


def run(job: Job, progress: Progress) -> None:
    msgspec.convert(job.arguments, Rework).run(Member(project=job.project, user_id=job.author_id), progress)
