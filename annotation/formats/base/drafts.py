"""Tables whose format doesn't mark their caption, notes or header: these are told from the layout."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import chain, groupby, islice, pairwise, takewhile
from operator import attrgetter
from typing import Literal
from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import replace

from annotation.formats.base.context import QUALIFIER, add_context, split_label
from annotation.formats.base.document import Passage, SourceDocument
from annotation.formats.base.grid import Cell, build_table
from annotation.formats.base.text import EMPTY, Text, join
from modelling.core.tables import Table

# "text" is known to be running text. An "aside", such as a figure's legend, doesn't lead up to a table.
Role = Literal["", "heading", "caption", "note", "text", "aside"]
NOTE = re.compile(
    r"[*†‡§¶#ᵃᵇᶜ¹²³]|[\[(]?[a-z][\])]|[a-h] [A-Z]|[A-Za-z./]{1,6}(?: ?= ?[A-Za-z]{2}|[,:] [Nn]ot )"
    r"|(?i:(?:foot)?notes?|abbreviations?|sources?|legend|key) ?[.:]"
)
LIST_MARK = re.compile(r"([(\[]?)([A-Za-z]|\d{1,2})([)\]]) ")
ISOTOPE = re.compile(r"[¹²³⁴-⁹\d]{1,3}[HCFNPOIS]\b")
NUMBER = re.compile(r"[<>≤≥~±+\-−]? ?\d[\d.,]*(?: ?(?:%|± ?[\d.,]+|[eE][+-]?\d+))?")
MOST_TITLE_ROWS = 6


class Draft(Struct, kw_only=True):
    id: str
    cells: list[Cell]  # placed, in reading order
    label: str = ""
    caption: Text = EMPTY
    notes: list[Text] = []
    header_end: int | None = None  # the row below the header, where the format says so
    nested: bool = False  # its text has been copied into the cell that holds it

    def build(self) -> Table:
        label, caption = (self.label, self.caption) if self.label else parted(self.caption)
        end = self.header_end if self.header_end is not None else _header_end(self.cells)
        return build_table(
            self.cells, id=self.id, label=label, caption=caption, notes=self.notes, header_rows=end
        )


class Block(Struct, frozen=True):
    """A paragraph of the text around tables. `role` is what its markup or style suggests."""

    text: Text
    role: Role = ""


def parted(text: Text) -> tuple[str, Text]:
    """As `split_label`, and "Supplementary Table 2" is a label too."""
    qualifier = match[0] if (match := QUALIFIER.match(text.plain)) else ""
    label, caption = split_label(text.after(len(qualifier)))
    return (qualifier + label, caption) if label else ("", text)


def is_caption(text: Text) -> bool:
    """True of "Table 2. Yields", not of "Table 2 shows yields"."""
    label = parted(text)[0]
    return bool(label) and not re.match(
        r" ?[,)]| (?:[a-z]{2,}|\([a-z]+\) [a-z]+)\b", text.plain[len(label) :]
    )


def is_note(text: Text) -> bool:
    return bool(NOTE.match(text.plain)) or any(script[:2] == ("sup", 0) for script in text.scripts)


def is_list_item(cell: Cell, above: Iterable[Cell]) -> bool:
    """Whether a last row such as "(c) xylene" is one of the table's, though it begins like a note.

    It is if it goes on from the rows above, or if it keeps to its column and nothing refers to its mark.
    """
    if not (mark := LIST_MARK.match(cell.text.plain)):
        return bool(ISOTOPE.match(cell.text.plain)) and cell.columns == 1
    opening, sign, closing = mark.groups()
    previous = str(int(sign) - 1) if sign.isdecimal() else chr(ord(sign) - 1)
    texts = [other.text for other in above]
    if any(text.plain.startswith(f"{opening}{previous}{closing} ") for text in texts):
        return True
    cited = any(
        re.search(rf"(?<=.)(?<![^\W\d]{{2}}){sign}[)\]]|\d ?{sign}\b", text.plain)
        or any(level == "sup" and sign in normalize("NFKC", text.plain[a:b]) for level, a, b in text.scripts)
        for text in texts
    )
    return cell.columns == 1 and not cited and len(cell.text.plain) < 40 and not cell.text.plain.endswith(".")


def lift_margins(draft: Draft, *, sheet: bool = False) -> None:
    """Moves lone cells above and below the table into its caption and notes.

    On a sheet there is no other place for a title, so it needs no label there.
    """
    rows = deque(_rows(draft.cells))
    if not rows:
        return
    wide = any(len(row) > 1 for row in rows)
    left = min(row[0].column for row in rows if len(row) > 1 or not wide)

    def lone(row: list[Cell]) -> bool:
        return len(row) == 1 and row[0].rows == 1 and not row[0].text.images

    # Instruments write "Operator:", "AB" above their tables, and then an empty row.
    top = list(takewhile(lambda row: lone(row) or _is_setting(row), islice(rows, MOST_TITLE_ROWS)))
    below = rows[len(top)] if sheet and 0 < len(top) < len(rows) else []
    if len(below) > 2 and below[0].row > top[-1][0].row + 1:
        for row in top:
            row[:] = [replace(row[0], text=join(cell.text for cell in row))]

    titles: list[Text] = []
    while len(rows) > 1 and lone(rows[0]) and len(titles) < MOST_TITLE_ROWS and not draft.caption:
        cell = rows[0][0]
        apart = rows[1][0].row > cell.row + 1
        if not (is_caption(cell.text) or (sheet and wide and (cell.column <= left or apart))):
            break
        rows.popleft()
        titles += [] if cell.text in titles else [cell.text]
    if titles:
        draft.caption = join(sorted(titles, key=lambda title: not is_caption(title)))

    tail = sum(1 for _ in takewhile(lone, reversed(rows))) if wide else 0
    lines = list(rows)
    for place in range(len(lines) - tail, len(lines)):
        cell = lines[place][0]
        apart = sheet and cell.row > lines[place - 1][0].row + 1 and " " in cell.text.plain
        if cell.column <= left and (sheet or cell.columns > 1) and (apart or is_note(cell.text)):
            if not apart and place > len(lines) - 50 and is_list_item(cell, chain(*lines[:place])):
                continue
            draft.notes = [*(line[0].text for line in lines[place:]), *draft.notes]
            del lines[place:]
            break
    draft.cells = [cell for line in lines for cell in line]
    if draft.header_end is not None and draft.header_end <= lines[0][0].row and titles:
        draft.header_end = None


def _is_setting(row: list[Cell]) -> bool:
    return len(row) == 2 and row[0].text.plain.endswith(":") and not row[1].text.images


def sheet_drafts(table_id: str, cells: list[Cell]) -> list[Draft]:
    """A sheet is one table, unless a new label such as "Table 2" follows an empty row."""
    blocks: list[list[list[Cell]]] = [[]]
    labels: set[str] = set()
    bottom, wide = 0, False
    for row in _rows(cells):
        if len(row) == 1 and is_caption(row[0].text):
            label = parted(row[0].text)[0].casefold()
            if wide and row[0].row > bottom and label not in labels and "cont" not in label:
                blocks.append([])
                wide = False
            labels.add(label)
        blocks[-1].append(row)
        bottom, wide = max(bottom, *(cell.row + cell.rows for cell in row)), wide or len(row) > 1
    if len(blocks) > 1 and not wide:  # a last line that begins like a label is a note
        blocks[-2:] = [blocks[-2] + blocks[-1]]
    drafts = [
        Draft(id=table_id + f" ({number})" * (number > 1), cells=[cell for row in block for cell in row])
        for number, block in enumerate(filter(None, blocks), 1)
    ]
    for draft in drafts:
        lift_margins(draft, sheet=True)
    return drafts


def _header_end(cells: list[Cell]) -> int:
    """A first row of words is a header. So is the row beneath one that has spans or gaps."""
    rows, end = _rows(cells), 0
    for row, following in pairwise(rows[:5]):
        subheading = end and len(row) == 1 and row[0].column == rows[0][0].column
        if row[0].row >= end and (subheading or _is_data(row)):
            break
        end = max(end, *(cell.row + cell.rows for cell in row))
        worded = not any(NUMBER.fullmatch(cell.text.plain) for cell in following)
        gaps = worded and len(row) + (row[0].column > following[0].column) < len(following)
        if end == row[0].row + 1 and all(cell.columns == 1 for cell in row) and not gaps:
            break
    return end


def _is_data(row: list[Cell]) -> bool:
    texts = [cell.text.plain for cell in row]
    # Years, doses and times head columns too, but they are whole numbers that rise.
    series = [(len(text), text) for text in texts[1:] if text.isdecimal()]
    if not texts[0].isdecimal() and len(series) == len(texts) - 1 > 1 and series == sorted(set(series)):
        return False
    return 2 * sum(bool(NUMBER.fullmatch(text)) for text in texts) >= len(texts)


def _rows(cells: list[Cell]) -> list[list[Cell]]:
    filled = [cell for cell in cells if cell.text.plain or cell.text]
    return [list(row) for _, row in groupby(filled, attrgetter("row"))]


def assemble(name: str, parts: Sequence[Block | Draft]) -> SourceDocument:
    """Gives each table the caption and notes that stand beside it, and the rest of the text as context."""
    drafts = {place: part for place, part in enumerate(parts) if isinstance(part, Draft)}
    free = {place: part for place, part in enumerate(parts) if isinstance(part, Block)}

    def caption_at(place: int) -> bool:
        block = free.get(place)
        return block is not None and (
            block.role == "caption" or (block.role != "text" and is_caption(block.text))
        )

    def above(place: int) -> range:
        start = place
        while start - 1 in free and free[start - 1].role == "caption":
            start -= 1
            if is_caption(free[start].text):
                return range(start, place)
        bare = caption_at(place - 2) and not parted(free[place - 2].text)[1]  # the title has its own line
        if bare and place - 1 in free:
            return range(place - 2, place)
        return range(min(start, place - caption_at(place - 1)), place)

    def below(place: int) -> range:
        return range(place + 1, place + 1 + caption_at(place + 1))

    # A caption between two tables belongs to the one that the document's habit says.
    sides = sorted((above, below), key=lambda side: -sum(bool(side(place)) for place in drafts))
    for side in sides:
        for place, draft in drafts.items():
            if not (draft.caption or draft.label or draft.nested):
                draft.caption = join(free.pop(taken).text for taken in side(place))
    for place, draft in drafts.items():
        lift_margins(draft)
        if draft.nested:
            continue
        place += 1
        while place in drafts and drafts[place].nested:
            place += 1
        place += place not in free and place not in drafts  # its caption
        while place in free and free[place].role not in ("heading", "text"):
            if free[place].role != "note" and not is_note(free[place].text):
                break
            draft.notes.append(free.pop(place).text)
            place += 1

    tables = [draft.build() for draft in drafts.values()]
    text = [
        Passage(item=part.id) if isinstance(part, Draft) else Passage(part.text.plain, part.role == "heading")
        for place, part in enumerate(parts)
        if place in free or place in drafts
    ]
    add_context(tables, text)
    asides = {block.text.plain for block in free.values() if block.role in ("aside", "caption")}
    for table in tables:
        table.before = "" if table.before in asides else table.before
    return SourceDocument(name=name, items=list(tables), text=text)
