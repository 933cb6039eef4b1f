"""What the patent formats share: the walk through their text, IPC classes and filing numbers."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from annotation.formats.base.context import add_context, split_label
from annotation.formats.base.document import Passage, Skipped, SourceDocument
from annotation.formats.base.drafts import is_caption
from annotation.formats.base.text import Element, Markup, Text, collapse, words_in
from annotation.formats.base.xml import outermost
from annotation.formats.patents.inline import resolve_inline
from annotation.formats.patents.tables import read_table
from modelling.core.errors import UserError
from modelling.core.tables import Table

PLACE = "\U0010fffd"  # a private character, which holds a table's place in its paragraph
LONGEST_CAPTION = 400
SENTENCE = re.compile(
    r"[。：]$|^(?:所示|显示|示出|列出|给出|[にはのを])"
)  # Table 1 shows…, in Chinese or Japanese
IPC = re.compile(r"([A-H])\s?(\d\d)\s?([A-Z])\s*(?:(\d{1,4})\s*/\s*(\d{2,6})|(\d{1,3}?)\s?(\d{2,}))?")


class Dialect(Struct, frozen=True):
    """The tags of one generation of patent XML."""

    markup: Markup
    table: str
    heading: str
    paragraphs: tuple[str, ...]
    parts: dict[str, str]  # the root's children that hold running text, and their titles
    printed_lines: bool = True
    captions_above: bool = False  # a caption is the paragraph before its table


class Filing(Struct, frozen=True):
    country: str
    number: str
    date: str = ""

    def __str__(self) -> str:
        return (
            self.number if self.number.startswith(("PCT", self.country)) else f"{self.country} {self.number}"
        )

    def key(self) -> str:
        """The same for one filing, however an office spells its number."""
        year = self.date[:4]
        pct = re.fullmatch(r"(?:PCT/?)?([A-Z]{2}) ?(?:19|20)?(\d\d)/?(\d{5,6})", self.number)
        if pct and (self.country == "WO" or self.number.startswith("PCT")):
            return f"WO{pct[1]}{pct[2]}{pct[3]:0>6}"
        number = re.sub(r"\.[\dX]$", "", self.number)  # a check digit
        digits = re.sub(r"\D", "", number)
        if not digits.strip("0"):
            return ""
        if self.country == "JP" and year:
            if number.isdecimal() and len(digits) < 9 and digits.endswith(year[2:]):
                digits = digits[:-2]
            elif "-" in number or "/" in number:
                parts = [part for part in re.findall(r"\d+", number) if part != year]
                digits = parts[0 if "/" in number else -1] if parts else digits
        if self.country in ("US", "JP") and year:
            return f"{self.country}{year}{digits[-6:]:0>6}"
        # Many offices number afresh each year, so a short number identifies a filing only with its date.
        return f"{self.country}{digits.lstrip('0')}" + (f"-{year}" if len(digits) < 8 else "")


def value(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else flat(found)


def flat(element: Element) -> str:
    return collapse(words_in(element))


def parties(front: Element, paths: Iterable[str], name_parts: tuple[str, ...]) -> list[str]:
    """The names at the first path that has any. `name_parts` are tags, in the order that they are said."""
    for path in paths:
        names = [
            " ".join(filter(None, (value(party, f".//{part}") for part in name_parts)))
            for party in front.iterfind(path)
        ]
        if any(names):
            return names
    return []


def us_name(number: str, kind: str) -> str:
    """US06337117 is cited as US6337117, and H0002140 as H2140."""
    return "US" + re.sub(r"^([A-Z]*)0+", r"\1", number) + kind if number else ""


def patent_name(country: str, number: str, kind: str) -> str:
    """As offices and databases cite it, so that one publication has one name whatever file it came in."""
    number = re.sub(r"[\W_]", "", number).removeprefix(country)
    if not (country and number):
        return ""
    if country == "US":
        return us_name(number, kind)
    if country == "KR" and len(number) == 13:  # 10 marks a patent, and a grant's number is padded
        number = number[2:] if kind.startswith("A") else number.removesuffix("0000")
    return f"{country}{number.zfill(7) if country == 'EP' else number}{kind}"


def ipc_classes(codes: Iterable[str]) -> list[str]:
    """Spells "C08F  834", "H01J001/62" and "2C 07D 307/12 A" alike."""
    classes = []
    for code in codes:
        if re.fullmatch(r"[A-H]\d\d[A-Z][ \d]{3}\d{2,}", code):  # the group fills three places
            code = f"{code[:7]}/{code[7:]}"
        if match := IPC.search(code):
            group, subgroup = match[4] or match[6], match[5] or match[7]
            classes.append("".join(match.group(1, 2, 3)) + (f" {int(group)}/{subgroup}" if group else ""))
    return list(dict.fromkeys(classes))


def read_patent(
    root: Element,
    dialect: Dialect,
    file: str,
    /,
    *,
    name: str,
    kind: str,
    title: Element | None,
    date: str,
    language: str,
    ipc: Iterable[str],
    applicants: Iterable[str],
    application: Filing,
    priorities: Iterable[Filing],
) -> Iterator[SourceDocument | Skipped]:
    name = name or PurePath(file).stem
    resolve_inline(root)
    wrappers: dict[str, Element] = {}
    for number, wrapper in enumerate(list(root.iter(dialect.table)), 1):
        if next(wrapper.iterancestors(dialect.table), None) is not None:
            continue  # a table in a cell is read as that cell's text
        id = wrapper.get("id") or wrapper.get("ID") or f"table-{number}"
        id = f"{id}-{number}" if id in wrappers else id
        wrappers[id] = wrapper
        wrapper.set("id", id)
        wrapper.tail = f"{PLACE}{id}{PLACE}{wrapper.tail or ''}"
    passages = list(read_passages(root, dialect, wrappers))
    prose = " ".join([passage.text for passage in passages]) if dialect.printed_lines else None
    tables: dict[str, Table] = {}
    for id, wrapper in wrappers.items():
        try:
            tables[id] = read_table(wrapper, id, dialect.markup, prose)
        except UserError as error:
            yield Skipped(file, str(error), name, id, failed=True)
    if dialect.captions_above:
        passages = take_captions(passages, tables)
    for previous, passage in pairwise(passages):
        if passage.item in tables and not tables[passage.item].label and len(previous.text) < 20:
            label, rest = split_label(Text(previous.text))
            tables[passage.item].label = "" if rest else label
    add_context(list(tables.values()), passages)
    priorities = [filing for filing in priorities if filing.number]
    yield SourceDocument(
        name=name,
        items=list(tables.values()),
        kind=kind,
        title=dialect.markup.text(title).plain,
        date=f"{date[:4]}-{date[4:6]}-{date[6:]}" if re.fullmatch(r"\d{8}", date) else "",
        language=language.lower(),
        ipc=ipc_classes(ipc),
        applicant="; ".join(dict.fromkeys(filter(None, applicants))),
        application=str(application) if application.number else "",
        priorities=list(dict.fromkeys(map(str, priorities))),
        filings=sorted({filing.key() for filing in (application, *priorities)} - {""}),
        text=[passage for passage in passages if not passage.item or passage.item in tables],
    )


def take_captions(passages: list[Passage], tables: dict[str, Table]) -> list[Passage]:
    """Moves "Table 2. Yields" from the text to the unlabelled table below it, and returns the rest."""
    kept: list[Passage] = []
    for passage in passages:
        table = tables.get(passage.item)
        if table and kept and not table.label and is_caption(text := Text(kept[-1].text)):
            label, caption = split_label(text)
            if len(caption.plain) < LONGEST_CAPTION and not SENTENCE.search(caption.plain):
                table.label = label
                if not (table.caption and caption):
                    table.caption = table.caption or caption.plain
                    kept.pop()
        kept.append(passage)
    return kept


def read_passages(root: Element, dialect: Dialect, tables: dict[str, Element]) -> Iterator[Passage]:
    markup = replace(dialect.markup, hidden=dialect.markup.hidden | {dialect.table})
    # Subscripts matter only where a pretty-printer may have set them on lines of their own.
    indented = (root.text or "").endswith((" ", "\t"))
    raised = [tag for tag, level in markup.levels.items() if level == "sup" or indented]
    # Most paragraphs need none of the markup's rules, and lxml flattens those far faster.
    special: set[Element] = set()
    for element in root.iter(*raised, *markup.breaks - {"entry"}, *markup.hidden, "tgroup"):
        while (parent := element.getparent()) is not None and parent not in special:
            special.add(element := parent)
    for part in root:
        if part.tag not in dialect.parts:
            continue
        language = part.get("lang", "").lower()
        foreign = language and language != root.get("lang", "").lower()
        yield Passage(dialect.parts[part.tag] + (f" ({language})" if foreign else ""), heading=True)
        for block in outermost(part, {dialect.heading, dialect.table, *dialect.paragraphs}):
            if block.tag == dialect.table:
                yield Passage(item=block.get("id", ""))
                continue
            text = markup.text(block).plain if block in special or not len(block) else flat(block)
            for piece in text.split(PLACE):
                if piece in tables:
                    yield Passage(item=piece)
                elif piece := piece.strip():
                    yield Passage(piece, block.tag == dialect.heading)
