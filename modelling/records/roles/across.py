"""Tables whose samples stand across the top, as compositions do: their rows name the properties."""

import re
from collections.abc import Sequence
from itertools import pairwise

from modelling.records import vocabulary as words
from modelling.records.grid import Grid
from modelling.records.proposal import Column
from modelling.records.roles.profiles import Profile, mostly_count_up, names_a_measure, names_a_property
from modelling.records.statements import SHARE
from modelling.records.units import as_unit, heading_unit

WITH_DIGIT = re.compile(r"\S*\d\S*")
UNNUMBERED_SAMPLE = re.compile(r"(?i).{1,18} (?:formulation|example|composition)")
SAMPLE_CODE = re.compile(rf"{words.BARE_CODE.pattern}|\(?[a-h]\)")
WORD_IN_LOWER_CASE = re.compile(r"[a-z]{4}")
REMARK = re.compile(r"(?i)method|function|supplier|standard|source")


def find_stub(profiles: list[Profile]) -> list[Profile]:
    """The leading columns, if they name ingredients or properties. Empty if the samples run down."""
    count = next((at for at, profile in enumerate(profiles) if at and _ends_stub(profile, profiles[0])), 0)
    stub, values = profiles[:count], [profile for profile in profiles[count:] if profile.filled]
    if not stub or not values:
        return []
    first = stub[0]
    if first.numeric and _names_a_sample(first.column):
        return []
    of_compounds = first.subject_kind in ("example", "compound")
    named = sum(_names_a_sample(profile.column) for profile in values)
    if named >= (0.7 if of_compounds else 0.5) * len(values) and any(p.holds_results for p in values):
        return [] if first.subject_kind and (first.numeric or first.mostly(words.SAMPLE_NAME)) else stub
    if first.mostly(words.SAMPLE_NAME) or all(profile.numeric for profile in stub):
        return []
    if first.numeric and first.subject_kind:
        return []
    each_with_properties = len(stub) > 1 and stub[1].holds_properties and not first.holds_properties
    if each_with_properties and (of_compounds or first.mostly(WITH_DIGIT) or _is_cycled(stub[1])):
        return []
    return stub if _rows_name_properties(stub, values) else []


def _is_cycled(profile: Profile) -> bool:
    """The same few properties again and again, once for each subject."""
    return 2 * profile.distinct <= len(profile.texts)


def _ends_stub(profile: Profile, first: Profile) -> bool:
    if _names_a_sample(profile.column) and profile.column.headings != first.column.headings:
        return True
    if profile.holds_results and not profile.holds_units:
        return True
    return profile.figures > 1 and 4 * profile.figures > len(profile.texts)


def _rows_name_properties(stub: list[Profile], values: list[Profile]) -> bool:
    labels = max((profile.texts for profile in stub if not profile.holds_units), key=len, default=[])
    properties = sum(map(names_a_property, labels))
    oxides = sum(bool(words.FORMULA.fullmatch(text)) for text in labels)
    corner = " ".join(profile.heading for profile in stub)
    headings = [profile.lowest for profile in values]
    if _headed_by_codes(stub, values) and (properties or oxides or stub[0].subject_kind != "compound"):
        return True
    if words.PARAMETERS.search(corner) and not any(map(words.PROPERTY.search, headings)):
        return True
    if 2 * sum(map(names_a_measure, headings)) >= len(headings):
        bare = all(words.AMOUNT.search(heading) and not heading_unit(heading) for heading in headings)
        return bare and not oxides and 2 * properties > len(labels)
    if not any(headings):
        return 5 * (properties + oxides * (len(values) > 1)) >= 2 * len(labels) > 0
    of_samples = words.BARE_SAMPLE_WORD.fullmatch(corner) and stub[0].mostly(
        WITH_DIGIT
    )  # "Formulation", F1, F2
    if (words.INGREDIENTS.search(corner) and len(values) > 1 and not of_samples) or any(
        p.holds_units for p in stub[1:]
    ):
        return True
    return 5 * (properties + oxides) >= 2 * len(labels) > 0


def _headed_by_codes(stub: list[Profile], values: list[Profile]) -> bool:
    """Such as E1, E2, C1, or a), b), or 4, 5, 3 beside the word "Example"."""
    codes = list(filter(SAMPLE_CODE.fullmatch, map(_above_unit, values)))
    if len(values) < 2 or 3 * len(codes) <= 2 * len(values) or stub[0].mostly(words.BARE_CODE):
        return False
    if any(words.PROPERTY.search(profile.heading) for profile in values):
        return False
    announced = words.BARE_SAMPLE_WORD.fullmatch(stub[-1].lowest or stub[0].lowest)
    return bool(announced) or not any(map(str.isdecimal, codes)) or mostly_count_up(codes)


def _above_unit(profile: Profile) -> str:
    """The lowest heading, or the one over a unit of amounts."""
    headings = profile.column.headings
    return headings[-2] if headings[1:] and SHARE.search(as_unit(profile.lowest)) else profile.lowest


def _names_a_sample(column: Column) -> bool:
    if any(map(words.SAMPLE_NAME.fullmatch, _rejoined(column.headings))):
        return not words.PROPERTY.search(column.headings[-1])
    return bool(UNNUMBERED_SAMPLE.fullmatch(column.heading)) and not names_a_measure(column.heading)


def _rejoined(headings: Sequence[str]) -> list[str]:
    """With "Comparative", "Example" and "3" from three rows as one name."""
    joined = list(headings[:1])
    for upper, lower in pairwise(headings):
        bare = words.BARE_SAMPLE_WORD.fullmatch
        wraps = WORD_IN_LOWER_CASE.match(lower) and not names_a_measure(lower) and not bare(upper)
        if wraps or (bare(upper) and (bare(lower) or words.BARE_CODE.fullmatch(lower))):
            joined[-1] += f" {lower}"
        else:
            joined.append(lower)
    return joined


def propose_across(stub: Sequence[Profile], samples: Sequence[Profile]) -> None:
    for profile in stub:
        later = profile is not stub[0]
        if later and profile.holds_units:
            profile.column.role = "unit"
        elif later and REMARK.search(profile.heading):
            profile.column.role = "condition"
        elif not (profile.numeric and profile.subject_kind):  # else it is a running number
            profile.column.role = "property"
    last_results = max((at for at, profile in enumerate(samples) if profile.holds_results), default=-1)
    for at, profile in enumerate(samples):
        if not profile.filled:
            continue
        if profile.holds_units:
            profile.column.role = "unit"
        elif at and profile.holds_errors:
            profile.column.role = "error"
        elif profile.figures or _names_a_sample(profile.column) or at <= last_results:
            profile.column.role = "value"
        else:
            profile.column.role = "condition"


def part_headings(grid: Grid, column: Column) -> tuple[str, str, str]:
    """The headings over a sample as its name, what is measured, and the conditions."""
    headings = _rejoined(column.headings)
    settings = [heading for heading in headings if grid.value(heading).unit and len(heading) < 16]
    measures = [h for h in headings if h not in settings and _is_measure(h, alone=len(headings) == 1)]
    rest = [heading for heading in headings if heading not in measures and heading not in settings]
    named = [heading for heading in rest if words.SAMPLE_NAME.fullmatch(heading)]
    printed = (named or rest or settings or [""])[-1]
    bare = re.fullmatch(r"(.+?) ?[(\[,].*", printed)
    sample = bare[1] if bare and heading_unit(printed) and not heading_unit(bare[1]) else printed
    return sample, " ".join(measures), " ".join(h for h in (*rest, *settings) if h != printed)


def _is_measure(heading: str, *, alone: bool) -> bool:
    if words.SAMPLE_NAME.fullmatch(heading) or words.BARE_CODE.fullmatch(re.sub(r" ?[(\[].*", "", heading)):
        return False
    if as_unit(heading) or words.AMOUNT.search(heading) or words.PROPERTY.search(heading):
        return True
    return not alone and bool(heading_unit(heading))
