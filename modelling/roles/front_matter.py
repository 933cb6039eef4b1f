"""The parts of an invented manuscript that stand before its main text."""

from string import ascii_lowercase

from modelling.roles.writer import Writer


def front(w: Writer) -> None:
    for _ in range(w.pick(0, 0, 0, 0, 1, 1, 2)):
        w.add(
            "other", "{masthead}", w.pick(w.plain, w.plain, w.looks["other"], w.looks["title"], w.headings[1])
        )
    if w.chance(0.1):
        w.add("other", "{remark}", w.plain)
    if signed := w.chance(0.08):
        w.add("authors", "{person}[, {person}][ and {person}]", bold=w.chance(0.5))
    if w.chance(0.06):
        w.heading("Title")
    title = w.say("{TITLE}" if w.title_case else "{title}")
    title = title.upper() if w.chance(0.1) else title
    width = w.pick(30, 45, 60) if w.chance(0.12) else 1000
    w.broken("title", "Title: " * w.chance(0.06) + title + w.pick(*[""] * 14, "."), width)
    if w.chance(0.12):
        w.add("title", "{subtitle}", size=w.looks["title"].size - w.pick(0, 1, 2), bold=w.chance(0.4))
    if w.chance(0.1):
        w.add("other", w.pick("Running title: {Thing} and {thing}", "Short title: {Process} of {thing}"))
    if not signed and w.chance(0.85):
        if w.chance(0.06):
            w.add("affiliation", "{unit}[,] {institution}")
        byline(w)
    if w.chance(0.06):
        for line in (
            w.pick("Correspondence to:", "Corresponding author"),
            "{person}",
            "{unit}",
            "{institution}",
            "{address}",
            "{email}",
        ):
            w.add("other", line)
    for _ in range(w.pick(0, 0, 1, 1, 2, 3, 5)):
        w.add("other", "{aside}", w.pick(w.looks["other"], w.plain, w.looks["affiliation"]))
    if w.chance(0.15):
        w.part("page")
        if w.chance(0.3):
            w.add("title", title)


def byline(w: Writer) -> None:
    people = w.pick(1, 1, 2, 3, 4, 5, 7, 12, 25)
    marks = w.pick("", "{1-4}[,{5-6}]", "{1-4}", "a[,b]", " {1-3}")
    name = w.pick(*["{person}"] * 9, "{bare_name}") + w.pick("", "", "", "", "{degree}") + marks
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
        text = w.pick(*[", "] * 8, "; ", "; ", " – ", " · ").join(names[:-1]) + w.pick(
            ", ", " and ", ", and ", " & "
        ) * (people > 1)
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


def margin(w: Writer) -> None:
    """A narrow text box beside the abstract."""
    for _ in w.some(1, 3):
        w.broken("authors", "{person}[,]", w.pick(14, 30), place="box", italic=w.chance(0.5))
        w.broken("affiliation", "{affiliation}", w.pick(25, 60), place="box")
    for line in ("Contact:", "{person}", "{email}", "Received:", "{date}") if w.chance(0.6) else ():
        w.add("other", line, place="box", bold=line.endswith(":"))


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
