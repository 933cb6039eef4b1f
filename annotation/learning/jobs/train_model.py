import os

from annotation.learning.actions.model_store import score_versions, train_version
from annotation.models.jobs import Job
from modelling.classifiers.loading import classifier
from modelling.core.progress import Progress

# These name files and downloads on the server, so its operator sets them, not a manager.
FROM_ENVIRONMENT = {"encoder": "CHEMTABLES_ENCODER", "vectors": "CHEMTABLES_WORD_VECTORS"}


def run(job: Job, progress: Progress) -> dict[str, int]:
    name = job.arguments["name"]
    offered = classifier(name).Settings.__struct_fields__
    settings = {
        setting: os.environ[variable]
        for setting, variable in FROM_ENVIRONMENT.items()
        if setting in offered and os.environ.get(variable)
    }
    if "epochs" in offered and job.arguments["epochs"]:
        settings["epochs"] = job.arguments["epochs"]
    version = train_version(job.project, name, progress, settings=settings, author_id=job.author_id)
    job.project.refresh_from_db()
    score_versions(job.project, lambda done, total: progress(1, 1))
    return {"version": version.number}
