"""What can be told of a manuscript's layout without a model, and recorded on each of its paragraphs."""

import re
from collections import defaultdict
from statistics import median

from modelling.paragraphs import Look, Neighbour, Paragraph

REACH = 2  # neighbours on each side
PROSE_WORDS = 50
NUMBERING = re.compile(
    r"^\s*(?:\[\d{1,3}\]|\(\d{1,3}\)|[A-Z]?\d{1,3}(?:\.\d{1,2})*(?:[.):]| [-–])?(?=\s)"
    r"|(?:\d{1,3}\.)+|[IVX]+\.|[A-Za-z][.)](?=\s))\s*"
)
CAPTION = re.compile(
    r"\(?(?:(?:supp\w*\.?|extended data|appendix|additional|online|SI)\s+)?"
    r"(?:fig(?:ur[ea])?|tab(?:le|elle|leau|la|ela)?|scheme|chart|graph|plate|box|exhibit|abb(?:ildung)?"
    r"|табл(?:иц[аяі])?|рис(?:унок)?|мал(?:юнок)?)\.?\s*(?:№\s*)?"
    r"(?:[A-Z]{0,2}[-.]?\d+(?:[.-]\d+){0,3}[a-z]?|(?-i:[IVX]+|[A-Z]))\b",
    re.IGNORECASE,
)
PARTS = {
    "abstract": "(?:structured |extended )?abstract|summary|synopsis|résumé|resumen|resumo|zusammenfassung"
    "|анотація|аннотация|резюме",
    "keywords": r"key[ -]?(?:words?|terms)|index terms|mots[ -]cl[ée]s|palabras clave|schlüsselwörter"
    r"|ключ\w+ слова",
    "highlights": "highlights|graphical abstract|key (?:points|messages|findings)|significance(?: statement)?"
    "|(?:author|lay|plain language) summary|take[ -]home messages?",
    "contents": "(?:table of )?contents|list of (?:figures|tables)",
    "main": r"(?:general )?introduction(?: and \w+)?|background|main(?: text)?|(?:materials? (?:and"
    r"|&) )?methods?"
    r"|methodology|experimental(?: \w+)?|results?(?: (?:and|&) discussions?)?|discussion|conclusions?"
    "|einleitung|introducción|вступ|введение|актуальність|результат[иы]|висновки|выводы",
    "back": r"acknowledge?ments?|funding(?: \w+)?|(?:declarations? of )?(?:conflicts? of"
    r"|competing) interests?"
    r"|authors?['’]?s? contributions?|data availability(?: statement)?|declarations?"
    r"|(?:list of )?abbreviations"
    r"|(?:supplementary|supplemental|supporting) \w+|appendi(?:x|ces)(?: \w{1,3})?|(?:foot|end)?notes",
    "references": r"(?:\w+ )?references?(?: (?:and|&) \w+| list| cited)?|bibliograph(?:y|ie)"
    r"|(?:literature|works) cited"
    r"|literature|literatur(?:verzeichnis)?|références|refer[eê]ncias|citations"
    r"|(?:список )?(?:\w+ )?л[іи]тератур[аиы]",
    "legends": r"(?:figures?|tables?)(?: and (?:figures?|tables?))?(?: (?:legends?|captions?))?"
    r"|legends?(?: \w+ figures)?",
}
LAST_OF_ABSTRACT = re.compile("conclusion|interpretation|discussion|implication", re.IGNORECASE)
PART = re.compile(
    "(?:" + "|".join(f"(?P<{part}>{names})" for part, names in PARTS.items()) + r")\s*(?:$|[:.—–(]|- )",
    re.IGNORECASE,
)


def unnumbered(text: str) -> str:
    return NUMBERING.sub("", text, count=1)


def named_part(text: str) -> tuple[str, bool]:
    """The standard part that the text opens by name, if any, and whether the name stands alone."""
    text = unnumbered(text[:200])
    found = PART.match(text)
    if not found:
        return "", False
    rest = text[found.end() :]
    return found.lastgroup or "", not rest.strip() or (found[0].endswith("(") and rest.endswith(")"))


def looks_like_heading(paragraph: Paragraph) -> bool:
    look = paragraph.look
    if len(paragraph.text.split()) > 20 or CAPTION.match(paragraph.text) or paragraph.place != "text":
        return False
    if paragraph.text.endswith(".") and not look.outline and len(paragraph.text.split()) > 6:
        return False
    stressed = max(look.bold, look.capitals) > 0.8 or look.size > paragraph.mean_size + 1
    return stressed or look.outline > 0 or named_part(paragraph.text)[1]


def situate(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Numbers the paragraphs of one manuscript and gives each its surroundings, in place."""
    lengths = [len(paragraph.text.split()) for paragraph in paragraphs]
    total = sum(paragraph.look.size * words for paragraph, words in zip(paragraphs, lengths, strict=True))
    near = [
        Neighbour(text=clipped(p.text), words=n, look=p.look)
        for p, n in zip(paragraphs, lengths, strict=True)
    ]
    alike = defaultdict(list)
    for neighbour in near:
        alike[_appearance(neighbour.look)].append(neighbour.words)
    typical = {appearance: median(words) for appearance, words in alike.items()}
    mean_size = round(total / max(sum(lengths), 1), 2)
    section, parts, prose, sizes = "", Parts(), 0, defaultdict[float, int](int)
    for index, paragraph in enumerate(paragraphs):
        paragraph.id, paragraph.index, paragraph.count = f"p{index + 1}", index, len(paragraphs)
        paragraph.before = near[max(index - REACH, 0) : index][::-1]
        paragraph.after = near[index + 1 : index + 1 + REACH]
        paragraph.section, paragraph.landmark = section, parts.current
        paragraph.since_landmark, paragraph.prose_above = index - parts.began, prose
        paragraph.mean_size = mean_size
        prominence = min(round(paragraph.look.size), 72) + 0.5 * (paragraph.look.bold > 0.5)
        paragraph.larger_above = sum(count for size, count in sizes.items() if size >= prominence)
        appearance = _appearance(paragraph.look)
        paragraph.peers, paragraph.peer_words = len(alike[appearance]), typical[appearance]
        sizes[prominence] += 1
        prose += lengths[index] >= PROSE_WORDS
        if looks_like_heading(paragraph):
            section = paragraph.text
        parts.follow(paragraph)
    return paragraphs


class Parts:
    """Follows which standard part of the manuscript each paragraph lies in."""

    def __init__(self) -> None:
        self.current, self.began = "", 0
        self.structured = False  # in an abstract with headings of its own, until its conclusions

    def follow(self, paragraph: Paragraph) -> None:
        if paragraph.place != "text":
            return
        part, alone = named_part(paragraph.text)
        distance, is_heading = paragraph.index - self.began, looks_like_heading(paragraph)
        if self.current == "abstract" and is_heading and part in ("", "main"):
            opens = distance == 1 and paragraph.before[0].words < 4
            if opens or (self.structured and distance < 14):
                self.structured = not LAST_OF_ABSTRACT.match(paragraph.text)
                return
        if self.current in ("abstract", "keywords", "highlights") and is_heading and not part:
            part, alone = "main", True
        if part == "abstract" and paragraph.prose_above > 5 and paragraph.text.lower().endswith("summary"):
            return
        if part and (alone or part in ("abstract", "keywords", "back")):
            self.current, self.began, self.structured = part, paragraph.index, False


def _appearance(look: Look) -> tuple[object, ...]:
    stress = (share > 0.5 for share in (look.bold, look.italic, look.underline, look.capitals))
    return look.style, round(look.size), look.align == "center", look.indent < 0, bool(look.number), *stress


def clipped(text: str) -> str:
    return text if len(text) <= 240 else f"{text[:180]} … {text[-50:]}"
