"""Web pages, as a browser, a publisher or Word saves them."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import IO

from annotation.formats.articles import web_page
from annotation.formats.articles.styles import resolve_styles
from annotation.formats.articles.stylesheets import FindSheet, no_sheet
from annotation.formats.base import images, limits
from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.base.drafts import Block, Draft, Role, assemble, is_caption
from annotation.formats.base.encodings import named_encoding
from annotation.formats.base.furniture import drop_furniture, leave_out
from annotation.formats.base.markup import blocks, read_draft
from annotation.formats.base.text import Element, Markup
from annotation.formats.patents import google
from modelling.core.errors import UserError
from modelling.core.tables import Table
from modelling.core.wording import counted

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = """p div br hr li dt dd tr td th table caption figure figcaption section article header footer pre
blockquote center address aside main form fieldset legend details summary button textarea ul ol dl"""
MARKUP = Markup(
    breaks=frozenset([*HEADINGS, *BLOCKS.split()]),
    hidden=frozenset({"head", "script", "style", "template", "nav"}),
    images={"img": "src"},
)
WRAPPER = re.compile(r"table|tbl", re.IGNORECASE)
MOST_WRAPPED = 3000  # characters; with more beside the table, the element is a page and not a wrapper
HIDDEN = "It is hidden, or part of a menu."


def read(file: IO[bytes], name: str, find: FindSheet = no_sheet) -> Iterator[SourceDocument | Skipped]:
    """`find` gives the style sheets that were saved beside the page."""
    stem, encoding = named_encoding(name)
    root = web_page.parse_page(file.read(), encoding)
    if google.is_patent(root):
        yield from google.read_page(root, name)
        return
    if root.find(".//tgroup") is not None and root.find(".//td") is None:
        raise UserError("It is XML, not a web page: rename it to end in .xml.")
    page = Page(root, find)
    yield from (Skipped(name, "It only lays out the page.", stem, table_id) for table_id in page.layouts)
    document = assemble(stem, page.parts())
    document.title = MARKUP.text(root.find("head/title")).plain
    document.language = root.get("lang", "").partition("-")[0].lower()
    remarks = [Skipped(name, reason, stem, table_id) for table_id, reason in page.drop_hidden(document)]
    remarks += drop_furniture(document, name)
    images.attach(document, page.embedded.get)
    yield document
    yield from remarks
    for figure in root.iter("div", "figure"):
        pictured = not page.held[figure] and figure.find("img") is not None
        if pictured and WRAPPER.search(figure.get("class", "")) and is_caption(MARKUP.text(figure)):
            yield Skipped(name, "The page has only a picture of this table.", stem, figure.get("id", ""))


class Page:
    """A page's tables, once its markup says what a browser shows."""

    def __init__(self, root: Element, find: FindSheet = no_sheet) -> None:
        limits.check(sum(1 for _ in root.iter("table")), limits.TABLES, "tables in a page")
        web_page.imply_rows(root)
        web_page.simplify_formulas(root)
        web_page.simplify_controls(root)
        self.root, self.hidden = root, resolve_styles(root, find)
        web_page.doubt_drawn_signs(root)
        self.embedded = web_page.name_images(root)
        tables = list(root.iter("table"))
        self.held = Counter(ancestor for table in tables for ancestor in table.iterancestors())
        self.drafts: dict[Element, Draft] = {}
        self.roles: dict[Element, Role] = dict.fromkeys(root.iter(*HEADINGS), "heading")
        self.layouts: list[str] = []
        ids: set[str] = set()
        for number, table in enumerate(tables, 1):
            wrappers = _wrappers(table, self.held)
            given = (element.get("id") for element in (table, *reversed(wrappers)))
            table_id = next(filter(None, given), f"table-{number}")
            table_id += f"-{number}" if table_id in ids else ""
            ids.add(table_id)
            if _is_layout(table, self.held):
                self.layouts.append(table_id)
            else:
                self._add(table, table_id, wrappers)

    def _add(self, table: Element, table_id: str, wrappers: list[Element]) -> None:
        draft = self.drafts[table] = read_draft(table_id, [table], MARKUP)
        draft.caption = MARKUP.text(table.find("caption"))
        if table in self.hidden.columns:
            draft.caption = draft.caption.doubted("The page folds away one of its columns, which was read.")
        for inner in (table, *wrappers[:-1]) if wrappers else ():
            self.roles |= dict.fromkeys(inner.itersiblings(preceding=True), "caption")
            for after in inner.itersiblings():
                self.roles[after] = "caption" if after.tag == "figcaption" else "note"

    def parts(self) -> list[Block | Draft]:
        return blocks(self.root, MARKUP, self.drafts, self.roles)

    def drop_hidden(self, document: SourceDocument) -> list[tuple[str, str]]:
        """Returns remarks by table. A hidden one stays if no other shows, or if it has a label of its own."""
        hidden = {self.drafts[table].id for table in self.hidden.tables if table in self.drafts}
        tables = [table for table in document.items if isinstance(table, Table)]
        shown = {label for table in tables if table.id not in hidden for label in ("", table.label)}
        leave_out(document, {table.id: "" for table in tables if table.id in hidden and table.label in shown})
        kept = {table.id for table in document.items}
        remarks = []
        for table, draft in self.drafts.items():
            if draft.id not in kept:
                remarks.append((draft.id, HIDDEN))
            elif draft.id in hidden:
                remarks.append((draft.id, "It was read, though the page hides it at first."))
            if rows := self.hidden.rows[table]:
                remarks.append((draft.id, f"It was read without {counted(rows, 'hidden row')}."))
            if cells := self.hidden.cells[table]:
                remarks.append((draft.id, f"It was read without {counted(cells, 'hidden cell')}."))
        return remarks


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
