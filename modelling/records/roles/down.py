"""Tables whose subjects run down a column: the headings name the properties."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from modelling.records import vocabulary as words
from modelling.records.grid import SIGN_GRADE
from modelling.records.proposal import Role
from modelling.records.roles.profiles import Profile, mostly_count_up, names_a_measure, names_a_property
from modelling.records.units import as_unit, heading_unit

COUNTS = re.compile(r"\d+ ?/ ?\d+")
NUMBER_PAIR = re.compile(r"(\d{1,2})-(\d{1,3})")
WHOLE_NUMBER = re.compile(r"\d+")
WRAPPED_NAME = re.compile(rf"(?i)(?:{words.EXAMPLE}|comparative)\b.*|[\d-]+")
QUANTITY = re.compile(r"[\d.]+ ?\D+|\d+")
OBSERVED_AND_EXPECTED = re.compile(r"(?i)ob(?:sd?|served)?\.? exp?\.?")  # this Ex is no example
OCCASION = re.compile(r"(?i)(?:day|week|month|hour|cycle)s? ?\d")  # over the results of that day
OTHER_NAMES = re.compile(r"(?i)trade|gene|target|cell|start|reagent|reactant")


def propose_down(profiles: list[Profile]) -> None:
    expected = [b for a, b in pairwise(profiles) if OBSERVED_AND_EXPECTED.fullmatch(f"{a.lowest} {b.lowest}")]
    keys = [
        profile for profile in profiles if profile.texts and not profile.titles and profile not in expected
    ]
    subject = (_headed_subject(keys) or _first_key(keys)) if keys and len(profiles) > 1 else None
    if subject and subject.numeric and not subject.subject_kind and _is_result(subject, profiles[0]):
        subject = None
    if subject and subject.mostly(words.SEQUENCE) and not any(profile.heading for profile in profiles):
        return  # the numbers beside a printed sequence count its residues
    repeated = subject is not None and _is_repeated(subject, rows=max(profile.filled for profile in keys))
    last_results = max((at for at, profile in enumerate(profiles) if _holds_outcomes(profile)), default=-1)
    previous: Role = "ignored"
    for at, profile in enumerate(profiles):
        role = "subject" if profile is subject else "value" if profile in expected else _naming_role(profile)
        role = role or _measuring_role(profile, previous, repeated, results_follow=at < last_results)
        profile.column.role = role
        previous = previous if profile.lowest in ("n", "N") else role
    _find_codes(profiles)
    _find_doses_of_mixtures(profiles)
    if not any(profile.column.role == "value" and profile.holds_results for profile in profiles):
        for profile in profiles:
            if profile.column.role == "condition" and profile.may_hold_grades:
                profile.column.role = "value"


def _find_codes(profiles: Sequence[Profile]) -> None:
    """Among 4-1 and 2-2, which can't be ranges, 3-13 is none either."""
    unnamed = [p for p in profiles if p.column.role == "value" and not names_a_property(p.heading)]
    paired = [profile for profile in unnamed if profile.mostly(NUMBER_PAIR)]
    pairs = [pair for profile in paired for text in profile.texts if (pair := NUMBER_PAIR.fullmatch(text))]
    for profile in paired if sum(int(pair[1]) >= int(pair[2]) for pair in pairs) > 1 else ():
        profile.column.role = "condition"


def _find_doses_of_mixtures(profiles: Sequence[Profile]) -> None:
    """As under "Rate (g/ha)", a column for each partner, with the results after them."""
    values = [profile for profile in profiles if profile.column.role == "value"]
    doses = list(takewhile(_is_partner, values))
    for profile in doses if len(doses) < len(values) else ():
        profile.column.role = "condition"


def _is_partner(profile: Profile) -> bool:
    if not profile.column.headings[1:] or not profile.lowest[0].isalpha() or names_a_measure(profile.lowest):
        return False
    return bool(words.DOSE.match(profile.column.headings[-2]))


def _holds_outcomes(profile: Profile) -> bool:
    return profile.holds_results or (profile.may_hold_grades and "%" in profile.heading)


def _is_repeated(subject: Profile, rows: int) -> bool:
    wrapped = any(map(words.BARE_SAMPLE_WORD.fullmatch, subject.texts[::2]))  # "Example", then "2-1"
    return subject.distinct < 0.7 * rows and not (wrapped and subject.mostly(WRAPPED_NAME))


def _is_result(numbers: Profile, first: Profile) -> bool:
    """Numbers may stand in for subjects, but not those that were measured on a drawn one."""
    measured = words.PROPERTY.search(numbers.heading) and not words.SETTING.search(numbers.heading)
    drawn = first.drawn and not first.texts
    if measured or words.SAMPLE_NAME.fullmatch(numbers.heading):
        return True
    return drawn and (numbers.has_fractions or names_a_property(numbers.heading))


def _headed_subject(keys: Sequence[Profile]) -> Profile | None:
    headed = [profile for profile in keys if profile.subject_kind]
    if not headed:
        return None
    first, *others = headed
    if first.subject_kind == "number" and first.numeric:
        # A running number gives way to the compound or sample beside it, but not to a full chemical name.
        for other in others:
            if other.subject_kind != "number" and not other.holds_names:
                return other
    if first.holds_names:
        return next((other for other in others if other.mostly(words.BARE_CODE)), first)
    return first if first is keys[0] or not _outranks(keys[0], first) else None


def _outranks(first: Profile, later: Profile) -> bool:
    """Whether the first column holds the subjects, though only a later one is headed so."""
    if 2 * first.filled < later.filled:  # it names groups of rows
        return first.mostly(words.SAMPLE_NAME) and later.subject_kind != "number"
    if first.mostly(words.SAMPLE_NAME) or (not first.heading and first.mostly(words.BARE_CODE)):
        return True
    sure = later.subject_kind in ("example", "compound")
    return not sure and not first.numeric and first.distinct >= later.distinct


def _first_key(keys: Sequence[Profile]) -> Profile | None:
    first = keys[0]
    if len(keys) == 1 or first.mostly(words.SAMPLE_NAME):
        return first
    second = keys[1]
    if not first.numeric:
        groups = (
            not first.heading and not first.mostly(words.BARE_CODE) and 2 * first.distinct <= second.distinct
        )
        return second if groups and not second.numeric and second.distinct == len(second.texts) else first
    if any(map(words.BARE_SAMPLE_WORD.fullmatch, first.texts)):
        return first
    numbered = first.mostly(WHOLE_NUMBER) and not names_a_measure(first.heading)
    if numbered and (first.heading or second.numeric or mostly_count_up(first.texts)):
        return first
    if not first.heading and not keys[-1].numeric and not keys[-1].holds_units:
        return keys[-1]  # a recipe: "1.0 | g | ethanol"
    if first.has_fractions and second.numeric and _is_one_more_result(first, keys[1:]):
        return None
    # Else the first column is what was varied, unless the table is a list of peaks.
    peaks = words.PEAKS.search(first.heading) or not (
        first.heading or second.heading or first.mostly(QUANTITY)
    )
    return None if peaks else first


def _is_one_more_result(first: Profile, others: Sequence[Profile]) -> bool:
    """As in an analysis, where each column is a constituent and no column says of what."""
    if words.SETTING.search(first.heading) or not first.heading:
        return False
    unit = heading_unit(first.heading)
    units = [heading_unit(other.heading) for other in others]
    return unit == units[0] and (all(units) or first.filled == 1)


def _naming_role(profile: Profile) -> Role | None:
    """For a column that says which compound or unit is meant."""
    heading = profile.heading
    of_subject = not heading or words.STRUCTURE_HEADING.search(heading) or profile.subject_kind == "compound"
    if "smiles" in heading.casefold() or (profile.drawn and not profile.numeric and not profile.holds_names):
        return "structure" if of_subject else "condition"
    if not profile.filled:
        return "ignored"
    if not profile.numeric and (words.NAME_HEADING.search(heading) or (of_subject and profile.holds_names)):
        return "condition" if OTHER_NAMES.search(heading) else "name"
    return "unit" if profile.holds_units else None


def _measuring_role(profile: Profile, previous: Role, repeated: bool, results_follow: bool) -> Role:
    """With `repeated`, a subject has several rows, so some other column tells them apart."""
    heading, lowest = profile.heading, profile.lowest
    measured = names_a_property(heading)
    parameters = words.PARAMETERS.search(lowest) or (previous == "subject" and profile.holds_properties)
    if parameters and not profile.numeric and repeated and results_follow:
        return "property"
    if _identifies(profile, previous, measured):
        return "condition"
    if profile.mostly(SIGN_GRADE):
        return "condition" if results_follow and not measured and "+/" in heading else "value"
    if profile.numeric:
        if previous == "value" and profile.holds_errors:
            return "error"
        if as_unit(lowest) not in ("", "%"):
            lowest = " ".join(profile.column.headings[-2:])
        dose = words.DOSE.search(lowest) and not words.PROPERTY.search(lowest)
        # "Storage time (days)", but not "Damage (%) after 10 days".
        setting = words.SETTING.search(" ".join(re.split(r"[(\[\d]", lowest)[0].split()[:2]))
        varied = previous in ("subject", "condition") and repeated and setting and not OCCASION.match(lowest)
        return "condition" if results_follow and (dose or varied) else "value"
    if measured and profile.may_hold_grades:
        return "value"
    if words.DOSE.search(heading) or words.SETTING.fullmatch(lowest):
        return "condition"
    if profile.figures and (measured or 4 * profile.figures >= len(profile.texts)):
        return "value"
    counts = previous == "value" and profile.mostly(COUNTS)
    return (
        "value" if counts or words.RESULT.search(heading) or words.PROPERTY.search(heading) else "condition"
    )


def _identifies(profile: Profile, previous: Role, measured: bool) -> bool:
    """Whether its numbers, if it has any, are those of a method, a sequence or another sample."""
    if profile.lowest == "n" and not profile.has_fractions:
        return True
    if measured or profile.has_fractions:
        return False
    if words.IDENTIFIER_HEADING.search(profile.lowest):
        return True
    return bool(profile.subject_kind) and previous != "value" and profile.mostly(words.BARE_CODE)
