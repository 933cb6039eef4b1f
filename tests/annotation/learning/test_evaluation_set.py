import json

import pytest

from annotation.formats.base.document import SourceDocument
from annotation.importing.actions.imports import store_documents
from annotation.models.items import Item
from annotation.models.learning import Learning
from annotation.models.projects import Member, Role
from annotation.models.work import Assignment
from modelling.core.tables import Table
from modelling.learning import evaluation_draw
from tests.support.corpus import invented
from tests.support.steps import dispute
from tests.support.team import run_jobs, table


def members():
    return set(Item.objects.filter(evaluation=True, twin_of=None).values_list("id", flat=True))


def test_it_is_a_tenth_of_the_tables_even_of_one_patent_and_twins_follow(team):
    tables, _ = invented(60)
    for number, content in enumerate(tables):
        content.id = f"T{number}"
    store_documents(team.project, [SourceDocument(name=name, items=tables) for name in ("EP1", "US1")])
    assert (len(members()), Item.objects.filter(evaluation=True).count()) == (6, 12)
    assert set(Assignment.objects.filter(unassisted=True).values_list("item", flat=True)) == members()


@pytest.mark.parametrize("fixed", [False, True])
def test_once_it_is_full_a_later_import_gets_its_share_and_a_stored_set_loses_nothing(
    team, monkeypatch, fixed
):
    monkeypatch.setattr(evaluation_draw, "MOST", 10)
    team.add(100)
    before = members()
    team.configure(fixed_evaluation_set=fixed)
    later = team.add(100)
    joined = len(members() & set(later))
    assert joined == pytest.approx(5, abs=1)  # each transaction's share is rounded at random
    assert len(members() & before) == (10 if fixed else 10 - joined)
    assert set(Assignment.objects.filter(unassisted=True).values_list("item", flat=True)) == members()


def test_its_predictions_reach_every_export_but_those_of_who_will_label_it(team):
    ids = team.add(invented(20)[0])
    run_jobs()
    insider = team.join("insider", Role.ANNOTATOR, "B")
    Member.objects.filter(user=insider.user).update(manages=True)

    def predicted(person):
        lines = map(json.loads, b"".join(person.get("export/").streaming_content).splitlines())
        return {line["id"] for line in lines if line["predicted"]}

    assert (predicted(team.manager), predicted(insider)) == (set(ids), set())
    Member.objects.filter(user=team.harmonizer.user).update(manages=True)
    assert predicted(team.harmonizer) == set(ids) - members()
    assert "Since you are a harmonizer" in team.harmonizer.page("export/").text
    dispute(team, disputed := min(members()))
    assert predicted(team.manager) == set(ids) - {disputed}


def test_the_score_on_unfamiliar_patents_owes_nothing_to_a_tables_siblings(team):
    """Each patent has a word of its own, and nothing else tells its label."""
    documents = []
    for number in range(12):
        header, code = ["Example", "zq" + "abcdefghijkl"[number] * 5], ["RX", "IDE", "PHYS"][number % 3]
        items = [Table(id=f"T{n}", rows=[header, table(n).rows[1]], header_rows=1) for n in range(8)]
        documents.append(SourceDocument(name=f"P{number}", items=items, gold={t.id: [code] for t in items}))
    store_documents(team.project, documents)
    Item.objects.update(evaluation=False)
    Item.objects.filter(source_id__in=["T0", "T1", "T2"]).update(evaluation=True)
    for _ in range(2):
        run_jobs()
    curve = team.manager.get("effort/curve/").json()
    assert curve["points"][-1]["micro_f1"] > 0.9
    assert curve["unfamiliar"]["micro_f1"]["value"] < 0.5
    assert all("On unfamiliar patents" in team.manager.page(page).text for page in ("effort/", "models/"))
    assert Learning.objects.get().evaluated == 36
