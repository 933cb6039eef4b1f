"""The tables of XML patents, printed in each office's style."""

import random
import zlib

from reportlab.pdfbase import pdfmetrics

from annotation.formats.base.document import SourceDocument
from annotation.formats.sources import read_paths
from tests.support.documents import printing

# The style, the XML that suits it, and whether it is scanned. A row of a US table is a printed line.
KINDS = [
    ("ep", "epo", False),
    ("article", "epo", False),
    ("us", "uspto", True),
    ("wo", "uspto", True),
    ("ep", "epo", True),
    ("typed", "epo", True),
]
PER_DOCUMENT = 4


def candidates(data, office, held_out):
    """Of two to forty rows and two columns or more, without drawings; half of the patents are held out."""
    for document in read_paths([data / "documents" / office]):
        if isinstance(document, SourceDocument) and zlib.crc32(document.name.encode()) % 2 == held_out:
            tables = [t for t in document.items if 2 <= len(t.rows) <= 40 and len(t.rows[0]) > 1]
            tables = [table for table in tables if not table.images and not table.later_headers]
            yield from random.Random(0).sample(tables, min(len(tables), 8))


def fits(table, style):
    known = pdfmetrics.getFont(printing.font(style.font)).face.charToGlyph
    try:
        printing.as_flowable(table, style, 450, random.Random(0))
    except printing.TooWide:
        return False
    return all(ord(char) in known for row in table.rows for text in row for char in text)


def documents(data, style, office, scanned, held_out, count):
    """Pairs of a PDF and its tables."""
    tables = [table for table in candidates(data, office, held_out) if fits(table, printing.STYLES[style])]
    random.Random(style).shuffle(tables)
    for seed, start in enumerate(range(0, min(len(tables), count), PER_DOCUMENT)):
        chosen = tables[start : start + PER_DOCUMENT]
        for number, table in enumerate(chosen, 1):
            table.label = table.label and f"{'TABLE' if style == 'us' else 'Table'} {number}"
        pdf = printing.printed(*chosen, style=style, seed=seed)
        yield printing.scanned(pdf, seed=seed, skew=0.3 if style == "us" else 1.0) if scanned else pdf, chosen
