"""The main text and back matter of an invented manuscript."""

from msgspec.structs import replace

from modelling.research.invented_manuscripts.front_matter import address
from modelling.research.invented_manuscripts.writer import RULES, Writer


def floating(w: Writer, shown: bool) -> None:
    """A table or figure with its caption; or the caption alone, where the figure is another file."""
    kind = w.say("{float}")
    thing = "table" if kind == "Table" else "figure"
    caption_first = w.chance(0.85 if thing == "table" else 0.22)
    if shown and not caption_first:
        w.part(thing)
    caption(w, kind, shown)
    if shown and caption_first:
        w.part(thing)
        if thing == "figure" and w.chance(0.4):
            w.add("caption", "{caption}. " + "{legend} " * len(w.some(1, 4)), bold=0.0)
            return
    for _ in w.some(1, 2) if shown and w.chance(0.45 if thing == "table" else 0.08) else ():
        w.add("other", "{table_note}", sup=w.chance(0.2))
    for _ in w.some(1, 4) if w.chance(0.08) else ():
        w.add("other", "{figure_text}", place="box", bold=w.chance(0.3), align=w.pick("center", "left"))


def caption(w: Writer, kind: str, shown: bool) -> None:
    label = w.pick(*[kind] * 8, kind.upper(), f"Supplementary {kind}") + " {float_number}"
    long = w.chance(0.2 if kind == "Table" else 0.5)
    text = "{caption}" + (
        ". " + w.pick("{legend} ", "{legend} ", "{sentence} ") * len(w.some(1, 7)) if long else "[.]"
    )
    if w.chance(0.18):
        w.add("caption", label + "[.]", bold=w.chance(0.7))
        w.add("caption", text, italic=w.chance(0.4), bold=0.0)
    elif w.chance(0.03):
        w.add("caption", f"({label}{w.pick(' –', ':', '.')} {text})")
    elif (
        shown
        and w.looks["caption"] != w.plain
        and w.chance(0.25 if w.looks["caption"].style == "caption" else 0.04)
    ):
        w.add("caption", text)
    else:
        lead = label + w.pick(".", ".", ":", ":", "", " –", " |", "-")
        w.led("caption", lead, text, place=w.pick(*["text"] * 12, "box", "cell"))
        if kind != "Table" and not long and w.chance(0.25 if shown else 0.6):
            panels = w.chance(0.35)
            for letter in "ABCD"[: len(w.some(2, 4))] if panels else "A":
                opening = f"({letter}) {{caption}}. " if panels else "{legend} "
                w.add("caption", opening + "{legend} " * len(w.some(0, 4)), bold=0.0)
            if panels and w.chance(0.4):
                w.add("caption", "{legend}", bold=0.0)


def prose(w: Writer) -> None:
    text = w.pick(*["{sentence} "] * 5, "{summary} ", "{statement} ") * len(w.some(1, w.wordy))
    roll = w.random.random()
    if roll < 0.08:
        w.led("body", w.say("{topic}") + w.pick(".", ":"), text)
    else:
        text = "{mention} " * (roll > 0.88) + text * (roll < 0.96)
        w.add("body", text, sup=w.chance(0.2), sub=w.chance(0.1), italic=w.pick(0, 0, 0.03))
    extra = w.random.random()
    if extra < 0.18:
        floating(w, shown=w.chance(0.85))
    elif extra < 0.2:
        w.add("other", "{placeholder}", bold=w.chance(0.4), align=w.pick("left", "center"))
    elif extra < 0.23:
        for _ in w.some(1, 2):
            w.add(
                "other",
                "{equation}",
                align=w.pick("left", "center", "right"),
                sub=w.chance(0.5),
                italic=w.chance(0.3),
            )
        w.add("body", "{lead}")
    elif extra < 0.26:
        w.add("body", "{quotation}", italic=w.chance(0.5))
    elif extra < 0.33:
        listing(w)


def listing(w: Writer) -> None:
    w.add("body", "{lead}")
    form, item = w.pick("•", "•", "{}.", "typed", "-", ""), w.pick(*RULES["item"])
    automatic = form in ("•", "{}.")
    look = replace(
        w.plain, style=w.pick("List Paragraph", "Normal"), indent=-18 * automatic, italic=w.chance(0.1)
    )
    for n in w.some(2, 5):
        typed = {"typed": f"{n + 1}. ", "-": "- "}.get(form, "")
        w.add("body", typed + item, look, number=form.format(n + 1) * automatic)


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
                "body",
                w.pick(*["{data}"] * 5, "{Thing} link: {link}", "{code} link: {link}"),
                sup=w.chance(0.7),
                sub=w.chance(0.5),
            )


def main_text(w: Writer) -> None:
    chemistry = w.chance(0.2)
    if chemistry and w.chance(0.3):  # supporting information
        experimental(w)
    for index in w.some(2, 3 * w.lengthy):
        if index or w.chance(0.75):
            w.heading("{section}" if index else "{opening}", numbered=True)
        subsections = [1, *(w.pick(1, 1, 2) for _ in w.some(0, w.lengthy))] if w.chance(0.6) else []
        for _ in w.some(1, 2 + w.lengthy) if not (index and subsections) or w.chance(0.5) else ():
            prose(w)
        for level in subsections:
            w.heading("{topic}", level, numbered=True)
            for _ in w.some(int(w.chance(0.9)), 1 + w.lengthy):
                prose(w)
        if chemistry and index == 1:
            experimental(w)


def declarations(w: Writer) -> None:
    headed = w.chance(0.75)
    for _ in w.some(0, 3):
        if headed:
            w.heading("{back_heading}", w.pick(0, 0, 1))
            w.add("body", "{back} " * len(w.some(1, 3)))
        else:
            w.led("body", w.say("{back_heading}:"), "{back}")
    if w.chance(0.06):
        w.heading("{correspondence_label}")
        address(w)


def references(w: Writer) -> None:
    noted = w.chance(0.05)
    if w.chance(0.85):
        w.heading("{references_heading}")
    style, grey = w.pick(*RULES["reference_style"]), w.pick(0.05, 0.2, 0.6)
    mark = (
        ""
        if noted or style in ("apa", "harvard", "chicago")
        else w.pick("{}. ", "{}. ", "⟦{}⟧ ", "({}) ", "{} ", "{}.", "{} - ", "automatic", "automatic")
    )
    width = w.pick(70, 90) if w.chance(0.06) else 0
    for n in w.some(2, 9 * w.lengthy**2):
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
    if w.chance(0.1):
        w.heading("{caption}")
    elif w.chance(0.5):
        w.heading(w.pick("Figure legends", "Tables", "Figures", "Figure captions", "Tables and figures"))
    elif w.chance(0.5):
        w.heading(w.pick("Appendix[ A]", "Appendix {1-3}: {Thing}", "Supplementary methods", "{topic}"))
        for _ in w.some(1, 4):
            prose(w)
    shown = w.chance(0.55)
    for _ in w.some(1, 5):
        floating(w, shown)
    for _ in w.some(2, 5) if w.chance(0.08) else ():
        w.heading("{exhibit_heading}", 1)
        w.part("figure")
    for _ in w.some(2, 4) if w.chance(0.08) else ():
        w.heading("{code}[ ({thing})]", 1)
        for _ in w.some(1, 4):
            w.add("other", "{equation}")
