"""Counting the tokens of the tables that have come since the last count."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from annotation.common.actions.inserting import insert
from annotation.common.actions.jobs import start_once
from annotation.common.actions.transactions import in_short_transactions
from annotation.models.items import ItemContent, decode_content
from annotation.models.jobs import Job, Queue
from annotation.models.projects import Member, Project
from annotation.models.statistics import TokenCount, TokenTotals
from annotation.reports.queries.statistics import COUNT_TOKENS, awaiting_count
from modelling.core.progress import Progress, in_chunks, no_progress
from modelling.core.tables import Table
from modelling.core.tokenizer import tokenize

READ_AT_ONCE = 200


class _Lengths(NamedTuple):
    item: int
    twin: bool
    cells: Counter[int]
    caption: int


def start_counting(actor: Member) -> Job:
    return start_once(actor, COUNT_TOKENS, Queue.FILES, "Count tokens for the statistics")


def count_tokens(project: Project, progress: Progress = no_progress) -> None:
    ids = list(awaiting_count(project).values_list("id", flat=True))

    def measure() -> Iterator[_Lengths]:
        for chunk in in_chunks(ids, READ_AT_ONCE, progress):
            contents = ItemContent.objects.filter(item__in=chunk)
            for item, original, json in contents.values_list("item", "item__twin_of", "json"):
                table = decode_content(json)
                assert isinstance(table, Table)
                cells = Counter(len(tokenize(cell)) for row in table.rows for cell in row if cell.strip())
                yield _Lengths(item, bool(original), cells, len(tokenize(f"{table.label} {table.caption}")))

    in_short_transactions(measure(), partial(_record, project))


def _record(project: Project, measured: list[_Lengths]) -> None:
    totals, _ = TokenTotals.objects.select_for_update().get_or_create(project=project)
    stored = TokenCount.objects.filter(item__in=[table.item for table in measured])
    known = set(stored.values_list("item", flat=True))
    cells, captions, rows = Counter(totals.cells), Counter(totals.captions), []
    for table in measured:
        if table.twin != (table.item in known):  # another run got here first
            continue
        sign = -1 if table.twin else 1  # a table whose image came late may have turned out to be a twin
        cells.update({str(length): sign * count for length, count in table.cells.items()})
        captions[str(table.caption)] += sign
        if not table.twin:
            tokens = sum(length * count for length, count in table.cells.items())
            rows.append((table.item, table.cells.total(), tokens, table.caption))
    stored.filter(item__in=[table.item for table in measured if table.twin]).delete()
    insert(TokenCount, ("item", "cells", "in_cells", "in_caption"), rows)
    totals.cells, totals.captions = +cells, +captions
    totals.save()
