import re

import msgspec

_BOUNDS = {"<": "under", "<=": "at most", ">": "over", ">=": "at least"}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def fault_in(error: Exception) -> str:
    """Where and why JSON doesn't fit what was expected, without the decoder's jargon."""
    if not isinstance(error, msgspec.ValidationError):
        return "it is not valid JSON in UTF-8"
    cause, _, place = str(error).partition(" - at `$")
    place = place.strip("`.") or "it"
    if found := re.search(r"(missing required|unknown) field `(.*)`", cause):
        return f"{place} {'has the unknown' if found[1] == 'unknown' else 'lacks the'} field {found[2]!r}"
    if found := re.fullmatch(r"Expected `\w+` ([<>]=?) (\S+)", cause):
        return f"{place} must be {_BOUNDS[found[1]]} {found[2]}"
    return f"{place} has the wrong kind of value"
