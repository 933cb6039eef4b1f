"""A published article, in JATS or Elsevier's XML, as paragraphs with roles."""

from collections.abc import Iterator
from itertools import dropwhile
from typing import IO

from annotation.formats.base import limits, xml
from annotation.formats.base.document import SourceDocument
from annotation.formats.base.drafts import is_note
from annotation.formats.base.text import Element, Markup, collapse
from modelling.alignment.matches import Published
from modelling.core.content import Content
from modelling.core.errors import UserError
from modelling.core.paragraphs import Paragraph
from modelling.roles.landmarks import named_part


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The two vocabularies share one table: without their prefixes, no name means two things.
ARTICLES = names("article converted-article simple-article book-review exam chapter")
FRONT = names("front head simple-head author-group sections")
PROSE = names("p para simple-para note-para license-p preformat attrib term def-term verse-line")
HEADINGS = names("title section-title")
WHOLE = {
    **dict.fromkeys(names("article-title subtitle trans-title trans-subtitle"), "title"),
    **dict.fromkeys(names("aff affiliation"), "affiliation"),
    **dict.fromkeys(names("ref bib-reference"), "reference"),
    **dict.fromkeys(names("alt-title corresp correspondence disp-formula formula"), "other"),
}
WITHIN = {
    **dict.fromkeys(names("abstract trans-abstract"), "abstract"),
    **dict.fromkeys(
        names("fn footnote table-wrap-foot table-footnote legend author-notes permissions"), "other"
    ),
}
FLOATS = names(
    "fig fig-group table-wrap table-wrap-group figure table supplementary-material e-component"
    " chem-struct-wrap"
)
KEYWORDS = names("kwd-group keywords")
AUTHORS = names("contrib-group author-group")
UNREAD = names(
    "journal-meta item-info coredata sub-article response article-categories related-article product tgroup"
    " thead tbody tr tex-math annotation object-id institution-id alt-text source-text"
)
SET_APART = FLOATS | names(
    "list def-list disp-quote displayed-quote boxed-text textbox fn footnote statement"
)
INLINE = names(
    "italic bold sub sup inf sc small-caps underline monospace roman xref cross-ref cross-refs styled-content"
)


def read(file: IO[bytes], name: str) -> Iterator[SourceDocument]:
    """The article with its roles as gold, for an import to align with its manuscript."""
    found = {str(index): paragraph for index, paragraph in enumerate(read_published(file))}
    items: list[Content] = [Paragraph(id=key, text=paragraph.text) for key, paragraph in found.items()]
    yield SourceDocument(
        name=name, items=items, gold={key: [p.role] for key, p in found.items()}, kind="published"
    )


def read_published(file: IO[bytes]) -> list[Published]:
    root = xml.parse(file.read(limits.DOCUMENT_BYTES + 1))
    for element in root.iter("*"):
        element.tag = element.tag.rpartition("}")[2].rpartition(":")[2]
    articles = [e for e in root.iter(*ARTICLES) if not any(a.tag in ARTICLES for a in e.iterancestors())]
    if len(articles) > 1:
        raise UserError(f"It holds {len(articles)} articles; give the one that the manuscript became.")
    article = articles[0] if articles else root
    if next(article.iter(*FRONT, "sec"), None) is None:
        raise UserError(f"It is XML, but not a JATS or Elsevier article: its root is <{root.tag}>.")
    fields = frozenset(element.tag for element in article.iter("*")) - INLINE
    reader = Reader(
        prose=Markup(levels={}, breaks=SET_APART | {"break", "display"}, hidden=SET_APART | UNREAD),
        record=Markup(levels={}, breaks=fields, hidden=UNREAD),
    )
    found = [Published(text, role) for text, role in reader.walk(article, "body") if text]
    if not found:
        raise UserError("The article holds no text.")
    return found


class Reader:
    """In `prose` the markup brings no spaces of its own; in a `record`, such as a reference, fields do."""

    def __init__(self, prose: Markup, record: Markup) -> None:
        self.prose, self.record = prose, record

    def walk(self, parent: Element, role: str) -> Iterator[tuple[str, str]]:
        for element in parent.iterchildren("*"):
            yield from self.element(element, role)

    def element(self, element: Element, role: str) -> Iterator[tuple[str, str]]:
        tag = element.tag
        if tag in UNREAD:
            return
        if tag in WHOLE:
            yield self.whole(element), WHOLE[tag]
        elif tag in HEADINGS:
            parent = element.getparent()
            assert parent is not None
            is_title = parent.tag in ("head", "simple-head")
            yield self.labelled(parent, element), "title" if is_title else "heading"
        elif tag in PROSE:
            text = self.prose.text(element).plain
            yield text, "keywords" if named_part(text) == ("keywords", False) else role
            yield from self.set_apart(element, role)
        elif tag in FLOATS:
            yield from self.caption(element)
            for child in element.iterchildren("*"):
                if child.tag not in ("caption", "label"):
                    yield from self.element(child, "other")
        elif tag in KEYWORDS:
            yield from (
                (self.prose.text(title).plain, "heading") for title in element.iterchildren(*HEADINGS)
            )
            words = element.iterchildren("kwd", "compound-kwd", "keyword")
            yield ", ".join(self.record.text(word).plain for word in words), "keywords"
        else:
            if tag in AUTHORS:
                yield ", ".join(self.authors(element)), "authors"
            yield from self.walk(element, role_within(element, role))

    def caption(self, owner: Element) -> Iterator[tuple[str, str]]:
        """Some publishers put a table's notes into its caption, after the title."""
        parts = [part for part in owner.iterfind("caption/*") if self.prose.text(part).plain]
        later = parts[1:] if owner.tag.startswith("table") else []
        notes = list(dropwhile(lambda part: not is_note(self.prose.text(part)), later))
        yield self.labelled(owner, *parts[: len(parts) - len(notes)]), "caption"
        yield from ((self.prose.text(note).plain, "other") for note in notes)

    def set_apart(self, paragraph: Element, role: str) -> Iterator[tuple[str, str]]:
        for child in paragraph.iterchildren("*"):
            yield from self.element(child, role) if child.tag in SET_APART else self.set_apart(child, role)

    def whole(self, element: Element) -> str:
        if WHOLE[element.tag] in ("title", "other"):
            return self.prose.text(element).plain
        forms = element.findall(".//mixed-citation") or element.findall("textfn")
        # Beside the printed form, the same may stand again in fields.
        parts = [element.find("label"), *forms] if forms else [element]
        text = " ".join(self.record.text(part).plain for part in parts)
        return collapse(text).replace(" ,", ",").replace(" .", ".").replace(" ;", ";")

    def labelled(self, parent: Element, *parts: Element) -> str:
        return collapse(" ".join(self.prose.text(part).plain for part in (parent.find("label"), *parts)))

    def authors(self, group: Element) -> Iterator[str]:
        for person in group.iterchildren("contrib", "author", "collaboration"):
            if person.get("contrib-type") not in ("editor", "reviewer"):
                parts = [person.find(f".//{tag}") for tag in ("given-names", "given-name", "surname")]
                if parts[-1] is None:
                    parts = [person.find(tag) for tag in ("string-name", "collab", "text")]
                yield collapse(" ".join(self.record.text(part).plain for part in parts))


def role_within(element: Element, role: str) -> str:
    kind = " ".join(element.get(name, "") for name in ("abstract-type", "class", "fn-type"))
    if any(
        word in kind for word in ("highlights", "graphical", "key-points", "conflict", "COI", "financial")
    ):
        return "body"
    if element.tag == "sec" and Markup().text(element.find("title")).plain.casefold() == "abstract":
        return "abstract"
    return WITHIN.get(element.tag, role)
