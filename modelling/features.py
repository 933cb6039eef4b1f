"""A table as a set of hashed features. They depend on nothing but the table, so they can be cached.

Text is cut at every change between letters, digits and punctuation, and spacing is ignored, so that raw and
tokenized text give the same features.
"""

import re
import unicodedata
from collections.abc import Iterator
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from modelling.tables import Table

VERSION = 1  # of cached features and of the models trained on them
Features = NDArray[np.uint32]  # sorted and distinct; the top four bits number the view
VIEW_SHIFT = 28
PIECE = re.compile(r"[^\W\d_]+|\d+|\S")


def located(table: Table) -> Iterator[tuple[int, int, int]]:
    """Each feature with the row and column of its cell; row -1 is the caption."""
    lines = [(-1, [table.caption]), *((number, row) for number, row in enumerate(table.rows) if any(row))]
    for depth, (number, row) in enumerate(lines[:40]):
        for column, cell in enumerate(row):
            words = PIECE.findall(re.sub(r"\d", "0", unicodedata.normalize("NFKC", cell[:500]).lower()))
            for gram in [*words, *map(" ".join, zip(words, words[1:], strict=False))]:
                code = crc32(gram.encode()) >> 4
                yield code, number, column
                if depth < 4:
                    yield code | 1 << VIEW_SHIFT, number, column


def featurize(table: Table) -> Features:
    return np.unique(np.array([code for code, _, _ in located(table)], dtype=np.uint32))
