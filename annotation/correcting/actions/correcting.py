"""A harmonizer corrects, splits or joins tables. docs/correcting.md says what becomes of their labels."""

from typing import Literal

from django.db import transaction
from django.db.models.functions import Coalesce
from msgspec import Struct
from msgspec.structs import replace

from annotation.common.actions.changes import check_seen
from annotation.common.actions.events import log
from annotation.common.actions.projects import mark_stale
from annotation.common.errors import ConflictError, ForbiddenError
from annotation.correcting import edits
from annotation.correcting.actions.adding import add_table
from annotation.correcting.queries.tables import following, has_twins, history, seen_of, table_in
from annotation.importing.actions import revising
from annotation.importing.actions.differences import became, completed
from annotation.importing.actions.preparing import new_item
from annotation.importing.actions.storing import take_turn
from annotation.importing.queries.revisions import absorbed
from annotation.labelling.actions.outcomes import lock_items
from annotation.labelling.actions.series import renumber_series
from annotation.labelling.actions.twins import text_digest
from annotation.labelling.queries.visibility import annotated_by, revealed_items
from annotation.models.items import Item
from annotation.models.projects import Member
from annotation.models.revisions import Revision
from annotation.models.work import Annotation, Handout
from modelling.core.errors import UserError
from modelling.core.tables import Span, Table
from modelling.core.wording import counted

Kind = Revision.Kind
Action = Literal[
    "cell", "span", "heading", "header_rows", "add_row", "drop_row", "join_row", "add_column", "join_column",
    "restore", "split", "join",
]  # fmt: skip
NEEDS: dict[Action, tuple[str, ...]] = {
    "cell": ("row", "column", "text"),
    "span": ("row", "column", "rows", "columns"),
    "heading": ("label", "text"),
    "header_rows": ("rows",),
    "add_row": ("row",),
    "drop_row": ("row",),
    "join_row": ("row",),
    "add_column": ("column",),
    "join_column": ("column",),
    "restore": ("revision",),
    "split": ("row",),
    "join": ("following_seen",),
}


class Edit(Struct, kw_only=True):
    action: Action
    seen: str
    row: int = 0
    column: int = 0
    text: str = ""
    label: str = ""
    notes: list[str] | None = None
    rows: int = 1
    columns: int = 1
    revision: int = 0
    following_seen: str = ""
    repeat_header: bool = True
    label_again: bool = False


@transaction.atomic
def edit_table(actor: Member, item_id: int, edit: Edit) -> None:
    take_turn(actor.project)
    item = actor.project.items.get(id=item_id)
    second = following(item) if edit.action == "join" else None
    concerned = Item.objects.filter(id__in=[item.id, second.id if second else item.id])
    lock_items(list(concerned.values_list(Coalesce("twin_of", "id"), flat=True)))
    item = concerned.select_related("content", "document").get(id=item_id)
    check_seen(edit.seen, seen_of(item.content.json), "Look at the table as it now is.")
    if absorbed(concerned).exists():
        raise ConflictError("This table was joined to the one before it. Correct that one.")
    table = table_in(item.content.json)
    if edit.action == "split":
        _split(actor, item, table, edit)
    elif edit.action == "join":
        if not second:
            raise ConflictError("No table follows this one in its document.")
        check_seen(edit.following_seen, second.seen, f"The next table is {second.label}: look at it again.")
        _join(actor, item, table, concerned.get(id=second.id))
    else:
        _correct(actor, item, table, edit)
    renumber_series([item.document_id])
    mark_stale(actor.project)


def _correct(actor: Member, item: Item, table: Table, edit: Edit) -> None:
    corrected, note = _edited(item, table, edit)
    if corrected == table:
        raise UserError("That changes nothing.")
    old, new = (new_item(actor.project, each, text_digest(each), None) for each in (table, corrected))
    # The work on identical tables was done on the cells that they keep.
    leaves_twins = has_twins(item) and old.fingerprint != new.fingerprint
    if edit.label_again or leaves_twins or old.status != new.status:
        _label_again(actor, item, corrected, f"Its cells were corrected. {note}")
    else:
        revising.amend(actor.project, item.id, corrected)
    _record(actor, item, Kind.CORRECTED, note)


def _edited(item: Item, table: Table, edit: Edit) -> tuple[Table, str]:
    """The new table, and what changed in words."""
    row, column = edit.row + 1, edit.column + 1
    match edit.action:
        case "cell":
            new = edits.set_cell(table, edit.row, edit.column, edit.text)
            return (
                new,
                f"Row {row}, column {column}: {_change(table.rows[edit.row][edit.column], edit.text)}.",
            )
        case "span":
            if not edit.rows:
                raise UserError("A cell covers at least one row.")
            new = edits.set_span(table, Span(edit.row, edit.column, edit.rows, edit.columns))
            return new, f"Row {row}, column {column} covers {edit.rows} × {edit.columns} cells."
        case "heading":
            return _with_heading(table, edit)
        case "header_rows":
            return edits.set_header_rows(table, edit.rows), f"Its header has {counted(edit.rows, 'row')}."
        case "add_row":
            return edits.add_row(table, edit.row), f"A row was added below row {row}."
        case "drop_row":
            return edits.drop_row(table, edit.row), f"Row {row} was deleted."
        case "join_row":
            return edits.join_row(table, edit.row), f"Row {row} was joined to the row above."
        case "add_column":
            return edits.add_column(table, edit.column), f"A column was added after column {column}."
        case "join_column":
            return edits.join_column(table, edit.column), f"Column {column} was joined to the one before."
    if not any(change.id == edit.revision and change.restorable for change in history(item)):
        raise ConflictError("Only corrections since the table was last read, split or joined can be undone.")
    earlier = table_in(item.revisions.get(id=edit.revision).before)
    restored = replace(earlier, id=table.id, images=completed(earlier.images, table.images))
    return restored, "An earlier version was restored."


def _with_heading(table: Table, edit: Edit) -> tuple[Table, str]:
    new = edits.set_heading(table, edit.label, edit.text)
    old, given = f"{table.label} {table.caption}".strip(), f"{edit.label} {edit.text}".strip()
    note = f"Its heading: {_change(old, given)}."
    if edit.notes is not None:
        new = edits.set_notes(new, list(filter(None, edit.notes)))
    if new.notes != table.notes:
        note = (
            f"{note} " * (old != given)
            + f"Its notes: {became(' / '.join(table.notes), ' / '.join(new.notes))}."
        )
    return new, note


def _change(before: str, after: str) -> str:
    return "checked, and right" if before == after else became(before, after)


def _split(actor: Member, item: Item, table: Table, edit: Edit) -> None:
    first, second = edits.split(table, edit.row, repeat_header=edit.repeat_header)
    note = f"It was split above row {edit.row + 1}."
    knowing = _label_again(actor, item, first, note)
    _record(actor, item, Kind.SPLIT, note)
    second = replace(second, label=table.label and f"{table.label}, part 2")
    origin = f"It was split off {_name(item)}, from row {edit.row + 1}."
    _bar(knowing, add_table(actor, item.document, second, item.source_id, origin))


def _join(actor: Member, item: Item, table: Table, second: Item) -> None:
    joined = edits.join(table, table_in(second.content.json))
    note, gone = f"{_name(second)} was joined to it.", f"It was joined to {_name(item)}."
    _require_independence(actor, second)
    knowing = _who_saw_answers(actor, second)
    revising.exclude(actor, [second.id], gone)
    revising.note_revision(actor, second.id, Kind.ABSORBED, gone, "")
    _label_again(actor, item, joined, note)
    _bar(knowing, item.id)
    _record(actor, item, Kind.JOINED, note)


def _label_again(actor: Member, item: Item, table: Table, reason: str) -> dict[int, int]:
    """Returns `_who_saw_answers`."""
    _require_independence(actor, item)
    knowing = _who_saw_answers(actor, item)
    revising.relabel(actor, item.id, table, reason)
    _bar(knowing, item.id)
    return knowing


def _who_saw_answers(actor: Member, item: Item) -> dict[int, int]:
    """The groups, by user, of harmonizers who have seen others' answers, and so can't label it blind."""
    original = item.twin_of_id or item.id
    barred = Handout.objects.filter(item=original, barred=Handout.Bar.SAW_ANSWERS)
    knowing = dict(barred.values_list("annotator", "group"))
    seen = revealed_items(actor).filter(id=item.id).exclude(annotated_by(actor))
    answered = Annotation.objects.filter(assignment__item=original)
    if actor.user_id and actor.group_id and seen.exists() and answered.exists():
        knowing[actor.user_id] = actor.group_id
    return knowing


def _bar(knowing: dict[int, int], item_id: int) -> None:
    for user, group in knowing.items():
        barred = {"group_id": group, "barred": Handout.Bar.SAW_ANSWERS}
        Handout.objects.update_or_create(item_id=item_id, annotator_id=user, defaults=barred)


def _require_independence(actor: Member, item: Item) -> None:
    """To set answers aside is to decide on them."""
    if not actor.project.self_harmonization and Item.objects.filter(annotated_by(actor), id=item.id).exists():
        raise ForbiddenError(
            f"This sets aside the answers to {_name(item)}, yours too, so someone else must."
        )


def _record(actor: Member, item: Item, kind: Kind, note: str) -> None:
    """`item` still has the content that it was loaded with."""
    revising.note_revision(actor, item.id, kind, note, item.content.json)
    log(actor, f"Corrected {_name(item)} of {item.document.name}. {note}")


def _name(item: Item) -> str:
    return item.label or item.source_id
