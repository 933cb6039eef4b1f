"""Changing or deleting items that are in the project. Call these in a transaction, after `take_turn`."""

from collections.abc import Collection
from copy import copy

from django.db.models import F, Min, Q, Value

from annotation.common.actions.inserting import given_fields, insert_whole
from annotation.common.actions.projects import mark_stale
from annotation.importing.actions.preparing import NO_CELLS_REASON, new_item
from annotation.importing.queries.work import worked_on
from annotation.labelling.actions.assignments import update_queue, void
from annotation.labelling.actions.leases import release
from annotation.labelling.actions.outcomes import lock_items, make_twins, record_outcome, set_evaluation
from annotation.labelling.actions.twins import fingerprint, lock_identical, text_digest
from annotation.models.alignments import Comparison
from annotation.models.items import Gold, Item, ItemContent, Status
from annotation.models.learning import CachedFeatures, Candidate, Suspect
from annotation.models.projects import Member, Project
from annotation.models.revisions import Revision
from annotation.models.search import SearchText
from annotation.models.statistics import TokenCount
from annotation.models.suggestions import Suggestion
from annotation.models.trainees import Attempt, Exercise
from annotation.models.versions import ImportedPrediction
from annotation.models.work import Assignment, Handout
from modelling.core.content import Content

FOLLOW_THE_CELLS = (Assignment, Candidate, Exercise, Attempt, Suggestion, Suspect, ImportedPrediction)
MADE_FROM_THE_CELLS = (SearchText, CachedFeatures, TokenCount)


def detach(project: Project, ids: Collection[int]) -> list[Item]:
    """Parts these items from all twins outside their number, and returns the originals among them, locked."""
    chosen = Item.objects.filter(id__in=ids)
    leaving = chosen.exclude(twin_of=None).exclude(twin_of__in=ids)
    lock_items({*ids, *leaving.values_list("twin_of", flat=True)})
    same_terms = Q(
        document__batch__priority=F("twin_of__document__batch__priority"),
        document__batch__paused=F("twin_of__document__batch__paused"),
    )
    hurried = set(leaving.exclude(same_terms).values_list("twin_of", flat=True))
    heirs = Item.objects.filter(twin_of__in=ids).exclude(id__in=ids).values("twin_of")
    for original, heir in heirs.annotate(heir=Min("id")).values_list("twin_of", "heir"):
        _hand_over(project, original, heir)
    leaving.update(twin_of=None)
    update_queue(project, hurried)
    return lock_items(ids)


def _hand_over(project: Project, original: int, heir: int) -> None:
    """The work was done on these cells, so it goes to the first twin that keeps them."""
    Assignment.objects.filter(item=heir).delete()  # only what it had before it was found to be a twin
    release(Assignment.objects.filter(item=original))
    for model in FOLLOW_THE_CELLS:
        model._base_manager.filter(item=heir).delete()
        model._base_manager.filter(item=original).update(item=heir)
    copies = [copy(handout) for handout in Handout.objects.filter(item=original)]
    for handout in copies:
        handout.pk, handout.item_id = None, heir
    Handout.objects.bulk_create(copies, ignore_conflicts=True)
    # All its history, with the dates: an audit's result is read from that.
    fields, history = given_fields(Gold), Gold.objects.filter(item=original).order_by("id")
    columns = (Value(heir) if field.name == "item" else field.attname for field in fields)
    insert_whole(Gold, fields, list(history.values_list(*columns)))
    Item.objects.filter(twin_of=original).update(twin_of=heir)
    Item.objects.filter(id=heir).update(twin_of=None)
    update_queue(project, [heir])


def rewrite(project: Project, item_id: int, content: Content) -> None:
    """For a change that leaves the answers valid, such as to the label, or an image that was missing."""
    new = new_item(project, content, text_digest(content), None)
    ItemContent.objects.filter(item=item_id).update(json=new.json)
    Item.objects.filter(id=item_id).update(
        source_id=new.source_id,
        label=new.label,
        rows=new.rows,
        columns=new.columns,
        fingerprint=new.fingerprint,
    )
    for model in MADE_FROM_THE_CELLS:
        model._base_manager.filter(item=item_id).delete()


def note_revision(actor: Member, item_id: int, kind: Revision.Kind, note: str, before: str) -> None:
    Revision.objects.create(item_id=item_id, author_id=actor.user_id, kind=kind, note=note, before=before)


def amend(project: Project, item_id: int, content: Content) -> None:
    """Gives a locked item a better reading of the same print. Its answers and gold stay."""
    item = Item.objects.get(id=item_id)
    earlier = lock_identical(project, fingerprint(content, text_digest(content)))
    rewrite(project, item.id, content)
    _forget_comparisons(item)
    mark_stale(project)
    if item.status == Status.EXCLUDED and not item.fingerprint:  # see `exclude`
        Item.objects.filter(id=item.id).update(fingerprint="")
    elif earlier and earlier.id != item.id and not item.twin_of_id:
        meet_twin(project, item, earlier)


def correct(actor: Member, item_id: int, content: Content, changes: str) -> bool:
    """`relabel` for another version of its file."""
    before = ItemContent.objects.get(item=item_id).json
    reason = f"Its document was corrected: {changes}."
    reopened = relabel(actor, item_id, content, reason)
    note_revision(actor, item_id, Revision.Kind.REPLACED, reason, before)
    return reopened


def relabel(actor: Member, item_id: int, content: Content, reason: str) -> bool:
    """Gives an item other cells and labels it anew. Returns whether that reopened work on it."""
    project = actor.project
    had_outcome = Item.objects.filter(id=item_id).exclude(status__in=(Status.OPEN, Status.HELD)).exists()
    reopened = had_outcome or worked_on(project.items.filter(id=item_id)).exists()
    (item,) = detach(project, [item_id])
    new = new_item(project, content, text_digest(content), None)
    original = lock_identical(project, new.fingerprint)
    rewrite(project, item.id, content)
    void(item.assignments.all())
    for model in (Suggestion, Suspect, Exercise, ImportedPrediction):
        model._base_manager.filter(item=item).delete()
    item.handouts.update(skipped=False, barred="")
    Item.objects.filter(id=item.id).update(corrected=True)
    _forget_comparisons(item)
    outcome = Gold(status=new.status, author_id=actor.user_id, scheme_version=project.scheme.version)
    outcome.reason = f"{reason} {NO_CELLS_REASON}" if new.status == Status.EXCLUDED else reason
    record_outcome(project, item, outcome)
    if original and original.id != item.id:
        meet_twin(project, item, original)
    return reopened


def _forget_comparisons(item: Item) -> None:
    Comparison.objects.filter(Q(a=item.document_id) | Q(b=item.document_id)).delete()


def meet_twin(project: Project, item: Item, original: Item) -> None:
    """For a locked item that has turned out identical to an earlier one."""
    untouched = item.status in (Status.OPEN, Status.HELD) and not item.handouts.exists()
    if untouched and not worked_on(project.items.filter(id=item.id)).exists():
        item.assignments.all().delete()
        make_twins(project, {original: [item.id, *item.twins.values_list("id", flat=True)]})
    elif original.evaluation != item.evaluation:
        # Work on both is kept, so they stay apart; neither may then test a model that learned the other.
        alike = project.items.filter(fingerprint=original.fingerprint).values_list("id", flat=True)
        set_evaluation(project, lock_items(list(alike)), evaluation=False)


def exclude(actor: Member, ids: Collection[int], reason: str) -> None:
    """These items alone: identical ones in other documents, now or later, go on being labelled."""
    project = actor.project
    for item in detach(project, ids):
        if item.status != Status.EXCLUDED:
            outcome = Gold(status=Status.EXCLUDED, reason=reason, author_id=actor.user_id)
            outcome.scheme_version = project.scheme.version
            record_outcome(project, item, outcome)
    Item.objects.filter(id__in=ids).update(fingerprint="")


def delete(project: Project, ids: Collection[int]) -> None:
    detach(project, ids)
    Item.objects.filter(id__in=ids).delete()
    mark_stale(project)
