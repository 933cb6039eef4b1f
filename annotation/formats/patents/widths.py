"""Column widths for CALS tables that lost theirs, as on Google Patents.

A US table's groups are aligned by their widths alone. Without them, values are counted from the right, since
it is the row labels on the left that lack a heading, or take several columns.
"""

from annotation.formats.base.text import Element

MOST_LABEL_COLUMNS = 3


def guess_widths(table: Element) -> list[Element]:
    """Sets them, and returns the groups that could as well have been aligned another way."""
    groups = table.findall("tgroup")
    if len(groups) < 2 or table.find("tgroup/colspec[@colwidth]") is not None:
        return []
    used = {group: used_columns(group) for group in groups}
    widest = max(map(len, used.values()))
    uncertain = []
    for group, columns in used.items():
        widths, certain = spread(columns, widest)
        for number, colspec in enumerate(group.findall("colspec")):
            colspec.set("colwidth", f"{widths.get(number, 0) * 100:.2f}pt")
        uncertain += [] if certain else [group]
    return uncertain


def used_columns(group: Element) -> list[int]:
    """Those in which a cell begins, as opposed to margins and spacers. A title across all does not count."""
    names = {colspec.get("colname"): number for number, colspec in enumerate(group.findall("colspec"))}
    starts: set[int] = set()
    across: set[int] = set()
    for row in group.iter("row"):
        column = 0
        for entry in row.iterchildren("entry"):
            column = names.get(entry.get("namest", "").lower(), column)
            last = max(names.get(entry.get("nameend", "").lower(), column), column)
            if len(entry) or (entry.text or "").strip():
                (across if column < last == len(names) - 1 else starts).add(column)
            column = last + 1
    return sorted(starts or across)


def spread(columns: list[int], widest: int) -> tuple[dict[int, float], bool]:
    """The width of each column, in columns of the widest group, and whether nothing else would fit."""
    count = len(columns)
    if count in (0, widest) or columns == [0]:
        return dict.fromkeys(columns, widest / max(count, 1)), True
    label, *values = [0, *columns] if columns[0] else columns
    fitting = (n for n in range(1, MOST_LABEL_COLUMNS + 1) if n < widest and (widest - n) % len(values) == 0)
    labels = next(fitting, 1)
    widths = {label: float(labels)} | dict.fromkeys(values, (widest - labels) / len(values))
    return widths, bool(columns[0]) and count == widest - 1
