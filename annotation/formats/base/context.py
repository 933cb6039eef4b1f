"""Printed table labels, and the running text that explains a table."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from unicodedata import normalize

from annotation.formats.base.document import Passage
from annotation.formats.base.text import Text
from modelling.core.tables import Table

WORD = (
    r"(?i:tableaux?|tabellen?|tablas?|tables?|tabell?a|таблиц[аяыіе]|(?<![代发発列])表|표|tab\.)"
    r"(?:\s*(?i:n[or]s?\.|n°|#))?[\s-]{0,3}"
)
# Not kana, Han or Hangul, which stand right beside a number, and whose ranges are slow to compile.
SPACED = r"(?=[\0-\u058f\u2070-\u218f０-ｚ])"
PART = (
    r"(?:\d{1,4}(?!\d)[A-Za-zＡ-Ｚａ-ｚ]{0,2}|[IVXL]{1,7}[A-Za-z]?\d{0,3}|[A-Z]{1,2}\d{0,3}[a-z]?)"
    rf"(?!{SPACED}[^\W_])"
)
NUMBER = rf"{PART}(?:[.\-–－−](?:{PART}|[a-z]\b)){{0,3}}(?: ?\((?:[A-Za-z]|\d\d?|[ivx]{{2,4}})\))?[′']?"
CONTINUED = r"(?:[\s\-–]{0,3}\(?(?i:continued|cont'?d\.?|cont\.|fortsetzung|suite)\)?(?!\w))?"
LABEL = re.compile(rf"[\[<(【]?\s*{WORD}({NUMBER}){CONTINUED}\s*[\]>)】]?|\[?(?i:tableau|tabelle|table)\]?$")
WHOLE_LABEL = re.compile(
    rf"{WORD}(?:(?<=\s)[A-Z\d]\S{{0,7}}(?<![.:])|\d+ [A-Za-z]|{NUMBER} (?:and|&) {NUMBER})"
)
RANGE = r"to|through|bis|à|至|[-–—~〜～]"
JOINT = rf"\s?(?:,? ?(?:and/or|and|or|und|oder|et|ou|&|和|及び?|および|및)|[,、]|{RANGE})\s?"
MENTION = re.compile(rf"(?=[TtТт表표])(?<!{SPACED}\w){WORD}((?:{NUMBER})(?:{JOINT}(?:{NUMBER})){{0,50}})")
LISTED = re.compile(rf"({RANGE})?\s?(?<![A-Za-z])({NUMBER})")
SEQUENCES = {  # a "Supplementary Table 1" or "Table S1" is not Table 1
    "s": r"supplementa(?:ry|l)(?: information| material| data)?|suppl?\.|supporting(?: information)?",
    "appendix": "appendix",
    "extended": "extended data",
}
QUALIFIER = re.compile(
    rf"(?i:{'|'.join(f'(?P<{name}>{words})' for name, words in SEQUENCES.items())}|unlabelled) "
)
QUALIFIED = re.compile(rf"\b{QUALIFIER.pattern}$")
MOST_MENTIONS = 50
SPARE_CONTEXT = (
    2_000_000  # characters by which a document's context may outgrow twice the text that it quotes
)
LEAST_CONTEXT = 400  # characters of it that each table keeps in any case


def split_label(text: Text) -> tuple[str, Text]:
    """Parts "Table 2. Yields" into the label and the caption. The label is empty where there is none."""
    match = WHOLE_LABEL.fullmatch(text.plain) or LABEL.match(text.plain)
    if not match:
        return "", text
    rest = text.plain[match.end() :]
    return match[0].strip(), text.after(
        len(text.plain) - len(re.sub(r"^\s*(?:[.:：．、]|[-–—](?= ))?\s*", "", rest))
    )


def key(number: str) -> str:
    return re.sub("[–−]", "-", re.sub(r"[\s()]", "", normalize("NFKC", number))).casefold()


def sequence_key(number: str, qualifier: re.Match[str] | None) -> str:
    sequence = qualifier and qualifier.lastgroup
    return sequence + key(number).removeprefix(sequence) if sequence else key(number)


def stem(number: str) -> str:
    """The 4 of 4a or 4-1."""
    return match[0] if (match := re.match(r"\d+", number)) else number


class Labels:
    """A document's tables by their printed numbers."""

    def __init__(self, tables: Iterable[Table]) -> None:
        self.tables: dict[str, list[Table]] = defaultdict(list)
        for table in tables:
            qualifier = QUALIFIER.match(table.label)
            label = table.label[qualifier.end() :] if qualifier and qualifier.lastgroup else table.label
            if (match := LABEL.match(re.sub(r"(?<=\d) (?=[A-Za-z]$)", "", label))) and match[1]:
                self.tables[sequence_key(match[1], qualifier)].append(table)
        self.order = list(self.tables)
        self.parts: dict[str, list[int]] = defaultdict(list)
        for place, number in enumerate(self.order):
            self.parts[stem(number)].append(place)
        self.parts.update({number: [place] for place, number in enumerate(self.order)})
        self.open = set(range(len(self.order)))  # the places of those with room for another mention

    def between(self, first: str, last: str) -> Iterable[int]:
        if first in self.parts and last in self.parts:
            return range(self.parts[first][0], self.parts[last][-1] + 1)
        # An end of the range may be an image, which has no label.
        if first.isdecimal() and last.isdecimal() and int(last) - int(first) < 200:
            numbers = range(int(first), int(last) + 1)
            return [place for number in numbers for place in self.parts.get(str(number), ())]
        return ()

    def add_mention(self, text: str) -> None:
        places: set[int] = set()
        for mention in MENTION.finditer(text):
            previous, qualifier = "", QUALIFIED.search(text, max(mention.start() - 30, 0), mention.start())
            for is_range, printed in LISTED.findall(mention[1]):
                number = sequence_key(printed, qualifier)
                places.update(self.parts.get(number, ()))
                if is_range:
                    places.update(self.between(previous, number))
                elif number not in self.parts and number.count("-") == 1:
                    places.update(
                        self.between(*(sequence_key(end, qualifier) for end in key(printed).split("-")))
                    )
                previous = number
        for place in places & self.open:
            for table in self.tables[self.order[place]]:
                table.mentions.append(text)
            if len(table.mentions) >= MOST_MENTIONS:
                self.open.remove(place)


def _may_mention(text: str) -> bool:
    """Far quicker than MENTION. One rare letter is found quickest of all, so it is looked for first."""
    if "T" in text and ("Tab" in text or ("B" in text and "TAB" in text)):
        return True
    if "tab" in text and (" tab" in text or "(tab" in text):
        return True
    return not text.isascii() and ("表" in text or "표" in text or ("б" in text and "абл" in text))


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
            if labels.open and _may_mention(before):
                labels.add_mention(before)


def bound_context(tables: Sequence[Table]) -> None:
    """Each table is stored with its own copy, so context that thousands share is cut to an excerpt."""
    quoted = [text for table in tables for text in (table.section, table.before, *table.mentions)]
    if (total := sum(map(len, quoted))) <= SPARE_CONTEXT:
        return
    budget = SPARE_CONTEXT + 2 * sum({id(text): len(text) for text in quoted}.values())
    if total <= budget:
        return
    room = max(budget // len(tables), LEAST_CONTEXT)
    length = min(room // 2, 1000)

    @cache
    def excerpt(text: str) -> str:
        start = max(match.start() - length // 2, 0) if (match := MENTION.search(text)) else 0
        return text if len(text) <= length else f"…{text[start : start + length]}…"

    for table in tables:
        if len(table.section) + len(table.before) + sum(map(len, table.mentions)) > room:
            table.section = table.section[: room // 8]
            if len(table.before) > room // 3:
                table.before = "…" + table.before[-(room // 3) :]
            table.mentions = [excerpt(text) for text in table.mentions[: room // 2 // length]]
