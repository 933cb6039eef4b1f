"""Invented manuscripts with known roles, as varied as authors are. The built-in model learns from these alone."""

import random
import re
from importlib.resources import files
from string import ascii_lowercase
from typing import Any

from msgspec.structs import replace

from modelling.paragraphs import Look, Paragraph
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


def front(w: Writer) -> None:
    for _ in range(w.pick(0, 0, 0, 0, 1, 1, 2)):
        w.add("other", "{masthead}", w.pick(w.plain, w.plain, w.looks["other"], w.headings[1]))
    if w.chance(0.1):
        w.add("other", "{remark}", w.plain)
    if signed := w.chance(0.06):
        w.add("authors", "{person}[, {person}][ and {person}]", bold=w.chance(0.5))
    if w.chance(0.06):
        w.heading("Title")
    title = w.say("{TITLE}" if w.title_case else "{title}")
    title = title.upper() if w.chance(0.1) else title
    w.add("title", "Title: " * w.chance(0.06) + title + "." * w.chance(0.06))
    if w.chance(0.1):
        w.add("title", "{subtitle}", size=w.looks["title"].size - w.pick(0, 1))
    if w.chance(0.1):
        w.add("other", w.pick("Running title: {Thing} and {thing}", "Short title: {Process} of {thing}"))
    if not signed and w.chance(0.85):
        byline(w)
    if w.chance(0.06):
        for line in (w.pick("Correspondence to:", "Corresponding author"), "{person}", "{unit}", "{institution}", "{address}", "{email}"):
            w.add("other", line)
    for _ in range(w.pick(0, 0, 1, 1, 2, 3, 5)):
        w.add("other", "{aside}", w.pick(w.looks["other"], w.plain, w.looks["affiliation"]))
    if w.chance(0.15):
        w.part("page")
        if w.chance(0.3):
            w.add("title", title)


def byline(w: Writer) -> None:
    people, marks = (
        w.pick(1, 1, 2, 3, 4, 5, 7, 12, 25),
        w.pick("", "{1-4}[,{5-6}]", "{1-4}", "a[,b]", " {1-3}"),
    )
    name = "{person}" + w.pick("", "", "", "", "{degree}") + marks
    names = [w.say(name) + "*" * w.chance(0.2) for _ in range(people)]
    names = [name.upper() for name in names] if w.chance(0.05) else names
    labelled, raised = w.chance(0.15), bool(marks) and w.chance(0.9)
    if people < 6 and w.chance(0.35):
        interleaved = w.chance(0.45)
        for name in names:
            w.add("authors", name, sup=raised)
            for line in w.pick(["{affiliation}"], ["{unit}", "{institution}"]) if interleaved else ():
                w.add("affiliation", line)
            if interleaved and w.chance(0.4):
                w.add("other", "[Email: ]{email}", w.looks["affiliation"])
        if interleaved or w.chance(0.4):
            return
    else:
        if labelled and w.chance(0.6):
            w.heading("Authors[:]", 1)
        text = w.pick(", ", ", ", ", ", "; ").join(names[:-1]) + w.pick(", ", " and ", ", and ", " & ") * (
            people > 1
        )
        w.add("authors", w.pick(*[""] * 12, "Authors: ", "By ") + text + names[-1], sup=raised)
        if people > 4 and w.chance(0.15):
            w.add("authors", ", ".join([name] * 3), sup=raised)
    if labelled:
        w.heading(w.pick("Affiliations[:]", "Author affiliations"), 1)
    mark = w.pick("{}", "{} ", "{}. ", "automatic") if marks else ""
    for index in w.some(0, min(people, 9)) if w.chance(0.2) else w.some(1, min(people, 9)):
        label = ascii_lowercase[index] if marks.startswith("a") else index + 1
        if mark == "automatic":
            w.add("affiliation", "{affiliation}", number=f"{label}.", indent=-18)
        else:
            w.add("affiliation", mark.format(label) + "{affiliation}", sup=raised and "." not in mark)


def abstract(w: Writer) -> None:
    form = w.pick("plain", "plain", "plain", "plain", "run in", "bare", "structured", "structured", "headed")
    if form not in ("run in", "bare"):
        w.heading("{abstract_heading}")
    if form in ("structured", "headed"):
        for part in (
            w.pick("Background", "Objective", "Aims", "Introduction", "Purpose"),
            *w.pick([], ["Design", "Setting"]),
            "Methods",
            "Results",
            "Conclusion[s]",
        ):
            text = "{summary} " * len(w.some(1, 4))
            if form == "headed":
                w.heading(part, 1)
                w.add("abstract", text)
            else:
                w.led("abstract", part + w.pick(":", ":", "."), text)
    elif form == "run in":
        w.led(
            "abstract",
            w.pick("Abstract:", "Abstract.", "ABSTRACT:", "Abstract—"),
            "{summary} " * len(w.some(5, 12)),
        )
    else:
        for _ in range(1 if form == "bare" else w.pick(1, 1, 1, 1, 2, 3)):
            w.add("abstract", "{summary} " * len(w.some(4, 13)), sub=w.chance(0.1))


def keywords(w: Writer) -> None:
    words = w.pick(", ", "; ", " · ").join(w.pick("{thing}", "{Thing}") for _ in w.some(3, 8)) + "[.]"
    if w.chance(0.3):
        w.heading("{keywords_heading}[:]", w.pick(0, 1))
        w.add("keywords", words)
    else:
        w.led("keywords", w.say("{keywords_heading}") + w.pick(":", ":", ":", ".", " –"), words)


def highlights(w: Writer) -> None:
    w.heading("{box_heading}")
    listed = w.chance(0.5)
    for _ in w.some(2, 4) if listed else range(1):
        w.add("body", "{summary} " * (1 if listed else len(w.some(2, 6))), number="•" * listed)


def contents(w: Writer) -> None:
    w.heading(w.pick("Contents", "Table of contents"))
    style = w.pick("toc 1", "Normal")
    for _ in w.some(3, 10):
        w.add(
            "other",
            w.pick("[{1-6}. ]{section}", "{topic}", "{float} S{1-9}. {caption}")
            + w.pick(" ", " S", "…… ")
            + "{1-40}",
            style=style,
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
    for _ in w.some(1, 6) if w.chance(0.05) else ():
        w.add("other", "{figure_text}", place="box", bold=w.chance(0.3), align="center")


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
        else w.pick("{}. ", "{}. ", "⟦{}⟧ ", "({}) ", "{} ", "{}.", "automatic", "automatic")
    )
    for n in w.some(4, 30):
        text = "{grey}" if w.chance(grey) else f"{{{style}}}"
        if mark == "automatic":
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
        for part, chance in ((abstract, 0.88), (keywords, 0.65), (highlights, 0.2), (contents, 0.06))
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
