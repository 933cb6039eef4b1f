"""Writing documents that are prepared."""

from collections import defaultdict

import msgspec
from django.db.models.functions import Coalesce
from msgspec.structs import replace

from annotation.common.actions.inserting import insert
from annotation.formats.base.report import Report
from annotation.importing.actions.corrections import Revisit
from annotation.importing.actions.evaluation_set import EvaluationDraw
from annotation.importing.actions.families import find_families
from annotation.importing.actions.preparing import DETAILS, NO_CELLS_REASON, NewDocument, NewItem
from annotation.labelling.actions.assignments import queue_new_items, update_queue
from annotation.labelling.actions.outcomes import (
    lock_items,
    mirror,
    record_first_outcomes,
    record_outcome,
)
from annotation.labelling.actions.series import renumber_series
from annotation.labelling.actions.twins import (
    lock_originals,
)
from annotation.labelling.queries.terms import Facts
from annotation.models.documents import Batch, Document, DocumentText, Filing, Import
from annotation.models.items import SCORED_ORIGINS, Gold, Item, ItemContent, Origin, Status
from annotation.models.projects import Member, Project

NO_CELLS = "Excluded: a table with no cells."
HELD = "Held out of the queue until its image is imported: a table with no text."
ITEM_FIELDS = ("document", "source_id", "label", "rows", "columns", "fingerprint", "evaluation", "series")


class Writer:
    """Writes whole documents. Call `write` in a transaction."""

    def __init__(
        self,
        actor: Member,
        batch_name: str,
        report: Report,
        record: Import | None,
        *,
        replacing: bool = False,
    ) -> None:
        self.project, self.batch_name, self.report, self.record = actor.project, batch_name, report, record
        self.replacing = replacing and actor.project.kind == Project.Kind.TABLE
        self.evaluation_draw = EvaluationDraw(actor.project)
        self.revisit = Revisit(actor, record, report)
        self.names: set[str] = set()  # met in this import, whose documents never replace one another
        self.queued_through: set[int] = set()  # originals whose queues already allow for this batch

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

    def extend(self, document: Document, item: NewItem) -> None:
        """Adds an item to a stored document. Call it after `take_turn`, and then `renumber_series`."""
        self.batch, item.document = document.batch, document.id
        self.insert_items([item])

    def write_distinct(self, documents: dict[str, NewDocument]) -> list[NewDocument]:
        """Returns those that had to be renamed."""
        renamed, kept, changed = [], [], []
        for stored in self.project.documents.filter(name__in=documents):
            document = documents.pop(stored.name)
            replacing = self.replacing and stored.name not in self.names
            if replacing or stored.digest in ("", document.digest) or (stored.kind and document.details[0]):
                document.items = self.revisit.meet(stored, document, replacing=replacing)
                place(document, stored.id)
                kept.append(document)
                changed += [stored.id] if replacing or document.items else []
            else:
                document.name += f"-{document.digest[:8]}"
                renamed.append(document)
        self.insert_documents(documents)
        items = []
        for document in [*kept, *documents.values()]:
            self.names.update([document.name] if self.replacing else ())
            items += document.items
            for item in document.items:
                if item.status in (Status.HELD, Status.EXCLUDED):
                    reason = HELD if item.status == Status.HELD else NO_CELLS
                    self.report.remark(reason, f"{document.name}, {item.source_id}", "table")
        self.insert_items(items)
        renumber_series(changed)
        if grown := [document.items[0].document for document in kept if document.items]:
            ids = Item.objects.filter(document__in=grown).values_list(Coalesce("twin_of", "id"), flat=True)
            update_queue(self.project, [item.id for item in lock_items(list(ids))])  # they keep their batches
        return renamed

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
        made = insert(Document, names, rows, keys=True, project=self.project, batch=self.batch)
        ids = dict(zip(documents, made, strict=True))
        insert(DocumentText, ("document", "json"), [(ids[name], d.text) for name, d in documents.items()])
        insert(
            Filing, ("document", "key"), [(ids[name], key) for name, keys in patents.items() for key in keys]
        )
        for name, document in documents.items():
            place(document, ids[name])
        self.report.without_tables += [name for name, d in documents.items() if d.from_pdf and not d.items]
        self.report.documents += len(documents)
        self.report.read += len(documents)

    def insert_items(self, items: list[NewItem]) -> None:
        """All go in as originals first, so that ids follow the printed order; then twins are linked."""
        originals = lock_originals(self.project, {item.fingerprint for item in items} - {""})
        self.draw_evaluation_set(items, set(originals))
        rows = [
            (i.document, i.source_id, i.label, i.rows, i.columns, i.fingerprint, i.evaluation, i.series)
            for i in items
        ]
        ids = insert(Item, ITEM_FIELDS, rows, keys=True, project=self.project, imported_by=self.record)
        numbered = list(zip(ids, items, strict=True))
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
            outcome.reason = NO_CELLS_REASON if status == Status.EXCLUDED else ""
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
        apart: list[tuple[int, NewItem]] = []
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
                apart.append((id, replace(item, evaluation=original.evaluation)))
            else:
                linked[original].append(id)
        for evaluation in {item.evaluation for _, item in apart}:
            ids = [id for id, item in apart if item.evaluation == evaluation]
            Item.objects.filter(id__in=ids).update(evaluation=evaluation)
        self.open_items(apart)
        mirror(linked)
        # An original's terms are derived from all its twins: once is enough, and more would be quadratic.
        update_queue(self.project, {original.id for original in linked} - self.queued_through)
        self.queued_through.update(original.id for original in linked)
        self.report.twins += sum(map(len, linked.values()))


def place(document: NewDocument, document_id: int) -> None:
    for item in document.items:
        item.document = document_id


def take_turn(project: Project) -> None:
    """Imports into one project must see each other's names, families and twins, so they share one lock."""
    Batch.objects.select_for_update(no_key=True).filter(project=project).order_by("id").first()
