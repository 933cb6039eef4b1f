"""A web page's bytes as markup, and its formulas, controls and pictures as plain parts of that."""

import email.policy
import re
from base64 import b64decode
from contextlib import suppress
from urllib.parse import unquote

from bs4.dammit import EncodingDetector
from lxml import etree

from annotation.formats.base import images, limits
from annotation.formats.base.encodings import decoded
from annotation.formats.base.tex import replace_with_mathml
from annotation.formats.base.text import Element, doubt_in, empty, words_in
from modelling.core.errors import UserError

# KaTeX, MathJax and MediaWiki draw a formula in one way, and give it as MathML too.
TYPESET = re.compile(r"(?:^| )(?:katex|mwe-math-element|MathJax(?:_[A-Z]\w+)?|mjx-chtml)(?: |$)")
# The parser would keep these, and then refuse any change to the text that holds them.
CONTROL = re.compile(
    r"(?i)[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#0*(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d);?|&#x0*(?:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-f]);?"
)
EMBEDDED = ("svg", "canvas", "object", "embed", "iframe", "video", "audio", "meter", "progress")
CHARACTER_FILE = re.compile(r"(?:^|/)char_(?!d[89a-f]|00[01]|fff)([\da-f]{4})\.gif$")  # as the RSC names them
BONDS = {"double bond": "=", "triple bond": "≡"}
FRACTION = re.compile(r"(?:^| )[ms]?frac(?:tion)?(?: |$)")
ICON = re.compile(r"(?:^| )(?:fa[srb]?|bi|glyphicon|icon)(?:[ -]|$)")
NAME_ENCODING = "save it as UTF-8, or name its encoding before its suffix, as in page.windows-1252.html"


def parse_page(data: bytes, encoding: str | None = None) -> Element:
    limits.check(data.count(b"<"), limits.XML_TAGS, "tags in a document")
    text = decoded(data, encoding or EncodingDetector.find_declared_encoding(data, is_html=True))
    if text is None:
        raise UserError(f"It is not a web page in UTF-8, or in an encoding that it names: {NAME_ENCODING}.")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False)
    # Unlike a browser, the parser would stop at </html>, and let an unclosed <b> swallow the cells after it.
    mended = re.sub(r"(?i)</(?:html|body)>", "", text)
    mended = re.sub(r"(?i)<(?=t[dhr][\s>])", "</td></th><", mended)
    mended = re.sub(r"(?i)<(?=tr[\s>])", "</tr><", mended)
    mended = re.sub(r"(?i)<(?=t(?:head|body|foot)[\s>])", "</td></th></tr></thead></tbody></tfoot><", mended)
    mended = CONTROL.sub(lambda control: " " if control[0].isspace() else "\ufffd", mended)
    root = etree.fromstring(mended.encode(errors="replace") or b" ", parser)
    if parser.error_log.filter_from_fatals():
        raise UserError("It is over the limit of 256 levels of nesting, or of 10 MB in one run of text.")
    if root is None or "<" not in text or "\0" in text[:1000]:
        raise UserError("It is not a web page.")
    _, opened, rest = text.lower().rpartition("<table")
    if opened and not re.search(r"</(?:table|body|html)", rest):
        raise UserError("It is cut off in the middle of a table.")
    return root


def parse_archive(data: bytes) -> Element:
    """The page in an MHTML archive."""
    page = email.message_from_bytes(data.lstrip(), policy=email.policy.default).get_body(("html",))
    if page is None or not isinstance(markup := page.get_payload(decode=True), bytes):
        raise UserError("It holds no web page.")
    return parse_page(markup, page.get_content_charset())


def imply_rows(root: Element) -> None:
    """A browser gives a row to cells that lack one, and a body to rows, and selectors count on both."""
    for tags, parents, implied in (
        (("td", "th"), ("table", "thead", "tbody", "tfoot"), "tr"),
        (("tr",), ("table",), "tbody"),
    ):
        for element in list(root.iter(*tags)):
            if (parent := element.getparent()) is not None and parent.tag in parents:
                holder = element.getprevious()
                if holder is None or holder.tag != implied or not holder.get("data-implied"):
                    element.addprevious(holder := element.makeelement(implied, {"data-implied": "yes"}))
                holder.append(element)


def simplify_formulas(root: Element) -> None:
    """Leaves one form of each formula, in MathML."""
    for script in list(root.iter("script")):
        if not (kind := script.get("type", "")).startswith("math/"):
            continue
        for drawing in script.itersiblings(preceding=True):
            if (drawing.tail or "").strip() or not TYPESET.search(drawing.get("class", "")):
                break
            empty(drawing, "span")
        if kind.startswith("math/tex"):
            replace_with_mathml(script)
        else:
            inner = etree.fromstring(f"<div>{script.text or ''}</div>", etree.HTMLParser())
            empty(script, "span")
            script.extend(inner.iterfind("body/div/*"))
    for holder in list(root.iter("span", "div", "mjx-container")):
        if holder.tag != "mjx-container" and not TYPESET.search(holder.get("class", "")):
            continue
        if (math := holder.find(".//math")) is not None:
            empty(holder, "span")
            math.tail = None
            math.attrib.clear()
            holder.append(math)
        elif len(holder):
            doubt_in(
                holder, "It holds a typeset formula without its source, so the order of its parts is lost."
            )


def simplify_controls(root: Element) -> None:
    """In tables, gives each control the text that it shows, and what can't be read a doubt."""
    for element in list(root.iterfind(".//table//*")):
        tag, kind = element.tag, element.get("type", "text").lower()
        if tag == "input" and kind in ("checkbox", "radio"):
            _as_text(element, "☐" if element.get("checked") is None else "☒")
        elif tag == "input" and kind not in ("hidden", "password", "image"):
            _as_text(element, f" {element.get('value', '')} ")
        elif tag == "select":
            options = list(element.iter("option"))
            chosen = [option for option in options if option.get("selected") is not None] or options[:1]
            _as_text(element, f" {', '.join(option.text or '' for option in chosen)} ")
        elif tag == "details" and element.get("open") is None:
            element.text, element[:] = None, element.findall("summary")[:1]
            for summary in element:
                summary.tail = None
        elif tag == "q":
            element.text = f"“{element.text or ''}"
            etree.SubElement(element, "span").text = "”"
        elif tag == "img" and re.fullmatch("[^\0-\x7f]|[<>=+~-]", sign := element.get("alt", "").strip()):
            _as_text(element, sign)  # older journals print ± and μ as pictures
        elif tag == "img" and (code := CHARACTER_FILE.search(element.get("src", ""))):
            _as_text(element, _pictured_character(chr(int(code[1], 16)), element.get("alt", "")))
        elif tag in EMBEDDED and element.get("aria-hidden") != "true":
            _as_text(element, " ")
            doubt_in(element, "It holds a drawing or an embedded object, which was not read.")
        elif tag in EMBEDDED:
            _as_text(element, "")


def doubt_drawn_signs(root: Element) -> None:
    """Once styles are resolved: icons and fraction bars that a style sheet draws, and no text stands for."""
    for element in root.iterfind(".//td//*[@class]"):
        classes = element.get("class", "")
        if FRACTION.search(classes) and len(element) > 1 and not re.search("[/⁄∕]", words_in(element)):
            doubt_in(element, "It holds a fraction that is drawn, not written.")
        elif (
            ICON.search(classes) and element.tag != "img" and not words_in(next(element.iterancestors("td")))
        ):
            doubt_in(element, "It holds an icon whose meaning is not known.")


def name_images(root: Element) -> dict[str, tuple[str, bytes]]:
    """Turns the addresses of images into their names. Returns the images that the page holds itself."""
    embedded: dict[str, tuple[str, bytes]] = {}
    for number, image in enumerate(root.iterfind(".//table//img"), 1):
        source = image.get("src", "")
        name = unquote(source.partition("?")[0])
        if source.startswith("data:"):
            name = f"embedded image {number}"
            with suppress(UserError, ValueError):  # then it shows as a placeholder
                embedded[name] = images.to_png(b64decode(source.partition(",")[2]))
        image.set("src", "".join(filter(str.isprintable, name)))
    return embedded


def _pictured_character(character: str, description: str) -> str:
    return next((sign for name, sign in BONDS.items() if name in description), character)


def _as_text(element: Element, text: str) -> None:
    """It keeps its attributes, by which it may yet be hidden."""
    element.tag, element.text, element[:] = "span", text, []
