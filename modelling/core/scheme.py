"""A scheme of labels and its rules.

Stored label sets are bit masks over the labels' permanent ids, so renaming, merging or retiring a label
rewrites no answer, and the database can count and filter by label.
"""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from importlib.resources import files
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import force_setattr

from modelling.core.errors import UserError

MAX_LABELS = 62  # a mask must fit a signed 64-bit column
Kind = Literal["table", "paragraph"]


class Label(Struct, frozen=True, kw_only=True):
    id: int
    code: str
    name: str
    guideline: str = ""
    hotkey: str = ""
    cues: tuple[str, ...] = ()
    since: int = 1  # the version that added it: on answers to earlier versions it is unknown, not absent
    retired: bool = False
    retired_in: tuple[int, ...] = ()  # versions before it was restored: on answers to them it is unknown too
    merged_into: int | None = None
    measures: bool | None = None  # whether its tables hold measurements, and so have records

    def __post_init__(self) -> None:
        # Schemes, files and archives from before there were records don't say.
        if self.measures is None:
            original = default_counterpart(self)
            force_setattr(self, "measures", original.measures if original else True)

    @property
    def bit(self) -> int:
        return 1 << self.id


class Scheme(Struct, frozen=True, kw_only=True, dict=True):
    labels: tuple[Label, ...]
    exclusive: tuple[tuple[int, ...], ...] = ()  # at most one label of each set, listed by priority
    guideline: str = ""
    version: int = 1

    @cached_property
    def active(self) -> tuple[Label, ...]:
        """The labels on offer, in the order shown; also the columns of every model and score."""
        return tuple(label for label in self.labels if not label.retired and label.merged_into is None)

    def current(self, mask: int) -> int:
        """A stored mask in today's terms: merged labels become their target, retired ones fall away."""
        for label in self.labels:
            if label.merged_into is not None and mask & label.bit:
                mask |= 1 << label.merged_into
        return mask & sum(label.bit for label in self.active)

    def known(self, version: int) -> int:
        """The mask of today's labels that could be chosen under `version`."""
        offered = (
            label for label in self.labels if label.since <= version and version not in label.retired_in
        )
        return self.current(sum(label.bit for label in offered))

    def stored_as(self, label: Label) -> int:
        """The bits that mean `label` in a stored mask: its own and those merged into it."""
        return label.bit | sum(other.bit for other in self.labels if other.merged_into == label.id)

    def codes(self, mask: int) -> list[str]:
        mask = self.current(mask)
        return [label.code for label in self.active if mask & label.bit]

    def label(self, code: str) -> Label:
        for label in self.active:
            if label.code.casefold() == code.strip().casefold():
                return label
        offered = ", ".join(label.code for label in self.active)
        raise UserError(f"{code!r} is not a label of this scheme. Choose from {offered}.")

    def mask(self, codes: Iterable[str]) -> int:
        """The mask of an answer. Raises `UserError` naming the rule that it breaks."""
        chosen = {self.label(code).id for code in codes}
        if not chosen:
            raise UserError("Choose at least one label: an answer is never empty.")
        for ids in self.exclusive:
            if len(chosen.intersection(ids)) > 1:
                rivals = ", ".join(label.code for label in self.active if label.id in ids)
                raise UserError(f"Choose at most one of {rivals}: they are exclusive.")
        return sum(1 << id_ for id_ in chosen)

    def allows(self, mask: int) -> bool:
        """Whether a stored mask is an answer under today's labels and rules."""
        mask = self.current(mask)
        return bool(mask) and all(sum(mask >> id_ & 1 for id_ in ids) <= 1 for ids in self.exclusive)

    def decide(self, probabilities: Sequence[float]) -> tuple[int, float]:
        """The likeliest answer that obeys the rules, given a probability per active label.

        Its confidence is that of its least certain yes or no.
        """
        ranked = sorted(zip(probabilities, self.active, strict=True), key=lambda pair: -pair[0])
        mask, barred, confidence = 0, set[int](), 1.0
        for probability, label in ranked:
            if not mask or (probability >= 0.5 and label.id not in barred):
                mask |= label.bit
                barred.update(*(ids for ids in self.exclusive if label.id in ids))
            confidence = min(confidence, probability if mask & label.bit else 1 - probability)
        return mask, float(confidence)


def default_counterpart(label: Label) -> Label | None:
    """The default scheme's label that this one is. It may have been renamed or renumbered."""
    for own in default_scheme().labels:
        if (label.id == own.id) + (label.code == own.code) + (label.name == own.name) >= 2:
            return own
    return None


@cache
def default_scheme(kind: Kind = "table") -> Scheme:
    return msgspec.json.decode(files(__package__).joinpath(f"schemes/{kind}.json").read_bytes(), type=Scheme)
