"""Printed table labels, and the running text that explains a table."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from annotation.formats.base.document import Passage
from annotation.formats.base.text import Text
from modelling.core.tables import Table

WORD = (
    r"(?i:tableaux?|tabellen?|tablas?|tables?|tabell?a|таблиц[аяыіе]|表|tab\.)"
    r"(?:\s*(?i:n[or]s?\.|n°|#))?[\s-]{0,3}"
)
PART = r"(?:\d{1,4}(?!\d)[A-Za-z]{0,2}|[IVXL]{1,7}[A-Za-z]?\d{0,3}|[A-Z]{1,2}\d{0,3}[a-z]?)(?![^\W_])"
NUMBER = rf"{PART}(?:[.\-–](?:{PART}|[a-z]\b)){{0,3}}(?: ?\((?:[A-Za-z]|\d\d?|[ivx]{{2,4}})\))?[′']?"
CONTINUED = r"(?:[\s\-–]{0,3}\(?(?i:continued|cont'?d\.?|cont\.|fortsetzung|suite)\)?(?!\w))?"
LABEL = re.compile(rf"[\[<(【]?\s*{WORD}({NUMBER}){CONTINUED}\s*[\]>)】]?|\[?(?i:tableau|tabelle|table)\]?$")
WHOLE_LABEL = re.compile(
    rf"{WORD}(?:(?<=\s)[A-Z\d]\S{{0,7}}(?<![.:])|\d+ [A-Za-z]|{NUMBER} (?:and|&) {NUMBER})"
)
RANGE = r"to|through|bis|à|[-–—~]"
JOINT = rf"\s?(?:,? ?(?:and/or|and|or|und|oder|et|ou|&)|,|{RANGE})\s?"
MENTION = re.compile(rf"(?=[TtТт表])\b{WORD}((?:{NUMBER})(?:{JOINT}(?:{NUMBER})){{0,50}})")
LISTED = re.compile(rf"({RANGE})?\s?(?<![A-Za-z])({NUMBER})")
CUES = ("Tab", " tab", "(tab", "TAB", "абл", "表")  # far quicker to look for than MENTION
MOST_MENTIONS = 50


def split_label(text: Text) -> tuple[str, Text]:
    """Parts "Table 2. Yields" into the label and the caption. The label is empty where there is none."""
    match = WHOLE_LABEL.fullmatch(text.plain) or LABEL.match(text.plain)
    if not match:
        return "", text
    rest = text.plain[match.end() :]
    return match[0].strip(), text.after(
        len(text.plain) - len(re.sub(r"^\s*(?:[.:]|[-–—](?= ))?\s*", "", rest))
    )


def key(number: str) -> str:
    return re.sub(r"[\s()]", "", number).replace("–", "-").casefold()


def stem(number: str) -> str:
    """The 4 of 4a or 4-1."""
    return match[0] if (match := re.match(r"\d+", number)) else number


class Labels:
    """A document's tables by their printed numbers."""

    def __init__(self, tables: Iterable[Table]) -> None:
        self.tables: dict[str, list[Table]] = defaultdict(list)
        for table in tables:
            if (match := LABEL.match(re.sub(r"(?<=\d) (?=[A-Za-z]$)", "", table.label))) and match[1]:
                self.tables[key(match[1])].append(table)
        self.order = list(self.tables)
        self.parts: dict[str, list[int]] = defaultdict(list)
        for place, number in enumerate(self.order):
            self.parts[stem(number)].append(place)
        self.parts.update({number: [place] for place, number in enumerate(self.order)})

    def between(self, first: str, last: str) -> Iterable[int]:
        if first in self.parts and last in self.parts:
            return range(self.parts[first][0], self.parts[last][-1] + 1)
        # An end of the range may be an image, which has no label.
        if first.isdecimal() and last.isdecimal() and int(last) - int(first) < 200:
            numbers = range(int(first), int(last) + 1)
            return [place for number in numbers for place in self.parts.get(str(number), ())]
        return ()

    def mentioned(self, text: str) -> Iterator[Table]:
        places: set[int] = set()
        for mention in MENTION.finditer(text):
            previous = ""
            for is_range, printed in LISTED.findall(mention[1]):
                number = key(printed)
                places.update(self.parts.get(number, ()))
                if is_range:
                    places.update(self.between(previous, number))
                elif number not in self.parts and number.count("-") == 1:
                    places.update(self.between(*number.split("-")))
                previous = number
        return (table for place in places for table in self.tables[self.order[place]])


def add_context(tables: Sequence[Table], passages: Iterable[Passage]) -> None:
    """Sets each table's section, the paragraph before it and the paragraphs that mention it."""
    by_id = {table.id: table for table in tables}
    labels = Labels(tables)
    section = before = ""
    for passage in passages:
        if passage.item in by_id:
            by_id[passage.item].section, by_id[passage.item].before = section, before
        elif passage.heading:
            section, before = passage.text, ""
        elif passage.text:
            before = passage.text
            if labels.order and any(map(before.__contains__, CUES)):
                for table in labels.mentioned(before):
                    if len(table.mentions) < MOST_MENTIONS:
                        table.mentions.append(before)
