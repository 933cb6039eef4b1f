"""What one cell says. A cell that might be read in two ways gets no number."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from modelling.records.units import LEADING_UNIT, NO_UNIT, as_unit, spelled

DecimalMark = Literal["point", "comma", "both"]


class Value(Struct, frozen=True, gc=False):
    relation: str = ""
    number: float | None = None
    upper: float | None = None
    error: float | None = None
    unit: str = ""
    doubtful: bool = False


UNKNOWN = Value()
AMBIGUOUS = Value(doubtful=True)

RELATIONS = {
    "≤": r"[≤≦⩽]|<=|=<|</=|(?:less than|<) or (?:equal to|=)|no(?:t)? (?:more|greater) than|at most|up to|NMT"
    r"|max(?:imum|\.)?(?= \d)|au plus|höchstens",
    "≥": r"[≥≧⩾]|>=|=>|>/=|(?:(?:greater|more) than|>) or (?:equal to|=)|no(?:t)? less than|at least|NLT"
    r"|min(?:imum|\.)?(?= \d)|au moins|mindestens",
    "<": r"<+|≪|(?:less|lower|smaller) than|below|under",
    ">": r">+|≫|(?:greater|more|higher|larger) than|above|over|in excess of",
    "~": r"[~≈≃≅]|ca\.?|about|approx(?:imately|\.)?|env\.|etwa|约|約",
    "=": "=",
}
RELATION = re.compile("(?i:" + "|".join(f"({pattern})" for pattern in RELATIONS.values()) + ") ?")
RELATION_AFTER = {
    "≤": re.compile(
        r" ?(?:(?:or|and) (?:less|lower|below|under|smaller|shorter|fewer)|at most|以下|max(?:imum)?)\.?$"
    ),
    "≥": re.compile(
        r" ?(?:(?:or|and) (?:more|higher|above|over|greater|larger|longer)|at least|minimum|以上|≦|≤)\.?$"
    ),
    "<": re.compile(r" ?未満$"),
    ">": re.compile(r" ?[<超]$"),
}
RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻−–", "0123456789+---")
TEN_TO = r"10 ?(?:(?P<raised>[⁺⁻]?[⁰¹²³⁴-⁹]{1,3})|\^\(?(?P<caret>[+−–-]?\d{1,3})\)?|(?P<flat>[−–-]\d{1,2}))"
TIMES_TEN = re.compile(rf" ?[×xX*·•∙] ?{TEN_TO}(?![\d.,]\d)")
POWER_OF_TEN = re.compile(r"10(⁻[⁰¹²³⁴-⁹]{1,2}|[²³⁴-⁹]|¹[⁰¹²³⁴-⁹])(?![⁰¹²³⁴-⁹)])")
NUMBER = re.compile(
    r"(?P<sign>[+−–-] ?)?(?P<digits>\d{1,3}(?: \d00)+(?![\d.,])|\d{1,3}(?: \d{3})+,\d+|\d+(?:[.,]\d+)*|\.\d+)"
    r"(?: ?[eE] ?(?P<exponent>[+−–-] ?\d{1,3})|[eE](?P<unsigned>\d{1,2}))?(?!\d)"
)
PLUS_MINUS = re.compile(r" ?(\()?(?:±|\+ ?/ ?[−–-]|\+[−-]) ?")
TO = re.compile(r" ?(?:[-–—−~〜]|to|à|bis|\.\.\.?|…) ?(?:[<≤≦] ?|less than |about )?")
SHORTENED_RANGE = re.compile(r"(\d{3})[-–](\d{1,2})(?![.,]?\d)")  # 198-9° C.
MARKS = r"[*†‡§¶#]{1,4}\d?\)?|(?<![²³])[¹²³⁴-⁹][⁾)]?|[ᵃᵇᶜᵈᵉ]"
# What may follow a value without changing it: marks, remarks in brackets, letters of significance.
REMARKS = re.compile(
    rf"(?:[ ,;]*(?:{MARKS}|[(\[][^()\[\]]*(?:\([^()]*\)[^()\[\]]*)?[)\]][+⁺⁻−-]?|[nN] ?= ?\d+"
    r"|[pP] ?[<=] ?[\d.]+"
    r"|mean\b|dec(?:omp)?\b\.?|M ?[+−-] ?(?:H|1|Na)\+?|MH[+⁺]))*(?: [a-f]{1,4})?(?:[;,] and|[.;,])?"
)
SCALING = re.compile(r"[×x*] ?10|10[⁻⁰¹²³⁴-⁹]|\([eE][+−-]?\d|(?i:million|thousand)")
AFTER_UNIT = re.compile(r" ?(?:(?:@|at) ?\d.*|(?: [^\W\d][\w.-]*){1,3}[.;,]?)")
BRACKETED = re.compile(r"[(\[]([^()\[\]]+)[)\]](.*)")
# In "100 nM-1 μM" the -1 is no exponent.
UNIT_BEFORE_DASH = re.compile(r"[fpnμumck]?(M|g|L|l|min|m|h|s)(?=[−-]\d[\d.,]* ?[fpnμumck]?\1\b)")
AT_SETTING = re.compile(
    r" ?(?:@|at) ?(?:[A-Za-z]+ ?[\d.]+|[\d.]+ ?(?:°.*|nm|h|min))"
)  # not a dose: "45 @ 1 μM" is in %
# Two quick answers, which spare most cells the rest.
PLAIN = re.compile(r"(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?")
MAY_BE_VALUE = re.compile(r"\D{0,26}\d|.*(?:M ?[+−–H-]|m/)")
NMR_PEAK = re.compile(r" ?\((?:[^()]*\b\d+ ?H\b|[^()]*\bJ ?=|(?:br\.? ?)?[sdtqm]{1,3},)")
LETTERS = re.compile(r"[a-f]{1,3}| [A-E]{1,3}")
LABELLED = re.compile(r"(?i:m\.? ?p|b\.? ?p|smp|fp)\.? ?[:=]? ?(?=[<>\d])")
ION = re.compile(r"[(\[]? ?M ?(?:[+−–-] ?(?:H|Na|K|NH4|1)|H)[+⁺]? ?[)\]]? ?[+⁺⁻−-]?|m/[ze]")
MASS = re.compile(r"\D*?(?<![\w.,+−-])(\d{2,4}(?:\.\d+)?)(?![\w,]|\.\d)\D*")
MISSING = re.compile(
    r"(?i)\(?(?:n\.? ?/? ?[dtambrcsi]\.?|b[dlq][lqo]q?|<? ?l?lo[dq]|nil|none|trace|tr\.?|inactive|ia|tbd|∞"
    r"|not? (?:\w+ed|data|binding|effect|activity|available|applicable|done|active)|q\.? ?s\.?(?: .*)?"
    r"|(?:add? |up )?to 100.*|ad 100.*|bal(?:ance|\.)?|(?:le )?reste?|remainder)\)?\*{0,3}"
)
DASH = re.compile(r"[-–—−‐―_/\\. ]+")
CLEAR_COMMA = re.compile(r"(?<![\d,.])(?:\d+,(?:\d{1,2}|\d{4,})|0,\d{3})(?![\d,]|[.-]\w*[a-z])")
POINT = re.compile(r"\d\.(?:\d{1,2}|\d{4,})(?!\d)|\b0\.\d")
POINTED_MILLIONS = re.compile(r"\.\d{3}\.\d00\b")
THOUSANDS = {mark: re.compile(rf"[1-9]\d{{0,2}}(?:\{mark}\d{{3}})+") for mark in ".,"}
LONGEST = 80


def decimal_mark(texts: Iterable[str]) -> DecimalMark | None:
    """The habit of these cells, where any of them shows it."""
    figures = " ".join([text for text in texts if len(text) < 20 and not text[:1].isalpha()])
    comma = ("," in figures and CLEAR_COMMA.search(figures)) or POINTED_MILLIONS.search(figures)
    point = POINT.search(figures)
    return "both" if comma and point else "comma" if comma else "point" if point else None


def is_dash(text: str) -> bool:
    return DASH.fullmatch(text) is not None


@lru_cache(4096)
def is_missing(text: str) -> bool:
    """A stand-in for a number, such as "n.d."."""
    return len(text) < 30 and text not in ("nM", "nm") and MISSING.fullmatch(text) is not None


@lru_cache(32768)
def read_value(text: str, mark: DecimalMark = "point") -> Value:
    if PLAIN.fullmatch(text) and (mark != "comma" or "." not in text):
        return Value("=", float(text))
    if len(text) > LONGEST or not MAY_BE_VALUE.match(text):
        return UNKNOWN
    if label := LABELLED.match(text):
        return read_value(text[label.end() :], mark)
    if (bracketed := BRACKETED.fullmatch(text)) and (value := _bracketed(bracketed[1], bracketed[2], mark)):
        return value
    value, end = read_leading(text, mark)
    if value.number is None:
        return _mass(text) or value
    rest = text[end:]
    for relation, pattern in RELATION_AFTER.items():
        if rest and value.relation == "=" and value.upper is None and pattern.match(rest):
            return replace(value, relation=relation)
    if not rest or (value.unit and AFTER_UNIT.fullmatch(rest)) or AT_SETTING.fullmatch(rest):
        return value
    if NMR_PEAK.match(rest):  # one line of a spectrum, which may stand in a column of melting points
        return UNKNOWN
    if not value.unit and rest.startswith(" (") and len(unit := as_unit(rest)) > 1:
        return replace(value, unit=unit)
    if REMARKS.fullmatch(rest) or ("." in text and LETTERS.fullmatch(rest) and rest != "e"):
        exponent = text[:end] in ("2", "10") and not rest[0].isascii()
        return AMBIGUOUS if exponent or SCALING.search(rest) else value
    return _mass(text) or UNKNOWN


def _bracketed(inside: str, after: str, mark: DecimalMark) -> Value | None:
    """Reads "(0.09)" and "(1.2 ± 0.3) × 10⁻⁵"."""
    if (value := read_value(inside, mark)).number is None:
        return None
    if power := TIMES_TEN.match(after):
        unit, end = _unit(after, power.end())
        if not after[end:] and not TIMES_TEN.search(inside):
            scaled = [_scaled(part, _exponent(power)) for part in (value.number, value.upper, value.error)]
            return Value(value.relation, scaled[0], scaled[1], scaled[2], unit, value.doubtful)
    return None if after.strip("*") else value


def read_leading(text: str, mark: DecimalMark = "point", start: int = 0) -> tuple[Value, int]:
    """The value that begins at `start`, and where it ends."""
    relation = "="
    if sign := RELATION.match(text, start):
        relation, start = list(RELATIONS)[(sign.lastindex or 1) - 1], sign.end()
    first = _number(text, start, mark)
    if first is None or first.number is None:
        return (UNKNOWN if first is None else AMBIGUOUS), start
    unit, end = _unit(text, first.end)
    joint = PLUS_MINUS.match(text, end) or TO.match(text, end)
    second = _number(text, joint.end(), mark) if joint else None
    if joint is None or second is None:
        return Value(relation, first.number, unit=unit, doubtful=first.doubtful), end
    if second.number is None or (second.times_ten and not first.times_ten):  # "1-2 × 10⁵": on one or both?
        return AMBIGUOUS, start
    later_unit, end = _unit(text, second.end)
    value = Value(relation, first.number, unit=unit or later_unit, doubtful=first.doubtful or second.doubtful)
    other = in_unit(second.number, later_unit, unit) if unit and later_unit else second.number
    if joint.re is PLUS_MINUS:
        end += bool(joint[1]) and text[end : end + 1] == ")"
        return replace(value, error=other), end
    if value.unit == "°C" and (short := SHORTENED_RANGE.match(text, start)):
        other = float(short[1][: -len(short[2])] + short[2])
    if other is None or other <= first.number or relation in "<≤":
        return UNKNOWN, start
    return replace(value, relation="~" if relation == "~" else "=", upper=other), end


PREFIXES = {"f": -15, "p": -12, "n": -9, "μ": -6, "u": -6, "m": -3, "": 0}
PREFIXED = re.compile(r"([fpnμum]?)(M|mol/[Ll]|g(?:/\w+)?)")


def in_unit(number: float, unit: str, wanted: str) -> float | None:
    """For the two ends of "100 nM to 1 μM", which share one field for their unit."""
    if unit == wanted or (wanted == "°" and unit == "°C"):
        return number
    have, want = PREFIXED.fullmatch(unit), PREFIXED.fullmatch(wanted)
    if have and want and have[2] == want[2]:
        return _scaled(number, PREFIXES[have[1]] - PREFIXES[want[1]])
    return None


class _Number(Struct, gc=False):
    number: float | None
    end: int
    times_ten: bool = False
    doubtful: bool = False


def _number(text: str, start: int, mark: DecimalMark) -> _Number | None:
    if power := POWER_OF_TEN.match(text, start):
        return _Number(float(f"1e{power[1].translate(RAISED)}"), power.end(), True)
    if not (match := NUMBER.match(text, start)):
        return None
    printed = match["digits"]
    if re.match(r"0\d", printed):  # a code, not a quantity
        return None
    if (digits := _plain_digits(printed.replace(" ", ""), mark)) is None:
        return _Number(None, match.end()) if printed.count(",") + printed.count(".") == 1 else None
    exponent = int((match["exponent"] or match["unsigned"] or "0").replace(" ", "").translate(RAISED))
    if power := TIMES_TEN.match(text, match.end()):
        exponent += _exponent(power)
    number = float(f"{'-' if (match['sign'] or '+')[0] != '+' else ''}{digits}e{exponent}")
    doubtful = mark == "both" and "," in printed and "." not in printed
    return _Number(number if math.isfinite(number) else None, (power or match).end(), bool(power), doubtful)


def _plain_digits(digits: str, mark: DecimalMark) -> str | None:
    """None for "1,234" where the table's habit doesn't say whether that is one or a thousand."""
    commas, points = digits.count(","), digits.count(".")
    if commas and points:
        whole, decimal, fraction = digits.rpartition("," if digits.rfind(",") > digits.rfind(".") else ".")
        group = "." if decimal == "," else ","
        return f"{whole.replace(group, '')}.{fraction}" if THOUSANDS[group].fullmatch(whole) else None
    separator = "," if commas else "."
    grouped = THOUSANDS[separator].fullmatch(digits)
    if commas + points > 1:
        return digits.replace(separator, "") if grouped and (commas or mark == "comma") else None
    if not grouped or (points and mark != "comma"):
        return digits.replace(",", ".")
    if mark == "point":
        return digits.replace(",", "")
    return digits.replace(",", ".") if commas and mark == "comma" and not digits.endswith("000") else None


def _exponent(power: re.Match[str]) -> int:
    return int((power["raised"] or power["caret"] or power["flat"]).translate(RAISED))


def _scaled(number: float | None, exponent: int) -> float | None:
    if number is None:
        return None
    mantissa, _, own = f"{number:.14e}".partition("e")
    scaled = float(f"{mantissa}e{int(own) + exponent}")
    return scaled if math.isfinite(scaled) else None


def _unit(text: str, start: int) -> tuple[str, int]:
    spaced = text[start : start + 1] == " "
    if start == len(text):
        return "", start
    match = UNIT_BEFORE_DASH.match(text, start + spaced) or LEADING_UNIT.match(text, start + spaced)
    if not match or NO_UNIT.fullmatch(match[0]) or not (match[0][0].isalpha() or match[0][0] in "%°º˚℃‰"):
        return "", start
    if re.fullmatch(r"[A-Z]\d?|d\w?", match[0]) and not spaced:  # 316P and 5M are names as often as not
        return "", start
    if re.search(r"/ ?[\d.]+ ?\S*$", match[0]) and not re.search(r"/ ?(?:10+|24) ?[a-z]", match[0]):
        return "", start  # "5%/10%" is two values
    return spelled(match[0]), match.end()


def _mass(text: str) -> Value | None:
    """The one mass of "MS (ESI+) m/z: 317.3 (M+H)+"."""
    if "M" not in text and "m/" not in text:
        return None
    rest, ions = ION.subn(" ", text)
    mass = MASS.fullmatch(rest) if ions and "alc" not in text else None
    return Value("=", float(mass[1])) if mass else None
