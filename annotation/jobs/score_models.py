from annotation.actions.trained import score_versions
from annotation.models.jobs import Job
from modelling.progress import Progress


def run(job: Job, progress: Progress) -> None:
    score_versions(job.project, progress)
