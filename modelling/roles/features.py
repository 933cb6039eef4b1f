"""A paragraph's features by group: those of He (2017), Table 4.1, and those that it left out.

All lie roughly between 0 and 1, so that no scaling has to be learned.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from math import log1p

import numpy as np
from numpy.typing import NDArray
from textblob.en import parser

from modelling.core.paragraphs import Look, Neighbour, Paragraph
from modelling.roles.landmarks import CAPTION, PARTS, clipped
from modelling.roles.lists import WORDS, cues
from modelling.roles.patterns import marks

TOKEN = re.compile(r"\w+(?:[-'’.]\w+)*|[^\w\s]")
SENTENCE_END = re.compile(r"(?<=[^\W\d][^\W\d]|.[)\]%])(?<!\bFig)(?<!\bTab)(?<!\bal)[.?!]\s+(?=[^\Wa-z])")
PARTS_OF_SPEECH = ("NN", "VB", "JJ", "RB", "CC", "DT", "IN")
REPORTING_VERBS = tuple(WORDS["reporting verb"])
TAGGED = 80  # tokens: enough for a ratio, and tagging is the slowest step
STYLE_NAMES = [re.compile(names, re.IGNORECASE) for names in cues("style").values()]
PARTINGS = ("gap", "page", "figure", "table")


def scaled(count: float) -> float:
    return log1p(count) / 4


def visual(paragraph: Paragraph) -> list[float]:
    look = paragraph.look
    return [_relative_size(look, paragraph), look.bold, look.italic, look.sub, look.sup, look.underline > 0]


def shallow(paragraph: Paragraph) -> list[float]:
    text = paragraph.text
    tokens = TOKEN.findall(text)
    words = [token for token in tokens if token[0].isalnum()]
    commas = tokens.count(",")
    return [
        scaled(len(words)),
        scaled(len(SENTENCE_END.findall(text)) + 1),
        sum(word[0].isupper() for word in words) / max(len(words), 1),
        scaled(sum(word[0].isdigit() for word in words)),
        scaled(commas),
        scaled(len(tokens) - len(words) - commas),
        text[:1].isdigit(),
        text.endswith("."),
        text.endswith(":"),
        text[:3].capitalize() in ("Tab", "Fig"),
        text[:1].isupper(),
    ]


def gazetteers(paragraph: Paragraph) -> list[float]:
    text = paragraph.text.lower()
    return [
        any(re.search(rf"\b{word}", text) for word in words if word in text)
        for words in (WORDS["heading word"], WORDS["float word"])
    ]


def syntactic(paragraph: Paragraph) -> list[float]:
    text = paragraph.text[: TAGGED * 10]
    # The tagger takes "2" and "4" for "to" and "for", so numbers are kept from it.
    tokens = ["0" if token[0].isdigit() else token for token in TOKEN.findall(text)[:TAGGED]]
    found = Counter(tag[:2] for _, tag in parser.find_tags(tokens))
    first_sentence = SENTENCE_END.split(re.sub(r"(?<=\d)[.:] ", "xx. ", text), maxsplit=1)[0]
    reports = any(word.startswith(REPORTING_VERBS) for word in first_sentence.split())
    return [*(found[tag] / max(len(tokens), 1) for tag in PARTS_OF_SPEECH), reports]


def patterns(paragraph: Paragraph) -> list[float]:
    text, words = paragraph.text, len(paragraph.text.split())
    lengths = [words <= limit for limit in (1, 3, 6, 12, 25, 50, 100)]
    return [*marks(clipped(text)), *lengths]


def layout(paragraph: Paragraph) -> list[float]:
    return [
        *_layout(paragraph.look),
        paragraph.look.underline,
        paragraph.look.opens_stressed,
        *(paragraph.place == place for place in ("box", "cell", "note")),
        *(side == parting for side in (paragraph.above, paragraph.below) for parting in PARTINGS),
        scaled(paragraph.peer_words),
        paragraph.like_headings,
        paragraph.peers == 1,
        paragraph.peers / paragraph.count,
    ]


def position(paragraph: Paragraph) -> list[float]:
    return [
        paragraph.index / paragraph.count,
        *(paragraph.index <= limit for limit in (0, 1, 2, 4, 8, 16, 32)),
        *(paragraph.prose_above <= limit for limit in (0, 1, 2, 4)),
        *(paragraph.landmark == part for part in ("", *PARTS)),
        *(paragraph.since_landmark <= limit for limit in (1, 2, 5, 12)),
        *(paragraph.larger_above <= limit for limit in (0, 1, 3)),
        not paragraph.section,
        paragraph.repeats,
    ]


def neighbours(paragraph: Paragraph) -> list[float]:
    found: list[float] = []
    for side in (paragraph.before, paragraph.after):
        found += _neighbour(side[0], paragraph) if side else [0] * NEIGHBOUR_WIDTH
    return found


def echoes(paragraph: Paragraph) -> list[float]:
    return [paragraph.echo, paragraph.echo > 0.5]


def styles(paragraph: Paragraph) -> list[float]:
    look = paragraph.look
    return [look.outline > 0, *(bool(names.search(look.style)) for names in STYLE_NAMES)]


def _relative_size(look: Look, paragraph: Paragraph) -> float:
    return min(max(look.size / max(paragraph.mean_size, 1) - 1, -0.3), 0.5) * 3


def _layout(look: Look) -> list[float]:
    numbered = look.number not in ("", "•") and not CAPTION.match(look.number)
    return [
        look.capitals,
        look.align == "center",
        look.indent < 0,
        look.indent > 0,
        look.number == "•",
        numbered,
    ]


def _neighbour(neighbour: Neighbour, paragraph: Paragraph) -> list[float]:
    look, own = neighbour.look, paragraph.look
    same = abs(look.size - own.size) < 0.3 and abs(look.bold - own.bold) + abs(look.italic - own.italic) < 0.5
    return [
        True,
        same and look.align == own.align,
        (round(look.size), look.bold > 0.5) > (round(own.size), own.bold > 0.5),
        (round(look.size), look.bold > 0.5) < (round(own.size), own.bold > 0.5),
        scaled(neighbour.words),
        neighbour.words <= 12,
        _relative_size(look, paragraph),
        look.bold,
        look.italic,
        look.sup,
        *_layout(look),
        *marks(clipped(neighbour.text)),
    ]


NEIGHBOUR_WIDTH = len(_neighbour(Neighbour(text="", words=0), Paragraph()))
Group = Callable[[Paragraph], list[float]]
THESIS: tuple[Group, ...] = (visual, shallow, gazetteers, syntactic)
GROUPS: tuple[Group, ...] = (*THESIS, patterns, layout, position, neighbours, echoes, styles)
COLUMN_GROUPS = np.array([group.__name__ for group in GROUPS for _ in group(Paragraph(text="a"))])


def featurize(paragraphs: Sequence[Paragraph]) -> NDArray[np.float32]:
    matrix = np.empty((len(paragraphs), len(COLUMN_GROUPS)), np.float32)
    for row, paragraph in zip(matrix, paragraphs, strict=True):
        row[:] = [value for group in GROUPS for value in group(paragraph)]
    return matrix
