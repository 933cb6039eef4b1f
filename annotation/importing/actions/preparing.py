"""What takes time in storing a document (encoding, hashing, files), done before the transaction."""

import msgspec
from msgspec import Struct

from annotation.common.actions.files import save_file
from annotation.formats.base.document import SourceDocument
from annotation.labelling.actions.twins import digest, fingerprint, text_digest
from annotation.models.documents import image_path
from annotation.models.items import Status
from annotation.models.projects import Project
from modelling.core.content import Content
from modelling.core.errors import UserError
from modelling.core.series import number_series
from modelling.core.tables import Table

DETAILS = ("kind", "title", "date", "language", "applicant", "application")
NO_CELLS_REASON = "It has no cells."


class NewItem(Struct, gc=False):
    source_id: str
    json: str
    gold: int | None
    text: str  # its digest
    fingerprint: str
    status: str = Status.OPEN.value
    label: str = ""
    rows: int = 0
    columns: int = 0
    document: int = 0
    series: int | None = None
    picture: str = ""  # as it came, in JSON, if its cells were read from pictures
    evaluation: bool = False
    evaluation_stated: bool = False  # by the file, so the draw leaves it alone


class NewDocument(Struct, gc=False):
    name: str
    digest: str
    details: tuple[str, ...]
    ipc: str
    priorities: list[str]
    filings: list[str]
    pdf: str
    text: str
    items: list[NewItem]
    from_pdf: bool
    sampled: bool  # only some of its items are here

    @property
    def front_page(self) -> dict[str, str]:
        """By the names of a `Document`'s fields."""
        return dict(zip(DETAILS, self.details, strict=True)) | {"ipc": self.ipc}

    @property
    def size(self) -> int:
        return len(self.text) + sum(len(item.json) for item in self.items)


def prepare(project: Project, source: SourceDocument, chosen: set[str] | None) -> NewDocument:
    pictured = {table.id: table for table in source.pictured}
    texts, items, tables = [], [], []
    for content in source.items:
        text, picture = text_digest(content), pictured.get(content.id)
        # A document is the same with its images as without, whatever was read from them.
        texts.append(text_digest(picture) if picture else text)
        if chosen is not None and content.id not in chosen:
            continue
        items.append(item := new_item(project, content, text, source.gold.get(content.id)))
        if content.id in source.evaluation:
            item.evaluation, item.evaluation_stated = source.evaluation[content.id], True
        if picture:
            item.picture = msgspec.json.encode(picture).decode()
        if isinstance(content, Table):
            tables.append(content)
    for item, number in zip(items, number_series(tables), strict=False):  # paragraphs have none
        item.series = number
    if source.files:
        save_images(project, tables, source.files)
    return NewDocument(
        name=source.name,
        digest=digest("".join(texts).encode() or source.pdf or b""),
        details=tuple(getattr(source, name) for name in DETAILS),
        ipc="; ".join(source.ipc),
        priorities=source.priorities,
        filings=source.filings,
        pdf=save_file(f"projects/{project.id}/pdfs/{digest(source.pdf)}.pdf", source.pdf)
        if source.pdf
        else "",
        text=msgspec.json.encode(source.text).decode(),
        items=items,
        from_pdf=any(table.pages for table in tables) if source.items else bool(source.pdf),
        sampled=len(items) < len(source.items),
    )


def save_images(project: Project, tables: list[Table], files: dict[str, bytes]) -> None:
    drawings = {image.digest for table in tables for image in table.images}
    printed = {piece.digest for table in tables for piece in table.printed}
    for name in files.keys() & (drawings | printed):
        save_file(image_path(project.id, name), files[name])


def new_item(project: Project, content: Content, text: str, codes: list[str] | None) -> NewItem:
    if isinstance(content, Table) != (project.kind == Project.Kind.TABLE):
        raise UserError(f"This project labels {project.kind}s, and it holds none.")
    try:
        gold = project.scheme.mask(codes) if codes else None
    except UserError as error:
        raise UserError(
            f"Its labels don't fit the scheme, so it can only be imported unlabelled. {error}"
        ) from error
    item = NewItem(content.id, msgspec.json.encode(content).decode(), gold, text, fingerprint(content, text))
    if isinstance(content, Table):
        item.label, item.rows = content.label, len(content.rows)
        item.columns = len(content.rows[0]) if content.rows else 0
        if not any(map(any, content.rows)) and not any(image.digest for image in content.images):
            item.status = Status.HELD.value if content.images else Status.EXCLUDED.value
            item.fingerprint = "" if content.images or not gold else item.fingerprint
    if gold:
        item.status = Status.GOLD.value
    return item
