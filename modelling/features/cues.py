"""A scheme's cue words, found in tables. They stand in for gold until there is some."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from modelling.core.tables import Table
from modelling.features.unspaced import spaced

Hits = NDArray[np.uint8]  # a column per cue: 2 if it is near the table's top, 1 if further down, or 0
HEAD_ROWS, ROWS, CELL_CHARACTERS = 4, 20, 300
WORD = re.compile(r"[^\W\d_]+|\d+|\S")


def words(text: str) -> list[str]:
    """Spacing and case don't count, so "IC50" is also found in "ic 50"."""
    return WORD.findall(spaced(unicodedata.normalize("NFKC", text)).casefold().replace("−", "-"))


class Cues:
    def __init__(self, by_label: Sequence[Sequence[str]]) -> None:
        phrases = [(label, words(cue)) for label, cues in enumerate(by_label) for cue in cues if words(cue)]
        self.owners = np.eye(len(by_label), dtype=np.float32)[[label for label, _ in phrases]]
        self.by_first_word: dict[str, list[tuple[int, list[str]]]] = {}
        for number, (_, phrase) in enumerate(phrases):
            self.by_first_word.setdefault(phrase[0], []).append((number, phrase))

    def find(self, table: Table) -> Iterator[tuple[int, int, int, bool]]:
        """Each occurrence as (cue, row, column, whether near the top); row -1 is the caption."""
        lines = [(-1, [table.caption])]
        lines += [(number, row) for number, row in enumerate(table.rows[: 2 * ROWS]) if any(row)][:ROWS]
        for depth, (number, row) in enumerate(lines):
            for column, cell in enumerate(row):
                text = words(cell[:CELL_CHARACTERS]) if cell else []
                for start, word in enumerate(text):
                    for cue, phrase in self.by_first_word.get(word, ()):
                        if text[start : start + len(phrase)] == phrase:
                            yield cue, number, column, depth <= HEAD_ROWS

    def hits(self, table: Table) -> Hits:
        hits = np.zeros(len(self.owners), np.uint8)
        for cue, _, _, near_top in self.find(table):
            hits[cue] = max(hits[cue], 1 + near_top)
        return hits

    def strengths(self, hits: NDArray[np.float32]) -> NDArray[np.float32]:
        """How far each label's cues stand out from the other labels'. Each further cue adds less."""
        found = np.sqrt(hits @ self.owners / 2)
        return found - found.mean(axis=1, keepdims=True)
