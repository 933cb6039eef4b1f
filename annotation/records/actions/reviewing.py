"""Correcting and confirming the records of a series."""

from collections.abc import Iterator

import msgspec
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from msgspec import Struct
from msgspec.structs import replace

from annotation.common.errors import ConflictError, ForbiddenError
from annotation.models.documents import Document
from annotation.models.projects import Member
from annotation.models.records import RecordReview
from annotation.records.queries.documents import Decisions, DocumentRecords
from annotation.records.queries.series import Series, records_around, repeats_of, seen_repeats, shown_series
from modelling.core.errors import UserError
from modelling.records.proposal import Correction, retyped

CHANGED = "This series has changed since you opened it. Nothing was saved: look it over again."


class Reviewed(Struct, kw_only=True):
    seen: str
    correction: Correction | None = None  # in place of the present one
    confirm: bool = False
    seen_repeats: str = ""  # if given, the series that repeat this one get its roles and units too


def review(member: Member, item_id: int, given: Reviewed) -> Series:
    if member.trainee:
        raise ForbiddenError("Trainees can't correct or confirm records yet.")
    # Reading a document takes too long to do under SQLite's one write lock, so _save checks again.
    found = records_around(member, item_id)
    run = found.run_of(item_id)
    if given.seen != found.seen(run) or given.seen_repeats not in ("", seen_repeats(found, run)):
        raise ConflictError(CHANGED)
    old, was_confirmed = found.correction(run), found.state(run) == "confirmed"
    new = old if given.correction is None else given.correction
    notes = list(_differences(found, run, old, new))
    found.correct(run, new)
    confirmed = given.confirm or (was_confirmed and not notes and bool(given.seen_repeats))
    if given.confirm and (notes or not was_confirmed):
        notes.append("Confirmed.")
    elif was_confirmed and not confirmed:
        notes.append("Withdrew the confirmation.")
    digests = {place: found.digest(place) for place in found.measured(run)} if confirmed else {}
    rows = _rows(found, run, new, digests, " ".join(notes)) if notes else []
    for other in repeats_of(found, run) if given.seen_repeats else ():
        rows += _passed_on(found, other, new)
    _save(member, found, rows)
    found.follow(Decisions(member, [found.document]))
    return shown_series(found, item_id)


def _rows(
    found: DocumentRecords, run: list[int], correction: Correction, digests: dict[int, str], note: str
) -> list[RecordReview]:
    encoded = msgspec.json.encode(correction).decode()
    return [
        RecordReview(
            item_id=found.items[place], correction=encoded, confirmed=digests.get(place, ""), note=note
        )
        for place in run
    ]


def _passed_on(found: DocumentRecords, run: list[int], given: Correction) -> list[RecordReview]:
    """A repeat keeps its own test and cells. Its confirmation lapses only if its records change."""
    old, headings = found.correction(run), _headings(found, run)
    new = replace(
        old,
        roles=old.roles | {key: role for key, role in given.roles.items() if key in headings},
        units=old.units | {key: unit for key, unit in given.units.items() if key in headings},
        row_units=old.row_units | given.row_units,
    )
    if not (notes := list(_differences(found, run, old, new))):
        return []
    reviews = {place: found.reviews.get(found.items[place]) for place in run}
    digests = {place: review.confirmed for place, review in reviews.items() if review}
    return _rows(found, run, new, digests, " ".join(notes))


@transaction.atomic
def _save(member: Member, found: DocumentRecords, rows: list[RecordReview]) -> None:
    Document.objects.select_for_update(no_key=True).get(id=found.document.id)
    items = {row.item_id for row in rows}
    latest = RecordReview.objects.filter(item__in=items).aggregate(id=Max("id"))["id"]
    known = max((found.reviews[item].id for item in items if item in found.reviews), default=None)
    if latest != known or found.document.items.filter(id__in=items).count() != len(items):
        raise ConflictError(CHANGED)
    now = timezone.now()
    for row in rows:
        row.author_id, row.created = member.user_id, now
    RecordReview.objects.bulk_create(rows)


def _headings(found: DocumentRecords, run: list[int]) -> dict[str, str]:
    blocks = (block for place in run for block in found.reading.table(place).blocks)
    return {column.key: column.heading or column.key for block in blocks for column in block.columns}


def _differences(found: DocumentRecords, run: list[int], old: Correction, new: Correction) -> Iterator[str]:
    """In words, for the history. Raises where a new part of the correction has nothing to apply to."""
    headings = _headings(found, run)
    if new.test != old.test:
        yield "Test: as proposed." if new.test is None else f"Test: “{new.test}”."
    for what, before, after in (("Role", old.roles, new.roles), ("Unit", old.units, new.units)):
        for key in dict.fromkeys([*before, *after]):
            if before.get(key) == after.get(key):
                continue
            if key in after and key not in headings:
                raise UserError(f"This series has no column with the key {key!r}.")
            yield f"{what} of “{headings.get(key, key)}”: {after.get(key, 'as proposed') or 'none'}."
    for label in dict.fromkeys([*old.row_units, *new.row_units]):
        if old.row_units.get(label) != new.row_units.get(label):
            yield f"Unit of “{label}”: {new.row_units.get(label, 'as proposed') or 'none'}."
    tables = {found.tables[place].id: found.tables[place] for place in run}
    for cell in (cell for cell in new.cells if cell not in old.cells):
        table = tables.get(cell.table)
        if table is None or retyped(table, Correction(cells=[cell])) is table:
            raise UserError(f"This series has no cell {cell.row}, {cell.column} that says {cell.was!r}.")
        yield f"Row {cell.row + 1}, column {cell.column + 1}: “{cell.was}” is “{cell.text}”."
    kept = {(cell.table, cell.row, cell.column) for cell in new.cells}
    for cell in (cell for cell in old.cells if (cell.table, cell.row, cell.column) not in kept):
        yield f"Row {cell.row + 1}, column {cell.column + 1}: “{cell.was}” again."
