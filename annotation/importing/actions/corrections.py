"""A document that comes again: it is completed and, where it differs, replaced or offered for that."""

import msgspec
from django.db.models import F, Value
from django.db.models.functions import Concat
from msgspec.structs import replace

from annotation.formats.base.report import MOST_NAMES, Report
from annotation.importing.actions import revising
from annotation.importing.actions.differences import Differences, Pair, compare, drawings, redraws
from annotation.importing.actions.families import find_families
from annotation.importing.actions.late_images import take_images
from annotation.importing.actions.preparing import NewDocument, NewItem
from annotation.importing.queries.revisions import absorbed
from annotation.importing.queries.work import worked_on
from annotation.models.documents import Correction, Document, DocumentText, Filing, Import
from annotation.models.items import Item, ItemContent, decode_content
from annotation.models.projects import Member
from modelling.core.content import Content
from modelling.core.tables import Table

ALREADY_THERE = "Already in the project."
EXTENDED = "Already in the project, and given more of its tables."
DIFFERS = "It differs from the one in the project, which stays until you replace it."
DIFFERS_IN_SAMPLE = "It differs from the one in the project. Import it without a sample to compare them."
PDF_KEPT = "Already in the project, from a file with markup. Its PDF is kept beside that."
REPLACED = "It replaced the one in the project."
WHAT_DIFFERS = "What differs."
DROPPED = "The corrected document no longer has it."


class Revisit:
    def __init__(self, actor: Member, record: Import | None, report: Report) -> None:
        self.actor, self.project, self.record, self.report = actor, actor.project, record, report

    def meet(self, stored: Document, document: NewDocument, *, replacing: bool) -> list[NewItem]:
        """Returns the items to add to it."""
        same_cells = stored.digest in ("", document.digest)
        self.fill_blanks(stored, document)
        replacing |= bool(document.items) and not stored.items.exists()  # a PDF in which none was found
        if document.from_pdf and not same_cells and not is_from_pdf(stored):
            self.report.remark(PDF_KEPT, stored.name, "document")
            return []
        if document.sampled and not same_cells:
            self.report.remark(DIFFERS_IN_SAMPLE, stored.name, "document")
            return []
        differences = compare(stored, document)
        self.give_images(stored, differences.pairs)
        described = (replace(differences, added=[]) if same_cells else differences).described()
        if described and not document.sampled and (replacing or stored.kind):
            for line in described:
                self.report.remark(WHAT_DIFFERS, f"{stored.name}, {line}", "table")
            if not replacing:
                self.offer(stored, document, described)
                return differences.added if same_cells else []
            self.replace(stored, document, differences)
        elif differences.added:
            self.report.extended += 1
            self.report.remark(EXTENDED, stored.name, "document")
        else:
            self.report.remark(ALREADY_THERE, stored.name, "document")
        return differences.added

    def fill_blanks(self, stored: Document, document: NewDocument) -> None:
        given = document.front_page | {"pdf": document.pdf}
        if blanks := {name: value for name, value in given.items() if value and not getattr(stored, name)}:
            Document.objects.filter(id=stored.id).update(**blanks)
            stored.refresh_from_db()

    def give_images(self, stored: Document, pairs: list[Pair]) -> None:
        """Those that came with the document are its own, and so beat any that came loose."""
        for place, pair in enumerate(pairs):
            new = pair.new
            same_text = pair.is_picture or not pair.reworded
            if isinstance(new, Table) and same_text and shown(new) != shown(pair.old):
                came = decode_content(pair.given.picture) if pair.given.picture else new
                swapped = bool(getattr(pair.old, "printed", ())) or redraws(pair.old, came)
                if take_images(self.actor, pair.id, new, self.report, swapped=swapped):
                    pairs[place] = Pair(pair.id, new, pair.given, pair.by_hand)

    def offer(self, stored: Document, document: NewDocument, described: list[str]) -> None:
        Correction.objects.filter(document=stored).delete()
        Correction.objects.create(
            document=stored,
            imported_by=self.record,
            differences=described[:MOST_NAMES],
            json=msgspec.json.encode(document).decode(),
        )
        self.report.differing += 1
        self.report.remark(DIFFERS, stored.name, "document")

    def replace(self, stored: Document, document: NewDocument, differences: Differences) -> None:
        gone = Item.objects.filter(id__in=differences.gone)
        kept = set(worked_on(gone).values_list("id", flat=True))
        revising.delete(self.project, differences.gone.keys() - kept)
        revising.exclude(self.actor, kept, DROPPED)
        taken = [item.source_id for item in document.items]
        gone.filter(source_id__in=taken).update(source_id=Concat(F("source_id"), Value(" (earlier)")))
        joined = set(absorbed(stored.items.all()).values_list("id", flat=True))
        for pair in differences.pairs:
            if pair.reworded or pair.redrawn:
                self.report.reopened += revising.correct(self.actor, pair.id, pair.new, pair.changes())
            elif pair.id in joined and not pair.by_hand:
                self.report.reopened += revising.correct(
                    self.actor, pair.id, pair.new, "it stands alone again"
                )
            elif pair.new != pair.old:
                revising.rewrite(self.project, pair.id, pair.new)
        self.replace_details(stored, document)
        Correction.objects.filter(document=stored).delete()
        self.report.replaced += 1
        self.report.remark(REPLACED, stored.name, "document")

    def replace_details(self, stored: Document, document: NewDocument) -> None:
        given = {**document.front_page, "pdf": document.pdf, "priorities": document.priorities}
        fields = {name: value for name, value in given.items() if value}
        if document.filings:
            fields["family"] = find_families(self.project, {stored.name: document.filings})[stored.name]
            stored.filings.all().delete()
            Filing.objects.bulk_create(Filing(document=stored, key=key) for key in document.filings)
        Document.objects.filter(id=stored.id).update(digest=document.digest, **fields)
        DocumentText.objects.filter(document=stored).update(json=document.text)


def shown(content: Content) -> tuple[object, ...]:
    structures = [(image.smiles, image.generic) for image in getattr(content, "images", ())]
    return drawings(content), structures, [piece.digest for piece in getattr(content, "printed", ())]


def is_from_pdf(document: Document) -> bool:
    first = ItemContent.objects.filter(item__document=document).order_by("item").first()
    return not first or bool(getattr(decode_content(first.json), "pages", ()))
