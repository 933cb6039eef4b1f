"""Word tables that only lay something out: a frame around a figure or text, or a journal's masthead."""

import re
from collections.abc import Iterable
from itertools import islice

from annotation.formats.base.drafts import is_caption
from annotation.formats.base.text import Element, Text
from annotation.formats.office.manuscript import is_front_matter
from annotation.formats.office.word import W, typed, visible
from annotation.formats.office.word_runs import DRAWINGS
from modelling.roles.landmarks import CAPTION

LEFT_OUT = "It only frames a figure or text, or lays out a masthead."
MOST_CELLS = 12
ARTICLE = 15  # paragraphs; a shorter file is there for its tables, whatever they look like
MASTHEAD = re.compile(r"\b[eEp]?-?ISSN\b|\bVol(?:ume|\.) \d+,? ?(?:No\b|Issue|\()|©")


def _nearest_is_caption(siblings: Iterable[Element]) -> bool:
    for sibling in islice(siblings, 3):
        if sibling.tag == W + "tbl":
            break
        if sibling.tag == W + "p" and (text := typed(sibling)):
            return is_caption(Text(text)) or _bare_label(sibling.getprevious())
    return False


def _bare_label(paragraph: Element | None) -> bool:
    """As "Table 2" on a line of its own, above its title."""
    text = "" if paragraph is None or paragraph.tag != W + "p" else typed(paragraph)
    return len(text.split()) < 4 and is_caption(Text(text))


def is_layout(table: Element, body: Element) -> bool:
    cells = list(islice(visible(table, W + "tc"), MOST_CELLS + 1))
    if len(cells) > MOST_CELLS:
        return False
    lines = [text for cell in cells for line in visible(cell, W + "p") if (text := typed(line))]
    has_picture = next(visible(table, *DRAWINGS), None) is not None
    has_caption = any(is_caption(Text(text)) for text in lines)
    captioned = has_caption or _nearest_is_caption(table.itersiblings(preceding=True))
    if has_picture and not captioned and any(CAPTION.match(text) for text in lines):
        return True
    if next(islice(body.iterchildren(W + "p"), ARTICLE, None), None) is None:
        return False
    if len(cells) == 1:
        holds_table = next(visible(cells[0], W + "tbl"), None) is not None
        only_caption = has_caption and len(lines) == 1 and not has_picture
        return holds_table or only_caption or not (captioned or _nearest_is_caption(table.itersiblings()))
    at_top = next(islice(table.itersiblings(W + "p", preceding=True), ARTICLE, None), None) is None
    return at_top and not captioned and (any(map(MASTHEAD.search, lines)) or any(map(is_front_matter, cells)))
