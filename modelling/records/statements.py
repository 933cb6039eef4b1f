"""What the caption, the notes and the sentences around a table say of its units."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from modelling.core.tables import Table
from modelling.records.surroundings import citing_sentences, sentences
from modelling.records.units import ANY_PERCENT, BRACKETS, LEADING_UNIT, as_unit, heading_unit, tidy
from modelling.records.vocabulary import PROPERTY, SETTING

LEAD_IN = re.compile(r"= ?|\b(?:in|as|by) (?:units of )?\(?|nits?(?: of| are| is|:) |[(\[]")
UNIT_END = re.compile(r"[;,):\]]|\.?$|\. | (?:for|in|and|or|are|is|was|were|of the|based|on|unless)\b")
# The words before a unit, such as "IC50 values are given in".
SAID = re.compile(
    r"(?:^|(?<=[\s(,;]))(?P<quantity>[^\s(,;=]{1,20}?)"
    r"(?P<all> (?:values?|data|results?|amounts|figures|numbers))?"
    r"(?: ?= ?| ?[(\[]|(?:,| \(|(?: (?:are|is|were|was|being))?(?: all)?)"
    r"(?P<verb> ?(?:expressed|given|reported|shown|listed|stated|presented|indicated|provided))?(?: below)?"
    r" ?(?P<how>(?<![a-z])(?:in|as|units? (?:of|are|is)|[Uu]nits?:)) (?:units of )?\(?)$"
)
EVERYTHING = re.compile(r"(?i)all|values?|data|results?|amounts|figures|numbers|contents|quantities|the")
MEASURE = re.compile(r"(?i)p?[IEGCLD][CDI]-?[59]0s?|K[id]|MICs?")
SYMBOL = re.compile(r"\w*(?:\d|\w[A-Z])\w*")
SHARE = re.compile(r"(?i)%|part|phr|pbw|^m?g(?:rams?)?$")
OF_A_TABLE = re.compile(r"(?i)\btab(?:le|elle)|\bfollowing\b|\bbelow\b|:$|表")
OF_A_MIXTURE = re.compile(
    r"(?i)composition|formulation|amounts|proportions|oxides|recipe|ingredients|組成|组成"
)
PROSE_READ = 3000


class Statement(NamedTuple):
    quantity: str
    unit: str
    general: bool  # it may speak of all the table's values
    sentence: str


class StatedUnits:
    """The texts are read only if a heading leaves a unit open."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.used: dict[str, None] = {}  # the sentences that gave a unit

    @cached_property
    def sources(self) -> tuple[list[Statement], list[Statement]]:
        """The table's own words, and those of the text."""
        table = self.table
        own = [said for text in (table.caption, *table.notes) for said in statements(text)]
        own += [Statement("", unit, True, "") for unit in _caption_units(tidy(table.caption))]
        before = table.before[-PROSE_READ:]
        last = sentences(tidy(before))[-1:]
        prose = [said for text in (before, *citing_sentences(table)) for said in statements(text)]
        return own, [
            said._replace(
                general=said.general and (said.sentence in last or bool(OF_A_TABLE.search(said.sentence)))
            )
            for said in prose
        ]

    def of(self, heading: str) -> str:
        """The unit given to a quantity that the heading names."""
        if not any(self.sources):
            return ""
        terms = set(re.findall(r"[^\s(),\[\]]{2,}", heading))
        terms |= {term.casefold() for term in terms if len(term) > 2}
        for source in self.sources:
            named = [said for said in source if said.quantity in terms or said.quantity.casefold() in terms]
            if named := [said for said in named if _is_quantity(said)]:
                return self._agreed(named)
        return ""

    def of_all(self, headings: Sequence[str]) -> str:
        """The one unit given to the table's values, or to a measure that no heading repeats."""
        text = " ".join(headings).casefold()
        own, prose = self.sources
        if any(map(PROPERTY.search, headings)):
            prose = [said for said in prose if not _is_quantity(said)]
        for source in (own, prose):
            general = [said for said in source if said.general or MEASURE.fullmatch(said.quantity)]
            if general := [s for s in general if not (_is_quantity(s) and s.quantity.casefold() in text)]:
                return self._agreed(general)
        return ""

    def _agreed(self, said: Sequence[Statement]) -> str:
        if len({statement.unit for statement in said}) > 1:
            return ""
        self.used[said[0].sentence] = None
        return said[0].unit


def _is_quantity(said: Statement) -> bool:
    if PROPERTY.search(said.quantity):
        return True
    return bool(SYMBOL.fullmatch(said.quantity)) and "nit" in said.sentence  # "S21 (unit: dB/mm)"


@lru_cache(256)
def statements(text: str) -> list[Statement]:
    return [said for sentence in sentences(tidy(text)) for said in _in_sentence(sentence)]


def _in_sentence(sentence: str) -> Iterator[Statement]:
    for lead in LEAD_IN.finditer(sentence):
        if not (match := LEADING_UNIT.match(sentence, lead.end())):
            continue
        unit, end = as_unit(match[0]), match.end() - (match[0][-1] in ".)")
        if not unit or (len(unit) == 1 and unit not in "%Mhgs°"):
            continue
        share = len(unit) > 1 and ANY_PERCENT.fullmatch(match[0]) and unit.lower() not in ("part", "parts")
        if share and OF_A_MIXTURE.search(sentence):
            yield Statement("", unit, True, sentence)
        elif (unit == "%" or UNIT_END.match(sentence, end)) and (
            said := SAID.search(sentence, max(lead.end() - 80, 0), lead.end())
        ):
            everything = said["all"] or EVERYTHING.fullmatch(said["quantity"])
            general = said["how"] and (everything or (said["verb"] and PROPERTY.search(said["quantity"])))
            yield Statement(said["quantity"], unit, bool(general), sentence)


def _caption_units(caption: str) -> Iterator[str]:
    for bracket in BRACKETS.finditer(caption):
        parts = [bracket[1], *re.split(r"[,;:] ?", bracket[1])]
        unit = next(filter(None, map(as_unit, parts)), "")
        if unit and (len(unit) > 1 or unit in "%g°") and not SETTING.search(caption[: bracket.start()][-16:]):
            yield unit
    unit = heading_unit(BRACKETS.sub("", caption))
    if unit and (SHARE.search(unit) or caption.endswith(f"in {unit}")):
        yield unit
