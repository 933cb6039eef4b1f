"""Marks in a paragraph's text that point to a role, beyond those of the thesis."""

import re
from functools import lru_cache
from math import log1p

from modelling.roles.landmarks import CAPTION, NUMBERING, PARTS, named_part, unnumbered
from modelling.roles.lists import SHORTHANDS, cues
from modelling.roles.names import name_marks

OPENINGS = [re.compile(pattern) for pattern in cues("opening").values()]
ANYWHERE = [re.compile(pattern) for pattern in cues("anywhere").values()]
WORD_STARTS = [re.compile(rf"\b(?:{pattern})") for pattern in cues("word").values()]
INITIAL = re.compile(r"\b{0}(?:\.|{0}?[,.;])".format(SHORTHANDS["<A>"]))


@lru_cache(maxsize=1024)  # a text is asked for again as its neighbours' neighbour
def marks(text: str) -> list[float]:
    part, alone = named_part(text)
    words = re.findall(r"[^\W\d_]{2,}", unnumbered(text))
    lower, tokens = text.lower(), max(len(text.split()), 1)
    return [
        *(bool(pattern.match(text)) for pattern in OPENINGS),
        *(bool(pattern.search(text)) for pattern in ANYWHERE),
        *(bool(pattern.search(lower)) for pattern in WORD_STARTS),
        *(part == name for name in PARTS),
        alone,
        bool(NUMBERING.match(text)),
        *_caption_marks(text),
        *name_marks(unnumbered(text)),
        text.endswith("."),
        text.endswith(":"),
        text[-1:].isalnum(),
        sum(word[0].isupper() for word in words) / max(len(words), 1),
        min(len(INITIAL.findall(text)) / tokens, 1),
        *(min(text.count(mark) / tokens, 1) for mark in ",;."),
        sum(map(str.isalpha, text)) / max(len(text), 1),
        log1p(len(re.findall(r"[a-zа-я)\]][.?!]\d* [A-ZА-Я]", text))) / 2,
    ]


def _caption_marks(text: str) -> list[float]:
    """What follows "Figure 2" tells a caption from a sentence about the figure."""
    label = CAPTION.match(text)
    if not label:
        return [0] * 5
    rest = text[label.end() :].lstrip()
    return [
        True,
        len(rest) < 2,
        rest[:1] in ".:|–—-" or rest[:1].isupper(),
        rest[:1] in ".:|" and not rest[1:2].isdigit(),
        rest[:1].islower() or rest[:1] in (",", "("),
    ]
