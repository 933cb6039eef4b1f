import csv
import io
import json

import openpyxl
import pytest
from django.db import connection

from annotation.formats.base.document import SourceDocument
from annotation.importing.actions.imports import store_documents
from annotation.models.items import Item
from annotation.models.projects import Role
from annotation.models.suggestions import Suggestion
from annotation.reports.queries.documents import PatentFilter, patents
from modelling.core.tables import Table


def potencies(id, value):
    rows = [["Example", "IC50 (nM)"], ["=1", str(value)]]
    return Table(id=id, label=f"TABLE {id}", caption="Potency", rows=rows, header_rows=1)


def recipe(id):
    return Table(id=id, label=f"TABLE {id}", rows=[["Part", "Source"], ["Talc", "mined"]], header_rows=1)


@pytest.fixture
def items(team):
    """EP1 has a gold PHARM and two predicted; EP10 a twin of one of those; US2 a predicted RX."""
    tables = [potencies("1", 1), recipe("2"), potencies("3", 3), potencies("4", 4)]
    documents = [
        SourceDocument(
            name="EP1", items=tables, gold={"1": ["PHARM"]}, title="zinc salts", date="2021-09-22"
        ),
        SourceDocument(name="US2", items=[potencies("1", 5)], title="=Amides", date="2020-01-07"),
        SourceDocument(name="EP10", items=[potencies("1", 3)], title="Bases", date="2021-09-22"),
    ]
    documents[1].applicant, documents[1].ipc = "Müller AG", ["A61K 31/44", "C07D 213/04"]
    store_documents(team.project, documents)
    Item.objects.update(evaluation=False)
    found = {f"{item.document.name}.{item.source_id}": item.id for item in team.project.items.all()}
    for name, code in {"EP1.1": "RX", "EP1.3": "PHARM", "EP1.4": "PHARM", "US2.1": "RX"}.items():
        labels = team.project.scheme.mask([code])
        Suggestion.objects.create(item_id=found[name], labels=labels, confidence=0.9, source="quick")
    return found


def names(person, **query):
    return [patent["name"] for patent in person.get("documents/", **query).json()["results"]]


def counts(person):
    found = person.get("documents/").json()["results"]
    return {p["name"]: (p["tables"], p["hidden"], p["gold"], p["predicted"]) for p in found}


def exported(person, **query):
    lines = map(json.loads, person.get("export/", **query).getvalue().splitlines())
    return [f"{line['document']}.{line['table']}" for line in lines]


def test_gold_and_predictions_are_counted_apart(team, items):
    team.harmonizer.post("gold/", item=items["US2.1"], verdict="exclude", reason="garbled")
    assert counts(team.manager) == {
        "EP1": (4, 0, {"PHARM": 1}, {"PHARM": 2}),
        "US2": (1, 0, {}, {}),
        "EP10": (1, 0, {}, {"PHARM": 1}),
    }


def test_filters(team, items):
    for query, expected in [
        ({"label": "PHARM"}, ["EP10", "EP1"]),
        ({"label": "PHARM", "basis": "gold"}, ["EP1"]),
        ({"label": "RX", "basis": "predicted"}, ["US2"]),
        ({"search": "müller"}, ["US2"]),
        ({"search": "ZINC"}, ["EP1"]),
        ({"ipc": "c07d"}, ["US2"]),
        ({"since": "2021-09-22"}, ["EP10", "EP1"]),
        ({"until": "2021-09-21"}, ["US2"]),
    ]:
        assert names(team.manager, **query) == expected, query
    assert "not a label" in team.manager.get("documents/", label="NO").json()["detail"]


def test_every_sort_pages_through_all_in_both_directions(team, items):
    for sort, expected in {
        "imported": ["EP1", "US2", "EP10"],
        "name": ["EP1", "EP10", "US2"],
        "applicant": ["EP1", "EP10", "US2"],
        "date": ["US2", "EP1", "EP10"],
        "tables": ["US2", "EP10", "EP1"],
    }.items():
        for order, step in (("ascending", 1), ("descending", -1)):
            seen, after = [], ""
            while after is not None:
                page = team.manager.get("documents/", sort=sort, order=order, limit=1, after=after).json()
                seen, after = [*seen, page["results"][0]["name"]], page["next"]
            assert seen == expected[::step], (sort, order)
    assert names(team.manager, sort="title")[1:] == ["EP10", "EP1"]
    assert names(team.manager, sort="tables", label="PHARM") == ["EP1", "EP10"]
    assert team.manager.get("documents/", after=999_999).status_code == 409


@pytest.mark.parametrize("sort", ["imported", "name", "title", "applicant", "date"])
def test_a_page_is_read_off_an_index(team, items, sort):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL plans by statistics, so a small project shows nothing")
    member, reads = team.manager.member, []
    wanted = PatentFilter(sort=sort, label="PHARM", after=team.project.documents.get(name="US2").id)
    with connection.execute_wrapper(lambda run, *call: reads.append(call[:2]) or run(*call)):
        patents(member, wanted)
    plans = [
        connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}", values).fetchall() for sql, values in reads
    ]
    assert [
        step for plan in plans for *_, step in plan if "TEMP B-TREE" in step or step.startswith("SCAN")
    ] == []


def test_a_group_learns_nothing_of_what_it_has_yet_to_label(team, items):
    insider = team.join("insider", Role.MANAGER, "A")
    for person in (team.a, insider):
        assert counts(person) == {
            "EP1": (4, 3, {"PHARM": 1}, {}),
            "US2": (1, 1, {}, {}),
            "EP10": (1, 1, {}, {}),
        }
        assert names(person, label="RX") == names(person, label="PHARM", basis="predicted") == []
        assert person.get("items/", predicted="PHARM").json()["results"] == []
        assert not any(item["predicted"] for item in person.get("items/").json()["results"])
        line = json.loads(person.get(f"items/{items['EP10.1']}/download/", format="jsonl").getvalue())
        assert (line["status"], line["predicted"]) == ("hidden", None)
    assert exported(insider, predicted="PHARM") == []


def test_the_model_stays_out_of_sight_while_its_test_is_decided(team, items):
    Item.objects.filter(id=items["EP1.3"]).update(evaluation=True)
    assert (counts(team.harmonizer)["EP10"][3], counts(team.manager)["EP10"][3]) == ({}, {"PHARM": 1})
    team.a.label(items["EP1.3"], "RX"), team.b.label(items["EP1.3"], "PHARM")
    assert counts(team.manager)["EP10"] == (1, 0, {}, {})
    assert exported(team.manager, predicted="PHARM") == ["EP1.4"]


def test_tables_and_exports_filter_by_patent_and_prediction(team, items):
    assert exported(team.manager, predicted="PHARM") == ["EP1.3", "EP1.4", "EP10.1"]
    assert exported(team.manager, label="PHARM", predicted="PHARM", document="ep1") == [
        "EP1.1",
        "EP1.3",
        "EP1.4",
    ]
    assert "no document 'EP'" in team.manager.get("export/", document="EP").json()["detail"]
    assert team.manager.post("exports/", format="archive", document="EP1").status_code == 400
    first = team.project.documents.get(name="EP1").id
    found = team.manager.get("items/", predicted="PHARM", document_id=first).json()["results"]
    assert [(item["source_id"], item["predicted"]) for item in found] == [("3", ["PHARM"]), ("4", ["PHARM"])]


def test_the_list_downloads_whole_as_filtered_and_sorted(team, items):
    text = team.manager.get("documents/download/", format="csv", sort="name", limit=1).getvalue()
    first, _, last = csv.DictReader(io.StringIO(text.decode("utf-8-sig")))
    assert (first["document"], first["PHARM gold"], first["PHARM predicted"]) == ("EP1", "1", "2")
    assert (last["title"], last["applicant"], last["ipc"]) == (
        "'=Amides",
        "Müller AG",
        "A61K 31/44; C07D 213/04",
    )
    book = openpyxl.load_workbook(io.BytesIO(team.manager.get("documents/download/", label="RX").getvalue()))
    assert [row[:2] for row in book.active.values] == [("document", "title"), ("US2", "=Amides")]


def test_a_patent_shows_its_series_and_downloads(team, items):
    first = team.project.documents.get(name="EP1").id
    series = team.manager.get(f"documents/{first}/series/").json()
    assert [[table["source_id"] for table in each["tables"]] for each in series] == [["1", "3", "4"], ["2"]]
    page = team.manager.page(f"documents/{first}/").text
    assert "4 tables in 2 series" in page and "Potency" in page and "Compare patents" in page
    assert "Compare patents" not in team.a.page(f"documents/{first}/").text
    book = openpyxl.load_workbook(io.BytesIO(team.a.get(f"documents/{first}/download/").getvalue()))
    assert len(book.sheetnames) == 5
    cells = team.a.get(f"items/{items['EP1.3']}/download/", format="csv")
    assert cells.getvalue().decode("utf-8-sig") == "Example,IC50 (nM)\r\n'=1,3\r\n"
    assert "ep1-table-3.csv" in cells["Content-Disposition"]
