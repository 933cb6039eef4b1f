"""The title page of an invented manuscript."""

from string import ascii_lowercase

from msgspec.structs import replace

from modelling.research.invented_manuscripts.writer import Writer


def front(w: Writer) -> None:
    if w.chance(0.025):
        cover_letter(w)
    for _ in range(w.pick(0, 0, 0, 0, 0, 1, 1, 1, 2, 3)):
        masthead(w)
    if w.chance(0.07):
        w.add("other", "{remark}", w.plain)
    labelled = w.chance(0.13)
    if w.chance(0.1):
        cover(w, labelled)
    elif w.chance(0.09):
        if w.chance(0.4):
            w.looks["authors"] = replace(w.looks["title"], bold=w.chance(0.7))
        byline(w, labelled, people=w.pick(1, 1, 2, 3))
        titles(w, labelled)
    else:
        titles(w, labelled)
        if w.chance(0.85):  # or else blinded for review
            byline(w, labelled, people=w.pick(1, 1, 2, 2, 3, 3, 4, 5, 7, 12, 25))
            notes(w)
    if w.chance(0.15):
        w.part("page")
        if w.chance(0.35):
            w.add("title", w.title)


def masthead(w: Writer) -> None:
    look = w.pick(w.plain, w.plain, w.looks["other"], w.looks["title"], *w.headings[:2])
    text = w.say("{masthead}")
    w.add("other", text.upper() if w.chance(0.2) else text, look)
    if text.startswith("Supp") and w.chance(0.3):
        w.add("other", "for", w.pick(look, w.plain))


def cover_letter(w: Writer) -> None:
    for line in (
        "{date}",
        "Dear Editor[s],",
        "Please consider our manuscript. {summary}",
        "Sincerely,",
        "{person}",
    ):
        w.add("other", line, w.plain)
    w.part("page")


def cover(w: Writer, labelled: bool) -> None:
    """Of a thesis or a report."""
    above, look = w.chance(0.5), w.pick(w.looks["affiliation"], w.looks["authors"], w.looks["title"])
    for line in w.random.sample(["{institution}", "{unit}"], w.pick(1, 2)) if above else ():
        w.add("affiliation", w.say(line).upper() if w.chance(0.3) else line, look)
    titles(w, labelled)
    for _ in w.some(0, 2) if w.chance(0.4) else ():
        w.add("other", "{occasion}", w.looks["authors"])
    if w.chance(0.5):
        w.add("other", w.pick("by", "By", "Submitted by", "Prepared by:"), w.looks["affiliation"])
    for _ in range(w.pick(1, 1, 1, 2, 3)):
        w.add("authors", "{person}" + "{degree}" * w.chance(0.15))
    for _ in w.some(1, 3):
        w.add("other", "{occasion}", w.pick(w.looks["authors"], w.looks["affiliation"]))
    for line in () if above else ("{unit}", "{institution}"):
        w.add("affiliation", line)


def titles(w: Writer, labelled: bool) -> None:
    own_line = labelled and w.chance(0.5)
    if own_line:
        w.heading("{title_label}[:]", w.pick(0, 1))
    title = w.say("{TITLE}" if w.title_case else "{title}")
    w.title = title = title.upper() if w.chance(0.1) else title
    label = "{title_label}: " * (labelled and not own_line)
    width = w.pick(25, 45, 60) if w.chance(0.15) else 1000
    look = w.plain if own_line and w.chance(0.6) else w.looks["title"]
    subtitled = w.chance(0.17)
    end = w.pick("", "", ":", ":", " –") if subtitled else w.pick(*[""] * 14, ".")
    w.broken("title", label + title + end, width, look=look)
    if subtitled:
        size, bold = look.size - w.pick(0, 0, 1, 2), look.bold * w.chance(0.6)
        w.add(
            "title",
            "{SUBTITLE}" if w.title_case else "{subtitle}",
            look,
            size=size,
            bold=bold,
            italic=w.chance(0.2),
        )
    if w.chance(0.1):
        w.add("other", w.pick("Running title: {Thing} and {thing}", "Short title: {Process} of {thing}"))


def byline(w: Writer, labelled: bool, people: int) -> None:
    marks = w.pick("", "", "{1-4}[,{5-6}]", "{1-4}", "a[,b]", " a", " {1-3}", "†")
    name = w.pick(*["{person}"] * 14, "{bare_name}", "{apa_name}", "Dr[.] {person}")
    degree = w.pick(*[""] * 5, "{degree}")
    names = [w.say(name + degree + marks) + "*" * w.chance(0.2) for _ in range(people)]
    names = [name.upper() for name in names] if w.chance(0.07) else names
    raised = bool(marks) and w.chance(0.85)
    if own_line := labelled and w.chance(0.6):
        w.heading("Authors[:]", 1)
    if people < 8 and w.chance(0.35):
        if w.chance(0.5):
            cards(w, names, raised)
            return
        for name in names:
            w.add("authors", name, sup=raised)
    else:
        text = w.pick(*[", "] * 8, "; ", "; ", " – ", " · ", " ").join(names[:-1])
        text += (
            w.pick(", ", " and ", ", and ", " & ") * (people > 1)
            + names[-1]
            + ", {collective}" * w.chance(0.05)
        )
        label = "Authors: " if labelled and not own_line else "By " * w.chance(0.04)
        w.broken("authors", label + text, 70 if people < 13 and w.chance(0.15) else 2000, sup=raised)
    if w.chance(0.88):
        affiliations(w, labelled, marks, len(w.some(1, min(people, 8))), raised)


def cards(w: Writer, names: list[str], raised: bool) -> None:
    """Each author above their own affiliation."""
    lines = w.pick(
        ["{affiliation}"],
        ["{institution}"],
        ["{unit}", "{institution}"],
        ["[{post}, ]{unit}", "{institution}", "{address}"],
    )
    contact = w.pick(
        "", "", "[Email: ]{email}", "{email}", "https://orcid.org/0000-0002-{1000-9999}-{1000-9999}"
    )
    for name in names[:4]:
        w.add("authors", name + " and {person}" * w.chance(0.1), sup=raised)
        for line in lines:
            w.add("affiliation", line)
        if contact:
            w.add("other", contact, w.looks["affiliation"])


def affiliations(w: Writer, labelled: bool, marks: str, count: int, raised: bool) -> None:
    if labelled and w.chance(0.8):
        w.heading(w.pick("Affiliations[:]", "Author affiliations"), 1)
    mark = w.pick("{}", "{}", "{} ", "{} ", "{}. ", "{}) ", "automatic") if marks else ""
    labels = ascii_lowercase if "a" in marks else "†‡§¶#*¥^" if marks == "†" else "12345678"
    if mark != "automatic" and w.chance(0.12):
        w.add(
            "affiliation",
            "; ".join(mark.format(label) + "{affiliation}" for label in labels[:count]),
            sup=raised,
        )
        return
    for label in labels[:count]:
        if mark == "automatic":
            w.add("affiliation", "{affiliation}", number=f"{label}.", indent=-18)
        else:
            width = 70 if w.chance(0.08) else 1000
            w.broken(
                "affiliation", mark.format(label) + "{affiliation}", width, sup=raised and "." not in mark
            )


def notes(w: Writer) -> None:
    if w.chance(0.2):
        w.add("other", "{correspondence_label}", bold=w.chance(0.5))
        address(w)
    for _ in range(w.pick(0, 0, 1, 1, 2, 3, 5)):
        w.add("other", "{aside}", w.pick(w.looks["other"], w.plain, w.looks["affiliation"]))
    if w.chance(0.04):
        w.heading("Author note")
        for _ in w.some(1, 3):
            w.add("other", w.pick("{aside}", "{back} {back}"), w.looks["body"])


def address(w: Writer) -> None:
    block = w.pick(
        ["{unit}", "{institution}", "{address}"], ["{unit}", "{city}", "{country}"], ["{affiliation}"], []
    )
    for line in ("[Dr ]{person}[{degree}]", *block, "[Tel: +{1-99} {100000-999999}; ][E-mail: ]{email}"):
        w.add("other", line)
