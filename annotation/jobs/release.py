from annotation.actions.exports import Progress
from annotation.actions.releases import create_release
from annotation.models.jobs import Job


def run(job: Job, progress: Progress) -> None:
    name = job.arguments["name"]
    if job.attempts == 1 or not job.project.releases.filter(name=name).exists():
        create_release(job.project.members.get(user=job.author_id), name, progress)
