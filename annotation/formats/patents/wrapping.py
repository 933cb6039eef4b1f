"""Undoes line wrapping in US tables, whose rows are printed lines."""

import re
from functools import lru_cache
from itertools import pairwise

from msgspec.structs import replace

from annotation.formats.base.grid import Cell
from annotation.formats.base.text import Text, join
from annotation.formats.patents.cals import Line

BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]{2,})-$")
WORD = re.compile(r"[^\W\d_]+")
PREFIX = re.compile(r"(?i:tert|cis|alpha|beta|gamma|Boc|Fmoc|Cbz)|[α-ω]+")
LONGEST_JOINED = 5000  # characters; a list that goes on for pages reads better in lines
DANGLING = re.compile(r"(?:^Comparative| (?:of|and|with|for|the|from|having(?: an?)?))$")
NUMBER = re.compile(r"[-−+<>≤≥≦≧~≈(]?\s?[.,]?\d[\d.,]*")


def unwrap(texts: list[Text], prose: str) -> Text:
    """Joins printed lines. A hyphen that broke a word goes, unless the patent's `prose` spells it so."""
    pieces: list[Text] = []
    for text, following in pairwise([*texts, Text()]):
        end, start = BROKEN_WORD.search(text.plain[-40:]), WORD.match(following.plain)
        if (
            end
            and start
            and (start[0].islower() or (end[1] + start[0]).isupper())
            and len(start[0]) > 1
            and not is_prefix(end[1], start[0], prose)
            and not is_compound(end[1].lower(), start[0].lower(), prose)
            and not any(stop == len(text.plain) for _, _, stop in text.scripts)
        ):
            pieces.append(replace(text, plain=text.plain[:-1]))
        elif following.plain and not re.search(r"\S[-/]$", text.plain[-2:]):
            pieces.append(replace(text, plain=text.plain + " ") if text.plain else text)
        else:
            pieces.append(text)
    return join(pieces, "")


@lru_cache(maxsize=32)
def is_prefix(first: str, second: str, prose: str) -> bool:
    """Whether what stands before a hyphen is an abbreviation or a chemist's prefix, and so no syllable."""
    if first.isupper() and second.isupper():
        return f"{first}-{second}" in prose
    return not first[1:].islower() or bool(PREFIX.fullmatch(first) and first.lower() + second not in prose)


@lru_cache(maxsize=32)  # the same headings recur in table after table, and each look reads all the prose
def is_compound(first: str, second: str, prose: str) -> bool:
    if f"{first[1:]}-{second}" in prose:
        return True
    return f" {second} " in prose and f" {first}" in prose and first[1:] + second not in prose


def fold_header(lines: list[Line], prose: str) -> list[list[Cell]]:
    """Joins the lines of each heading, and returns a row for each level of headings."""
    stacks: list[list[Cell]] = []
    above: dict[tuple[int, int], list[Cell]] = {}
    for line in lines:
        current = {}
        for cell in line.cells:
            place = cell.column, cell.columns
            stack = above.get(place)
            if (
                not stack
                or line.ruled
                or cell.text.images
                or stack[-1].text.images
                or both_numbers(stack[-1], cell)
            ):
                stacks.append(stack := [])
            stack.append(cell)
            current[place] = stack
        above = current
    levels: list[list[Cell]] = []
    heights: dict[int, int] = {}  # by column, the levels already filled from below
    for stack in reversed(stacks):
        cell = stack[0]
        cell.text = unwrap([part.text for part in stack], prose) if len(stack) > 1 else cell.text
        columns = range(cell.column, cell.column + cell.columns)
        level = max(heights.get(column, 0) for column in columns)
        heights.update(dict.fromkeys(columns, level + 1))
        if level == len(levels):
            levels.append([])
        levels[level].append(cell)
    return [sorted(level, key=lambda cell: cell.column) for level in reversed(levels)]


def both_numbers(*cells: Cell) -> bool:
    return all(NUMBER.fullmatch(cell.text.plain) for cell in cells)


def open_brackets(text: str) -> int:
    return text.count("(") + text.count("[") - text.count(")") - text.count("]")


def fold_body(lines: list[Line]) -> list[list[Cell]]:
    """Joins a line to the record above only where the text proves that it goes on.

    It must have fewer cells than the record, and each must follow a comma, an open bracket, half a peak or a
    word that no cell ends in. Anything less may be a heading or a record of its own, and stays as printed.
    """
    rows: list[list[Cell]] = []
    for line in lines:
        if rows and len(line.cells) < len(rows[-1]) and not (line.ruled or line.spaced):
            above = {(cell.column, cell.columns): cell for cell in rows[-1]}
            pairs = [
                (above[place], cell) for cell in line.cells if (place := (cell.column, cell.columns)) in above
            ]
            if len(pairs) == len(line.cells) and all(
                goes_on(a.text, b.text, a is rows[-1][0]) for a, b in pairs
            ):
                for cell, rest in pairs:
                    cell.text = join((cell.text, rest.text))
                continue
        rows.append(line.cells)
    return rows


def goes_on(text: Text, following: Text, first: bool) -> bool:
    """A break inside a name or a range (after a hyphen, say) is left, since a space there would change it."""
    if text.images or following.images or re.search(r"\d,\d", text.plain[-2:] + following.plain[:1]):
        return False
    if len(text.plain) > LONGEST_JOINED:
        return False
    if DANGLING.search(text.plain[-14:]):
        return True
    if first:  # a heading may stand there, so a bracket must be seen to close
        return (
            open_brackets(text.plain) > 0 > open_brackets(following.plain)
            and " " in text.plain
            and text.plain[-1:].isalnum()
        )
    if re.match("(?:and|or) ", following.plain):
        return True
    if following.plain.startswith("(") and re.search(r"\)[,;] [\d.-]+$", text.plain):  # a peak, cut in two
        return True
    return text.plain.endswith((",", ";")) or (
        open_brackets(text.plain) > 0 and " " in text.plain and text.plain[-1] not in "-−–—(/"
    )
