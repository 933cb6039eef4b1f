"""A project's document as records, with its corrections and confirmations, as far as a member may know."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal

import msgspec
from django.db.models import Max, Q, QuerySet
from msgspec.structs import replace

from annotation.formats.base.document import Passage
from annotation.labelling.queries.visibility import revealed_items
from annotation.models.documents import Document, DocumentText
from annotation.models.items import Item, Status, decode_content
from annotation.models.projects import Member
from annotation.models.records import RecordReview
from modelling.core.tables import Table
from modelling.records.document import UNCORRECTED, DocumentReading
from modelling.records.proposal import Correction
from modelling.records.record import Record

# "changed": it was confirmed, and then its cells, its names or the way that it is read changed.
State = Literal["proposed", "corrected", "confirmed", "changed"]
DOCUMENTS_AT_ONCE = 200


def digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:32]


class Decisions:
    """What people have decided on some documents' tables, by item. Hidden gold is no gold."""

    def __init__(self, member: Member, documents: Sequence[Document]) -> None:
        reviews = RecordReview.objects.filter(item__document__in=documents)
        latest = reviews.values("item").annotate(id=Max("id")).values("id")
        self.reviews = {review.item_id: review for review in RecordReview.objects.filter(id__in=latest)}
        scheme = member.project.scheme
        measuring = sum(scheme.stored_as(label) for label in scheme.active if label.measures)
        items = revealed_items(member).filter(document__in=documents)
        decided = items.filter(Q(status=Status.EXCLUDED) | Q(gold__isnull=False))
        rows = decided.values_list("id", "status", "gold")
        self.excluded = {id_ for id_, status, _ in rows if status == Status.EXCLUDED}
        self.unmeasured = {id_ for id_, _, gold in rows if gold is not None and not gold & measuring}


class DocumentRecords:
    """Tables go by their place in printed order, and a series is a run of places."""

    def __init__(self, member: Member, document: Document, decisions: Decisions | None = None) -> None:
        self.document = document
        stored = DocumentText.objects.filter(document=document).values_list("json", flat=True).first()
        passages = msgspec.json.decode(stored or "[]", type=list[Passage])
        printed = {passage.item: place for place, passage in enumerate(passages)}
        contents = document.items.order_by("id").values_list("id", "content__json")
        tables = [(id_, table) for id_, json in contents if isinstance(table := decode_content(json), Table)]
        if all(table.id in printed for _, table in tables):  # one may have been added later
            tables.sort(key=lambda pair: printed[pair[1].id])
        self.items = [id_ for id_, _ in tables]
        self.tables = [table for _, table in tables]
        self.reading = DocumentReading(document.name, self.tables, passages, document.language)
        self._records: dict[int, list[Record]] = {}
        self._digests: dict[int, str] = {}
        self.follow(decisions or Decisions(member, [document]))

    def follow(self, decisions: Decisions) -> None:
        self.reviews, self.excluded = decisions.reviews, decisions.excluded
        self.unmeasured = decisions.unmeasured
        corrections: dict[int, Correction] = {}
        for run in self.reading.runs:
            if review := self.latest(run):
                corrections |= dict.fromkeys(run, msgspec.json.decode(review.correction, type=Correction))
        self._read_with(corrections)

    def run_of(self, item_id: int) -> list[int]:
        if item_id not in self.items:
            raise Item.DoesNotExist
        return self.reading.run_of[self.items.index(item_id)]

    def latest(self, run: list[int]) -> RecordReview | None:
        reviews = filter(None, (self.reviews.get(self.items[place]) for place in run))
        return max(reviews, key=lambda review: review.id, default=None)

    def correction(self, run: list[int]) -> Correction:
        return self.reading.corrections.get(run[0], UNCORRECTED)

    def correct(self, run: list[int], correction: Correction) -> None:
        """In memory only."""
        self._read_with(self.reading.corrections | dict.fromkeys(run, correction))

    def _read_with(self, corrections: dict[int, Correction]) -> None:
        """Afresh if any has changed, since one table may name the subjects of all the others."""
        corrections = {place: each for place, each in corrections.items() if each != UNCORRECTED}
        if corrections != self.reading.corrections:
            self.reading = DocumentReading(
                self.document.name, self.tables, self.reading.passages, self.document.language, corrections
            )
            self._records, self._digests = {}, {}

    def measured(self, run: list[int]) -> list[int]:
        """The tables that have records. Those that were confirmed keep them.

        Gold takes away a whole series or nothing: a confirmation with a gap would tell of hidden gold.
        """
        kept = [
            place for place in run if self.items[place] not in self.excluded or self._was_confirmed(place)
        ]
        measures = (self.items[place] not in self.unmeasured or self._was_confirmed(place) for place in kept)
        return kept if any(measures) else []

    def is_measured(self, place: int) -> bool:
        return place in self.measured(self.reading.run_of[place])

    def records(self, place: int) -> list[Record]:
        if not self.is_measured(place):
            return []
        records, confirmed = self._read(place), self._is_confirmed(place)
        for record in records:
            record.confirmed = confirmed
        return records

    def __iter__(self) -> Iterator[Record]:
        for place in range(len(self.tables)):
            yield from self.records(place)

    def state(self, run: list[int]) -> State:
        if (measured := self.measured(run)) and all(map(self._is_confirmed, measured)):
            return "confirmed"
        if any(map(self._was_confirmed, run)):
            return "changed"
        return "proposed" if self.correction(run) == UNCORRECTED else "corrected"

    def digest(self, place: int) -> str:
        """Of what an excerptor confirms. Structures may come later, and the context is only quoted."""
        if place not in self._digests:
            plain = [replace(r, smiles="", context="", confirmed=False) for r in self._read(place)]
            self._digests[place] = digest((self.reading.test(place), plain))
        return self._digests[place]

    def seen(self, run: list[int]) -> str:
        latest = self.latest(run)
        tables = [(self.items[place], self.digest(place)) for place in self.measured(run)]
        return digest((latest and latest.id, tables))

    def _read(self, place: int) -> list[Record]:
        if place not in self._records:
            self._records[place] = self.reading.records(place)
        return self._records[place]

    def _was_confirmed(self, place: int) -> bool:
        review = self.reviews.get(self.items[place])
        return bool(review and review.confirmed)

    def _is_confirmed(self, place: int) -> bool:
        return self._was_confirmed(place) and self.reviews[self.items[place]].confirmed == self.digest(place)


def records_of_items(member: Member, items: QuerySet[Item]) -> Iterator[list[Record]]:
    """Document by document, a list for each item."""
    documents = member.project.documents.filter(id__in=items.values("document")).order_by("id").iterator()
    while chunk := list(islice(documents, DOCUMENTS_AT_ONCE)):
        decisions = Decisions(member, chunk)
        wanted = set(items.filter(document__in=chunk).values_list("id", flat=True))
        for found in (DocumentRecords(member, document, decisions) for document in chunk):
            yield from (found.records(place) for place, item in enumerate(found.items) if item in wanted)
