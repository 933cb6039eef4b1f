"""A patent's number, title, date, classes, applicant and priorities, from the fields of its front page."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from annotation.formats.base.document import SourceDocument
from annotation.formats.base.text import Text
from annotation.formats.patents.patent import Filing, ipc_classes, patent_name
from annotation.formats.pdf.wording import prose

OFFICES = "WO|US|EP|JP|CN|KR|DE|FR|GB|CA|AU|ES|RU|TW|BR|MX"
PUBLICATION = re.compile(
    rf"\b({OFFICES}) ?((?:RE ?)?\d[\d ,/.-]{{4,16}}\d) ?([ABCEUY] ?\d?|T\d)(?![\dA-Za-z])"
)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
ERAS = {"昭和": 1925, "平成": 1988, "令和": 2018}
DATE = re.compile(
    r"(?<![\d/])(?P<d1>\d\d)\. ?(?P<m1>\d\d)\. ?(?P<y1>(?:19|20)\d\d)"
    r"|(?<![\d/])(?P<y2>(?:19|20)\d\d) ?[.年년] ?(?P<m2>\d\d?) ?[.月월] ?(?P<d2>\d\d?)(?!\d) ?[日일]?"
    r"|(?P<m3>[A-Z][a-z]{2})[.,]? ?(?P<d3>\d\d?)[,.] ?(?P<y3>\d{4})"
    r"|(?P<d4>\d\d?) ?(?P<m4>[A-Z][a-z]{2})[a-z]* ?(?P<y4>\d{4})"
    r"|(?P<era>昭和|平成|令和) ?(?P<y5>\d\d?|元) ?年 ?(?P<m5>\d\d?) ?月 ?(?P<d5>\d\d?) ?日"
)
PCT = re.compile(r"PCT ?/ ?[A-Z]{2} ?\d{2,4} ?/ ?\d{5,6}")
NUMBER = re.compile(r"(?:\b[A-Z]{2}(?=\d))?\d[\d/,.-]{4,}[\dX]")
CLASS = re.compile(
    r"([A-H]) ?([\dO] ?[\dOIl]) ?([A-Z]) ?([\dIl]{1,4}) ?/ ?([\dO]{2,6}?)(?= ?\(|(?:19|20)\d\d\.|\D|$)"
)
FIELD_NAME = re.compile(
    r"^\W*(?i:title|applicants?|assignees?|proprietors?|anmelder|patentinhaber|demandeurs?|titulaires?|titre|bezeichnung)"
    r"(?: ?\(s\))? ?(?:\([^)]*\))? ?:\s*"
    r"|^\W*(?:发明名称|発明の名称|申请人|专利权人|出願人|特許権者"
    r"|발명의 ?명칭|출원인|특허권자)[】:：\s]*\d*\s*"
)
COMPANY = re.compile(
    r".*?\b(?i:inc|ltd|llc|limited|gmbh|ag|corp|corporation|s\.?a|n\.?v|b\.?v|plc|se|kg|a/s|uc)\b\.?"
    r"(?:,? (?i:ltd|inc)\b\.?)?"
)
LANGUAGES = {"US": "en", "JP": "ja", "CN": "zh", "KR": "ko", "DE": "de", "FR": "fr", "GB": "en"}
LANGUAGE_WORDS = {
    "English|EUROPEAN": "en",
    "中文": "zh",
    "日本語": "ja",
    "Deutsch|EUROPÄISCHE": "de",
    "[Ff]rançais|EUROPEEN": "fr",
}


def describe(document: SourceDocument, front: Sequence[tuple[str, list[str]]], head: str) -> None:
    fields: dict[str, list[str]] = defaultdict(list)
    firsts = dict(reversed(front))
    for code, lines in front:
        fields[code] += lines

    def text(*codes: str) -> str:
        return " ".join(line for code in codes for line in fields[code])

    office, number, document.kind = _publication(text("10", "11"), head, text("19", "12"))
    document.name = patent_name(office, number, document.kind) or document.name
    granted = document.kind[:1] in ("B", "C")
    document.date = _iso(_date(text("45") if granted else "") or _date(text("43", "45")) or _date(head))
    document.title = _title(firsts.get("54", []), office, granted)
    document.applicant = _applicant(firsts.get("73") or firsts.get("71") or [])
    digits = str.maketrans("OIl", "011", " ")
    classes = (
        f"{a}{b.translate(digits)}{c} {f'{d}/{e}'.translate(digits)}"
        for a, b, c, d, e in CLASS.findall(text("51"))
    )
    document.ipc = ipc_classes(classes)
    said = (code for words, code in LANGUAGE_WORDS.items() if re.search(words, text("26", "12")))
    document.language = next(said, LANGUAGES.get(office, ""))
    application = Filing(office, _number(text("21")), _date(text("22")))
    claims = [*_priorities(fields, office), *_related(text("60", "62", "63", "86"), office)]
    document.application = str(application) if application.number else ""
    document.priorities = list(dict.fromkeys(map(str, claims)))
    document.filings = sorted({filing.key() for filing in (application, *claims)} - {""})


def _publication(number: str, head: str, office: str) -> tuple[str, str, str]:
    for text in (number.replace("W0", "WO"), head):
        if match := PUBLICATION.search(
            re.sub(r"(?<=\d )([AB])[Il]\b|(?<=\d)([AB])[Il]\b", r"\1\g<2>1", text)
        ):
            serial = re.fullmatch(r"(\d{4})-(\d+)", match[2]) if match[1] == "JP" else None
            return match[1], serial[1] + serial[2].zfill(6) if serial else match[2], match[3].replace(" ", "")
    if korean := re.search(r"\b10-((?:\d{4}-)?\d{7})", number):
        return "KR", korean[0], "A" if "-" in korean[1] else "B1"
    if "United States" in office and (old := re.search(r"\d,\d{3},\d{3}", number)):
        return "US", old[0].replace(",", ""), "A"
    return "", "", ""


def _dates(text: str) -> Iterator[str]:
    for match in DATE.finditer(text):
        parts = {name[0]: found for name, found in match.groupdict().items() if found}
        month = (
            int(parts["m"])
            if parts["m"].isdecimal()
            else MONTHS.index(name) + 1
            if (name := parts["m"].lower()) in MONTHS
            else 0
        )
        year = ERAS.get(parts.get("e", ""), 0) + int(parts["y"].replace("元", "1"))
        if 1 <= month <= 12 and 1 <= int(parts["d"]) <= 31:
            yield f"{year}{month:02}{int(parts['d']):02}"


def _date(text: str) -> str:
    return next(_dates(text), "")


def _iso(date: str) -> str:
    return date and f"{date[:4]}-{date[4:6]}-{date[6:]}"


def _number(text: str) -> str:
    found = PCT.search(text) or NUMBER.search(DATE.sub(" ", text))
    return found[0].replace(" ", "") if found else ""


def _title(lines: list[str], office: str, granted: bool) -> str:
    if office == "EP" and granted and len(lines) > 2:  # in three languages, of which ours is the first third
        ends = list(accumulate(map(len, lines)))
        lines = lines[: 1 + min(range(len(lines)), key=lambda n: abs(ends[n] - 0.31 * ends[-1]))]
    return FIELD_NAME.sub("", prose([Text(line) for line in lines]).plain)


def _applicant(lines: list[str]) -> str:
    """The name, without the address that follows it."""
    lines = [line for line in (FIELD_NAME.sub("", line).lstrip("• ") for line in lines) if line]
    whole = re.sub(r"(?<=[A-Z])- (?=[A-Z])", "", " ".join(lines))
    if latin := re.search(r"\(([A-Z][A-Z .,&—-]{8,})(?:\)|$)", whole):
        return latin[1]
    if "[" in whole:
        return whole.partition("[")[0].strip()
    if legal := COMPANY.match(whole):
        return legal[0]
    return (
        re.split(r", [^,]+(?:, [A-Z]{2})? ?\([A-Z]{2}\)", whole)[0]
        if "," in "".join(lines[:1])
        else "".join(lines[:1])
    )


def _priorities(fields: dict[str, list[str]], office: str) -> Iterator[Filing]:
    """A line for each, with number, date and country in any order; in Japan, a field for each."""
    lines = fields["30"] or [
        " ".join(parts) for parts in zip(fields["31"], fields["32"], fields["33"], strict=False)
    ]
    if office == "KR" or (fields["30"] and not any(_number(line) and _date(line) for line in lines)):
        lines = [" ".join(lines)]
    for line in lines:
        country = re.search(r"(?<![A-Za-z/])([A-Z]{2})(?![A-Za-z\d/])", DATE.sub(" ", line))
        if (number := _number(line)) and (date := _date(line)):
            yield Filing(
                "WO" if number.startswith("PCT") else country[1] if country else office, number, date
            )


def _related(text: str, office: str) -> Iterator[Filing]:
    """Earlier applications that this one continues or divides, and the PCT one that it came from."""
    for found in PCT.finditer(text):
        yield Filing("WO", found[0].replace(" ", ""), _date(text[found.end() :]))
    pattern = {"US": r"\b\d\d/\d{3},\d{3}", "EP": r"\b\d{8}\.\d"}.get(office)
    for found in re.finditer(pattern, text) if pattern else ():
        yield Filing(office, found[0], _date(text[found.end() :]) if office == "US" else "")
