"""Finds which lines of a patent table are column headers."""

import re
from itertools import pairwise

from annotation.formats.patents.cals import Line

VALUE = re.compile(r"[-−+<>≤≥≦≧~≈±(\s]*[.,]?\d[\d.,\s±×x%*()/:~–−+eE⁰¹²³⁴-⁹⁻-]*(?:[a-zμµ]{1,2}\b\.?)?")
LONGEST_HEADER = 16  # printed lines


def is_data(line: Line) -> bool:
    """Whether a line holds drawings or mostly values, other than numbers that count the columns."""
    cells = line.cells[1:]
    if line.in_head or not cells:
        return False
    values = [cell.text.plain for cell in cells if cell.text.images or VALUE.fullmatch(cell.text.plain)]
    if len(values) > 1 and all(value.isdecimal() and len(value) < 5 for value in values):
        steps = [int(b) - int(a) for a, b in pairwise(values)]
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
    # Numbers may head columns too, beside the same first heading as before.
    repeated = earliest > 1 and first_words(lines[end - 1]) == first_words(lines[earliest - 2])
    while at > max(earliest, end - LONGEST_HEADER) and (
        (repeated and at == end) or not is_data(lines[at - 1])
    ):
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
    # Rules may also part records of words, so something must show that these lines are none.
    if any(line.in_head for line in header) or repeated:
        return start
    over_values = sum(map(count_values, below)) >= len(below) and not any(map(count_values, header))
    return start if over_values or any(map(is_data, below)) else end


def count_values(line: Line) -> int:
    return sum(bool(VALUE.fullmatch(cell.text.plain)) for cell in line.cells)


def first_words(line: Line) -> str:
    return line.cells[0].text.plain.replace(" ", "")


def split_blocks(lines: list[Line]) -> list[tuple[list[Line], list[Line]]]:
    """The header and the body of each block: one wrapper can hold several, with different headers."""
    headers = [(0, first_header(lines))]
    for end, line in enumerate(lines):
        earliest = headers[-1][1] + 1
        if line.ruled and end > earliest and (start := later_header(lines, end, earliest)) < end:
            headers.append((start, end))
    stops = [start for start, _ in headers[1:]] + [len(lines)]
    return [(lines[start:end], lines[end:stop]) for (start, end), stop in zip(headers, stops, strict=True)]
