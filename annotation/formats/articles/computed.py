"""What an element's CSS means for its text: whether it shows, in which `Format`, and at which level."""

import re
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from tinycss2.color3 import parse_color

from annotation.formats.articles.stylesheets import Declared, pixels
from annotation.formats.base.fonts import symbol_font
from annotation.formats.base.text import PLAIN, Element, Format, Level, words_in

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
# Most elements have only properties that can't change their text, can't hide it, or can't shift it.
LAYOUT = frozenset(
    {"width", "height", "vertical-align", "padding-left", "padding-right", "margin-left", "margin-right"}
)
HIDING = frozenset(
    {"display", "visibility", "position", "overflow", "text-indent", "transform", "content-visibility"}
)
SHIFTING = frozenset(
    {
        "vertical-align",
        "position",
        "transform",
        "font-variant",
        "font-variant-position",
        "font-feature-settings",
    }
)
SHRUNK = re.compile(r"scale[xy]?\(0[,)]")
WHITE = (1, 1, 1, 1)


class Style(Struct, frozen=True, eq=False):
    """What an element hands down to its children."""

    look: Format = PLAIN
    unseen: frozenset[str] = frozenset()  # the properties that keep its text from showing
    colour: Any = None
    background: Any = WHITE  # None where it is not one known colour
    variables: dict[str, str] = {}
    marker: str = ""
    stacks: bool = False  # its children are laid out as blocks


def given_by_markup(element: Element) -> Declared:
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


def with_variables(own: Declared, outer: Style) -> Declared:
    if not own or "var(" not in "".join(own.values()):
        return own

    def known(use: re.Match[str]) -> str:
        return own.get(use[1].lower(), outer.variables.get(use[1].lower(), use[2] or ""))[:200]

    return {name: re.sub(r"var\( *([\w-]+) *(?:, *([^()]*))?\)", known, value) for name, value in own.items()}


def is_closed(own: Declared) -> bool:
    return (
        own.get("display") == "none"
        or own.get("visibility") == "hidden"
        or pixels(own.get("opacity", "")) == 0
    )


def is_gone(element: Element, own: Declared) -> bool:
    """Whether it shows nothing and takes no room, as text for screen readers and sorting doesn't."""
    if HIDING.isdisjoint(own):
        return False
    if element.tag in FRAME and own.get("visibility") == "collapse" and element.tag not in ("td", "th"):
        return True
    if element.tag in ("caption", "col", "colgroup", "head", "title"):
        return False  # a hidden caption is still the caption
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


def computed(own: Declared, outer: Style) -> Style:
    return outer if LAYOUT.issuperset(own) and not outer.stacks else _computed(tuple(own.items()), outer)


@lru_cache(maxsize=256)  # a table's cells repeat a few styles
def _computed(declared: tuple[tuple[str, str], ...], outer: Style) -> Style:
    own = dict(declared)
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


def level_of(element: Element, own: Declared) -> Level | None:
    if SHIFTING.isdisjoint(own):
        return None
    align = own.get("vertical-align", "")
    named = " ".join(
        (align, *(value for name, value in own.items() if name.startswith(("font-var", "font-feat"))))
    )
    if match := re.search(r"\b(?:su(?:per|ps)|(su(?:bs?))|sinf)\b", named):
        return "sub" if match[1] or match[0] == "sinf" else "sup"
    if len(words_in(element)) > 12 or next(element.iter("sub", "sup"), None) is not None:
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
