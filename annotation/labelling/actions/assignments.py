"""Keeping the groups' queues true to the facts. Change a fact of a locked item, then call `update_queue`."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import Exists, OuterRef, QuerySet

from annotation.common.actions.inserting import insert
from annotation.common.actions.updating import update_rows
from annotation.labelling.queries.terms import Facts, Terms, facts_of, terms_of, yields_to_answers
from annotation.models.projects import Project
from annotation.models.suggestions import Suggestion
from annotation.models.work import Annotation, Assignment

State = Assignment.State


def update_queue(project: Project, item_ids: Collection[int]) -> None:
    """Ask each group that has not answered these locked originals, on the terms that now hold, or none."""
    stored = Assignment.objects.filter(item__in=item_ids)
    rows = list(stored.values_list("id", "item", "group", "state", *Terms._fields))
    answered = {item for _, item, _, state, *_ in rows if state == State.ANSWERED}
    asked = {facts.item: terms for facts in facts_of(item_ids, answered) if (terms := terms_of(facts))}
    dropped, queued, changed = [], [], []
    for id_, item, _, state, *old in rows:
        if item not in asked:
            dropped += [id_] if state in Assignment.UNANSWERED else []
        elif state != State.ANSWERED:
            queued += [id_] if state == State.DROPPED else []
            changed += [(*asked[item], id_)] if tuple(old) != asked[item] else []
    update_rows(Assignment, Terms._fields, changed)
    if dropped:
        Assignment.objects.filter(id__in=dropped).update(state=State.DROPPED, annotator=None, expires=None)
    if queued:
        Assignment.objects.filter(id__in=queued).update(state=State.QUEUED)
    _create(project, asked, present={(item, group) for _, item, group, *_ in rows})


def follow_answers(project: Project, item_id: int, assignments: Collection[Assignment]) -> None:
    """`update_queue` where nothing but an item's answers has changed. Annotators wait for it."""
    states = {assignment.state for assignment in assignments}
    if State.DROPPED in states:  # an answer may have been voided
        update_queue(project, [item_id])
    elif State.ANSWERED in states:
        lagging = [a for a in assignments if a.state != State.ANSWERED and not a.awaited]
        update_rows(Assignment, ["awaited"], [(True, a.id) for a in lagging if yields_to_answers(a.lane)])


def queue_new_items(project: Project, items: Iterable[Facts]) -> None:
    """`update_queue` for an import, which knows the facts of what it has just stored."""
    _create(project, {facts.item: terms for facts in items if (terms := terms_of(facts))}, present=())


def _create(project: Project, asked: dict[int, Terms], present: Collection[tuple[int, int]]) -> None:
    missing = defaultdict(list)
    for group in project.groups.values_list("id", flat=True) if asked else ():
        for item, terms in asked.items():
            if (item, group) not in present:
                missing[group].append((item, *terms))
    for group, rows in missing.items():
        insert(Assignment, ("item", *Terms._fields), rows, group_id=group)


def adopt_answer(assignment: Assignment, answer: Annotation) -> None:
    """Make it the one that counts. Settle the item next."""
    assignment.state, assignment.expires = State.ANSWERED, None
    assignment.annotator_id, assignment.answered = answer.author_id, answer.created
    assignment.labels, assignment.cannot_label = answer.labels, answer.cannot_label
    assignment.scheme_version = answer.scheme_version
    changed = [
        "state",
        "expires",
        "annotator",
        "answered",
        "labels",
        "cannot_label",
        "scheme_version",
        "final",
    ]
    assignment.save(update_fields=changed)


def keep_compared_final(item_ids: Collection[int]) -> None:
    """For items whose decision falls: it showed the groups each other's answers, so none may change."""
    answers = Assignment.objects.filter(state=State.ANSWERED)
    others = answers.filter(item=OuterRef("item")).exclude(id=OuterRef("id"))
    answers.filter(Exists(others), item__in=item_ids).update(final=True)


def void(assignments: QuerySet[Assignment]) -> None:
    """Their annotations stay on record, and no longer count. Record the items' outcome, or settle, next."""
    # It may come from a model that was trained on this very item.
    Suggestion.objects.filter(item__in=assignments.values("item")).delete()
    cleared = dict.fromkeys(["annotator", "expires", "answered", "labels", "scheme_version"])
    assignments.update(state=State.DROPPED, cannot_label="", **cleared)
