"""The words by which headings say what their columns hold."""

import re
from functools import lru_cache
from typing import Literal

EXAMPLE = (
    r"ex(?:-? ?am-? ?ples?|am|emples?|s?|pt?|periments?)|beispiele?|bsp|ejemplos?|embodiments?|实施例"
    r"|実施例|실시예|例"
)
COMPOUND = r"com-? ?pounds?|c(?:om|m)?p(?:oun)?ds?|comp|co|verbindung|verb|composés?|化合物|화합물"
SAMPLE = (
    r"samples?|specimens?|formulations?|formulae?|form|compositions?|batch(?:es)?|lots?|runs?|trials?|study"
    r"|glass(?:es)?|alloys?|blends?|mix(?:ture)?s?|preparations?|prep|devices?|recipes?|tests?|entry|groups?"
    r"|échantillons?|essais?|proben?|versuche?|intermediates?|比较例|对比例|比較例|비교예|样品|試料"
)
KIND = (
    r"comparative|comparison|compar|comp|cmp|com|c|reference|ref|control|inventive|invention|inv|working"
    r"|synthesis|synthetic|production|preparation|test|vergleichs?|comparatif|experimental|present"
    r"|practical|illustrative|application|inventional"
)
NUMBER_WORD = r"nos?|nr|n[°º]|numbers?|num|id|code|#|编号|番号|序号"
SAMPLE_WORDS = (
    rf"(?i:(?:(?:{EXAMPLE}|{COMPOUND}|{SAMPLE}|{KIND})(?:(?![a-z])|(?=example))[\s.,:-]*){{1,3}}(?:"
    rf"(?:{NUMBER_WORD})[\s.:]*)?)"
)
CODE = (
    r"\(?(?:[A-Z]{1,4}[ -]?)?(?:[a-z]-)?\d{1,6}[A-Za-z′']{0,2}(?:[-.][A-Za-z\d]{1,4}){0,2}\)?|[A-Z]"
    r"|[IVX]{1,5}[a-z]?"
)

SAMPLE_NAME = re.compile(
    rf"(?!C ?\d|Co\d){SAMPLE_WORDS}(?:{CODE})(?!\w)(?! ?(?:%|mg|[nμu]M)).{{0,60}}|(?:\w+ )?(?i:no\.|#) ?\d+"
)
BARE_SAMPLE_WORD = re.compile(rf"(?!(?:C|Co)$)(?:{SAMPLE_WORDS}|(?i:{NUMBER_WORD})\.?)")
BARE_CODE = re.compile(rf"#?(?:{CODE})\.?")
COMPARISON = re.compile(
    r"(?i)\(?(?:compar\w*|comp\.? ?(?=ex)|ref(?:erence)?\b|vergleich|比[較较]|对比|비교).*"
)
CONTROL = re.compile(
    r"(?i)\b(?:control|blank|placebo|vehicle|reference|standard|comparative|prior art|invention)"
)

# Headings of the column that says whose values a row holds.
SubjectKind = Literal["example", "compound", "sample", "number"]
SUBJECT_WORDS: dict[SubjectKind, str] = {
    "example": EXAMPLE,
    "compound": COMPOUND + r"|test (?:substance|article|material|item)s?|substances?|antibod(?:y|ies)|m?ab"
    r"|drugs?|inhibitors?|peptides?|conjugates?|oligo\w*|duplex|sirna|analog(?:ue)?s?",
    "sample": r"samples?|specimens?|formulations?|glass|alloy|device|batch|lot|runs?|treatments?|patients?"
    r"|constituents?|subjects?|ingredients?|components?|échantillon|probe|样品|試料|组分|成分",
    "number": f"{SAMPLE}|{NUMBER_WORD}",
}
SUBJECT_HEADINGS = {
    kind: re.compile(
        rf"(?i)(?!(?:no\.?|number|amount) of)(?:\(?[^\W\d]+[.)]? ){{0,2}}?(?:{words})"
        rf"(?:[\s.,:/-]*(?:{NUMBER_WORD}|of formula|name))*[\s.,:]*(?:\(.*\))?"
    )
    for kind, words in SUBJECT_WORDS.items()
}
NAME_HEADING = re.compile(r"(?i)(?:\b|_)(?:names?|iupac|nomenclature|nom)\b|名称|名$")
STRUCTURE_HEADING = re.compile(r"(?i)\b(?:structur\w+|struktur\w*|smiles|product)\b|结构|構造")
IDENTIFIER_HEADING = re.compile(
    rf"(?i:(?:\b(?:{NUMBER_WORD})|#)[.:]*$(?<!acid number)(?<!oh number)(?<!wavenumber)(?<!wave number)"
    r"(?<!cell number)(?<!hydroxyl number)(?<!octane number)(?<!abbe number)(?<!iodine number)"
    r"|\bseq\b|\bcas\b|accession|\batcc\b|\b(?:method|conditions?|procedure|route|scheme|step|position"
    r"|residues?|site"
    r"|chromosome|exon|start|stop|year|date|figure|fig|ref|references?|salt|isomer|supplier)\b\.?"
    r"(?: [\w.]+)?$"
    rf"|^p?r?(?:{EXAMPLE})\.?$|\b(?:{EXAMPLE}|compound|intermediate|starting materials?)\.?$)"
    r"|^(?:R|Ar|[XYZLQW])[\d¹²³⁴-⁹a-f′']{0,3}$|^[mnpqN]$|^(?i:no\.?|number) of (?i:samples|animals|mice"
    r"|rats|tests|runs)"
)
# The settings of a test. Those of the second kind are as often results.
DOSE = re.compile(
    r"(?i)\b(?:dos(?:e|es|age|ing|is)|application rates?|rates? of application|use rates?|aufwandmenge"
    r"|test(?:ed)? conc\w*|dilution)\b|^(?:rate|conc(?:entration|n)?)\b\.?(?: ?[(\[,]| in | of (?:a\.?i\b"
    r"|active|test"
    r"|comp)|$)"
    r"|\bg (?:of )?a\.?i\.?/ha|^\(?(?:k?g/ha|mg/kg)\)?$|剂量|用量"
)
SETTING = re.compile(
    r"(?i)\b(?:time|timepoint|days?|weeks?|months?|hours?|temp(?:erature)?|ph(?! ?\d)|conc(?:entration"
    r"|n)?s?|rate"
    r"|dos(?:e|es|age|ing)|amount|frequency|wavelength|storage|period|cycles?|ratio|age)\b|时间|時間"
)
SPREAD = re.compile(
    r"(?i)(?:^|\s)\(?(?:±|\+/[−-])? ?(?:s\.?d\.?|s\.?e\.?m?\.?|st(?:an)?d(?:ard)?\.? ?(?:dev\w*|err\w*)\.?"
    r"|stdev"
    r"|±|\+/[−-])\)?(?: ?\([^%]*\))?$"
)
UNIT_HEADING = re.compile(r"(?i)\(?(?:units?|unités?|einheit|单位|単位)\)?")
INGREDIENTS = re.compile(
    r"(?i)\b(?:ingredients?|components?|constituents?|(?:raw )?materials?|oxides?|excipients?|compositions?"
    r"|inci|bestandteile?|komponenten?|composants?|recipe|formulations?)\b|成分|组分|組成|성분"
)
PARAMETERS = re.compile(
    r"(?i)\b(?:parameters?|propert(?:y|ies)|characteristics?|attributes?|items?|measurements?|analysis"
    r"|eigenschaft(?:en)?|propriétés?)\b|^tests?$|项目|項目"
)
AMOUNT = re.compile(
    r"(?i)\b(?:amounts?|quantit\w+|qty|contents?|weights?|wg?t|mass|percent\w*|proportions?|(?<!-)ranges?|values?"
    r"|results?|min|max|minimum|maximum|prefer\w+|conc\w*|equiv\w*|moles?|mw|ratio|level|volume|mean|average"
    r"|^from$|^to$|specifications?|limits?|menge|teneur|data)\b"
)
PROPERTY = re.compile(
    r"(?i:\b(?:[a-z]*(?:ivity|ility|osity|ensity|ardness|ickness)|strength|modulus|elongation|index|point"
    r"|temp(?:erature)?|ratio|resistance|yield|conversion|purity|haze|gloss|transmi\w+|absor\w+|expansion"
    r"|coefficient|size|diameter|time|half-life|clearance|pressure|efficiency|voltage|adhesion|appearance"
    r"|colou?r|loss|inhibition|activity|potency|score|rating|grade|liquidus|abbe|assay|gravity|retention)\b)"
    r"|(?<![A-Za-z])p?[IEGCLD][CDI] ?-?[59]0|\bp?K[iDdab]\b|\b(?:[TC]max|AUC|M[IB]C|Emax|T[gmcx]|M[wn]"
    r"|pH(?! ?[=:]? ?\d)"
    r"|[nNνv][dD]|CTE|c?[Ll]og ?[PD])"
    r"(?![a-z])|\b[Tt] ?(?:1/2|½)|^[αρλ]"
)
UNITLESS = re.compile(
    r"\bp(?:[IE]C ?50|K[a-zA-Z]|H(?! ?[=:]? ?\d)|A2)\b|(?i:\b(?:ratio|index|c?log ?[pd]?|hill|fold"
    r"|selectivity)\b)|Mw ?/ ?Mn"
)
# The oxides and fluorides of glasses, ceramics and catalysts.
FORMULA = re.compile(r"(?!CO$|NO$)[A-Z][a-z]? ?[₀-₉\d]? ?[OF] ?[₀-₉\d]?")
RESULT = re.compile(
    r"(?i)nmr|\b(?:l?c?-?ms|m/z|mass|ir|data|results?|evaluation|appearance|observations?|colou?r|physical"
    r"|analytical|m\.? ?p|odou?r|stability|rating|assessment|daten)\b"
)
SEQUENCE = re.compile(r"(?:[A-Z]{10}\b ?){2,}.*|[A-Z]{30,}|[acgtu ]{30,}")
PEAKS = re.compile(r"(?i)θ|theta|angle|peak|position|spacing|shift|m/z|wavenumber|^d\b|\bmass\b")
GROUP_TITLE = re.compile(
    r"(?i):$|\b(?:phase|part [A-Z\d]|properties|results|composition|ingredients|components|evaluation"
    r"|conditions"
    r"|core|coating|layer|(?:intra|extra)-?granular|group)\b"
)


@lru_cache(1024)
def subject_kind(heading: str) -> SubjectKind | None:
    return next((kind for kind, pattern in SUBJECT_HEADINGS.items() if pattern.fullmatch(heading)), None)
