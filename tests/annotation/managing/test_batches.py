from annotation.formats.base.document import SourceDocument
from annotation.importing.actions.imports import store_documents
from annotation.learning.actions.queue_order import write_ranks
from annotation.models.work import Assignment
from modelling.core.tables import Table
from tests.support.steps import agree, patch
from tests.support.team import table


def test_a_twin_in_an_urgent_batch_does_not_wait_for_its_originals_batch(team):
    _, original = team.add(2)
    patch(team, f"batches/{team.project.batches.get().id}/", paused=True)
    urgent = team.manager.post("batches/", name="Urgent", priority=5).json()["id"]
    store_documents(team.project, [SourceDocument(name="GRANT", items=[table(1)])], "Urgent")
    assert team.a.next(2) == [original]
    patch(team, f"batches/{urgent}/", paused=True)
    assert team.b.next(2) == []


def test_more_tables_of_a_known_document_are_queued_as_its_batch_is(team):
    team.add(1)
    team.project.documents.update(digest="")
    patch(team, f"batches/{team.project.batches.get().id}/", paused=True)
    whole = SourceDocument(name="DOC0", items=[table(0), Table(id="T2", rows=[["More"]])])
    assert store_documents(team.project, [whole], "Other").items == 1
    assert team.a.next(2) == []


def test_a_printed_batch_keeps_its_order_through_a_new_round_and_a_late_ranking(team):
    items = team.add(3)
    Assignment.objects.filter(item=items[2]).update(ranked=True, rank=0)
    agree(team, items[2])
    patch(team, f"batches/{team.project.batches.get().id}/", order="printed")
    write_ranks([(0.0, assignment.id) for assignment in Assignment.objects.filter(item=items[1])])
    team.manager.post("items/bulk/", action="reopen", items=items[2:])
    assert team.a.next(3) == items
