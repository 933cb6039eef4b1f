"""The tables that one answer may also be given for."""

from collections import defaultdict
from collections.abc import Collection
from itertools import takewhile

from django.db import connection
from django.db.models import Exists, OuterRef
from msgspec import Struct

from annotation.models.items import Gold, Item, decode_content
from annotation.models.projects import Member
from annotation.models.work import Annotation, Assignment, Handout
from modelling.core.tables import Table

HEADER_ROWS, BODY_ROWS, COLUMNS, CELL_LENGTH, CAPTION_LENGTH = 3, 2, 12, 80, 300
DRAWING = "⌬"

# Written out, since annotators wait for it. CROSS JOIN keeps SQLite from starting at the group's whole queue.
_OPEN_IN_SERIES = f"""
    SELECT given.id, other.id
    FROM {Item._meta.db_table} given
    CROSS JOIN {Item._meta.db_table} other
    CROSS JOIN {Assignment._meta.db_table} asked
    WHERE other.document_id = given.document_id AND other.series = given.series AND other.id <> given.id
    AND asked.item_id = other.id AND asked.group_id = %s AND NOT asked.unassisted AND NOT asked.paused
    AND (asked.state = 'queued' OR asked.state = 'leased' AND asked.annotator_id = %s)
    AND NOT EXISTS (
        SELECT 1 FROM {Handout._meta.db_table} had WHERE had.item_id = other.id AND had.annotator_id = %s
        AND (had.skipped OR had.barred <> '' OR had.comment <> '' OR had.group_id <> asked.group_id)
    )
    AND NOT EXISTS (SELECT 1 FROM {Gold._meta.db_table} past WHERE past.item_id = other.id AND past.returned)
"""


class Head(Struct):
    """How a table starts."""

    id: int
    label: str
    caption: str  # or else the text before it
    size: tuple[int, int]  # rows and columns of the whole
    header: list[list[str]]
    body: list[list[str]]


def open_in_series(member: Member, item_ids: Collection[int]) -> dict[int, list[int]]:
    """By item, the others of its series that are this member's to answer, and need no look of their own.

    Those that test the model need one, as do those that the member passed on or a harmonizer returned.
    """
    found = defaultdict(list)
    if item_ids:
        sql = f"{_OPEN_IN_SERIES} AND given.id IN ({', '.join(['%s'] * len(item_ids))})"
        with connection.cursor() as cursor:
            cursor.execute(sql, [member.group_id, member.user_id, member.user_id, *item_ids])
            for given, other in sorted(cursor.fetchall()):
                found[given].append(other)
    return found


def answered_along(member: Member, item_ids: Collection[int]) -> dict[int, list[int]]:
    """By item, the others for which the answer that counts was given with it, and is still the same."""
    counted = Annotation.objects.filter(refusal="")
    later = counted.filter(assignment=OuterRef("assignment"), id__gt=OuterRef("id"))
    same = Assignment.objects.filter(
        item=OuterRef("given_with"), group=OuterRef("assignment__group"), labels=OuterRef("labels")
    )
    rows = counted.filter(~Exists(later), Exists(same), given_with__in=item_ids).values_list(
        "given_with", "assignment__item", "author", "assignment__state"
    )
    found = defaultdict(list)
    for given, other, author, state in rows:
        if other != given and (author, state) == (member.user_id, Assignment.State.ANSWERED):
            found[given].append(other)
    return {given: sorted(others) for given, others in found.items()}


def given_with(answer: Annotation) -> list[int]:
    """The other items that got this very answer. Their annotations are stored just before it."""
    if answer.given_with_id is None:
        return []
    series = Annotation.objects.filter(given_with=answer.given_with_id, id__lt=answer.id).order_by("-id")
    own = (row for row in series.values_list("author", "assignment__item") if row[0] == answer.author_id)
    return sorted(takewhile(lambda item: item != answer.given_with_id, (item for _, item in own)))


def heads(member: Member, item_id: int) -> list[Head]:
    """Of the tables that the member was offered with this one, or has answered with it."""
    item = member.project.items.get(id=item_id)
    offered = item.handouts.filter(annotator=member.user_id).values_list("series", flat=True).first()
    ids = [*(offered or ()), *answered_along(member, [item.id]).get(item.id, ())]
    rows = Item.objects.filter(id__in=ids).order_by("id").values_list("id", "content__json")
    return [_head(id_, table) for id_, json in rows if isinstance(table := decode_content(json), Table)]


def _head(item_id: int, table: Table) -> Head:
    drawn = {(image.row, image.column) for image in table.images}

    def start_of(rows: range) -> list[list[str]]:
        return [
            [
                f"{DRAWING * ((row, column) in drawn)} {text}".strip()[:CELL_LENGTH]
                for column, text in enumerate(table.rows[row][:COLUMNS])
            ]
            for row in rows
        ]

    rows = range(len(table.rows))
    return Head(
        id=item_id,
        label=table.label or table.id,
        caption=(table.caption or table.before)[:CAPTION_LENGTH],
        size=(len(rows), len(table.rows[0]) if rows else 0),
        header=start_of(rows[: table.header_rows][:HEADER_ROWS]),
        body=start_of(rows[table.header_rows :][:BODY_ROWS]),
    )
