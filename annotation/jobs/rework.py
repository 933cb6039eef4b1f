from collections.abc import Callable

import msgspec

from annotation.actions.reworking import Rework
from annotation.models.jobs import Job
from annotation.models.projects import Member


def run(job: Job, progress: Callable[[int, int], None]) -> None:
    msgspec.convert(job.arguments, Rework).run(Member(project=job.project, user_id=job.author_id), progress)
