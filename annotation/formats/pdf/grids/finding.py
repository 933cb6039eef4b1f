"""Where the ruled tables of a sheet may be: in lattices, or between rules."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from annotation.formats.pdf.ink.boxes import Box, around
from annotation.formats.pdf.ink.rules import Lattice, Rule
from annotation.formats.pdf.ink.sheet import Phrase, Sheet
from annotation.formats.pdf.labels import PARAGRAPH_NUMBER, find_label
from annotation.formats.pdf.text.layout import (
    Line,
    is_head,
    is_label,
    is_prose,
    is_row,
    line_of,
    lines_of,
    opening,
)


class Region(Box, frozen=True, eq=False):
    lattice: Lattice | None = None
    rules: tuple[Rule, ...] = ()  # across its whole width, from the top
    named: bool = False  # a table's label was read just above its rules


def find_regions(sheet: Sheet, phrases: Sequence[Phrase]) -> list[Region]:
    regions = [Region(*lattice.box.sides, lattice) for lattice in sheet.lattices]
    for rule in sheet.rules:
        taken = any(region.grown(3).holds(rule) and region.width > 0.8 * rule.width for region in regions)
        if not taken and rule.width > 12 * sheet.size and not _is_underline(sheet, rule, phrases):
            regions += _between_rules(sheet, rule, phrases, regions)
    return regions


def _is_underline(sheet: Sheet, rule: Rule, phrases: Sequence[Phrase]) -> bool:
    """Of a heading, or an arrow in a reaction scheme."""
    size = sheet.size
    over = [p for p in phrases if p.across(rule) > 0 and p.y < rule.y and rule.top - p.bottom < 0.35 * size]
    return sum(p.width for p in over) > 0.85 * rule.width or any(
        d.meets(rule) for d in sheet.drawings if d.width > rule.width
    )


class Band:
    """What stands under a rule, down to `bottom`."""

    def __init__(self, sheet: Sheet, rule: Rule, bottom: float, phrases: Sequence[Phrase]) -> None:
        size = sheet.size
        self.sheet, self.rule = sheet, rule
        beside = [p for p in phrases if rule.y < p.y < bottom and p.across(rule) > min(p.width / 2, 4 * size)]
        self.lines = lines_of(beside, size)
        self.drawings = [box for box in sheet.drawings if rule.y < box.y < bottom and box.across(rule) > size]
        self.prose = [is_prose(line, rule.left, size) for line in self.lines]
        self.rows = sum(is_row(line, rule.left, size) for line in self.lines)

    def overhangs(self, box: Box) -> bool:
        return max(self.rule.left - box.left, box.right - self.rule.right) > 4 * self.sheet.size

    @property
    def has_cells(self) -> bool:
        return bool(self.rows or self.drawings)

    def widest_gap(self, bottom: float) -> float:
        reached, widest = self.rule.bottom, 0.0
        for box in sorted([*self.lines, *self.drawings], key=lambda box: box.top):
            widest, reached = max(widest, box.top - reached), max(reached, box.bottom)
        return max(widest, bottom - reached)

    def names_a_table(self) -> bool:
        lines = self.lines if self.sheet.glyphs else [*self.lines[:1], *self.lines[-4:]]
        for line in lines:
            if len(line.runs(4 * self.sheet.size)) == 1 and not self.is_cell(line):
                text = opening(self.sheet, line)
                if find_label(text) or PARAGRAPH_NUMBER.match(text.plain):
                    return True
        return False

    def is_cell(self, line: Line) -> bool:
        return line.left > self.rule.x + 2 * self.sheet.size or line.width < 2.5 * self.sheet.size

    def longest_prose(self) -> int:
        return max((len(list(run)) for prose, run in groupby(self.prose) if prose), default=0)


def _between_rules(
    sheet: Sheet, top: Rule, phrases: Sequence[Phrase], found: Sequence[Region]
) -> list[Region]:
    size = sheet.size
    others: list[Box] = [*found, *(r for r in sheet.rules if r.width > top.width + 3 * size)]
    floor = min(
        (box.top for box in others if box.top > top.bottom and box.across(top) > size), default=sheet.height
    )
    alike = [
        r
        for r in sheet.rules
        if top.y < r.y < floor and max(abs(r.left - top.left), abs(r.right - top.right)) < 1.5 * size
    ]
    above = lines_of((p for p in phrases if top.y - 7 * size < p.y < top.y and p.across(top) > 0), size)
    label = next(filter(None, (find_label(opening(sheet, line)) for line in above[-2:])), None)
    labelled = label is not None
    rules, bands = [top], list[Band]()
    for rule in alike:
        band = Band(sheet, rules[-1], rule.y, phrases)
        if _parts_tables(band, bands, rule, labelled):
            floor = rule.top
            break
        rules.append(rule)
        bands.append(band)
    if bands:  # a header's short rules lie above the last long one, so one below is another table's
        floor = min(
            [
                floor,
                *(
                    r.top
                    for r in sheet.rules
                    if r.y > rules[-1].y and r.across(top) > 25 * size and is_heavy(r, sheet)
                ),
            ]
        )
    tail = _open_end(Band(sheet, rules[-1], floor, phrases), bands, labelled)
    if not tail:
        while bands and not bands[-1].has_cells and not labelled and not bands[-1].lines:
            del bands[-1], rules[-1]
        if not any(band.has_cells or (band.lines and (labelled or is_heavy(top, sheet))) for band in bands):
            return []
    if not bands and not is_heavy(top, sheet):
        return []  # under a running head, or in a table that has no other rules
    if not is_heavy(top, sheet) and _has_cells_beside(sheet, around(rules), phrases):
        return []  # they underline headings
    head: list[Box] = []
    for line in reversed(above[-3:]):  # a header with no rule over it
        close = (head[-1] if head else top).top - line.bottom < 1.3 * size
        wide = len(line.runs(2 * size)) > 1 and line.left > top.left - size and line.right < top.right + size
        if not (close and wide) or is_heavy(top, sheet) or is_head(sheet, line) or is_label(sheet, line):
            break
        head.append(line)
    whole = around([*rules, *tail, *head])
    sides = top.left - round(size), whole.top, top.right + round(size), whole.bottom
    return [Region(*sides, rules=tuple(rules), named=bool(label and label[0]))]


def _has_cells_beside(sheet: Sheet, box: Box, phrases: Sequence[Phrase]) -> bool:
    """In the same column of the page, where no prose stands."""
    level = [p for p in phrases if box.top < p.y < box.bottom and p.across(box) < 0]
    close = [p for p in level if p.across(box) > -12 * sheet.size]
    framed = any(rule.across(box) < 0 and rule.width > 20 * sheet.size for rule in sheet.rules)
    return (
        len(close) > 2 and not framed and not sheet.drawings and all(p.width < 15 * sheet.size for p in level)
    )


def is_heavy(rule: Rule, sheet: Sheet) -> bool:
    """As the USPTO prints them. On a page with its own text, a rule's gray fringe counts as ink."""
    return rule.weight - bool(sheet.glyphs) > 0.135 * sheet.size


def _parts_tables(band: Band, before: list[Band], rule: Rule, labelled: bool) -> bool:
    """Whether the band is what lies between two tables rather than part of one."""
    size = band.sheet.size
    if not band.lines and not band.drawings:
        return rule.top - band.rule.bottom > 2 * size
    if any(map(band.overhangs, band.lines)) and sum(band.prose) > 0:
        return True
    begun = sum(earlier.has_cells for earlier in before)
    if labelled and (
        begun == 0 or (begun == 1 and len(before[-1].lines) < 6 and not before[-1].drawings and band.rows)
    ):
        return band.names_a_table()
    if band.longest_prose() > (2 if before else 5) and sum(band.prose) > band.rows / 2:
        return True
    if not band.has_cells and band.widest_gap(rule.top) > 2.4 * size:
        return True
    return band.names_a_table()


def _open_end(band: Band, before: list[Band], labelled: bool) -> list[Box]:
    """The rows under the last rule, of a table that the page's foot cuts off or that no rule closes."""
    sheet, size = band.sheet, band.sheet.size
    filled = [earlier for earlier in before if earlier.has_cells]
    wants_body = not filled or (len(filled) == 1 and len(filled[0].lines) <= 8)
    drawn = any(earlier.drawings for earlier in before)
    taken: list[Box] = []
    reached = band.rule.bottom
    prose: dict[Box, bool] = dict(zip(band.lines, band.prose, strict=True))
    listed = labelled and not filled and is_heavy(band.rule, sheet)  # a list of names has one column
    ended = False
    for box, following in pairwise(
        [*sorted([*band.lines, *band.drawings], key=lambda box: box.top), band.rule]
    ):
        drawn |= not isinstance(box, Line)
        ended = band.overhangs(box) or box.top - reached > (9 if drawn else 4.5 if taken else 3) * size
        if isinstance(box, Line) and len(box.runs(4 * size)) == 1:
            ended |= not listed and prose[box] and (not taken or prose.get(following, True))
            ended |= box.top - reached > 1.2 * size and not band.is_cell(box) and is_label(sheet, box)
        elif isinstance(box, Line) and filled and not wants_body and len(taken) < 3:
            ended |= any(is_label(sheet, line_of(*run)) for run in box.runs(4 * size)[:2])
        if ended:
            break
        taken.append(box)
        reached = max(reached, box.bottom)
    rows = [box for box in taken if not isinstance(box, Line) or is_row(box, band.rule.left, size)]
    if listed and not ended and len(taken) > 2:
        return taken
    if not rows:
        return []
    if ended:
        taken = [
            box
            for box in taken
            if box.top < rows[-1].bottom + 0.3 * size or box.left > band.rule.left + 5 * size
        ]
    if wants_body and (filled or labelled or len(rows) > 1):
        return taken
    cells = [len(box.runs(1.5 * size)) for box in rows if isinstance(box, Line)]
    same = len(cells) > 0.6 * len(taken) and len(cells) > 1 and max(cells) > 2
    return taken if same and taken[0].top - band.rule.bottom < 2 * size else []
