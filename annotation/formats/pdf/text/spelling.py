"""Puts right the letters that look alike, 0 and O or 1, l and I, where their neighbours leave no doubt."""

import re
from collections.abc import Sequence

from annotation.formats.base.text import Level

# Metals and the like whose oxides head the rows and columns of glass, ceramic and catalyst tables.
ELEMENT = (
    "(?:A[gls]|B[aei]?|C[adeorsu]|Dy|E[ru]|Fe|G[ade]|H[fo]?|In|K|L[aiu]|M[gno]|N[abdi]|P[br]?|Rb?|S[bceimnr]?"
    "|T[abeilm]|V|W|Yb?|Z[nr])"
)
# Each keeps the length, and is tried on text in which a subscript is written as Unicode's.
SLIPS = [
    (re.compile(pattern), right)
    for pattern, right in (
        (r"(?<=\bA)[1I](?=[₂2][O0]|[₂₃]|F|C[lI1]|N\b)", "l"),
        (r"(?<=\bS)[1l](?=[O0][₂2])", "i"),
        (
            r"(?:(?<=\bH)|(?<=\bNa)|(?<=\bK)|(?<=[₂₃₄])|(?<=\bCD)|(?<=\bCH)|(?<=\bCa)|(?<=\bMg))(?<!\d)C[1I](?!\d)",
            "Cl",
        ),
        (r"(?<![A-Za-z])C[1I](?=[₂₃₄])", "Cl"),
        (r"(?<=[-a-z]y)[1I](?![\d,])", "l"),
        (r"(?<=[-(\[,])[lI](?=H-|,\d|-(?:[a-z]{2}|\())", "1"),
        (r"(?:^|(?<= ))l(?=-[(\[a-z]|,\d|H-)", "1"),
        (r"(?<=\d,)[lI](?=[-,])", "1"),
        (r"(?<=\d\.)[Oo](?![A-Za-z])|(?<![A-Za-z])[Oo](?=\.\d)|(?<=\d)O(?=\d*\.\d)", "0"),
        (r"(?<![A-Za-z])[l1](?=C[₅5][₀0]\b)", "I"),
        (r"(?<=[IEC]C[₅5])[oO]\b", "0"),
        (r"\bl(?=g[GAEM]\d?\b|L-\d|FN|C[₅₉])", "I"),
        (r"^v(?= ?d$)", "ν"),
        (r"[1₁I](?=og(?![a-z]))", "l"),
        (r"已(?=[烷基酸烯醇酮胺二内])", "己"),
        (r"(?<=[物例式])[【丨](?!.*】)", "I"),
        (r"(?<=9[05]% C)[l1]\b", "I"),
        (r"\bI(?=bs?\b\.?[/)])", "l"),
        (r"(?<=\d [mμd])I\b", "l"),
        (r"\bl(?=-?[a-fh]$)(?<!\d l)(?!b)", "1"),
    )
]
OXIDE = re.compile(rf"(?<![A-Za-z\d])({ELEMENT}[₂₃2]?)([0o])(?=[₂₃₅₄]|[235]\b|\b)")
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def respell(chars: Sequence[str], levels: Sequence[Level | None], spaced: Sequence[bool]) -> list[str]:
    places, text = [], ""
    for char, level, space in zip(chars, levels, spaced, strict=True):
        text += " " * space
        places.append(len(text))
        text += char[0].translate(LOWERED) if level == "sub" else char[0]
    fixed = text
    for pattern, right in SLIPS:
        fixed = pattern.sub(right, fixed)
    fixed = OXIDE.sub(_oxide, fixed)
    return [char if fixed[at] == text[at] else fixed[at] for char, at in zip(chars, places, strict=True)]


def _oxide(match: re.Match[str]) -> str:
    """ "B20" may be a sample's name and "No" a word; "B₂0₃", "B203" and "Mg0" are formulas."""
    element, after = match[1], match.string[match.end() : match.end() + 1]
    lowered = element[-1] in "₂₃" or (after != "" and after in "₂₃₄₅")
    two_letters = element[1:2].islower()
    known = element + "O" + after in ("B2O3", "P2O5", "Y2O3", "V2O5", "WO3")
    return element + "O" if lowered or (match[2] == "0" and (two_letters or known)) else match[0]
