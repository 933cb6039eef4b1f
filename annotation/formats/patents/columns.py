"""One set of columns for lines that come from tgroups of different geometry.

Merged cells in US tables are only implied by widths, and the edges of header and body need not coincide.
So each column is a point, set in the middle of the narrowest cell that holds none yet, and a cell spans the
points within it. Two cells of a line can then never claim one column.
"""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from itertools import accumulate, groupby, pairwise
from operator import attrgetter

from annotation.formats.base import limits
from annotation.formats.patents.cals import Group, Line

Extent = tuple[float, float]
Layout = dict[tuple[int, int], Extent]  # by a cell's column and span in its group


def layouts_of(lines: list[Line]) -> dict[Group, Layout]:
    used: dict[Group, set[tuple[int, int]]] = defaultdict(set)
    weight: Counter[Group] = Counter()
    for group, together in groupby(lines, attrgetter("group")):
        places = [(cell.column, cell.columns) for line in together for cell in line.cells]
        used[group].update(places)
        weight[group] += len(places)
    layouts = {
        group: {(at, span): (group.edges[at], group.edges[at + span]) for at, span in sorted(places)}
        for group, places in used.items()
    }
    # Groups with as many columns, each overlapping its counterpart, differ only by typesetting.
    models: dict[int, list[Extent]] = {}
    for group, _ in weight.most_common():
        extents = list(layouts[group].values())
        if len(extents) > 1 and all(a[1] <= b[0] for a, b in pairwise(extents)):
            stub, *values = models.get(len(extents) + 1, [(0.0, 0.0)])
            # Row labels often have no heading.
            headless = values and extents[0][0] > sum(stub) / 2 and all(map(overlap, values, extents))
            model = values if headless else models.setdefault(len(extents), extents)
            if all(map(overlap, model, extents)):
                layouts[group] = dict(zip(layouts[group], model, strict=True))
    return layouts


def overlap(a: Extent, b: Extent) -> bool:
    return a[0] < b[1] and b[0] < a[1]


def find_columns(lines: list[Line]) -> tuple[dict[Group, dict[tuple[int, int], tuple[int, int]]], int]:
    """For each group, the common column and span of each of its cells; and the number of columns."""
    layouts = layouts_of(lines)
    points: list[float] = []
    makers: dict[float, Extent] = {}
    extents = {extent for layout in layouts.values() for extent in layout.values()}
    for left, right in sorted(extents, key=lambda extent: (extent[1] - extent[0], extent)):
        if bisect_left(points, left) == bisect_left(points, right):
            insort(points, (left + right) / 2)
            makers[(left + right) / 2] = left, right
            limits.check_grid(1, len(points))
    ranges = {extent: (bisect_left(points, extent[0]), bisect_left(points, extent[1])) for extent in extents}
    # Neighbouring points are one column, set askew, if their cells overlap and no group tells them apart.
    parted: set[int] = set()
    for layout in layouts.values():
        own = [ranges[extent] for extent in layout.values()]
        parted |= {start for start, _ in own} & {end for _, end in own}
    starts_column = [True] * len(points)
    for at in range(1, len(points)):
        askew = at not in parted and overlap(makers[points[at - 1]], makers[points[at]])
        starts_column[at] = not (askew and starts_column[at - 1])
    column = [count - 1 for count in accumulate(starts_column)]
    places = {e: (column[start], column[end - 1] - column[start] + 1) for e, (start, end) in ranges.items()}
    found = {group: {own: places[e] for own, e in layout.items()} for group, layout in layouts.items()}
    return found, sum(starts_column)


def align(lines: list[Line]) -> int:
    """Moves the lines' cells to common columns, and returns how many there are."""
    places, width = find_columns(lines)
    for line in lines:
        place = places[line.group]
        for cell in line.cells:
            cell.column, cell.columns = place[cell.column, cell.columns]
    return width
