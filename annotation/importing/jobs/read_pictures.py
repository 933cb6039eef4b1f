from annotation.importing.actions.pictures import PicturesRead, read_stored_pictures
from annotation.models.jobs import Job
from modelling.core.progress import Progress


def run(job: Job, progress: Progress) -> PicturesRead:
    return read_stored_pictures(job.actor(), progress)
