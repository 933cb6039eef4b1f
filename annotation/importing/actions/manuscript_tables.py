"""A manuscript's tables go to a project of tables by an import of its Word files, which are kept for that."""

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.common.actions.events import log
from annotation.importing.actions.imports import ImportOptions, start_import
from annotation.manuscripts.queries.manuscripts import gold_roles, manuscripts_of, table_projects, word_files
from annotation.models.jobs import Job
from annotation.models.projects import Member
from modelling.core.errors import UserError


def send_tables(actor: Member, document_id: int, slug: str) -> tuple[Member, Job]:
    """Returns who the actor is in the other project, and the import there."""
    name = manuscripts_of(actor).get(id=document_id).name
    receiver = table_projects(actor).filter(project__slug=slug).first()
    if not receiver:
        raise UserError(f"You manage no project of tables called {slug!r}.")
    paths, files = word_files(actor.project, name), []
    if not paths:
        raise UserError("No Word file with tables is kept for this manuscript.")
    for number, path in enumerate(paths, 1):
        with default_storage.open(path) as file:
            files.append(SimpleUploadedFile(f"{name}{f'-{number}' * (len(paths) > 1)}.docx", file.read()))
    job = start_import(receiver, [*files], ImportOptions(), gold_roles(actor, document_id))
    log(actor, f"Sent the tables of {name} to the project {receiver.project.name}.")
    return receiver, job
