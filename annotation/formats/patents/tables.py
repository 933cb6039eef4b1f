"""Tells a patent table's label, caption, headers, body and notes apart."""

import re

from msgspec.structs import replace

from annotation.formats.base.context import split_label
from annotation.formats.base.drafts import is_list_item
from annotation.formats.base.grid import Cell, build_table
from annotation.formats.base.text import Element, Markup, Text, join
from annotation.formats.base.xml import outermost
from annotation.formats.patents.cals import Line, read_lines, width_of
from annotation.formats.patents.columns import align, find_columns
from annotation.formats.patents.headers import LONGEST_HEADER, marked_header, split_blocks
from annotation.formats.patents.inline import INLINE, resolve_spelt_out
from annotation.formats.patents.wrapping import fold_body, fold_header, unwrap
from modelling.core.tables import Table

NOTE_MARK = re.compile(r"[*†‡§#]|\(\*|\(?\w\)\s|(?i:notes?|remarks?|abbreviations?|key|legend|anmerkung)\b")


def read_table(wrapper: Element, id: str, markup: Markup, prose: str | None = None) -> Table:
    """Reads the CALS tables in `wrapper` as one.

    `prose` is given for US tables, whose rows are printed lines: it is the patent's running text, which
    tells a true hyphen from one that ends a line.
    """
    lines: list[Line] = []
    titles: list[Text] = []
    closed = False
    markup = replace(markup, inline=INLINE)
    resolve_spelt_out(wrapper)
    for part in outermost(wrapper, {"table", *markup.images}):
        if part.tag == "table":
            more, closed = read_lines(part, markup)
            lines += more
            titles += map(markup.text, part.iterchildren("title"))
        else:
            lines.append(Line.of_image(part.get(markup.images[part.tag]) or "image"))
            closed = False
    label, title = split_label(join(titles))
    if "-LTS-" in id:  # the notice that lengthy tables are published elsewhere
        texts = [cell.text for line in lines for cell in line.cells]
        return build_table([], id=id, caption=join(texts[:1]), notes=texts[1:])
    if not label and len(lines) > 1 and is_text(lines[0]):
        label, rest = split_label(lines[0].cells[0].text)
        if label:
            title = join([title, rest])
            del lines[0]
    drawn = take_drawn_notes(lines)
    notes = take_notes(lines, closed, prose is not None)
    lines += drawn
    captions = take_caption(lines, prose is not None)
    caption = join([title, unwrap(captions, prose or "")])
    printed = prose is not None and all(cell.rows == 1 for line in lines for cell in line.cells)
    rows: list[list[Cell]] = []
    headers: list[int] = []
    blocks = []
    for header, body in split_blocks(lines) if printed else [marked_header(lines)]:
        width = align(header + body)
        top = fold_header(header, prose or "") if printed else [line.cells for line in header]
        headers += range(len(rows), len(rows) + len(top))
        block = top + (fold_body(body) if printed else [line.cells for line in body])
        blocks.append((block, width))
        rows += block
    widest = max(width for _, width in blocks)
    for block, width in blocks:
        for cells in block if width < widest else ():
            if cells[0].columns == width:
                cells[0].columns = widest
    for number, cells in enumerate(rows):
        for cell in cells:
            cell.row, cell.rows = number, min(cell.rows, len(rows) - number)
    leading = sum(number == row for number, row in enumerate(headers))
    cells = [cell for cells in rows for cell in cells]
    table = build_table(cells, id=id, label=label, caption=caption, notes=notes, header_rows=leading)
    table.later_headers = headers[leading:]
    return table


def is_text(line: Line) -> bool:
    """A line of one cell, with no drawing in it."""
    return len(line.cells) == 1 and not line.cells[0].text.images and line.cells[0].rows == 1


def is_wide(line: Line) -> bool:
    return is_text(line) and width_of(line.cells, line.group) > 0.6 * line.group.edges[-1]


def is_marked(text: Text) -> bool:
    return bool(NOTE_MARK.match(text.plain)) or any(start == 0 for _, start, _ in text.scripts[:1])


def begins_note(lines: list[Line], at: int) -> bool:
    cell = lines[at].cells[0]
    above = (other for line in lines[:at] for other in line.cells)
    return is_marked(cell.text) and not (at > len(lines) - 50 and is_list_item(cell, above))


def take_drawn_notes(lines: list[Line]) -> list[Line]:
    """Removes and returns the last footnotes that hold a drawing, which only a row can show."""
    start = len(lines)
    while start and lines[start - 1].footnote:
        start -= 1
    drawn = [line for line in lines[start:] if not is_text(line)]
    lines[start:] = filter(is_text, lines[start:])
    return drawn


def take_notes(lines: list[Line], closed: bool, has_rules: bool) -> list[Text]:
    """Removes and returns the wide lines after the last rule, or in last tgroups of their own."""
    start = len(lines)
    while start and not closed and is_text(lines[start - 1]):
        start -= 1
        if lines[start].ruled:
            break
    if start < len(lines) and not (lines[start].ruled and start and is_marked(lines[start].cells[0].text)):
        narrow = [n for n in range(start, len(lines)) if not (is_wide(lines[n]) or lines[n].footnote)]
        start = narrow[-1] + 1 if narrow else start
    if start == 0:  # a table of one column
        start = next((n for n, line in enumerate(lines) if n and line.footnote), len(lines))
    while start < len(lines):
        line, previous = lines[start], lines[start - 1]
        apart = line.ruled if has_rules else line.group is not previous.group
        if not previous.in_head and (apart or line.footnote or begins_note(lines, start)):
            break
        start += 1
    notes: list[list[Text]] = []
    for line in lines[start:]:
        text = line.cells[0].text
        runs_on = notes and len(notes[-1][-1].plain) > 50 and notes[-1][-1].plain[-1] not in ".;"
        if has_rules and runs_on and text.plain[:1].islower() and not (line.footnote or is_marked(text)):
            notes[-1].append(text)
        else:
            notes.append([text])
    del lines[start:]
    return [join(note) for note in notes]


def take_caption(lines: list[Line], has_rules: bool) -> list[Text]:
    """Removes and returns the leading lines that stand over all the columns."""
    if not lines or not is_text(lines[0]):
        return []
    places, width = find_columns(lines)
    count = 0
    for line in lines[: min(LONGEST_HEADER, len(lines) - 1)]:
        cell = line.cells[0]
        column, span = places[line.group][cell.column, cell.columns]
        if not is_text(line) or not (span == width or (column == 0 and is_wide(line) and span > 1)):
            break
        if count and line.ruled and lines[count - 1].ruled + count > 1:
            break
        count += 1
    if not has_rules:
        count = sum(line.in_head for line in lines[:count]) if width > 1 else 0
    elif width == 1 or not any(line.ruled for line in lines[count:]):
        # With no header below them, only a rule or a tgroup's end sets a caption off from the first data.
        ends = [n for n in range(1, count + 1) if lines[n].ruled]
        if (
            not ends and width > 1 and not any(map(is_wide, lines[count:]))
        ):  # else it is one of several headings
            ends = [n for n in range(1, count + 1) if lines[n].group is not lines[0].group]
        count = ends[0] if ends else 0
    captions = [line.cells[0].text for line in lines[:count]]
    del lines[:count]
    return captions
