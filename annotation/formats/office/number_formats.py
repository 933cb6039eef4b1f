"""A spreadsheet's number as its format shows it, except that no digit is rounded away."""

import re
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache

from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import from_excel

TOKEN = re.compile(
    r'"([^"]*)"|\\(.)|\[\$([^]-]*)[^]]*]|\[[^]]*]|[_*].|([0#?][0#?,]*(?:\.[0#?]*)?(?:[Ee][+-]0+)?)|(.)'
)


def shown(stored: str, code: str, epoch: datetime) -> str:
    try:
        number = float(stored)
        if code not in ("General", "@") and _is_date(code):
            return _moment(from_excel(number, epoch, timedelta=is_timedelta_format(code)), code)
    except (ValueError, OverflowError):
        return stored
    # Fifteen digits are Excel's precision: if they end early, the rest was the noise of binary fractions.
    digits = short if len(short := f"{number:.15g}") < 15 else repr(number).removesuffix(".0")
    if not abs(number) < 1e100 or 0 < abs(number) < 1e-100:
        return stored
    exact = Decimal(digits)
    if pattern := _pattern(code):
        before, places, after, percent = pattern
        before = "-" + before.removeprefix("+") if exact < 0 else before
        return f"{before}{_filled(abs(exact.scaleb(2 * percent)), places)}{after}"
    return f"{exact:f}" if -10 < exact.adjusted() < 20 else digits.upper()


_is_date = lru_cache(maxsize=256)(is_date_format)


@lru_cache(maxsize=256)
def _pattern(code: str) -> tuple[str, str, str, bool] | None:
    """The text before the digits, their places, the text after and whether it counts in hundredths.

    None where the format is not that simple, as when it has conditions or counts in thousands.
    """
    tokens = TOKEN.findall(code.partition(";")[0])
    places = [place for place, token in enumerate(tokens) if token[3]]
    if len(places) != 1 or re.search(r"(?i)general|\[[<>=]|[0#?],(?![0#?])", code):
        return None
    texts = ["".join(token) for token in tokens]
    percent = any(token[4] == "%" for token in tokens)  # in quotation marks it is only a unit
    return "".join(texts[: places[0]]), texts[places[0]], "".join(texts[places[0] + 1 :]), percent


def _filled(number: Decimal, places: str) -> str:
    places, scientific, exponent = places.upper().partition("E")
    if scientific:
        power = number.adjusted() if number else 0
        return f"{_filled(number.scaleb(-power), places)}E{power:+0{len(exponent)}d}"
    before, _, after = places.partition(".")
    whole, _, fraction = f"{number:{',' * (',' in before)}f}".partition(".")
    fraction = fraction.rstrip("0").ljust(after.count("0"), "0")
    return whole.zfill(before.count("0")) + (f".{fraction}" if fraction else "")


def _moment(moment: datetime | time | timedelta | None, code: str) -> str:
    if isinstance(moment, timedelta):
        minutes, seconds = divmod(round(moment.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if not isinstance(moment, datetime):
        return str(moment)
    # Excel turns a typed 1-2 into a date without a year. This shows it as Excel then does.
    if re.fullmatch(r"(?:d{1,2}|m{1,3})\\?[-/. ](?:d{1,2}|m{1,3})", code := code.lower().removesuffix(";@")):
        day, month = moment.day, moment.month
        parts = {"d": day, "dd": f"{day:02}", "m": month, "mm": f"{month:02}", "mmm": f"{moment:%b}"}
        return re.sub(r"d+|m+|\\", lambda part: str(parts.get(part[0], "")), code)
    return moment.isoformat(" ").removesuffix(" 00:00:00")
