"""A document's doubtful cells, as remarks for whoever reads it in."""

from collections import defaultdict
from collections.abc import Iterator

from annotation.formats.base.document import Skipped, SourceDocument
from modelling.core.tables import Doubt, Table

MOST_PLACES = 3


def doubt_remarks(document: SourceDocument, ids: set[str] | None = None) -> Iterator[Skipped]:
    """One for each table, or each of `ids`, and reason. Rows and columns are counted from 1."""
    for table in (
        item for item in document.items if isinstance(item, Table) and (ids is None or item.id in ids)
    ):
        by_reason: dict[str, list[Doubt]] = defaultdict(list)
        for doubt in table.doubtful:
            by_reason[doubt.reason].append(doubt)
        for reason, doubts in by_reason.items():
            places = [_place(doubt) for doubt in doubts[:MOST_PLACES]]
            places += [f"{len(doubts) - MOST_PLACES:,} more"] if doubts[MOST_PLACES:] else []
            yield Skipped(
                document.file,
                f"Marked as doubtful: {reason}",
                document.name,
                f"{table.id} ({'; '.join(places)})",
            )


def _place(doubt: Doubt) -> str:
    return "caption or notes" if doubt.row < 0 else f"row {doubt.row + 1}, column {doubt.column + 1}"
