"""Web pages, as a browser, a publisher or Word saves them."""

import re
from base64 import b64decode
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePath
from typing import IO
from urllib.parse import unquote

from bs4 import UnicodeDammit
from lxml import etree

from annotation.formats.base import images, limits
from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.base.drafts import Draft, Role, assemble, is_caption
from annotation.formats.base.markup import blocks, read_draft
from annotation.formats.base.text import Element, Format, Markup, restyle
from annotation.formats.patents import google
from modelling.core.errors import UserError

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = (
    "p div br li dt dd tr td th table caption figure figcaption section article header footer pre blockquote"
)
HIDDEN = "head script style template nav annotation annotation-xml select del"
MARKUP = Markup(
    breaks=frozenset([*HEADINGS, *BLOCKS.split()]),
    hidden=frozenset(HIDDEN.split()),
    images={"img": "src"},
)
WRAPPER = re.compile(r"table|tbl", re.IGNORECASE)
SCRIPT = re.compile(r"vertical-align:\s*(su[bp])|^(?:\S+_)?(su[bp])(?:er)?(?:script|_ref)?$", re.IGNORECASE)
SYMBOL_FONT = re.compile(r"""(?<![\w-])font-family:\s*["']?symbol\b""", re.IGNORECASE)
MOST_WRAPPED = 3000  # characters; with more beside the table, the element is a page and not a wrapper


def read(file: IO[bytes], name: str) -> Iterator[SourceDocument | Skipped]:
    root = _parse(file.read())
    if google.is_patent(root):
        yield from google.read_page(root, name)
        return
    embedded = _simplify(root)
    if root.find(".//tgroup") is not None and root.find(".//td") is None:
        raise UserError("It is XML, not a web page: rename it to end in .xml.")
    stem = PurePath(name).stem
    tables = list(root.iter("table"))
    limits.check(len(tables), limits.TABLES, "tables in a page")
    held = Counter(ancestor for table in tables for ancestor in table.iterancestors())
    drafts: dict[Element, Draft] = {}
    roles: dict[Element, Role] = dict.fromkeys(root.iter(*HEADINGS), "heading")
    ids: set[str] = set()
    for number, table in enumerate(tables, 1):
        wrappers = _wrappers(table, held)
        table_id = next(filter(None, (e.get("id") for e in (table, *reversed(wrappers)))), f"table-{number}")
        table_id += f"-{number}" if table_id in ids else ""
        ids.add(table_id)
        if _is_layout(table, held):
            yield Skipped(name, "It only lays out the page.", stem, table_id)
            continue
        drafts[table] = read_draft(table_id, [table], MARKUP)
        drafts[table].caption = MARKUP.text(table.find("caption"))
        for inner in (table, *wrappers[:-1]) if wrappers else ():
            roles |= dict.fromkeys(inner.itersiblings(preceding=True), "caption")
            for after in inner.itersiblings():
                roles[after] = "caption" if after.tag == "figcaption" else "note"

    document = assemble(stem, blocks(root, MARKUP, drafts, roles))
    document.title = MARKUP.text(root.find("head/title")).plain
    document.language = root.get("lang", "").partition("-")[0].lower()
    images.attach(document, embedded.get)
    yield document
    shown = {table.id for table in document.items}
    for draft in drafts.values():
        if draft.id not in shown:
            yield Skipped(name, "It is hidden, or part of a menu.", stem, draft.id)
    for figure in root.iter("div", "figure"):
        pictured = not held[figure] and figure.find("img") is not None
        if pictured and WRAPPER.search(figure.get("class", "")) and is_caption(MARKUP.text(figure)):
            yield Skipped(name, "The page has only a picture of this table.", stem, figure.get("id", ""))


def _parse(data: bytes) -> Element:
    limits.check(data.count(b"<"), limits.XML_TAGS, "tags in a document")
    decoded = UnicodeDammit(data, is_html=True, user_encodings=["utf-8"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or ""
    if not (decoded.declared_html_encoding or encoding.startswith("utf")):
        raise UserError("It is not a web page in UTF-8, and names no other encoding: save it as UTF-8.")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False)
    # Unlike a browser, the parser would stop at </html>, and let an unclosed <b> swallow the cells after it.
    mended = re.sub(r"(?i)</(?:html|body)>", "", text)
    mended = re.sub(r"(?i)(?=<t[dhr][\s>])", "</td></th>", mended)
    mended = re.sub(r"(?i)(?=<tr[\s>])", "</tr>", mended)
    root = etree.fromstring(mended.encode(errors="replace") or b" ", parser)
    if parser.error_log.filter_from_fatals():
        raise UserError("It is over the limit of 256 levels of nesting, or of 10 MB in one run of text.")
    if root is None or "<" not in text or "\0" in text[:1000]:
        raise UserError("It is not a web page.")
    _, opened, rest = text.lower().rpartition("<table")
    if opened and not re.search(r"</(?:table|body|html)", rest):
        raise UserError("It is cut off in the middle of a table.")
    return root


def _simplify(root: Element) -> dict[str, tuple[str, bytes]]:
    """Turns styled scripts into tags, and images into their names. Returns the images that the page holds."""
    for cell in list(root.iter("td", "th")):  # a browser gives cells that lack a row one of their own
        if (parent := cell.getparent()) is not None and parent.tag in ("table", "thead", "tbody", "tfoot"):
            row = cell.getprevious()
            if row is None or not row.get("data-implied"):
                cell.addprevious(row := cell.makeelement("tr", {"data-implied": "yes"}))
            row.append(cell)
    embedded: dict[str, tuple[str, bytes]] = {}
    for element in root.iterfind(".//table//*"):
        unseen = element.get("hidden") is not None or re.search(r"display:\s*none", element.get("style", ""))
        if unseen and element.tag not in ("td", "th", "tr", "tbody", "table"):
            element.tag = "template"  # such as a sort key
    for span in root.iter("span", "font"):
        if SYMBOL_FONT.search(span.get("style", "")) or span.get("face", "").lower() == "symbol":
            for part in list(span.iter("*")):  # or Word's μM would be read as mM
                restyle(part, Format(font="symbol"))
        if match := SCRIPT.search(span.get("style", "")) or SCRIPT.search(span.get("class", "")):
            span.tag = (match[1] or match[2]).lower()
    for number, image in enumerate(root.iterfind(".//table//img"), 1):
        source = image.get("src", "")
        name = unquote(source.partition("?")[0])
        if source.startswith("data:"):
            name = f"embedded image {number}"
            with suppress(UserError, ValueError):  # then it shows as a placeholder
                embedded[name] = images.to_png(b64decode(source.partition(",")[2]))
        image.set("src", "".join(filter(str.isprintable, name)))
    return embedded


def _is_layout(table: Element, held: Counter[Element]) -> bool:
    if table.get("role") in ("presentation", "none"):
        return True
    if not held[table] or table.xpath("caption|thead|tr/th|tbody/tr/th"):
        return False
    return not table.xpath("(tr|tbody/tr)[count(td[not(.//table)]) > 1]")


def _wrappers(table: Element, held: Counter[Element]) -> list[Element]:
    """The table's ancestors, up to the one that holds it with its caption and notes; empty if none does."""
    chain: list[Element] = []
    found = own = 0
    for ancestor in table.iterancestors():
        if held[ancestor] > 1 or ancestor.tag in ("body", "html", "td") or len(chain) == 4:
            break
        own = own or len("".join(table.itertext()))  # type: ignore[arg-type]
        if len("".join(ancestor.itertext())) - own > MOST_WRAPPED:  # type: ignore[arg-type]
            break
        chain.append(ancestor)
        if ancestor.tag == "figure" or WRAPPER.search(ancestor.get("class", "")):
            found = len(chain)
    return chain[:found]
