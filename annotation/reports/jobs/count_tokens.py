from annotation.models.jobs import Job
from annotation.reports.actions.token_counts import count_tokens
from modelling.core.progress import Progress


def run(job: Job, progress: Progress) -> None:
    count_tokens(job.project, progress)
