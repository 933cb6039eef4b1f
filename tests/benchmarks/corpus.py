"""Projects of any size, from the fold tables, each copy made different by one more row."""

import random
from functools import cache
from xml.sax.saxutils import escape

from annotation.formats.exchange.folds import read_fold
from tests.support.documents.patents import tables, tgroup, us_patent
from tests.support.shared import SHARED

FOLDS = sorted((SHARED / "data/chemtables").glob("*_fold_*.json.gz"))
PER_PATENT = 10


@cache
def classed_tables():
    """(table, class) pairs. A project's table number n is a copy of pair n, going round."""
    pairs = [pair for fold in FOLDS for pair in zip(*read_fold(fold), strict=True) if pair[0].rows]
    random.Random(0).shuffle(pairs)
    return pairs


def write_patents(path, count, first=0):
    """A USPTO bulk file of that many tables."""

    def as_xml(number):
        table, _ = classed_tables()[number % len(classed_tables())]
        rows = ["".join(f"<entry>{escape(cell)}</entry>" for cell in row) for row in table.rows]
        body = tgroup("40 " * len(table.rows[0]), *rows, f"<entry>{number}</entry>")
        return tables(body, id=f"T{number % PER_PATENT}", title=escape(f"{table.label} {table.caption}"))

    with path.open("wb") as file:
        for start in range(first, first + count, PER_PATENT):
            body = "".join(map(as_xml, range(start, start + PER_PATENT)))
            file.write(us_patent(body, number=f"{start // PER_PATENT + 1:08}"))
