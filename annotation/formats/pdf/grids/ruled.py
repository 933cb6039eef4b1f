"""The grid of a table whose rules cross."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise, product

import numpy as np

from annotation.formats.base import limits
from annotation.formats.base.text import plain
from annotation.formats.pdf.fragments import ReadCell
from annotation.formats.pdf.grids.cells import (
    CellReader,
    Grid,
    Row,
    are_records,
    is_value,
    merged,
    numbered,
    stands_on_end,
    unwrapped,
)
from annotation.formats.pdf.grids.columns import find_columns
from annotation.formats.pdf.ink.boxes import Box, around, in_lines
from annotation.formats.pdf.ink.rules import Lattice, Rule
from annotation.formats.pdf.ink.sheet import Phrase, Sheet
from annotation.formats.pdf.text import lettering
from annotation.formats.pdf.text.layout import lines_of

Place = tuple[int, int, int, int]  # row, column, rows, columns


class Walls:
    """The lines on which a lattice's rules lie, and which sides of which cells they close."""

    def __init__(self, lattice: Lattice, size: float) -> None:
        box = lattice.box
        self.xs = _edges([rule.x for rule in lattice.verticals], box.left, box.right, size)
        self.ys = _edges([rule.y for rule in lattice.horizontals], box.top, box.bottom, size)
        limits.check_grid(len(self.ys), len(self.xs))
        self.left = _closed([(r.x, r.top, r.bottom) for r in lattice.verticals], self.xs, self.ys).T
        self.top = _closed([(r.y, r.left, r.right) for r in lattice.horizontals], self.ys, self.xs)

    def index(self, box: Box) -> tuple[int, int]:
        return int(np.searchsorted(self.ys[1:-1], box.y)), int(np.searchsorted(self.xs[1:-1], box.x))

    def places(self) -> dict[tuple[int, int], Place]:
        """For each position, the rectangle that holds it."""
        height, width = len(self.ys) - 1, len(self.xs) - 1
        found: dict[tuple[int, int], Place] = {}
        for row, column in product(range(height), range(width)):
            if (row, column) in found:
                continue
            right, bottom = column + 1, row + 1
            while right < width and not self.left[row, right] and (row, right) not in found:
                right += 1
            while bottom < height and not (
                self.top[bottom, column:right].any() or self.left[bottom, column + 1 : right].any()
            ):
                bottom += 1
            place = row, column, bottom - row, right - column
            found.update(dict.fromkeys(product(range(row, bottom), range(column, right)), place))
        return found


def _edges(places: list[float], start: int, end: int, size: float) -> list[int]:
    """A double rule is one edge, and an open side is one too."""
    ordered = np.sort([start, *places, end])
    return [
        round(group.mean()) for group in np.split(ordered, np.flatnonzero(np.diff(ordered) > 0.8 * size) + 1)
    ]


def _closed(rules: list[tuple[float, int, int]], edges: list[int], crossing: list[int]) -> np.ndarray:
    starts, ends = np.array(crossing[:-1]), np.array(crossing[1:])
    covered = np.zeros((len(edges), len(starts)))
    for place, start, end in rules:
        covered[np.abs(np.array(edges) - place).argmin()] += np.maximum(
            np.minimum(ends, end) - np.maximum(starts, start), 0
        )
    return covered > 0.5 * (ends - starts)


def is_chart(lattice: Lattice, phrases: Sequence[Phrase], drawings: Sequence[Box], size: float) -> bool:
    """Curves run through a chart's grid lines, and little is written between them."""
    walls = Walls(lattice, size)
    if len(walls.xs) < 3 or len(walls.ys) < 2:
        return True
    places = walls.places()
    written = {places[walls.index(phrase)] for phrase in phrases if phrase.height > 0.6 * size}
    drawn = {places[walls.index(box)] for box in drawings}
    cells = set(places.values())
    # The boxes of a flow chart hang together by their arrows, with no rule running across them all.
    longest = sorted(rule.width for rule in lattice.horizontals)[-1]
    filled = len({place[0] for place in written}) > 0.8 * (len(walls.ys) - 1) and not drawn
    if (len(written | drawn) < max(2, 0.22 * len(cells)) and not filled) or longest < 0.7 * lattice.box.width:
        return True
    return len(written) < max(0.3 * len(drawn), 1) and len(cells) > len(drawn) + 2


def read_ruled(
    reader: CellReader, lattice: Lattice, phrases: Sequence[Phrase], drawings: Sequence[Box]
) -> Grid:
    sheet, size = reader.sheet, reader.size
    phrases = [part for phrase in phrases for part in _cut_by(sheet, phrase, lattice.verticals)]
    lattice = _with_implied_rules(lattice, phrases, size)
    walls = Walls(lattice, size)
    places = walls.places()
    contents: dict[Place, list[Box]] = defaultdict(list)
    for box in (*phrases, *drawings):
        contents[places[walls.index(box)]].append(box)
    turned: dict[Place, list[int]] = defaultdict(list)
    for mark in sheet.turned:
        if lattice.box.holds(box := Box(*sheet.sides[mark].tolist())):
            turned[places[walls.index(box)]].append(mark)
    stacks: dict[Place, Row] = {}
    for place, boxes in contents.items():
        stacks |= _unmerged(place, _read_lines(reader, boxes, place), walls)
    for place, marks in turned.items():
        text = plain("".join(" " * sheet.glyphs[mark].spaced + sheet.glyphs[mark].char for mark in marks))
        stacks.setdefault(place, []).append(
            reader.cell(lettering.Words(text), sheet.phrase(marks), *place[1::2])
        )
    return _in_rows(stacks, walls, size)


def _cut_by(sheet: Sheet, phrase: Phrase, verticals: Sequence[Rule]) -> list[Phrase]:
    cuts = sorted(r.x for r in verticals if phrase.left < r.x < phrase.right and r.top < phrase.y < r.bottom)
    if not cuts:
        return [phrase]
    sides = np.searchsorted(cuts, sheet.sides[list(phrase.marks)][:, ::2].mean(1))
    return [sheet.phrase(np.array(phrase.marks)[sides == side]) for side in sorted(set(sides.tolist()))]


def _with_implied_rules(lattice: Lattice, phrases: Sequence[Phrase], size: float) -> Lattice:
    """Rules for the columns that only white parts, and for those ruled only in the header."""
    walls = Walls(lattice, size)
    bands: list[list[Phrase]] = [[] for _ in walls.ys[1:]]
    for phrase in phrases:
        bands[walls.index(phrase)[0]].append(phrase)
    implied, white = [], []
    for left, right in pairwise(walls.xs):
        lines = in_lines((p for p in phrases if left < p.x < right), size)
        if len(lines) > 2 and sum(len(line) > 1 for line in lines) > 0.7 * len(lines):
            columns = find_columns(lines, [], size)
            white += [(a[1] + b[0]) // 2 for a, b in pairwise(columns) if b[0] - a[1] > 1.5 * size]
    for row, (top, bottom) in enumerate(pairwise(walls.ys)):
        open_sides = [n for n in range(1, len(walls.xs) - 1) if not walls.left[row, n]]
        bare = len(open_sides) == len(walls.xs) - 2 and len({walls.index(p)[1] for p in bands[row]}) > max(
            1, len(open_sides) / 2
        )
        for x in [*white, *(walls.xs[n] for n in open_sides if bare)]:
            if not any(phrase.left < x < phrase.right for phrase in bands[row]):
                implied.append(Rule(x, top, x, bottom))
    return Lattice(lattice.box, lattice.horizontals, lattice.verticals + implied)


def _read_lines(reader: CellReader, boxes: list[Box], place: Place) -> Row:
    size, across = reader.size, place[1::2]
    drawings = [box for box in boxes if not isinstance(box, Phrase)]
    phrases = [box for box in boxes if isinstance(box, Phrase)]
    cells = []
    if drawings:
        # The bonds of a chain, and counter-ions, lie apart from the rings.
        whole = around(drawings)
        loose = [p for p in phrases if p.marks[0] >= len(reader.sheet.glyphs) and p.width < 6 * size]
        while close := [p for p in loose if whole.grown(1.6 * size, 0.3 * size).meets(p)]:
            whole, loose = around([whole, *close]), [p for p in loose if p not in close]
            phrases = [p for p in phrases if p not in close]
        cells.append(reader.drawing(whole, *across))
    lines = lines_of(phrases, size)
    if lines and stands_on_end(reader.sheet, lines, size):
        return [reader.cell(lettering.read_turned(reader.sheet, around(lines), size), around(lines), *across)]
    return cells + [reader.line(line, *across) for line in lines]


def _unmerged(place: Place, lines: Row, walls: Walls) -> dict[Place, Row]:
    """Values under one another with no rule between them belong to the rows that they stand in."""
    rows = [int(np.searchsorted(walls.ys[1:-1], (cell.top + cell.bottom) / 2)) for cell in lines]
    if (
        place[2] == 1
        or len(set(rows)) < 2
        or not (all(map(is_value, lines)) or len(set(rows)) == len(rows) == place[2] > 2)
    ):
        return {place: lines}
    return {
        (row, place[1], 1, place[3]): [c for c, r in zip(lines, rows, strict=True) if r == row]
        for row in rows
    }


def _in_rows(stacks: dict[Place, Row], walls: Walls, size: float) -> Grid:
    """A row for each band between rules, or for each record where only the header is ruled off."""
    by_band = {row: list(group) for row, group in groupby(sorted(stacks), lambda place: place[0])}
    cells: list[ReadCell] = []
    starts, edges, whole = [], [walls.ys[0]], []
    header_end = None
    for band, (top, bottom) in enumerate(pairwise(walls.ys)):
        starts.append(len(edges) - 1)
        places = by_band.get(band, [])
        single = [place for place in places if place[2] == 1]
        lines = _level([cell for place in single for cell in stacks[place]], size)
        listed = len(walls.ys) <= 4 and band > 0 and sum(len(line) == len(single) > 1 for line in lines) > 3
        if are_records(lines) or listed:
            beside = [
                place
                for place in single
                if len(stacks[place]) == 1
                and stacks[place][0] not in lines[0]
                and len(lines) > 2
                and len(lines[0]) > 1
                and place == single[0]
            ]
            rows = unwrapped(
                _level([cell for place in single if place not in beside for cell in stacks[place]], size),
                False,
            )
            edges += numbered(rows, top, bottom, starts[-1])[1:]
            cells += [cell for row in rows for cell in row]
            whole += [place for place in places if place[2] > 1 or place in beside]
            header_end = header_end if header_end is not None or not 0 < band < 3 else starts[-1]
        else:
            edges.append(bottom)
            whole += places
    starts.append(len(edges) - 1)
    for place in whole:
        cell = merged(stacks[place])
        cell.row, cell.rows = starts[place[0]], starts[place[0] + place[2]] - starts[place[0]]
        cells.append(cell)
    cells.sort(key=lambda cell: (cell.row, cell.column))
    return Grid(cells=cells, row_edges=edges, column_edges=walls.xs, header_end=header_end, boxed=True)


def _level(cells: Row, size: float) -> list[Row]:
    boxes = {Box(cell.column, cell.top, cell.column + 1, cell.bottom): cell for cell in cells}
    return [[boxes[box] for box in line] for line in in_lines(boxes, size)]
