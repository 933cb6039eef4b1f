"""Headings, captions and notes around a Word file's tables, from the roles of its paragraphs.

Most authors use no styles, so the markup alone doesn't tell.
"""

import re

from annotation.formats.base.drafts import Role, parted
from annotation.formats.base.text import Element, Text
from annotation.formats.office.manuscript import MOST_PARAGRAPHS, Manuscript
from annotation.formats.office.word import W, WordFile, visible
from modelling.roles.landmarks import CAPTION

SURE = 0.7


def surroundings(word: WordFile) -> dict[Element, Role]:
    lines = sum(1 for _ in word.body.iterchildren(W + "p"))
    if not 0 < lines < MOST_PARAGRAPHS // 4 or next(visible(word.body, W + "tbl"), None) is None:
        return {}
    from modelling.classifiers.roles import predict_roles

    manuscript = Manuscript().add(word)
    paragraphs = manuscript.finish()
    body_size = max(paragraphs, key=lambda paragraph: len(paragraph.text)).look.size if paragraphs else 0
    found: dict[Element, Role] = {}
    previous: Role = ""
    for element, paragraph, (role, confidence) in zip(
        manuscript.elements, paragraphs, predict_roles(paragraphs), strict=True
    ):
        of_figure = CAPTION.match(paragraph.text) and not parted(Text(paragraph.text))[0]
        set_off = (
            paragraph.look.size < body_size
            or paragraph.look.italic > 0.5
            or re.search("[=±:;]", paragraph.text)
        )
        if confidence < SURE:
            pass
        elif role == "heading":
            found[element] = "heading"
        elif (
            role == "caption"
            and not of_figure
            and (paragraph.below == "table" or CAPTION.match(paragraph.text))
        ):
            found[element] = "caption"
        elif role == "other" and set_off and (paragraph.above == "table" or previous == "note"):
            found[element] = "note"
        previous = found.get(element, "")
    return found
