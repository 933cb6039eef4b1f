from annotation.actions.token_counts import count_tokens
from annotation.models.jobs import Job
from modelling.progress import Progress


def run(job: Job, progress: Progress) -> None:
    count_tokens(job.project, progress)
