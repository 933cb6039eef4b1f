"""What can be told of a manuscript's layout without a model, and recorded on each of its paragraphs."""

import re
from collections import Counter, defaultdict
from statistics import median
from zlib import crc32

from modelling.core.paragraphs import Look, Neighbour, Paragraph
from modelling.roles.lists import cues

REACH = 2  # neighbours on each side
PROSE_WORDS = 50
NUMBERING = re.compile(
    r"^\s*(?:\[\d{1,3}\]|\(\d{1,3}\)|[A-Z]?\d{1,3}(?:\.\d{1,2})*(?:[.):]| [-–])?(?=\s)"
    r"|(?:\d{1,3}\.)+|[IVX]+\.|[A-Za-z][.)](?=\s))\s*"
)
CAPTION = re.compile(
    r"\(?(?:(?:{supplement})?(?:{float})\.?\s*(?:(?:№|no\.?|[:–-])\s*)?"
    r"(?:[A-Z]{{0,2}}[-.]?\d+(?:[.-]\d+){{0,3}}[a-z]?|(?-i:[IVX]+|[A-Z]))|S\d+ (?:{float}))\b".format_map(
        cues("label")
    ),
    re.IGNORECASE,
)
PARTS = cues("part")
TERM = re.compile(r"[^\W\d_]{5,}")
STEM = 6  # letters
FRONT = 20  # paragraphs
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
    near = [Neighbour(text=clipped(p.text), words=len(p.text.split()), look=p.look) for p in paragraphs]
    _compare_looks(paragraphs, [neighbour.words for neighbour in near])
    _find_echoes(paragraphs)
    manuscript = crc32(" ".join(paragraph.text for paragraph in paragraphs).encode(errors="replace"))
    section, parts, prose = "", Parts(), 0
    for index, paragraph in enumerate(paragraphs):
        paragraph.id, paragraph.index, paragraph.count = f"p{index + 1}", index, len(paragraphs)
        paragraph.manuscript = manuscript
        paragraph.before = near[max(index - REACH, 0) : index][::-1]
        paragraph.after = near[index + 1 : index + 1 + REACH]
        paragraph.section, paragraph.landmark = section, parts.current
        paragraph.since_landmark, paragraph.prose_above = index - parts.began, prose
        prose += near[index].words >= PROSE_WORDS
        if looks_like_heading(paragraph):
            section = paragraph.text
        parts.follow(paragraph)
    return paragraphs


def _compare_looks(paragraphs: list[Paragraph], lengths: list[int]) -> None:
    alike, total = defaultdict(list), 0.0
    for paragraph, words in zip(paragraphs, lengths, strict=True):
        alike[_appearance(paragraph.look)].append(words)
        total += paragraph.look.size * words
    typical = {appearance: median(words) for appearance, words in alike.items()}
    of_headings = {_appearance(p.look) for p in paragraphs if named_part(p.text) == ("main", True)}
    mean_size, sizes = round(total / max(sum(lengths), 1), 2), Counter[float]()
    for paragraph in paragraphs:
        appearance = _appearance(paragraph.look)
        paragraph.mean_size, paragraph.like_headings = mean_size, appearance in of_headings
        paragraph.peers, paragraph.peer_words = len(alike[appearance]), typical[appearance]
        prominence = min(round(paragraph.look.size), 72) + 0.5 * (paragraph.look.bold > 0.5)
        paragraph.larger_above = sum(count for size, count in sizes.items() if size >= prominence)
        sizes[prominence] += 1


def _find_echoes(paragraphs: list[Paragraph]) -> None:
    """In any language, the text takes up the words of the title, and not the names of people and places."""
    terms = [TERM.findall(paragraph.text) for paragraph in paragraphs]
    plain = [{term[:STEM] for term in found if term.islower()} for found in terms]
    used, front = Counter(stem for stems in plain for stem in stems), list[set[str]]()
    for index, (paragraph, found) in enumerate(zip(paragraphs, terms, strict=True)):
        stems = {term[:STEM].lower() for term in found}
        echoed = sum(used[stem] > (stem in plain[index]) for stem in stems)
        paragraph.echo = round(echoed / max(len(stems), 1), 2)
        paragraph.repeats = any(len(stems & earlier) > 0.7 * len(stems | earlier) for earlier in front)
        if index < FRONT and 2 < len(stems) < 30:
            front.append(stems)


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
