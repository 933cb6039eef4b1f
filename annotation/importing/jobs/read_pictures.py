"""Reading the cells of stored tables that are only pictures. It is the same table, so its labels stay."""

from collections.abc import Callable

from django.core.files.storage import default_storage
from django.db import transaction
from msgspec import Struct

from annotation.common.actions.files import save_file
from annotation.formats.base.images import may_hold_cells
from annotation.formats.pdf.fragments import Reading
from annotation.formats.pdf.processes import processes
from annotation.formats.pdf.reader import start_cells
from annotation.importing.actions import revising
from annotation.importing.actions.storing import take_turn
from annotation.importing.queries.revisions import unread_pictures
from annotation.labelling.actions.outcomes import lock_item
from annotation.labelling.actions.series import renumber_series
from annotation.models.documents import image_path
from annotation.models.items import ItemContent, decode_content
from annotation.models.jobs import Job
from annotation.models.projects import Member, Project
from annotation.models.revisions import Revision
from modelling.core.errors import UserError
from modelling.core.progress import Progress, in_chunks
from modelling.core.tables import Table

READ = "Its cells were read from its picture."
NO_GRID = "No grid was found in its picture."


class PicturesRead(Struct):
    read: int = 0
    without_grid: int = 0
    failures: list[str] = []


def run(job: Job, progress: Progress) -> PicturesRead:
    actor, result = job.actor(), PicturesRead()
    for ids in in_chunks(list(unread_pictures(actor.project)), 2 * processes().count, progress):
        contents = ItemContent.objects.filter(item__in=ids).select_related("item__document").order_by("item")
        for content, finish in [(content, _start(actor.project, content.json)) for content in contents]:
            try:
                reading = finish()
            except UserError as error:
                item = content.item
                result.failures.append(f"{item.document.name}, {item.label or item.source_id}: {error}")
                continue
            if _store(actor, content, reading):
                result.read += bool(reading)
                result.without_grid += not reading
    return result


def _start(project: Project, json: str) -> Callable[[], Reading | None]:
    def lost() -> None:
        raise UserError("Its picture is missing from the storage. Put it back from a backup.")

    table, files = decode_content(json), {}
    if not (isinstance(table, Table) and may_hold_cells(table)):  # it has changed since it was listed
        return lambda: None
    for image in table.images:
        if not default_storage.exists(path := image_path(project.id, image.digest)):
            return lost
        with default_storage.open(path) as file:
            files[image.digest] = file.read()
    return start_cells(table, files)


def _store(actor: Member, content: ItemContent, reading: Reading | None) -> bool:
    """Declines if the table has been changed or removed while it was read."""
    project = actor.project
    for digest, data in reading.files.items() if reading else ():
        save_file(image_path(project.id, digest), data)
    with transaction.atomic():
        take_turn(project)
        if not ItemContent.objects.filter(item=content.item_id, json=content.json).exists():
            return False
        lock_item(project, content.item_id)
        if reading:
            revising.amend(project, content.item_id, reading.table)
            renumber_series([content.item.document_id])
        note, before = (READ, content.json) if reading else (NO_GRID, "")
        revising.note_revision(actor, content.item_id, Revision.Kind.READ, note, before)
    return True
