"""Changes to a scheme, each giving a new one. No label is deleted, so no answer loses its meaning."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict, replace

from modelling.core.errors import UserError
from modelling.core.scheme import MAX_LABELS, Label, Scheme

RESERVED_KEYS = "abcdefghmprsx?/"  # the labelling and harmonizing pages' own
# A comma parts cue words, but not inside 1,2-diol, N,N'-dimethyl, (2R,3S) or 1,000.
_LOCANT = r"(?:\d{1,3}[^\W\d]{0,2}|[^\W\d]\d?|cis|trans)['′]{0,3}"
_CUE = re.compile(rf"(?:\b{_LOCANT}(?:,{_LOCANT}){{1,20}}[-)\]]|\b\d+(?:,\d+)+|[^,;，；、\n])+")


class LabelText(Struct):
    code: str
    name: str = ""
    guideline: str = ""
    hotkey: str = ""
    cues: tuple[str, ...] = ()
    measures: bool | None = None


class LabelChange(Struct):
    """A field that is left out stays as it is."""

    code: str | UnsetType = UNSET
    name: str | UnsetType = UNSET
    guideline: str | UnsetType = UNSET
    hotkey: str | UnsetType = UNSET
    cues: tuple[str, ...] | UnsetType = UNSET
    measures: bool | UnsetType = UNSET
    retired: bool | UnsetType = UNSET
    position: int | UnsetType = UNSET


class SchemeFile(Struct, kw_only=True):
    """A scheme apart from any project: labels go by their codes."""

    format: Literal[1] = 1
    guideline: str = ""
    labels: list[LabelText]
    exclusive: list[list[str]] = []


def check(scheme: Scheme) -> None:
    if not scheme.active:
        raise UserError("A scheme needs at least one label.")
    if len(scheme.labels) > MAX_LABELS:
        raise UserError(f"A scheme can have {MAX_LABELS} labels in all, counting retired and merged ones.")
    codes: dict[str, Label] = {}
    for label in _unmerged(scheme):
        if not re.fullmatch(r"\w[\w-]{0,23}", label.code):
            raise UserError(f"{label.code!r} can't be a code: use up to 24 letters, digits, - and _.")
        if (first := codes.setdefault(label.code.casefold(), label)) is not label:
            whose = "a retired label" if first.retired or label.retired else "another label"
            raise UserError(f"The code {label.code} is taken by {whose}.")
    keys: dict[str, Label] = {}
    for label in scheme.active:
        key = label.hotkey
        if len(key) > 1 or not key.isprintable():
            raise UserError(f"The hotkey of {label.code} must be a single character.")
        if key and key in RESERVED_KEYS:
            raise UserError(f"The key {key} is reserved. Give {label.code} a digit or one of ijklnoqtuvwyz.")
        if key and (first := keys.setdefault(key, label)) is not label:
            raise UserError(f"{first.code} and {label.code} can't share the hotkey {key}.")
    for label in scheme.active:
        if sum(label.id in ids for ids in scheme.exclusive) > 1:
            raise UserError(f"{label.code} can be in only one exclusive set.")


def find(scheme: Scheme, label_id: int) -> Label:
    for label in _unmerged(scheme):
        if label.id == label_id:
            return label
    raise UserError("The scheme has no such label, or it has been merged into another.")


def add_label(scheme: Scheme, text: LabelText) -> Scheme:
    """Where all labels exclude each other, so does the new one."""
    new_id = max(label.id for label in scheme.labels) + 1
    label = _tidy(Label(id=new_id, since=scheme.version + 1, **asdict(text)))
    everything = {other.id for other in scheme.active}
    exclusive = tuple((*ids, new_id) if everything <= set(ids) else ids for ids in scheme.exclusive)
    return replace(scheme, labels=(*scheme.labels, label), exclusive=exclusive)


def change_label(scheme: Scheme, label_id: int, change: LabelChange) -> Scheme:
    old = find(scheme, label_id)
    given = {field: value for field, value in asdict(change).items() if value is not UNSET}
    position = given.pop("position", None)
    labels = [label for label in scheme.labels if label is not old]
    place = scheme.labels.index(old)
    if position and old in scheme.active and position != scheme.active.index(old) + 1:
        later = [label for label in scheme.active if label is not old][position - 1 :]
        place = labels.index(later[0]) if later else len(labels)
    labels.insert(place, _tidy(replace(old, **given)))
    return replace(scheme, labels=tuple(labels))


def merge(scheme: Scheme, label_id: int, into: str) -> Scheme:
    """Labels merged earlier follow, so that `merged_into` always names the end of its chain."""
    source, target = find(scheme, label_id), scheme.label(into)
    if source is target:
        raise UserError("A label can't be merged into itself.")
    cues = tuple(dict.fromkeys(target.cues + source.cues))

    def merged(label: Label) -> Label:
        if source.id in (label.id, label.merged_into):
            return replace(label, merged_into=target.id)
        return replace(label, cues=cues) if label is target else label

    sets = (tuple(id_ for id_ in ids if id_ != source.id) for ids in scheme.exclusive)
    return replace(
        scheme, labels=tuple(map(merged, scheme.labels)), exclusive=tuple(s for s in sets if s[1:])
    )


def set_exclusive(scheme: Scheme, index: int, codes: Sequence[str] | None) -> Scheme:
    """Replace a set, add one after the last, or remove one by giving None. Retired labels stay in it."""
    sets = list(scheme.exclusive)
    replaced = sets[index] if index < len(sets) else ()
    sets[index : index + 1] = [] if codes is None else [_exclusive_set(scheme, codes, replaced)]
    return replace(scheme, exclusive=tuple(sets))


def to_file(scheme: Scheme) -> SchemeFile:
    texts = [
        LabelText(label.code, label.name, label.guideline, label.hotkey, label.cues, label.measures)
        for label in scheme.active
    ]
    return SchemeFile(
        guideline=scheme.guideline, labels=texts, exclusive=[s for s in _exclusive_codes(scheme) if s[1:]]
    )


def _exclusive_codes(scheme: Scheme) -> list[list[str]]:
    codes = {label.id: label.code for label in scheme.active}
    return [[codes[id_] for id_ in ids if id_ in codes] for ids in scheme.exclusive]


def adopt(scheme: Scheme, file: SchemeFile, retire: bool) -> Scheme:
    """Take on a file's labels and rules. A label whose code is already there keeps its answers."""
    unmatched = {label.code.casefold(): label for label in _unmerged(scheme)}
    next_id, labels = max(label.id for label in scheme.labels) + 1, []
    for text in file.labels:
        if known := unmatched.pop(text.code.strip().casefold(), None):
            measures = known.measures if text.measures is None else text.measures
            labels.append(replace(known, retired=False, **asdict(text) | {"measures": measures}))
        else:
            labels.append(Label(id=next_id, since=scheme.version + 1, **asdict(text)))
            next_id += 1
    if not retire and (lacking := [label.code for label in unmatched.values() if not label.retired]):
        raise UserError(f"It lacks {', '.join(lacking)}. Add them, or choose to retire what it lacks.")
    labels += (replace(label, retired=True) for label in unmatched.values())
    labels += (label for label in scheme.labels if label.merged_into is not None)
    new = replace(scheme, labels=tuple(map(_tidy, labels)), guideline=file.guideline.strip())
    new = replace(new, exclusive=_adopted_sets(new, file.exclusive))
    return scheme if to_file(new) == to_file(scheme) else new


def _adopted_sets(scheme: Scheme, listed: list[list[str]]) -> tuple[tuple[int, ...], ...]:
    """A file holds no retired labels. They stay with a set that shares a label with theirs."""
    left, sets = list(scheme.exclusive), []
    for codes in listed:
        ids = {scheme.label(code).id for code in codes}
        replaced = next((old for old in left if ids & set(old)), ())
        left = [old for old in left if old is not replaced]
        sets.append(_exclusive_set(scheme, codes, replaced))
    active, taken = {label.id for label in scheme.active}, {id_ for ids in sets for id_ in ids}
    dormant = (old for old in left if len(active & set(old)) < 2 and not taken & set(old))
    return (*sets, *dormant)


def with_gaps(scheme: Scheme, history: Sequence[Scheme]) -> Scheme:
    """What was answered while a label was retired says nothing about it. `history` is oldest first."""

    def dated(label: Label) -> Label:
        forms = {old.version: form for old in history for form in old.labels if form.id == label.id}
        if label.retired or not forms:
            return label
        gap = tuple(version for version, form in forms.items() if form.retired)
        return replace(label, since=forms[min(forms)].since, retired_in=gap)

    return replace(scheme, labels=tuple(map(dated, scheme.labels)))


def describe(old: Scheme, new: Scheme) -> str:
    """What changed, in a sentence or a few."""
    before, codes = {label.id: label for label in old.labels}, {label.id: label.code for label in new.labels}
    told = []
    for label in new.labels:
        was = before.get(label.id)
        if was is None:
            told.append(f"Added {label.code}.")
        elif was.merged_into is None and label.merged_into is not None:
            told.append(f"Merged {label.code} into {codes[label.merged_into]}.")
        else:
            if was.code != label.code:
                told.append(f"Renamed {was.code} to {label.code}.")
            if was.retired != label.retired:
                told.append(f"{'Retired' if label.retired else 'Restored'} {label.code}.")
            if fields := [
                f
                for f in ("name", "guideline", "hotkey", "cues", "measures")
                if getattr(was, f) != getattr(label, f)
            ]:
                told.append(f"Changed the {', '.join(fields)} of {label.code}.")
    if old.exclusive != new.exclusive:
        told.append("Changed the exclusive sets.")
    if old.guideline != new.guideline:
        told.append("Changed the general guideline.")
    return " ".join(told) or "Changed the order of the labels."


def _unmerged(scheme: Scheme) -> list[Label]:
    return [label for label in scheme.labels if label.merged_into is None]


def _exclusive_set(scheme: Scheme, codes: Sequence[str], replaced: Sequence[int]) -> tuple[int, ...]:
    ids = list(dict.fromkeys(scheme.label(code).id for code in codes))
    retired = {label.id for label in scheme.labels if label.retired}
    for place, id_ in enumerate(replaced):
        if id_ in retired:
            ids.insert(place, id_)
    if len(ids) < 2:
        raise UserError("An exclusive set needs at least two labels.")
    return tuple(ids)


def _tidy(label: Label) -> Label:
    """Cue words may come as one text, parted by lines commas or semicolons."""
    cues = (cue.strip() for text in label.cues for cue in _CUE.findall(text))
    return replace(
        label,
        code=label.code.strip(),
        name=label.name.strip() or label.code.strip(),
        guideline=label.guideline.strip(),
        hotkey=label.hotkey.strip().lower(),
        cues=tuple(dict.fromkeys(filter(None, cues))),
    )
