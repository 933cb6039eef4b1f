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
    r"|[mc]?P(?=[\W]|$)(?<=[mc]P)|cd|lm|lx|dB|kp|kP|kD|ha|分钟|小时|時間|t(?=/)|mAcm|mWcm|Scm|gcm|Å|h"
    r"|in\.|in(?=[²³])"
)
DEGREES = r"[°º˚] ?[CFK](?![A-Za-z])\.?|(?i:deg(?:rees?)?\.? ?[CF](?![a-z]))\.?|[℃℉°]"
BASIS = r"(?:weight|wgt|wt|mass|mole?|molar|vol(?:ume)?|at(?:om(?:ic)?)?|cat(?:ion(?:ic)?)?|gew|masse)"
RATIO = r"(?:w|v|wt|m|vol)\.? ?/ ?(?:w|v|wt|m|vol)\b\.?"
PERCENT = (
    rf"(?i:\b{BASIS}\.?[ -]{{0,2}}(?:%|percent\b)|\b{RATIO} ?%|(?:%|\bper ?cent\b)"
    rf"(?: ?\(?{RATIO}\)?| ?I[DA](?=/)| ?(?:by|en|in) (?:{BASIS}|poids)\b"
    r"| ?(?:wt|weight|mol|vol)\b(?!\.? ?[a-z])\.?)?"
    rf"|\bparts?(?: by {BASIS}\b)?|\b{BASIS}\.? parts?|gew\.-teile)|(?:質量|重量|质量|モル|摩尔|중량"
    r"|몰)[%部份]|‰"
)
POWER = r"(?:(?:[⁻−-][¹²³123]|[²³23])(?!\d))?"
ATOM = rf"(?:{DEGREES}|(?:{NAMED}|{SCALED}|K){POWER}(?:(?<=⁻¹)|(?![^\W\d_¹²³])))"
FACTOR = r"(?:[×xX*] ?)?10(?:⁻?[⁰¹²³⁴-⁹]+|[−-]\d+|\^[−-]?\d+)|[×xX] ?10+(?!\d)"
WORD = r"(?:[^\W\d_][\w.]{0,11})"
# After a slash any word will do (mg/tablet), and so will any before a known divisor (cells/mL).
DIVISOR = (
    rf"\.? ?(?:/|per ) ?\(?(?:(?:10[⁰¹²³⁴-⁹]|\d+) ?)?(?:{ATOM}|{WORD}(?:[²³])?|□)(?: ?[·•∙*.] ?{ATOM})*\)?"
)
PRODUCT = rf"(?:{PERCENT}|{ATOM}(?:(?: ?[·•∙*×.-] ?| |(?<=⁻¹)){ATOM}){{0,3}})"
COUNTED = (
    r"(?!volume|area|weight|mass|length|time|size|density|yield)[a-z]{3,10}|Colon(?:y|ies)|C(?:ell|opie)s"
)
QUOTIENT = (
    rf"(?:{PRODUCT}(?:(?<!%)(?: of)? {WORD}(?= ?/))?|(?:1|{COUNTED})?(?= ?/ ?(?:{ATOM}|Ms\b))){DIVISOR}"
)
PLAIN_UNIT = rf"(?:{QUOTIENT}(?:{DIVISOR}){{0,2}}|{PRODUCT})"
UNIT = rf"(?:(?:{FACTOR})[ ·,]*)?{PLAIN_UNIT}(?:[ ,]*(?:{FACTOR}))?"

LEADING_UNIT = re.compile(UNIT)
UNIT_PHRASE = re.compile(
    r"(?:in )?(.+?)(?: (?:protein|tissue|sample|solution|of \w+|a\.?[ie]\.?))?(?:\.|,(?: and)?)?"
)
ANY_FACTOR = re.compile(rf"(?<![\d.] )(?<![\d.])(?:{FACTOR})(?! ?(?:cells|[a-zμ]?M\b))")
PLAIN_SPELLING = dict(zip("µ％（）［］：＜＞～˜∼Ω，．＋－＝⋅\u212b", "μ%()[]:<>~~~Ω,.+-=·Å", strict=True))
VARIANT = re.compile(f"[{''.join(PLAIN_SPELLING)}]")
BRACKETS = re.compile(r"[(\[{]((?:[^()\[\]{}]|\([^()]*\)){1,50})[)\]}]")
ANY_PERCENT = re.compile(PERCENT)
AFTER_NUMBER = re.compile(r"(?:^|[\s(@=<>≤≥~/,−-])(?<![A-Za-z]\d/)(?<![A-Z]{2}[ -])\d[\d.,]*[ -]?$")
RUN_TOGETHER = re.compile(r"_|(?<=C50)(?=[pnμum]M\b)")
UNIT_FIRST = re.compile(r"(\S{2,}|g \S+/ha) (?:±|\+/|@|(?i:mean|avg|average|at|for|free base)\b|[IEG][CI]50)")
# In "EC50 nM (% max)" and "% inhibition IC50 (nM)" the percentage is not the value's.
POTENCY = re.compile(r"(?<![a-z])[IEGCD][CI] ?50,? ?(?:([pnμum]M)\b|[(\[]([pnμum]M)[)\]])")
POTENCY_AND_EFFECT = re.compile(r"[IE]C ?50 ?\([^)]*(?i:max|eff|inh)")
TWO_THETA = re.compile(r"[°º˚] ?2 ?-?(?:[θΘ]|(?i:theta))|2 ?-?(?:[θΘ]|(?i:theta)) ?[°º˚]")
WORD_START = re.compile(r"(?:^|(?<=[\s,/;:]))(?=\S)")
# Without brackets or a comma these are far more often something else: Compound A, m/z, Cl/F, Na/K.
LOOKALIKE = re.compile(
    r"[A-Za-z]\.?|(?:[A-Za-z]|[A-Z][a-z])[/-]\S+|[A-Z]+\d?|\w-?\d|[MGf]\w|kd|kD|cd|units|counts?|days?|weeks?"
    r"|fold|parts?|cycles|degrees?|second|min\.|Min\.?|Part|Days?|Weeks?|Months?|Mol|Mole|Unit\w*|Eq\w*"
)
SLASHED = re.compile(r"/ ?(?:[mk]?g|mol|[cmnμ]m[²³]?|[kMG]?Pa)")
SURE = re.compile(r"K[gJV]/\S+|[gLl]/\w+|[Um]/[ms]?[Lls]|N/\w?m.?|[CI]?FU|IU|PPM|[a-z]\.?(?<=[gh])")
NO_UNIT = re.compile(
    r"[ASFlc]|[SAFNM]-?\d|[mM]/[ze]|[MG][gLlmsMVWNASFU]|PA|CC|PPT|[A-Z]/[A-Z](?<!U/L)(?<!V/m)"
    r"|[A-Z][ .-][A-Z]|L ?[×x] ?W|Ms|n/\w|N/A"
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
    heading = RUN_TOGETHER.sub(" ", heading[-200:])
    unit = _unit_in(heading)
    if unit and (logarithm := re.search(rf"\b[Ll]og ?(?:10|₁₀)? ?\(?{re.escape(unit)}", heading)):
        return logarithm[0].replace("(", " ").replace("  ", " ")
    factor = ANY_FACTOR.search(heading)
    return f"{factor[0]} {unit}".strip() if factor and factor[0] not in unit else unit


def _unit_in(heading: str) -> str:
    if heading in ("second", "degree"):  # lines of "second peak" and "separation degree"
        return ""
    if (unit := as_unit(heading)) and not (len(heading) < 4 and LOOKALIKE.fullmatch(heading.strip("."))):
        return unit
    if heading in ("g", "h"):
        return heading
    if potency := POTENCY.search(heading):
        return potency[1] or potency[2]
    if TWO_THETA.search(heading):
        return "°"
    percent = _percent(heading)
    for bracket in BRACKETS.finditer(heading):
        parts = [bracket[1], *re.split(r"[,;:] ?| (?=in )", bracket[1])]
        unit = next(filter(None, map(as_unit, parts)), "") or _among_words(bracket[1])
        if unit and not (unit == "s" and not re.search(r"(?i)time|period|^t", heading)):  # "ingredient(s)"
            if unit == "%" and POTENCY_AND_EFFECT.search(heading):
                return ""
            if percent and heading.startswith(percent):  # "% inhibition at concentration (μM)"
                return percent
            # Of "cm (inch)" the cells give the first outside their brackets.
            return _last_words(heading[: bracket.start()].strip(), strict=True) or unit
    outside = BRACKETS.sub(" ", heading).strip()
    return percent or _last_words(outside) or _last_words(re.split(r" (?:at|after|@) ?\d", outside)[0])


def _among_words(text: str) -> str:
    """The unit of "(IC50 nM)", "(nM ± SD)" or "(mPa·s at 25° C.)"."""
    first = UNIT_FIRST.match(text)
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
        # In "Mass /g" the slash only sets the unit apart.
        if not (unit := as_unit(heading[start:])) or SLASHED.fullmatch(unit):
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
            or heading.endswith(("/V", "/K", ", K", ", V"))
        ):
            return unit
        if "/" in unit:  # its divisor alone is no unit either
            break
    return ""
