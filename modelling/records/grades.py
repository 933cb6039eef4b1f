"""Legends: the ranges that grades such as A or +++ stand for."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from modelling.records.units import heading_unit
from modelling.records.values import RELATION, DecimalMark, Value, decimal_mark, in_unit, read_leading

VERB = (
    r"(?:is|are|means?|represents?|indicates?|denotes?|refers?|corresponds?|signif\w+|stands|for|if|when|ha"
    r"(?:s|ve|d)|provided)\b"
)
OPEN, CLOSE = r"(?:^|(?<=[\s(\[“\"'‘;,:=<>≤≥]))", r"(?=$|[\s)\]”\"'’;,:=.<>≤≥≦≧])"
MARKS = [
    re.compile(OPEN + pattern + CLOSE)
    for pattern in (
        r"(?:\+{1,6}(?! ?\d)|[−–-](?=[”\"’]| ?[=:]))",
        r"\*{1,6}",
        r"#{1,5}",
        r"[○◯〇◎⊚⊙△Δ▲×✕●□]{1,2}(?! ?10)",
        rf"(?<!° )(?<![Tt]able )(?<!xample )(?<!ssay )(?<!ormula )(?<!ormula \()"
        rf"(?:[B-L]|A(?! (?!{VERB}|between|less|greater)[a-z]{{2}}))",
        r"(?:I{1,3}|IV|V)",
        r"(?<![<>≤≥=] )(?<![<>≤≥=])\d(?=[”\"]| ?[=:])",
    )
]
BOUND_START = re.compile(rf"(?<![\w.,/])(?<!\d-)(?<![IE]C )(?:{RELATION.pattern})?(?=[\d.])|[<>≤≥≦≧]")
FLIPPED = {"<": ">", "≤": "≥", ">": "<", "≥": "≤"}
SIGN_AFTER = re.compile(r" ?([<>≤≥≦≧])(=?) ?(?![\d.= ])")
OR_BEYOND = re.compile(r" or (?:(less|lower|below)|more|greater|higher|above)")
SENTENCE_END = re.compile(r"(?<!\b[A-Z])\. (?=[A-Z“\"])")
ENDS_SENTENCE = re.compile(r"(?<=[a-z] )\S+\. [A-Z]")  # "… are level A. Compounds …"
RANKED = re.compile(r"[A-L]|\++|\*+")
SIGNS = " <>≤≥≦≧="
REACH = 140


class Legend(Struct, frozen=True):
    ranges: dict[str, Value]
    text: str


def find_legend(grades: Collection[str], heading: str, sources: Iterable[str]) -> Legend | None:
    """From the first source that has one. Of several legends there, the one that names the heading."""
    patterns = [pattern for pattern in MARKS if any(pattern.match(f"{grade}=") for grade in grades)]
    for source in sources:
        legends = [legend for pattern in patterns for legend in _legends(source, pattern)]
        legends = [legend for legend in legends if _in_order(legend, grades)]
        if not legends:
            continue
        fitting = [legend for legend in legends if all(grade in legend.ranges for grade in grades)]
        legends = fitting or legends
        shared = [len(_terms(heading) & _terms(legend.text)) for legend in legends]
        best = [legend for legend, count in zip(legends, shared, strict=True) if count == max(shared)]
        if any(legend.ranges != best[0].ranges for legend in best):
            return None
        measures = [set(re.findall(r"[A-Z]{2}50|Dmax|K[id]\b|%", text)) for text in (heading, best[0].text)]
        if not all(measures) or measures[0] & measures[1]:
            return best[0]
    return None


def _in_order(legend: Legend, grades: Collection[str]) -> bool:
    """Whether it has any of the grades, and their ranges rise or fall with them. If not, it was misread."""
    if not (known := sorted(grade for grade in grades if grade in legend.ranges)):
        return False
    if not all(map(RANKED.fullmatch, known)):
        return True
    values = [legend.ranges[grade] for grade in known]
    bounds = [in_unit(value.number or 0, value.unit, values[0].unit) for value in values]
    places = [
        (bound, value.relation not in "<≤")
        for bound, value in zip(bounds, values, strict=True)
        if bound is not None
    ]
    return places in (sorted(places), sorted(places, reverse=True))


def _terms(text: str) -> set[str]:
    return set(re.findall(r"\w{2,}|%", text.casefold()))


@lru_cache(64)
def _legends(text: str, pattern: re.Pattern[str]) -> list[Legend]:
    """A mark that comes again, or after a long gap, begins another legend."""
    marks: list[re.Match[str]] = []
    found: list[Legend] = []
    floor = 0
    for mark in (*pattern.finditer(text), None):
        again = mark is None or any(mark[0] == other[0] for other in marks)
        if marks and (mark is None or again or mark.start() - marks[-1].end() > 2 * REACH):
            if legend := _legend(text, marks, floor, mark.start() if mark else len(text)):
                found.append(legend)
            floor, marks = marks[-1].end(), []
        marks += [mark] if mark else []
    return found


def _legend(text: str, marks: list[re.Match[str]], floor: int, ceiling: int) -> Legend | None:
    if len(marks) < 2:
        return None
    starts = [floor, *(mark.end() for mark in marks)]
    ends = [*(mark.start() for mark in marks), ceiling]
    gaps = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    before = [SENTENCE_END.split(gap[-REACH:])[-1] for gap in gaps[:-1]]
    after = [
        "" if ENDS_SENTENCE.match(text, mark.start()) else SENTENCE_END.split(gap[:REACH])[0]
        for mark, gap in zip(marks, gaps[1:], strict=True)
    ]
    habit = decimal_mark(re.findall(r"\d[\d.,]*\d", " ".join([*before, *after]))) or "point"
    readings = [[_range(phrase, habit) for phrase in phrases] for phrases in (after, before)]
    if any(re.search(r"\d\S* ?\S* ?[<>≤≥≦≧]=? ?$", gap) for gap in before):  # 10 nM < B ≤ 100 nM
        around = [
            (re.split(r"[;,] ", left)[-1], re.split(r"[;,] ", right)[0])
            for left, right in zip(before, after, strict=True)
        ]
        # In "A ≤ 10 nM < B" the first sign is A's and the second B's.
        phrases = [f"{left.lstrip(SIGNS)}x{right.rstrip(SIGNS)}" for left, right in around]
        readings = [[_range(phrase, habit) for phrase in phrases]]
    counts = [sum(value is not None for value in reading) for reading in readings]
    if counts.count(max(counts)) > 1 and not re.match(rf"[”\"’)]? ?(?:[=:<>≤≥]|{VERB})", after[0]):
        return None
    reading = readings[counts.index(max(counts))]
    ranges = {mark[0]: value for mark, value in zip(marks, reading, strict=True) if value}
    if len(ranges) < 2 or _overlap(ranges.values()):
        return None
    lead = before[0]
    said = f"{lead}{text[marks[0].start() : marks[-1].end()]}{after[-1] if reading is readings[0] else ''}"
    units = {value.unit for value in ranges.values()} - {""}
    shared = units.pop() if len(units) == 1 else "" if units else heading_unit(lead.rstrip(": "))
    return Legend(
        {mark: replace(value, unit=value.unit or shared) for mark, value in ranges.items()}, said.strip()
    )


def _range(text: str, habit: DecimalMark) -> Value | None:
    """The one bound or interval that a phrase gives."""
    text = re.sub(r"\b(?:about|approximately) |(?:equal to or|=) ?(?=[<>≤≥])", "", text)
    text = re.sub(r"equal to or (\w+) than", r"\1 than or equal to", text)
    text = re.sub(r"between (\S+(?: \S+)?) and ", r"\1 to ", text)
    text = re.sub(r"(?<=\d) ([−–])(?=\d)", r"\1", text)
    bounds: list[Value] = []
    position = 0
    while start := BOUND_START.search(text, position):
        value, end = read_leading(text, habit, start.start())
        position = max(end, start.end(), start.start() + 1)
        if value.number is None:
            continue
        if value.relation == "=" and value.upper is None:
            if sign := SIGN_AFTER.match(text, end):
                relation = sign[1].replace("≦", "≤").replace("≧", "≥")
                value = replace(value, relation=FLIPPED[relation])
            elif beyond := OR_BEYOND.match(text, end):
                value = replace(value, relation="≤" if beyond[1] else "≥")
            else:
                continue
        bounds.append(value)
    if len(bounds) == 1:
        return bounds[0]
    lower = [bound for bound in bounds if bound.relation in ">≥"]
    upper = [bound for bound in bounds if bound.relation in "<≤"]
    if (len(bounds), len(lower), len(upper)) != (2, 1, 1):
        return None
    unit = lower[0].unit or upper[0].unit
    top = in_unit(upper[0].number or 0, upper[0].unit or unit, unit)
    return Value("=", lower[0].number, top, unit=unit) if top and top > (lower[0].number or 0) else None


def _overlap(values: Iterable[Value]) -> bool:
    """Two grades with the same range show that the text was misread."""
    spans = sorted((value.unit, value.number or 0, value.upper or 0, value.relation) for value in values)
    return any(first == second for first, second in pairwise(spans))
