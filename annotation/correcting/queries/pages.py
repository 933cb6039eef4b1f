"""The pages of a document's PDF, as pictures on which a missed table is marked."""

from pathlib import PurePosixPath

from django.core.files.storage import default_storage
from msgspec import Struct

from annotation.common.queries.jobs import JobStatus, job_status
from annotation.correcting.queries.tables import table_in
from annotation.models.documents import Document
from annotation.models.projects import Member
from modelling.core.errors import UserError

DRAW, READ = "draw_pages", "read_marked_table"


class Found(Struct):
    """A table, or the part of one, that is already read from a page."""

    item: int
    label: str
    box: tuple[float, float, float, float]


class PdfPage(Struct):
    number: int
    drawn: bool
    next_drawn: bool
    tables: list[Found]
    drawing: JobStatus | None
    reading: JobStatus | None


def with_pdf(member: Member, document_id: int) -> Document:
    document = member.project.documents.get(id=document_id)
    if not document.pdf:
        raise UserError("This document has no PDF. Import it, and it is kept beside the document.")
    return document


def pages_folder(project_id: int) -> str:
    return f"projects/{project_id}/pages/"


def page_path(document: Document, number: int) -> str:
    return f"{pages_folder(document.project_id)}{PurePosixPath(document.pdf).stem}-{number}.png"


def pdf_page(member: Member, document: Document, number: int) -> PdfPage:
    def latest(kind: str) -> JobStatus | None:
        jobs = member.project.jobs.filter(kind=kind, arguments__document=document.id, arguments__page=number)
        job = jobs.order_by("id").last()
        return job_status(member, job) if job else None

    tables = [(id_, table_in(json)) for id_, json in document.items.values_list("id", "content__json")]
    found = [
        Found(id_, table.label or table.id, piece.box)
        for id_, table in tables
        for piece in table.printed
        if piece.page == number
    ]
    drawn, next_drawn = (default_storage.exists(page_path(document, page)) for page in (number, number + 1))
    return PdfPage(number, drawn, next_drawn, found, latest(DRAW), latest(READ))
