"""The parts of an invented manuscript between its title page and its main text."""

from modelling.research.invented_manuscripts.writer import Writer


def margin(w: Writer) -> None:
    """A narrow text box beside the abstract."""
    for _ in w.some(1, 3):
        w.broken("authors", "{person}[,]", w.pick(14, 30), place="box", italic=w.chance(0.5))
        w.broken("affiliation", "{affiliation}", w.pick(25, 60), place="box")
    lines = "Contact:", "{person}[,]", *["{affiliation}"] * w.chance(0.6), "{email}", "Received:", "{date}"
    for line in lines if w.chance(0.7) else ():
        w.broken("other", line, w.pick(14, 25, 60), place="box", bold=line.endswith(":"))


def abstract(w: Writer) -> None:
    form = w.pick(
        "plain",
        "plain",
        "plain",
        "plain",
        "run in",
        "bare",
        "structured",
        "structured",
        "headed",
        "run in",
        "bare",
        "points",
    )
    if form not in ("run in", "bare"):
        w.heading("{abstract_heading}")
    if form in ("structured", "headed"):
        end = w.pick(":", ":", ":", ".", "", " –")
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
                w.led("abstract", (part.upper() if w.shouts else part) + end, text)
    elif form == "points":
        for n in w.some(3, 5):
            w.add("abstract", f"{n + 1}. " + "{summary} " * len(w.some(1, 3)))
    elif form == "run in":
        w.led(
            "abstract",
            w.pick("Abstract:", "Abstract.", "ABSTRACT:", "Abstract—"),
            "{summary} " * len(w.some(3, 12)),
        )
    else:
        for _ in range(1 if form == "bare" else w.pick(1, 1, 1, 1, 2, 3)):
            w.add(
                "abstract",
                w.pick(*["{summary} "] * 4, "{statement} ") * len(w.some(3, w.pick(12, 12, 25))),
                sub=w.chance(0.1),
            )
    if w.chance(0.06):
        w.part("figure")


def keywords(w: Writer) -> None:
    words = w.pick(", ", "; ", " · ").join(w.pick("{thing}", "{Thing}") for _ in w.some(3, 8)) + "[.]"
    if w.chance(0.3):
        w.heading("{keywords_heading}[:]", w.pick(0, 1))
        for line in ["{Thing}"] * len(w.some(3, 6)) if w.chance(0.25) else [words]:
            w.add("keywords", line)
    else:
        w.led("keywords", w.say("{keywords_heading}") + w.pick(":", ":", ":", ".", " –"), words)
    for _ in w.some(1, 2) if w.chance(0.15) else ():
        w.add("other", "{aside}")


def highlights(w: Writer) -> None:
    w.heading("{box_heading}")
    listed, bullet = w.chance(0.6), w.pick("", "", "• ", "- ")
    for _ in w.some(2, 4) if listed else range(1):
        text = bullet + w.pick("{summary}", "{Clause}") if listed else "{summary} " * len(w.some(2, 6))
        w.add("body", text, number="•" * (listed and not bullet))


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


def glossary(w: Writer) -> None:
    w.heading(w.pick("Abbreviations", "List of abbreviations", "Glossary", "Nomenclature"))
    between = w.pick(" – ", ": ", " ", ", ")
    for _ in w.some(3, 8):
        w.add("body", "{code}" + between + w.pick("{thing}", "{Thing}"))
