"""Fonts that draw other characters than those whose codes they are given: m in Symbol is μ."""

import re
from functools import lru_cache

PRIVATE = 0xF000  # Office stores these fonts' codes as they are, or plus this
# By font: the code at which a stretch of characters begins, and the characters.
DRAWN: dict[str, dict[int, str]] = {
    "symbol": {
        0x21: "!∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
        0x61: "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
        0xA1: "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…",
        0xBF: "↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√·¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
        0xF1: "⟩∫",
    },
    "wingdings": {
        0x4A: "☺😐☹",
        0x4E: "☠",
        0x6C: "●❍■□□❑❒⬧⧫◆❖⬥⌧",
        0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
        0x9E: "·•",
        0xA1: "○○○◉◎",
        0xA7: "▪☐",
        0xAB: "★",
        0xD8: "➢",
        0xDF: "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳",
        0xFB: "✗✓☒☑",
    },
    "wingdings 2": {0x4F: "✗✓☒☑☒☒", 0x69: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿", 0x97: "●●○", 0xA2: "■☐"},
    "wingdings 3": {0x66: "←→↑↓", 0x70: "▲▼△▽◀▶"},
    "webdings": {0x61: "✓", 0x63: "□", 0x67: "■", 0x6E: "●", 0x72: "✗"},
    "marlett": {0x61: "✓✓", 0x72: "✗"},
    "zapf dingbats": {0x33: "✓✔✕✖✗✘", 0x48: "★", 0x6C: "●❍■❏❐❑❒▲▼◆❖"},
    "mt extra": {},
    "mathematical pi": {},
}
ALIASES = {
    r"symbol(?: ?(?:mt|std|ps|prop ?bt))?|euclid symbol|standard symbols (?:l|ps)": "symbol",
    r"(?:itc )?zapf ?dingbats(?: itc)?|monotype sorts": "zapf dingbats",
    r"mathematical ?pi.*": "mathematical pi",
}
UNKNOWN_SIGN = "A character in a symbol font could not be read."


@lru_cache(maxsize=256)
def symbol_font(name: str | None) -> str:
    """The font's name as `drawn` takes it; empty for a font of ordinary letters."""
    name = (name or "").strip(" \"'").lower().removesuffix("-regular")
    name = next((font for pattern, font in ALIASES.items() if re.fullmatch(pattern, name)), name)
    return name if name in DRAWN else ""


def drawn(text: str, font: str) -> tuple[str, str]:
    """What the font shows for `text`, and a doubt if any of that is not known."""
    shown, doubt = [], ""
    for character in text:
        code = _code(character)
        if code is None or code in (0x20, 0xA0) or character.isspace():
            shown.append(character if code is None else " ")
            continue
        # Symbol draws the micro sign as ∝, which nobody who types it means.
        known = None if (character, font) == ("µ", "symbol") else _table(font).get(code)
        shown.append(known or character)
        doubt = doubt if known else UNKNOWN_SIGN
    return "".join(shown), doubt


def _code(character: str) -> int | None:
    """None for a character that the font lacks, and that another font therefore draws as itself."""
    if (code := ord(character)) < 0x100 or 0 <= code - PRIVATE < 0x100:
        return code & 0xFF
    return None


@lru_cache
def _table(font: str) -> dict[int, str]:
    return {code: sign for start, signs in DRAWN[font].items() for code, sign in enumerate(signs, start)}
