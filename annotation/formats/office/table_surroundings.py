"""Headings, captions and notes around a Word file's tables, from the roles of its paragraphs.

Most authors use no styles, so the markup alone doesn't tell.
"""

import re
from collections.abc import Mapping

from annotation.formats.base.drafts import Role, is_caption, parted
from annotation.formats.base.text import Element, Text
from annotation.formats.office.manuscript import MOST_PARAGRAPHS, Manuscript
from annotation.formats.office.word import W, WordFile, visible
from modelling.core.paragraphs import Paragraph
from modelling.roles.landmarks import CAPTION

SURE, LIKELY = 0.7, 0.5
ABBREVIATIONS = re.compile(r"\S{1,15}[,:] [^.;]{2,120}[.;] \S{1,15}[,:] ")  # "ND, not done. SD, standard…"
BARE_LINE = re.compile(r".{0,60}[^.:]")  # one after another, such lines are an address or a signature
Roles = dict[Element, Role]


def surroundings(word: WordFile, gold: Mapping[str, str]) -> tuple[Roles, Roles]:
    """What gold, given by each paragraph's text, says of the paragraphs; and what the model says."""
    lines = sum(1 for _ in word.body.iterchildren(W + "p"))
    most = MOST_PARAGRAPHS if gold else MOST_PARAGRAPHS // 4
    if not 0 < lines < most or next(visible(word.body, W + "tbl"), None) is None:
        return {}, {}
    manuscript = Manuscript().add(word)
    paragraphs = manuscript.finish()
    if not gold and all(is_caption(Text(paragraph.text)) for paragraph in paragraphs):
        return {}, {}  # the model takes a second to load, and would have nothing to add
    from modelling.classifiers.roles import predict_roles

    body_size = max(paragraphs, key=lambda paragraph: len(paragraph.text)).look.size if paragraphs else 0
    known: Roles = {}
    guessed: Roles = {}
    previous: Role = ""
    after_other = False
    for element, paragraph, (role, confidence) in zip(
        manuscript.elements, paragraphs, predict_roles(paragraphs), strict=True
    ):
        if paragraph.text in gold:
            roles, role = known, gold[paragraph.text]
            found = _known(paragraph, role, previous)
        else:
            roles, found = guessed, _guessed(paragraph, role, confidence, previous, body_size)
        is_other = role == "other" and (roles is known or confidence >= SURE)
        in_block = is_other and after_other and found != "note" and BARE_LINE.fullmatch(paragraph.text)
        previous = roles[element] = "aside" if in_block else found
        after_other = is_other
    return known, guessed


def _known(paragraph: Paragraph, role: str, previous: Role) -> Role:
    runs_on = paragraph.above in ("", "gap")
    if role == "other":
        return "note" if paragraph.above == "table" or (previous == "note" and runs_on) else "text"
    if role == "caption":
        beside_table = "table" in (paragraph.above, paragraph.below) or (previous == "caption" and runs_on)
        of_table = parted(Text(paragraph.text))[0] or (beside_table and not CAPTION.match(paragraph.text))
        return "caption" if of_table else "aside"
    return "heading" if role == "heading" else "text" if role in ("body", "abstract") else "aside"


def _guessed(paragraph: Paragraph, role: str, confidence: float, previous: Role, body_size: float) -> Role:
    text, look = paragraph.text, paragraph.look
    below_table = paragraph.above == "table"
    if role == "other" and confidence >= LIKELY and ABBREVIATIONS.match(text):
        return "note" if below_table or previous == "note" else ""
    if confidence < SURE:
        return ""
    if role == "caption":
        of_table = parted(Text(text))[0] or (paragraph.below == "table" and not CAPTION.match(text))
        return "caption" if of_table else "aside"
    # Further from the table, too many short paragraphs would pass for notes.
    set_off = look.size < body_size or look.italic > 0.5 or re.search("[=±:;]", text)
    if role == "other" and set_off and below_table:
        return "note"
    return (
        "heading" if role == "heading" else "aside" if role in ("reference", "authors", "affiliation") else ""
    )
