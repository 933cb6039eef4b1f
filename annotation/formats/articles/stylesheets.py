"""The CSS cascade of a page, for the properties that bear on what its text says."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import count, pairwise
from operator import itemgetter
from typing import Any

import cssselect2
import tinycss2

from annotation.formats.base import limits
from annotation.formats.base.text import Element

Declared = dict[str, str]
Declarations = tuple[tuple[str, str, bool], ...]  # property, value and whether it is !important
FindSheet = Callable[[str], bytes | None]

PROPERTIES = re.compile(
    r"--.*|display|visibility|opacity|content|float|position|top|bottom|left|width|height|overflow|clip(?:-path)?"
    r"|font(?:-family|-size|-variant|-variant-position|-feature-settings)?|color|background(?:-color|-image)?"
    r"|vertical-align|text-(?:decoration|decoration-line|indent)|transform|unicode-bidi|list-style(?:-type)?"
    r"|(?:margin|padding)(?:-left|-right|-inline(?:-start|-end)?)?|max-(?:width|height)|content-visibility"
    r"|border-top(?:-style)?|mso-hide"
)
ROW_OF_TYPE = re.compile(r"(\btr:[a-z-]+)-of-type")
SIBLING_STEPS = 5_000_000
SCREEN = 1280  # pixels across the window in which a page is taken to be shown
PIXELS = {
    "px": 1,
    "pt": 4 / 3,
    "em": 16,
    "rem": 16,
    "ex": 8,
    "ch": 8,
    "%": 0.16,
    "mm": 3.8,
    "cm": 38,
    "in": 96,
}
# What class names usually mean, for pages that were saved without their style sheets.
USUAL = """
.sup, .super, .superscript, .sup_ref, [class$="_sup"], [class$="_superscript"] { vertical-align: super }
.sub, .subscript, .sub_ref, [class$="_sub"], [class$="_subscript"] { vertical-align: sub }
.frac > .num { vertical-align: super }
.frac > .den { vertical-align: sub }
.sr-only, .visually-hidden, .visuallyhidden, .screen-reader-text, .sortkey { display: none }
"""
USUAL_IF_LINKED = """
:is(.hidden, .d-none, .hide):not([class*=":"], [class*="d-sm"], [class*="d-md"], [class*="d-lg"])
    { display: none }
.invisible { visibility: hidden }
.strike, .strikethrough, .line-through { text-decoration: line-through }
.overline { text-decoration: overline }
.symbol { font-family: Symbol }
"""


def no_sheet(address: str) -> None:
    return None


@lru_cache(maxsize=256)
def pixels(length: str) -> float | None:
    match = re.fullmatch(r"([+-]?\d{0,9}\.?\d{1,20})([a-z%]*)", length)
    return float(match[1]) * PIXELS.get(match[2], 1) if match else None


def wrapped(root: Element) -> Iterator[Any]:
    """Its elements, for selectors to match."""
    steps = count(1)

    class Wrapper(cssselect2.ElementWrapper):
        @property
        def previous_siblings(self) -> Iterator[Any]:
            """Nearest first. The library would keep a list of them for each of a table's rows."""
            sibling = self
            while (sibling := sibling.previous) is not None:
                limits.check(next(steps), SIBLING_STEPS, "comparisons of siblings in its style sheets")
                yield sibling

    return Wrapper.from_html_root(root).iter_subtree()


class Cascade:
    """`incomplete` says that the page links a style sheet that didn't come with it."""

    def __init__(self, root: Element, find: FindSheet) -> None:
        self.find, self.matcher = find, cssselect2.Matcher()
        self.classes = {name for element in root.iter("*") for name in element.get("class", "").split()}
        self.styled: set[str] = set()  # the classes that some rule names
        self.incomplete = False
        self.opened: set[str] = set()
        self.size = 0
        for element in root.iter("style", "link"):
            if not _on_screen(element.get("media", "")) or element.get("disabled") is not None:
                continue
            if element.tag == "style":
                self._add(tinycss2.parse_stylesheet(self._counted(element.text or ""), True, True))
            elif element.get("rel", "").lower() == "stylesheet":
                self._link(element.get("href", ""))
        self.has_rules = bool(self.matcher.order)
        self.classes -= self.styled
        if self.classes:
            self._add(tinycss2.parse_stylesheet(USUAL + USUAL_IF_LINKED * self.incomplete, True, True))

    def declared(self, wrapper: Any) -> dict[str | None, Declared]:
        """The winning values for the element, under None, and for its pseudo-elements."""
        rules = self.matcher.match(wrapper) if self.has_rules or wrapper.etree_element.get("class") else ()
        matched = [(pseudo, declarations) for _, _, pseudo, declarations in rules]
        if style := wrapper.etree_element.get("style"):
            matched.append((None, _inline(style)))
        return _winning(tuple(matched))

    def _counted(self, sheet: Any) -> Any:
        self.size += len(sheet)
        limits.check_size(self.size, limits.STYLE_BYTES, "for the style sheets of a page")
        return sheet

    def _link(self, address: str) -> None:
        if address in self.opened or "//fonts." in address:
            return
        self.opened.add(address)
        if len(self.opened) > 200 or (data := self.find(address)) is None:
            self.incomplete = True
            return
        self._add(tinycss2.parse_stylesheet_bytes(self._counted(data), skip_comments=True)[0])

    def _add(self, rules: Iterable[Any]) -> None:
        for rule in rules:
            with suppress(cssselect2.SelectorError, RecursionError):  # a browser ignores such a rule too
                if rule.type == "qualified-rule":
                    self._add_rule(rule.prelude, rule.content)
                elif rule.type == "at-rule":
                    self._add_group(rule)

    def _add_group(self, rule: Any) -> None:
        kind, condition = rule.lower_at_keyword, tinycss2.serialize(rule.prelude).strip()
        if kind == "import" and (address := re.match(r"""(?:url\()?["']?([^"')]*)["']?\)?(.*)""", condition)):
            if _on_screen(address[2]):
                self._link(address[1])
            return
        if _applies(rule):
            self._add(tinycss2.parse_rule_list(rule.content, True, True))

    def _add_rule(self, prelude: list[Any], content: list[Any]) -> None:
        used = []
        for tokens in _selectors(prelude):
            named = {b.value for a, b in pairwise(tokens) if a == "." and b.type == "ident"}
            # Most rules of a site's sheet are for other pages, and compiling them is what takes time.
            if named <= self.classes:
                self.styled |= named
                # A row's siblings are all rows, and counting them by type takes quadratic time.
                used.append(ROW_OF_TYPE.sub(r"\1-child", tinycss2.serialize(tokens)))
        if used and (declarations := _declarations(content)):
            for text in used:
                with suppress(cssselect2.SelectorError):  # the library lacks some that browsers know
                    for selector in cssselect2.compile_selector_list(text):
                        self.matcher.add_selector(selector, declarations)
        if used and any(token.type == "{} block" for token in content):
            self._add_nested(self._counted(f":is({', '.join(used)})"), content)

    def _add_nested(self, parent: str, content: list[Any]) -> None:
        for rule in tinycss2.parse_blocks_contents(content, True, True):
            if rule.type == "at-rule" and _applies(rule):
                self._add_rule(tinycss2.parse_component_value_list(self._counted(parent)), rule.content)
            elif rule.type == "qualified-rule":
                for own in map(tinycss2.serialize, _selectors(rule.prelude)):
                    limits.check_size(len(parent) * own.count("&"), limits.STYLE_BYTES, "for a selector")
                    whole = own.replace("&", parent) if "&" in own else f"{parent} {own}"
                    self._add_rule(tinycss2.parse_component_value_list(self._counted(whole)), rule.content)


@lru_cache(maxsize=256)  # a table's cells match the same few rules
def _winning(matched: tuple[tuple[str | None, Declarations], ...]) -> dict[str | None, Declared]:
    found: dict[str | None, Declared] = {}
    for important in (False, True):
        for pseudo, declarations in filter(itemgetter(1), matched):
            found.setdefault(pseudo, {}).update((k, v) for k, v, i in declarations if i == important)
    return found


def _applies(group: Any) -> bool:
    kind, condition = group.lower_at_keyword, tinycss2.serialize(group.prelude).strip()
    if not group.content or kind not in ("media", "container", "supports", "layer"):
        return False
    return not condition.startswith("not") if kind == "supports" else kind == "layer" or _on_screen(condition)


def _selectors(prelude: list[Any]) -> Iterator[list[Any]]:
    commas = [-1, *(at for at, token in enumerate(prelude) if token == ","), len(prelude)]
    return (prelude[start + 1 : end] for start, end in pairwise(commas))


def _on_screen(queries: str) -> bool:
    def holds(query: str) -> bool:
        if query.startswith("not "):
            return not holds(query[4:])
        if re.search(r"\b(?:print|speech|handheld|portrait|dark|forced-colors|contrast)\b", query):
            return False
        bounds = re.findall(r"(min|max)-(?:device-)?width *: *([\d.a-z]+)", query)
        bounds += [
            ("max" if s == "<" else "min", n) for s, n in re.findall(r"width *([<>])=? *([\d.a-z]+)", query)
        ]
        return all(((pixels(length) or 0) <= SCREEN) == (side == "min") for side, length in bounds)

    return any(holds(query.strip()) for query in queries.lower().split(","))


@lru_cache(maxsize=1024)
def _inline(style: str) -> Declarations:
    with suppress(RecursionError):
        return _declarations(style)
    return ()


def _declarations(block: Any) -> Declarations:
    found = []
    for each in tinycss2.parse_blocks_contents(block, True, True):
        if each.type != "declaration" or not PROPERTIES.fullmatch(name := each.lower_name):
            continue
        value = tinycss2.serialize(each.value).strip()
        value = value if name == "content" or name.startswith("--") else value.lower()
        found += [(longhand, part, each.important) for longhand, part in _longhands(name, value)]
    return tuple(found)


def _longhands(name: str, value: str) -> list[tuple[str, str]]:
    if name == "font":
        parts = re.search(r"(\b0\b|[\d.]+[a-z%]+|[a-z-]*(?:small|medium|large)r?)(?: */ *\S+)? +(.+)", value)
        return [("font-size", parts[1]), ("font-family", parts[2])] if parts else []
    if name in ("margin", "padding", "margin-inline", "padding-inline"):
        box, sides = name.removesuffix("-inline"), value.split() or ["0"]
        right = sides[min(1, len(sides) - 1)]
        left = sides[0] if name != box else sides[3] if len(sides) > 3 else right
        return [(f"{box}-left", left), (f"{box}-right", right)]
    name = name.replace("-inline-start", "-left").replace("-inline-end", "-right")
    short = {
        "text-decoration-line": "text-decoration",
        "background-color": "background",
        "list-style-type": "list-style",
    }
    return [(short.get(name, name), value)]
