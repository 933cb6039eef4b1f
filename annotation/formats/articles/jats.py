"""Journal articles in JATS, as PubMed Central and publishers supply them."""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import PurePath

from lxml import etree
from msgspec.structs import replace

from annotation.formats.articles.styles import resolve_styles
from annotation.formats.base.context import add_context
from annotation.formats.base.document import Passage, Skipped, SourceDocument
from annotation.formats.base.drafts import Block, Draft, Role
from annotation.formats.base.grid import Cell
from annotation.formats.base.markup import blocks, read_draft
from annotation.formats.base.tex import replace_with_mathml
from annotation.formats.base.text import Element, Markup, Text, doubt_in, join
from annotation.formats.patents import cals
from modelling.core.tables import Table

HREF = "{http://www.w3.org/1999/xlink}href"
BREAKS = "p break br hr title label list-item term def disp-formula sec fn td th entry preformat attrib"
HIDDEN = "object-id alt-text long-desc annotation annotation-xml ref-list index-term rt rp template"
NAMED_FONT = re.compile(r"(?i)^font[-_: ]+(symbol|wingdings(?: [23])?)$")
INLINE = """italic bold sc underline monospace roman sans-serif fixed-case overline strike styled-content
named-content xref ext-link uri email abbrev inline-formula chem-struct chem-struct-wrap alternatives
textual-form list def-list def-item disp-quote x target milestone-start milestone-end underline-start
underline-end ruby rb code span caption array table tgroup colspec colgroup col thead tbody tfoot tr row
supplementary-material inline-supplementary-material related-article related-object funding-source award-id
institution mixed-citation name surname given-names string-name year source volume fpage lpage etal fig"""
MARKUP = Markup(
    levels={"sub": "sub", "sup": "sup", "inf": "sub"},
    breaks=frozenset(BREAKS.split()),
    hidden=frozenset(HIDDEN.split()),
    images={"graphic": HREF, "inline-graphic": HREF},
    inline=frozenset(INLINE.split()),
)
HIDES_ROWS = "Rows that its styles hide were left out."
BEST_FORM = ["table", "math", "textual-form", "tex-math"]


def read_root(root: Element, name: str) -> Iterator[SourceDocument | Skipped]:
    _simplify(root)
    articles = [root] if root.tag == "article" else root.findall("article")
    for number, article in enumerate(articles, 1):
        fallback = PurePath(name).stem + (f"-{number}" if len(articles) > 1 else "")
        document = _article(article, fallback)
        yield document
        for array in article.iter("array"):
            if next(array.iterancestors("table-wrap"), None) is None:
                reason = "An array is text set in columns, not a table."
                yield Skipped(name, reason, document.name, array.get("id", ""))


def _simplify(root: Element) -> None:
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2].rpartition(":")[2]
    for formula in list(root.iter("inline-formula", "disp-formula")):
        if formula.find("math") is not None:
            etree.strip_elements(formula, "tex-math", "graphic", "inline-graphic", with_tail=False)
    for choice in list(root.iter("alternatives")):
        best = next((tag for tag in BEST_FORM if choice.find(tag) is not None), None)
        choice[:] = choice.findall(best) if best else list(choice)[:1]
    for tex in list(root.iter("tex-math")):
        replace_with_mathml(tex)
    labels = {note.get("id"): note.findtext("label") for note in root.iter("fn")}
    for wrap in list(root.iter("table-wrap")):
        for link in wrap.iter("xref"):
            _raise_mark(link, labels)
        for sign in wrap.iter("private-char"):
            sign.tag = "span"
            doubt_in(sign, "One of its characters is given only as a picture.")
        for content in wrap.iter("named-content", "styled-content"):
            if font := NAMED_FONT.search(content.get("content-type") or content.get("style-type", "")):
                content.set("style", f"font-family:{font[1]}")
        is_styled = wrap.xpath(".//*[@style or self::strike or self::overline or self::underline]")
        if is_styled and resolve_styles(wrap).rows.total():
            caption = wrap.find("caption")
            doubt_in(etree.SubElement(wrap, "caption") if caption is None else caption, HIDES_ROWS)


def _raise_mark(link: Element, labels: dict[str | None, str | None]) -> None:
    """Publishers' style sheets raise a note's mark, and set a citation apart, whether or not the XML does."""
    if next(link.iter("sup"), None) is not None or next(link.iterancestors("sup"), None) is not None:
        return
    if not len(link) and not link.text:
        link.text = labels.get(link.get("rid"))
    before = link.getprevious()
    left = link.getparent().text if before is None else before.tail or "".join(before.itertext())  # type: ignore[union-attr, arg-type]
    listed = before is not None and before.tag == "sup" and before.get("rid") and left in (",", "–", "-")
    if link.get("ref-type") in ("table-fn", "fn") or listed or re.search(r"\d$", left or ""):
        link.tag = "sup"
        if before is not None and before.tag == "sup" and not before.tail:  # an exponent, or another mark
            before.tail = " "


def _article(article: Element, fallback: str) -> SourceDocument:
    drafts: dict[Element, Draft] = {}
    ids: set[str] = set()
    for number, wrap in enumerate(article.iter("table-wrap"), 1):
        table_id = wrap.get("id") or f"table-{number}"
        drafts[wrap] = _draft(wrap, f"{table_id}-{number}" if table_id in ids else table_id)
        ids.add(table_id)
    tables = [draft.build() for draft in drafts.values()]

    roles: dict[Element, Role] = dict.fromkeys(article.iterfind(".//sec/title"), "heading")
    parts = [*article.iterfind("front//abstract"), *(part for part in article if part.tag != "front")]
    text = [
        Passage(item=part.id) if isinstance(part, Draft) else Passage(part.text.plain, part.role == "heading")
        for section in parts
        for part in blocks(section, MARKUP, drafts, roles)
    ]
    add_context(tables, text)
    _place_floats(article, tables)

    meta = "front/article-meta/"
    pmc = next(
        (e.text for e in article.iterfind(meta + "article-id") if "pmc" in e.get("pub-id-type", "")), ""
    )
    return SourceDocument(
        name=f"PMC{digits[0]}" if (digits := re.search(r"\d+", pmc or "")) else fallback,
        items=list(tables),
        title=MARKUP.text(article.find(meta + "title-group/article-title")).plain,
        date=_date(article.find(meta + "pub-date")),
        language=article.get("{http://www.w3.org/XML/1998/namespace}lang", "en").lower(),
        text=text,
    )


def _draft(wrap: Element, table_id: str) -> Draft:
    sources = [
        table for table in wrap.iter("table") if next(table.iterancestors("table", "table-wrap")) is wrap
    ]
    if any(source.find("tgroup") is not None for source in sources):
        lines = [line for source in sources for line in cals.read_lines(source, MARKUP)[0]]
        cells = [replace(cell, row=row) for row, line in enumerate(lines) for cell in line.cells]
        draft = Draft(id=table_id, cells=cells, header_end=sum(line.in_head for line in lines) or None)
    else:
        draft = read_draft(table_id, sources, MARKUP)
    # Whatever else the wrapper shows, such as a reaction scheme or a picture of the table, goes beneath.
    row = max((cell.row + cell.rows for cell in draft.cells), default=0)
    width = max((cell.column + cell.columns for cell in draft.cells), default=1)
    for child in wrap:
        if child.tag in (
            "graphic",
            "alternatives",
            "preformat",
            "list",
            "def-list",
            "array",
            "chem-struct-wrap",
        ):
            text = (
                Text(images=(child.get(HREF) or "image",)) if child.tag == "graphic" else MARKUP.text(child)
            )
            if child.find("table") is None:
                draft.cells.append(Cell(text, row, columns=width))
                row += 1
    group = next(wrap.iterancestors("table-wrap-group"), wrap)
    holders = dict.fromkeys((group, wrap))
    draft.label = " ".join(filter(None, (MARKUP.text(e.find("label")).plain for e in holders))).rstrip(".: ")
    draft.caption = join(MARKUP.text(holder.find("caption")) for holder in holders)
    for foot in wrap.iterchildren("table-wrap-foot", "attrib"):
        roles: dict[Element, Role] = dict.fromkeys(foot.iter("fn"), "note")
        draft.notes += [part.text for part in blocks(foot, MARKUP, {}, roles) if isinstance(part, Block)]
    return draft


def _place_floats(article: Element, tables: list[Table]) -> None:
    """A table kept at the end of the file takes its place from the first paragraph that cites it."""
    floats = {wrap.get("id") for wrap in article.xpath("(floats-group|floats-wrap|back)//table-wrap")}  # type: ignore[union-attr]
    waiting = {table.id: table for table in tables if table.id in floats}
    for link in article.iterfind("body//xref"):
        for table_id in link.get("rid", "").split():
            if table := waiting.pop(table_id, None):
                table.before = MARKUP.text(next(link.iterancestors("p"), None)).plain
                table.section = MARKUP.text(next(link.iterancestors("sec"), link).find("title")).plain


def _date(date: Element | None) -> str:
    parts = [] if date is None else [(date.findtext(tag) or "").strip() for tag in ("year", "month", "day")]
    return "-".join(part.zfill(2) for part in takewhile(str.isdecimal, parts))
