"""Writing documents. What takes time (encoding, hashing, files) is done before the transaction."""

from collections import defaultdict

import msgspec
from msgspec import Struct

from annotation.common.actions.files import save_file
from annotation.common.actions.inserting import insert
from annotation.formats.base.document import SourceDocument
from annotation.formats.base.report import Report
from annotation.importing.actions.evaluation_set import EvaluationDraw
from annotation.importing.actions.families import find_families
from annotation.importing.actions.late_images import add_images
from annotation.labelling.actions.assignments import queue_new_items, update_queue
from annotation.labelling.actions.outcomes import (
    lock_items,
    make_twins,
    record_first_outcomes,
    record_outcome,
)
from annotation.labelling.actions.twins import (
    digest,
    fingerprint,
    lock_originals,
    text_digest,
)
from annotation.labelling.queries.terms import Facts
from annotation.models.documents import Batch, Document, DocumentText, Filing, image_path
from annotation.models.items import SCORED_ORIGINS, Gold, Item, ItemContent, Origin, Status
from annotation.models.projects import Project
from modelling.core.content import Content
from modelling.core.errors import UserError
from modelling.core.tables import Table

ALREADY_THERE = "Already in the project."
NO_CELLS = "Excluded: a table with no cells."
HELD = "Held out of the queue until its image is imported: a table with no text."
DETAILS = ("kind", "title", "date", "language", "applicant", "application")
ITEM_FIELDS = ("document", "source_id", "label", "rows", "columns", "fingerprint", "evaluation")


class NewItem(Struct, gc=False):
    source_id: str
    json: str
    gold: int | None
    fingerprint: str
    status: str = Status.OPEN.value
    label: str = ""
    rows: int = 0
    columns: int = 0
    document: int = 0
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
    images: dict[str, str]  # digests by name

    @property
    def size(self) -> int:
        return len(self.text) + sum(len(item.json) for item in self.items)


def prepare(project: Project, source: SourceDocument, chosen: set[str] | None) -> NewDocument:
    texts = [text_digest(content) for content in source.items]
    contents = [
        pair for pair in zip(source.items, texts, strict=True) if chosen is None or pair[0].id in chosen
    ]
    items = [new_item(project, content, text, source.gold.get(content.id)) for content, text in contents]
    tables = [content for content, _ in contents if isinstance(content, Table)]
    images = {image.name: image.digest for table in tables for image in table.images if image.digest}
    printed = {piece.digest for table in tables for piece in table.printed}
    for name in source.files.keys() & {*images.values(), *printed}:
        save_file(image_path(project.id, name), source.files[name])
    return NewDocument(
        name=source.name,
        digest=digest("".join(texts).encode()),
        details=tuple(getattr(source, name) for name in DETAILS),
        ipc="; ".join(source.ipc),
        priorities=source.priorities,
        filings=source.filings,
        pdf=save_file(f"projects/{project.id}/pdfs/{digest(source.pdf)}.pdf", source.pdf)
        if source.pdf
        else "",
        text=msgspec.json.encode(source.text).decode(),
        items=items,
        images=images,
    )


def new_item(project: Project, content: Content, text: str, codes: list[str] | None) -> NewItem:
    if isinstance(content, Table) != (project.kind == Project.Kind.TABLE):
        raise UserError(f"This project labels {project.kind}s, and it holds none.")
    try:
        gold = project.scheme.mask(codes) if codes else None
    except UserError as error:
        raise UserError(
            f"Its labels don't fit the scheme, so it can only be imported unlabelled. {error}"
        ) from error
    item = NewItem(content.id, msgspec.json.encode(content).decode(), gold, fingerprint(content, text))
    if isinstance(content, Table):
        item.label, item.rows = content.label, len(content.rows)
        item.columns = len(content.rows[0]) if content.rows else 0
        if not any(map(any, content.rows)) and not any(image.digest for image in content.images):
            item.status = Status.HELD.value if content.images else Status.EXCLUDED.value
            item.fingerprint = "" if content.images or not gold else item.fingerprint
    if gold:
        item.status = Status.GOLD.value
    return item


class Writer:
    """Writes whole documents. Call `write` in a transaction."""

    def __init__(self, project: Project, batch_name: str, report: Report) -> None:
        self.project, self.batch_name, self.report = project, batch_name, report
        self.evaluation_draw = EvaluationDraw(project)

    def write(self, documents: list[NewDocument]) -> None:
        self.batch, _ = Batch.objects.get_or_create(project=self.project, name=self.batch_name)
        take_turn(self.project)
        while documents:  # a name that comes again meets its first bearer in the database
            first: dict[str, NewDocument] = {}
            again = [
                document
                for document in documents
                if first.setdefault(document.name, document) is not document
            ]
            documents = self.write_distinct(first) + again

    def write_distinct(self, documents: dict[str, NewDocument]) -> list[NewDocument]:
        """Returns those that had to be renamed."""
        renamed, kept = [], []
        for stored in self.project.documents.filter(name__in=documents):
            document = documents.pop(stored.name)
            if stored.digest in ("", document.digest) or (stored.kind and document.details[0]):
                self.complete(stored, document)
                kept.append(document)
            else:
                document.name += f"-{document.digest[:8]}"
                renamed.append(document)
        self.insert_documents(documents)
        items = []
        for document in [*kept, *documents.values()]:
            items += document.items
            for item in document.items:
                if item.status in (Status.HELD, Status.EXCLUDED):
                    reason = HELD if item.status == Status.HELD else NO_CELLS
                    self.report.remark(reason, f"{document.name}, {item.source_id}")
        self.insert_items(items)
        if grown := [document.items[0].document for document in kept if document.items]:
            ids = Item.objects.filter(document__in=grown).values_list("id", flat=True)
            update_queue(self.project, [item.id for item in lock_items(list(ids))])  # they keep their batches
        return renamed

    def complete(self, stored: Document, document: NewDocument) -> None:
        """Gives a known document its PDF, its images and, after a sample, more of its tables."""
        if document.pdf and not stored.pdf:
            stored.pdf = document.pdf
            stored.save(update_fields=["pdf"])
        present = set(stored.items.values_list("source_id", flat=True))
        if document.images:
            for item_id in stored.items.filter(fingerprint="").values_list("id", flat=True):
                add_images(self.project, item_id, document.images, self.report)
        document.items = [item for item in document.items if item.source_id not in present]
        place(document, stored.id)
        if not document.items:
            self.report.remark(ALREADY_THERE, document.name)

    def insert_documents(self, documents: dict[str, NewDocument]) -> None:
        patents = {name: document.filings for name, document in documents.items() if document.filings}
        families = dict(zip(documents, documents, strict=True)) | find_families(self.project, patents)
        rows = [
            (
                name,
                families[name],
                d.digest,
                d.ipc,
                msgspec.json.encode(d.priorities).decode(),
                d.pdf,
                *d.details,
            )
            for name, d in documents.items()
        ]
        names = ("name", "family", "digest", "ipc", "priorities", "pdf", *DETAILS)
        insert(Document, names, rows, project=self.project, batch=self.batch)
        ids = dict(self.project.documents.filter(name__in=documents).values_list("name", "id"))
        insert(DocumentText, ("document", "json"), [(ids[name], d.text) for name, d in documents.items()])
        insert(
            Filing, ("document", "key"), [(ids[name], key) for name, keys in patents.items() for key in keys]
        )
        for name, document in documents.items():
            place(document, ids[name])
        self.report.documents += len(documents)

    def insert_items(self, items: list[NewItem]) -> None:
        """All go in as originals first, so that ids follow the printed order; then twins are linked."""
        originals = lock_originals(self.project, {item.fingerprint for item in items} - {""})
        self.draw_evaluation_set(items, set(originals))
        rows = [
            (i.document, i.source_id, i.label, i.rows, i.columns, i.fingerprint, i.evaluation) for i in items
        ]
        insert(Item, ITEM_FIELDS, rows, project=self.project)
        stored = Item.objects.filter(document__in={item.document for item in items})
        ids = {
            (document, name): id for document, name, id in stored.values_list("document", "source_id", "id")
        }
        numbered = [(ids[item.document, item.source_id], item) for item in items]
        insert(ItemContent, ("item", "json"), [(id, item.json) for id, item in numbered])
        firsts = {key: original.id for key, original in originals.items()}
        repeats = {id for id, i in numbered if i.fingerprint and firsts.setdefault(i.fingerprint, id) != id}
        self.open_items([(id, item) for id, item in numbered if id not in repeats])
        if repeats:
            self.link([(id, item) for id, item in numbered if id in repeats])
        self.report.items += len(items)
        self.report.gold += sum(item.gold is not None for item in items)
        self.report.held += sum(item.status == Status.HELD for item in items)

    def draw_evaluation_set(self, items: list[NewItem], known: set[str]) -> None:
        """Among the first of each kind: a twin follows its original."""
        firsts = []
        for item in items:
            if not item.evaluation_stated and not (item.fingerprint and item.fingerprint in known):
                firsts.append(item)
            known.add(item.fingerprint)
        for number in self.evaluation_draw.choose(len(firsts)):
            firsts[number].evaluation = True

    def open_items(self, items: list[tuple[int, NewItem]]) -> None:
        """Queues those that need labels, and starts the history of those that don't."""
        unasked: dict[tuple[str, int | None], list[int]] = defaultdict(list)
        for id, item in items:
            if item.status != Status.OPEN:
                unasked[item.status, item.gold].append(id)
        for (status, labels), ids in unasked.items():
            outcome = Gold(status=status, labels=labels, scheme_version=self.project.scheme.version)
            outcome.origin = Origin.IMPORTED if labels else ""
            outcome.reason = "It has no cells." if status == Status.EXCLUDED else ""
            record_first_outcomes(self.project, ids, outcome)
        priority, paused, order = self.batch.priority, self.batch.paused, self.batch.order
        facts = (
            Facts(
                item=id,
                status=i.status,
                evaluation=i.evaluation,
                priority=priority,
                paused=paused,
                order=order,
            )
            for id, i in items
        )
        queue_new_items(self.project, facts)

    def link(self, twins: list[tuple[int, NewItem]]) -> None:
        """A twin's labels become gold where people gave none. If they contradict it, both stand, unlinked."""
        originals = lock_originals(self.project, {item.fingerprint for _, item in twins})
        linked: dict[Item, list[int]] = defaultdict(list)
        for id, item in twins:
            original = originals[item.fingerprint]
            if (
                item.gold
                and original.gold_origin not in SCORED_ORIGINS
                and original.status != Status.EXCLUDED
            ):
                version = self.project.scheme.version
                gold = Gold(labels=item.gold, origin=Origin.IMPORTED, scheme_version=version)
                record_outcome(self.project, original, gold)
            if item.gold and item.gold != self.project.scheme.current(original.gold or 0):
                Item.objects.filter(id=id).update(evaluation=original.evaluation)
                self.open_items([(id, item)])
            else:
                linked[original].append(id)
        make_twins(self.project, linked)
        self.report.twins += sum(map(len, linked.values()))


def place(document: NewDocument, document_id: int) -> None:
    for item in document.items:
        item.document = document_id


def take_turn(project: Project) -> None:
    """Imports into one project must see each other's names, families and twins, so they share one lock."""
    Batch.objects.select_for_update(no_key=True).filter(project=project).order_by("id").first()
