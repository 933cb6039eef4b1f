"""Proposes a role for each column of a block."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from modelling.records.grid import LETTER_GRADE, SIGN_GRADE, Grid
from modelling.records.proposal import Block
from modelling.records.roles.across import find_stub, propose_across
from modelling.records.roles.down import propose_down
from modelling.records.roles.profiles import Profile, profile_columns

WIDEST_PANEL = 12


def propose_roles(grid: Grid, block: Block) -> None:
    profiles = profile_columns(grid, block)
    for panel in _side_by_side(profiles):
        if stub := find_stub(panel):
            propose_across(stub, panel[len(stub) :])
        else:
            propose_down(panel)
    _set_keys(profiles)
    worded = [profile for profile in profiles if not profile.figures]
    signed = any(profile.mostly(SIGN_GRADE) and "+" in profile.texts[0] for profile in worded)
    for profile in worded:
        profile.column.grades = "letters" if profile.mostly(LETTER_GRADE) else "signs" if signed else ""


def _side_by_side(profiles: list[Profile]) -> list[list[Profile]]:
    """The same columns printed several times across the page. One of the headings may be missing."""
    width, first = len(profiles), profiles[0]
    for size in range(2, min(width // 2, WIDEST_PANEL) + 1):
        if width % size or not all(_repeats(profiles[at % size], profiles[at]) for at in range(size, width)):
            continue
        headed = any(profile.heading for profile in profiles[:size])
        if headed or (not first.numeric and any(profile.holds_results for profile in profiles[:size])):
            for at, profile in enumerate(profiles):
                profile.column.headings = profile.column.headings or profiles[at % size].column.headings
            return [profiles[start : start + size] for start in range(0, width, size)]
    if not first.subject_kind:
        return [profiles]
    starts = [at for at in range(2, width - 1) if _squeezed(profiles[at].lowest) == _squeezed(first.lowest)]
    return [profiles[start:end] for start, end in pairwise([0, *starts, width])]


def _repeats(first: Profile, later: Profile) -> bool:
    if not (first.heading and later.heading):
        return first.numeric == later.numeric and not later.heading
    if _squeezed(first.heading) == _squeezed(later.heading):
        return True
    return bool(first.subject_kind) and first.subject_kind == later.subject_kind


def _squeezed(text: str) -> str:
    return re.sub(r"[\s.]", "", text).casefold()


def _set_keys(profiles: Sequence[Profile]) -> None:
    seen: Counter[str] = Counter()
    for at, profile in enumerate(profiles):
        if profile.column.role == "subject" and profile.heading == profiles[0].heading:
            seen.clear()
        key = _squeezed(profile.heading) or f"column {at + 1}"
        seen[key] += 1
        profile.column.key = key if seen[key] == 1 else f"{key} {seen[key]}"
