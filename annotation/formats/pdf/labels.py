"""The line that names a table, as it is printed and as OCR reads it."""

import re

from annotation.formats.base.drafts import is_caption, parted
from annotation.formats.base.text import EMPTY, Text

CONTINUED = re.compile(
    r"[\s\-–—(（]*(?i:continued|cont'?d\.?|cont\.|fortgesetzt|fortsetzung|suite|续上?表?|続き|つづき|계속)[)）.\s]*"
)
EASTERN = re.compile(
    r"[\[【<〈(]?\s*(?:[表표]\s*\d{1,3}(?:[-.]\d{1,2})?[A-Za-z]?(?![\dA-Za-z])|第\s*\d+\s*表)\s*[\]】>〉)]?"
)
PARAGRAPH_NUMBER = re.compile(r"[\[【(]\s?\d{4,5}\s?[\]】)]\s*")
BRACKETED = re.compile(r"(?i:table|tabelle|tableau) ?\([IVX\d]{1,5}\)")
SENTENCE = re.compile(r"(?: ?[にのはをでか及中所显示列给总])|.*。.|[에은는을를의과와] ")  # 表1に示す, 表1显示


def without_number(text: Text) -> Text:
    return text.after(found.end()) if (found := PARAGRAPH_NUMBER.match(text.plain)) else text


def find_label(text: Text) -> tuple[str, Text, bool] | None:
    """The label, the caption that follows it, and whether the table is said to go on. None for other text."""
    text = without_number(text)
    plain = text.plain
    if CONTINUED.fullmatch(plain):
        return "", EMPTY, True
    if plain.startswith("续表"):
        return plain[1:].replace(" ", ""), EMPTY, True
    if match := EASTERN.match(plain) or BRACKETED.match(plain):
        if match[0].strip()[-1].isdigit() and SENTENCE.match(plain, match.end()):
            return None
        label = match[0].strip(" []【】<>〈〉")
        caption = text.after(len(plain) - len(plain[match.end() :].lstrip(" .:：、")))
    elif (match := re.match(r"(?i:table)(?=[\s\-–—]*continued)", plain)) or is_caption(text):
        label, caption = (match[0], text.after(match.end())) if match else parted(text)
    else:
        return None
    continued = bool(
        CONTINUED.search(label)
        or CONTINUED.fullmatch(caption.plain)
        or re.search(r"\(cont", plain, re.IGNORECASE)
    )
    return CONTINUED.sub("", label), EMPTY if CONTINUED.fullmatch(caption.plain) else caption, continued


def same_label(first: str, second: str) -> bool:
    return re.sub(r"\W", "", first).casefold() == re.sub(r"\W", "", second).casefold()
