"""A manuscript whose roles are known, as a JATS outline with nested sections."""

import re
from collections.abc import Sequence

from lxml import etree

from annotation.formats.base.text import Element
from modelling.core.paragraphs import Paragraph
from modelling.roles.landmarks import CAPTION, NUMBERING, PART, named_part, unnumbered

NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
DECIMAL = re.compile(r"\d{1,2}((?:\.\d{1,2})*)\.?(?!\w)")
FRONT = ("title", "authors", "affiliation", "abstract", "keywords")


def add(parent: Element, path: str, text: str = "", **attributes: str) -> Element:
    for tag in path.split("/"):
        parent = etree.SubElement(parent, tag)
    parent.text = NOT_XML.sub("", text) or None
    parent.attrib.update({name.replace("_", "-"): value for name, value in attributes.items()})
    return parent


def outline(paragraphs: Sequence[Paragraph], roles: Sequence[str]) -> bytes:
    article = etree.Element("article", {"dtd-version": "1.3"})
    meta, body, back = add(article, "front/article-meta"), add(article, "body"), add(article, "back")
    texts = {
        role: [p.text for p, given in zip(paragraphs, roles, strict=True) if given == role] for role in FRONT
    }
    _front(meta, texts)
    open_sections: list[tuple[tuple[float, ...], Element]] = []
    references = caption = None
    for paragraph, role, following in zip(paragraphs, roles, [*roles[1:], ""], strict=True):
        section = open_sections[-1][1] if open_sections else body
        if role == "reference" or (role == "heading" and following == "reference"):
            if references is None or role == "heading":
                references = add(back, "ref-list")
            add(references, "title" if role == "heading" else "ref/mixed-citation", paragraph.text)
        elif role == "heading" and (
            following in FRONT
            or (named_part(paragraph.text)[0] == "abstract" and texts["abstract"] and not open_sections)
        ):
            continue  # the front matter's own tags say what these headings said
        elif role == "heading":
            prominence = _prominence(paragraph)
            while open_sections and not _is_below(prominence, open_sections[-1][0]):
                open_sections.pop()
            section = add(open_sections[-1][1] if open_sections else body, "sec")
            open_sections.append((prominence, section))
            number = paragraph.look.number or paragraph.text.removesuffix(unnumbered(paragraph.text)).strip()
            if number:
                add(section, "label", number)
            add(section, "title", paragraph.text if paragraph.look.number else unnumbered(paragraph.text))
        elif role == "caption":
            caption = _caption(section, paragraph, caption)
        elif role not in FRONT:
            add(section, "p", paragraph.text, **({} if role == "body" else {"content_type": role}))
        if role != "caption":
            caption = None
    return etree.tostring(article, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _front(meta: Element, texts: dict[str, list[str]]) -> None:
    titles = add(meta, "title-group")
    for index, title in enumerate(dict.fromkeys(texts["title"] or [""])):
        add(titles, "subtitle" if index else "article-title", title)
    for line in texts["authors"]:
        add(meta, "contrib-group/contrib/string-name", line)
    for line in texts["affiliation"]:
        add(meta, "aff", line)
    if texts["abstract"]:
        abstract = add(meta, "abstract")
        for text in texts["abstract"]:
            add(abstract, "p", text)
    for line in texts["keywords"]:
        group, lead = add(meta, "kwd-group"), PART.match(line)
        line = line[lead.end() :] if lead and lead.lastgroup == "keywords" else line
        for word in filter(str.strip, re.split("[;·•]" if re.search("[;·•]", line) else ",", line)):
            add(group, "kwd", word.strip(" ."))


def _caption(section: Element, paragraph: Paragraph, previous: Element | None) -> Element:
    """A line without a label continues the caption before it."""
    text, label = paragraph.text, CAPTION.match(paragraph.text)
    if label or previous is None:
        is_table = re.search("(?i)tab|таб|[cq]uadro|表", label[0]) if label else paragraph.below == "table"
        holder = add(section, "table-wrap" if is_table else "fig")
        if label:
            add(holder, "label", label[0].lstrip("("))
            text = text[label.end() :].lstrip(" .:|–—-")
        previous = add(holder, "caption")
    if text:
        add(previous, "p", text)
    return previous


def _prominence(heading: Paragraph) -> tuple[float, ...]:
    """Depth by numbering and by Word's outline (0 for none); then how much the heading stands out."""
    look = heading.look
    numbered = (
        DECIMAL.match(look.number or heading.text) if look.number or NUMBERING.match(heading.text) else None
    )
    depth = numbered[1].count(".") + 1 if numbered else 0
    stress = (
        look.capitals > 0.5,
        look.align == "center",
        look.bold > 0.5,
        look.underline > 0.5,
        look.italic < 0.5,
    )
    return depth, look.outline, round(look.size), *stress


def _is_below(heading: tuple[float, ...], above: tuple[float, ...]) -> bool:
    for level, level_above in zip(heading[:2], above[:2], strict=True):
        if level and level_above:
            return level > level_above
    return heading[2:] < above[2:]
