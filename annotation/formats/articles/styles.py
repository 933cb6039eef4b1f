"""Rewrites styled markup as plain markup that says what a browser shows.

Each element's CSS is resolved to a `Format`; what is hidden goes, and scripts become `sub` and `sup`.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import tinycss2
from msgspec import Struct, field
from msgspec.structs import replace
from tinycss2.color3 import parse_color

from annotation.formats.articles.stylesheets import Cascade, Declared, FindSheet, no_sheet, pixels, wrapped
from annotation.formats.base.counting import spell
from annotation.formats.base.fonts import symbol_font
from annotation.formats.base.text import PLAIN, REVERSED, Element, Format, Level, doubt_in, empty, restyle

FRAME = frozenset(
    {"table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th", "col", "colgroup", "entry"}
)
BLOCKS = frozenset({"p", "div", "li", "dt", "dd", "ul", "ol", "h1", "h2", "h3", "h4", "h5", "h6"})
STRUCK = {"text-decoration": "line-through"}
BY_TAG: dict[str, Declared] = {
    **dict.fromkeys(("s", "strike", "del"), STRUCK),
    **{tag: {"display": "none"} for tag in ("rt", "rp", "noscript", "datalist")},
    **{tag: {"text-decoration": "underline"} for tag in ("u", "underline")},
    "overline": {"text-decoration": "overline"},
    "ol": {"list-style": "decimal"},
    "ul": {"list-style": "disc"},
}
BY_ATTRIBUTE = {
    "face": "font-family",
    "color": "color",
    "bgcolor": "background",
    "background": "background-image",
}
LIST_TYPES = {"a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}
COUNTERS = {
    "decimal": "decimal",
    "decimal-leading-zero": "decimalZero",
    **{f"{case}-{kind}": f"{case}Letter" for case in ("lower", "upper") for kind in ("alpha", "latin")},
    **{f"{case}-roman": f"{case}Roman" for case in ("lower", "upper")},
}
# Most elements have only properties that can't change their text, or can't hide them.
LAYOUT = frozenset(
    {"width", "height", "vertical-align", "padding-left", "padding-right", "margin-left", "margin-right"}
)
HIDING = frozenset(
    {"display", "visibility", "position", "overflow", "text-indent", "transform", "content-visibility"}
)
SHRUNK = re.compile(r"scale[xy]?\(0[,)]")
WHITE = (1, 1, 1, 1)
GENERATED = "Its style sheet adds something to it that could not be read."
UNSTYLED = "The page's style sheet is missing, and may set apart digits that are joined here."


class Style(Struct, frozen=True):
    """What an element hands down to its children."""

    look: Format = PLAIN
    unseen: frozenset[str] = frozenset()  # the properties that keep its text from showing
    colour: Any = None
    background: Any = WHITE  # None where it is not one known colour
    variables: dict[str, str] = {}
    marker: str = ""
    stacks: bool = False  # its children are laid out as blocks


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
        own = _with_variables(_given_by_markup(element) | declared.get(None, {}), outer)
        if not in_table and _is_closed(own) and (tables := list(element.iter("table"))):
            # A page that hides all of itself is waiting for a script to show it.
            self.hidden.tables.update(() if element.tag in ("html", "body") else tables)
            own = {name: value for name, value in own.items() if not _is_closed({name: value})}
        elif not HIDING.isdisjoint(own) and _is_gone(element, own):
            self._remove(element)
            return
        if element.tag == "table":  # layouts set the size to 0 around a table, to close up white space
            outer = replace(outer, unseen=outer.unseen - {"font-size"})
        style = _computed(own, outer) if outer.stacks or not LAYOUT.issuperset(own) else outer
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
            self.hidden.rows[table] += sum(bool(_words(row)) for row in element.iter("tr"))
        if table is not None and element.tag in ("col", "colgroup"):
            self.hidden.columns.add(table)
        if table is not None and element.tag in ("td", "th"):
            self.hidden.cells[table] += bool(_words(element))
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
        if element.tag not in FRAME | BLOCKS and _words(element):
            if own.get("mso-hide") == "all":
                doubt_in(element, "Part of it is hidden in Word and Excel, but shown by a browser.")
            if "solid" in own.get("border-top", "") + own.get("border-top-style", ""):
                doubt_in(element, "A line is drawn over part of it, as for an overbar or a fraction.")
        if element.tag == "a" and "#" in element.get("href", "") and _is_mark(element, own):
            element.tag = "sup"
        unknown = self.cascade.incomplete and set(element.get("class", "").split()) - self.cascade.styled
        if unknown and element.tag in ("span", "font", "a", "i", "em", "small") and _joins_digits(element):
            doubt_in(element, UNSTYLED)


def _given_by_markup(element: Element) -> Declared:
    given = dict(BY_TAG.get(element.tag, ()))
    if element.tag == "dialog" and element.get("open") is None:
        given["display"] = "none"
    for name, value in element.items():
        if name in BY_ATTRIBUTE and (name not in ("face", "color") or element.tag == "font"):
            given[BY_ATTRIBUTE[str(name)]] = str(value).lower()
        elif name in ("hidden", "popover"):
            given["display"] = "none"
        elif name == "type" and element.tag == "ol":
            given["list-style"] = LIST_TYPES.get(str(value), "decimal")
    return given


def _with_variables(own: Declared, outer: Style) -> Declared:
    if not own or "var(" not in "".join(own.values()):
        return own

    def known(use: re.Match[str]) -> str:
        return own.get(use[1].lower(), outer.variables.get(use[1].lower(), use[2] or ""))[:200]

    return {name: re.sub(r"var\( *([\w-]+) *(?:, *([^()]*))?\)", known, value) for name, value in own.items()}


def _is_closed(own: Declared) -> bool:
    return (
        own.get("display") == "none"
        or own.get("visibility") == "hidden"
        or pixels(own.get("opacity", "")) == 0
    )


def _is_gone(element: Element, own: Declared) -> bool:
    """Whether it shows nothing and takes no room, as text for screen readers and sorting doesn't."""
    if element.tag in FRAME and own.get("visibility") == "collapse" and element.tag not in ("td", "th"):
        return True
    if element.tag in (
        "caption",
        "col",
        "colgroup",
        "head",
        "title",
    ):  # a hidden caption is still the caption
        return False
    if own.get("display") == "none":
        return True
    if next(element.iter("table"), None) is not None:
        return False
    sizes = {name: pixels(own.get(name, "")) for name in ("left", "top", "text-indent")}
    lifted = own.get("position") in ("absolute", "fixed")
    if lifted and (any((sizes[side] or 0) < -500 for side in ("left", "top")) or _is_clipped(own)):
        return True
    boxed = lifted or element.tag in BLOCKS or "block" in own.get("display", "")
    bounds = (pixels(own.get(name, "")) for name in ("width", "height", "max-width", "max-height"))
    tiny = own.get("overflow") in ("hidden", "clip") and any(bound in (0, 1) for bound in bounds)
    tiny |= own.get("content-visibility") == "hidden" or bool(SHRUNK.search(own.get("transform", "")))
    return boxed and element.tag not in FRAME and (tiny or (sizes["text-indent"] or 0) < -500)


def _is_clipped(own: Declared) -> bool:
    clip = own.get("clip", "") + own.get("clip-path", "")
    return bool(re.match(r"rect\((?:[01](?:px)?[, ]*){4}\)|inset\((?:50|100)%\)", clip))


def _computed(own: Declared, outer: Style) -> Style:
    colour = _colour(own["color"]) if own.get("color", "inherit") != "inherit" else outer.colour
    background = outer.background
    if own.get("background", "none") not in ("none", "transparent", "inherit", "initial"):
        background = _colour(own["background"])
    if own.get("background-image", "none") != "none":
        background = None
    unseen = set(outer.unseen)
    switches = {
        "visibility": own.get("visibility") in ("hidden", "collapse"),
        "font-size": pixels(own.get("font-size", "")) == 0,
        "color": colour is not None and colour[3] == 0,
        "opacity": pixels(own.get("opacity", "")) == 0 or "opacity" in unseen,
    }
    for name, is_off in switches.items():
        if own.get(name, "inherit") != "inherit":
            (unseen.add if is_off else unseen.discard)(name)
    family, lines = own.get("font-family", "inherit"), own.get("text-decoration", "")
    look = replace(
        outer.look,
        font=outer.look.font if family == "inherit" else symbol_font(family.partition(",")[0]),
        struck=outer.look.struck or "line-through" in lines,
        overlined=outer.look.overlined or "overline" in lines,
        underlined=outer.look.underlined or "underline" in lines,
        blends=colour is not None and colour == background,
    )
    added = {name: value for name, value in own.items() if name.startswith("--")}
    return Style(
        look,
        frozenset(unseen),
        colour,
        background,
        outer.variables | added if added else outer.variables,
        own.get("list-style", outer.marker),
        stacks=bool(re.search("flex|grid", own.get("display", ""))),
    )


@lru_cache(maxsize=256)
def _colour(value: str) -> tuple[float, ...] | None:
    # rgb(0 0 0 / 0) is rgba(0, 0, 0, 0)
    if modern := re.fullmatch(r"(rgb|hsl)a?\(([^,/]+)(?:/(.+))?\)", value[:100]):
        value = f"{modern[1]}a({', '.join(modern[2].split())}, {modern[3] or 1})"
    colour = parse_color(value[:100])
    return tuple(colour) if isinstance(colour, tuple) else None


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
    if not apart and (element.tag not in BLOCKS or "inline" in display) and (level := _level(element, own)):
        inner = element.makeelement(level)
        inner.text, element.text = element.text, None
        inner.extend(list(element))
        element.append(inner)
    apart |= display == "inline-block" and (pixels(own.get("width", "")) or 0) >= 6 and not _words(element)
    for side in ("left", "right"):
        if apart or sum(pixels(own.get(f"{kind}-{side}", "")) or 0 for kind in ("margin", "padding")) >= 6:
            gap = element.makeelement("br")
            _prepend(element, gap) if side == "left" else element.append(gap)


def _level(element: Element, own: Declared) -> Level | None:
    align = own.get("vertical-align", "")
    named = " ".join(
        (align, *(value for name, value in own.items() if name.startswith(("font-var", "font-feat"))))
    )
    if match := re.search(r"\b(?:su(?:per|ps)|(su(?:bs?))|sinf)\b", named):
        return "sub" if match[1] or match[0] == "sinf" else "sup"
    if len(_words(element)) > 12 or next(element.iter("sub", "sup"), None) is not None:
        return None  # a layout's nudge, not a script
    height = pixels(align) or 0
    if own.get("position") == "relative":
        height += -(pixels(own.get("top", "")) or 0) or pixels(own.get("bottom", "")) or 0
    if moved := re.search(r"translate(?:y\(|\([^,]*, *)([^)]+)\)", own.get("transform", "")):
        height -= pixels(moved[1]) or 0
    size = own.get("font-size", "")
    if "small" in size or element.tag == "small" or (pixels(size) or 16) < 14:
        height += {"top": 4, "text-top": 4, "bottom": -4, "text-bottom": -4}.get(align, 0)
    return None if abs(height) < 2.5 else "sup" if height > 0 else "sub"


def _generated(element: Element, declared: Declared, outer: Style) -> Element | None:
    """What ::before or ::after adds, such as a unit or a sign."""
    own = _with_variables(declared, outer)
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
    _show(added, _computed(own, outer))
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


def _words(element: Element) -> str:
    return "".join(_texts(element)).strip()


def _left_of(element: Element) -> str:
    before, parent = element.getprevious(), element.getparent()
    if before is None:
        return "" if parent is None else parent.text or ""
    return before.tail or ("" if before.tag in ("sub", "sup") else "".join(_texts(before)))


def _is_mark(link: Element, own: Declared) -> bool:
    """A link to a note that only its colour parts from the number before it."""
    joined = _left_of(link)[-1:] + "".join(_texts(link))[:1]
    raised = _level(link, own) or next(link.iter("sub", "sup"), None) is not None
    return bool(re.fullmatch(r"\d\d", joined)) and not raised


def _joins_digits(element: Element) -> bool:
    """Whether it begins or ends in the middle of a run of digits."""
    text, left = "".join(_texts(element)), _left_of(element)
    return bool(
        re.fullmatch(r"\d[\d−-]", left[-1:] + text[:1])
        or re.fullmatch(r"\d\d", text[-1:] + (element.tail or "")[:1])
    )
