"""What HTML and JATS share: the table model, and running text as a row of blocks."""

import re
from collections.abc import Iterable, Mapping
from itertools import groupby, takewhile

from annotation.formats.base.drafts import Block, Draft, Role
from annotation.formats.base.formulas import MATH_TAGS
from annotation.formats.base.grid import Cell, flow
from annotation.formats.base.text import DOUBT, Element, Markup, Text, TextBuilder


def read_draft(table_id: str, tables: Iterable[Element], markup: Markup) -> Draft:
    """The rows of `tables`, one beneath the other. Foot rows of one cell become notes."""
    rows: list[list[Cell]] = []
    heads: list[bool] = []
    notes: list[Text] = []
    for table in tables:
        groups = [(kind, list(lines)) for kind, lines in groupby(_own(table, "tr"), _section)]
        for section, lines in sorted(groups, key=lambda group: _place(group[0])):
            for number, line in enumerate(lines):
                sources = _own(line, "td", "th")
                cells = [_cell(source, len(lines) - number, markup) for source in sources]
                if section.tag == "tfoot" and len(cells) == 1 and not cells[0].text.images:
                    paragraphs = [b.text for b in blocks(sources[0], markup, {}, {}) if isinstance(b, Block)]
                    notes += paragraphs
                    continue
                filled = [source.tag for source, cell in zip(sources, cells, strict=True) if cell.text]
                heads.append(section.tag == "thead" or set(filled) == {"th"})
                rows.append(cells)
    head = sum(takewhile(bool, heads))
    return Draft(
        id=table_id, cells=flow(rows), notes=notes, header_end=head if 0 < head < len(rows) else None
    )


def _own(parent: Element, *tags: str) -> list[Element]:
    """The outermost elements with these tags, even in a stray <form>, but not in an inner table."""
    found: list[Element] = []
    for child in parent:
        if child.tag in tags:
            found.append(child)
        elif child.tag not in ("table", "caption"):
            found += _own(child, *tags)
    return found


def _section(line: Element) -> Element:
    return next(line.iterancestors("thead", "tbody", "tfoot", "table"))


def _place(section: Element) -> int:
    """A table's first head is shown at its top, wherever it is written, and its feet at its bottom."""
    is_head = section.tag == "thead" and next(section.itersiblings("thead", preceding=True), None) is None
    return -1 if is_head else int(section.tag == "tfoot")


def _cell(source: Element, rows_left: int, markup: Markup) -> Cell:
    rows = min(_count(source.get("rowspan")) or rows_left, rows_left)  # 0 means to the end of the section
    # Browsers cap the span at 1000; pages write 100% or 999 for "all".
    return Cell(markup.text(source), rows=rows, columns=min(_count(source.get("colspan")), 500))


def _count(value: str | None) -> int:
    return int(match[1]) if value and (match := re.match(r"\s*(\d{1,9})", value)) else 1


def blocks(
    root: Element, markup: Markup, drafts: Mapping[Element, Draft], roles: Mapping[Element, Role]
) -> list[Block | Draft]:
    """The text under `root`, cut at each of the markup's breaks, with each draft in its element's place."""
    found: list[Block | Draft] = []
    builder = TextBuilder()

    def flush(role: Role) -> None:
        nonlocal builder
        if builder.length:
            found.append(Block(builder.build(), role))
        builder = TextBuilder()

    def walk(element: Element, role: Role) -> None:
        builder.add(element.text)
        for child in element:
            if child in drafts:
                flush(role)
                found.append(drafts[child])
                for inner in filter(drafts.__contains__, child.iterdescendants(child.tag)):
                    drafts[inner].nested = True
                    found.append(drafts[inner])
            elif child.tag in markup.levels or child.tag in MATH_TAGS or child.tag == DOUBT:
                markup.element(child, builder, None)
            elif child.tag in ("br", "break"):
                builder.gap = True
            elif child.tag in markup.hidden or not isinstance(child.tag, str):
                pass
            elif child.tag in markup.breaks or child in roles:
                # A footnote's mark often stands loose before its paragraph.
                if not (role == "note" and builder.length <= 2):
                    flush(role)
                builder.gap = True
                walk(child, roles.get(child, role))
                if not (role == "note" and builder.length <= 2):
                    flush(roles.get(child, role))
                builder.gap = True
            else:
                walk(child, role)
            builder.add(child.tail)

    walk(root, "")
    flush("")
    return found
