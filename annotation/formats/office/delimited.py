"""CSV and TSV, each cell exactly as written."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile
from typing import IO

from annotation.formats.base import limits
from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.base.drafts import is_caption, is_note, sheet_drafts
from annotation.formats.base.encodings import decoded, named_encoding
from annotation.formats.base.grid import Cell
from annotation.formats.base.text import Text, plain
from annotation.formats.exchange.exported_items import ONLY_LABELS, is_header
from modelling.core.errors import UserError

SEPARATORS = "\t;,|"  # on a tie the first wins: commas are common inside names and numbers
SAMPLE = 200_000
WESTERN = "windows-1252"  # Excel's plain CSV in western Europe and the Americas
NOT_UNICODE = "It was read as Windows-1252. If letters or symbols look wrong, save it as CSV UTF-8."
NAME_ENCODING = "save it as CSV UTF-8, or name its encoding before its suffix, as in yields.windows-1253.csv"
# Any bytes can be read as Windows-1252, but those of another encoding then give what no western language
# writes. Greek μM becomes ìM, and a Chinese word a row of accented letters.
SMALL, CAPITAL = "à-öø-ÿšœž", "À-ÖØ-ÞŠŒŽŸ"
LETTER = f"A-Za-zß{SMALL}{CAPITAL}"
NOT_WESTERN = re.compile(
    r"(?=[^\x00-\x7f])(?:"
    rf"[¤¦¨¬¯¸ƒˆ˜‹›ðþÐÞ]|[¡¿](?![A-Z{CAPITAL}][a-z{SMALL} ])"  # hardly ever meant
    rf"|[{SMALL}{CAPITAL}]{{3}}|[ÂÃ][^{LETTER}\x00-\x7f]"
    rf"|[{SMALL}][A-Z\d{CAPITAL}]|(?<=[A-Z]{{2}})[{SMALL}](?![a-z])|(?<=[a-z])[{CAPITAL}]"
    rf"|(?<![{LETTER}])(?:[ìëãòùõïÌ]|[{SMALL}](?:max|min)\b|Ä[A-Z]?[a-zå]?\b)|[ìò][a-z{SMALL}]"  # Greek
    rf"|(?<![{LETTER}])(?![àéèåøÅØÀ])[{SMALL}{CAPITAL}](?![{LETTER}])|(?<=\d)è\b"  # alone
    # In a sentence, å and è are words of Norwegian and Italian. Elsewhere they are ε and θ.
    rf"|(?<![{LETTER}])(?<![{LETTER},] )å(?![{LETTER}])|(?<!\w)å(?!\w| (?!max)[a-z{SMALL}])"
    r"|(?<![\w'’])è(?! ?\w)"
    rf"|(?<=[a-z]{{2}})[¹³£¥¼¾][a-z]|(?<![{LETTER}])[^\x00-\x7f\xa0«‘“„•–—][{SMALL}](?![a-z])"
    r"|[£¥§ªº¶¼½¾²³¹©®]{2}|(?<![\w)])[²³]\d|(?<=\d )£[a-z][A-Z]"  # also a Mac's ≥5, and Big5's μM
    ")"
)
DITTO = re.compile(r'(?<![^\t\r\n])"(?![^\t\r\n])')
csv.field_size_limit(limits.DOCUMENT_BYTES)


def read(file: IO[bytes], name: str) -> Iterator[SourceDocument | Skipped]:
    cells, assumed = read_cells(file, name, sentences=True)
    if is_header([cell.text.plain for cell in takewhile(lambda cell: cell.row == cells[0].row, cells)]):
        yield Skipped(name, ONLY_LABELS)
        return
    yield SourceDocument(name=named_encoding(name)[0], items=[d.build() for d in sheet_drafts("1", cells)])
    if assumed:
        yield Skipped(name, NOT_UNICODE)


def read_cells(file: IO[bytes], name: str, *, sentences: bool = False) -> tuple[list[Cell], bool]:
    """The cells that hold text, in the rows that a spreadsheet shows; and if its encoding was assumed."""
    text, assumed = _text(file.read(), named_encoding(name)[1])
    if declared := re.match(r'"?sep=([^" \r\n])"?[,;\t]*(?:\r\n?|\n)', text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _separator(text[:SAMPLE], "\t" if name.lower().endswith(".tsv") else ",")
    limits.check(text.count(separator), 10 * limits.CELLS, "cells, counting empty ones")
    limits.check(max(text.count("\n"), text.count("\r")), limits.CELLS, "lines")
    # Plain TSV knows no quoting, and two ditto marks would swallow all that lies between them.
    quoted = separator != "\t" or text.count('"') > len(DITTO.findall(text))
    rows = _leniently(text, separator) if quoted else _rows(text, separator, quoted=False)
    if sentences and separator in ",;":
        _mend_sentences(rows, separator)
    return [cell for cells, _ in rows for cell in cells], assumed


def _text(data: bytes, named: str | None) -> tuple[str, bool]:
    text = decoded(data, named or WESTERN)
    if text is None or "\0" in text:
        raise UserError(f"It is not text in UTF-8, UTF-16 or {named or 'Windows-1252'}: {NAME_ENCODING}.")
    assumed = not named and not text.isascii() and len(text) == len(data)
    if assumed and (odd := NOT_WESTERN.search(text)):
        line, word = text.count("\n", 0, odd.start()) + 1, re.split(r"[\s,;]", text[odd.start() :][:12])[0]
        raise UserError(
            f"It is not in UTF-8, and as Windows-1252 line {line} would read {word!r}: {NAME_ENCODING}."
        )
    return text, assumed


def _leniently(text: str, separator: str) -> list[tuple[list[Cell], str]]:
    """People type a space after a closing quotation mark, and some programs write an inner one as \\"."""
    try:
        return _rows(text, separator, quoted=True)
    except UserError as error:
        refusal = error
    for inside, escaped in ((r'[^"]++|""', '""'), (r'[^"\\]++|\\.|""', r"\"")):
        with suppress(UserError):
            return _rows(_requoted(text, separator, inside, escaped), separator, quoted=True)
    if separator != "\t":
        raise refusal
    return _rows(text, separator, quoted=False)


def _requoted(text: str, separator: str, inside: str, escaped: str) -> str:
    edge = f"[^{re.escape(separator)}\r\n]"
    blank = "[ \xa0]" if separator == "\t" else "[ \xa0\t]"
    cell = re.compile(rf'(?<!{edge}) *+"((?:{inside})*+)"{blank}*+(?!{edge})', re.DOTALL)
    return cell.sub(lambda match: '"' + match[1].replace(escaped, '""') + '"', text)


def _rows(text: str, separator: str, quoted: bool) -> list[tuple[list[Cell], str]]:
    """Each with the line that it begins on."""
    lines = list(io.StringIO(text, newline=""))
    quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True, quoting=quoting)  # type: ignore[arg-type]
    rows: list[tuple[list[Cell], str]] = []
    line = count = 0
    try:
        for row, values in enumerate(reader):
            limits.check(len(values), limits.SHEET_COLUMNS, "columns, counting empty ones")
            cells = [
                Cell(held, row, at) for at, value in enumerate(values) if value and (held := _shown(value))
            ]
            if cells:
                limits.check_grid(1, len(cells))
                limits.check(count := count + len(cells), limits.CELLS, "cells in a table")
                rows.append((cells, lines[line]))
            line = reader.line_num
    except csv.Error as error:
        raise UserError(f"A quotation mark on line {line + 1} is not closed where its cell ends.") from error
    return rows


def _shown(value: str) -> Text:
    """Programs write ="007" so that Excel shows 007."""
    return plain(value[2:-1] if value[0] == "=" and re.fullmatch('="[^"]*"', value) else value)


def _mend_sentences(rows: list[tuple[list[Cell], str]], separator: str) -> None:
    """A title or a note that was typed in has no quotation marks, so its punctuation has cut it up.

    It shows by a space after each comma, and by a mark or a number of cells that the table's rows lack.
    """
    widths = Counter(len(cells) for cells, _ in rows if len(cells) > 1)
    usual = max(widths, key=lambda width: (widths[width], width), default=0)

    def as_sentence(line: str) -> str:
        line = line.rstrip(separator + "\r\n ")
        return "" if '"' in line or re.search(f"{separator}(?! )|^{separator}", line) else line

    tight = any(len(cells) == usual and not as_sentence(line) for cells, line in rows)
    for margin, is_marked in ((rows, is_caption), (rows[::-1], is_note)):
        for cells, line in margin:
            if len(cells) > 1:
                sentence, odd = plain(as_sentence(line)), len(cells) != usual
                if not (sentence and (odd + tight + is_marked(sentence) > 1)):
                    break
                cells[:] = [Cell(sentence, cells[0].row)]


def _separator(sample: str, usual: str) -> str:
    """The one that cuts the most rows into the same number of cells."""

    def evenness(separator: str) -> tuple[int, bool]:
        rows = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
        widths = [len(row) for row in islice(rows, 200) if "".join(row).strip()]
        cut = Counter(width for width in widths if width > 1)
        if 2 * cut.total() < len(widths) and separator != usual:
            return 0, False
        return cut.total() + max(cut.values(), default=0), separator == usual and not cut

    if usual == "\t" and "\t" in sample:
        return usual
    best, first = max(SEPARATORS, key=evenness), re.split("[\r\n]", sample.lstrip(), maxsplit=1)[0]
    # One column under its heading, whose commas are those of 0,5 or 1,2-diol.
    alone = "," not in first and not is_caption(plain(first)) and not re.search(r"\D,|,\D|\.\d", sample)
    return ";" if best == "," and alone else best
