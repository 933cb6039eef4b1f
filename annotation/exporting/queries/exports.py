"""What an export holds, as far as the person who asks may know it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import Any, Literal

from django.db.models import Count, F, QuerySet
from django.db.models.lookups import IsNull
from msgspec import UNSET, Raw, Struct, UnsetType
from msgspec.json import Decoder

from annotation.common.errors import ForbiddenError
from annotation.formats.exchange.exported_items import Answer, ExportedItem
from annotation.formats.exchange.record_files import RecordFormat
from annotation.labelling.queries.audits import prediction_withheld
from annotation.labelling.queries.cases import latest_annotations
from annotation.labelling.queries.full_text import with_places
from annotation.labelling.queries.visibility import is_revealed, revealed, sees_everything
from annotation.learning.queries.acceptance import NOT_CERTIFIED, certificate, certified_lots, certifying
from annotation.models.documents import Document
from annotation.models.items import (
    MODEL_ORIGINS,
    SCORED_ORIGINS,
    Gold,
    Item,
    ItemContent,
    Status,
    decode_content,
    has_any,
)
from annotation.models.projects import Member, Project
from annotation.models.suggestions import Suggestion
from annotation.models.work import Annotation, Assignment
from annotation.reports.queries.labelled import labelled_as
from modelling.core.errors import UserError
from modelling.core.paragraphs import Paragraph
from modelling.core.tables import Table

Format = Literal["jsonl", "csv", "xlsx", "chemtables", "records", "archive"]
HIDDEN = "hidden"
CHUNK = 200
Only = Literal["all", "gold"]
Counting = Callable[..., Counter[tuple[Any, ...]]]
ORIGINAL = IsNull(F("twin_of"), True)


class EncodedRows(Table, kw_only=True, tag="table"):
    rows: Raw = Raw(b"[]")  # type: ignore[assignment]


class Export(Struct, kw_only=True):
    format: Format = "jsonl"
    only: Only = "all"
    label: str = ""  # only items whose gold has it
    predicted: str = ""  # only items that are predicted to have it; with `label`, either will do
    document: str = ""  # its whole name
    batch: int | None = None
    answers: bool = False
    split_families: bool = False  # in the folds
    release: str = ""
    records_as: RecordFormat = "jsonl"


class Scope(Struct):
    """How many items an export holds, and how they stand."""

    items: int = 0
    gold: int = 0
    undecided: int = 0
    excluded: int = 0
    hidden: int = 0
    twins: int = 0
    uncertified: int = 0  # gold that the model had a hand in, and that no audit certifies
    certificate_withdrawn: bool | UnsetType = UNSET  # only on exporting a release: since it was frozen


def scoped_items(member: Member, export: Export) -> QuerySet[Item]:
    scheme, items = member.project.scheme, member.project.items.all()
    if export.batch:
        items = items.filter(document__batch=export.batch)
    if export.document:
        items = items.filter(document=_document_named(member, export.document))
    items = items.filter(labelled_as(member, export.label, export.predicted))
    if export.only == "gold" or export.format == "chemtables":
        bits = sum(map(scheme.stored_as, scheme.active))
        items = items.filter(revealed(member), has_any("gold", bits))
    if export.format == "chemtables":
        items = items.filter(twin_of=None, gold_origin__in=SCORED_ORIGINS)
    return items


def _document_named(member: Member, name: str) -> Document:
    documents = member.project.documents
    if found := documents.filter(name=name).first() or documents.filter(name__iexact=name.strip()).first():
        return found
    raise UserError(f"This project has no document {name!r}. Give its whole name, as the list shows it.")


def count_afresh(items: QuerySet[Item], *keys: Any) -> Counter[tuple[Any, ...]]:
    """As `counting.count_by`, which a command would only have to wait for."""
    rows = items.values_list(*keys).annotate(count=Count("id"))
    return Counter({row[:-1]: row[-1] for row in rows})


def scope(member: Member, export: Export, count_by: Counting = count_afresh) -> Scope:
    count_by = count_afresh if export.predicted else count_by  # no change of a suggestion is noted
    scoped, counts, twins = scoped_items(member, export), Counter[str](), 0
    for (shown, status, original), items in count_by(scoped, is_revealed(member), "status", ORIGINAL).items():
        counts[status if shown else HIDDEN] += items
        twins += 0 if original else items
    undecided = counts[Status.OPEN] + counts[Status.DISPUTED] + counts[Status.HELD]
    by_model = scoped.filter(revealed(member), gold_origin__in=MODEL_ORIGINS)
    uncertified = by_model.alias(lot=certifying(certified_lots(member.project))).filter(lot=None)
    return Scope(
        counts.total(),
        counts[Status.GOLD],
        undecided,
        counts[Status.EXCLUDED],
        counts[HIDDEN],
        twins,
        count_by(uncertified, "status").total(),
    )


def is_blind(member: Member) -> bool:
    return not sees_everything(member) and member.project.items.exclude(revealed(member)).exists()


def require_full_view(member: Member, what: str) -> None:
    if is_blind(member):
        raise ForbiddenError(
            f"{what} holds labels that are hidden from your group. Ask a manager who is in none."
        )


def has_series_answers(project: Project) -> bool:
    return Annotation.objects.filter(given_with__project=project).exists()


def exported_items(
    member: Member, items: QuerySet[Any], *, answers: bool = False, cells: bool = True
) -> Iterator[ExportedItem]:
    """Document by document. A twin has its original's answers and suggestion.

    Decoding the `cells` is half the work. Without them, a table's rows can only be written as JSON again.
    """
    decode = decode_content if cells else Decoder(EncodedRows | Paragraph).decode
    codes = cache(member.project.scheme.codes)
    items = with_places(items).annotate(shown=is_revealed(member)).order_by("document_id", "place")
    lots = certified_lots(member.project)
    items, certificates = items.annotate(lot=certifying(lots)), {lot.id: certificate(lot) for lot in lots}
    own = ("id", "twin_of_id", "evaluation", "status", "gold", "gold_origin", "gold_version", "lot")
    rows = items.values_list(*own, "shown", "document__name", "document__family", named=True).iterator()
    while chunk := list(islice(rows, CHUNK)):
        contents = dict(
            ItemContent.objects.filter(item__in=[row.id for row in chunk]).values_list("item", "json")
        )
        found, shown = [], defaultdict(list)
        for row in chunk:
            entry = ExportedItem(
                id=row.id,
                document=row.document__name,
                content=decode(contents[row.id]),
                family=row.document__family,
                status=row.status if row.shown else HIDDEN,
                twin_of=row.twin_of_id,
                evaluation=row.evaluation,
                answers={} if answers else None,
            )
            if row.shown:
                shown[row.twin_of_id or row.id].append(entry)
                if row.gold and codes(row.gold):
                    entry.gold, entry.gold_origin = codes(row.gold), row.gold_origin
                    entry.scheme_version = row.gold_version
                if entry.gold_origin in MODEL_ORIGINS:
                    entry.reason = certificates.get(row.lot, NOT_CERTIFIED)
            found.append(entry)
        _add_outlook(member, shown)
        if answers:
            _add_answers(member, shown)
        yield from found


def _add_outlook(member: Member, shown: dict[int, list[ExportedItem]]) -> None:
    """For items without gold: why they were excluded, or what the model expects."""
    excluded = [item for item, (entry, *_) in shown.items() if entry.status == Status.EXCLUDED]
    history = Gold.objects.filter(item__in=excluded, status=Status.EXCLUDED).order_by("id")
    for item, reason in history.values_list("item", "reason"):
        for entry in shown[item]:
            entry.reason = reason
    waiting = [item for item, (entry, *_) in shown.items() if not entry.gold and item not in excluded]
    predicted = Item.objects.filter(id__in=waiting).exclude(prediction_withheld(member))
    suggestions = Suggestion.objects.filter(item__in=predicted)
    for item, labels, confidence in suggestions.values_list("item", "labels", "confidence"):
        for entry in shown[item]:
            entry.predicted, entry.confidence = member.project.scheme.codes(labels), round(confidence, 4)


def _add_answers(member: Member, shown: dict[int, list[ExportedItem]]) -> None:
    answered = Assignment.objects.filter(item__in=shown, state=Assignment.State.ANSWERED).order_by("group")
    along = latest_annotations().filter(assignment__item__in=shown).exclude(given_with=None)
    with_series = dict.fromkeys(along.values_list("assignment", flat=True), True)
    columns = "id", "item", "group__name", "labels", "cannot_label"
    for assignment, item, group, labels, cannot in answered.values_list(*columns):
        codes = member.project.scheme.codes(labels) if labels else None
        for entry in shown[item]:
            assert entry.answers is not None
            entry.answers[group] = Answer(codes, cannot, with_series.get(assignment, UNSET))
