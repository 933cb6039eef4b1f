"""A project's document as records, with its corrections and confirmations, as far as a member may know."""

import hashlib
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

import msgspec
from django.db.models import Max, QuerySet
from msgspec.structs import replace

from annotation.formats.base.document import Passage
from annotation.labelling.queries.visibility import revealed_items
from annotation.models.documents import Document, DocumentText
from annotation.models.items import Item, Status, decode_content, has_any
from annotation.models.projects import Member
from annotation.models.records import RecordReview
from modelling.core.tables import Table
from modelling.records.document import DocumentReading
from modelling.records.proposal import Correction
from modelling.records.record import Record

# "changed": it was confirmed, and then its cells, its names or the way that it is read changed.
State = Literal["proposed", "corrected", "confirmed", "changed"]


def digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:32]


class DocumentRecords:
    """Tables go by their place in printed order, and a series is a run of places."""

    def __init__(self, member: Member, document: Document) -> None:
        self.member, self.document = member, document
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
        latest = RecordReview.objects.filter(item__document=document).values("item").annotate(id=Max("id"))
        self.reviews = {r.item_id: r for r in RecordReview.objects.filter(id__in=latest.values("id"))}
        for run in self.reading.runs if self.reviews else ():
            if review := self.latest(run):
                correction = msgspec.json.decode(review.correction, type=Correction)
                self.reading.corrections |= dict.fromkeys(run, correction)
        self._records: dict[int, list[Record]] = {}

    def run_of(self, item_id: int) -> list[int]:
        if item_id not in self.items:
            raise Item.DoesNotExist
        return self.reading.run_of[self.items.index(item_id)]

    def latest(self, run: list[int]) -> RecordReview | None:
        reviews = filter(None, (self.reviews.get(self.items[place]) for place in run))
        return max(reviews, key=lambda review: review.id, default=None)

    def correction(self, run: list[int]) -> Correction:
        return self.reading.corrections.get(run[0], Correction())

    def correct(self, run: list[int], correction: Correction) -> None:
        """In memory only."""
        corrections = self.reading.corrections | dict.fromkeys(run, correction)
        self.reading = DocumentReading(
            self.document.name, self.tables, self.reading.passages, self.document.language, corrections
        )
        self._records.clear()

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
        return "proposed" if self.correction(run) == Correction() else "corrected"

    def digest(self, place: int) -> str:
        """Of what an excerptor confirms. Structures may come later, and the context is only quoted."""
        plain = [replace(r, smiles="", context="", confirmed=False) for r in self._read(place)]
        return digest((self.reading.test(place), plain))

    def seen(self, run: list[int]) -> str:
        latest = self.latest(run)
        tables = [(self.items[place], self.digest(place)) for place in self.measured(run)]
        return digest((latest and latest.id, tables))

    @cached_property
    def excluded(self) -> set[int]:
        items = revealed_items(self.member).filter(document=self.document, status=Status.EXCLUDED)
        return set(items.values_list("id", flat=True))

    @cached_property
    def unmeasured(self) -> set[int]:
        """The items whose gold has no label of measurements. Hidden gold is no gold."""
        scheme = self.member.project.scheme
        bits = sum(scheme.stored_as(label) for label in scheme.active if label.measures)
        items = revealed_items(self.member).filter(document=self.document)
        measuring = items.filter(has_any("gold", bits)).values("id")
        without = items.filter(gold__isnull=False).exclude(id__in=measuring)
        return set(without.values_list("id", flat=True))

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
    documents = member.project.documents.filter(id__in=items.values("document")).order_by("id")
    for document in documents.iterator():
        found = DocumentRecords(member, document)
        wanted = set(items.filter(document=document).values_list("id", flat=True))
        yield from (found.records(place) for place, item in enumerate(found.items) if item in wanted)
