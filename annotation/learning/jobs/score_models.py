from annotation.learning.actions.model_store import score_versions
from annotation.models.jobs import Job
from modelling.core.progress import Progress


def run(job: Job, progress: Progress) -> None:
    score_versions(job.project, progress)
