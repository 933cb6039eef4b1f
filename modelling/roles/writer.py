"""An invented author, who words paragraphs from a grammar and has habits of formatting."""

import random
import re
from importlib.resources import files
from textwrap import wrap
from typing import Any

from msgspec.structs import replace

from modelling.paragraphs import Look, Paragraph

RULES = {
    name: re.split(r"\n| \| ", choices.strip())
    for name, _, choices in (
        rule.partition("\n")
        for rule in files(__package__).joinpath("phrases.txt").read_text("utf-8").split("\n@")[1:]
    )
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


class Writer:
    """An author: their words, and their habits of formatting."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.paragraphs: list[Paragraph] = []
        self.roles: list[str] = []
        self.parting: Any = ""
        pick, chance = self.pick, self.chance
        self.styled, self.spaced, self.title_case, self.wordy = (
            chance(0.3),
            chance(0.4),
            chance(0.4),
            pick(4, 7, 10),
        )
        self.plain = Look(
            style=pick("Normal", "Normal", "Body Text"), size=pick(10, 11, 12), align=pick("left", "both")
        )
        body, centred = self.plain, pick("center", self.plain.align)
        smaller = replace(body, size=body.size - pick(0, 0, 1, 2))
        self.looks = {
            "title": replace(body, size=body.size + pick(0, 0, 2, 4, 8), bold=chance(0.8), align=centred),
            "authors": replace(body, size=body.size + pick(0, 0, 0, 2), bold=chance(0.2), align=centred),
            "affiliation": replace(smaller, italic=chance(0.3), align=pick(centred, body.align)),
            "abstract": replace(pick(body, body, smaller), italic=chance(0.08), bold=chance(0.05)),
            "body": replace(body, indent=pick(0, 0, 18)),
            "caption": replace(
                smaller, italic=chance(0.2), bold=chance(0.2), align=pick(body.align, centred)
            ),
            "reference": replace(pick(body, smaller), indent=pick(0, -24), italic=pick(0, 0.15)),
            "keywords": body,
            "other": pick(body, smaller),
        }
        if chance(0.08):  # a cover page, all in one look
            self.looks["authors"] = self.looks["affiliation"] = self.looks["title"]
        for role, names in STYLES.items():
            if chance(0.6 if self.styled else 0.25 * (role in ("reference", "caption"))):
                style = pick(*names)
                self.looks[role] = replace(self.looks[role], style=style, outline=int(style == "heading 1"))
        self.headings = [
            replace(
                body,
                size=body.size + pick(0, 0, 0, 2, 4),
                bold=chance(0.85),
                align=pick("left", "left", centred),
            ),
            replace(body, size=body.size + pick(0, 0, 0, 1), **pick(*self._stresses())),
            replace(body, **pick({"italic": 1.0}, *self._stresses())),
        ]
        for level in range(pick(1, 3, 3) if self.styled else 0):
            self.headings[level] = replace(
                self.headings[level], style=f"heading {level + 1}", outline=level + 1
            )
        self.shouts, self.numbering, self.heading_end = (
            chance(0.25),
            pick("", "", "typed", "automatic"),
            pick(*[""] * 8, ".", ":"),
        )
        self.counts = [0, 0, 0]

    @staticmethod
    def _stresses() -> list[dict[str, float]]:
        return [
            *[{"bold": 1.0}] * 4,
            *[{"italic": 1.0}] * 2,
            {"bold": 1.0, "italic": 1.0},
            {"underline": 1.0},
            {},
        ]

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

    def _expand(self, slot: re.Match[str]) -> str:
        name = slot[1]
        if name[0].isdigit():
            return str(self.random.randint(*map(int, name.split("-"))))
        text = self.say(self.random.choice(RULES[name.lower()]))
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
            look = replace(look, style="heading 2", outline=2)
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
            number = ".".join(map(str, self.counts[: level + 1])) + self.pick(".", ".", "", "", ":")
        if self.numbering == "typed":
            text, number = f"{number} {text}", ""
        text += self.heading_end * (bool(level) and text[-1].isalnum())
        look = replace(self.looks["title"], style="Normal") if self.chance(0.03) else self.headings[level]
        self.add("heading", text, look, number=number, indent=self.pick(0, -18) if number else 0)

    def broken(self, role: str, template: str, width: int, **changes: Any) -> None:
        """Typed with Enter at the end of each line."""
        for line in wrap(self.say(template), width, break_long_words=False):
            self.add(role, line, **changes)

    def led(self, role: str, lead: str, template: str, **changes: Any) -> None:
        """A paragraph that opens with a phrase, often in bold."""
        text, stressed = self.say(template), self.chance(0.7)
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
