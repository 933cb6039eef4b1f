"""An item with all that was said of it: the groups' answers, the model's view and the decisions."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet
from msgspec import Struct
from msgspec.structs import replace

from annotation.labelling.queries.audits import judged_blind
from annotation.labelling.queries.queue import Suggested
from annotation.labelling.queries.visibility import revealed_items
from annotation.models.items import MODEL_ORIGINS, Gold, Item, Status
from annotation.models.projects import Member, Project, Role
from annotation.models.suggestions import Suggestion
from annotation.models.work import Annotation, Assignment, CannotLabel, Handout
from modelling.core.scheme import Scheme


class GroupAnswer(Struct):
    group: str
    annotator: str | None
    labels: list[str]
    cannot_label: str  # the reason, in words
    comment: str
    assisted: bool  # whether they saw a suggestion
    with_series: bool  # whether they answered several tables at once
    answered: datetime | None


class Remark(Struct):
    """A comment that someone left when they skipped the item."""

    group: str
    annotator: str
    comment: str


class Outcome(Struct):
    """A line of an item's history. Without an author, it followed from answers, an import or a policy."""

    id: int
    status: str
    labels: list[str]
    origin: str
    author: str | None
    reason: str
    self_harmonized: bool
    spot_check: bool
    returned: bool  # by a harmonizer
    undoes: int | None  # the id of the return or exclusion that this takes back
    scheme_version: int
    created: datetime


class Case(Struct):
    id: int
    document: str
    label: str
    status: str
    gold: list[str]
    gold_origin: str
    evaluation: bool
    audited: bool  # it is outside the evaluation set, but in an audit
    answers: list[GroupAnswer]
    agreed: list[str]  # chosen by every group that could label it
    disputed: list[str]
    model: Suggested | None  # for harmonizers, and never on the evaluation set or an audit
    history: list[Outcome]  # newest first
    remarks: list[Remark]
    undoable: bool  # it stands returned or excluded
    seen: str  # stands for all of this; send it with a decision


def latest_annotations() -> QuerySet[Annotation]:
    """Of each answered assignment, the revision that counts."""
    counted = Annotation.objects.filter(refusal="")
    later = counted.filter(assignment=OuterRef("assignment"), id__gt=OuterRef("id"))
    return counted.filter(~Exists(later), assignment__state=Assignment.State.ANSWERED)


def cases(member: Member, item_ids: Sequence[int]) -> list[Case]:
    """Those of these originals that are revealed to the member, in the order given."""
    scheme = member.project.scheme
    rows = revealed_items(member).filter(id__in=item_ids).select_related("document")
    items = {item.id: item for item in rows}
    answers, history = _answers(scheme, items), _history(items)
    answers = {id_: _shown_to(member, item, answers[id_]) for id_, item in items.items()}
    remarks = _remarks(items)
    blind = set(Item.objects.filter(judged_blind(), id__in=items).values_list("id", flat=True))
    with_model = items.keys() - blind if member.has(Role.HARMONIZER) else ()
    views = {
        view.item_id: Suggested(codes, view.confidence, view.source, view.cells)
        for view in Suggestion.objects.filter(item__in=with_model)
        if (codes := scheme.codes(view.labels))
    }
    return [
        _case(scheme, items[id_], answers[id_], views.get(id_), history[id_], remarks[id_], id_ in blind)
        for id_ in item_ids
        if id_ in items
    ]


def cases_of(member: Member, items: Sequence[Item]) -> list[Case]:
    return cases(member, [item.id for item in items])


def own_return(member: Member, row: Gold) -> Case:
    """What a harmonizer keeps of an item that they returned to their own group too: enough to undo that."""
    case = _case(member.project.scheme, row.item, [], None, [row], [], blind=False)
    return replace(case, evaluation=False, seen=seen_now(member.project, row.item))


def _case(
    scheme: Scheme,
    item: Item,
    answers: list[GroupAnswer],
    model: Suggested | None,
    history: list[Gold],
    remarks: list[Remark],
    blind: bool,
) -> Case:
    choices = [answer.labels for answer in answers if answer.labels]
    chosen = [label.code for label in scheme.active if any(label.code in codes for codes in choices)]
    agreed = [code for code in chosen if all(code in codes for codes in choices)]
    return Case(
        id=item.id,
        document=item.document.name,
        label=item.label or item.source_id,
        status=item.status,
        gold=scheme.codes(item.gold or 0),
        gold_origin=item.gold_origin,
        evaluation=item.evaluation,
        audited=blind and not item.evaluation,
        answers=answers,
        agreed=agreed,
        disputed=[code for code in chosen if code not in agreed],
        model=model,
        # Gold that the model had a hand in would tell its answer.
        history=[_outcome(scheme, row) for row in history if not (blind and row.origin in MODEL_ORIGINS)],
        remarks=remarks,
        undoable=bool(history) and can_be_undone(item, history[0]),
        seen=_seen(scheme, item, history[0].id if history else None, (a.answered for a in answers)),
    )


def can_be_undone(item: Item, last: Gold) -> bool:
    by_hand = last.returned or (last.status == Status.EXCLUDED and last.author_id is not None)
    return by_hand and item.status == last.status


def seen_now(project: Project, item: Item) -> str:
    """What `Case.seen` is for this item now."""
    answers = item.assignments.filter(state=Assignment.State.ANSWERED).order_by("group_id")
    last = item.history.order_by("id").values_list("id", flat=True).last()
    return _seen(project.scheme, item, last, answers.values_list("answered", flat=True))


def _seen(scheme: Scheme, item: Item, last_outcome: int | None, answered: Iterable[datetime | None]) -> str:
    state = (item.id, scheme.version, str(item.status), last_outcome, [str(time) for time in answered])
    return hashlib.sha256(repr(state).encode()).hexdigest()[:16]


def in_words(case: Case) -> str:
    """Such as "Now: Gold, SPECT. Group A: SPECT. Group B: SPECT."."""
    answers = (f"Group {a.group}: {a.cannot_label or ' + '.join(a.labels)}." for a in case.answers)
    outcome = ", ".join(filter(None, [Status(case.status).label, " + ".join(case.gold)]))
    return " ".join([f"Now: {outcome}.", *answers])


def inability(cannot_label: str) -> str:
    return CannotLabel(cannot_label).label if cannot_label else ""


def _answers(scheme: Scheme, item_ids: Collection[int]) -> dict[int, list[GroupAnswer]]:
    assignments = Assignment.objects.filter(item__in=item_ids, state=Assignment.State.ANSWERED)
    revisions = latest_annotations().filter(assignment__item__in=item_ids)
    remarks = {
        row[0]: row[1:] for row in revisions.values_list("assignment", "comment", "shown", "given_with")
    }
    answers = defaultdict(list)
    for id_, item, group, annotator, labels, cannot_label, answered in assignments.order_by(
        "group_id"
    ).values_list("id", "item", "group__name", "annotator__username", "labels", "cannot_label", "answered"):
        comment, assisted, given_with = remarks.get(id_, ("", False, None))
        codes, why_not = scheme.codes(labels or 0), inability(cannot_label)
        answers[item].append(
            GroupAnswer(group, annotator, codes, why_not, comment, assisted, bool(given_with), answered)
        )
    return answers


def _shown_to(member: Member, item: Item, answers: list[GroupAnswer]) -> list[GroupAnswer]:
    """A return would ask only a group that could not label an excluded item, so it must stay blind."""
    if item.status != Status.EXCLUDED or not member.group or member.has(Role.HARMONIZER):
        return answers
    return [a for a in answers if a.group == member.group.name and a.cannot_label] or answers


def _remarks(item_ids: Collection[int]) -> dict[int, list[Remark]]:
    remarks = defaultdict(list)
    handouts = Handout.objects.filter(item__in=item_ids).exclude(comment="").order_by("id")
    for item, *remark in handouts.values_list("item", "group__name", "annotator__username", "comment"):
        remarks[item].append(Remark(*remark))
    return remarks


def _history(item_ids: Collection[int]) -> dict[int, list[Gold]]:
    history = defaultdict(list)
    for row in Gold.objects.filter(item__in=item_ids).select_related("author").order_by("-id"):
        history[row.item_id].append(row)
    return history


def _outcome(scheme: Scheme, row: Gold) -> Outcome:
    return Outcome(
        id=row.id,
        status=row.status,
        labels=scheme.codes(row.labels or 0),
        origin=row.origin,
        author=row.author.username if row.author else None,
        reason=row.reason,
        self_harmonized=row.self_harmonized,
        spot_check=row.spot_check,
        returned=row.returned,
        undoes=row.undoes_id,
        scheme_version=row.scheme_version,
        created=row.created,
    )
