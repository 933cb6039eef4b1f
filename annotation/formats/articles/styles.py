"""Rewrites styled markup as plain markup that says what a browser shows.

What is hidden goes, what a style sheet adds is written in, and scripts become `sub` and `sup`.
"""

import re
from collections import Counter
from collections.abc import Iterator

import tinycss2
from msgspec import Struct, field
from msgspec.structs import replace

from annotation.formats.articles.computed import (
    BLOCKS,
    FRAME,
    WHITE,
    Style,
    computed,
    given_by_markup,
    is_closed,
    is_gone,
    level_of,
    with_variables,
)
from annotation.formats.articles.stylesheets import Cascade, Declared, FindSheet, no_sheet, pixels, wrapped
from annotation.formats.base.counting import spell
from annotation.formats.base.text import (
    PLAIN,
    REVERSED,
    Element,
    doubt_in,
    empty,
    restyle,
    words_in,
)

COUNTERS = {
    "decimal": "decimal",
    "decimal-leading-zero": "decimalZero",
    **{f"{case}-{kind}": f"{case}Letter" for case in ("lower", "upper") for kind in ("alpha", "latin")},
    **{f"{case}-roman": f"{case}Roman" for case in ("lower", "upper")},
}
GENERATED = "Its style sheet adds something to it that could not be read."
UNSTYLED = "The page's style sheet is missing, and may set apart digits that are joined here."


class Hidden(Struct):
    """What the page doesn't show."""

    tables: set[Element] = set()  # these stay in the markup: a page may open them on a click
    columns: set[Element] = set()  # the tables with a collapsed column, which stays too
    rows: Counter[Element] = field(default_factory=Counter)  # by table; these are gone
    cells: Counter[Element] = field(default_factory=Counter)


def resolve_styles(root: Element, find: FindSheet = no_sheet) -> Hidden:
    cascade = Cascade(root, find)
    # Selectors must see the markup as it was written, so all are matched before anything is changed.
    declared = {w.etree_element: found for w in wrapped(root) if (found := cascade.declared(w))}
    rewriter = Rewriter(cascade, declared)
    rewriter.visit(root, Style(background=None if cascade.incomplete else WHITE), in_table=False)
    return rewriter.hidden


class Rewriter:
    def __init__(self, cascade: Cascade, declared: dict[Element, dict[str | None, Declared]]) -> None:
        self.cascade, self.declared, self.hidden = cascade, declared, Hidden()

    def visit(self, element: Element, outer: Style, *, in_table: bool) -> None:
        declared = self.declared.get(element, {})
        own = with_variables(given_by_markup(element) | declared.get(None, {}), outer)
        if not in_table and is_closed(own) and (tables := list(element.iter("table"))):
            # A page that hides all of itself is waiting for a script to show it.
            self.hidden.tables.update(() if element.tag in ("html", "body") else tables)
            own = {name: value for name, value in own.items() if not is_closed({name: value})}
        elif is_gone(element, own):
            self._remove(element)
            return
        if element.tag == "table":  # layouts set the size to 0 around a table, to close up white space
            outer = replace(outer, unseen=outer.unseen - {"font-size"})
        style = computed(own, outer)
        in_table = in_table or element.tag == "table"
        if in_table and element.tag == "ol":
            _number(element, style.marker)
        for child in () if element.tag == "math" else list(element.iterchildren("*")):
            self.visit(child, style, in_table=in_table)
        _show(element, style)
        if in_table and (declared or element.attrib):
            self._decorate(element, own, declared, style)
        if (own or outer.stacks) and element.tag not in FRAME:
            _place(element, own, outer.stacks)

    def _remove(self, element: Element) -> None:
        table = next(element.iterancestors("table"), None)
        if table is not None and element.tag in ("tr", "thead", "tbody", "tfoot"):
            self.hidden.rows[table] += sum(bool(words_in(row)) for row in element.iter("tr"))
        if table is not None and element.tag in ("col", "colgroup"):
            self.hidden.columns.add(table)
        if table is not None and element.tag in ("td", "th"):
            self.hidden.cells[table] += bool(words_in(element))
        empty(element, "template")

    def _decorate(
        self, element: Element, own: Declared, declared: dict[str | None, Declared], style: Style
    ) -> None:
        for side in ("before", "after"):
            if (added := _generated(element, declared.get(side, {}), style)) is not None:
                _prepend(element, added) if side == "before" else element.append(added)
        if "override" in own.get("unicode-bidi", "") or (
            element.tag == "bdo" and element.get("dir") == "rtl"
        ):
            doubt_in(element, REVERSED)
        if element.tag not in FRAME | BLOCKS and words_in(element):
            if own.get("mso-hide") == "all":
                doubt_in(element, "Part of it is hidden in Word and Excel, but shown by a browser.")
            if "solid" in own.get("border-top", "") + own.get("border-top-style", ""):
                doubt_in(element, "A line is drawn over part of it, as for an overbar or a fraction.")
        if element.tag == "a" and "#" in element.get("href", "") and _is_mark(element, own):
            element.tag = "sup"
        unknown = self.cascade.incomplete and set(element.get("class", "").split()) - self.cascade.styled
        if unknown and element.tag in ("span", "font", "a", "i", "em", "small") and _joins_digits(element):
            doubt_in(element, UNSTYLED)


def _show(element: Element, style: Style) -> None:
    if element.tag == "math" and (style.unseen or style.look.struck):
        element.tag, element.text, element[:] = "span", "".join(_texts(element)), []
    if style.unseen:
        blank = "" if "font-size" in style.unseen else " "  # the others keep the text's room
        element.text = element.text and blank
        for child in element:
            child.tail = child.tail and blank
        if element.tag == "img" and style.unseen & {"visibility", "opacity"}:
            element.tag = "template"
    elif style.look != PLAIN:
        restyle(element, style.look)


def _place(element: Element, own: Declared, stacked: bool) -> None:
    """Sets it apart from its neighbours, or on a line with them, or above or below that line."""
    display = own.get("display", "")
    if display in ("inline", "contents") and element.tag in BLOCKS and not stacked:
        element.tag = "span"
    apart = stacked or own.get("float", "none") != "none" or own.get("position") in ("absolute", "fixed")
    apart = apart or bool(re.match("block|flex|grid|list-item|table|flow-root", display))
    if element.tag in ("sub", "sup", "math"):
        return
    if not apart and (element.tag not in BLOCKS or "inline" in display) and (level := level_of(element, own)):
        inner = element.makeelement(level)
        inner.text, element.text = element.text, None
        inner.extend(list(element))
        element.append(inner)
    apart |= display == "inline-block" and (pixels(own.get("width", "")) or 0) >= 6 and not words_in(element)
    for side in ("left", "right"):
        if apart or sum(pixels(own.get(f"{kind}-{side}", "")) or 0 for kind in ("margin", "padding")) >= 6:
            gap = element.makeelement("br")
            _prepend(element, gap) if side == "left" else element.append(gap)


def _generated(element: Element, declared: Declared, outer: Style) -> Element | None:
    """What ::before or ::after adds, such as a unit or a sign."""
    own = with_variables(declared, outer)
    if own.get("content", "none") in ("none", "normal", '""') or own.get("display") == "none":
        return None
    added = element.makeelement("span")
    text = ""
    for token in tinycss2.parse_component_value_list(own["content"]):
        if token == "/":  # what follows is for screen readers
            break
        if token.type == "string":
            text += token.value
        elif token.type == "function" and token.lower_name == "attr":
            text += dict(element.items()).get(tinycss2.serialize(token.arguments).strip(), "")  # type: ignore[operator]
        elif token.type != "whitespace":
            doubt_in(added, GENERATED)
    added.text = re.sub("[\0-\x1f\ud800-\udfff\ufffe\uffff]", " ", text[:1000])
    _show(added, computed(own, outer))
    _place(added, own, outer.stacks)
    return added


def _number(items: Element, marker: str) -> None:
    if not (form := next((COUNTERS[word] for word in marker.split() if word in COUNTERS), "")):
        return
    lines = items.findall("li")
    step = 1 if items.get("reversed") is None else -1
    number = _whole(items.get("start"), len(lines) if step < 0 else 1)
    for line in lines:
        number = _whole(line.get("value"), number)
        line.text = f"{spell(number, form)}. {line.text or ''}"
        number += step


def _whole(text: str | None, default: int) -> int:
    return int(match[0]) if (match := re.match(r"-?\d{1,9}", text or "")) else default


def _prepend(element: Element, child: Element) -> None:
    child.tail, element.text = element.text, None
    element.insert(0, child)


def _texts(element: Element) -> Iterator[str]:
    return element.itertext()  # type: ignore[return-value]


def _left_of(element: Element) -> str:
    before, parent = element.getprevious(), element.getparent()
    if before is None:
        return "" if parent is None else parent.text or ""
    return before.tail or ("" if before.tag in ("sub", "sup") else "".join(_texts(before)))


def _is_mark(link: Element, own: Declared) -> bool:
    """A link to a note that only its colour parts from the number before it."""
    joined = _left_of(link)[-1:] + "".join(_texts(link))[:1]
    raised = level_of(link, own) or next(link.iter("sub", "sup"), None) is not None
    return bool(re.fullmatch(r"\d\d", joined)) and not raised


def _joins_digits(element: Element) -> bool:
    """Whether it begins or ends in the middle of a run of digits."""
    text, left = "".join(_texts(element)), _left_of(element)
    return bool(
        re.fullmatch(r"\d[\d−-]", left[-1:] + text[:1])
        or re.fullmatch(r"\d\d", text[-1:] + (element.tail or "")[:1])
    )
