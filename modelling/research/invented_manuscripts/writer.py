"""An invented author, who words paragraphs from a grammar and has habits of formatting."""

import random
import re
from textwrap import wrap
from typing import Any

from msgspec.structs import replace
from textblob.en import lexicon

from modelling.core.paragraphs import Look, Paragraph
from modelling.roles.lists import WORDS, read_lists

RULES = read_lists("phrases.txt", __package__) | {
    "known_given": WORDS["given name"],
    "known_country": WORDS["country"],
    **{
        f"any_{name}": sorted(
            word for word, tag in lexicon.items() if tag in tags and re.fullmatch(shape, word)
        )
        for name, tags, shape in (
            ("noun", ("NN", "NNS"), "[a-z]{4,}"),
            ("adjective", ("JJ",), "[a-z-]{4,}"),
            ("name", ("NNP",), "[A-Z][a-z]{2,}"),
        )
    },
}
STYLES = {
    "title": ("Title", "Article title", "Paper_Title", "heading 1"),
    "authors": ("Author", "Author names", "Subtitle", "Normal"),
    "affiliation": ("Affiliation", "Author_Address", "Author", "Normal"),
    "abstract": ("Abstract", "Normal"),
    "keywords": ("Keywords", "Abstract", "Normal"),
    "caption": ("caption", "Figure legend", "Table title", "Normal"),
    "reference": ("Bibliography", "EndNote Bibliography", "References", "List Paragraph"),
    "other": ("Normal", "Normal", "Correspondence", "Table note"),
}
STRESSES = [
    *[{"bold": 1.0}] * 4,
    *[{"italic": 1.0}] * 2,
    {"bold": 1.0, "italic": 1.0},
    {"underline": 1.0},
    {},
]
ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")


class Writer:
    """An author: their words, and their habits of formatting."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.paragraphs: list[Paragraph] = []
        self.roles: list[str] = []
        self.parting: Any = ""
        self.title = ""
        pick, chance = self.pick, self.chance
        self.styled, self.spaced, self.title_case = chance(0.3), chance(0.4), chance(0.4)
        self.shouts, self.numbering = chance(0.25), pick("", "", "typed", "automatic")
        self.heading_end, self.numerals = (
            pick(*[""] * 8, ".", ":"),
            pick(*["arabic"] * 7, "roman", "Chapter ", "S"),
        )
        self.wordy, self.lengthy = pick(3, 5, 8), pick(1, 1, 1, 1, 1, 1, 2, 3)
        self.counts = [0, 0, 0]
        self.rules = RULES  # and then a subject of this manuscript's own, whose words recur
        self.rules = RULES | {"noun": [*(self.say("{noun}") for _ in range(12)), *RULES["noun"][-4:]]}
        self.plain = Look(
            style=pick("Normal", "Normal", "Body Text"), size=pick(10, 11, 12), align=pick("left", "both")
        )
        self.looks = self._role_looks()
        self.headings = self._heading_looks()
        if chance(0.08):  # plain text, pasted in
            self.looks, self.headings = dict.fromkeys(self.looks, self.plain), [self.plain] * 3
        elif chance(0.12):
            self.looks["title"] = self.headings[0]
        if chance(0.08):  # a cover page, all in one look
            self.looks["authors"] = self.looks["affiliation"] = self.looks["title"]
        elif chance(0.06):
            self.looks["authors"] = self.headings[1]

    def _role_looks(self) -> dict[str, Look]:
        pick, chance, body = self.pick, self.chance, self.plain
        centred = pick("center", body.align)
        smaller = replace(body, size=body.size - pick(0, 0, 1, 2))
        looks = {
            "title": replace(
                body,
                size=body.size + pick(0, 0, 2, 4, 8, 14),
                bold=chance(0.75),
                italic=chance(0.05),
                align=centred,
            ),
            "authors": replace(
                body,
                size=body.size + pick(-1, 0, 0, 0, 2),
                bold=chance(0.2),
                italic=chance(0.1),
                align=centred,
            ),
            "affiliation": replace(smaller, italic=chance(0.3), align=pick(centred, centred, body.align)),
            "abstract": replace(pick(body, body, smaller), italic=chance(0.08), bold=chance(0.06)),
            "body": replace(body, indent=pick(0, 0, 18)),
            "caption": replace(
                smaller, italic=chance(0.2), bold=chance(0.25), align=pick(body.align, centred)
            ),
            "reference": replace(pick(body, smaller), indent=pick(0, -24), italic=pick(0, 0.15)),
            "keywords": pick(body, body, smaller),
            "other": pick(body, smaller),
        }
        for role, names in STYLES.items():
            if chance(0.6 if self.styled else 0.25 * (role in ("reference", "caption"))):
                style = pick(*names)
                looks[role] = replace(looks[role], style=style, outline=int(style == "heading 1"))
        return looks

    def _heading_looks(self) -> list[Look]:
        pick, body = self.pick, self.plain
        align = pick("left", "left", self.looks["title"].align)
        looks = [
            replace(
                body,
                size=body.size + pick(0, 0, 0, 2, 4),
                bold=self.chance(0.85),
                underline=self.chance(0.08),
                align=align,
            ),
            replace(body, size=body.size + pick(0, 0, 0, 1), **pick(*STRESSES)),
            replace(body, **pick({"italic": 1.0}, *STRESSES)),
        ]
        for level in range(pick(1, 3, 3) if self.styled else 0):
            looks[level] = replace(looks[level], style=f"heading {level + 1}", outline=level + 1)
        return looks

    def pick(self, *choices: Any) -> Any:
        return self.random.choice(choices)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def some(self, least: int, most: int) -> range:
        return range(self.random.randint(least, most))

    def say(self, template: str) -> str:
        if "[" in template:
            template = re.sub(r"\[([^]]*)]", lambda optional: self.pick(optional[1], ""), template)
        return re.sub(r"\{([\w-]+)}", self._expand, template)

    def _expand(self, assignment: re.Match[str]) -> str:
        name = assignment[1]
        if name[0].isdigit():
            return str(self.random.randint(*map(int, name.split("-"))))
        text = self.say(self.random.choice(self.rules[name.lower()]))
        return (
            title_case(text) if name.isupper() else text[0].upper() + text[1:] if name[0].isupper() else text
        )

    def add(
        self, role: str, template: str, look: Look | None = None, place: Any = "text", **changes: Any
    ) -> None:
        text = " ".join(self.say(template).replace("⟦", "[").replace("⟧", "]").split())
        look = replace(look or self.looks[role], **changes)
        if self.chance(0.03):  # pasted in, or a style applied by mistake
            look = replace(
                look,
                **self.pick(
                    {"size": look.size - 1},
                    {"size": look.size + 1},
                    {"style": "Normal", "outline": 0},
                    {"bold": 0.0},
                ),
            )
        if role in ("body", "other") and self.styled and self.chance(0.01):
            look = self.pick(replace(look, style="heading 2", outline=2), replace(look, style="caption"))
        stressed = look.opens_stressed or max(look.bold, look.italic) > 0.5
        look = replace(look, capitals=float(text.isupper()), opens_stressed=stressed)
        if self.chance(0.7 if self.spaced and role != "reference" else 0.05):
            self.part(self.parting or "gap")
        self.paragraphs.append(Paragraph(text=text, look=look, place=place, above=self.parting))
        self.roles.append(role)
        self.parting = ""

    def part(self, parting: Any) -> None:
        self.parting = parting
        if self.paragraphs:
            self.paragraphs[-1].below = parting

    def heading(self, template: str, level: int = 0, numbered: bool = False) -> None:
        text, number = self.say(template), ""
        text = text.upper() if self.shouts and not level else title_case(text) if self.title_case else text
        if numbered and self.numbering:
            self.counts[level:] = [self.counts[level] + 1] + [0] * (2 - level)
            number = self._number(level)
        if self.numbering == "typed":
            text, number = f"{number} {text}", ""
        text += self.heading_end * ((bool(level) or self.heading_end == ":") and text[-1].isalnum())
        look = replace(self.looks["title"], style="Normal") if self.chance(0.03) else self.headings[level]
        self.add("heading", text, look, number=number, indent=self.pick(0, -18) if number else 0)

    def _number(self, level: int) -> str:
        if self.numerals == "roman":
            return (ROMAN, "ABCDEFGHIJ", "123456789")[level][self.counts[level] % 9 - 1] + "."
        prefix = "" if self.numerals == "arabic" or (level and self.numerals != "S") else self.numerals
        return prefix + ".".join(map(str, self.counts[: level + 1])) + self.pick(".", ".", "", "", ":")

    def broken(self, role: str, template: str, width: int, **changes: Any) -> None:
        """Typed with Enter at the end of each line."""
        for line in wrap(self.say(template), width, break_long_words=False):
            self.add(role, line, **changes)

    def led(self, role: str, lead: str, template: str, **changes: Any) -> None:
        """A paragraph that opens with a phrase, often in bold."""
        text, stressed = self.say(template), self.chance(0.7) and self.headings[0] != self.plain
        share = len(lead.split()) / len(f"{lead} {text}".split())
        self.add(
            role,
            f"{lead} {text}",
            bold=max(self.looks[role].bold, share * stressed),
            opens_stressed=stressed,
            **changes,
        )


def title_case(text: str) -> str:
    return re.sub(r"^\w|(?<= )[a-z](?=\w{3})", lambda letter: letter[0].upper(), text)
