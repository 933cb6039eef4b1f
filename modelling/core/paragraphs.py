"""A manuscript's paragraph, the second kind of item.

Each carries enough of its surroundings to be shown and classified by itself.
"""

from typing import Literal

from msgspec import Struct

from modelling.core.tables import Script


class Look(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Effective formatting: document defaults, styles and direct formatting, resolved."""

    style: str = ""
    size: float = 11.0  # points, the mean over words
    bold: float = 0.0  # this and the next three are shares of the words
    italic: float = 0.0
    underline: float = 0.0
    capitals: float = 0.0
    opens_stressed: bool = False  # the first word is bold or italic
    sub: bool = False
    sup: bool = False
    align: Literal["left", "center", "right", "both"] = "left"
    indent: float = 0.0  # of the first line, in points; negative if hanging
    outline: int = 0  # level in Word's outline, from 1; 0 for none
    number: str = ""  # what automatic numbering prints before the text


class Neighbour(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A paragraph nearby, with the middle of a long text left out."""

    text: str
    words: int
    look: Look = Look()


class Paragraph(Struct, kw_only=True, omit_defaults=True, tag="paragraph", tag_field="kind"):
    id: str = ""
    text: str = ""
    scripts: list[Script] = []
    look: Look = Look()
    place: Literal["text", "box", "cell", "note"] = "text"
    above: Literal["", "gap", "page", "figure", "table"] = ""  # what parts it from the paragraph before
    below: Literal["", "gap", "page", "figure", "table"] = ""

    manuscript: int = 0  # a checksum of its text, by which its paragraphs find each other
    index: int = 0  # from 0, among the manuscript's `count` paragraphs
    count: int = 1
    before: list[Neighbour] = []  # nearest first
    after: list[Neighbour] = []
    section: str = ""  # the last line above that looks like a heading
    landmark: str = ""  # the last standard part that began above, such as "abstract" or "references"
    since_landmark: int = 0  # in paragraphs
    prose_above: int = 0  # how many long paragraphs precede it
    mean_size: float = 11.0  # the manuscript's, over words
    larger_above: int = 0  # how many paragraphs above are set at least as large and as bold
    peers: int = 1  # how many of the manuscript's paragraphs have its look
    peer_words: float = 0.0  # their median length
    like_headings: bool = False  # it has the look of "Introduction", "Methods" or the like
    echo: float = 0.0  # the share of its longer words that other paragraphs use in lower case
    repeats: bool = False  # it says again what one of the first paragraphs said
