from annotation.actions.token_counts import count_tokens
from annotation.formats.sources import Progress
from annotation.models.jobs import Job


def run(job: Job, progress: Progress) -> None:
    count_tokens(job.project, progress)
