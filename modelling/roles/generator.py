"""Invented manuscripts with known roles. The built-in model learns from these alone."""

import re

from msgspec.structs import replace

from modelling.paragraphs import Paragraph
from modelling.roles.front_matter import abstract, contents, front, highlights, keywords, margin
from modelling.roles.landmarks import situate
from modelling.roles.writer import RULES, Writer

REFERENCE_STYLES = (
    "apa",
    "apa",
    "harvard",
    "vancouver",
    "vancouver",
    "acs",
    "rsc",
    "nature",
    "ieee",
    "chicago",
)


def floating(w: Writer) -> None:
    kind = w.say("{float}")
    label = w.pick(*[kind] * 8, kind.upper(), f"Supplementary {kind}") + w.pick(
        " {1-9}", " {1-9}", " {1-12}", " S{1-9}", " {1-4}.{1-5}"
    )
    thing = "table" if kind == "Table" else "figure"
    shown, first = w.chance(0.75), w.chance(0.85 if thing == "table" else 0.15)
    if shown and not first:
        w.part(thing)
    legend = "{caption}" + (
        ". " + w.pick("{legend} ", "{legend} ", "{sentence} ") * len(w.some(1, 7))
        if w.chance(0.2 if thing == "table" else 0.5)
        else "[.]"
    )
    if w.chance(0.2):
        w.add("caption", label + "[.]", bold=w.chance(0.7))
        w.add("caption", legend, italic=w.chance(0.5), bold=0.0)
    elif w.chance(0.05):
        w.add("caption", f"({label}{w.pick(' –', ':', '.')} {legend})")
    elif shown and w.looks["caption"].style == "caption" and w.chance(0.2):
        w.add("caption", legend)
    else:
        w.led(
            "caption",
            label + w.pick(".", ".", ":", "", " –", " |"),
            legend,
            place=w.pick(*["text"] * 12, "box", "cell"),
        )
        if thing == "figure" and w.chance(0.25) and legend.endswith("[.]"):
            w.add("caption", "[({letter}) ]{caption}. " + "{legend} " * len(w.some(1, 4)), bold=0.0)
    if shown and first:
        w.part(thing)
    for _ in w.some(1, 2) if shown and w.chance(0.45 if thing == "table" else 0.08) else ():
        w.add("other", "{table_note}", sup=w.chance(0.2))
    for _ in w.some(1, 4) if w.chance(0.12) else ():
        w.add("other", "{figure_text}", place="box", bold=w.chance(0.3), align=w.pick("center", "left"))


def prose(w: Writer) -> None:
    text = w.pick(*["{sentence} "] * 5, "{summary} ", "{statement} ") * len(w.some(1, w.wordy))
    roll = w.random.random()
    if roll < 0.08:
        w.led("body", w.say("{topic}") + w.pick(".", ":"), text)
    else:
        w.add(
            "body",
            "{mention} " * (roll > 0.9) + text * (roll < 0.97),
            sup=w.chance(0.2),
            sub=w.chance(0.1),
            italic=w.pick(0, 0, 0.03),
        )
    extra = w.random.random()
    if extra < 0.16:
        floating(w)
    elif extra < 0.18:
        w.add("other", "{placeholder}", bold=w.chance(0.4), align=w.pick("left", "center"))
    elif extra < 0.21:
        w.add(
            "other",
            "{equation}",
            align=w.pick("left", "center", "right"),
            sub=w.chance(0.5),
            italic=w.chance(0.3),
        )
        w.add("body", "{lead}")
    elif extra < 0.28:
        w.add("body", "{lead}")
        form, item, italic = w.pick("•", "•", "{}.", "typed", ""), w.pick(*RULES["item"]), w.chance(0.1)
        for n in w.some(2, 6):
            look = replace(
                w.plain,
                style=w.pick("List Paragraph", "Normal"),
                indent=-18 * (form in ("•", "{}.")),
                italic=italic,
            )
            w.add(
                "body",
                f"{n + 1}. " * (form == "typed") + item,
                look,
                number="" if form == "typed" else form.format(n + 1),
            )


def experimental(w: Writer) -> None:
    headed, apart = w.chance(0.6), w.chance(0.5)
    for _ in w.some(2, 5):
        procedure = "{procedure} " * len(w.some(1, 4)) + "{data} " * 3 * (not apart)
        if headed:
            w.add("heading", "{compound_heading}[.]", w.headings[1], number="")
            w.part(w.pick("", "figure"))
            w.add("body", procedure, sub=True)
        else:
            w.led("body", w.say("{compound_heading}."), procedure, sub=True)
        for _ in w.some(1, 3) if apart else ():
            w.add(
                "body", w.pick(*["{data}"] * 5, "{Thing} link: {link}"), sup=w.chance(0.7), sub=w.chance(0.5)
            )


def main_text(w: Writer) -> None:
    chemistry = w.chance(0.25)
    for index in w.some(2, 6):
        if index or w.chance(0.8):
            w.heading("{section}" if index else "{opening}", numbered=True)
        for level in [0] * w.chance(0.6 if index else 1) + [
            1,
            *(w.pick(1, 1, 2) for _ in w.some(0, 2)),
        ] * w.chance(0.65) or [0]:
            if level:
                w.heading("{topic}", level, numbered=True)
            for _ in w.some(int(w.chance(0.9)), 4):
                prose(w)
        if chemistry and index == 1:
            experimental(w)


def declarations(w: Writer) -> None:
    headed = w.chance(0.75)
    for _ in w.some(0, 4):
        if headed:
            w.heading("{back_heading}", w.pick(0, 0, 1))
            w.add("body", "{back} " * len(w.some(1, 3)))
        else:
            w.led("body", w.say("{back_heading}:"), "{back}")


def references(w: Writer) -> None:
    noted = w.chance(0.05)
    if w.chance(0.9):
        w.heading("{references_heading}")
    style, grey = w.pick(*REFERENCE_STYLES), w.pick(0.05, 0.2, 0.6)
    mark = (
        ""
        if noted or style in ("apa", "harvard", "chicago")
        else w.pick("{}. ", "{}. ", "⟦{}⟧ ", "({}) ", "{} ", "{}.", "{} - ", "automatic", "automatic")
    )
    width = w.pick(70, 90) if w.chance(0.06) else 0
    for n in w.some(4, 30):
        text = "{grey}" if w.chance(grey) else f"{{{style}}}"
        if width:
            w.broken("reference", text, width)
        elif mark == "automatic":
            w.add("reference", text, number=f"{n + 1}.", indent=-18)
        else:
            w.add("reference", mark.format(n + 1) + text, place="note" if noted else "text")
        if not n and w.chance(0.02):
            w.add("other", "{remark}")
        if w.chance(0.015):
            w.add("reference", "{doi}", italic=0.0)


def supplement(w: Writer) -> None:
    w.part(w.pick("page", ""))
    if w.chance(0.5):
        w.heading(w.pick("Figure legends", "Tables", "Figures", "Figure captions", "Tables and figures"))
    elif w.chance(0.5):
        w.heading(w.pick("Appendix[ A]", "Appendix {1-3}: {Thing}", "Supplementary methods", "{topic}"))
        for _ in w.some(1, 4):
            prose(w)
    for _ in w.some(1, 5):
        floating(w)
    for _ in w.some(2, 5) if w.chance(0.1) else ():
        w.heading("{code}[ ({thing})]", 1)
        for _ in w.some(1, 4):
            w.add("other", "{equation}")


def generate(seed: int) -> tuple[list[Paragraph], list[str]]:
    """A manuscript and the role of each paragraph."""
    w = Writer(seed)
    summaries = [
        part
        for part, chance in (
            (abstract, 0.88),
            (margin, 0.05),
            (keywords, 0.65),
            (highlights, 0.2),
            (contents, 0.06),
        )
        if w.chance(chance)
    ]
    ending = [
        part
        for part, chance in ((declarations, 0.9), (references, 0.92), (supplement, 0.4))
        if w.chance(chance)
    ]
    for parts in (summaries, ending):
        if w.chance(0.2):
            w.random.shuffle(parts)
    for write in (*[front] * w.chance(0.88), *summaries, main_text, *ending):
        write(w)
    for _ in w.some(1, 4) if w.chance(0.15) else ():
        w.add("other", "{footnote}", place="note", size=w.plain.size - 2, style="footnote text")
    if w.chance(0.08):
        translate(w)
    return situate(w.paragraphs), w.roles


def translate(w: Writer) -> None:
    """Another language, of which the model knows no word except, at times, the names of the parts."""
    letters = str.maketrans("aeioutnsrl", "ouaeinrtls")
    for paragraph, role in zip(w.paragraphs, w.roles, strict=True):
        if role != "reference" and not (role == "heading" and w.chance(0.4)):
            label = re.match(r"(?:Table|Fig\w*|Key ?words)?", paragraph.text)
            kept = label.end() if label else 0
            paragraph.text = paragraph.text[:kept] + paragraph.text[kept:].translate(letters)
