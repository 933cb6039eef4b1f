"""Aligning the tables of two patents of a family."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from modelling.alignment.matching import METHODS, in_place
from modelling.alignment.similarity import Overlap, Terms, terms
from modelling.core.tables import Table

THRESHOLD = 0.5
ORDER = 0.05


def align_tables(
    a: Sequence[Table], b: Sequence[Table], method: str = "hungarian"
) -> list[tuple[int, int, float]]:
    """Positions in `a` and `b`, and their similarity."""
    if not a or not b:
        return []
    # Publishers wrap and space the same text differently: words survive the one, and whole cells the other.
    views = (Overlap(*([_terms(table, space) for table in side] for side in (a, b))) for space in (" ", ""))
    scores = np.maximum(*(view.similarities() for view in views))
    gains = np.where(scores >= THRESHOLD, scores - THRESHOLD + ORDER * in_place(scores), -1)
    return sorted((i, j, min(round(float(scores[i, j]), 3), 1.0)) for i, j in METHODS[method](gains))


def _terms(table: Table, space: str) -> Terms:
    cells = table.caption, *(cell for row in table.rows for cell in row)
    text = " ".join(cell.replace(" ", space) for cell in cells)
    found = terms(unicodedata.normalize("NFKC", text).casefold().split())
    return found | {image.digest for image in table.images if image.digest} or set(
        table.label.casefold().split()[1:]
    )
