"""Values, wrapped lines, and the reasons for which a cell is in doubt."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from annotation.formats.base.text import Text, join
from annotation.formats.patents.wrapping import unwrap

UNCLEAR = "The print is unclear."
POINT = "A decimal point may be missing or added."
MINUS = "A minus sign may be missing or added."
RELATION = "A sign such as < may be misread."
GRADE = "The number of + signs is unsure."
MICRO = "μ and m may be mixed up."
DIGIT = "A digit may be misread."
SIGN = "The PDF doesn't say which sign it draws."
VALUE = re.compile(
    r"[-−–+<>≤≥≦≧~≈]? ?\d[\d.,]*(?: ?[-–~±×x/:] ?[\d.,⁰¹²³⁴-⁹⁻]+)* ?[%*]*|[-−–—+○×]+|(?i:n[./]?[adt]\.?)"
)


def is_value(text: Text) -> bool:
    return bool(VALUE.fullmatch(text.plain))


def is_wide(char: str) -> bool:
    """Chinese, Japanese and Korean, which are written without spaces."""
    return bool(char) and char[0].isalpha() and unicodedata.east_asian_width(char[0]) == "W"


def run_on(lines: Sequence[Text]) -> Text:
    """Joins wrapped lines: with a space, but not after a hyphen or between Chinese or Japanese words."""
    pieces = []
    for line, following in pairwise([*filter(None, lines), Text()]):
        end, start = line.plain[-2:], following.plain[:1]
        wide = (is_wide(end[-1:]) or end[-1:] in "，。、") and is_wide(start)
        tight = not start or not end or wide or re.fullmatch(r"\S[-/]", end)
        pieces.append(line if tight else replace(line, plain=line.plain + " "))
    return join(pieces, "")


def prose(lines: list[Text]) -> Text:
    """As `run_on`, but a hyphen at the end of a line may only have broken a word."""
    return run_on(lines) if any(is_wide(line.plain[-1:]) for line in lines) else unwrap(lines, "")
