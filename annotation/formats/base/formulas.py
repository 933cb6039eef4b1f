"""MathML as a line of text that keeps its value: 2√3, (a+b)/c, 1 1/2, ¹³C, P1̄.

Word's equations and LaTeX are turned into MathML first.
"""

import re
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from lxml import etree

from annotation.formats.base.fonts import drawn, symbol_font

Level = Literal["sub", "sup"]
Element = etree._Element

NOT_LINEAR = "A formula could not be written faithfully on one line."
STRUCK = "Struck text was left out."
MATHML = "{http://www.w3.org/1998/Math/MathML}"
MATH_TAGS = frozenset({"math", MATHML + "math", "mml:math", "m:math"})
TOKENS = ("mi", "mn", "mo", "mtext", "ms")
ROWS = ("math", "mrow", "mstyle", "mpadded", "mtd")
UNSEEN = ("none", "maligngroup", "malignmark", "annotation", "annotation-xml")
BARS = "¯‾_―—–−-\u0304\u0305\u0332"
ACCENTS = {
    **dict.fromkeys("^ˆ\u0302", "\u0302"),
    **dict.fromkeys("~˜∼\u0303", "\u0303"),
    **dict.fromkeys("˙.·\u0307", "\u0307"),
    **dict.fromkeys("¨\u0308", "\u0308"),
    **dict.fromkeys("˚°∘\u030a", "\u030a"),
    **dict.fromkeys("ˇ\u030c", "\u030c"),
    **dict.fromkeys("→\u20d7", "\u20d7"),
}
UNDERLINED = {"+": "±", "<": "≤", ">": "≥"}  # as people type these signs
RAISED_BY_SHAPE = {"∘": "°", "°": "°", "′": "′", "″": "″", "'": "′", "′′": "″"}
UNWRITTEN = {"\u2062": "×", "\u2063": ", ", "\u2064": " "}  # operators that only two numbers need spelt
DEEPEST = 30
NUMBER = r"\d[\d.,]*"
BRACKETED = r"\([^()]*\)|\[[^][]*]"


class Run(NamedTuple):
    text: str
    level: Level | None = None


class Term(NamedTuple):
    """A part of a formula. A fraction or a root is `loose`: on one line it would take in its neighbours."""

    runs: list[Run]
    loose: bool = False

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)

    def fits(self, pattern: str) -> bool:
        """Whether what stands on the baseline does."""
        return bool(re.fullmatch(pattern, "".join(run.text for run in self.runs if not run.level).strip()))


def linear(math: Element) -> tuple[list[Run], list[str]]:
    """The formula's runs, and any doubts about them."""
    formula = Formula()
    return formula.row(math).runs, formula.doubts


def overlined(text: str) -> str:
    bar = "\u0304" if len(text.strip()) == 1 else "\u0305"
    return "".join(character if character.isspace() else character + bar for character in text)


class Formula:
    def __init__(self) -> None:
        self.doubts: list[str] = []
        self.depth = 0
        self.layouts: dict[str, Callable[[Element], Term]] = {
            **dict.fromkeys(ROWS, self.row),
            **dict.fromkeys(TOKENS, self.token),
            **dict.fromkeys(UNSEEN, lambda _: Term([])),
            **dict.fromkeys(("msub", "msup", "msubsup", "munder", "mover", "munderover"), self.scripted),
            "semantics": lambda node: _joined(self.terms(node)[:1]),
            "maction": lambda node: _joined(self.terms(node)[:1]),
            "mspace": lambda node: _word("" if re.match("-|neg", node.get("width", "")) else " "),
            "mphantom": lambda _: _word(" "),
            "mfrac": self.fraction,
            "msqrt": lambda node: _root(self.row(node), Term([])),
            "mroot": lambda node: _root(*self.arguments(node, 2)),
            "mfenced": self.fenced,
            "menclose": self.enclosed,
            "mmultiscripts": self.multiscripts,
            "mtable": lambda node: _listed(self.terms(node), ["; "]),
            "mtr": lambda node: _listed(self.terms(node), [" "]),
        }

    def term(self, node: Element) -> Term:
        if self.depth >= DEEPEST:
            self.doubts.append(NOT_LINEAR)
            return _word(" ".join(map(str, node.itertext())))
        self.depth += 1
        term = self.layouts.get(_name(node), self.unknown)(node)
        self.depth -= 1
        return term

    def terms(self, node: Element) -> list[Term]:
        """Its children's, and any text that stands loose among them."""
        found = [_word(node.text.strip())] if node.text and node.text.strip() else []
        for child in node:
            if isinstance(child.tag, str):
                found.append(self.term(child))
            if child.tail and child.tail.strip():
                found.append(_word(child.tail.strip()))
        return found

    def arguments(self, node: Element, count: int) -> list[Term]:
        found = self.terms(node)
        if len(found) != count:
            self.doubts.append(NOT_LINEAR)
        found += [Term([])] * (count - len(found))
        return [*found[: count - 1], _listed(found[count - 1 :], [" "])]

    def row(self, node: Element) -> Term:
        return _joined(self.terms(node))

    def token(self, node: Element) -> Term:
        if len(node):
            return self.unknown(node)
        text = node.text or ""
        if font := symbol_font(node.get("fontfamily")):
            text, doubt = drawn(text, font)
            self.doubts += [doubt] if doubt else []
        return _word(text if _name(node) == "mtext" else text.strip(" \t\r\n"))

    def unknown(self, node: Element) -> Term:
        self.doubts.append(NOT_LINEAR)
        return _listed(self.terms(node), [" "])

    def fraction(self, node: Element) -> Term:
        parts = self.arguments(node, 2)
        if re.fullmatch(r"0+(?:\.0*)?[a-z]*", node.get("linethickness", "")):  # a stack, not a quotient
            return _listed(parts, ["; "])
        whole = (rf"[−-]?(?:{NUMBER}|[^\W\d]+)|{BRACKETED}", rf"{NUMBER}|[^\W\d]+|{BRACKETED}")
        above, below = (t if t.fits(p) else _bracketed(t) for t, p in zip(parts, whole, strict=True))
        return Term([*above.runs, Run("/"), *below.runs], loose=True)

    def fenced(self, node: Element) -> Term:
        inner = _listed(self.terms(node), list("".join(node.get("separators", ",").split())))
        return Term([Run(node.get("open", "(")), *inner.runs, Run(node.get("close", ")"))])

    def enclosed(self, node: Element) -> Term:
        notation, inner = node.get("notation", "longdiv"), self.row(node)
        if "strike" in notation:
            self.doubts.append(STRUCK)
            return Term([])
        if notation == "radical":
            return _root(inner, Term([]))
        if notation == "top":
            return _accented(inner, "¯") or inner
        if notation not in ("box", "roundedbox", "circle", "bottom"):
            self.doubts.append(NOT_LINEAR)
        return inner

    def scripted(self, node: Element) -> Term:
        name = _name(node)
        levels: list[Level] = ["sub"] if re.search("sub|under", name) else []
        levels += ["sup"] if re.search("sup|over", name) else []
        base, *scripts = self.arguments(node, 1 + len(levels))
        for level, script in zip(levels, scripts, strict=True):
            if name.endswith("over") and level == "sup" and (accented := _accented(base, script.text)):
                base = accented
            elif name.startswith("munder") and level == "sub" and script.text in BARS:
                base = _word(UNDERLINED[base.text]) if script.text and base.text in UNDERLINED else base
            else:
                base = Term([*_closed(base).runs, *_shifted(script, level)])
        return base

    def multiscripts(self, node: Element) -> Term:
        sides: list[list[Term]] = [[]]
        for child in node.iterchildren("*"):
            if _name(child) == "mprescripts":
                sides.append([])
            else:
                sides[-1].append(self.term(child))
        base, *after = sides[0] or [Term([])]
        before = [term for side in sides[1:] for term in side]
        return Term([*_pairs(before), *_closed(base).runs, *_pairs(after)])


def _name(node: Element) -> str:
    return node.tag.rpartition("}")[2].rpartition(":")[2]


def _word(text: str) -> Term:
    return Term([Run(text)] if text else [])


def _bracketed(term: Term) -> Term:
    return Term([Run("("), *term.runs, Run(")")])


def _closed(term: Term) -> Term:
    return _bracketed(term) if term.loose else term


def _listed(terms: Iterable[Term], separators: list[str]) -> Term:
    """The last separator repeats."""
    filled = [term for term in terms if term.runs]
    if len(filled) == 1 or not separators:
        return _joined(filled)
    runs: list[Run] = []
    for number, term in enumerate(filled):
        runs += [Run(separators[min(number, len(separators)) - 1]), *term.runs] if number else term.runs
    return Term(runs)


def _joined(terms: list[Term]) -> Term:
    """Side by side, with the brackets and spaces that make up for what the layout showed."""
    terms = [term for term in terms if term.runs and term.text != "\u2061"]
    if len(terms) == 1 and terms[0].text not in UNWRITTEN:
        return terms[0]
    runs: list[Run] = []
    for place, term in enumerate(terms):
        before = runs[-1].text[-1:] if runs else ""
        after = "".join(t.text[:1] for t in terms[place + 1 : place + 3] if t.text not in UNWRITTEN)[:1]
        times = place and terms[place - 1].text == "\u2062"
        if term.text in UNWRITTEN:
            numbers = before.isdecimal() and after.isdecimal()
            term = _word(UNWRITTEN[term.text] if numbers else "")
        elif term.loose and (after.isalnum() or after in ("(", "√")):
            term = _bracketed(term)
        elif before.isdecimal() and not times and term.loose and term.fits(r"\d+/\d+"):
            runs.append(Run(" "))  # one and a half
        elif term.loose and (before.isalnum() or before in (")", "/")) and term.text[0] not in "√∛∜":
            term = _bracketed(term)
        elif runs and runs[-1].level and term.runs[0].level == runs[-1].level:
            runs.append(Run(" "))
        runs += term.runs
    return Term(runs)


def _root(inner: Term, degree: Term) -> Term:
    sign = {"": "√", "2": "√", "3": "∛", "4": "∜"}.get(degree.text)
    bare = inner.fits(rf"{NUMBER}|\w|{BRACKETED}") and not any(run.level == "sup" for run in inner.runs)
    front = [Run(sign)] if sign else [*_shifted(degree, "sup"), Run("√")]
    return Term([*front, *(inner if bare else _bracketed(inner)).runs], loose=True)


def _accented(base: Term, mark: str) -> Term | None:
    if len(mark) == 1 and mark in BARS:
        return Term([run if run.level else Run(overlined(run.text)) for run in base.runs], base.loose)
    if mark in ACCENTS and base.text.isalnum():
        return Term([*base.runs, Run(ACCENTS[mark])])
    return None


def _shifted(script: Term, level: Level) -> list[Run]:
    """Text has one level above the line and one below, so a script's own scripts follow ^ and _."""
    if level == "sup" and script.text in RAISED_BY_SHAPE:
        return [Run(RAISED_BY_SHAPE[script.text])]
    text = ""
    for run in script.runs:
        mark = {"sup": "^", "sub": "_", None: ""}[run.level]
        text += f"{mark}({run.text})" if mark and not run.text.isalnum() else mark + run.text
    return [Run(text, level)] if text else []


def _pairs(scripts: list[Term]) -> list[Run]:
    return [run for n, term in enumerate(scripts) for run in _shifted(term, "sup" if n % 2 else "sub")]
