"""Units, where a heading or a sentence plainly gives them. They are kept as printed, never converted."""

import re
from functools import lru_cache

SCALED = (
    r"(?:[fpnμumcdkMG]?(?:mole?s?|Pa|Hz|eV|Wh|Ah|Bq|Ci|Gy|Da|cal|[Ee]q|Osm|[gLlmsMVWJNASFΩU])|hPa|mbar|K"
    r"(?:g|J|V|cal|Hz|Da|N))"
)
NAMED = (
    r"(?i:sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|days?|weeks?|wks?|months?|years?|grams?|gms?|kgs?|kgf|gf"
    r"|mcg|lbs?|lbf|oz|cc|cms|ml|dl|lit(?:er|re)s?|microns?|micromolar|nanomolar|millimolar|inch(?:es)?|ft"
    r"|mils?|psi[ag]?|ksi|[kmg]?pa|bar|atm|torr|mm ?hg|cps|cpoise|poise|cst|centipoises?|rpm|pp[mbt][wv]?|phr"
    r"|pphp|pbw|k?daltons?|kda|equiv(?:alents?)?|mmoles?|dynes?|ohms?|angstroms?|degrees?|nits?|lux|mrad"
    r"|d?tex|denier|fold|cfu|pfu|rlu|rfu|cpm|dpm|k?iu|amu|ntu|gsm|volts?|cycles|counts?|mpk|units|barrer"
    r"|mgkoh)"
    r"|[mc]?P(?=[\W]|$)(?<=[mc]P)|cd|lm|lx|dB|kp|kP|kD|ha|分钟|小时|時間|t(?=/)|mAcm|mWcm|Scm|gcm|[ÅÅ]|h"
    r"|in\.|in(?=[²³])"
)
DEGREES = r"[°º˚] ?[CFK](?![A-Za-z])\.?|(?i:deg(?:rees?)?\.? ?[CF](?![a-z]))\.?|[℃℉°]"
BASIS = r"(?:weight|wgt|wt|mass|mole?|molar|vol(?:ume)?|at(?:om(?:ic)?)?|cat(?:ion(?:ic)?)?|gew|masse)"
RATIO = r"(?:w|v|wt|m|vol)\.? ?/ ?(?:w|v|wt|m|vol)\b\.?"
PERCENT = (
    rf"(?i:\b{BASIS}\.?[ -]{{0,2}}(?:%|percent\b)|\b{RATIO} ?%|(?:%|\bper ?cent\b)"
    rf"(?: ?\(?{RATIO}\)?| ?(?:by|en|in) (?:{BASIS}|poids)\b| ?(?:wt|weight|mol|vol)\b(?!\.? ?[a-z])\.?)?"
    rf"|\bparts?(?: by {BASIS}\b)?|\b{BASIS}\.? parts?|gew\.-teile)|(?:質量|重量|质量|モル|摩尔|중량"
    r"|몰)[%部份]|‰"
)
POWER = r"(?:(?:[⁻−-][¹²³123]|[²³23])(?!\d))?"
ATOM = rf"(?:{DEGREES}|(?:{NAMED}|{SCALED}|K){POWER}(?![^\W\d_¹²³]))"
FACTOR = r"(?:[×xX*] ?)?10(?:⁻?[⁰¹²³⁴-⁹]+|[−-]\d+|\^[−-]?\d+)|[×xX] ?10+(?!\d)"
WORD = r"(?:[^\W\d_][\w.]{0,11})"
# After a slash any word will do (mg/tablet), and so will any before a known divisor (cells/mL).
DIVISOR = (
    rf"\.? ?(?:/|per ) ?\(?(?:(?:10[⁰¹²³⁴-⁹]|\d+) ?)?(?:{ATOM}|{WORD}(?:[²³])?)(?: ?[·•∙*.] ?{ATOM})*\)?"
)
PRODUCT = rf"(?:{PERCENT}|{ATOM}(?:(?: ?[·•∙*×.-] ?| ){ATOM}){{0,3}})"
QUOTIENT = (
    rf"(?:{PRODUCT}(?:(?<!%)(?: of)? {WORD}(?= ?/))?|(?:1|[a-z]{{3,10}})?(?= ?/ ?(?:{ATOM}|Ms\b))){DIVISOR}"
)
PLAIN_UNIT = rf"(?:{QUOTIENT}(?:{DIVISOR}){{0,2}}|{PRODUCT})"
UNIT = rf"(?:(?:{FACTOR})[ ·,]*)?{PLAIN_UNIT}(?:[ ,]*(?:{FACTOR}))?"

LEADING_UNIT = re.compile(UNIT)
UNIT_PHRASE = re.compile(r"(?:in )?(.+?)(?: (?:protein|tissue|of \w+|a\.?i\.?))?\.?")
ANY_FACTOR = re.compile(rf"(?<![\d.] )(?<![\d.])(?:{FACTOR})(?! ?(?:cells|[a-zμ]?M\b))")
PLAIN_SPELLING = dict(zip("µ％（）［］：＜＞～˜∼Ω，．＋－＝⋅", "μ%()[]:<>~~~Ω,.+-=·", strict=True))
VARIANT = re.compile(f"[{''.join(PLAIN_SPELLING)}]")
BRACKETS = re.compile(r"[(\[{]((?:[^()\[\]{}]|\([^()]*\)){1,50})[)\]}]")
ANY_PERCENT = re.compile(PERCENT)
AFTER_NUMBER = re.compile(r"(?:^|[\s(@=<>≤≥~/,−-])(?<![A-Za-z]\d/)(?<![A-Z]{2}[ -])\d[\d.,]*[ -]?$")
WORD_START = re.compile(r"(?:^|(?<=[\s,/;:]))(?=\S)")
# Without brackets or a comma these are far more often something else: Compound A, m/z, Cl/F, Na/K.
LOOKALIKE = re.compile(
    r"[A-Za-z]\.?|(?:[A-Za-z]|[A-Z][a-z])[/-]\S+|[A-Z]+\d?|\w-?\d|[MGf]\w|kd|kD|cd|units|counts?|days?|weeks?"
    r"|fold|parts?|cycles|degrees?|second|min\.|Min\.?|Part|Days?|Weeks?|Months?|Mol|Mole|Unit\w*|Eq\w*"
)
SURE = re.compile(r"K[gJV]/\S+|[gLl]/\w+|[Um]/[ms]?[Lls]|N/\w?m.?|[CI]?FU|IU|PPM|[a-z]\.?(?<=[gh])")
NO_UNIT = re.compile(
    r"[ASFlc]|[SAFNM]-?\d|[mM]/[ze]|[MG][gLlmsMVWNASFU]|PA|CC|PPT|[A-Z]/[A-Z](?<!U/L)(?<!V/m)"
    r"|[A-Z][ .-][A-Z]|Ms|n/\w|N/A"
)


def tidy(text: str) -> str:
    """One spelling of the characters that print alike."""
    return text if text.isascii() else VARIANT.sub(lambda match: PLAIN_SPELLING[match[0]], text)


def spelled(unit: str) -> str:
    unit = re.sub(r"(?:[°º˚]|(?i:deg(?:rees?)?\.?)) ?([CF])\b\.?", r"°\1", unit).replace("℃", "°C")
    unit = re.sub(r"(?i)per ?cent", "%", unit).strip(" ,")
    unit = unit.removesuffix(")") if unit.count(")") > unit.count("(") else unit
    return unit if unit.count(".") > 1 else unit.removesuffix(".")


@lru_cache(4096)
def as_unit(text: str) -> str:
    """The unit, if the text is one and nothing else."""
    text = text.strip()
    if text[:1] in "([" and text[-1:] in ")]":
        text = text[1:-1].strip()
    if len(text) > 50 or not LEADING_UNIT.match(text.removeprefix("in ")):
        return ""
    phrase = UNIT_PHRASE.fullmatch(text)
    unit = phrase and (LEADING_UNIT.fullmatch(phrase[1]) or LEADING_UNIT.fullmatch(text))
    return spelled(unit[0]) if unit and not NO_UNIT.fullmatch(unit[0]) else ""


@lru_cache(4096)
def heading_unit(heading: str) -> str:
    """The nM of "IC50 (nM)" and the % of "% inhibition at 10 μM". A power of ten stays with its unit."""
    heading = heading[-200:]
    unit = _unit_in(heading)
    factor = ANY_FACTOR.search(heading)
    return f"{factor[0]} {unit}".strip() if factor and factor[0] not in unit else unit


def _unit_in(heading: str) -> str:
    if (unit := as_unit(heading)) and not (len(heading) < 4 and LOOKALIKE.fullmatch(heading.strip("."))):
        return unit
    if heading in ("g", "h"):
        return heading
    percent = _percent(heading)
    for bracket in BRACKETS.finditer(heading):
        parts = [bracket[1], *re.split(r"[,;:] ?| (?=in )", bracket[1])]
        unit = next(filter(None, map(as_unit, parts)), "") or _among_words(bracket[1])
        if unit and not (unit == "s" and not re.search(r"(?i)time|period|^t", heading)):  # "ingredient(s)"
            if percent and heading.startswith(percent):  # "% inhibition at concentration (μM)"
                return percent
            # Of "cm (inch)" the cells give the first outside their brackets.
            return _last_words(heading[: bracket.start()].strip(), strict=True) or unit
    outside = BRACKETS.sub(" ", heading).strip()
    return percent or _last_words(outside) or _last_words(re.split(r" (?:at|after|@) ?\d", outside)[0])


def _among_words(text: str) -> str:
    """The unit of "(IC50 nM)" or "(nM ± SD)"."""
    first = re.match(r"(\S{2,}) (?:±|\+/|(?i:mean|avg|average)\b|[IEG][CI]50)", text)
    unit = (as_unit(first[1]) if first else "") or _last_words(text)
    return "" if f"/{unit}" in text.replace(" ", "") and not text[0].isupper() else unit  # a divisor alone


def _percent(heading: str) -> str:
    for match in ANY_PERCENT.finditer(heading):
        plain = "%" in match[0] or " " in match[0] or match[0].lower() == "percent"  # not the word "part"
        if plain and not AFTER_NUMBER.search(heading, 0, match.start()) and heading[match.end() :][:1] != "/":
            return spelled(match[0])
    return ""


def _last_words(heading: str, strict: bool = False) -> str:
    """The unit that ends "Density, g/cm³" or "IC50 nM"."""
    for word in WORD_START.finditer(heading, max(len(heading) - 24, 0)):
        start = word.start()
        if not (unit := as_unit(heading[start:])):
            continue
        if AFTER_NUMBER.search(heading, 0, start):
            return ""
        set_apart = (
            heading[:start].rstrip().endswith((",", "/", " in")) and not unit.istitle() and not unit.isupper()
        )
        if strict and not re.search(r"[/²³]|^[a-zA-Z]{2,3}$", unit):
            continue
        if (
            set_apart
            or SURE.fullmatch(unit)
            or not LOOKALIKE.fullmatch(unit)
            or unit in ("MPa", "GPa")
            or heading.endswith(("/V", "/K"))
        ):
            return unit
        if "/" in unit:  # its divisor alone is no unit either
            break
    return ""
