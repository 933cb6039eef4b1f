"""A manager marks a table that was missed on a page of a PDF. Only jobs open the PDF."""

from contextlib import suppress

from django.core.files.storage import default_storage
from django.db import transaction
from msgspec import Struct
from msgspec.structs import replace

from annotation.common.actions.events import log
from annotation.common.actions.files import save_file
from annotation.common.actions.jobs import start_job
from annotation.common.actions.projects import mark_stale
from annotation.correcting.actions.adding import add_table
from annotation.correcting.queries.pages import DRAW, READ, page_path, pages_folder, with_pdf
from annotation.correcting.queries.tables import table_in
from annotation.exporting.queries.stored_files import stored_files
from annotation.formats.pdf.reader import page_picture, read_box
from annotation.importing.actions.storing import take_turn
from annotation.labelling.actions.twins import digest
from annotation.labelling.queries.full_text import full_text
from annotation.models.documents import Document, image_path
from annotation.models.jobs import Job, Queue
from annotation.models.projects import Member
from modelling.core.errors import UserError

DRAWN_AHEAD = 2
PAGES_KEPT = 60  # in a project; any other is drawn again when it is wanted


class PageWanted(Struct):
    document: int
    page: int


class Marked(PageWanted):
    box: tuple[float, float, float, float]


class Added(Struct):
    item: int


@transaction.atomic
def start_drawing(actor: Member, document_id: int, page: int) -> Job:
    document = with_pdf(actor, document_id)
    actor.project.jobs.filter(kind=DRAW).exclude(state__in=Job.ACTIVE).delete()
    title = f"Draw page {page} of {document.name}"
    return start_job(actor, DRAW, Queue.QUICK, title, PageWanted(document.id, page))


def draw_pages(actor: Member, wanted: PageWanted) -> None:
    document = _document(actor, wanted)
    pdf = _pdf(document)
    drawn = sorted(stored_files(pages_folder(actor.project_id)), key=default_storage.get_modified_time)
    for path in drawn[:-PAGES_KEPT]:
        default_storage.delete(path)

    def draw(page: int) -> None:
        if not default_storage.exists(path := page_path(document, page)):
            save_file(path, page_picture(pdf, page))

    draw(wanted.page)
    with suppress(UserError):  # the PDF may end here
        for ahead in range(DRAWN_AHEAD):
            draw(wanted.page + 1 + ahead)


def start_reading(
    actor: Member, document_id: int, page: int, left: float, top: float, right: float, bottom: float
) -> Job:
    document = with_pdf(actor, document_id)
    if not (left < right and top < bottom):
        raise UserError(
            "Drag a box around the table first: its left and top come before its right and bottom."
        )
    title = f"Read a table on page {page} of {document.name}"
    return start_job(actor, READ, Queue.FILES, title, Marked(document.id, page, (left, top, right, bottom)))


def read_marked(actor: Member, marked: Marked) -> Added:
    """The same box twice adds one table, so this is safe to run again."""
    reading = read_box(_pdf(_document(actor, marked)), marked.page, marked.box)
    table = replace(reading.table, id=f"page-{marked.page}-{digest(repr(marked.box).encode())[:6]}")
    for name, data in reading.files.items():
        save_file(image_path(actor.project_id, name), data)
    with transaction.atomic():
        take_turn(actor.project)
        document = _document(actor, marked)
        if earlier := document.items.filter(source_id=table.id).first():
            return Added(earlier.id)
        note = f"It was marked on page {marked.page}."
        item_id = add_table(actor, document, table, _table_before(document, marked), note)
        log(actor, f"Marked a table on page {marked.page} of {document.name}.")
        mark_stale(actor.project)
    return Added(item_id)


def _table_before(document: Document, marked: Marked) -> str | None:
    """Tables from markup have no page, and count as earlier."""
    contents = dict(document.items.values_list("id", "content__json"))
    before = None
    for item in filter(None, (part.item for part in full_text(document.project, document.id).parts)):
        table = table_in(contents[item])
        start = (table.printed[0].page, table.printed[0].box[1]) if table.printed else (0, 0)
        before = table.id if start <= (marked.page, marked.box[1]) else before
    return before


def _document(actor: Member, wanted: PageWanted) -> Document:
    if document := actor.project.documents.filter(id=wanted.document).first():
        return document
    raise UserError("The document has been removed.")


def _pdf(document: Document) -> bytes:
    with default_storage.open(document.pdf) as file:
        return file.read()
