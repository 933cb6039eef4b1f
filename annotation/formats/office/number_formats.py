"""A spreadsheet's value as its number format shows it, except that no digit is rounded away.

openpyxl applies no formats, and the libraries that do round, or are no longer kept.
"""

import operator
import re
from datetime import datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

TOKEN = re.compile(
    r'(?i)"(?P<quoted>[^"]*)"?|\\(?P<escaped>.)|\[\$(?P<currency>[^]-]*)[^]]*]|(?P<space>_.)|(?P<fill>\*.)'
    r"|(?P<condition>\[[<>=]{1,2} ?-?\d*\.?\d+(?:e[+-]?\d{1,3})?])|(?P<elapsed>\[(?:h+|m+|s+)])"
    r"|(?P<setting>\[[^]]*])|(?P<code>general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|[0#?.,%/@;])|(?P<bare>.)"
)
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
FIXED = re.compile(r"0(?:\.(0+))?")
PLACES = ("0", "#", "?")
UNKNOWN_FORMAT = "Its number format is not understood, so the stored number is given."


class Token(NamedTuple):
    code: str = ""  # in lower case; empty for text that is shown as it stands
    text: str = ""


class Section(NamedTuple):
    tokens: list[Token]
    condition: str = ""

    def has(self, *codes: str) -> bool:
        return any(token.code in codes for token in self.tokens)

    def admits(self, number: float) -> bool:
        sign = re.sub(r"[^<>=]", "", self.condition)
        return COMPARISONS.get(sign, operator.eq)(number, float(self.condition.strip("[]<>=")))


@lru_cache(maxsize=256)
def sections(code: str) -> list[Section]:
    found = [Section([])]
    for match in TOKEN.finditer(code[:255] or "General"):
        kind, text = match.lastgroup, match[match.lastgroup or 0]
        if kind == "condition":
            found[-1] = found[-1]._replace(condition=text)
        elif (kind, text) == ("code", ";"):
            found.append(Section([]))
        elif kind in ("code", "elapsed"):
            found[-1].tokens.append(Token(text.lower(), text))
        elif kind not in ("setting", "fill"):
            found[-1].tokens.append(Token("", " " if kind == "space" else text))
    return found


@lru_cache(maxsize=256)
def around_text(code: str) -> list[str]:
    """The pieces between which a cell's text stands. One piece alone is shown in the text's place."""
    parts = sections(code)
    if len(parts) < 4 and not parts[-1].has("@"):
        return ["", ""]
    texts = ("\0" if token.code in ("@", "general") else token.text for token in parts[:4][-1].tokens)
    return "".join(texts).split("\0")


def number_shown(number: float, code: str) -> tuple[str, str]:
    """The text, and a doubt where the format could not be followed."""
    if not abs(number) < 1e100 or 0 < abs(number) < 1e-100:
        return repr(number).upper(), ""
    # Fifteen digits are Excel's precision: if they end early, the rest was the noise of binary fractions.
    digits = short if len(short := f"{number:.15g}") < 15 else repr(number).removesuffix(".0")
    if code == "General":
        return _general(Decimal(digits)) if "e" in digits else digits, ""
    if (fixed := FIXED.fullmatch(code)) and number and "e" not in digits:  # most other cells
        whole, _, fraction = digits.partition(".")
        return f"{whole}.{fraction.ljust(len(fixed[1] or ''), '0')}".removesuffix("."), ""
    exact = Decimal(digits)
    section, signed = _section(number, code)
    text = _filled(abs(exact), section)
    if text is None:
        return _general(exact), UNKNOWN_FORMAT
    if number < 0 and section.has(*PLACES, "general"):
        # A section for negative numbers may tell them by colour alone, which text can't.
        marked = any(set(token.text) & set("-−–(<▼△▲↓") for token in _before_digits(section))
        marked = marked or text.rstrip().endswith(("-", "−"))
        text = "-" + text.strip() if signed or not marked else text
    return text, ""


def _section(number: float, code: str) -> tuple[Section, bool]:
    """The section for this number, and whether a minus sign is put before what it shows."""
    parts = [part for part in sections(code)[:3] if not part.has("@")]
    if len(parts) > 1 or any(part.condition for part in parts):
        usual = ("[>0]", "[<0]", "") if len(parts) == 3 else ("[>=0]", "" if parts[0].condition else "[<0]")
        parts = [part._replace(condition=part.condition or c) for part, c in zip(parts, usual, strict=False)]
    for place, part in enumerate(parts):
        if not part.condition:
            return part, not (place == 1 and re.match(r"\[(?:>=?0*\.?0+|<>.*)]", parts[0].condition))
        if part.admits(number):
            return part, not re.match(r"\[(?:<0*\.?0+]|(?:<=?|=) ?-)", part.condition)
    return sections("General")[0], True


def _before_digits(section: Section) -> list[Token]:
    return section.tokens[: next(n for n, t in enumerate(section.tokens) if t.code in (*PLACES, "general"))]


def _general(number: Decimal) -> str:
    return f"{number:f}" if -10 < number.adjusted() < 20 else f"{number.normalize():E}"


def _filled(number: Decimal, section: Section) -> str | None:
    tokens = section.tokens
    codes = [token.code for token in tokens]
    number = number.scaleb(2 * codes.count("%"))
    if "general" in codes or not section.has(*PLACES):
        return "".join(_general(number) if token.code == "general" else token.text for token in tokens)
    if any(code[:1].isalpha() and code not in ("e+", "e-") for code in codes):
        return None
    if "/" in codes[1:] and codes[codes.index("/", 1) - 1] in PLACES:
        return _fraction(number, tokens, codes.index("/", 1))
    if section.has("e+", "e-"):
        at = next(n for n, code in enumerate(codes) if code in ("e+", "e-"))
        step = max(sum(code in PLACES for code in codes[: codes.index(".") if "." in codes else at]), 1)
        power = number.adjusted() // step * step if number else 0
        sign = "-" if power < 0 else "+" * (codes[at] == "e+")
        exponent = _whole(str(abs(power)), tokens[at + 1 :])
        return _decimal(number.scaleb(-power), tokens[:at]) + tokens[at].text[0] + sign + exponent
    return _decimal(number, tokens)


def _decimal(number: Decimal, tokens: list[Token]) -> str:
    kept: list[Token] = []
    grouped = False
    for at, token in enumerate(tokens):
        if token.code != "," or not kept or kept[-1].code not in (*PLACES, "."):
            kept.append(token)
        elif next((later.code for later in tokens[at:] if later.code != ","), "") in PLACES:
            grouped = True
        else:
            number = number.scaleb(-3)  # counted in thousands
    whole, _, fraction = f"{number:f}".partition(".")
    fraction = fraction.rstrip("0")
    codes = [token.code for token in kept]
    last = max((at for at, code in enumerate(codes) if code in PLACES), default=-1)
    point = codes.index(".") if "." in codes else last + 1
    front = _whole(whole, kept[:point], grouped)
    back, digits = "", iter(fraction)
    for at, token in enumerate(kept[point:], point):
        if token.code in PLACES:
            back += next(digits, "0" * (token.code == "0")) + ("".join(digits) if at == last else "")
        elif at == point:
            rest = "".join(digits) if last < point else ""
            back += token.text + rest if token.code == "." else "." * bool(rest) + rest + token.text
        else:
            back += token.text
    if point == len(kept) and fraction:
        back = f".{fraction}"
    return front + back


def _whole(digits: str, tokens: list[Token], grouped: bool = False) -> str:
    """Digits fill the places from the right, around any text between them: 50-00-0."""
    places = [at for at, token in enumerate(tokens) if token.code in PLACES]
    zeros = next((len(places) - n for n, at in enumerate(places) if tokens[at].code == "0"), 0)
    digits = digits.lstrip("0").zfill(zeros)
    left = [d + "," * (grouped and n > 0 and n % 3 == 0) for n, d in enumerate(reversed(digits))]
    texts = [token.text for token in tokens]
    for n, at in enumerate(reversed(places)):
        texts[at] = "".join(reversed(left[n:] if at == places[0] else left[n : n + 1]))
    return "".join(texts) + ("" if places else digits)


def _fraction(number: Decimal, tokens: list[Token], slash: int) -> str | None:
    front = "".join("0" if token.code in PLACES else "\1" for token in tokens[:slash])
    back = re.match(r"[1-9]\d{0,5}|[0#?]{1,6}", "".join(token.text for token in tokens[slash + 1 :]))
    if not back:
        return None
    fixed = back[0][0] not in PLACES
    below = int(back[0]) if fixed else Fraction(number).limit_denominator(10 ** len(back[0]) - 1).denominator
    above = round(number * below)
    text = f"{above}/{below}"
    if abs(number * below - above) > Decimal("1e-9"):  # the fraction would round it
        text = _general(number)
    elif "0\1" in front:
        whole, above = divmod(above, below)
        text = f"{whole or ''} {above}/{below}".strip() if above else str(whole)
    before, after = tokens[: front.index("0")], tokens[slash + 1 + len(back[0]) :]
    return "".join(token.text for token in before) + text + "".join(token.text for token in after)


def is_moment(code: str) -> bool:
    """False of `0.0 nM`, whose M openpyxl takes for a month."""
    first = sections(code)[0]
    return not first.has(*PLACES) or first.has("s", "ss", "[s]", "[ss]")


def moment_shown(moment: datetime | time | timedelta, code: str) -> str:
    """A whole date is written as 2024-01-02, since the order of day and month is that of each reader's Excel.

    Any other shows as in Excel, which makes a date of a typed 1-2 or 3-50, and a time of 1:1.
    """
    tokens = sections(code)[0].tokens
    units = [token.code.strip("[")[:1] for token in tokens]
    if isinstance(moment, datetime) and ({"y", "d"} <= set(units) or not {*"ymdhs"} & set(units)):
        return moment.isoformat(" ").removesuffix(" 00:00:00")
    start = datetime(1899, 12, 31)
    if not isinstance(moment, datetime):
        moment = datetime.combine(start, moment) if isinstance(moment, time) else start + moment
    twelve = any(token.code in ("am/pm", "a/p") for token in tokens)
    hour, seconds = (moment.hour % 12 or 12) if twelve else moment.hour, (moment - start).total_seconds()
    numbers = {"y": moment.year % 100, "m": moment.month, "d": moment.day, "h": hour, "s": moment.second}
    names = {"yyy": "%Y", "yyyy": "%Y", "mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A", "am/pm": "%p"}
    decimals = iter(f"{moment.microsecond:06}")
    text = ""
    for at, (code, literal) in enumerate(tokens):
        before, after = (re.sub("[^ymdhs]", "", "".join(side)) for side in (units[:at], units[at + 1 :]))
        if code.startswith("["):
            text += f"{int(seconds / {'h': 3600, 'm': 60, 's': 1}[code[1]]):0{len(code) - 2}}"
        elif code in ("m", "mm") and (before.endswith("h") or after.startswith("s")):
            text += f"{moment.minute:0{len(code)}}"
        elif code in names or code == "a/p":
            text += moment.strftime(names[code]) if code in names else f"{moment:%p}"[0]
        elif units[at] in numbers and code != "general":
            text += f"{numbers[units[at]]:0{2 if code == 'y' else min(len(code), 2)}}"
        else:
            text += next(decimals, "0") if code == "0" else literal
    return text
