"""Tells a patent table's label, caption, headers, body and notes apart."""

import re

from annotation.formats.cals import Line, read_lines
from annotation.formats.columns import align, find_columns
from annotation.formats.context import split_label
from annotation.formats.grid import Cell, build_table
from annotation.formats.text import Element, Markup, Text, join
from annotation.formats.wrapping import fold_body, fold_header, unwrap
from modelling.tables import Table

VALUE = re.compile(r"[-−+<>≤≥≦≧~≈±(\s]*[.,]?\d[\d.,\s±×x%*()/:~–−+eE⁰¹²³⁴-⁹⁻-]*(?:[a-zμµ]{1,2}\b\.?)?")
NOTE_MARK = re.compile(r"[*†‡§#]|\(\*|\(?\w\)\s|(?i:notes?|remarks?|abbreviations?|key|legend|anmerkung)\b")
LONGEST_HEADER = 16  # printed lines


def read_table(wrapper: Element, id: str, markup: Markup, prose: str | None = None) -> Table:
    """Reads the CALS tables in `wrapper` as one.

    `prose` is given for US tables, whose rows are printed lines: it is the patent's running text, which
    tells a true hyphen from one that ends a line.
    """
    lines: list[Line] = []
    titles: list[Text] = []
    closed = False
    for part in wrapper.iter("{*}table", *markup.images):
        if part.tag not in markup.images:
            more, closed = read_lines(part, markup)
            lines += more
            titles += map(markup.text, part.iterchildren("{*}title"))
        elif part.getparent() is wrapper:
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
    notes = take_notes(lines, closed, prose is not None)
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
    cell, edges = line.cells[0], line.group.edges
    return is_text(line) and edges[cell.column + cell.columns] - edges[cell.column] > 0.6 * edges[-1]


def is_marked(text: Text) -> bool:
    return bool(NOTE_MARK.match(text.plain)) or any(start == 0 for _, start, _ in text.scripts[:1])


def take_notes(lines: list[Line], closed: bool, has_rules: bool) -> list[Text]:
    """Removes and returns the wide lines after the last rule, or in last tgroups of their own."""
    start = len(lines)
    while (
        start
        and not closed
        and (is_wide(lines[start - 1]) or (lines[start - 1].footnote and is_text(lines[start - 1])))
    ):
        start -= 1
        if lines[start].ruled:
            break
    if start == 0:  # a table of one column
        start = next((n for n, line in enumerate(lines) if n and line.footnote), len(lines))
    while start < len(lines):
        line, previous = lines[start], lines[start - 1]
        apart = line.ruled if has_rules else line.group is not previous.group
        if not previous.in_head and (apart or line.footnote or is_marked(line.cells[0].text)):
            break
        start += 1
    notes: list[list[Text]] = []
    for line in lines[start:]:
        text = line.cells[0].text
        runs_on = notes and len(notes[-1][-1].plain) > 50 and notes[-1][-1].plain[-1] not in ".;"
        if has_rules and runs_on and text.plain[0].islower() and not (line.footnote or is_marked(text)):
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
        ends = ends or [n for n in range(1, count + 1) if width > 1 and lines[n].group is not lines[0].group]
        count = ends[0] if ends else 0
    captions = [line.cells[0].text for line in lines[:count]]
    del lines[:count]
    return captions


def is_data(line: Line) -> bool:
    """Whether a line holds drawings or mostly values, other than numbers that count the columns."""
    cells = line.cells[1:]
    if line.in_head or not cells:
        return False
    values = [cell.text.plain for cell in cells if cell.text.images or VALUE.fullmatch(cell.text.plain)]
    if len(values) > 1 and all(value.isdecimal() and len(value) < 5 for value in values):
        steps = [int(b) - int(a) for a, b in zip(values, values[1:], strict=False)]
        if 2 * steps.count(1) > len(steps):
            return False
    return 2 * len(values) >= len(cells)


def marked_header(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The leading thead or, without one, a first row of words over columns of values."""
    count = next((n for n, line in enumerate(lines) if not line.in_head), 0)
    if not count and len(lines) > 2 and is_data(lines[1]) and is_data(lines[2]):
        cells = lines[0].cells
        words = all(cell.text.plain[:1].isalpha() and cell.rows == 1 for cell in cells)
        count = int(words and len(cells) > 1 and len(cells) >= len(lines[1].cells) - 1)
    return lines[:count], lines[count:]


def first_header(lines: list[Line]) -> int:
    """How many lines stand above the rule that ends the header."""
    for end, line in enumerate(lines[: 2 * LONGEST_HEADER]):
        if end and line.ruled:
            header = lines[:end]
            if all(len(line.cells) == 1 and not line.in_head for line in header) and len(line.cells) > 1:
                # A drawing or a heading, ruled off from the column headers that follow.
                below = first_header(lines[end:])
                if below and not any(map(is_data, lines[end : end + below])):
                    return end + below
            data = sum(map(is_data, header))
            # A rule above a total has values over it, line after line.
            is_body = data > 1 and 2 * data >= end and (is_data(header[0]) or data > 2)
            return 0 if is_body or sum(not line.in_head for line in header) > LONGEST_HEADER else end
    return next((n for n, line in enumerate(lines) if not line.in_head), 0)


def later_header(lines: list[Line], end: int, earliest: int) -> int:
    """Where a header starts that ends at the rule above line `end`; `end` itself if there is none."""
    start = at = end
    while at > max(earliest, end - LONGEST_HEADER) and not is_data(lines[at - 1]):
        at -= 1
        line = lines[at]
        if line.ruled:
            start = at
            break
        if line.group is not lines[at - 1].group and (line.spaced or line.in_head or start == end):
            start = at
    header, below = lines[start:end], lines[end : end + 4]
    if not any(len(line.cells) > 1 for line in header) or lines[start].group is lines[start - 1].group:
        return end
    if (
        any(line.in_head for line in header)
        or any(map(is_data, below))
        or words(header[-1]) == words(lines[earliest - 2])
    ):
        return start
    return end


def words(line: Line) -> list[str]:
    return [cell.text.plain for cell in line.cells]


def split_blocks(lines: list[Line]) -> list[tuple[list[Line], list[Line]]]:
    """The header and the body of each block: one wrapper can hold several, with different headers."""
    headers = [(0, first_header(lines))]
    for end, line in enumerate(lines):
        earliest = headers[-1][1] + 1
        if line.ruled and end > earliest and (start := later_header(lines, end, earliest)) < end:
            headers.append((start, end))
    stops = [start for start, _ in headers[1:]] + [len(lines)]
    return [(lines[start:end], lines[end:stop]) for (start, end), stop in zip(headers, stops, strict=True)]
