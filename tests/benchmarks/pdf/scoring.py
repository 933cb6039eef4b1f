"""How a reading is held against the truth. Tables are lists of rows, whoever read them."""

import re
import unicodedata
from collections import Counter

SAME = str.maketrans("−–—‐‑≦≧’′‘“”∼˜•⋅", "-----≤≥'''\"\"~~··")
NUMBER = re.compile(r"(?:(?<![^ (])[-<>≤≥] ?)?\d+(?:[.,]\d+)*")


def plain(text):
    return unicodedata.normalize("NFKC", text).translate(SAME)


def row_key(row):
    """Its filled cells in order. Spaces don't count, but for one between two digits."""
    return tuple(
        cell for text in row if (cell := re.sub(r"(?<!\d) | (?!\d)", "", " ".join(plain(text).split())))
    )


def placed_key(row):
    return tuple(row_key([text]) for text in row)


def words(rows):
    return Counter(word for row in rows for text in row for word in plain(text).split())


def numbers(texts):
    return Counter(found.replace(" ", "") for text in texts for found in NUMBER.findall(plain(text)))


def pairs(truths, readings):
    """Each true table's reading: the one with most of its words, if the two share half of theirs."""
    wanted, got = [words(rows) for rows in truths], [words(rows) for rows in readings]
    shares = [
        (2 * (a & b).total() / max(a.total() + b.total(), 1), t, r)
        for t, a in enumerate(wanted)
        for r, b in enumerate(got)
    ]
    found = {}
    for share, t, r in sorted(shares, key=lambda entry: -entry[0]):
        if share >= 0.5 and t not in found and r not in found.values():
            found[t] = r
    return found


def score(truths, readings, doubtful=None):
    """Counts for one document. `doubtful` holds (table, row, column)."""
    counts = Counter(tables=len(truths), read=len(readings), found=len(pairs(truths, readings)))
    # A row counts wherever it was read, so that a reader that joins no pages loses nothing by it.
    for name, key in (("right", row_key), ("placed", placed_key)):
        wanted, got = (
            Counter(key(row) for rows in tables for row in rows if any(row)) for tables in (truths, readings)
        )
        counts[name], counts["rows"] = (wanted & got).total(), wanted.total()
    cells = {
        (t, r, c): text
        for t, rows in enumerate(readings)
        for r, row in enumerate(rows)
        for c, text in enumerate(row)
        if text
    }
    unmarked = numbers(text for place, text in cells.items() if place not in (doubtful or ()))
    true = numbers(text for rows in truths for row in rows for text in row)
    counts.update(
        cells=len(cells), marked=len(cells.keys() & (doubtful or ())), numbers=numbers(cells.values()).total()
    )
    counts["wrong"] = (unmarked - true).total()
    return counts


def score_tables(truths, tables):
    doubtful = {(t, doubt.row, doubt.column) for t, table in enumerate(tables) for doubt in table.doubtful}
    return score(truths, [table.rows for table in tables], doubtful)


def line(name, counts):
    def share(part, whole, digits=1):
        return f"{counts[part]}/{counts[whole]} ({100 * counts[part] / max(counts[whole], 1):.{digits}f}%)"

    figures = (
        share("right", "rows"),
        share("placed", "rows"),
        share("wrong", "numbers", 2),
        share("marked", "cells"),
    )
    return " | ".join((f"| {name}", *figures, share("found", "tables", 0), share("found", "read", 0) + " |"))


HEADER = (
    "| | rows right | and in their columns | wrong numbers, unmarked | cells marked | recall | precision |\n"
    + "|---" * 7
    + "|"
)
